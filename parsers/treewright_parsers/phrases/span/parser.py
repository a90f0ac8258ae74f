"""A trained `span` parser: sentences in, proposals out, and to and from a model's files."""

import dataclasses
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple, Self

import numpy as np
import torch

from treewright.treebank import Phrase, Proposal

from ...arrays import Floats, Ints, ints
from ...model_files import pack
from ...neural.batching import batches_by_length
from ...neural.setup import network_in, restored, stored
from ...neural.tagset import Tags
from ...neural.words import WordReader, WordTable
from ...proposals import LONGEST_SENTENCE
from ...settings import with_settings
from ..constraints import Constraints
from ..examples import categories_of
from ..parser import Job, Parsed, PhraseParser
from .chart import best_spans, forest_of, span_probabilities
from .network import Shape, SpanNetwork

KIND = "span"
_BATCH_WORDS = 1000
#: Added to the score of a span that must be a phrase, and taken from one that must not.
_CERTAIN = 1000.0
#: How likely a span must be to get a label: for the best tree, and for a forest.
_LIKELY, _POSSIBLE = 0.05, 1e-4
_LEAST_LOG_PROBABILITY = -50.0


class Candidates(NamedTuple):
    """The spans of one sentence that may be phrases."""

    starts: Ints
    stops: Ints
    #: By span and chain of categories, the score of that phrase.
    scores: Floats
    #: By span and label, the labeller's probabilities.
    labels: Floats
    tags: list[str | None]


def tag_bundles(tags: Sequence[str | None]) -> list[Tags] | None:
    """Tags as the word encoder takes them."""
    return [(None, tag, None) for tag in tags] if any(tags) else None


