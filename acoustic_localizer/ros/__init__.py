"""The ROS 2 nodes. Nothing outside this package imports ROS."""

import os

# The matrices are small, so more threads would only spin. This must be said before numpy is first imported.
for _name in ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS"):
    os.environ.setdefault(_name, "1")
