"""From AMR graphs to an `amr` parser."""

from collections import Counter
from collections.abc import Iterable, Sequence

from treewright.treebank import ParserError, Sentence
from treewright.treebank.amr.graph import Graph
from treewright.treebank.layers.amr import LAYER

from ..held_out import Course, Trained
from ..neural.batching import best_device
from ..neural.setup import borrowed_vectors, configured, pretrained_for, split_of
from ..neural.spelling import Vocabulary
from ..neural.tagset import Tagset
from ..neural.training import Schedule, by_size, fit
from ..neural.words import WordReader
from .aligner import align
from .examples import Aligned, Example, Mentioning
from .lesson import AmrLesson, kinds_of
from .lexicon import NOTHING, Lexicon, sense_of
from .network import AmrNetwork, Inventory, Shape
from .parser import AmrParser, can_parse

_MOST_FURTHER_LABELS = 400


def defaults_for(words: int, has_encoder: bool) -> tuple[Shape, Schedule]:
    shape = Shape(dropout=by_size(words, 0.45, 0.45, 0.25), spelling_dropout=0.25, label_dropout=0.3)
    return shape, Schedule(
        epochs=round(by_size(words, 45, 28, 14)),
        batch_words=round(by_size(words, 150, 250, 600)),
        learning_rate=0.006 * (0.6 if has_encoder else 1),
        weight_decay=by_size(words, 0.3, 0.3, 0.1),
    )


def _graphs(sentences: Iterable[Sentence]) -> list[tuple[list[str], Graph]]:
    return [
        ([word.form for word in sentence.words], graph)
        for sentence in sentences
        if can_parse(sentence) and LAYER.is_finished(sentence) and (graph := LAYER.graph(sentence))
    ]


def _frequent(values: Iterable[str], least: int) -> list[str]:
    return [value for value, count in Counter(values).most_common() if count >= least]


def _inventory(examples: Sequence[Example], merged: Iterable[str]) -> Inventory:
    mentions = [mention for example in examples for mention in example.mentions]
    return Inventory(
        [NOTHING, *_frequent((mention.label for mention in mentions), 2)],
        _frequent((sense_of(mention.label) for mention in mentions), 2),
        _frequent((mention.label for mention in mentions if mention.is_further), 3)[:_MOST_FURTHER_LABELS],
        list(dict.fromkeys([*_frequent((edge.role for e in examples for edge in e.edges[1:]), 1), "mod"])),
        sorted(merged),
    )


def train(course: Course) -> Trained[AmrParser]:
    if not (graphs := _graphs(course.sentences)):
        raise ParserError("No sentence has a finished AMR graph to learn from. Accept some, and train again.")
    words = sum(len(forms) for forms, _ in graphs)
    shape, schedule = configured(*defaults_for(words, bool(course.encoder)), course)
    course.report("Aligning concepts to words", 0, None)
    corpus = [Aligned(*pair, found) for pair, found in zip(graphs, align(graphs), strict=True)]
    mentioning = Mentioning(corpus)
    examples = list(map(mentioning.example, corpus))
    # Development graphs are only scored, which takes no alignment.
    every = [*examples, *(Example(forms, graph, (), ()) for forms, graph in _graphs(course.dev))]

    pretrained, report = pretrained_for(course)
    borrowed = borrowed_vectors(schedule)
    reader = WordReader(
        Vocabulary.learn((form for e in examples for form in e.forms), borrowed.words if borrowed else ()),
        Tagset.learn(kind for example in examples for kind in kinds_of(example)),
        pretrained,
    )
    lexicon = Lexicon.learn(pair for e in examples for pair in zip(e.forms, e.main_labels, strict=True))
    network = AmrNetwork(shape, reader, lexicon, _inventory(examples, mentioning.merged)).to(best_device())
    parser = AmrParser(network)
    lesson = AmrLesson(parser, every)
    network.encoder.prepare(lesson.table, words, borrowed)
    split = split_of(lesson.examples, len(examples))
    scores = fit(network, lesson, split, schedule, report)
    network.encoder.spelling.absorb_borrowed()
    return Trained(parser, scores, len(split.held_out))
