"""Users' text as LaTeX that prints it and does nothing else."""

import re
import unicodedata

from ..figure import FONTS, Face, Ink, Text

#: The layout's word is as high as the document's type, so a figure grows with its font.
_PIXELS_AN_EM = FONTS[Face.FORM].size
_COMMANDS = {
    "\\": "textbackslash",
    "~": "textasciitilde",
    "^": "textasciicircum",
    "|": "textbar",
    "<": "textless",
    ">": "textgreater",
    '"': "textquotedbl",
    "'": "textquotesingle",
    "`": "textasciigrave",
}
_ESCAPES = str.maketrans(
    {char: f"\\{char}" for char in "#$%_{}"}
    | {char: f"\\{name}{{}}" for char, name in _COMMANDS.items()}
    # `\&` separates tikz-dependency's words, and after it a bracket would open an option.
    | {"&": r"\symbol{38}", "[": "{[}", "]": "{]}", "\xa0": "~"}
)
# TeX joins these into dashes and quotation marks.
_DOUBLED = re.compile(r"([-,])(?=\1)")
_SHAPES = {
    Face.TAG: r"\scriptsize ",
    Face.STRONG_TAG: r"\scriptsize ",
    Face.DETAIL: r"\scriptsize\itshape ",
    Face.SUGGESTED_LABEL: r"\itshape ",
}


def escaped(text: str) -> str:
    return _DOUBLED.sub(r"\\mbox{\1}", unicodedata.normalize("NFC", text).translate(_ESCAPES))


def styled(text: Text) -> str:
    """A text in its face. A suggestion is grey."""
    is_suggested = text.is_dashed or (text.face is Face.SUGGESTED_LABEL and text.ink is Ink.MUTED)
    words = rf"\textcolor{{gray}}{{{escaped(text.text)}}}" if is_suggested else escaped(text.text)
    return f"{{{_SHAPES[text.face]}{words}}}" if text.face in _SHAPES else words


def ems(pixels: float) -> str:
    return f"{round(pixels / _PIXELS_AN_EM, 2):g}em"
