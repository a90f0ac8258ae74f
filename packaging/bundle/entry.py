"""Where the bundle's programs start, and so do the child processes that they spawn."""

import multiprocessing
import os
import sys


def leave_other_programs_alone() -> None:
    """A browser or an outside parser must not load the bundle's libraries. Our own children set them anew."""
    os.environ["PYINSTALLER_RESET_ENVIRONMENT"] = "1"
    if sys.platform == "linux":
        os.environ.pop("LD_LIBRARY_PATH", None)
        if original := os.environ.pop("LD_LIBRARY_PATH_ORIG", None):
            os.environ["LD_LIBRARY_PATH"] = original


def start() -> None:
    # A program without a console has no streams on Windows.
    for name in ("stdout", "stderr"):
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, "w", encoding="utf-8"))  # noqa: PTH123, SIM115
    leave_other_programs_alone()
    from treewright.formats.memory import data_folder

    # The bundle may be read-only, and on macOS, writing in it would break its signature.
    os.environ.setdefault("NUMBA_CACHE_DIR", str(data_folder("compiled")))
    multiprocessing.freeze_support()
    from treewright.cli import main

    main()


if __name__ == "__main__":
    start()
