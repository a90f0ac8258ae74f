"""Files that ship with Treewright: the English models, the sample, schemes and icons."""

from pathlib import Path

FOLDER = Path(__file__).parent
