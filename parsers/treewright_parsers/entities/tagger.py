"""A trained tagger of entities: sentences in, proposals out, and to and from a model's files."""

import dataclasses
from collections.abc import Mapping, Sequence
from typing import Self

import numpy as np
import torch
from torch import Tensor, nn

from treewright.treebank import Item, Proposal, Sentence

from ..arrays import Ints, padded
from ..model_files import pack
from ..neural.batching import batches_by_length
from ..neural.encoder import IMPOSSIBLE, EncoderShape, WordEncoder, tagging_loss
from ..neural.setup import network_in, restored, stored
from ..neural.words import WordBatch, WordReader, WordTable
from ..proposals import parse_accepted
from ..settings import between, with_settings
from .crf import log_partition, path_scores, viterbi
from .spans import LAYER, OUTSIDE, Span, Tagging, spans_of

_BATCH_WORDS = 2000
_CERTAIN = 1000.0


@dataclasses.dataclass(frozen=True)
class Shape(EncoderShape):
    #: Taken from the score of "no entity" at each word. New text has more unknown names than training shows.
    boldness: float = between(0, 10, 0.0)


class EntityTagger(nn.Module):
    barred: Tensor

    def __init__(self, shape: Shape, reader: WordReader, tagging: Tagging) -> None:
        super().__init__()
        self.shape, self.reader, self.tagging = shape, reader, tagging
        self.encoder = WordEncoder(shape, reader)
        self.emit = nn.Linear(self.encoder.size, tagging.levels * tagging.size)
        self.transitions = nn.Parameter(torch.zeros(tagging.size, tagging.size))
        self.register_buffer("barred", torch.as_tensor(~tagging.allowed()), persistent=False)

    @classmethod
    def load(cls, files: Mapping[str, bytes], settings: Mapping[str, str], threads: int) -> Self:
        with network_in(LAYER, files, settings, threads) as part:
            described = part.description
            shape, reader = with_settings(Shape(), described["shape"]), WordReader.restore(described)
            return restored(cls(shape, reader, Tagging(described["types"], described["levels"])), part)

    def files(self) -> dict[str, bytes]:
        own = {
            "shape": dataclasses.asdict(self.shape),
            "types": self.tagging.types,
            "levels": self.tagging.levels,
        }
        return pack(LAYER, {"network": stored(self, own | self.reader.described())})

    def _chains(self, states: Tensor, batch: WordBatch) -> tuple[Tensor, Tensor, Tensor]:
        """The emissions, transitions and words of one chain for each level of each sentence."""
        emissions = self.emit(states).unflatten(-1, (self.tagging.levels, -1)).transpose(1, 2).flatten(0, 1)
        is_word = batch.is_word.repeat_interleave(self.tagging.levels, 0)
        return emissions, self.transitions.masked_fill(self.barred, IMPOSSIBLE), is_word

    def _tags(self, rows: Sequence[Ints], spans: Sequence[Sequence[Span]]) -> Ints:
        tags = (self.tagging.tags(own, len(words)) for words, own in zip(rows, spans, strict=True))
        return padded([level for levels in tags for level in levels], OUTSIDE)

    def loss(self, table: WordTable, rows: Sequence[Ints], spans: Sequence[Sequence[Span]]) -> Tensor:
        batch = table.batch(rows, self.barred.device)
        encoded = self.encoder(batch)
        emissions, transitions, is_word = self._chains(encoded.states, batch)
        right = path_scores(
            emissions, transitions, torch.as_tensor(self._tags(rows, spans)).to(is_word.device), is_word
        )
        return (log_partition(emissions, transitions, is_word) - right).sum() + tagging_loss(encoded, batch)

    @torch.inference_mode()
    def find(
        self, table: WordTable, rows: Sequence[Ints], kept: Sequence[Sequence[Span]]
    ) -> list[list[Span]]:
        """Each sentence's best mentions, which include those `kept`."""
        found: list[list[Span]] = [[] for _ in rows]
        for indices in batches_by_length(list(map(len, rows)), _BATCH_WORDS):
            batch = table.batch(own := [rows[index] for index in indices], self.barred.device)
            chains = self._chains(self.encoder(batch).states, batch)
            emissions, transitions, is_word = (part.numpy(force=True) for part in chains)
            emissions[..., OUTSIDE] -= self.shape.boldness
            if any(kept[index] for index in indices):
                tags = self._tags(own, [kept[index] for index in indices])
                emissions[*tags.nonzero(), tags[tags != OUTSIDE]] += _CERTAIN
            best = viterbi(emissions, transitions, is_word.sum(1))
            for index, levels in zip(indices, np.split(best, len(indices)), strict=True):
                found[index] = list(
                    {span[:2]: span for span in [*self.tagging.spans(levels)][::-1]}.values()
                )[::-1]
        return found

    def _parse(self, sentences: Sequence[Sentence]) -> list[Proposal]:
        table = self.reader.table(
            [[word.form for word in one.words] for one in sentences], [None] * len(sentences)
        )
        found = self.find(table, table.sentences, list(map(spans_of, sentences)))
        return [
            Proposal(items={LAYER: [Item((words[s.start].id, words[s.stop - 1].id), s.label) for s in spans]})
            for words, spans in zip((sentence.words for sentence in sentences), found, strict=True)
        ]

    def parse(self, sentences: Sequence[Sentence]) -> list[Proposal]:
        return parse_accepted(sentences, self._parse)
