"""A phrase tree's drawing: all the words on one line, and each phrase just above what it holds.

      S
 ┌────┴────┐          A phrase is at least as wide as its label, so in a continuous tree no label
 NP        VP         meets another or a line, and no lines cross.
 NNS       VBP
Otters    swim
"""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

from treewright.treebank import Sentence
from treewright.treebank.constituent import NONE, Path, unescaped
from treewright.treebank.edits.phrases import editable_tree
from treewright.treebank.phrase_layer import PHRASES

from .arcs import place_columns
from .dependencies import MARGIN, MOST_NODES, message_figure
from .figure import (
    Face,
    Figure,
    Ink,
    Line,
    Measure,
    Point,
    Rect,
    Target,
    Text,
    is_right_to_left,
    line_height,
    visible,
)
from .words import ROWS, cell_of

#: The rows that can stand under the words. A word's tag is a part of the tree.
ROWS_BELOW = tuple(row for row in ROWS if row not in ("upos", "xpos", "feats", "misc"))
_LEVEL = 38
_PADDING = 12
_GAP = 4


def name_of(path: Path) -> str:
    """What a node that is no word is called in `Figure.boxes`."""
    return "/" + "/".join(map(str, path))


def path_named(name: str) -> Path:
    return tuple(map(int, filter(None, name.split("/"))))


@dataclass(frozen=True)
class PhraseLook:
    folded: Collection[Path] = ()
    #: For each phrase, the index of the child to mark as its head.
    heads: Mapping[Path, int] = field(default_factory=dict)
    #: Phrases to flag as conflicting with the dependencies.
    flagged: Collection[Path] = ()
    #: The rows shown below the words: "lemma" or a MISC key.
    rows: Collection[str] = ()


def _with_gaps(lines: list[Line]) -> list[Line]:
    """Where a branch crosses another phrase's bar, it passes behind it, so that the two do not look joined."""
    bars = [line for line in lines if line.points[0].y == line.points[-1].y]
    broken = []
    for line in lines:
        (x, top), (other_x, bottom) = line.points[0], line.points[-1]
        if x == other_x and bottom - top > _LEVEL / 2:
            crossed = (bar.points[0].y for bar in bars if bar.points[0].x < x < bar.points[-1].x)
            for y in sorted(y for y in crossed if top + _GAP < y < bottom - _GAP):
                broken.append(line._replace(points=(Point(x, top), Point(x, y - _GAP))))
                top = y + _GAP
            line = line._replace(points=(Point(x, top), Point(x, bottom)))
        broken.append(line)
    return broken


