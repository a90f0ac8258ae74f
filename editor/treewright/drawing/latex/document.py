"""Whole LaTeX documents, with a cropped page for each figure and a font for each script."""

import unicodedata
from collections.abc import Iterable, Iterator

import regex

from treewright.treebank import EditError

from ..plates import Plate, Tree
from .dependencies import dependency_environment
from .phrases import forest_environment

NO_LATEX = "LaTeX is written for dependencies and phrases. For another layer, include its PDF."
PACKAGES = {
    Tree.DEPENDENCIES: r"\usepackage{tikz-dependency}",
    Tree.PHRASES: r"\usepackage[linguistics]{forest}",
}
# What pdfLaTeX prints with T1 fonts and no further packages.
_BEYOND_PDFLATEX = regex.compile(r"[^\x00-\x7e\xa1-\u017e–—‘’‚“”„†‡•…‰‹›€™]|[ĦħĸĿŀŉŦŧ]")
_EAST_ASIAN = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Bopomofo}\u3000-\u303f\u30fb\u30fc\uff00-\uffef"
_RIGHT_TO_LEFT = r"\p{Bidi_Class=R}\p{Bidi_Class=AL}\p{Block=Arabic}"
_USUAL = r"\p{Latin}\p{Greek}\p{Cyrillic}\p{Common}\p{Inherited}"
_OTHER_SCRIPT = regex.compile(
    rf"(?P<east>[{_EAST_ASIAN}]+)"
    rf"|(?P<backward>[{_RIGHT_TO_LEFT}](?:[{_RIGHT_TO_LEFT}\p{{M}}\u200c\u200d]| (?=[{_RIGHT_TO_LEFT}]))*)"
    rf"|[^{_USUAL}](?:[^{_USUAL}]|[\p{{M}}\u200c\u200d])*|[\u0964\u0965]|(?P<symbol>[\u2190-\u2bff]+)"
)
# A letter's name begins with that of its script, which Noto's fonts have too, but for these.
_BEFORE_LETTER = regex.compile(
    r".+?(?= (Letter|Small|Capital|Syllab|Character|Consonant|Vowel|Hieroglyph))|\w+"
)
_NOTO_NAMES = {"Canadian": "Canadian Aboriginal", "Egyptian": "Egyptian Hieroglyphs", "Nko": "NKo"}
# These are only joined and reordered rightly if fontspec is told the script. It does not know every other one.
_SHAPED = regex.compile(
    "Adlam|Arabic|Balinese|Bengali|Buginese|Chakma|Cham|Devanagari|Gujarati|Gurmukhi|Hebrew|Javanese|Kannada|Khmer|Lao|"
    "Malayalam|Mongolian|Myanmar|NKo|Oriya|Sinhala|Sundanese|Syriac|Tai Tham|Tamil|Telugu|Thaana|Thai|Tibetan"
)

_ENGINES = r"""\usepackage{iftex}
\ifPDFTeX
  \usepackage[T1]{fontenc}
  \IfFileExists{lmodern.sty}{\usepackage{lmodern}}{}
%s\else
  \usepackage{fontspec}
%s\fi"""
_STAND_INS = r"""  \newcommand\script[2]{#2}
  \newcommand\backward[1]{#1}
  \newcommand\lacking[1]{\DeclareUnicodeCharacter{#1}{{\tiny[U+#1]}}}
  \PackageWarningNoLine{treewright}{Some characters need XeLaTeX or LuaLaTeX}
"""
_FONTS = r"""  \ifLuaTeX
    \defaultfontfeatures{Renderer=HarfBuzz}
    \newcommand\backward[1]{\mbox{\textdir TRT #1}}
  \else
    \TeXXeTstate=1
    \newcommand\backward[1]{\mbox{\beginR#1\endR}}
  \fi
  \IfFontExistsTF{Noto Serif}{\setmainfont{Noto Serif}[Scale=0.9, Ligatures=TeXOff]}{}
  \newcommand\choosefont[3]{\IfFontExistsTF{#2}
    {\expandafter\newfontfamily\csname font#1\endcsname{#2}[Scale=0.9, ItalicFont={#2}, #3]}
    {\PackageWarningNoLine{treewright}{The font #2 is not installed}}}
  \newcommand\script[2]{{\csname font#1\endcsname#2}}
"""
_CROPPING = r"""\newsavebox\drawing
\newenvironment{cropped}{\begin{lrbox}{\drawing}}{\end{lrbox}%
  \edef\wide{\the\dimexpr\wd\drawing+8pt}\edef\high{\the\dimexpr\ht\drawing+\dp\drawing+8pt}%
  \ifLuaTeX\pagewidth=\wide\pageheight=\high\else\pdfpagewidth=\wide\pdfpageheight=\high\fi
  \hoffset=\dimexpr4pt-1in\relax\voffset=\hoffset\shipout\hbox{\usebox\drawing}}"""
