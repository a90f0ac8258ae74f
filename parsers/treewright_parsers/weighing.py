"""From any model's scores to calibrated readings of each word, and to the best whole trees.

A model is nearly always too sure of itself. Each kind of score is therefore multiplied by one factor, the one
under which sentences that the model has not learnt are likeliest (temperature scaling, Guo et al. 2017).
"""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

import numpy as np

from treewright.treebank import Proposal, Sentence
from treewright.treebank.odds import Odds, Reading, WordOdds

from .arrays import Floats, Ints, ints, softmax
from .confirmed import confirmed_values, written_values
from .decoding.best_trees import best_trees
from .decoding.constraints import UNKNOWN, pins_of
from .decoding.marginals import marginals
from .proposals import keeping_confirmed, refusal

_LEAST_PROBABILITY = 0.001
_MOST_READINGS, _ALWAYS_TOLD = 12, 0.01
#: So that one slip of an annotator does not decide the calibration.
_LEAST_LIKELIHOOD = 0.002
#: Among all trees, scores must be this much sharper to leave as much doubt as among projective ones.
_WITHOUT_PROJECTIVITY = 1.5


class Scores(NamedTuple):
    """What a model makes of a sentence."""

    #: As `decoding` lays them out.
    arcs: Floats
    #: Takes words, counted from 0, and the position of a head for each; gives the score of each relation.
    relations: Callable[[Ints, Ints], Floats]
    #: A row for each word, with the log probability of each UPOS.
    upos: Floats


class Sharpness(NamedTuple):
    """The factor for each of `Scores`."""

    arcs: float = 1.0
    relations: float = 1.0
    upos: float = 1.0


def suiting_relations(scores: Scores, pins: Ints, relations: Ints, sharpness: float = 1) -> Floats:
    """The arcs' scores, where a confirmed relation without its head speaks for the heads that suit it."""
    arcs, heads = scores.arcs.copy(), np.arange(len(pins) + 1)
    for word in np.flatnonzero((relations >= 0) & (pins < 0)):
        suited = softmax(sharpness * scores.relations(np.full_like(heads, word), heads).astype(np.float64))
        arcs[word] += np.log(suited[:, relations[word]] + 1e-20)
    return arcs


def _worth_telling(joint: Floats, words: Ints) -> tuple[Ints, Ints]:
    """The rows and columns of each word's likeliest readings. A young model has hundreds that are barely possible."""
    rows, columns = np.nonzero(joint >= _LEAST_PROBABILITY / 4)
    order = np.lexsort((-joint[rows, columns], words[rows]))
    rows, columns = rows[order], columns[order]
    ranks = np.arange(len(rows)) - np.searchsorted(words[rows], words[rows])
    kept = (ranks < _MOST_READINGS) | (joint[rows, columns] >= _ALWAYS_TOLD)
    return rows[kept], columns[kept]


