"""Builds the desktop bundle in `dist`: `python3 packaging/build_bundle.py [EXTRA...]`.

It has an environment of its own, so that only Treewright's requirements and the named extras get in.
"""

import sys

from environment import ROOT, prepare, run

python = prepare(",".join(["bundle", *sys.argv[1:]]), ROOT / "build" / "environment")
sys.exit(run(python, "-m", "PyInstaller", "--noconfirm", "packaging/bundle/treewright.spec", cwd=ROOT))
