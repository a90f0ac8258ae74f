"""The `mst` network: it scores every possible arc (Dozat and Manning 2017), and takes the best tree."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from ..arrays import Ints
from ..decoding.constraints import best_tree
from ..decoding.inside_outside import projective_probabilities
from ..neural.embedding import SharedDropout
from ..neural.encoder import IMPOSSIBLE
from ..neural.training import by_size
from ..neural.words import WordReader
from ..settings import one_of
from .examples import Tree
from .network import DISTANCES, DependencyNetwork, Shape, distance_classes

#: For a finished projective tree, the weights of the losses of each head alone and of the tree as a whole.
_HEAD_WEIGHT, _TREE_WEIGHT = 0.4, 0.8


@dataclass(frozen=True)
class TreeDecoding:
    decoder: str = one_of("eisner", "cle")


class ArcScorer(nn.Module):
    """A product of dependent and head, plus how much each of them likes an arc of that length and side."""

    def __init__(self, inputs: int, shape: Shape) -> None:
        super().__init__()
        self.project = nn.Linear(inputs, 2 * shape.arc_size)
        self.dropout = SharedDropout(shape.dropout / 2)
        self.bilinear = nn.Linear(shape.arc_size, shape.arc_size)
        self.by_distance = nn.Linear(inputs, 2 * DISTANCES)
        for weight in (*self.bilinear.parameters(), *self.by_distance.parameters()):
            nn.init.zeros_(weight)

    def forward(self, states: Tensor, lengths: Ints) -> Tensor:
        """For each word, the log probability of each head."""
        words = states.shape[1] - 1
        dependents, heads = self.dropout(functional.leaky_relu(self.project(states), 0.1)).chunk(2, dim=-1)
        scores: Tensor = self.bilinear(dependents[:, 1:]) @ heads.mT * heads.shape[-1] ** -0.5
        classes = torch.as_tensor(distance_classes(words), device=states.device).expand_as(scores)
        as_dependent, as_head = self.by_distance(states).chunk(2, dim=-1)
        scores = scores + as_dependent[:, 1:].gather(2, classes) + as_head.mT.gather(1, classes)
        possible = (np.arange(words + 1) <= lengths[:, None, None]) & ~np.eye(words, words + 1, 1, dtype=bool)
        scores = scores.where(torch.as_tensor(possible, device=states.device), IMPOSSIBLE)
        return functional.log_softmax(scores, dim=-1)

    def loss(self, states: Tensor, lengths: Ints, pins: Ints) -> Tensor:
        """A term with the gradient of the loss, which is each arc's probability, less 1 if it is right."""
        scores = self.forward(states, lengths)
        weights = np.exp(scores.numpy(force=True), dtype=np.float64)
        right = (pins[..., None] == np.arange(scores.shape[-1])).astype(np.float64)
        gradient = -right
        for sentence, words in enumerate(lengths.tolist()):
            arcs = np.s_[sentence, :words, : words + 1]
            is_projective_tree = projective_probabilities(right[arcs].copy())[1] > 0
            probabilities, total = projective_probabilities(weights[arcs].copy())
            if is_projective_tree and total > 0:
                gradient[arcs] = _TREE_WEIGHT * (probabilities - right[arcs]) - _HEAD_WEIGHT * right[arcs]
        return (scores * torch.as_tensor(gradient).to(scores)).sum()


class MstNetwork(DependencyNetwork):
    kind = "mst"
    # Eisner wins a tie: with it, one correction mends more of the arcs around it.
    decodings = (TreeDecoding("eisner"), TreeDecoding("cle"))

    def __init__(self, shape: Shape, reader: WordReader, relations: Sequence[str]) -> None:
        super().__init__(shape, reader, relations)
        self.arcs = ArcScorer(self.encoder.size, shape)

    @classmethod
    def shape_for(cls, words: int) -> Shape:
        return Shape(
            dropout=by_size(words, 0.4, 0.4, 0.3),
            spelling_dropout=by_size(words, 0.3, 0.25, 0.2),
            word_dropout=by_size(words, 0.1, 0.1, 0),
        )

    def head_loss(self, states: Tensor, lengths: Ints, pins: Ints, progress: float) -> Tensor:
        return self.arcs.loss(states, lengths, pins)

    def score_arcs(self, states: Tensor, lengths: Ints) -> Tensor:
        return self.arcs.forward(states, lengths)

    @property
    def is_projective(self) -> bool:
        return bool(self.decoding.decoder == "eisner")

    def choose_heads(self, states: Tensor, trees: Sequence[Tree]) -> list[Ints]:
        scored = zip(self.tree_scores(states, trees), trees, strict=True)
        return [best_tree(scores.arcs, tree.pins, self.is_projective) for scores, tree in scored]
