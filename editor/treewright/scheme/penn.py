"""The Penn Treebank's labels, offered until a corpus shows its own."""

CATEGORIES = (
    "NP", "VP", "PP", "S", "SBAR", "ADJP", "ADVP", "NML", "WHNP", "PRN", "QP", "PRT", "SQ", "SINV", "SBARQ",
    "WHADVP", "WHPP", "WHADJP", "FRAG", "UCP", "CONJP", "INTJ", "LST", "NAC", "NX", "RRC", "X",
)  # fmt: skip
FUNCTION_TAGS = (
    "SBJ", "PRD", "TMP", "LOC", "ADV", "CLR", "DIR", "MNR", "PRP", "NOM", "LGS", "TPC", "EXT", "DTV", "VOC",
    "BNF", "PUT", "CLF", "HLN", "TTL",
)  # fmt: skip
#: Each a label and the text of an empty element.
EMPTY_ELEMENTS = (
    "NP-SBJ *",
    "NP-SBJ *T*",
    "NP *T*",
    "NP *",
    "NP-SBJ *PRO*",
    "WHNP 0",
    "ADVP *T*",
    "PP *ICH*",
    "-NONE- 0",
)
