"""The `acoustic-localizer` command. Verbs import numpy only when they run, so that `--help` is quick."""
