"""Features of the gap after each character of a text, for deciding whether a token or word ends there.

They are the characters and kinds of character round the gap, the runs of letters and of non-spaces that
touch it, and the known words that end at it, start at it or span it. The last matter most in scripts without
spaces. A stretch of text is hashed as the difference of two prefix sums, so all gaps are done at once.
"""

import unicodedata
import zlib
from collections.abc import Iterable
from functools import lru_cache
from typing import Any

import numpy as np
import regex
from numpy.typing import NDArray

from ..arrays import Flags, Ints, ints
from .classifier import Hashes

Keys = NDArray[np.uint64]

_BASE = 0x9E3779B97F4A7C15
_LONGEST_KNOWN = 14
#: No feature sees across this.
MARGIN = " " * (_LONGEST_KNOWN + 1)
#: Stretches of characters, and of their kinds, as offsets from the gap.
_CHARACTER_WINDOWS = [(start, start + size) for size in (1, 2, 3) for start in range(-3, 4 - size)]
_CHARACTER_WINDOWS += [(-4, 0), (-2, 2), (0, 4)]
_KIND_WINDOWS = [
    (-1, 0),
    (0, 1),
    (-1, 1),
    (-2, 1),
    (-1, 2),
    (-2, 2),
    (-3, 1),
    (-1, 3),
    (-3, 3),
    (-5, 1),
    (-1, 5),
]
_ADDRESS = regex.compile(r"(?<![^\s<(\[\"])(?:[\w.+-]{1,64}@\w|\w{2,8}://|www\.)[^\s<>\"]*[\w/]")


@lru_cache(maxsize=8192)
def _traits(character: str) -> tuple[int, int, int, bool]:
    """Numbers for the character in lower case, its category and its shape; and whether it is wordy."""
    category = unicodedata.category(character)
    is_wordy, kind = category[0] in "LMN", zlib.crc32(category.encode())
    code = ord("0" if category == "Nd" else character.lower()[0])
    return code, kind, kind if is_wordy else code, is_wordy


class _Stretches:
    """Hashes of any stretches of one sequence of numbers, modulo 2**64."""

    def __init__(self, numbers: Ints) -> None:
        powers = np.cumprod(np.full(len(numbers), _BASE, dtype=np.uint64))
        self._inverses = np.cumprod(np.full(len(numbers) + 1, pow(_BASE, -1, 2**64), dtype=np.uint64))
        self._sums = np.concatenate([np.zeros(1, np.uint64), np.cumsum(numbers.astype(np.uint64) * powers)])

    def __call__(self, starts: Ints, stops: Ints) -> Keys:
        keys: Keys = (self._sums[stops] - self._sums[starts]) * self._inverses[starts]
        return keys


def _traits_of(text: str) -> Ints:
    codes, places = np.unique(
        np.frombuffer(text.encode("utf-32-le", "replace"), np.uint32), return_inverse=True
    )
    return ints([_traits(chr(code)) for code in codes]).reshape(-1, 4)[places].T


def known_keys(forms: Iterable[str]) -> Keys:
    """The sorted hashes by which `gap_features` knows these forms."""
    forms = list(forms)
    ends = np.cumsum(ints([0, *map(len, forms)]))
    return np.unique(_Stretches(_traits_of("".join(forms))[0])(ends[:-1], ends[1:]))


def _runs(inside: Flags, gaps: Ints) -> tuple[Ints, Ints]:
    """How far the characters that are `inside` reach on each side of each gap."""
    outside = np.flatnonzero(~inside)
    following = outside.searchsorted(gaps)
    return outside[following - 1] + 1, outside[following]


def _known_lengths(characters: _Stretches, size: int, known: Keys) -> Ints:
    """For each gap, the longest known form that ends at it, that starts at it, and that spans it."""
    ending, starting, spanning = lengths = np.zeros((3, size), dtype=np.int64)
    starts = np.arange(size - _LONGEST_KNOWN)
    for length in range(1, _LONGEST_KNOWN + 1 if len(known) else 0):
        keys = characters(starts, starts + length)
        found = starts[known[known.searchsorted(keys) % len(known)] == keys]
        ending[found + length] = starting[found] = length
        spanning[found[:, None] + np.arange(1, length)] = length
    return lengths


def gap_features(text: str, known: Keys) -> Hashes:
    """A row for the gap after each character."""
    gaps = np.arange(len(text)) + len(MARGIN) + 1
    text = MARGIN + text + MARGIN
    codes, kind_codes, shape_codes, is_wordy = _traits_of(text)
    characters, kinds, shapes = _Stretches(codes), _Stretches(kind_codes), _Stretches(shape_codes)
    run_start, run_stop = _runs(is_wordy > 0, gaps)
    chunk_start, chunk_stop = _runs(codes != ord(" "), gaps)
    # The run beyond the next character on each side, which sees `e` and `mail` from both gaps of `e-mail`.
    outer_start, outer_stop = _runs(is_wordy > 0, gaps - 1)[0], _runs(is_wordy > 0, gaps + 1)[1]
    in_address = np.zeros(len(text), dtype=np.int64)
    for address in _ADDRESS.finditer(text):
        in_address[address.start() + 1 : address.end()], in_address[address.end()] = 1, 2
    ending, starting, spanning = _known_lengths(characters, len(text), known)[:, gaps]
    near, beside = shapes(gaps - 1, gaps + 1), kinds(gaps - 1, gaps + 1)
    left, right = characters(outer_start, gaps), characters(gaps, outer_stop)

    def features() -> Iterable[tuple[NDArray[Any], ...]]:
        yield from [(characters(gaps + start, gaps + stop),) for start, stop in _CHARACTER_WINDOWS]
        yield from [
            (table(gaps + start, gaps + stop),) for table in (kinds, shapes) for start, stop in _KIND_WINDOWS
        ]
        yield from [(left, near), (right, near), (left, right), (left, shapes(gaps, gaps + 3))]
        yield from [(characters(chunk_start, gaps), near), (characters(gaps, chunk_stop), near)]
        yield from [
            (characters(chunk_start, chunk_stop), gaps - chunk_start),
            (shapes(chunk_start, chunk_stop), near),
        ]
        yield from [((gaps - run_start).clip(0, 6), (run_stop - gaps).clip(0, 6), near)]
        yield from [(in_address[gaps],), (in_address[gaps], beside), (codes[gaps - 1] == codes[gaps], beside)]
        yield from [
            (ending, beside),
            (starting, beside),
            (spanning, beside),
            (ending, spanning),
            (starting, spanning),
        ]
        yield from [(ending.clip(0, 5), starting.clip(0, 5), spanning.clip(0, 5), beside)]
        yield from [(ending == gaps - run_start, right), (starting == run_stop - gaps, left)]
        yield from [
            (characters(gaps - ending, gaps), spanning > 0),
            (characters(gaps, gaps + starting), spanning > 0),
        ]

    columns = []
    for number, parts in enumerate(features(), 1):
        key = np.full(len(gaps), number, dtype=np.uint64)
        for part in parts:
            key = key * np.uint64(_BASE) + part.astype(np.uint64)
            key ^= key >> np.uint64(29)
        columns.append((key * np.uint64(_BASE) >> np.uint64(32)).astype(np.uint32))
    return np.stack(columns, axis=1)
