"""Mentions as tags. Each type has four: for the first word, one inside, the last, and a word on its own.

Nested mentions are tagged in *levels*: those that hold no other are on level 0, and each holder is one higher.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from treewright.treebank import LAYERS, Sentence

from ..arrays import Flags, Ints

LAYER = "entities"
OUTSIDE = 0
_FIRST, _INSIDE, _LAST, _ONLY = _PARTS = range(4)


class Span(NamedTuple):
    start: int
    stop: int
    label: str
    level: int = 0


def spans_of(sentence: Sentence) -> list[Span]:
    """The typed mentions that start and end on words. Of two that cross or coincide, the shorter is kept."""
    positions = sentence.positions
    mentions = [
        Span(positions[item.nodes[0]] - 1, positions[item.nodes[1]], item.label)
        for item in LAYERS[LAYER].layer.items(sentence)
        if item.label and item.nodes[0] in positions and item.nodes[1] in positions
    ]
    spans: list[Span] = []
    for span in sorted(mentions, key=lambda span: span.stop - span.start):
        met = [other for other in spans if other.start < span.stop and span.start < other.stop]
        if all(
            span.start <= other.start and other.stop <= span.stop and other[:2] != span[:2] for other in met
        ):
            spans.append(span._replace(level=1 + max((other.level for other in met), default=-1)))
    return spans


class Tagging:
    def __init__(self, types: Sequence[str], levels: int) -> None:
        self.types, self.levels = list(types), levels
        self._firsts = {label: 1 + len(_PARTS) * number for number, label in enumerate(types)}
        self.size = 1 + len(_PARTS) * len(types)

    def allowed(self) -> Flags:
        """Which tag can follow which."""
        kind, part = np.divmod(np.arange(self.size) - 1, len(_PARTS))
        goes_on, goes_back = np.isin(part, (_FIRST, _INSIDE)), np.isin(part, (_INSIDE, _LAST))
        allowed: Flags = np.where(goes_on[:, None], goes_back & (kind[:, None] == kind), ~goes_back)
        return allowed

    def tags(self, spans: Iterable[Span], words: int) -> Ints:
        """By level and word. A span of an unknown type, or on too high a level, is passed over."""
        tags = np.full((self.levels, words), OUTSIDE)
        for start, stop, label, level in spans:
            if level < self.levels and (first := self._firsts.get(label)):
                parts = [_FIRST, *[_INSIDE] * (stop - start - 2), _LAST] if stop - start > 1 else [_ONLY]
                tags[level, start:stop] = np.add(parts, first)
        return tags

    def spans(self, tags: Ints) -> Iterator[Span]:
        start = 0
        for level, word in np.argwhere(tags).tolist():
            kind, part = divmod(int(tags[level, word]) - 1, len(_PARTS))
            start = word if part in (_FIRST, _ONLY) else start
            if part in (_LAST, _ONLY):
                yield Span(start, word + 1, self.types[kind], level)
