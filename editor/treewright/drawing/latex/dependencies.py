"""A dependency figure for the package tikz-dependency."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

from ..figure import Figure, Line, Text
from ..plates import Plate
from .text import ems, escaped, styled

#: LaTeX's labels are lower than the canvas's, so its arcs can stand closer.
_FLATTER = 0.8
#: From the middle of a word to its top, in pixels.
_HALF_A_WORD = 11
_BRACKET = 26


def _grid(figure: Figure, nodes: list[str]) -> list[str]:
    """The lines of the words and of each row under them."""
    rows: defaultdict[float, dict[str, Text]] = defaultdict(dict)
    for text in figure.texts:
        if text.target and not text.is_label and text.target.node in nodes:
            rows[round(text.rect.y, 1)][text.target.node] = text
    boxes = [figure.boxes[node] for node in nodes]
    # Where a label needs more room than the words under it give.
    gaps = [rf" \&[{ems(right.x - left.right + 4)}] " for left, right in pairwise(boxes)]
    lines = []
    for number, (_, row) in enumerate(sorted(rows.items())):
        cells = [styled(row[node]) if node in row else "{}" for node in nodes]
        between = [r" \& "] * len(gaps) if number else gaps
        lines.append("".join(cell + gap for cell, gap in zip(cells, [*between, r" \\"], strict=True)))
    return lines


def _edge(line: Line, label: Text, head: int | None, dependent: int, has_brackets: bool) -> str:
    foot, level = line.points[-1].y, line.points[-2].y
    is_below, height = level > foot, abs(level - foot) * _FLATTER
    options = ["edge below"] * is_below + ["edge style={dashed}"] * line.is_dashed
    if is_below and has_brackets:
        options.append(f"edge vertical padding={ems(_BRACKET)}")
    if head is None:
        # A root edge is four units long, from the middle of its word.
        length = height + _HALF_A_WORD + _BRACKET * (is_below and has_brackets)
        options.append(f"edge unit distance={ems(length / 4)}")
        return rf"\deproot[{', '.join(options)}]{{{dependent}}}{{{styled(label)}}}"
    options.append(f"edge height={ems(height)}")
    return rf"\depedge[{', '.join(options)}]{{{head}}}{{{dependent}}}{{{styled(label)}}}"


def _body(plate: Plate) -> Iterator[str]:
    figure, sentence = plate.figure, plate.sentence
    nodes = sorted((node.id for node in sentence.nodes), key=figure.boxes.__getitem__)
    column = {node: number for number, node in enumerate(nodes, 1)}
    grid = _grid(figure, nodes)
    yield r"\begin{deptext}[row sep=-0.1em]"
    yield from (f"  {line}" for line in grid)
    yield r"\end{deptext}"
    multiwords = [token for token in sentence.tokens if token.row.is_range]
    for row, words in multiwords:
        ends = sorted(column[word.id] for word in (words[0], words[-1]))
        left, right = (rf"\wordref{{{len(grid)}}}{{{end}}}" for end in ends)
        form = next(text.text for text in figure.texts if text.target and text.target.node == row.id)
        yield (
            rf"\draw[gray] ([xshift=-0.5em]{left}.south) -- ++(0,-0.3em) -| ([xshift=0.5em]{right}.south) "
            rf"node[pos=0.25, below, inner sep=0.2em, black, scale=0.8] {{{escaped(form)}}};"
        )
    labels = {text.target: text for text in figure.texts if text.is_label}
    for line in figure.lines:
        if target := line.target:
            head = (target.arc or sentence.row(target.node)).head
            start = column[head] if len(line.points) > 2 else None
            yield _edge(line, labels[target], start, column[target.node], bool(multiwords))


def dependency_environment(plate: Plate) -> str:
    body = "".join(f"  {line}\n" for line in _body(plate))
    return f"\\begin{{dependency}}[label style={{draw=none}}, edge slant=1pt]\n{body}\\end{{dependency}}"
