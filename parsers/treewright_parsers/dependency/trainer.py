"""From annotated sentences to a dependency parser, with defaults that follow the size of the treebank."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from torch import Tensor

from treewright.treebank import BLANK, ParserError, Sentence

from ..confirmed import confirmed_values
from ..decoding.constraints import pins_of
from ..held_out import Course, Trained
from ..lemmas import Lemmatizer
from ..neural.batching import best_device
from ..neural.setup import borrowed_vectors, configured, pretrained_for, split_of
from ..neural.tagset import confirmed_tags
from ..neural.training import by_size, fit
from ..neural.words import WordReader
from ..proposals import LONGEST_SENTENCE
from ..splitting.splitter import TextSplitter
from ..weighing import Calibrator, Sharpness
from .accuracy import accuracies, bare, has_arcs, usable_sentences
from .examples import Grafter, Tree
from .network import Recipe
from .parser import DependencyParser, in_batches

_FACTORS = np.linspace(0.2, 1.0, 17).round(2).tolist()
_MOST_TO_CALIBRATE = 2500
#: Sentences that are borrowed are scored before the last epochs, which leave the model this much surer.
_LATER_SURENESS = 1.2


class Example(NamedTuple):
    #: None for a tree made by grafting.
    sentence: Sentence | None
    tree: Tree


def recipe_for(sentences: int, words: int, has_encoder: bool) -> Recipe:
    """Small treebanks get more epochs, smaller batches and more grafting."""
    batch_words = round(by_size(words, 150, 280, 1000))
    if has_encoder:
        return Recipe(
            epochs=round(by_size(words, 80, 36, 7)),
            batch_words=min(batch_words, 600),
            learning_rate=by_size(words, 0.006, 0.005, 0.003),
            weight_decay=by_size(words, 0.3, 0.2, 0.05),
            grafting=by_size(words, 0.3, 0.2, 0.02),
        )
    return Recipe(
        # By sentences, so that a treebank of short ones is not trained for longer than it repays.
        epochs=round(by_size(20 * sentences, 62, 35, 15)),
        batch_words=batch_words,
        learning_rate=by_size(words, 0.011, 0.011, 0.006),
        weight_decay=by_size(words, 0.15, 0.15, 0.05),
        grafting=by_size(words, 0.2, 0.2, 0.02),
    )


class DependencyLesson:
    def __init__(self, parser: DependencyParser, sentences: Sequence[Sentence], grafting: float) -> None:
        self._parser, self._network, self._grafting = parser, parser.network, grafting
        self.table, trees = parser.read(sentences, confirmed_tags)
        self._untagged = self.table.without_tags()
        self.examples = []
        for sentence, tree in zip(sentences, trees, strict=True):
            pins, relations = self._network.taught(tree.pins, confirmed_values(sentence, "deprel"))
            self.examples.append(Example(sentence, Tree(tree.rows, pins, parser.relation_numbers(relations))))
        self._grafter: tuple[Sequence[Example], Grafter] | None = None

    def length(self, example: Example) -> int:
        return len(example.tree.rows)

    def varied(self, examples: Sequence[Example], rng: np.random.Generator) -> Sequence[Example]:
        if self._grafter is None or self._grafter[0] is not examples:
            self._grafter = examples, Grafter([example.tree for example in examples], self.table.tags)
        return [Example(None, tree) for tree in self._grafter[1].varied(self._grafting, rng)]

    def loss(self, batch: Sequence[Example], progress: float) -> Tensor:
        return self._network.loss(self.table, [example.tree for example in batch], progress)

    def _accuracies(self, examples: Sequence[Example]) -> dict[str, float]:
        gold = [example.sentence for example in examples if example.sentence]
        trees = [Tree.unknown(example.tree.rows) for example in examples]
        return accuracies(gold, self._parser.propose(list(map(bare, gold)), self._untagged, trees))

    def score(self, examples: Sequence[Example]) -> float:
        return _main_score(self._accuracies(examples))

    def assess(self, examples: Sequence[Example]) -> Mapping[str, float]:
        results = {}
        for decoding in self._network.decodings:
            self._network.decoding = decoding
            results[decoding] = self._accuracies(examples)
        self._network.decoding = max(results, key=lambda decoding: _main_score(results[decoding]))
        self.calibrate(examples[:: len(examples) // _MOST_TO_CALIBRATE + 1])
        return results[self._network.decoding]

    def calibrate(self, examples: Sequence[Example]) -> None:
        calibrator, trees = Calibrator(_FACTORS), [Tree.unknown(example.tree.rows) for example in examples]
        scored = in_batches(self._network.scores, self._untagged, trees)
        for scores, example in zip(scored, examples, strict=True):
            if example.sentence:
                calibrator.observe(self._parser, scores, example.sentence)
        self._parser.sharpness = calibrator.best


def _main_score(scores: Mapping[str, float]) -> float:
    return scores.get("LAS", scores.get("UAS", 0.0))


def train(parser_type: type[DependencyParser], course: Course) -> Trained[DependencyParser]:
    network_type = parser_type.network_type
    usable, dev = usable_sentences(course.sentences), usable_sentences(course.dev)
    if not any(map(has_arcs, usable)):
        raise ParserError(
            f"There is nothing to learn from: no sentence of up to {LONGEST_SENTENCE} words has a "
            "confirmed head. Annotate or accept some sentences first."
        )
    words = sum(len(sentence.words) for sentence in usable)
    shape, recipe = network_type.shape_for(words), recipe_for(len(usable), words, bool(course.encoder))
    shape, recipe = configured(shape, recipe, course)

    course.report("Reading the sentences", 0, None)
    (pretrained, report), borrowed = pretrained_for(course), borrowed_vectors(recipe)
    reader = WordReader.learn(usable, pretrained, borrowed.words if borrowed else ())
    taught = (
        network_type.taught(pins_of(sentence), confirmed_values(sentence, "deprel"))[1] for sentence in usable
    )
    relations = sorted({relation for relations in taught for relation in relations if relation}) or [BLANK]
    network = network_type(shape, reader, relations).to(best_device())
    parser = parser_type(network, Lemmatizer([]), None)
    lesson = DependencyLesson(parser, [*usable, *dev], recipe.grafting)
    network.encoder.prepare(lesson.table, words, borrowed)

    split = split_of(lesson.examples, len(usable), lambda example: has_arcs(example.sentence))
    parser.lemmatizer = Lemmatizer.learn(example.sentence for example in split.learnt if example.sentence)
    scores = fit(
        network,
        lesson,
        split,
        recipe,
        lambda stage, done, score: report(stage, 0.97 * done, score),
    )

    if split.borrowed:
        parser.sharpness = Sharpness(*(factor / _LATER_SURENESS for factor in parser.sharpness))
    network.encoder.spelling.absorb_borrowed()
    report("Learning to split text", 0.97, None)
    parser.lemmatizer, parser.splitter = (
        Lemmatizer.learn(course.sentences),
        TextSplitter.learn(course.sentences),
    )
    report("Done", 1, None)
    return Trained(parser, scores, len(split.held_out))
