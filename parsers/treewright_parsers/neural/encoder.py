"""The word encoder: spelling in, a vector for each word in its context and its tags out.

    spelling features (+ pretrained vectors) -> BiLSTM -> tags
                                                  |        |
                                                  +--------+-> more BiLSTMs -> states

The upper layers see the tagger's probabilities, or the confirmed tags where there are any.
"""

from dataclasses import dataclass
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from ..arrays import Ints
from ..settings import between
from .embedding import PretrainedInput, SharedDropout, SpellingEmbedding
from .pretrained import WordVectors
from .words import WordBatch, WordReader, WordTable

#: A score that loses to any other, yet stays finite.
IMPOSSIBLE = -1e4
_TAG_SCORING_SIZE = 48
_TAG_EMBEDDING_SIZE = 32
#: Tags carry over to new words better than the states beside them, so they are made the louder input.
_TAG_EMPHASIS = 3
_SHORTCUT_WEIGHT = 0.3
#: How often training shows the upper layers a word's true tags, so that they learn to use confirmed ones.
_REVEALED = 0.1


@dataclass(frozen=True)
class EncoderShape:
    embedding: int = between(8, 1024, 96)
    #: The size of each direction of the first BiLSTM, and of the others.
    tagger: int = between(8, 1024, 96)
    hidden: int = between(8, 1024, 128)
    layers: int = between(2, 8, 2)
    dropout: float = between(0, 0.9, 0.33)
    #: How often training hides one feature of a word, and how often all but the word's shape.
    spelling_dropout: float = between(0, 0.9, 0.2)
    word_dropout: float = between(0, 0.9, 0.0)


class Encoded(NamedTuple):
    states: Tensor
    #: For each bundle, before confirmed tags are taken into account.
    tag_scores: Tensor
    #: After.
    tag_probabilities: Tensor


class BiLSTM(nn.Module):
    """Torch's own reads the padding on its way back, unless it is packed, which is several times slower."""

    def __init__(self, inputs: int, hidden: int) -> None:
        super().__init__()
        self.onward = nn.LSTM(inputs, hidden, batch_first=True)
        self.backward = nn.LSTM(inputs, hidden, batch_first=True)

    def forward(self, words: Tensor, mirror: Tensor) -> Tensor:
        def mirrored(values: Tensor) -> Tensor:
            return values.flatten(0, 1).index_select(0, mirror).view(values.shape)

        return torch.cat([self.onward(words)[0], mirrored(self.backward(mirrored(words))[0])], dim=-1)


def mirror_of(is_word: Tensor) -> Tensor:
    """The flat indices that reverse each sentence and leave its padding behind it."""
    flat = torch.arange(is_word.numel(), device=is_word.device).view(is_word.shape)
    last = flat[:, :1] + is_word.sum(1, keepdim=True) - 1
    return torch.where(is_word, last - (flat - flat[:, :1]), flat).flatten()


class Tagger(nn.Module):
    """Bundles share weights through their parts, so a rare one learns from those that resemble it."""

    parts: Tensor
    upos: Tensor

    def __init__(self, inputs: int, reader: WordReader) -> None:
        super().__init__()
        self.register_buffer("parts", torch.as_tensor(reader.tagset.parts()), persistent=False)
        upos = functional.one_hot(torch.as_tensor(reader.tagset.upos_numbers()))
        self.register_buffer("upos", upos.float(), persistent=False)
        self.narrow = nn.Linear(inputs, _TAG_SCORING_SIZE)
        size = _TAG_SCORING_SIZE + _TAG_EMBEDDING_SIZE
        self.part_vectors = nn.EmbeddingBag(int(self.parts.max()) + 1, size, mode="sum", padding_idx=0)
        nn.init.normal_(self.part_vectors.weight, std=0.1)

    def forward(self, states: Tensor, allowed: Tensor | None) -> tuple[Tensor, Tensor, Tensor]:
        """The scores of the bundles, their probabilities among those allowed, and the expected embedding."""
        weights, embeddings = self.part_vectors(self.parts).split(_TAG_SCORING_SIZE, dim=1)
        scores = self.narrow(states) @ weights.T
        probabilities = (scores if allowed is None else scores.where(allowed, IMPOSSIBLE)).softmax(-1)
        return scores, probabilities, probabilities @ embeddings

    def best(self, probabilities: Tensor) -> Ints:
        """The likeliest bundle of the likeliest UPOS."""
        # NumPy's argmax is several times as fast as torch's.
        upos = (probabilities @ self.upos).numpy(force=True).argmax(-1)
        of_upos = self.upos.T.contiguous().numpy(force=True)
        bundles: Ints = (probabilities.numpy(force=True) * of_upos[upos]).argmax(-1)
        return bundles


