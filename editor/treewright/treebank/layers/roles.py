"""Predicates and their arguments, as PropBank has them, on the words that head them.

    1  Otters  Roles=2:ARG0,4:ARG0
    2  try     Roleset=try.01
    3  to      _
    4  swim    Roleset=swim.01|Roles=2:ARG1

An item on one word is a predicate, labelled with its sense. An item on two, the predicate and then another, is a role.
"""

import re
from collections.abc import Mapping, Sequence
from itertools import groupby

from ..errors import EditError
from ..sentence import Sentence
from ..word import id_order
from .layer import Item, Layer, Moves, Place, Tally, tally

SENSE, ROLES = "Roleset", "Roles"
#: PropBank's roles that any predicate can have.
MODIFIERS = {
    f"ARGM-{name}": meaning
    for name, meaning in {
        "TMP": "time", "LOC": "place", "MNR": "manner", "ADV": "adverbial", "MOD": "modal", "NEG": "negation",
        "DIS": "discourse", "ADJ": "adjectival", "EXT": "extent", "PRP": "purpose", "CAU": "cause", "DIR": "direction",
        "GOL": "goal", "COM": "companion", "PRD": "secondary predicate", "REC": "reciprocal", "LVB": "light verb",
        "PRR": "predicating noun", "CXN": "construction",
    }.items()
}  # fmt: skip
_IS_LABEL = re.compile(r"[^\s|,=]+").fullmatch


def predicates(items: Sequence[Item]) -> list[Item]:
    return [item for item in items if len(item.nodes) == 1]


def arguments(items: Sequence[Item], predicate: str | None = None) -> list[Item]:
    """Those of one predicate, or of all."""
    return [item for item in items if len(item.nodes) == 2 and predicate in (None, item.nodes[0])]


def labelled(sentence: Sentence, place: Place, label: str) -> Sentence:
    """Give a word a sense, or a role for a predicate. The role confirms that predicate too."""
    items = LAYER.items(sentence)
    predicate = [item for item in items if item.nodes == place[:1] != place]
    if len(place) > 1 and not predicate:
        raise EditError("A role needs a predicate. Give that word a sense first.")
    old = [item for item in items if item.nodes == place]
    return LAYER.edited(sentence, old + predicate, [Item(place, label), *predicate])


def unlabelled(sentence: Sentence, place: Place) -> Sentence:
    """Remove a role, or a predicate with all its roles."""
    return LAYER.edited(
        sentence, [item for item in LAYER.items(sentence) if item.nodes[: len(place)] == place]
    )


def _role(sentence: Sentence, node: str, entry: str) -> Item | None:
    predicate, _, label = entry.partition(":")
    is_node = predicate in sentence.by_id and "-" not in predicate
    return Item((predicate, node), label) if label and is_node else None


class Roles(Layer):
    def read(self, sentence: Sentence) -> list[Item]:
        items = []
        for node in sentence.nodes:
            if "Role" in node.misc:
                if sense := node.misc_value(SENSE):
                    items.append(Item((node.id,), sense))
                entries = (node.misc_value(ROLES) or "").split(",")
                items += filter(None, (_role(sentence, node.id, entry) for entry in entries))
        return items

    def write(self, sentence: Sentence, items: Sequence[Item]) -> Sentence:
        senses = {item.nodes[0]: item.label for item in reversed(predicates(items))}
        ordered = sorted(arguments(items), key=lambda item: (item.nodes[1], id_order(item.nodes[0])))
        roles = {
            node: ",".join(dict.fromkeys(f"{item.nodes[0]}:{item.label}" for item in own))
            for node, own in groupby(ordered, lambda item: item.nodes[1])
        }
        return sentence.with_words(
            node.with_misc(SENSE, senses.get(node.id)).with_misc(ROLES, roles.get(node.id))
            for node in sentence.nodes
            if node.id in senses or node.id in roles or "Role" in node.misc
        )

    def checked(self, sentence: Sentence, item: Item) -> Item:
        if len(item.nodes) not in (1, 2):
            raise EditError("A sense is on one word, and a role goes from one word to another.")
        if not _IS_LABEL(item.label):
            raise EditError(f"“{item.label}” cannot be a sense or a role: leave out spaces, commas, = and |.")
        return super().checked(sentence, item)

    def fits(self, sentence: Sentence, item: Item, others: Sequence[Item]) -> bool:
        return len(item.nodes) == 1 or any(other.nodes == item.nodes[:1] for other in others)

    def moved(self, item: Item, moves: Moves) -> Item | None:
        moved = super().moved(item, moves)
        has_joined_predicate = moved and len(set(moved.nodes)) < len(set(item.nodes))
        return None if has_joined_predicate else moved

    def extent(self, place: Place) -> Place:
        return place[-1:]

    def describe(self, sentence: Sentence, place: Place, items: Sequence[Item]) -> str:
        labels = " and ".join(item.label for item in items)
        if len(place) == 1:
            return labels or "no predicate"
        return f"{labels or 'no role'} of {sentence.row(place[0]).form}"

    def count(self, a: Sequence[Item], b: Sequence[Item]) -> Mapping[str, Tally]:
        return {
            name: tally(*([item[:2] for item in chosen(side)] for side in (a, b)))
            for name, chosen in (("Roles", arguments), ("Senses", predicates))
        }


LAYER = Roles("roles")
