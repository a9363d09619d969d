"""Starts the `ninefold` command, whose code is in the native module of the package `ninefold`.

It stands outside that package, because importing that and NumPy takes longer than most commands.
"""

from __future__ import annotations

import signal
import sys
from importlib.machinery import PathFinder
from importlib.util import find_spec, module_from_spec


def main() -> int:
    """Runs the command with this process's arguments, and returns its exit status."""
    package = find_spec("ninefold")
    native = package and PathFinder.find_spec(
        "ninefold._native", package.submodule_search_locations
    )
    if not native or not native.loader:
        raise ImportError("the package ninefold is not installed")
    module = module_from_spec(native)
    native.loader.exec_module(module)
    # Python's own handler would wait until the command is done.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    program = (sys.executable, __file__, native.origin)
    status: int = module.run_command(sys.argv[1:], program)
    return status


if __name__ == "__main__":
    sys.exit(main())
