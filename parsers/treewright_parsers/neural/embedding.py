"""The bottom of the word encoder: a vector for each word on its own."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from ..arrays import Ints
from .pretrained import WordVectors
from .spelling import FEATURES_PER_WORD, SHAPE, UNSEEN, WHOLE_WORD, Vocabulary


class SharedDropout(nn.Dropout):
    """Drops the same units of every word in a sentence (Gal and Ghahramani 2016)."""

    def forward(self, input: Tensor) -> Tensor:
        return input * super().forward(torch.ones_like(input[:, :1])) if self.training else input


class SpellingEmbedding(nn.Module):
    """The sum of a word's features. Training hides some, so that the network learns to meet new words."""

    def __init__(self, vocabulary: Vocabulary, size: int, dropout: float, word_dropout: float) -> None:
        super().__init__()
        self._vocabulary, self._dropout, self._word_dropout = vocabulary, dropout, word_dropout
        self.features = nn.Parameter(torch.zeros(len(vocabulary), size))
        self.norm = nn.LayerNorm(size)
        self._counts = torch.ones(len(vocabulary))
        self._borrowed = torch.empty(0)
        self.from_borrowed: nn.Linear | None = None

    def prepare(self, features: Ints, borrowed: WordVectors | None) -> None:
        """Before training on words with these `features`."""
        self._counts = torch.bincount(torch.tensor(features).flatten(), minlength=len(self.features))
        self._counts[UNSEEN] = 0
        self._counts = self._counts.to(self.features)
        if borrowed:
            self._borrowed = self.features.new_zeros(len(self.features), borrowed.vectors.shape[1])
            rows = self._vocabulary.rows(borrowed.words)[:, WHOLE_WORD].tolist()
            self._borrowed[rows] = borrowed.vectors.to(self.features) / borrowed.vectors.shape[1] ** 0.5
            self.from_borrowed = nn.Linear(self._borrowed.shape[1], self.features.shape[1], bias=False)
            nn.init.zeros_(self.from_borrowed.to(self.features.device).weight)

    @torch.no_grad()
    def absorb_borrowed(self) -> None:
        """After training, borrowed vectors become part of the words' own, and so cost nothing in parsing."""
        if self.from_borrowed:
            self.features.add_(self.from_borrowed(self._borrowed))
            self.from_borrowed = None

    def _kept(self, features: Tensor) -> Tensor:
        """Rare features go most often. A rare word may also lose all that only it has, as if it were new."""
        counts = self._counts[features]
        of_word = counts[:, WHOLE_WORD, None]
        as_if_new = (torch.rand_like(of_word) * (1 + of_word) < 1) & (counts <= of_word)
        kept = torch.bernoulli((1 - self._dropout) * counts / (counts + 1)) * ~as_if_new
        if self._word_dropout:
            is_shape = torch.arange(FEATURES_PER_WORD, device=kept.device) == SHAPE
            kept *= is_shape | (torch.rand_like(of_word) >= self._word_dropout)
        return kept

    def forward(self, features: Tensor) -> Tensor:
        flat = features.view(-1, FEATURES_PER_WORD)
        kept = self._kept(flat) if self.training else None
        summed = functional.embedding_bag(flat, self.features, mode="sum", per_sample_weights=kept)
        if self.from_borrowed:
            borrowed = self._borrowed[flat[:, WHOLE_WORD]]
            if self.training:
                borrowed = borrowed * (torch.rand_like(borrowed[:, :1]) > self._dropout)
            summed = summed + self.from_borrowed(borrowed)
        words: Tensor = self.norm(summed).view(*features.shape[:-1], -1)
        return words


class PretrainedInput(nn.Module):
    """A transformer has a few huge dimensions that would drown the rest, so each is standardised first."""

    mean: Tensor
    spread: Tensor

    def __init__(self, inputs: int, outputs: int, dropout: float) -> None:
        super().__init__()
        self.register_buffer("mean", torch.zeros(inputs))
        self.register_buffer("spread", torch.ones(inputs))
        self.dropout = SharedDropout(dropout)
        self.project = nn.Linear(inputs, 2 * outputs)

    def prepare(self, vectors: Tensor) -> None:
        self.mean.copy_(vectors.mean(0))
        self.spread.copy_(vectors.std(0, correction=0) + 0.01)

    def forward(self, vectors: Tensor) -> tuple[Tensor, ...]:
        """Two projections: one for the bottom of the encoder, and one that goes straight to its top."""
        projected = self.project(self.dropout((vectors - self.mean) / self.spread))
        return tuple(functional.layer_norm(half, half.shape[-1:]) for half in projected.chunk(2, dim=-1))
