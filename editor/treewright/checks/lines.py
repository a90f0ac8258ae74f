"""Problems in how a sentence's lines are written, whatever they say."""

import re
import unicodedata
from collections.abc import Iterator

from treewright.formats.conllu_lines import WHITE, normal_lines, spelt_lines
from treewright.treebank import BLANK, COLUMNS, STANDARD_COLUMNS, Sentence, Word, split_items
from treewright.treebank.edits.values import normal_features
from treewright.treebank.spelling import NORMAL_SPELLING

from . import repairs
from .problem import CELLS, FEATURES, UNICODE, Problem, Severity

_PAIR = re.compile(r"[^=]+=[^=]+")
_NUMBERED = re.compile(r"([0-9]+(?:[-.][0-9]+)?)(?:[ \t]|$)")
_MARKERS = ("<<<<<<<", "=======", ">>>>>>>")
_ODD_CELLS = ("\t\t", "\t\n", "\t ", " \t", " \n")


def _unreadable(text: str, line: int, sentence: Sentence, columns: tuple[str, ...]) -> Problem:
    def problem(message: str) -> Problem:
        return Problem(Severity.ERROR, message, (line,))

    count = text.count("\t") + 1
    if not text.strip(WHITE):
        return Problem(Severity.NOTE, "A blank line follows these comments.", (line,))
    if text.startswith("#"):
        return Problem(
            Severity.ERROR, "A comment stands between the words.", (line,), (), repairs.LIFT_COMMENTS
        )
    if text.startswith('"#'):
        message = "This is a quoted comment: the file looks saved by a spreadsheet."
        return Problem(Severity.ERROR, message, (line,), (), repairs.UNQUOTE)
    if text.startswith(_MARKERS):
        return problem("This is a mark left by a merge conflict.")
    if not (numbered := _NUMBERED.match(text)):
        if count == len(columns):
            return problem(f"“{text.partition(chr(9))[0][:20]}” is not an ID.")
        return problem(f"This line is neither a comment nor a word: “{text[:40]}”.")
    if count >= len(columns) or (numbered[1] in sentence.by_id and len(text.split()) == len(columns)):
        return problem(
            f"ID {numbered[1]} is repeated." if numbered[1] in sentence.by_id else "The ID is too long."
        )
    is_last = line == len(sentence.comments) + len(sentence.rows) - 1
    cut_off = ": the file looks cut off" if is_last and not sentence.spelling.ending else ""
    return problem(f"This line has {count} of {len(columns)} columns{cut_off}.")


def feature_problem(feats: str) -> tuple[str, bool] | None:
    """The fault in FEATS, and whether tidying mends it."""
    if not all(map(_PAIR.fullmatch, split_items(feats))):
        return f"FEATS is not Name=Value pairs: “{feats}”.", False
    if " " in feats:
        return f"There is a space in FEATS: “{feats}”.", True
    tidy = normal_features(feats)
    if len(split_items(tidy)) < len(split_items(feats)):
        return f"A feature is repeated: “{feats}”.", False
    return None if tidy == feats else (f"Features or their values are not sorted: “{feats}”.", True)


_GOOD_FEATURES = {BLANK, ""}


def _cell_problems(row: Word, line: int) -> Iterator[Problem]:
    cells = dict(zip(COLUMNS, row.cells, strict=False))
    if empty := [column.upper() for column, cell in cells.items() if not cell]:
        message = f"{' and '.join(empty)} {'is' if len(empty) == 1 else 'are'} empty."
        yield Problem(Severity.ERROR, message, (line,), (row.id,), repairs.FILL_EMPTY_CELLS, CELLS)
    if padded := [column.upper() for column, cell in cells.items() if cell != cell.strip(" ")]:
        message = f"There is a space around {' and '.join(padded)}."
        yield Problem(Severity.ERROR, message, (line,), (row.id,), repairs.TRIM_CELLS, CELLS)


def _spelling_problems(sentence: Sentence, columns: tuple[str, ...], lines: list[str]) -> Iterator[Problem]:
    spaced: list[int] = []
    padded: list[int] = []
    for line, (normal, spelt) in enumerate(zip(lines, spelt_lines(sentence, columns), strict=True)):
        if normal != spelt.rstrip("\r"):
            (spaced if spelt.count("\t") < normal.count("\t") else padded).append(line)
    if spaced:
        yield Problem(Severity.NOTE, "Spaces are read as tabs.", tuple(spaced), (), repairs.RESPELL)
    if padded:
        yield Problem(Severity.NOTE, "Stray tabs or spaces are ignored.", tuple(padded), (), repairs.RESPELL)
    blanks = sentence.spelling.ending.split("\n")[1:]
    blanks = blanks if blanks and blanks[-1] else blanks[:-1]
    if extra := tuple(range(len(lines) + 1, len(lines) + len(blanks))):
        yield Problem(Severity.NOTE, "Extra blank lines are ignored.", extra, (), repairs.RESPELL)
    if blanks and blanks[0].rstrip("\r"):
        message = "A line of only tabs or spaces is read as a blank line."
        yield Problem(Severity.NOTE, message, (len(lines),), (), repairs.RESPELL)


def line_problems(sentence: Sentence, columns: tuple[str, ...] = STANDARD_COLUMNS) -> Iterator[Problem]:
    lines = normal_lines(sentence, columns)
    text = "\n".join(lines) + "\n"
    has_odd_cell = any(odd in text for odd in _ODD_CELLS)
    width = len(columns) - len(set(columns) & set(STANDARD_COLUMNS))
    too_wide = []
    for line, row in enumerate([*sentence.comments, *sentence.rows]):
        if isinstance(row, str):
            if line >= len(sentence.comments) or not row.startswith("#"):
                yield _unreadable(row, line, sentence, columns)
            continue
        if has_odd_cell:
            yield from _cell_problems(row, line)
        if len(row.extra) > width:
            too_wide.append((line, len(columns) + len(row.extra) - width))
        if row.feats not in _GOOD_FEATURES:
            if fault := feature_problem(row.feats):
                repair = repairs.TIDY_FEATURES if fault[1] else None
                yield Problem(Severity.ERROR, fault[0], (line,), (row.id,), repair, FEATURES, "feats")
            else:
                _GOOD_FEATURES.add(row.feats)
    if too_wide:
        message = f"There are {too_wide[0][1]} columns, and no “# global.columns” line names that many."
        yield Problem(Severity.ERROR, message, tuple(line for line, _ in too_wide))
    if "\r" in text:
        message = "A carriage return stands inside a line. Lines must end in LF or CRLF."
        yield Problem(Severity.ERROR, message, tuple(n for n, line in enumerate(lines) if "\r" in line))
    if not unicodedata.is_normalized("NFC", text):
        places = tuple(n for n, line in enumerate(lines) if not unicodedata.is_normalized("NFC", line))
        yield Problem(
            Severity.ERROR,
            "The text is not in Unicode's normal form, NFC.",
            places,
            (),
            repairs.COMPOSE,
            UNICODE,
        )
    if sentence.spelling != NORMAL_SPELLING:
        yield from _spelling_problems(sentence, columns, lines)
