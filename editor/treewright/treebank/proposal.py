"""What a parser says about a sentence. A parser changes nothing: the host decides what to take."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from .constituent import Phrase
from .layers.layer import Item


@dataclass(frozen=True)
class Proposal:
    """One value per word in each column that the parser fills, and None for the other columns."""

    #: Positions, counting the words from 1, with 0 for the root. They must form one tree.
    head: Sequence[int] | None = None
    deprel: Sequence[str] | None = None
    upos: Sequence[str] | None = None
    xpos: Sequence[str] | None = None
    feats: Sequence[str] | None = None
    lemma: Sequence[str] | None = None
    #: For a phrase parser: brackets that do not cross, without the outermost wrapper. Of those over the same
    #: words, the higher comes first. The words' tags go in `xpos`.
    phrases: Sequence[Phrase] | None = None
    #: For a parser of a layer of meaning: its items, by the layer's name.
    items: Mapping[str, Sequence[Item]] = field(default_factory=dict)
    #: Shown to the user, such as why the sentence was left alone.
    note: str = ""


class TextToken(NamedTuple):
    """A token that a splitter found in raw text."""

    #: Exactly as the text spells it.
    form: str
    #: The words of a multiword token, such as `de` and `le` for `du`; empty for an ordinary token.
    words: tuple[str, ...] = ()


class Arc(NamedTuple):
    """A dependency between two positions."""

    head: int
    dependent: int
    deprel: str


class DerivationStep(NamedTuple):
    """A state of a transition parser, and what it did next. The last step's action is empty."""

    #: Positions, with the top of the stack last; 0 is the root.
    stack: tuple[int, ...]
    buffer: tuple[int, ...]
    arcs: tuple[Arc, ...]
    action: str