class Weighing(ABC):
    """The abilities "weigh" and "rank", for a dependency parser that can give `Scores`."""

    sharpness = Sharpness()
    #: The names of the columns of `Scores.relations` and `Scores.upos`. Two may have one name.
    relation_names: Sequence[str]
    upos_names: Sequence[str | None]

    @property
    @abstractmethod
    def is_projective(self) -> bool: ...

    @abstractmethod
    def scores(self, sentences: Sequence[Sentence]) -> list[Scores]: ...

    @abstractmethod
    def parse(self, sentences: Sequence[Sentence]) -> list[Proposal]: ...

    def _can_weigh(self, sentence: Sentence) -> bool:
        return bool(self.relation_names) and not refusal(sentence)

    def _chances_of_relations(self, scores: Scores, words: Ints, heads: Ints) -> Floats:
        return softmax(scores.relations(words, heads) * self.sharpness.relations)

    def chances_of_heads(self, arcs: Floats, pins: Ints) -> Floats:
        """A projective parser is heard half, so that a reading with crossing arcs can be offered too."""
        own = marginals(arcs, pins, self.is_projective)
        return (own + marginals(arcs * _WITHOUT_PROJECTIVITY, pins, False)) / 2 if self.is_projective else own

    def _odds(self, sentence: Sentence, scores: Scores) -> Odds:
        arcs = self.chances_of_heads(scores.arcs * self.sharpness.arcs, pins_of(sentence))
        words, heads = np.nonzero(arcs >= _LEAST_PROBABILITY)
        joint = self._chances_of_relations(scores, words, heads) * arcs[words, heads, None]
        found: list[dict[tuple[int, str], float]] = [defaultdict(float) for _ in sentence.words]
        confirmed = written_values(sentence, "deprel")
        is_settled = np.array(list(map(bool, confirmed)))[words]
        joint[is_settled] = 0
        joint[is_settled, 0] = arcs[words, heads][is_settled]
        rows, relations = _worth_telling(joint, words)
        told = words[rows], heads[rows], relations, joint[rows, relations]
        for word, head, relation, chance in zip(*(part.tolist() for part in told), strict=True):
            found[word][head, confirmed[word] or self.relation_names[relation]] += chance
        tags = softmax(scores.upos * self.sharpness.upos).tolist()
        return [
            WordOdds(
                sorted((Reading(*key, p) for key, p in readings.items()), key=lambda one: -one.probability),
                {
                    tag: p
                    for tag, p in zip(self.upos_names, row, strict=True)
                    if tag and p >= _LEAST_PROBABILITY
                },
            )
            for readings, row in zip(found, tags, strict=True)
        ]

    def weigh(self, sentences: Sequence[Sentence]) -> list[Odds]:
        accepted = [index for index, sentence in enumerate(sentences) if self._can_weigh(sentence)]
        scored = dict(
            zip(accepted, self.scores([sentences[i] for i in accepted]) if accepted else (), strict=True)
        )
        return [
            self._odds(one, scored[index]) if index in scored else () for index, one in enumerate(sentences)
        ]

    def alternatives(self, sentence: Sentence, k: int) -> list[tuple[float, Proposal]]:
        """Trees that differ in a head. Each arc has its likeliest relation."""
        if not self._can_weigh(sentence):
            return []
        [proposal], [scores] = self.parse([sentence]), self.scores([sentence])
        ranked = []
        trees = best_trees(scores.arcs * self.sharpness.arcs, pins_of(sentence), self.is_projective)
        for probability, heads in islice(trees, k):
            best = scores.relations(np.arange(len(heads)), heads).argmax(-1)
            names = keeping_confirmed(sentence, {"deprel": [self.relation_names[number] for number in best]})
            deprel = proposal.deprel and names["deprel"]
            ranked.append((probability, replace(proposal, head=heads.tolist(), deprel=deprel)))
        return ranked


class Calibrator:
    """Tries some factors on each sentence that it is shown, and knows which have done best."""

    def __init__(self, factors: Sequence[float], memory: float = 1) -> None:
        """`memory` is how much the evidence so far still counts with each new sentence."""
        self._factors, self._memory = np.array(factors), memory
        # Before there is evidence, the factor in the middle is best.
        self._losses = np.tile(2 * np.linspace(-1, 1, len(factors)) ** 2, (len(Sharpness._fields), 1))

    def observe(self, parser: Weighing, scores: Scores, sentence: Sentence) -> None:
        """`scores` are those of the sentence's bare words, which the parser has not learnt."""

        def right(names: Sequence[str | None], column: str) -> Floats:
            values = np.array(confirmed_values(sentence, column), dtype=object)
            return np.asarray(values[:, None] == np.array(names, dtype=object), dtype=np.float64)

        pins = pins_of(sentence)
        words = np.flatnonzero(pins >= 0)
        relations, unknown = scores.relations(words, pins[words]), ints([UNKNOWN] * len(pins))
        right_relations, right_tags = right(parser.relation_names, "deprel"), right(parser.upos_names, "upos")
        self._losses *= self._memory
        for column, factor in enumerate(self._factors):
            likelihoods = (
                parser.chances_of_heads(scores.arcs * factor, unknown)[words, pins[words]],
                (softmax(relations * factor) * right_relations[words]).sum(-1),
                (softmax(scores.upos * factor) * right_tags).sum(-1),
            )
            self._losses[:, column] -= [np.log(found + _LEAST_LIKELIHOOD).sum() for found in likelihoods]

    @property
    def best(self) -> Sharpness:
        return Sharpness(*self._factors[self._losses.argmin(-1)].tolist())
