"""One row of a sentence: a word (ID `3`), a multiword token (`3-4`) or an empty node (`3.1`).

Every cell is the text that the file holds, `_` for blank, so a wrong value survives until it is mended.
"""

from collections.abc import Iterable
from typing import NamedTuple, Self

BLANK = "_"
ROOT = "0"
COLUMNS = ("id", "form", "lemma", "upos", "xpos", "feats", "head", "deprel", "deps", "misc")
#: The columns that a parser can suggest.
ANNOTATIONS = ("lemma", "upos", "xpos", "feats", "head", "deprel")


def is_blank(cell: str) -> bool:
    """Whether a cell says nothing. An empty cell is wrong CoNLL-U, but it says no more than `_`."""
    return cell == BLANK or not cell


def split_items(cell: str) -> list[str]:
    """The `|`-separated items of a FEATS, DEPS or MISC cell. Joining them gives the cell back."""
    return [] if is_blank(cell) else cell.split("|")


def join_items(items: Iterable[str]) -> str:
    return "|".join(items) or BLANK


def id_order(node: str) -> tuple[int, ...]:
    """A sort key under which 8.10 follows 8.9, and anything that is not an ID comes last."""
    return tuple(int(part) if part.isdecimal() and len(part) < 10 else 10**10 for part in node.split("."))


class EnhancedArc(NamedTuple):
    head: str
    deprel: str


class Word(NamedTuple):
    id: str
    form: str
    lemma: str = BLANK
    upos: str = BLANK
    xpos: str = BLANK
    feats: str = BLANK
    head: str = BLANK
    deprel: str = BLANK
    deps: str = BLANK
    misc: str = BLANK
    #: Cells beyond the ten of CoNLL-U.
    extra: tuple[str, ...] = ()

    @property
    def is_range(self) -> bool:
        return "-" in self.id

    @property
    def is_empty_node(self) -> bool:
        return "." in self.id

    @property
    def is_word(self) -> bool:
        return self.id.isdecimal()

    @property
    def cells(self) -> tuple[str, ...]:
        return (*self[:10], *self.extra)

    def cell(self, column: str) -> str:
        value: str = getattr(self, column)
        return value

    def with_cells(self, **cells: str) -> Self:
        return self._replace(**cells)  # type: ignore[arg-type]

    def misc_value(self, key: str) -> str | None:
        """The first value of `key` in MISC."""
        prefix = key + "="
        if prefix in self.misc:
            for item in self.misc.split("|"):
                if item.startswith(prefix):
                    return item[len(prefix) :]
        return None

    def with_misc(self, key: str, value: str | None) -> Self:
        """Set `key` where it stands, or at the end; None removes it. The rest of MISC keeps its spelling."""
        if self.misc_value(key) == value:
            return self
        items = split_items(self.misc)
        place = next((i for i, item in enumerate(items) if item.startswith(key + "=")), len(items))
        items[place : place + 1] = [] if value is None else [f"{key}={value}"]
        return self._replace(misc=join_items(items))

    @property
    def space_after(self) -> bool:
        return self.misc_value("SpaceAfter") != "No"

    def with_space_after(self, space: bool) -> Self:
        return self.with_misc("SpaceAfter", None if space else "No")

    @property
    def enhanced(self) -> list[EnhancedArc]:
        """The incoming arcs of the enhanced graph."""
        return [EnhancedArc(*item.partition(":")[::2]) for item in split_items(self.deps)]

    def with_enhanced(self, arcs: Iterable[EnhancedArc]) -> Self:
        ordered = sorted(set(arcs), key=lambda arc: (id_order(arc.head), arc.deprel))
        return self._replace(deps=join_items(":".join(filter(None, arc)) for arc in ordered))
