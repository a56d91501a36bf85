"""`python -m disco_core.start MODULE` runs a node, which ends quietly if interrupted as it imports."""

import gc
import importlib
import os
import signal
import sys

from disco_core.processes import own_ports

if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # or a traceback would bury the reason for the shutdown
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # its threads would spin while the other nodes import
    os.environ.update(own_ports())
    gc.disable()  # imports make no garbage worth looking for
    module = importlib.import_module(sys.argv.pop(1))
    gc.enable()
    module.main()
