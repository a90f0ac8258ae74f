"""The network of the `transition` parser. Its actions build the tree; the labeller names the arcs."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional

from ..arrays import Ints, ints
from ..decoding.constraints import nearest_tree
from ..dependency.biaffine import ArcScorer
from ..dependency.examples import Tree, is_complete
from ..dependency.network import Analysis, DependencyNetwork, Shape
from ..neural.encoder import IMPOSSIBLE, choice_loss
from ..neural.training import by_size
from ..neural.words import WordReader
from ..settings import between, one_of
from .pseudo_projective import LIFT_MARK, lifted, lowered
from .search import FACT_ROWS, PLACES, Classifier, beam_search, gather_states
from .systems import ACTIONS, ARC_EAGER, SYSTEMS

#: From this share of the training on, arc-eager mostly follows its own mistakes, to learn to recover.
_STRAY_FROM, _STRAYING = 0.1, 0.8


@dataclass(frozen=True)
class TransitionShape(Shape):
    system: str = one_of(*SYSTEMS)


@dataclass(frozen=True)
class BeamDecoding:
    beam: int = between(1, 64, 1)


class TransitionNetwork(DependencyNetwork):
    kind = "transition"
    decodings = (BeamDecoding(),)

    def __init__(self, shape: TransitionShape, reader: WordReader, relations: Sequence[str]) -> None:
        super().__init__(shape, reader, relations)
        self.system = SYSTEMS.index(shape.system)
        self.places = nn.Linear(self.encoder.size, PLACES * shape.arc_size, bias=False)
        self.facts = nn.Parameter(torch.zeros(FACT_ROWS, shape.arc_size))
        self.output = nn.Linear(shape.arc_size, ACTIONS, bias=False)
        # It chooses no head. Ranking all heads teaches the encoder more than actions do, and gives the odds.
        self.coach = ArcScorer(self.encoder.size, shape)
        self._lifted = {number for number, relation in enumerate(relations) if LIFT_MARK in relation}

    @classmethod
    def shape_for(cls, words: int) -> TransitionShape:
        return TransitionShape(
            embedding=64,
            tagger=64,
            hidden=96,
            arc_size=96,
            relation_size=48,
            dropout=by_size(words, 0.33, 0.33, 0.2),
        )

    @classmethod
    def taught(cls, pins: Ints, relations: list[str | None]) -> tuple[Ints, list[str | None]]:
        if not is_complete(pins):
            return pins, relations
        heads, relations = lifted(pins.tolist(), relations)
        return ints(heads), relations

    def restored(self, analysis: Analysis, pins: Ints) -> tuple[list[int], list[str]]:
        heads, relations = super().restored(analysis, pins)
        if self._lifted.isdisjoint(analysis.relations):
            return heads, relations
        return lowered(heads, relations, (pins >= 0).tolist())

    def score_arcs(self, states: Tensor, lengths: Ints) -> Tensor:
        return self.coach.forward(states, lengths)

    def _rows(self, states: Tensor) -> tuple[Tensor, Classifier]:
        rows = torch.cat([self.facts, self.places(states).view(-1, self.facts.shape[1])])
        return rows, Classifier(rows.numpy(force=True), self.output.weight.numpy(force=True), states.shape[1])

    def head_loss(self, states: Tensor, lengths: Ints, pins: Ints, progress: float) -> Tensor:
        rows, classifier = self._rows(states)
        straying = _STRAYING if self.system == ARC_EAGER and progress > _STRAY_FROM else 0
        strays = (torch.rand(len(lengths)) < straying).numpy()
        features, legal, right = map(
            self.tensor, gather_states(classifier, self.system, lengths, pins, strays)
        )
        scores = self.output(functional.embedding_bag(features, rows, mode="sum").relu())
        return choice_loss(scores.where(legal, IMPOSSIBLE), right) + self.coach.loss(states, lengths, pins)

    def derivations(self, states: Tensor, trees: Sequence[Tree]) -> list[tuple[Ints, Ints]]:
        """The heads and the actions for each sentence."""
        classifier, width = self._rows(states)[1], self.decoding.beam
        return [
            beam_search(classifier, index, self.system, tree.pins, width) for index, tree in enumerate(trees)
        ]

    def choose_heads(self, states: Tensor, trees: Sequence[Tree]) -> list[Ints]:
        # No derivation can keep pins that cross, so those are put in afterwards.
        derived = zip(self.derivations(states, trees), trees, strict=True)
        return [
            heads if tree.is_unknown else nearest_tree(heads.tolist(), tree.pins)
            for (heads, _), tree in derived
        ]
