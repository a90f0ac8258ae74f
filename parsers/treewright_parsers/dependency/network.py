"""A dependency network: the word encoder, a way of choosing heads, and a labeller of the chosen arcs."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, ClassVar, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from ..arrays import Floats, Ints, ints, padded
from ..decoding.constraints import UNKNOWN, is_root_relation
from ..neural.embedding import SharedDropout
from ..neural.encoder import IMPOSSIBLE, EncoderShape, WordEncoder, tagging_loss
from ..neural.training import Schedule
from ..neural.words import WordReader, WordTable
from ..settings import between
from ..weighing import Scores, suiting_relations
from .examples import Tree

#: The least log probability of an arc. Beyond it the network's opinion means nothing.
_LOG_FLOOR = -50.0
_NO_TAGS = np.zeros(0)
_DISTANCE_STEPS = np.array([1, 2, 3, 4, 5, 6, 8, 11, 16, 24, 40])
#: One for the root, and one for each step in each direction.
DISTANCES = 1 + 2 * len(_DISTANCE_STEPS)


def distance_classes(words: int) -> Ints:
    """The class of each arc by its length and direction, laid out as `decoding` lays out scores."""
    offsets = np.arange(words + 1) - np.arange(1, words + 1)[:, None]
    classes = _DISTANCE_STEPS.searchsorted(abs(offsets), side="right") + len(_DISTANCE_STEPS) * (offsets > 0)
    classes[:, 0] = 0
    return classes.astype(np.int64)


@dataclass(frozen=True)
class Shape(EncoderShape):
    arc_size: int = between(8, 1024, 128)
    relation_size: int = between(8, 1024, 64)


@dataclass(frozen=True)
class Recipe(Schedule):
    #: The share of phrases that each epoch replaces by others of their kind.
    grafting: float = between(0, 1, 0.1)


class Analysis(NamedTuple):
    """A sentence as the network sees it, in numbers of bundles and relations."""

    bundles: list[int]
    heads: list[int]
    relations: list[int]


class Labeller(nn.Module):
    misplaced: Tensor

    def __init__(self, inputs: int, shape: Shape, relations: Sequence[str]) -> None:
        super().__init__()
        self.project = nn.Linear(inputs, 2 * shape.relation_size)
        self.dropout = SharedDropout(shape.dropout / 2)
        self.output = nn.Linear(3 * shape.relation_size, len(relations))
        self.by_distance = nn.Parameter(torch.zeros(DISTANCES, len(relations)))
        # Where the scheme calls the root's relation `root`, that word has it and no other does.
        is_root = torch.tensor([is_root_relation(relation) for relation in relations])
        misplaced = is_root != (torch.arange(DISTANCES) == 0)[:, None]
        self.register_buffer("misplaced", IMPOSSIBLE * (misplaced & is_root.any()), persistent=False)

    def forward(self, states: Tensor, sentences: Tensor, words: Tensor, heads: Tensor) -> Tensor:
        """The score of each relation for some arcs. `words` count from 0, and `heads` are positions."""
        projected = self.dropout(functional.leaky_relu(self.project(states), 0.1))
        sides, width = projected.view(-1, projected.shape[-1] // 2), states.shape[1]
        dependent = sides.index_select(0, 2 * (sentences * width + words + 1))
        head = sides.index_select(0, 2 * (sentences * width + heads) + 1)
        distances = torch.as_tensor(distance_classes(width - 1), device=states.device)[words, heads]
        scores: Tensor = self.output(torch.cat([dependent, head, dependent * head], dim=-1))
        return scores + (self.by_distance + self.misplaced).index_select(0, distances)


class DependencyNetwork(nn.Module, ABC):
    """Subclasses choose the heads. Their `states` have the root before each sentence's words."""

    #: The parser's name.
    kind: ClassVar[str]
    #: A dataclass of the settings for parsing. Those of `decodings` are tried on held-out sentences.
    decoding: Any
    decodings: ClassVar[Sequence[Any]]

    def __init__(self, shape: Shape, reader: WordReader, relations: Sequence[str]) -> None:
        super().__init__()
        self.shape, self.reader, self.relations = shape, reader, list(relations)
        self.encoder = WordEncoder(shape, reader)
        self.root = nn.Parameter(torch.randn(self.encoder.size) * 0.1)
        self.labeller = Labeller(self.encoder.size, shape, relations)
        self.decoding = self.decodings[0]

    @classmethod
    @abstractmethod
    def shape_for(cls, words: int) -> Shape:
        """The default for a treebank of this size."""

    @classmethod
    def taught(cls, pins: Ints, relations: list[str | None]) -> tuple[Ints, list[str | None]]:
        """A confirmed tree in the form in which this network learns it."""
        return pins, relations

    def restored(self, analysis: Analysis, pins: Ints) -> tuple[list[int], list[str]]:
        """The heads and relations of an analysis: the opposite of `taught`."""
        return analysis.heads, [self.relations[number] for number in analysis.relations]

    @abstractmethod
    def head_loss(self, states: Tensor, lengths: Ints, pins: Ints, progress: float) -> Tensor: ...

    @abstractmethod
    def choose_heads(self, states: Tensor, trees: Sequence[Tree]) -> list[Ints]:
        """One tree for each sentence, which keeps its pins."""

    @abstractmethod
    def score_arcs(self, states: Tensor, lengths: Ints) -> Tensor:
        """For each word, the log probability of each head."""

    @property
    def is_projective(self) -> bool:
        return True

    def tensor(self, array: Any) -> Tensor:
        return torch.as_tensor(array, device=self.root.device)

    def with_root(self, states: Tensor) -> Tensor:
        return torch.cat([self.root.expand(len(states), 1, -1), states], dim=1)

    def states(self, table: WordTable, trees: Sequence[Tree]) -> Tensor:
        return self.with_root(
            self.encoder(table.batch([tree.rows for tree in trees], self.root.device)).states
        )

    def loss(self, table: WordTable, trees: Sequence[Tree], progress: float) -> Tensor:
        batch = table.batch([tree.rows for tree in trees], self.root.device)
        encoded = self.encoder(batch)
        states = self.with_root(encoded.states)
        pins = padded([tree.pins for tree in trees], UNKNOWN)
        relations = padded([tree.relations for tree in trees], UNKNOWN)
        arcs = np.nonzero((pins >= 0) & (relations >= 0))
        scores = self.labeller(states, *map(self.tensor, (*arcs, pins[arcs])))
        return (
            tagging_loss(encoded, batch)
            + self.head_loss(states, batch.lengths, pins, progress)
            + functional.cross_entropy(scores, self.tensor(relations[arcs]), reduction="sum")
        )

    def tree_scores(self, states: Tensor, trees: Sequence[Tree], upos: Floats = _NO_TAGS) -> list[Scores]:
        @torch.inference_mode()
        def relations(sentence: int, words: Ints, heads: Ints) -> Floats:
            own = states[sentence : sentence + 1]
            scores: Floats = self.labeller(own, *map(self.tensor, (0 * words, words, heads))).numpy(
                force=True
            )
            return scores

        lengths = ints([len(tree.rows) for tree in trees])
        matrices = self.score_arcs(states, lengths).clamp(min=_LOG_FLOOR).numpy(force=True)
        found = []
        for index, (tree, words) in enumerate(zip(trees, lengths.tolist(), strict=True)):
            tags = upos[index, :words] if upos.size else upos
            scores = Scores(matrices[index, :words, : words + 1], partial(relations, index), tags)
            if not tree.is_unknown:
                scores = scores._replace(arcs=suiting_relations(scores, tree.pins, tree.relations))
            found.append(scores)
        return found

    @torch.inference_mode()
    def scores(self, table: WordTable, trees: Sequence[Tree]) -> list[Scores]:
        encoded = self.encoder(table.batch([tree.rows for tree in trees], self.root.device))
        upos = (encoded.tag_probabilities @ self.encoder.tagger.upos).log().clamp(min=_LOG_FLOOR)
        return self.tree_scores(self.with_root(encoded.states), trees, upos.numpy(force=True))

    @torch.inference_mode()
    def analyse(self, table: WordTable, trees: Sequence[Tree]) -> list[Analysis]:
        batch = table.batch([tree.rows for tree in trees], self.root.device)
        encoded = self.encoder(batch)
        states = self.with_root(encoded.states)
        heads = self.choose_heads(states, trees)
        scores = self.labeller(states, *batch.is_word.nonzero().T, self.tensor(np.concatenate(heads)))
        relations = scores.cpu().numpy().argmax(-1).tolist()
        bundles = self.encoder.tagger.best(encoded.tag_probabilities).tolist()
        return [
            Analysis(tags[: len(tree)], tree.tolist(), relations[end - len(tree) : end])
            for tags, tree, end in zip(bundles, heads, batch.lengths.cumsum().tolist(), strict=True)
        ]