# Noto has these in a serif face too, to go with the Latin letters.
_SERIFS = "Armenian Bengali Devanagari Ethiopic Georgian Gujarati Hebrew Kannada Khmer Lao Tamil Telugu Thai Tibetan"


def latex_of(plate: Plate) -> str:
    """The figure alone, to go in a document that loads its package."""
    if plate.tree not in PACKAGES:
        raise EditError(NO_LATEX)
    draw = forest_environment if plate.tree is Tree.PHRASES else dependency_environment
    return f"% {plate.caption}, for {PACKAGES[plate.tree]}\n{draw(plate)}\n"


def _script_of(char: str) -> str:
    name = unicodedata.name(char, "Unknown").title().replace("-", " ")
    found = _SHAPED.match(name) or _BEFORE_LETTER.match(name)
    assert found is not None
    return _NOTO_NAMES.get(found[0], found[0])


def _font_for(script: str, body: str) -> str:
    if script == "CJK":
        is_korean, is_japanese = (regex.search(rf"\p{{{name}}}", body) for name in ("Hangul", "Hiragana"))
        return f"Noto Serif CJK {'KR' if is_korean else 'JP' if is_japanese else 'SC'}"
    style = "Naskh" if script == "Arabic" else "Serif" if script in _SERIFS.split() else "Sans"
    return "DejaVu Sans" if script == "Symbols" else f"Noto {style} {script}"


def _font_choice(script: str, body: str) -> str:
    shaping = f"Script={{{script}}}".replace("NKo", "N'Ko") if _SHAPED.fullmatch(script) else ""
    return rf"  \choosefont{{{script}}}{{{_font_for(script, body)}}}{{{shaping}}}" + "\n"


def _with_scripts(body: str) -> tuple[str, list[str]]:
    """The body with each run of another script marked, and those scripts."""
    scripts: dict[str, None] = {}

    def marked(run: regex.Match[str]) -> str:
        script = "CJK" if run["east"] else "Symbols" if run["symbol"] else _script_of(run[0][0])
        scripts[script] = None
        words = rf"\script{{{script}}}{{{run[0]}}}"
        return rf"\backward{{{words}}}" if run["backward"] else words

    return _OTHER_SCRIPT.sub(marked, body), list(scripts)


def _preamble(trees: Iterable[Tree], body: str, scripts: list[str]) -> Iterator[str]:
    lacking = sorted(set(_BEYOND_PDFLATEX.findall(body)))
    if lacking:
        yield "% !TeX program = xelatex"
    yield r"\documentclass{article}"
    stand_ins = _STAND_INS + "  " + "".join(rf"\lacking{{{ord(char):04X}}}" for char in lacking) + "\n"
    fonts = _FONTS + "".join(_font_choice(script, body) for script in scripts)
    yield _ENGINES % ((stand_ins, fonts) if lacking else ("", ""))
    yield from (PACKAGES[tree] for tree in sorted(trees))
    yield _CROPPING


def latex_document(figures: Iterable[str], trees: Iterable[Tree]) -> str:
    """`figures` come from `latex_of`, and `trees` are their kinds."""
    plain = "".join(f"\\begin{{cropped}}\n{figure}\\end{{cropped}}\n" for figure in figures)
    body, scripts = _with_scripts(plain)
    return "\n".join([*_preamble(trees, plain, scripts), r"\begin{document}", body + r"\end{document}", ""])
