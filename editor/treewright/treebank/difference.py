"""What differs between two versions of a sentence, whether or not its words were renumbered."""

from collections.abc import Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from .constituent import Path
from .edits.enhanced import mirror_of
from .edits.phrases import editable_tree
from .edits.review import without_marks
from .sentence import Row, Sentence
from .word import BLANK, ROOT, EnhancedArc, Word

# The dependents that the extension of an enhanced relation is spelt from.
_MARKERS = ("case", "mark", "cc")


class Cell(NamedTuple):
    node: str
    column: str


def have_same_forms(first: Sequence[Row], second: Sequence[Row]) -> bool:
    """Whether the rows have the same IDs and forms, however they are annotated."""
    return [row[:2] for row in first] == [row[:2] for row in second]


def matching_ids(before: Sentence, after: Sentence) -> dict[str, str]:
    """The new ID of each old node that is still there."""
    old, new = before.nodes, after.nodes
    if [node.id for node in old] == [node.id for node in new]:
        return {ROOT: ROOT} | {node.id: node.id for node in old}
    blocks = SequenceMatcher(
        None, [n.form for n in old], [n.form for n in new], autojunk=False
    ).get_matching_blocks()
    return {ROOT: ROOT} | {old[b.a + i].id: new[b.b + i].id for b in blocks for i in range(b.size)}


def _renamed(node: Word, ids: dict[str, str]) -> Word:
    arcs = [EnhancedArc(ids.get(arc.head, "?"), arc.deprel) for arc in node.enhanced]
    renamed = node.with_cells(head=ids.get(node.head, "?" if node.head.isdecimal() else node.head))
    return renamed if arcs == node.enhanced else renamed.with_enhanced(arcs)


def _is_renumbered(before: Sentence, ids: dict[str, str]) -> bool:
    return len(ids) - 1 < len(before.nodes) or list(ids) != list(ids.values())


def changed_cells(before: Sentence, after: Sentence) -> set[Cell]:
    """The cells of `after` that say something new. Renumbering and marks do not count."""
    ids = matching_ids(before, after)
    old_by_new_id = {ids[node.id]: node for node in before.nodes if node.id in ids}
    renumbered = _is_renumbered(before, ids)
    cells: set[Cell] = set()
    for node in after.nodes:
        old = old_by_new_id.get(node.id)
        if old is None:
            cells.update(Cell(node.id, column) for column in ("form", "head"))
        elif renumbered or old != node:
            old, new = without_marks(_renamed(old, ids) if renumbered else old), without_marks(node)
            cells.update(Cell(node.id, c) for c in Word._fields[1:] if getattr(old, c) != getattr(new, c))
    return cells


def stale_arcs(before: Sentence, after: Sentence) -> set[tuple[str, EnhancedArc]]:
    """The enhanced arcs, each with its dependent, that were drawn from basic arcs which have since changed."""
    if all(node.deps in (BLANK, f"{node.head}:{node.deprel}") for node in after.nodes):
        return set()
    moved = {cell.node for cell in changed_cells(before, after) if cell.column in ("head", "deprel")}
    if not moved:
        return set()
    ids = matching_ids(before, after)
    is_renumbered = _is_renumbered(before, ids)
    old = {
        ids[node.id]: _renamed(node, ids) if is_renumbered else node
        for node in before.nodes
        if node.id in ids
    }
    versions = [word for node in moved for word in (old.get(node), after.by_id[node]) if word]
    remarked = {word.head for word in versions if word.deprel in _MARKERS}
    # A relative pronoun has no arc of its own: its antecedent stands in for it.
    governors = moved | {word.head for word in versions if word.deps != "_" and not mirror_of(word)}
    stale = set()
    for node in (node for node in after.nodes if node.deps != f"{node.head}:{node.deprel}"):
        for arc in set(node.enhanced) & set(old[node.id].enhanced if node.id in old else ()):
            if arc == mirror_of(node):
                if arc.deprel != node.deprel and node.id in remarked:
                    stale.add((node.id, arc))
            elif node.id in moved or node.head in moved or arc.head in governors:
                stale.add((node.id, arc))
    return stale


def changed_phrases(before: Sentence, after: Sentence) -> list[Path]:
    """The phrases and empty elements of `after` that `before` does not have."""
    if before.phrase_fault or after.phrase_fault:
        return []

    def described(sentence: Sentence) -> dict[Path, object]:
        nodes = ((path, node) for path, node in editable_tree(sentence).walk() if path and node.word is None)
        return {
            path: (node.label, node.text, *(sentence.words[word].form for word in node.words))
            for path, node in nodes
        }

    old = set(described(before).values())
    return [path for path, description in described(after).items() if description not in old]
