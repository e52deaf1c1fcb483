"""The command `ci-debrief`, which `uvx` and `pipx run` look for under the package's name.

It starts the wheel's `debrief`, which is the binary itself and needs no Python.
"""

import os
import subprocess
import sys
from importlib.metadata import files


def main() -> None:
    installed = files("ci-debrief") or []
    binary = next(file.locate() for file in installed if file.name in ("debrief", "debrief.exe"))
    command = [str(binary), *sys.argv[1:]]
    if os.name == "nt":
        # There, exec ends this process at once, and the exit code would be lost.
        sys.exit(subprocess.call(command))
    os.execv(command[0], command)
