"""The features of an arc and of its relation (after McDonald, Crammer and Pereira 2005), hashed into one table.

`words` has a column for each position, with one more on either side, and these rows.
"""

import zlib
from collections.abc import Sequence

import numpy as np

from ..arrays import Floats, Ints, ints, kernel
from .hmm import shape_of

FORM, TAG, SUFFIX, SHAPE = range(4)
SIZE = 1 << 21
#: The weights of a feature's relations lie side by side, so the table has this much to spare.
MOST_RELATIONS = 256
_MOST_FEATURES = 160


def encoded(forms: Sequence[str], tags: Sequence[str | None]) -> Ints:
    lower = [form.lower() for form in forms]
    rows = (lower, [tag or "" for tag in tags], [form[-2:] for form in lower], list(map(shape_of, forms)))
    return ints([[1, 2, *[zlib.crc32(value.encode(errors="replace")) for value in row], 3] for row in rows])


@kernel
def _mix(a: int, b: int) -> int:
    mixed = (a ^ b) * 0x2545F4914F6CDD1D
    return mixed ^ (mixed >> 29)


@kernel
def _features(words: Ints, head: int, dependent: int, found: Ints) -> int:
    """Fill `found`, and return how many there are. Each comes with the arc's side, and with its length too."""
    h, d = head + 1, dependent + 1
    hw, ht, hs, dw, dt, ds = (
        words[FORM, h],
        words[TAG, h],
        words[SUFFIX, h],
        words[FORM, d],
        words[TAG, d],
        words[SUFFIX, d],
    )
    hl, hr, dl, dr = words[TAG, h - 1], words[TAG, h + 1], words[TAG, d - 1], words[TAG, d + 1]
    pair = _mix(_mix(7, ht), dt)
    templates = (
        _mix(0, 0), pair, ht, dt, dw, _mix(hw, 1), _mix(_mix(hw, 1), dt), _mix(_mix(dw, 1), ht),
        _mix(pair, dw), _mix(pair, hw), _mix(_mix(hw, 1), dw), _mix(pair, ds), _mix(pair, hs),
        _mix(_mix(pair, hs), ds), _mix(pair, hl), _mix(pair, hr), _mix(pair, dl), _mix(pair, dr),
        _mix(_mix(pair, hr), dl), _mix(_mix(pair, hl), dl), _mix(_mix(pair, hr), dr), _mix(_mix(pair, hl), dr),
        _mix(pair, words[FORM, d - 1]), _mix(pair, words[FORM, d + 1]), _mix(pair, words[FORM, h - 1]),
        _mix(pair, words[FORM, h + 1]), _mix(_mix(pair, words[SHAPE, h]), words[SHAPE, d]),
        _mix(_mix(pair, words[FORM, max(d - 2, 0)]), dl), _mix(_mix(pair, words[TAG, max(d - 2, 0)]), dl),
    )  # fmt: skip
    length = abs(head - dependent)
    side = 0 if head == 0 else 1 if head < dependent else 2
    reach = 3 + 2 * (length if length < 5 else 5 if length < 8 else 6 if length < 14 else 7) + side % 2
    count = 0
    for number, template in enumerate(templates):
        feature = _mix(_mix(template, 11), number)
        found[count], found[count + 1] = _mix(feature, side), _mix(feature, reach)
        count += 2
    # What stands between the two: each tag, and each tag with how often it comes.
    first = count
    for between in range(min(h, d) + 1, max(h, d)):
        feature = _mix(_mix(_mix(pair, words[TAG, between]), 99), side)
        place = first
        while place < count and found[place] != feature:
            place += 2
        if place < count:
            found[place + 1] = _mix(feature, 2)
        elif count < len(found):
            found[count], found[count + 1] = feature, _mix(feature, 1)
            count += 2
    for place in range(count):
        found[place] = (found[place] >> 17) & (SIZE - 1)
    return count


@kernel
def arc_scores(words: Ints, weights: Floats) -> Floats:
    length, found = words.shape[1] - 3, np.empty(_MOST_FEATURES, np.int64)
    scores = np.zeros((length, length + 1))
    for dependent in range(1, length + 1):
        for head in range(length + 1):
            for place in range(_features(words, head, dependent, found) if head != dependent else 0):
                scores[dependent - 1, head] += weights[found[place]]
    return scores


@kernel
def relation_scores(words: Ints, dependents: Ints, heads: Ints, weights: Floats, relations: int) -> Floats:
    """`dependents` count from 0."""
    scores, found = np.zeros((len(heads), relations)), np.empty(_MOST_FEATURES, np.int64)
    for arc in range(len(heads)):
        for place in range(_features(words, heads[arc], dependents[arc] + 1, found)):
            # With a slice, the compiler knows that no index is negative, and adds many at once.
            own = weights[found[place] : found[place] + relations]
            for relation in range(relations):
                scores[arc, relation] += own[relation]
    return scores


@kernel
def reward(words: Ints, dependents: Ints, heads: Ints, offsets: Ints, amount: float, table: Floats) -> None:
    """Add `amount` for each feature of the arcs, at the arc's offset: its relation's number, or 0."""
    found = np.empty(_MOST_FEATURES, np.int64)
    for arc in range(len(heads)):
        for place in range(_features(words, heads[arc], dependents[arc] + 1, found)):
            table[found[place] + offsets[arc]] += amount
