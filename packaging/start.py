"""Set up if need be, and run Treewright with these arguments: `python3 packaging/start.py [FILE...]`."""

import os
import sys

from environment import prepare, run

python, arguments = prepare(), ["-m", "treewright", *sys.argv[1:]]
if os.name == "posix":
    os.execv(python, [str(python), *arguments])
sys.exit(run(python, *arguments))