class WordEncoder(nn.Module):
    def __init__(self, shape: EncoderShape, reader: WordReader) -> None:
        super().__init__()
        #: Of a state.
        self.size = 2 * shape.hidden
        self.spelling = SpellingEmbedding(
            reader.vocabulary, shape.embedding, shape.spelling_dropout, shape.word_dropout
        )
        self.pretrained = reader.pretrained and PretrainedInput(
            reader.pretrained.size, self.size, shape.dropout
        )
        inputs = shape.embedding + (self.size if self.pretrained else 0)
        self.first = BiLSTM(inputs, shape.tagger)
        self.tagger = Tagger(2 * shape.tagger + inputs, reader)
        sizes = [2 * shape.tagger + _TAG_EMBEDDING_SIZE] + [self.size] * (shape.layers - 2)
        self.upper = nn.ModuleList(BiLSTM(size, shape.hidden) for size in sizes)
        self.dropout = SharedDropout(shape.dropout)
        #: Once the weights are final, the last lone sentence is remembered: correcting an arc leaves its words alone.
        self.is_final = False
        self._last: tuple[WordBatch, Encoded] | None = None

    def prepare(self, table: WordTable, words: int, borrowed: WordVectors | None) -> None:
        """Take statistics from the first `words` of `table`, which are the training data."""
        self.spelling.prepare(table.features[:words], borrowed)
        if self.pretrained and table.vectors is not None:
            self.pretrained.prepare(torch.as_tensor(table.vectors[: min(words, 50_000)]).float())

    def forward(self, batch: WordBatch) -> Encoded:
        if not self.is_final or len(batch.lengths) > 1:
            return self._encode(batch)
        if not (self._last and self._last[0].is_like(batch)):
            self._last = batch, self._encode(batch)
        return self._last[1]

    def _encode(self, batch: WordBatch) -> Encoded:
        words = self.spelling(batch.features)
        if self.pretrained:
            pretrained, shortcut = self.pretrained(batch.vectors)
            words = torch.cat([words, pretrained], dim=-1)
        allowed = batch.allowed
        if self.training and allowed is not None:
            allowed = allowed | (torch.rand_like(words[..., :1]) > _REVEALED)
        mirror, words = mirror_of(batch.is_word), self.dropout(words)
        states = self.dropout(self.first(words, mirror))
        scores, probabilities, tags = self.tagger(torch.cat([states, words], dim=-1), allowed)
        states = torch.cat([states, tags * _TAG_EMPHASIS], dim=-1)
        for number, layer in enumerate(self.upper):
            above = self.dropout(layer(states, mirror))
            states = states + above if number else above
        if self.pretrained:
            states = states + _SHORTCUT_WEIGHT * self.dropout(shortcut)
        return Encoded(states, scores, probabilities)


def choice_loss(scores: Tensor, right: Tensor) -> Tensor:
    """Minus the log of the probability of choosing any right answer, summed over the rows."""
    return -scores.softmax(-1).mul(right).sum(-1).add(1e-12).log().sum()


def tagging_loss(encoded: Encoded, batch: WordBatch) -> Tensor:
    if batch.allowed is None:
        return encoded.states.new_zeros(())
    return choice_loss(encoded.tag_scores, batch.allowed | ~batch.is_word[..., None])
