"""From phrase trees to a `span` parser, with defaults that follow the size of the treebank."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from torch import Tensor

from ...arrays import ints
from ...held_out import Course, Trained
from ...neural.batching import best_device
from ...neural.setup import borrowed_vectors, configured, pretrained_for, split_of
from ...neural.spelling import Vocabulary
from ...neural.tagset import Tagset
from ...neural.training import Schedule, by_size, fit
from ...neural.words import WordReader
from ..examples import SCORE_NAME, Example, chains_of, examples_of, examples_to_learn
from ..parser import PhraseParser
from .network import Bracketing, Shape, SpanNetwork
from .parser import SpanParser, tag_bundles

#: If this share of the trees have one phrase over all their words, every proposal has.
_USUALLY = 0.9


class Taught(NamedTuple):
    example: Example
    tree: Bracketing


def defaults_for(words: int, has_encoder: bool) -> tuple[Shape, Schedule]:
    shape = Shape(
        layers=round(by_size(words, 2, 2, 2.9)),
        dropout=by_size(words, 0.4, 0.4, 0.22),
        spelling_dropout=by_size(words, 0.3, 0.25, 0.2),
    )
    return shape, Schedule(
        epochs=round(by_size(words, 70, 36, 16)),
        batch_words=round(by_size(words, 150, 280, 1000)),
        learning_rate=by_size(words, 0.009, 0.009, 0.005) * (0.6 if has_encoder else 1),
        weight_decay=by_size(words, 0.15, 0.15, 0.05),
    )


class SpanLesson:
    def __init__(self, parser: SpanParser, examples: Sequence[Example]) -> None:
        self._parser = parser
        self.table = parser.network.reader.table(
            [example.forms for example in examples], [tag_bundles(example.tags) for example in examples]
        )
        numbers = {label: number for number, label in enumerate(parser.network.labels)}
        self.examples = []
        for example, rows in zip(examples, self.table.sentences, strict=True):
            # Only a development tree, which is never learnt, can have a label without a number.
            spans = [(*span, numbers.get(label, 0)) for span, label in chains_of(example.phrases).items()]
            self.examples.append(Taught(example, Bracketing(rows, ints(spans).reshape(-1, 3))))

    def length(self, example: Taught) -> int:
        return len(example.tree.rows)

    def varied(self, examples: Sequence[Taught], rng: np.random.Generator) -> Sequence[Taught]:
        return examples

    def loss(self, batch: Sequence[Taught], progress: float) -> Tensor:
        return self._parser.network.loss(self.table, [taught.tree for taught in batch])

    def score(self, examples: Sequence[Taught]) -> float:
        return self._parser.score([taught.example for taught in examples])

    def assess(self, examples: Sequence[Taught]) -> Mapping[str, float]:
        return {SCORE_NAME: self.score(examples)}


def train(course: Course) -> Trained[PhraseParser]:
    course.report("Reading the trees", 0, None)
    examples, held_out = (
        examples_to_learn(course.sentences, SpanParser.longest),
        examples_of(course.dev, SpanParser.longest),
    )
    words = sum(len(example.forms) for example in examples)
    shape, schedule = defaults_for(words, bool(course.encoder))
    shape, schedule = configured(shape, schedule, course)
    (pretrained, report), borrowed = pretrained_for(course), borrowed_vectors(schedule)
    reader = WordReader(
        Vocabulary.learn((form for e in examples for form in e.forms), borrowed.words if borrowed else ()),
        Tagset.learn((None, tag, None) for example in examples for tag in example.tags),
        pretrained,
    )
    chains = [chains_of(example.phrases) for example in examples]
    labels = Counter(label for tree in chains for label in tree.values())
    topped = sum((0, len(example.forms)) in tree for example, tree in zip(examples, chains, strict=True))
    network = SpanNetwork(shape, reader, [label for label, _ in labels.most_common()]).to(best_device())
    parser = SpanParser(network, topped >= _USUALLY * len(examples))
    lesson = SpanLesson(parser, [*examples, *held_out])
    network.encoder.prepare(lesson.table, words, borrowed)

    split = split_of(lesson.examples, len(examples))
    scores = fit(network, lesson, split, schedule, report)
    network.encoder.spelling.absorb_borrowed()
    return Trained(parser, scores, len(split.held_out))
