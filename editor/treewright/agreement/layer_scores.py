"""The scores of the layers of meaning, counted per passage."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from treewright.treebank.layers.layer import Item, Layer, Tally, tally

from .alignment import Indices, Words
from .metrics import AlignedWords, Counts


def _items(layer: Layer, words: Words, names: Sequence[object], passages: int) -> list[list[Item]]:
    """Each passage's items, with each word called as in `names`. An empty node goes by the word before it."""
    found: list[list[Item]] = [[] for _ in range(passages)]
    for sentence, first in zip(words.sentences, words.starts.tolist(), strict=False):
        if sentence.words and (items := layer.items(sentence)):
            shared = {word.id: str(names[index]) for index, word in enumerate(sentence.words, first)}
            for node in sentence.nodes if len(sentence.nodes) > len(sentence.words) else ():
                word, dot, part = node.id.partition(".")
                shared[node.id] = shared.get(word, f"before {names[first]}") + dot + part
            found[words.passage[first]] += [
                Item(tuple([shared[node] for node in item.nodes]), *item[1:]) for item in items
            ]
    return found


class AlignedItems:
    """One layer's items on both sides, in each passage that is scored."""

    def __init__(self, layer: Layer, pair: AlignedWords, is_scored: Sequence[bool]) -> None:
        self.layer, self._size = layer, pair.passages
        names_b = [in_a if in_a >= 0 else f"b{index}" for index, in_a in enumerate(pair.to_a.tolist())]
        in_a, in_b = (
            _items(layer, pair.a, range(len(pair.a)), self._size),
            _items(layer, pair.b, names_b, self._size),
        )
        self._passages = {n: (in_a[n], in_b[n]) for n, wanted in enumerate(is_scored) if wanted}
        #: By passage, once `scores` has been called.
        self.caveats: dict[int, str] = {}

    def _counts(self, tallies: Mapping[int, Mapping[str, Tally]]) -> dict[str, Counts]:
        tables: dict[str, Indices] = defaultdict(lambda: np.zeros((self._size, 3), np.intp))
        for passage, named in tallies.items():
            for name, counts in named.items():
                tables[name][passage] = counts
        return {name: Counts(*table.T) for name, table in tables.items()}

    def scores(self) -> dict[str, Counts]:
        tallies = {}
        for passage, sides in self._passages.items():
            tallies[passage] = self.layer.count(*sides)
            if caveat := self.layer.caveat(*sides):
                self.caveats[passage] = caveat
        return self._counts(tallies)

    def _differing(self) -> Iterator[tuple[int, list[Item], list[Item]]]:
        for passage, (a, b) in self._passages.items():
            if {item[:2] for item in a} != {item[:2] for item in b}:
                yield passage, a, b

    def differences(self) -> Iterator[tuple[int, str]]:
        """Each with its passage."""
        return ((n, line) for n, a, b in self._differing() for line in self.layer.differences(a, b))

    def by_label(self, most: int) -> dict[str, Counts]:
        """For the commonest labels of the items that join two places: types of mentions, and roles."""
        sides = {
            n: [[i[:2] for i in side if len(i.nodes) == 2] for side in both]
            for n, both in self._passages.items()
        }
        uses = Counter(label for a, b in sides.values() for _, label in a + b)
        wanted = {label for label, _ in uses.most_common(most)}
        return self._counts(
            {
                n: {
                    label: tally(*([item for item in side if item[1] == label] for side in both))
                    for label in wanted.intersection(label for side in both for _, label in side)
                }
                for n, both in sides.items()
            }
        )