class SpanParser(PhraseParser):
    longest = LONGEST_SENTENCE

    def __init__(self, network: SpanNetwork, has_top: bool) -> None:
        """With `has_top`, one phrase covers each sentence."""
        self.network, self._has_top = network, has_top
        chains = [categories_of(label) for label in network.labels]
        self._chains = list(dict.fromkeys(chains))
        #: By chain of categories, which labels have it.
        self._has_chain = np.eye(len(self._chains), dtype=np.float32)[
            :, list(map(self._chains.index, chains))
        ]

    @classmethod
    def load(cls, files: Mapping[str, bytes], settings: Mapping[str, str], threads: int) -> Self:
        with network_in(KIND, files, settings, threads) as part:
            described = part.description
            reader = WordReader.restore(described)
            labels = [tuple(label) for label in described["labels"]]
            network = SpanNetwork(with_settings(Shape(), described["shape"]), reader, labels)
            return cls(restored(network, part), bool(described["has_top"]))

    def files(self) -> dict[str, bytes]:
        network = self.network
        described = {
            "shape": dataclasses.asdict(network.shape),
            "labels": network.labels,
            "has_top": self._has_top,
            **network.reader.described(),
        }
        return pack(KIND, {"network": stored(network, described)})

    def _constrained(self, scores: Floats, constraints: Constraints) -> Floats:
        words = len(constraints.tags)
        scores = scores[: words + 1, : words + 1].astype(np.float64)
        scores[0, words] += _CERTAIN * self._has_top
        if constraints.demands or constraints.layout:
            for span, demand in constraints.demands.items():
                scores[span] += _CERTAIN * bool(demand.kept)
            scores[~constraints.open_spans()] = -_CERTAIN
        return scores

    @staticmethod
    def _likely_spans(scores: Floats, constraints: Constraints, least: float) -> tuple[Ints, ...]:
        likely = span_probabilities(scores) >= least
        if doubted := [span for span, demand in constraints.demands.items() if not demand.kept]:
            # A span with a rejected label may stay under another, or leave room for its rivals.
            without = scores.copy()
            without[tuple(ints(doubted).T)] = -_CERTAIN
            likely |= span_probabilities(without) >= least
        return likely.nonzero()

    @torch.inference_mode()
    def _candidates(
        self, table: WordTable, rows: Sequence[Ints], jobs: Sequence[Job], least: float
    ) -> Iterator[Candidates]:
        network = self.network
        batch = table.batch(rows, network.device)
        encoded = network.encoder(batch)
        gaps = network.gaps(encoded.states, batch)
        matrices = network.scorer(gaps).numpy(force=True)
        scores = [self._constrained(own, job.constraints) for own, job in zip(matrices, jobs, strict=True)]
        spans = [
            self._likely_spans(own, job.constraints, least) for own, job in zip(scores, jobs, strict=True)
        ]

        counts = [len(starts) for starts, _ in spans]
        sentences = np.arange(len(jobs)).repeat(counts)
        labels = (
            network.labeller(gaps, sentences, *np.concatenate(spans, axis=1)).softmax(-1).numpy(force=True)
        )
        chains = np.log(labels @ self._has_chain.T + np.exp(_LEAST_LOG_PROBABILITY))
        tags = np.array([bundle.xpos for bundle in network.reader.tagset.bundles], dtype=object)
        tags = tags[network.encoder.tagger.best(encoded.tag_probabilities)]

        for number, end in enumerate(np.cumsum(counts).tolist()):
            (starts, stops), own = spans[number], slice(end - counts[number], end)
            phrases = chains[own] + scores[number][starts, stops, None]
            for (start, stop), demand in jobs[number].constraints.demands.items():
                at_span = (starts == start) & (stops == stop)
                phrases[np.ix_(at_span, ~demand.met_by(self._chains))] = -np.inf
            yield Candidates(starts, stops, phrases, labels[own], tags[number, : len(rows[number])].tolist())

    def _labels(self, candidates: Candidates, spans: Ints, chains: Ints) -> list[int]:
        """For some candidates, the likeliest function tags for the given chains of categories."""
        numbers: list[int] = ((candidates.labels[spans] + 1) * self._has_chain[chains]).argmax(-1).tolist()
        return numbers

    def _best(self, candidates: Candidates, constraints: Constraints) -> Proposal:
        size = len(candidates.tags) + 1
        scores, numbers = np.full((size, size), -np.inf), np.empty((size, size), np.int64)
        scores[candidates.starts, candidates.stops] = candidates.scores.max(-1)
        numbers[candidates.starts, candidates.stops] = np.arange(len(candidates.starts))
        spans = best_spans(scores)
        chosen = numbers[spans[:, 0], spans[:, 1]]
        labels = self._labels(candidates, chosen, candidates.scores[chosen].argmax(-1))
        phrases = [
            Phrase(label, start, stop)
            for number, (start, stop) in zip(labels, spans.tolist(), strict=True)
            for label in self.network.labels[number]
        ]
        return constraints.proposal(phrases, candidates.tags)

    def _table(self, jobs: Sequence[Job]) -> WordTable:
        tags = [tag_bundles(job.constraints.tags) for job in jobs]
        return self.network.reader.table([job.forms for job in jobs], tags)

    def propose(self, jobs: Sequence[Job]) -> list[Proposal]:
        table = self._table(jobs)
        proposals: dict[int, Proposal] = {}
        for batch in batches_by_length([len(job.forms) for job in jobs], _BATCH_WORDS):
            rows = [table.sentences[index] for index in batch]
            found = self._candidates(table, rows, [jobs[index] for index in batch], _LIKELY)
            for index, candidates in zip(batch, found, strict=True):
                proposals[index] = self._best(candidates, jobs[index].constraints)
        return [proposals[index] for index in range(len(jobs))]

    def parsed(self, job: Job) -> Parsed:
        """Its trees differ in brackets and categories. Tags and function tags are the likeliest ones."""
        table = self._table([job])
        [candidates] = self._candidates(table, table.sentences, [job], _POSSIBLE)
        scores = candidates.scores
        spans, chains = (scores > scores.max(-1, keepdims=True) + np.log(_POSSIBLE)).nonzero()
        readings: dict[tuple[int, int], list[tuple[float, int]]] = {}
        for span, chain, label in zip(spans, chains, self._labels(candidates, spans, chains), strict=True):
            place = int(candidates.starts[span]), int(candidates.stops[span])
            readings.setdefault(place, []).append((scores[span, chain], label))
        return Parsed(forest_of(candidates.tags, readings, self.network.labels))
