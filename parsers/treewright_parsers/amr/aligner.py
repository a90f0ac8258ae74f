"""Which word each concept and constant comes from, learnt without a dictionary of the language.

A hidden Markov tree, trained by EM: a word evokes a concept that it resembles or often occurs with, and a concept
lies near its parent's. What a sentence itself adds to the counts is left out when it is aligned, or every rare
word would explain all the concepts around it. Alignments that people gave are kept.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np

from treewright.treebank.amr.graph import Graph, is_inverse

from ..arrays import Floats
from .lexicon import likeness

_ROUNDS = 5
_FARTHEST = 10
#: In sentences: how much a likeness counts as having been seen, and how much a word is doubted.
_LIKENESS_WEIGHT, _DOUBT = 3.0, 2.0
_CHANCE = 0.002
#: A concept that its word evokes less often than this has no word of its own, and joins a neighbour's.
_EVOKED, _CLEARLY_EVOKED = 0.1, 0.3


def _sameness(values: Sequence[str]) -> Floats:
    array = np.array(values, dtype=object)
    same: Floats = (array == array[:, None]).astype(float)
    return same


class _Pair:
    """A sentence and its graph, whose nodes and constants are numbered in the order of the text."""

    def __init__(self, forms: Sequence[str], graph: Graph) -> None:
        self.places = [place for place in range(len(graph.branches)) if graph.home(place) == place]
        numbers = {place: number for number, place in enumerate(self.places)}
        branches = [graph.branches[place] for place in self.places]
        self.words = [form.lower() for form in forms]
        self.values = [graph.value(place) for place in self.places]
        self.parents = [numbers.get(graph.places.get(branch.parent, -1), -1) for branch in branches]
        self.roles = [branch.role for branch in branches]
        self.likeness = np.array([[likeness(word, value) for word in self.words] for value in self.values])
        self.given = [next((w for w in branch.words if w < len(forms)), None) for branch in branches]
        self.beliefs: Floats = np.zeros_like(self.likeness)


class _Model:
    def __init__(self, pairs: Sequence[_Pair]) -> None:
        self.words = Counter(word for pair in pairs for word in pair.words)
        self.together: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(float))

    def count(self, pairs: Sequence[_Pair]) -> None:
        self.together.clear()
        for pair in pairs:
            for value, beliefs in zip(pair.values, pair.beliefs.tolist(), strict=True):
                counts = self.together[value]
                for word, belief in zip(pair.words, beliefs, strict=True):
                    counts[word] += belief

    def evoking(self, pair: _Pair) -> Floats:
        """By concept and word, how often the word has that concept in other sentences."""
        counts = np.array(
            [[self.together[value].get(word, 0) for word in pair.words] for value in pair.values]
        )
        same_word = _sameness(pair.words)
        counts = (counts - _sameness(pair.values) @ pair.beliefs @ same_word).clip(0)
        others = np.array([self.words[word] for word in pair.words]) - same_word.sum(0)
        evoking: Floats = (counts + _LIKENESS_WEIGHT * pair.likeness) / (others + _DOUBT)
        return evoking


def _beliefs(pair: _Pair, evoking: Floats) -> Floats:
    """The probability of each word for each concept, by passing messages up the tree and down again."""
    # A word that another concept resembles, and has taken, is less free for this one.
    claimed = pair.beliefs * pair.likeness
    inside: Floats = (evoking + _CHANCE) * (1.1 - claimed.sum(0) + claimed).clip(0.2, 1)
    positions = np.arange(len(pair.words))
    for node, word in enumerate(pair.given):
        if word is not None:
            inside[node] = positions == word
    nearness = 1 / (1.0 + np.abs(positions - positions[:, None]).clip(1, _FARTHEST))
    messages = np.ones_like(inside)
    for node in range(len(inside) - 1, 0, -1):
        inside[node] /= inside[node].sum()
        messages[node] = nearness @ inside[node]
        inside[pair.parents[node]] *= messages[node] / messages[node].max()
    inside[0] /= inside[0].sum()
    for node in range(1, len(inside)):
        inside[node] *= (inside[pair.parents[node]] / messages[node]) @ nearness
        inside[node] /= inside[node].sum()
    return inside


def _chosen(pair: _Pair, evoking: Floats) -> list[int]:
    """The surest concepts choose first, and one word does not give the same concept twice."""
    nodes, beliefs = range(len(pair.values)), pair.beliefs.copy()
    words = [0 for _ in nodes]
    for node in np.argsort(-beliefs.max(1), kind="stable").tolist():
        words[node] = int(beliefs[node].argmax())
        beliefs[[value == pair.values[node] for value in pair.values], words[node]] *= 0.01
    sureness = [
        1 if pair.given[node] is not None or pair.likeness[node, word] else evoking[node, word]
        for node, word in enumerate(words)
    ]
    taken = {word for word, sure in zip(words, sureness, strict=True) if sure >= _EVOKED}
    # `thing :ARG1-of draw-01` and `name :op1 "Earth"` belong with their child, and a mood with its parent.
    for child in reversed(nodes[1:]):
        role, parent = pair.roles[child], pair.parents[child]
        is_part = is_inverse(role) or role == "name" or (role == "op1" and pair.values[child].startswith('"'))
        if is_part and sureness[child] >= _EVOKED and sureness[parent] < _CLEARLY_EVOKED:
            words[parent], sureness[parent] = words[child], 1
    for node in nodes[1:]:
        is_loose = sureness[node] < _EVOKED and node not in pair.parents
        if is_loose and (words[node] in taken or pair.roles[node] in ("mode", "wiki")):
            words[node] = words[pair.parents[node]]
    return words


def align(corpus: Sequence[tuple[Sequence[str], Graph]]) -> list[dict[int, int]]:
    """For each sentence and its graph, the word of each place that holds a concept or a constant."""
    pairs = [_Pair(forms, graph) for forms, graph in corpus]
    model = _Model(pairs)
    # At first, a word that no concept resembles is a little likelier to be the source of those that are left.
    evoking: list[Floats] = [pair.likeness + 0.02 * (1.05 - pair.likeness.max(0)) for pair in pairs]
    for is_first in [True] + [False] * _ROUNDS:
        if not is_first:
            model.count(pairs)
            evoking = list(map(model.evoking, pairs))
        for pair, own in zip(pairs, evoking, strict=True):
            pair.beliefs = _beliefs(pair, own)
    return [
        dict(zip(pair.places, _chosen(pair, own), strict=True))
        for pair, own in zip(pairs, evoking, strict=True)
    ]
