"""`python -m acoustic_localizer.cli`."""

import sys

from .main import main

sys.exit(main())
