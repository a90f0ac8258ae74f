"""CKY and inside-outside over trees whose phrases have any number of children.

`scores[start, stop]` is what a tree gains by having a phrase over those words. Each tree has one derivation,
so its probability is in proportion to the exponential of its sum:

    item(i, j)  a phrase, or a bare word   scores[i, j] + row(i, j)
    row(i, j)   two or more items          item(i, k) + rest(k, j), over k
    rest(i, j)  one or more items          item(i, j) or row(i, j)
"""

from collections.abc import Mapping, Sequence

import numpy as np

from ...arrays import Floats, Ints, ints, kernel
from ..examples import Chain, Span
from ..forest import NOTHING, Forest, Meaning

#: A term that is smaller than the greatest by this much, as a logarithm, is left out of a sum.
_NEGLIGIBLE = 20.0
_LEAST_PROBABILITY = 1e-9


@kernel
def _inside(scores: Floats, summed: bool) -> tuple[Floats, Floats, Floats]:
    """The three charts. `rest` is indexed by stop and then start, so that the inner loop reads in order."""
    size = len(scores)
    item, row, rest = np.zeros((size, size)), np.zeros((size, size)), np.zeros((size, size))
    for width in range(1, size):
        for start in range(size - width):
            stop = start + width
            optional = np.logaddexp(0, scores[start, stop]) if summed else max(0, scores[start, stop])
            if width == 1:
                item[start, stop] = rest[stop, start] = optional
                continue
            best = -np.inf
            for split in range(start + 1, stop):
                best = max(best, item[start, split] + rest[stop, split])
            row[start, stop] = best
            if summed:
                total = 0.0
                for split in range(start + 1, stop):
                    term = item[start, split] + rest[stop, split] - best
                    if term > -_NEGLIGIBLE:
                        total += np.exp(term)
                row[start, stop] += np.log(total)
            item[start, stop] = row[start, stop] + scores[start, stop]
            rest[stop, start] = row[start, stop] + optional
    return item, row, rest


@kernel
def span_probabilities(scores: Floats) -> Floats:
    """How likely each span is to be a phrase."""
    size = len(scores)
    item, row, rest = _inside(scores, True)
    as_item, as_rest, as_phrase = np.zeros((size, size)), np.zeros((size, size)), np.zeros((size, size))
    as_rest[0, size - 1] = 1
    for width in range(size - 1, 0, -1):
        for start in range(size - width):
            stop = start + width
            reached = as_item[start, stop] + as_rest[start, stop]
            if reached < _LEAST_PROBABILITY:
                continue
            taken = 1 / (1 + np.exp(-scores[start, stop]))
            as_phrase[start, stop] = (
                reached * taken if width == 1 else as_item[start, stop] + as_rest[start, stop] * taken
            )
            for split in range(start + 1, stop):
                term = item[start, split] + rest[stop, split] - row[start, stop]
                if term > -_NEGLIGIBLE:
                    share = reached * np.exp(term)
                    as_item[start, split] += share
                    as_rest[split, stop] += share
    return as_phrase


@kernel
def best_spans(scores: Floats) -> Ints:
    """The start and stop of each phrase of the best tree, each before those inside it."""
    size = len(scores)
    item, _, rest = _inside(scores, False)
    spans, count = np.empty((2 * size, 2), np.int64), 0
    waiting = [(0, size - 1, False)]
    while waiting:
        start, stop, is_item = waiting.pop()
        if scores[start, stop] > 0 or (is_item and stop - start > 1):
            spans[count, 0], spans[count, 1] = start, stop
            count += 1
        if stop - start > 1:
            split = start + 1 + int(np.argmax(item[start, start + 1 : stop] + rest[stop, start + 1 : stop]))
            waiting.append((split, stop, False))
            waiting.append((start, split, True))
    return spans[:count]


def forest_of(
    tags: Sequence[str | None], readings: Mapping[Span, Sequence[tuple[float, int]]], labels: Sequence[Chain]
) -> Forest:
    """The same recurrence over only some spans, given each one's readings as a score and a label's number."""
    words = len(tags)
    meanings = [*map(Meaning, labels), *(Meaning(tag=tag) for tag in tags)]
    edges: list[tuple[int, ...]] = []
    weights: list[float] = []

    def node(ways: Sequence[tuple[float, int, int, int]], span: Span) -> int:
        number = edges[-1][0] + 1 if edges else 0
        edges.extend((number, *way[1:], *span) for way in ways)
        weights.extend(way[0] for way in ways)
        return number

    # By start, the items that begin there with their stops.
    items: list[list[tuple[int, int]]] = [[] for _ in range(words)]
    for stop in range(1, words + 1):
        first = (
            0 if stop == words else min((s for s in range(stop) if (s, stop) in readings), default=stop - 1)
        )
        rest: dict[int, int] = {}
        for start in range(stop - 1, first - 1, -1):
            splits = [(0.0, item, rest[split], NOTHING) for split, item in items[start]]
            row = node(splits or [(0.0, NOTHING, NOTHING, len(labels) + start)], (start, stop))
            bare = [(0.0, row, NOTHING, NOTHING)]
            phrases = [(score, row, NOTHING, says) for score, says in readings.get((start, stop), ())]
            if phrases and splits:
                items[start].append((stop, node(phrases, (start, stop))))
            rest[start] = node(bare + phrases, (start, stop))
            if not splits:
                items[start].append((stop, rest[start]))
    return Forest(words, ints(edges), np.array(weights), meanings)
