"""What is wrong with a sentence's AMR graph."""

import re
from collections.abc import Iterator

from treewright.formats.amr import line_in_block
from treewright.treebank import Sentence
from treewright.treebank.amr.penman import PenmanError, read_penman, written
from treewright.treebank.layers.amr import GRAPH, LAYER

from .problem import Problem, Repair, Severity, comment_line

GRAPHS = "AMR graphs"
_VARIABLE = re.compile(r"[a-z][0-9]*")


def with_variables_apart(sentence: Sentence) -> Sentence:
    """References go on meaning the first definition."""
    try:
        return sentence.with_meta(GRAPH, written(read_penman(sentence.meta(GRAPH) or "", renames=True).graph))
    except PenmanError:
        return sentence


def amr_problems(sentence: Sentence) -> Iterator[Problem]:
    def problem(severity: Severity, message: str, offset: int, repair: Repair | None = None) -> Problem:
        line = line_in_block(sentence, offset) if sentence.spelling.source else comment_line(sentence, GRAPH)
        return Problem(severity, message, (line,), (), repair, GRAPHS)

    try:
        graph, offsets = read_penman(sentence.meta(GRAPH) or "")
    except PenmanError as fault:
        if LAYER.items(sentence):
            renaming = Repair("Rename the second", with_variables_apart)
            is_mended = renaming.apply(sentence) != sentence
            yield problem(Severity.ERROR, str(fault), fault.offset, renaming if is_mended else None)
        return
    for place, branch in enumerate(graph.branches):
        if graph.is_constant(place) and _VARIABLE.fullmatch(branch.target):
            message = f"The graph does not define {branch.target}, so it counts as a constant."
            yield problem(Severity.WARNING, message, offsets[place])
        if (last := max((*branch.words, *branch.role_words), default=-1)) >= len(sentence.words):
            message = f"{graph.value(place)} is aligned to e.{last}, but the last word is e.{len(sentence.words) - 1}."
            yield problem(Severity.WARNING, message, offsets[place])
