"""`python -m disco_core.start MODULE` runs a node, which ends quietly if interrupted as it imports."""

import importlib
import signal
import sys

if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # or a traceback would bury the reason for the shutdown
    importlib.import_module(sys.argv.pop(1)).main()
