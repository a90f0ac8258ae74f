"""PENMAN notation, read strictly and with the place of everything in the text, and written.

The `penman` library gives no places for what it reads, and passes over a repeated variable, a missing concept
and anything after the last bracket.

>>> print(written(read_penman('(s / swim-01 :ARG0 (o / otter~e.0) :polarity -)').graph, indent=2))
(s / swim-01
  :ARG0 (o / otter~e.0)
  :polarity -)
"""

import re
from collections.abc import Callable
from typing import NamedTuple

from ..errors import EditError
from .graph import Branch, Graph, free_variable

MOST_BRANCHES = 2000
#: As the AMR bank does it.
INDENT = 6
_DEEPEST_INDENT = 40
#: A variable, a concept, a role without its colon, or a constant that needs no quotation marks.
SYMBOL = re.compile(r'[^\s"()/:~]+')
STRING = re.compile(r'"(?:[^"\\\n]|\\.)*"')
_VALUE = rf"(?>{SYMBOL.pattern}|{STRING.pattern})"
_WORDS = r"(?:~(?:[a-z]\.?)?([0-9]{1,9}(?:,[0-9]{1,9})*+)(?![^\s():])|(?!~))"
# A role, the opening of a node, a concept or another value, and the brackets that it closes.
_BRANCH = re.compile(
    rf"(?::({SYMBOL.pattern}+){_WORDS}\s*)?(?:\(\s*({SYMBOL.pattern}+)\s*/\s*)?({_VALUE}){_WORDS}([\s)]*)"
)
_TOKEN = re.compile(rf"(?P<text>[()/]|:{SYMBOL.pattern}+|{_VALUE}|\Z){_WORDS}?|(?P<stray>\S)")
_STRAY_CAUSES = {
    '"': "has a quotation mark that is not closed on its line",
    ":": "has a colon with no role after it",
    "~": "has an alignment that is not of the form ~e.3",
}


class PenmanError(EditError):
    """`cause` goes on from "The graph", and `offset` is the character at which it went wrong."""

    def __init__(self, cause: str, offset: int) -> None:
        super().__init__(cause, offset)
        self.cause, self.offset = cause, offset

    def __str__(self) -> str:
        return f"The graph {self.cause}."


class Reading(NamedTuple):
    graph: Graph
    #: The character at which each branch starts.
    offsets: list[int]


def _fault(text: str, offset: int, is_top: bool) -> PenmanError:
    """Why no branch begins at `offset`, found token by token."""
    tokens = _TOKEN.finditer(text.rstrip(), offset)

    def take(wanted: str, fits: Callable[[str], object]) -> str:
        token = next(tokens)
        if token["stray"]:
            raise PenmanError(_STRAY_CAUSES[token["stray"]], token.start())
        if not fits(found := token["text"]):
            raise PenmanError(
                f"{f'has {found[:30]}' if found else 'ends'} where {wanted} should be", token.start()
            )
        if text.startswith("~", token.end()):
            raise PenmanError(_STRAY_CAUSES["~"], token.end())
        return found

    def is_value(token: str) -> bool:
        return token[:1] not in "()/:"

    try:
        if is_top:
            take("(", "(".__eq__)
        else:
            role = take("a role or )", lambda token: token.startswith(":"))
            take(f"the value of {role}", lambda token: token == "(" or is_value(token))
        variable = take("a variable", SYMBOL.fullmatch)
        take(f"the / after {variable}", "/".__eq__)
        take(f"the concept of {variable}", is_value)
    except PenmanError as error:
        return error
    return PenmanError("has an alignment on a variable or a bracket, instead of on the concept", offset)


def _numbers(words: str | None) -> tuple[int, ...]:
    return tuple(map(int, words.split(","))) if words else ()


def read_penman(text: str, renames: bool = False) -> Reading:
    """With `renames`, a variable that is defined again gets a new name there, instead of being refused."""
    branches: list[Branch] = []
    offsets, open_nodes, defined = [], [""], set[str]()
    offset, end = len(text) - len(text.lstrip()), len(text.rstrip())
    while not branches or len(open_nodes) > 1:
        if branches and offset >= end:
            missing = len(open_nodes) - 1
            raise PenmanError(f"lacks {'one' if missing == 1 else missing} )", end)
        if len(branches) == MOST_BRANCHES:
            raise PenmanError(f"has more than {MOST_BRANCHES:,} concepts and relations", offset)
        found = _BRANCH.match(text, offset)
        if not found or not (found[1] if branches else found[3] and not found[1]):
            raise _fault(text, offset, not branches)
        role, role_words, variable, value, words, closing = found.groups()
        if variable in defined:
            if not renames:
                raise PenmanError(f"defines the variable {variable} twice", found.start(3))
            variable = free_variable(value, {*defined, *SYMBOL.findall(text)})
        target, concept = (variable, value) if variable else (value, "")
        branches.append(
            Branch(open_nodes[-1], role or "", target, concept, _numbers(words), _numbers(role_words))
        )
        offsets.append(offset)
        if variable:
            defined.add(variable)
            open_nodes.append(variable)
        if (closed := closing.count(")")) >= len(open_nodes):
            raise PenmanError("has one ) too many", text.rindex(")", 0, found.end()))
        del open_nodes[len(open_nodes) - closed :]
        offset = found.end()
    if offset < end:
        raise PenmanError(f"is followed by {text[offset:].split()[0][:30]}", offset)
    return Reading(Graph(tuple(branches)), offsets)


def _aligned(text: str, words: tuple[int, ...]) -> str:
    return f"{text}~e.{','.join(map(str, words))}" if words else text


def written(graph: Graph, indent: int | None = None, is_compact: bool = True) -> str:
    """On one line, or with `indent`, a line for each branch. If compact, a node's first constants share its line."""
    parts, is_after_concept = [], False
    next_depths = [*graph.depths[1:], 0]
    for place, (branch, depth) in enumerate(zip(graph.branches, graph.depths, strict=True)):
        is_inline = is_compact and is_after_concept and graph.is_constant(place)
        if branch.parent:
            parts += [" " if indent is None or is_inline else _new_line(indent, depth)]
            parts += [_aligned(":" + branch.role, branch.role_words), " "]
        value = f"({branch.target} / {branch.concept}" if branch.concept else branch.target
        closed = depth + bool(branch.concept) - next_depths[place]
        parts += [_aligned(value, branch.words), ")" * closed]
        is_after_concept = not closed and (is_inline or bool(branch.concept))
    return "".join(parts)


def _new_line(indent: int, depth: int) -> str:
    return "\n" + " " * (indent * min(depth, _DEEPEST_INDENT))


def on_one_line(text: str) -> str:
    """A graph's text, readable or not, as a comment can hold it."""
    return " ".join(filter(None, map(str.strip, text.splitlines())))


def on_many_lines(text: str, indent: int) -> str:
    """For a text that cannot be read: each role on a line, indented by the brackets that are open."""
    parts, depth = [], 0
    for part in re.split(rf"({STRING.pattern}|[()]| :)", text):
        depth += (part == "(") - (part == ")")
        parts.append(_new_line(indent, depth) + ":" if part == " :" else part)
    return "".join(parts)
