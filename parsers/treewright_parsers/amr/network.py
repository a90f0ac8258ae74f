"""The `amr` network: the word encoder, a chooser of each word's labels, and a scorer of pairs of mentions."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from ..arrays import Floats, Ints, ints, padded
from ..neural.encoder import IMPOSSIBLE, BiLSTM, EncoderShape, WordEncoder, mirror_of
from ..neural.words import WordReader
from ..settings import between
from .examples import Mention
from .lexicon import FEATURES, Candidate, Lexicon, sense_of

_DISTANCE_STEPS = np.array([-15, -8, -5, -3, -2, -1, 0, 1, 2, 3, 4, 6, 9, 16])
_NEIGHBOURS = 4


@dataclass(frozen=True)
class Shape(EncoderShape):
    label_size: int = between(8, 1024, 64)
    pair_size: int = between(8, 1024, 128)
    #: How often training hides a mention's label from the scorer of pairs.
    label_dropout: float = between(0, 0.9, 0.2)


class Inventory(NamedTuple):
    """What the network can tell apart. A label or a sense that is not listed has the number 0."""

    labels: Sequence[str]
    senses: Sequence[str]
    #: The labels that a word may have besides its main one.
    further: Sequence[str]
    roles: Sequence[str]
    #: See `Mentioning.merged`.
    merged: Sequence[str]


class Options(NamedTuple):
    """The candidates of a sentence's words, end to end."""

    candidates: Sequence[Sequence[Candidate]]
    #: For each, its word, its rank among the word's, and the numbers of its label, its sense and its rule.
    numbers: Ints
    features: Floats


class PairScores(NamedTuple):
    #: By sentence, child and parent, with the top as parent 0.
    parents: Tensor
    #: By sentence, child, parent and role, with no relation as role 0.
    roles: Tensor


class ConceptChooser(nn.Module):
    def __init__(self, inputs: int, shape: Shape, inventory: Inventory, rules: int) -> None:
        super().__init__()
        self.hidden = nn.Sequential(
            nn.Linear(inputs, shape.pair_size), nn.LeakyReLU(0.1), nn.Dropout(shape.dropout / 2)
        )
        self.query = nn.Linear(shape.pair_size, shape.label_size)
        sizes = len(inventory.labels), len(inventory.senses), rules
        self.keys = nn.ModuleList(nn.Embedding(size + 1, shape.label_size) for size in sizes)
        for weight in self.keys.parameters():
            nn.init.normal_(weight, std=0.05)
        self.from_features = nn.Linear(FEATURES, shape.label_size)
        self.prior = nn.Sequential(nn.Linear(FEATURES, 32), nn.LeakyReLU(0.1), nn.Linear(32, 1))
        self.further_given = nn.Embedding(len(inventory.labels) + 1, shape.pair_size)
        nn.init.zeros_(self.further_given.weight)
        self.further = nn.Linear(shape.pair_size, len(inventory.further) + 1)
        nn.init.constant_(self.further.bias, -6)

    def main_scores(self, hidden: Tensor, numbers: Tensor, features: Tensor) -> Tensor:
        """By word and rank."""
        words, ranks, *kinds = numbers.T
        keys = sum(
            (table(kind) for table, kind in zip(self.keys, kinds, strict=True)), self.from_features(features)
        )
        scores: Tensor = (self.query(hidden)[words] * keys).sum(-1) * keys.shape[-1] ** -0.5 + self.prior(
            features
        )[:, 0]
        return scores.new_full((len(hidden), int(ranks.max()) + 1), IMPOSSIBLE).index_put(
            (words, ranks), scores
        )

    def further_scores(self, hidden: Tensor, main_labels: Tensor) -> Tensor:
        scores: Tensor = self.further(hidden + self.further_given(main_labels))[:, 1:]
        return scores


