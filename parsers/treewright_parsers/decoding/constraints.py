"""Trees that keep what people have confirmed.

A *pin* is what is known of a word's head: a position, `UNKNOWN`, or `NOT_ROOT`. Pins may contradict each
other (a cycle, two roots); then a tree keeps as many as any tree can.
"""

from collections.abc import Sequence

import numpy as np

from treewright.treebank import Sentence, is_tree

from ..arrays import Floats, Ints, ints
from .chu_liu_edmonds import chu_liu_edmonds
from .eisner import eisner

UNKNOWN = -1
NOT_ROOT = -2


def is_root_relation(relation: str) -> bool:
    return relation.partition(":")[0].lower() == "root"


def pins_of(sentence: Sentence) -> Ints:
    """The confirmed heads. A confirmed relation without its head still says whether the word is the root."""
    pins = []
    confirmed = zip(sentence.confirmed_heads, sentence.confirmed("deprel"), strict=True)
    for position, (head, relation) in enumerate(confirmed, 1):
        if head is not None and head != position:
            pins.append(head)
        else:
            pins.append(UNKNOWN if relation is None else 0 if is_root_relation(relation) else NOT_ROOT)
    return ints(pins)


def keeps(heads: Ints, pins: Ints) -> bool:
    return bool(np.where(pins >= 0, heads == pins, (pins == UNKNOWN) | (heads != 0)).all())


def pinned(scores: Floats, pins: Ints, bonus: float) -> Floats:
    """`scores` with `bonus` for each pinned arc, and half as much against a root that is `NOT_ROOT`."""
    scores = scores.astype(np.float64)
    words = np.flatnonzero(pins >= 0)
    scores[words, pins[words]] += bonus
    scores[pins == NOT_ROOT, 0] -= bonus / 2
    return scores


def best_tree(scores: Floats, pins: Ints, projective: bool) -> Ints:
    """The best tree that keeps the pins. Even if `projective`, arcs cross where the pins need that."""
    if (pins == UNKNOWN).all():
        return (eisner if projective else chu_liu_edmonds)(scores.astype(np.float64))
    scores = pinned(scores, pins, bonus=2 * len(scores) * float(np.ptp(scores)) + 1)
    if projective and keeps(heads := eisner(scores), pins):
        return heads
    return chu_liu_edmonds(scores)


def nearest_tree(heads: Sequence[int | None], pins: Ints) -> Ints:
    """The tree that keeps the pins and, after them, as many of `heads` as it can. Other arcs are short."""
    if is_tree(heads) and keeps(ints(heads), pins):
        return ints(heads)
    words = len(heads)
    scores = -abs(np.arange(1, words + 1)[:, None] - np.arange(words + 1)) / (words + 1) ** 2
    for word, head in enumerate(heads):
        if head is not None:
            scores[word, head] += 1
    return best_tree(scores, pins, projective=False)
