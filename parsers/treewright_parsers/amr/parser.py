"""A trained `amr` network as a parser, and as files."""

import dataclasses
from collections.abc import Mapping, Sequence
from typing import Self

import numpy as np
import torch
from torch import Tensor

from treewright.treebank import Proposal, Sentence
from treewright.treebank.amr.graph import Graph
from treewright.treebank.layers.amr import item_of

from ..arrays import Ints
from ..model_files import pack
from ..neural.batching import batches_by_length
from ..neural.setup import network_in, restored, stored
from ..neural.words import WordReader, WordTable
from ..settings import with_settings
from .decoding import best_edges
from .examples import Mention, graph_of
from .lexicon import CONSTANT, Lexicon
from .network import AmrNetwork, Inventory, Options, Shape

KIND = "amr"
LONGEST_SENTENCE = 250
_BATCH_WORDS = 600
_MOST_FURTHER = 4
#: The bank's graph for a sentence that says nothing.
_EMPTY = "amr-empty"
#: How likely a word's main label, and each further one, must be. Leaving out a concept costs its relations too.
_MAIN, _FURTHER = 0.35, 0.5


def can_parse(sentence: Sentence) -> bool:
    return 0 < len(sentence.words) <= LONGEST_SENTENCE


class AmrParser:
    def __init__(self, network: AmrNetwork) -> None:
        self.network = network

    @classmethod
    def load(cls, files: Mapping[str, bytes], settings: Mapping[str, str], threads: int) -> Self:
        with network_in(KIND, files, settings, threads) as part:
            described = part.description
            network = AmrNetwork(
                with_settings(Shape(), described["shape"]),
                WordReader.restore(described),
                Lexicon(described["seen"], described["rules"]),
                Inventory(**described["inventory"]),
            )
            return cls(restored(network, part))

    def files(self) -> dict[str, bytes]:
        network = self.network
        described = {
            "shape": dataclasses.asdict(network.shape),
            "inventory": network.inventory._asdict(),
            "seen": network.lexicon.seen,
            "rules": network.lexicon.rules,
            **network.reader.described(),
        }
        return pack(KIND, {"network": stored(network, described)})

    def _mentions(self, states: Tensor, options: Sequence[Options], lengths: Ints) -> list[list[Mention]]:
        """Concept identification. `states` has a row for each word of the sentences, without padding."""
        network = self.network
        hidden = network.concepts.hidden(states)
        shares = network.main_scores(hidden, options).softmax(-1).numpy(force=True)
        has_label = 1 - shares[:, 0] > _MAIN
        shares[:, 0] = 0
        candidates = (own for sentence in options for own in sentence.candidates)
        labels = [
            own[rank].label for own, rank in zip(candidates, shares.argmax(-1) * has_label, strict=True)
        ]
        further = network.concepts.further_scores(hidden, network.tensor(network.label_numbers(labels)))
        has_further = further.sigmoid().numpy(force=True) > _FURTHER
        found = []
        for start, length in zip((lengths.cumsum() - lengths).tolist(), lengths.tolist(), strict=True):
            words = [word for word in range(length) if labels[start + word]]
            mentions = [Mention(word, False, labels[start + word]) for word in words]
            mentions += [
                Mention(word, True, network.inventory.further[number])
                for word in words
                for number in np.flatnonzero(has_further[start + word])[:_MOST_FURTHER]
            ]
            if all(mention.label.startswith(CONSTANT) for mention in mentions):
                mentions.append(Mention(0, True, _EMPTY))
            found.append(sorted(mentions))
        return found

    @torch.inference_mode()
    def graphs(self, table: WordTable, rows: Sequence[Ints], options: Sequence[Options]) -> list[Graph]:
        """For sentences given as their rows of `table` and their words' candidates."""
        network, graphs = self.network, {}
        for indices in batches_by_length(list(map(len, rows)), _BATCH_WORDS):
            batch = table.batch([rows[index] for index in indices], network.device)._replace(allowed=None)
            states = network.encoder(batch).states
            mentions = self._mentions(
                states[batch.is_word], [options[index] for index in indices], batch.lengths
            )
            scores = (
                part.log_softmax(-1).numpy(force=True) for part in network.pair_scores(states, mentions)
            )
            for index, own, parents, roles in zip(indices, mentions, *scores, strict=True):
                edges = best_edges(own, parents, roles, network.inventory.roles)
                graphs[index] = graph_of(own, edges, network.inventory.merged)
        return [graphs[index] for index in range(len(rows))]

    def parse(self, sentences: Sequence[Sentence]) -> list[Proposal]:
        network = self.network
        forms = [[word.form for word in sentence.words] for sentence in sentences if can_parse(sentence)]
        options = [network.options(list(map(network.lexicon.candidates, own))) for own in forms]
        table = network.reader.table(forms, []) if forms else None
        graphs = iter(self.graphs(table, table.sentences, options) if table else ())
        return [
            Proposal(items={KIND: [item_of(next(graphs))]})
            if can_parse(sentence)
            else Proposal(note=f"The AMR parser takes sentences of 1 to {LONGEST_SENTENCE} words.")
            for sentence in sentences
        ]
