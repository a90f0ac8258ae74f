"""The best trees in order, by splitting the rest of the space round each one found (Lawler 1972)."""

from collections.abc import Iterator
from heapq import heappop, heappush
from itertools import count

import numpy as np

from ..arrays import Floats, Ints
from .constraints import best_tree, keeps
from .marginals import marginals

#: A part of the space with less probability than this is not looked into.
_NEGLIGIBLE = 1e-4


def _probability(scores: Floats, pins: Ints, heads: Ints, projective: bool) -> float:
    """By the chain rule, which needs no partition function: pin one doubtful word after another."""
    pins, probability, words = pins.copy(), 1.0, np.arange(len(heads))
    while (chances := marginals(scores, pins, projective)[words, heads]).min() < 1 - _NEGLIGIBLE:
        word = int(np.where(pins >= 0, 1, chances).argmin())
        if pins[word] >= 0:
            break
        probability, pins[word] = probability * float(chances[word]), heads[word]
    return probability


def best_trees(scores: Floats, pins: Ints, projective: bool) -> Iterator[tuple[float, Ints]]:
    """The trees that keep the pins, each with its probability, until what is left is negligible."""
    scores, words, order = scores.astype(np.float64), np.arange(len(scores)), count()
    best = best_tree(scores, pins, projective)
    offset = np.log(max(_probability(scores, pins, best, projective), 1e-300)) - scores[words, best].sum()
    chances, penalty = marginals(scores, pins, projective), 2 * len(scores) * float(np.ptp(scores)) + 1
    # A part is queued with a bound on its trees' probability, and is decoded only when that comes up.
    parts: list[tuple[float, int, Ints, tuple[tuple[int, int], ...], Ints | None]] = []
    heappush(parts, (-np.exp(offset + scores[words, best].sum()), next(order), pins, (), best))
    while parts:
        negated, _, kept, banned, heads = heappop(parts)
        if heads is None:
            without = scores.copy()
            without[tuple(zip(*banned, strict=True))] -= penalty
            heads = best_tree(without, kept, projective)
            is_possible = (chances[words, heads] > 0).all() and keeps(heads, kept)
            if is_possible and all(heads[word] != head for word, head in banned):
                probability = np.exp(offset + scores[words, heads].sum())
                heappush(parts, (-probability, next(order), kept, banned, heads))
            continue
        yield min(float(-negated), 1.0), heads
        for word in np.flatnonzero(kept < 0).tolist():
            if (bound := min(-negated, 1 - chances[word, heads[word]])) > -negated * _NEGLIGIBLE:
                heappush(parts, (-bound, next(order), kept, (*banned, (word, int(heads[word]))), None))
            kept = np.where(words == word, heads, kept)
