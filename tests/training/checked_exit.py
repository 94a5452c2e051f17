"""`python -m crac`, which fails if a thread of gloo's is still running when Python shuts down.

Such a thread aborts the process only now and then, so waiting for the abort would be no test.
"""

import atexit
import os
import runpy
import time
from contextlib import suppress
from pathlib import Path


@atexit.register  # The first to be registered is the last to run.
def check():
    for _ in range(100):  # Linux may list a thread for a moment after it is joined.
        with suppress(OSError):  # One ended while they were read.
            if not any("gloo" in f.read_text() for f in Path("/proc/self/task").glob("*/comm")):
                return
        time.sleep(0.1)
    print("A thread of gloo's is still running.", flush=True)
    os._exit(1)


runpy.run_module("crac", run_name="__main__")
