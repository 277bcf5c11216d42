"""Opens the app, after setting up whatever it needs. Arguments go to the `workbench` command."""

import os
import subprocess
import sys

from bootstrap import PROGRAMS, prepare

if __name__ == "__main__":
    prepare(for_tests=False)
    command = [str(PROGRAMS / "workbench"), *sys.argv[1:]]
    if os.name == "nt":  # Windows cannot replace a process.
        sys.exit(subprocess.call(command))
    os.execv(command[0], command)
