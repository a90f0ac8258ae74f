"""The names of a grammar's symbols, which say all that it takes to turn a derivation back into a tree.

NP^S       an NP; what follows `^` is annotation, and never shown
/NP^S      a helper, such as binarisation makes; its children belong to the phrase above
PRP_DOLLAR_   the tag PRP$, in the characters that NLTK's notation allows
"""

import re
from functools import lru_cache

ROOT = "ROOT"
HELPER, ANNOTATION = "/", "^"

_NAMES = {",": "COMMA", ".": "STOP", ":": "COLON", "$": "DOLLAR", "-": "DASH", "`": "TICK", "'": "QUOTE"}
_CHARACTERS = {name: character for character, name in _NAMES.items()}
_UNSAFE = re.compile(r"^-|[^\w-]|_")
_ESCAPE = re.compile(rf"_({'|'.join(_CHARACTERS)}|U[0-9A-F]{{4,5}})_")


@lru_cache(maxsize=4096)
def symbol_for(label: str) -> str:
    return _UNSAFE.sub(lambda found: f"_{_NAMES.get(found[0]) or f'U{ord(found[0]):04X}'}_", label)


def unannotated(symbol: str) -> str:
    return symbol.partition(ANNOTATION)[0]


def label_of(symbol: str) -> str | None:
    """The category or tag that a symbol stands for; None for a helper."""
    if symbol.startswith(HELPER):
        return None
    return _ESCAPE.sub(
        lambda found: _CHARACTERS.get(found[1]) or chr(int(found[1][1:], 16)), unannotated(symbol)
    )
