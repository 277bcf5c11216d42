"""The two front ends: the command line and the Qt window."""

import os

# numpy's linear algebra rounds differently on different numbers of threads, which would make the
# slalom, and so a tune, depend on the cores. Our matrices are too small to gain from threads.
for _library in ("OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"):
    os.environ[_library] = "1"
