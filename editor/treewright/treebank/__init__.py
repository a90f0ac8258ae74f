"""Sentences, words and treebanks. The edits on them are in `treewright.treebank.edits`."""

from .constituent import Constituent, Label, Phrase, label_parts
from .errors import EditError, EncodingError, FileError, ParserError, TreewrightError
from .heads import find_cycles, is_tree
from .layers import LAYERS
from .layers.layer import Item
from .proposal import Arc, DerivationStep, Proposal, TextToken
from .sentence import Row, Sentence, Token
from .spelling import Spelling
from .treebank import STANDARD_COLUMNS, Entry, Frame, Splice, Treebank
from .word import ANNOTATIONS, BLANK, COLUMNS, ROOT, EnhancedArc, Word, is_blank, join_items, split_items

__all__ = [
    "ANNOTATIONS",
    "BLANK",
    "COLUMNS",
    "LAYERS",
    "ROOT",
    "STANDARD_COLUMNS",
    "Arc",
    "Constituent",
    "DerivationStep",
    "EditError",
    "EncodingError",
    "EnhancedArc",
    "Entry",
    "FileError",
    "Frame",
    "Item",
    "Label",
    "ParserError",
    "Phrase",
    "Proposal",
    "Row",
    "Sentence",
    "Spelling",
    "Splice",
    "TextToken",
    "Token",
    "Treebank",
    "TreewrightError",
    "Word",
    "find_cycles",
    "is_blank",
    "is_tree",
    "join_items",
    "label_parts",
    "split_items",
]  # fmt: skip
