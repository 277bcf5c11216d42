"""Opens the app, after setting up whatever it needs. Arguments go to the `workbench` command."""

import os
import signal
import subprocess
import sys

from bootstrap import PROGRAMS, prepare

if __name__ == "__main__":
    prepare(for_tests=False)
    command = [str(PROGRAMS / "workbench"), *sys.argv[1:]]
    if sys.platform == "win32":  # Windows cannot replace a process.
        # Ctrl+C reaches the app too. Were it raised here, the app would be killed as it closes.
        signal.signal(signal.SIGINT, lambda *_: None)
        sys.exit(subprocess.call(command))
    os.execv(command[0], command)
