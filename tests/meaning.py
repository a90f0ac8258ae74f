"""Small sentences with entities and roles, whose annotation is model-labelled."""

from pathlib import Path

from support import sentence
from treewright.agreement.source import Annotation, located
from treewright.treebank import Item, Treebank
from treewright.treebank.layers import entities, roles
from treewright.treebank.layers.layer import Content

ENTITIES, ROLES = entities.LAYER, roles.LAYER
OTTERS = (
    "Sea/NOUN/2/compound otters/NOUN/5/nsubj of/ADP/4/case Monterey/PROPN/2/nmod "
    "groom/VERB/0/root their/PRON/7/nmod:poss pups/NOUN/5/obj"
)


def items(spec):
    """From `1-2:animal 5:groom.01`."""
    return [Item(tuple(nodes.split("-")), label) for nodes, label in (one.split(":") for one in spec.split())]


def having(one, layer, spec):
    return layer.with_content(one, Content(tuple(layer.checked(one, item) for item in items(spec)), (), True))


def otters(mentions="1-4:animal 4-4:place 6-6:animal 6-7:animal", roles="5:groom.01 5-2:ARG0 5-7:ARG1"):
    one = sentence(OTTERS, sent_id="s1")
    one = one if mentions is None else having(one, ENTITIES, mentions)
    return one if roles is None else having(one, ROLES, roles)


def spelt(one, layer=ENTITIES):
    """The opposite of `items`, sorted, with `?` after a suggestion."""
    return " ".join(sorted(f"{'-'.join(i.nodes)}:{i.label}{'?' * i.is_suggested}" for i in layer.items(one)))


def annotation(name, sentences):
    return Annotation(name, located(Treebank(list(sentences)), Path(name)))
