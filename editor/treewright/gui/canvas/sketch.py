"""A sentence drawn for comparing with another version of it."""

from treewright.drawing.dependencies import Look, draw_dependencies
from treewright.drawing.figure import Figure
from treewright.drawing.phrases import draw_phrases, name_of
from treewright.drawing.words import DEFAULT_ROWS
from treewright.treebank import Sentence
from treewright.treebank.difference import changed_cells, changed_phrases
from treewright.treebank.phrase_layer import PHRASES, TREE

from .painting import measure


def sketch(
    sentence: Sentence, other: Sentence | None, shows_phrases: bool = False
) -> tuple[Figure, set[tuple[str, str]]]:
    """The layer in which the two differ, and the parts of it to light up."""
    cells = changed_cells(other, sentence) if other else set()
    has_arcs = any(head is not None for head in sentence.heads)
    is_same_tree = other is None or other.meta(TREE) == sentence.meta(TREE)
    if shows_phrases or (
        sentence.meta(TREE) and not (has_arcs and (is_same_tree or any(c.column != "xpos" for c in cells)))
    ):
        paths = changed_phrases(other, sentence) if other else ()
        return draw_phrases(sentence, measure), {*cells, *((name_of(path), PHRASES) for path in paths)}
    return draw_dependencies(sentence, measure, Look(DEFAULT_ROWS | {cell.column for cell in cells})), {
        *cells
    }