class _Drawing:
    def __init__(self, sentence: Sentence, measure: Measure, look: PhraseLook) -> None:
        self.sentence, self.measure, self.look = sentence, measure, look
        tree = editable_tree(sentence)
        #: The nodes on show, parents first.
        self.nodes = {
            path: node
            for path, node in tree.walk()
            if not any(path[:n] in look.folded for n in range(len(path)))
        }
        ends = [path for path, node in self.nodes.items() if not node.children or path in look.folded]
        places, last = {}, -1.0
        for path in ends:
            last = places[path] = min(self.nodes[path].words, default=last + 1e-6)
        #: The nodes that stand on the bottom line, in the order of the words.
        self.ends = sorted(ends, key=places.__getitem__)
        self.extent = {path: (column, column) for column, path in enumerate(self.ends)}
        for path in reversed(self.nodes):
            if path not in self.extent:
                below = [self.extent[child] for child in self.children(path)]
                self.extent[path] = min(first for first, _ in below), max(last for _, last in below)
        #: The columns over which each label stands. They are the node's own, so no other's branch runs through it.
        self.stand = self.extent if tree.words == tuple(sorted(tree.words)) else self._middle_runs()
        self.rows = [row for row in look.rows if any(cell_of(word, row) != "_" for word in sentence.words)]

    def _middle_runs(self) -> dict[Path, tuple[int, int]]:
        """Of each node's runs of neighbouring columns, the one nearest to its middle."""
        runs = {path: [self.extent[path]] for path in self.ends}
        for path in (path for path in reversed(self.nodes) if path not in runs):
            own = runs[path] = []
            for first, last in sorted(run for child in self.children(path) for run in runs[child]):
                own.append((own.pop()[0], last) if own and own[-1][1] + 1 == first else (first, last))
        return {
            path: min(runs[path], key=lambda run: max(2 * run[0] - first - last, first + last - 2 * run[1]))
            for path, (first, last) in self.extent.items()
        }

    def children(self, path: Path) -> list[Path]:
        return (
            []
            if path in self.look.folded
            else [(*path, index) for index in range(len(self.nodes[path].children))]
        )

    def label(self, path: Path) -> Text:
        node, unplaced = self.nodes[path], Rect(0, 0, 0, 0)
        words = visible(node.label, 40) or "·"
        if node.word is not None:
            is_suggested = "xpos" in self.sentence.suggested[node.word]
            return Text(
                unplaced,
                words,
                Face.TAG,
                Ink.MUTED,
                Target(self.sentence.words[node.word].id, "xpos"),
                is_dashed=is_suggested,
            )
        target = Target(name_of(path), PHRASES)
        if not path or node.label == NONE or (node.is_leaf and node.label in ("ID", "CODE")):
            return Text(unplaced, words, Face.TAG, Ink.MUTED, target)
        is_flagged = path in self.look.flagged
        ink = Ink.WARNING if is_flagged else Ink.MUTED if node.is_suggested else Ink.TEXT
        return Text(
            unplaced,
            words + " ⚠" * is_flagged,
            Face.SUGGESTED_LABEL if node.is_suggested else Face.PHRASE,
            ink,
            target,
            True,
        )

    def below(self, path: Path) -> list[Text]:
        """What stands under a node of the bottom line."""
        node, unplaced = self.nodes[path], Rect(0, 0, 0, 0)
        if node.word is None:
            forms = " ".join(self.sentence.words[word].form for word in sorted(node.words)) or unescaped(
                node.text or ""
            )
            return [
                Text(
                    unplaced,
                    visible(forms, 28),
                    Face.SUGGESTED_LABEL,
                    Ink.TEXT if node.words else Ink.ENHANCED,
                    Target(name_of(path), PHRASES),
                )
            ]
        word = self.sentence.words[node.word]
        texts = [Text(unplaced, visible(word.form), Face.FORM, Ink.TEXT, Target(word.id, "form"))]
        for row in self.rows:
            value, is_suggested = cell_of(word, row), row in self.sentence.suggested[node.word]
            shown = "" if value == "_" else visible(value, 40)
            texts.append(
                Text(unplaced, shown, Face.DETAIL, Ink.MUTED, Target(word.id, row), is_dashed=is_suggested)
            )
        return texts

    def width(self, text: Text) -> float:
        return self.measure(text.text, text.face) + _PADDING

    def column_widths(self) -> list[float]:
        widths = [max(map(self.width, self.below(path))) for path in self.ends]
        for path in reversed(self.nodes):
            first, last = self.stand[path]
            if (lacking := self.width(self.label(path)) - sum(widths[first : last + 1])) > 0:
                widths[first : last + 1] = [
                    width + lacking / (last - first + 1) for width in widths[first : last + 1]
                ]
        return widths

    def heights(self) -> dict[Path, int]:
        """A phrase stands one above its highest child, or higher if a discontinuous one is in the way."""
        heights: dict[Path, int] = {}
        taken: dict[int, list[tuple[int, int]]] = {}
        for path, node in reversed(self.nodes.items()):
            if not node.is_leaf:
                height = 1 + max((heights.get(child, 0) for child in self.children(path)), default=0)
                first, last = self.extent[path]
                while any(first <= stop and start <= last for start, stop in taken.get(height, ())):
                    height += 1
                heights[path] = height
                taken.setdefault(height, []).append((first, last))
        return heights

    def figure(self) -> Figure:
        widths, heights = self.column_widths(), self.heights()
        centres = place_columns(widths, [], 0, MARGIN)
        bottom = MARGIN + heights[()] * _LEVEL
        figure = Figure(centres[-1] + widths[-1] / 2 + MARGIN, bottom, bottom)
        places: dict[Path, Rect] = {}
        for path in reversed(self.nodes):
            label, (first, last), children = self.label(path), self.stand[path], self.children(path)
            xs = [places[child].centre.x for child in children] or [centres[first]]
            half = self.width(label) / 2
            x = min(
                max((min(xs) + max(xs)) / 2, centres[first] - widths[first] / 2 + half),
                centres[last] + widths[last] / 2 - half,
            )
            top = bottom - heights.get(path, 0) * _LEVEL
            rect = places[path] = Rect.around(x, top, 2 * half - 4, line_height(label.face))
            figure.texts.append(label._replace(rect=rect))
            assert label.target is not None
            figure.boxes[label.target.node] = rect
            if children:
                self._draw_branches(figure, path, rect, [places[child] for child in children])
            else:
                self._draw_end(figure, path, rect, widths[first], bottom)
        figure.height += MARGIN
        if self.stand is not self.extent:
            figure.lines = _with_gaps(figure.lines)
        return figure

    def _draw_branches(self, figure: Figure, path: Path, rect: Rect, children: list[Rect]) -> None:
        node, x, bar = self.nodes[path], rect.centre.x, rect.y + _LEVEL - 10
        xs = [x, *(child.centre.x for child in children)]
        strokes = [(Point(x, rect.bottom), Point(x, bar)), (Point(min(xs), bar), Point(max(xs), bar))]
        strokes += [(Point(child.centre.x, bar), Point(child.centre.x, child.y)) for child in children]
        head = self.look.heads.get(path, -9) + 2 if len(children) > 1 and path else None
        ink = Ink.MUTED if node.is_suggested or not path else Ink.TEXT
        for number, stroke in enumerate(strokes):
            if stroke[0] != stroke[1]:
                figure.lines.append(
                    Line(stroke, ink, Target(name_of(path), PHRASES), node.is_suggested, number == head)
                )

    def _draw_end(self, figure: Figure, path: Path, rect: Rect, width: float, bottom: float) -> None:
        node, x = self.nodes[path], rect.centre.x
        top = bottom + line_height(Face.TAG)
        if node.children:
            # A folded phrase has a roof over its words.
            left, right = Point(x - width / 2 + 6, top), Point(x + width / 2 - 6, top)
            for stroke in (
                (Point(x, rect.bottom), Point(x, bottom)),
                (Point(x, bottom), left),
                (Point(x, bottom), right),
                (left, right),
            ):
                figure.lines.append(Line(stroke, Ink.TEXT, is_dashed=node.is_suggested))
        for text in self.below(path):
            height = line_height(Face.FORM if top == bottom + line_height(Face.TAG) else text.face)
            own = line_height(text.face)
            if text.text:
                figure.texts.append(
                    text._replace(rect=Rect.around(x, top + (height - own) / 2, self.width(text) - 4, own))
                )
            top += height
        figure.height = max(figure.height, top)
        if node.is_leaf:
            name = name_of(path) if node.word is None else self.sentence.words[node.word].id
            figure.boxes[name] = Rect.around(x, bottom, width - 2, top - bottom + 2)


def draw_phrases(sentence: Sentence, measure: Measure, look: PhraseLook | None = None) -> Figure:
    if sentence.phrase_fault:
        return message_figure(f"This tree {sentence.phrase_fault}. Mend it in the Source view.", measure)
    if len(sentence.words) > MOST_NODES:
        return message_figure(
            f"Sentences of over {MOST_NODES:,} words are not drawn. Use the Source view.", measure
        )
    figure = _Drawing(sentence, measure, look or PhraseLook()).figure()
    return figure.mirrored() if is_right_to_left(word.form for word in sentence.words) else figure
