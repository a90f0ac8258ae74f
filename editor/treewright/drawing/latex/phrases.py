"""A phrase figure for the package forest.

Forest lays out a continuous tree by itself. It cannot cross branches, so a discontinuous tree has its nodes
pinned and its branches drawn where our own layout has them.
"""

from collections import defaultdict
from collections.abc import Iterator

from treewright.treebank.constituent import Constituent, Path
from treewright.treebank.edits.phrases import editable_tree

from ..figure import Face, Line, Text
from ..phrases import name_of
from ..plates import Plate
from .text import ems, escaped, styled

_FREE = "for tree={parent anchor=south, child anchor=north, inner sep=0.15em, l sep=0.9em, l=0, s sep=0.5em}"
_PINNED = "for tree={no edge, inner sep=0}"


class _Forest:
    def __init__(self, plate: Plate) -> None:
        self.figure, self.words = plate.figure, plate.sentence.words
        self.tree = editable_tree(plate.sentence)
        self.is_pinned = list(self.tree.words) != sorted(self.tree.words)
        #: For each node its label, and then what stands under it.
        self.texts: defaultdict[str, list[Text]] = defaultdict(list)
        for text in sorted(self.figure.texts, key=lambda text: text.rect.y):
            if text.target:
                self.texts[text.target.node].append(text)
        self.rows = sorted({text.rect.y for text in self.figure.texts if text.face is Face.DETAIL})

    def _place(self, text: Text) -> list[str]:
        x, y = ems(text.rect.centre.x), ems(-text.baseline)
        return [f"before drawing tree={{x={x}, y={y}}}"] * self.is_pinned

    def _label(self, label: Text) -> str:
        """Pinned labels have only the room that the canvas's small type needs."""
        if self.is_pinned:
            return styled(label) if label.face is Face.TAG else rf"\footnotesize {styled(label)}"
        return escaped(label.text) if label.face is Face.TAG and not label.is_dashed else styled(label)

    def _end(self, node: Constituent, first: Text, *under: Text) -> str:
        cells = {text.rect.y: styled(text) for text in under}
        lines = [styled(first), *(cells.get(row, "{}") for row in self.rows if under)]
        options = ["tier=words", *["align=center"] * bool(under), *self._place(first)]
        options += ["roof"] * (bool(node.children) and not self.is_pinned)
        content = r"\\[-0.2em]".join(lines)
        return f"[{{{content}}}, {', '.join(options)}]"

    def lines(self, path: Path, is_suggested: bool = False) -> Iterator[str]:
        node = self.tree.at(path)
        label, *below = self.texts[name_of(path) if node.word is None else self.words[node.word].id]
        options = self._place(label) or ["edge=dashed"] * is_suggested
        opening = "[" + ", ".join([f"{{{self._label(label)}}}", *options])
        if below:
            yield f"{opening} {self._end(node, *below)}]"
            return
        yield opening
        for index in range(len(node.children))[:: -1 if self.figure.is_right_to_left else 1]:
            yield from (f"  {line}" for line in self.lines((*path, index), node.is_suggested))
        yield "]"


def _stroke(line: Line) -> str:
    points = " -- ".join(f"({ems(x)}, {ems(-y)})" for x, y in line.points)
    return rf"\draw[line cap=rect{', dashed' * line.is_dashed}] {points};"


def forest_environment(plate: Plate) -> str:
    forest = _Forest(plate)
    lines = [*forest.lines(() if name_of(()) in plate.figure.boxes else (0,))]
    lines = [_PINNED, *lines, *map(_stroke, plate.figure.lines)] if forest.is_pinned else [_FREE, *lines]
    body = "".join(f"  {line}\n" for line in lines)
    return f"\\begin{{forest}}\n{body}\\end{{forest}}"
