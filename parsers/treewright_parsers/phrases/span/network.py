"""The `span` network: the word encoder, a score for each span, and a labeller of the likely ones.

Brackets come first and labels second, and the loss is that of whole trees (Zhang, Zhou and Li 2020). A label
is a whole unary chain with its function tags, such as `S-ADV VP`.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from ...arrays import Ints, ints
from ...neural.embedding import SharedDropout
from ...neural.encoder import EncoderShape, WordEncoder, tagging_loss
from ...neural.words import WordBatch, WordReader, WordTable
from ...settings import between
from ..examples import Chain
from .chart import span_probabilities

_WIDTH_STEPS = np.array([1, 2, 3, 4, 5, 6, 8, 11, 16, 24, 40])
_WIDTHS = len(_WIDTH_STEPS) + 1
#: By how much training wants each right span to beat the wrong ones.
_MARGIN = 1.0


def width_classes(widths: Ints) -> Ints:
    return _WIDTH_STEPS.searchsorted(widths, side="right").astype(np.int64)


@dataclass(frozen=True)
class Shape(EncoderShape):
    span_size: int = between(8, 1024, 160)
    label_size: int = between(8, 1024, 80)


class Bracketing(NamedTuple):
    """A tree as the network learns it."""

    #: The words, as rows of a `WordTable`.
    rows: Ints
    #: The start, the stop and the label's number of each span that is a phrase.
    spans: Ints


class SpanScorer(nn.Module):
    """A product of the two ends, plus how much each of them likes a phrase of that width."""

    def __init__(self, inputs: int, shape: Shape) -> None:
        super().__init__()
        self.project = nn.Linear(inputs, 2 * shape.span_size)
        self.dropout = SharedDropout(shape.dropout / 2)
        self.pairing = nn.Linear(shape.span_size, shape.span_size)
        self.by_width = nn.Linear(inputs, 2 * _WIDTHS)
        for weight in (*self.pairing.parameters(), *self.by_width.parameters()):
            nn.init.zeros_(weight)

    def forward(self, gaps: Tensor) -> Tensor:
        starts, stops = self.dropout(functional.leaky_relu(self.project(gaps), 0.1)).chunk(2, dim=-1)
        scores: Tensor = self.pairing(starts) @ stops.mT * stops.shape[-1] ** -0.5
        places = np.arange(gaps.shape[1])
        widths = torch.as_tensor(width_classes(places - places[:, None]), device=gaps.device).expand_as(
            scores
        )
        as_start, as_stop = self.by_width(gaps).chunk(2, dim=-1)
        by_width: Tensor = as_start.gather(2, widths) + as_stop.mT.gather(1, widths)
        return scores + by_width


class SpanLabeller(nn.Module):
    def __init__(self, inputs: int, shape: Shape, labels: int) -> None:
        super().__init__()
        self.project = nn.Linear(inputs, 4 * shape.label_size)
        self.by_width = nn.Embedding(_WIDTHS, shape.label_size)
        nn.init.zeros_(self.by_width.weight)
        self.dropout = nn.Dropout(shape.dropout / 2)
        self.output = nn.Linear(2 * shape.label_size, labels)

    def forward(self, gaps: Tensor, sentences: Ints, starts: Ints, stops: Ints) -> Tensor:
        """The score of each label for some spans."""
        projected = self.project(gaps)
        sides, firsts = projected.view(-1, projected.shape[-1] // 2), sentences * gaps.shape[1]
        rows = ints([2 * (firsts + starts), 2 * (firsts + stops) + 1, width_classes(stops - starts)])
        start_rows, stop_rows, widths = torch.as_tensor(rows, device=gaps.device)
        start_term, start_factor = sides.index_select(0, start_rows).chunk(2, dim=-1)
        stop_term, stop_factor = sides.index_select(0, stop_rows).chunk(2, dim=-1)
        summed = functional.leaky_relu(start_term + stop_term + self.by_width(widths), 0.1)
        scores: Tensor = self.output(self.dropout(torch.cat([summed, start_factor * stop_factor], dim=-1)))
        return scores


class SpanNetwork(nn.Module):
    def __init__(self, shape: Shape, reader: WordReader, labels: Sequence[Chain]) -> None:
        super().__init__()
        self.shape, self.reader, self.labels = shape, reader, list(labels)
        self.encoder = WordEncoder(shape, reader)
        self.scorer = SpanScorer(self.encoder.size, shape)
        self.labeller = SpanLabeller(self.encoder.size, shape, len(labels))

    @property
    def device(self) -> torch.device:
        return self.scorer.pairing.weight.device

    def tensor(self, array: Any) -> Tensor:
        return torch.as_tensor(array, device=self.device)

    @staticmethod
    def gaps(states: Tensor, batch: WordBatch) -> Tensor:
        """For each place between words, the reading up to it from the left and from the right."""
        onward, backward = (states * batch.is_word[..., None]).chunk(2, dim=-1)
        return torch.cat(
            [functional.pad(onward, (0, 0, 1, 0)), functional.pad(backward, (0, 0, 0, 1))], dim=-1
        )

    def loss(self, table: WordTable, trees: Sequence[Bracketing]) -> Tensor:
        """A term with the gradient of the loss: for a span, its probability, less 1 if it is right."""
        batch = table.batch([tree.rows for tree in trees], self.device)
        encoded = self.encoder(batch)
        gaps = self.gaps(encoded.states, batch)
        scores = self.scorer(gaps)
        sentences = np.arange(len(trees)).repeat([len(tree.spans) for tree in trees])
        starts, stops, labels = np.concatenate([tree.spans for tree in trees]).T

        handicapped = scores.numpy(force=True).astype(np.float64) + _MARGIN
        handicapped[sentences, starts, stops] -= 2 * _MARGIN
        gradient = np.zeros_like(handicapped)
        for sentence, words in enumerate(batch.lengths.tolist()):
            own = np.s_[sentence, : words + 1, : words + 1]
            gradient[own] = span_probabilities(handicapped[own].copy())
        gradient[sentences, starts, stops] -= 1

        label_scores = self.labeller(gaps, sentences, starts, stops)
        loss: Tensor = (
            tagging_loss(encoded, batch)
            + (scores * self.tensor(gradient).to(scores)).sum()
            + functional.cross_entropy(label_scores, self.tensor(labels), reduction="sum")
        )
        return loss
