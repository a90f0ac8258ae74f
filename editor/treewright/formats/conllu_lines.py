"""One sentence of CoNLL-U or CoNLL-U Plus, from text and back to the same text."""

import re
from collections import Counter
from functools import lru_cache
from itertools import repeat
from typing import Any

from treewright.treebank import BLANK, STANDARD_COLUMNS, Row, Sentence, Word
from treewright.treebank.spelling import NORMAL_SPELLING, OddLine, Spelling

#: What a blank line may consist of.
WHITE = " \t\r"
_NODE_ID = re.compile(r"[0-9]{1,9}(?:[-.][0-9]{1,9})?")
_COUNTING = list(map(str, range(1, 300)))
_COMMENTS = re.compile(r"(?:#[^\n]*\n)*")
_GAP = re.compile(r"[ \t]+")


@lru_cache
def _places(columns: tuple[str, ...]) -> tuple[list[int | None], list[int]]:
    """Where a file keeps each of the ten columns, if it does, and where it keeps its own."""
    standard = [columns.index(name) if name in columns else None for name in STANDARD_COLUMNS]
    return standard, [place for place in range(len(columns)) if place not in standard]


def _read_word(line: str, columns: tuple[str, ...]) -> Word | None:
    cells = line.split("\t")
    while len(cells) > len(columns) and not cells[-1]:
        cells.pop()
    if len(cells) < len(columns):
        # Spaces for tabs are unambiguous only when they give exactly one field per column.
        cells = _GAP.split(line.strip(WHITE))
        if len(cells) != len(columns):
            return None
    standard, own = _places(columns)
    known = [BLANK if place is None else cells[place] for place in standard]
    known[0], known[9] = known[0].strip(" "), known[9].rstrip(" ")
    if not _NODE_ID.fullmatch(known[0]):
        return None
    return Word._make([*known, (*(cells[place] for place in own), *cells[len(columns) :])])


def format_row(row: Row, columns: tuple[str, ...] = STANDARD_COLUMNS) -> str:
    if isinstance(row, str):
        return row
    if columns == STANDARD_COLUMNS:
        return "\t".join(row.cells)
    extra = iter(row.extra)
    cells = [row.cell(name.lower()) if name in STANDARD_COLUMNS else next(extra, BLANK) for name in columns]
    return "\t".join([*cells, *extra])


def _read_regular(text: str) -> Sentence | None:
    """The common case, quickly: comments, then ten cells a line, then one blank line."""
    if not text.endswith("\n\n") or "\r" in text or "\t\n" in text or " \n" in text:
        return None
    comments = _COMMENTS.match(text)
    assert comments is not None
    # With each line's end as an eleventh cell, one split does for all the lines.
    cells: list[Any] = text[comments.end() : -1].replace("\n", "\t\n\t").split("\t")[:-1]
    ids = cells[::11]
    if (
        not ids
        or len(cells) % 11
        or cells[10::11].count("\n") != len(ids)
        or text.count("\n", comments.end()) != len(ids) + 1
    ):
        return None
    if ids != _COUNTING[: len(ids)] and (len(set(ids)) < len(ids) or not all(map(_NODE_ID.fullmatch, ids))):
        return None
    cells[10::11] = [()] * len(ids)
    rows = map(tuple.__new__, repeat(Word), zip(*[iter(cells)] * 11, strict=True))
    return Sentence(tuple(comments[0].split("\n")[:-1]), tuple(rows))


def read_sentence(text: str, columns: tuple[str, ...] = STANDARD_COLUMNS) -> Sentence:
    """Read one sentence, with the blank lines that follow it. A line that cannot be read is kept as text."""
    if columns == STANDARD_COLUMNS and (regular := _read_regular(text)):
        return regular
    end = text.find("\n", len(text.rstrip(WHITE + "\n")))
    body, ending = (text, "") if end < 0 else (text[:end], text[end:])
    spelt_lines = body.split("\n")
    crlf = spelt_lines[0].endswith("\r")
    rows: list[Row] = []
    ids: set[str] = set()
    odd_lines = []
    seen: Counter[str] = Counter()
    comment_count = 0
    for spelt in spelt_lines:
        line = spelt.rstrip("\r").lstrip("\ufeff")
        row: Row = line
        if line.lstrip(" \t").startswith("#") and columns[0] == "ID":
            row = line.lstrip(" \t").rstrip("\t")
        elif (word := _read_word(line, columns)) and word.id not in ids:
            ids.add(word.id)
            row = word
        rows.append(row)
        if not ids and isinstance(row, str) and row.startswith("#"):
            comment_count = len(rows)
        normal = format_row(row, columns)
        if normal + "\r" * crlf != spelt:
            odd_lines.append(OddLine(normal, seen[normal], spelt))
        seen[normal] += 1
    comments = tuple(map(format_row, rows[:comment_count]))
    return Sentence(comments, tuple(rows[comment_count:]), Spelling(crlf, ending, tuple(odd_lines)))


def normal_lines(sentence: Sentence, columns: tuple[str, ...] = STANDARD_COLUMNS) -> list[str]:
    is_standard = columns == STANDARD_COLUMNS
    rows = [
        "\t".join(r[:10])
        if is_standard and not isinstance(r, str) and not r.extra
        else format_row(r, columns)
        for r in sentence.rows
    ]
    return [*sentence.comments, *rows]


def spelt_lines(sentence: Sentence, columns: tuple[str, ...] = STANDARD_COLUMNS) -> list[str]:
    """The lines as the file has them, with any CR but without LF."""
    odd = {(line.normal, line.occurrence): line.spelt for line in sentence.spelling.odd_lines}
    seen: Counter[str] = Counter()
    lines = []
    for normal in normal_lines(sentence, columns):
        lines.append(odd.get((normal, seen[normal]), normal + "\r" * sentence.spelling.crlf))
        seen[normal] += 1
    return lines


def format_sentence(sentence: Sentence, columns: tuple[str, ...] = STANDARD_COLUMNS) -> str:
    """The text of a sentence, in which every line that was not edited is as it was read."""
    if sentence.spelling == NORMAL_SPELLING:
        return "\n".join(normal_lines(sentence, columns)) + "\n\n"
    body = "\n".join(spelt_lines(sentence, columns))
    return body + sentence.spelling.ending


def missing_separator(text: str) -> str:
    """What must follow the text of a sentence before another can."""
    newline = "\r\n" if "\r\n" in text else "\n"
    line_ends = text.count("\n", len(text.rstrip(WHITE + "\n")))
    missing = newline * max(0, 2 - line_ends)
    return missing.removeprefix("\r") if text.endswith("\r") else missing
