"""Find where the sentences of a CoNLL-U file begin, without reading them."""

import re
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

_BLOCK = 1 << 20
_FIRST_ROW = re.compile(rb"(1|1-[0-9]+|0\.1)[ \t]")
_WORD_ROW = re.compile(rb"[1-9][0-9.]*[ \t]")


class Boundaries(NamedTuple):
    """Where each sentence starts, and last, where the final one ends."""

    offsets: NDArray[np.int64]
    #: Counted from 0.
    lines: NDArray[np.int64]


def _line_starts(data: NDArray[np.uint8], start: int) -> NDArray[np.int64]:
    """The offset of each line, and last, the end of the data."""
    # Block by block, so that the comparison's result stays in the processor's cache.
    found = [
        np.flatnonzero(data[at : at + _BLOCK] == 10) + (at + 1) for at in range(start, len(data), _BLOCK)
    ]
    unterminated = [len(data)] if len(data) > start and data[-1] != 10 else []
    return np.concatenate([[start], *found, np.array(unterminated, np.int64)])


def find_sentences(data: bytes, start: int = 0) -> Boundaries:
    """A sentence runs to the next one, so it includes its blank lines. Comments go with the rows below them.

    A sentence begins after a blank line, or where the numbering starts again without one.
    """
    array = np.frombuffer(data, np.uint8)
    starts = _line_starts(array, start)
    first = array[starts[:-1]]
    second = array.take(starts[:-1] + 1, mode="clip")
    blank = (first == 10) | ((first == 13) & (second == 10))
    comment = first == ord("#")
    for line in np.flatnonzero(~blank & ((first <= 32) | (first == 0xEF))).tolist():
        text = data[starts[line] : starts[line + 1]].removeprefix(b"\xef\xbb\xbf").strip(b" \t\r\n")
        blank[line], comment[line] = not text, text.startswith(b"#")

    filled = np.flatnonzero(~blank)
    rows = np.flatnonzero(~(blank | comment))
    if not len(rows):
        line = int(filled[0]) if len(filled) else len(blank)
        return Boundaries(starts[[line]], np.array([line]))
    blanks_above = np.cumsum(blank, dtype=np.int32)
    ends_sentence = np.append(np.diff(blanks_above[rows]) > 0, True)
    digit_second = (second >= ord("0")) & (second <= ord("9"))
    restarts = ((first == ord("1")) | (first == ord("0"))) & ~digit_second
    # Word 1 also follows a range from 1, which is far too common to look at one by one.
    after_range = (first == ord("1")) & (second == ord("-"))
    for row in np.flatnonzero(restarts[rows[1:]] & ~ends_sentence[:-1] & ~after_range[rows[:-1]]).tolist():
        above, below = int(starts[rows[row]]), int(starts[rows[row + 1]])
        commented = rows[row + 1] > rows[row] + 1
        # Word 1 twice in a row is a repeated ID, unless comments stand between them.
        is_later_word = _WORD_ROW.match(data, above) and (commented or not _FIRST_ROW.match(data, above))
        if is_later_word and _FIRST_ROW.match(data, below):
            ends_sentence[row] = True

    last_rows = rows[ends_sentence]
    # Comments between a sentence's last row and its blank line stay with it.
    blank_lines = np.append(np.flatnonzero(blank), len(blank))
    next_blank = blank_lines[np.searchsorted(blank_lines, last_rows)]
    next_row = np.append(rows, len(blank) + 1)[np.flatnonzero(ends_sentence) + 1]
    after = np.where(next_blank < next_row, next_blank, last_rows + 1)
    lines = np.append(filled[0], np.append(filled, len(blank))[np.searchsorted(filled, after)])
    return Boundaries(starts[lines], lines)
