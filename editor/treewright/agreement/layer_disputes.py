"""Where annotators differ in a layer of meaning. Each place that anyone labelled is one question."""

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from treewright.treebank import Sentence
from treewright.treebank.layers.layer import Content, Item, Layer, Moves, Place


class Answer(NamedTuple):
    items: tuple[Item, ...]
    annotators: tuple[str, ...]


def answers_in(layer: Layer, moves: Mapping[str, Moves]) -> dict[Place, list[Answer]]:
    """For each place, the distinct answers of those who finished the layer. `moves` leads from their versions."""
    opinions: dict[str, dict[Place, list[Item]]] = {}
    for name, own in moves.items():
        if (content := layer.followed(own)).is_finished:
            opinions[name] = {}
            for item in content.items:
                opinions[name].setdefault(item.nodes, []).append(item)
    found = {}
    for place in dict.fromkeys(place for own in opinions.values() for place in own):
        distinct: dict[object, Answer] = {}
        for name, places in opinions.items():
            items = tuple(places.get(place, ()))
            key = frozenset(Counter(map(layer.answer, items)).items())
            known = distinct.get(key, Answer(items, ()))
            distinct[key] = known._replace(annotators=(*known.annotators, name))
        found[place] = list(distinct.values())
    return found


def opened(layer: Layer, sentence: Sentence, answers: Mapping[Place, list[Answer]]) -> Sentence:
    """With what all agree on confirmed, and the first annotator's other answers as suggestions."""
    items = [layer.with_mark(item, len(found) > 1) for found in answers.values() for item in found[0].items]
    is_agreed = all(len(found) == 1 for found in answers.values())
    if not is_agreed and not items:
        # Something has to mark the layer as open.
        items = [layer.with_mark(item, True) for item in next(iter(answers.values()))[1].items]
    return layer.with_content(sentence, Content(tuple(items), (), is_agreed))


def open_places(layer: Layer, sentence: Sentence, answers: Mapping[Place, list[Answer]]) -> Iterator[Place]:
    content = layer.content(sentence)
    decided = {*content.rejected, *(item.nodes for item in content.confirmed)}
    if not content.is_finished:
        yield from (place for place, found in answers.items() if len(found) > 1 and place not in decided)


def with_answer(layer: Layer, sentence: Sentence, place: Place, items: tuple[Item, ...]) -> Sentence:
    content = layer.content(sentence)
    kept = tuple(item for item in content.items if item.nodes != place)
    return layer.with_content(sentence, Content(kept + items, content.rejected + (place,) * (not items)))