class PairScorer(nn.Module):
    def __init__(self, inputs: int, shape: Shape, inventory: Inventory) -> None:
        super().__init__()
        self._label_dropout, size = shape.label_dropout, shape.pair_size
        self.labels = nn.Embedding(len(inventory.labels) + 1, shape.label_size)
        self.senses = nn.Embedding(2 * len(inventory.senses) + 2, shape.label_size)
        for table in (self.labels, self.senses):
            nn.init.normal_(table.weight, std=0.3)
        self.context = BiLSTM(inputs + shape.label_size, size // 2)
        joined = inputs + shape.label_size + size // 2 * 2
        self.dropout = nn.Dropout(shape.dropout)
        self.ends = nn.Linear(joined, 4 * size)
        self.top = nn.Sequential(nn.Linear(joined, size), nn.LeakyReLU(0.1), nn.Linear(size, 1))
        self.by_distance = nn.Embedding(len(_DISTANCE_STEPS) + 1, size)
        self.by_neighbour = nn.Embedding(2 * _NEIGHBOURS + 1, size)
        for table in (self.by_distance, self.by_neighbour):
            nn.init.normal_(table.weight, std=0.1)
        self.output = nn.Linear(2 * size, len(inventory.roles) + 2)

    def forward(self, states: Tensor, words: Ints, labels: Tensor, senses: Tensor) -> PairScores:
        """`states` and the rest are by sentence and mention. The word of padding is -1."""
        is_mention = torch.as_tensor(words >= 0, device=states.device)
        if self.training:
            labels = labels * (torch.rand_like(states[..., 0]) > self._label_dropout)
        nodes = torch.cat([states, self.labels(labels) + self.senses(senses)], dim=-1)
        nodes = torch.cat([nodes, self.dropout(self.context(nodes, mirror_of(is_mention)))], dim=-1)
        child, parent, child_factor, parent_factor = self.dropout(self.ends(nodes)).chunk(4, dim=-1)
        places = np.arange(words.shape[1])
        distances = _DISTANCE_STEPS.searchsorted(words[:, None, :] - words[:, :, None], side="right")
        neighbours = (places - places[:, None]).clip(-_NEIGHBOURS, _NEIGHBOURS) + _NEIGHBOURS
        summed = (
            child[:, :, None]
            + parent[:, None]
            + self.by_distance(torch.as_tensor(distances, device=states.device))
        )
        summed = functional.leaky_relu(
            summed + self.by_neighbour(torch.as_tensor(neighbours, device=states.device)), 0.1
        )
        product = functional.leaky_relu(child_factor, 0.1)[:, :, None] * parent_factor.tanh()[:, None]
        scores = self.output(torch.cat([summed, product], dim=-1))
        is_other = is_mention[:, None] & ~torch.eye(len(places), dtype=torch.bool, device=states.device)
        return PairScores(
            torch.cat([self.top(nodes), scores[..., 0].where(is_other, IMPOSSIBLE)], -1), scores[..., 1:]
        )


class AmrNetwork(nn.Module):
    def __init__(self, shape: Shape, reader: WordReader, lexicon: Lexicon, inventory: Inventory) -> None:
        super().__init__()
        self.shape, self.reader, self.lexicon, self.inventory = shape, reader, lexicon, inventory
        self._labels = {label: number for number, label in enumerate(inventory.labels, 1)}
        self._senses = {sense: number for number, sense in enumerate(inventory.senses, 1)}
        self.encoder = WordEncoder(shape, reader)
        self.concepts = ConceptChooser(self.encoder.size, shape, inventory, len(lexicon.rules))
        self.pairs = PairScorer(self.encoder.size, shape, inventory)

    @property
    def device(self) -> torch.device:
        return self.concepts.query.weight.device

    def tensor(self, array: Any) -> Tensor:
        return torch.as_tensor(array, device=self.device)

    def label_numbers(self, labels: Sequence[str]) -> Ints:
        return ints([self._labels.get(label, 0) for label in labels])

    def options(self, candidates: Sequence[Sequence[Candidate]]) -> Options:
        numbers = [
            (word, rank, self._labels.get(label, 0), self._senses.get(sense_of(label), 0), rule)
            for word, own in enumerate(candidates)
            for rank, (label, rule, _) in enumerate(own)
        ]
        return Options(
            candidates,
            ints(numbers),
            np.array([one.features for own in candidates for one in own], np.float32),
        )

    def main_scores(self, hidden: Tensor, options: Sequence[Options]) -> Tensor:
        """`hidden` has a row for each word of the batch, without padding."""
        numbers = np.concatenate([one.numbers for one in options])
        numbers[:, 0] = np.cumsum(numbers[:, 1] == 0) - 1
        features = np.concatenate([one.features for one in options])
        return self.concepts.main_scores(hidden, self.tensor(numbers), self.tensor(features))

    def pair_scores(self, states: Tensor, mentions: Sequence[Sequence[Mention]]) -> PairScores:
        words = padded([ints([mention.word for mention in own]) for own in mentions], -1)
        labels = padded([self.label_numbers([mention.label for mention in own]) for own in mentions], 0)
        senses = padded(
            [
                ints([2 * self._senses.get(sense_of(m.label), 0) + m.is_further for m in own])
                for own in mentions
            ],
            0,
        )
        own_states = states[self.tensor(np.arange(len(words))[:, None]), self.tensor(words)]
        scores: PairScores = self.pairs(own_states, words, self.tensor(labels), self.tensor(senses))
        return scores
