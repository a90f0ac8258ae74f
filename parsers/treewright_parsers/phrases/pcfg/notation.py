"""Grammars in NLTK's text notation, with or without probabilities.

%start S                      # or else the first rule's left side
S -> NP VP
VP -> V [0.3] | V NP [0.7]
NP -> 'otters' | "Kim's" N
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from treewright.treebank import ParserError

from .grammar import Production, Terminal

_SYMBOL = r"[\w/](?:(?!->)[\w/^<>-])*"
_TOKEN = re.compile(
    rf"""\s*(?:(?P<symbol>{_SYMBOL})|(?P<word>"[^"]*"|'[^']*')|\[(?P<weight>[0-9]+\.?[0-9]*|\.[0-9]+)\]"""
    r"|(?P<bar>\|)|(?P<comment>#.*)|(?P<other>\S.*))"
)
_LEFT_SIDE = re.compile(rf"({_SYMBOL})\s*->")
_START = re.compile(rf"%\s*start\s+({_SYMBOL})\s*(#.*)?")
_NO_WEIGHT = -1.0


def _statements(text: str) -> Iterator[tuple[int, str]]:
    """Each with the number of its last line: a backslash continues one."""
    begun = ""
    for number, line in enumerate([*text.split("\n"), ""], 1):
        statement = begun + line.strip()
        begun = statement[:-1] + " " if statement.endswith("\\") and not statement.startswith("#") else ""
        if statement and not begun and not statement.startswith("#"):
            yield number, statement


def _productions(statement: str) -> Iterator[Production]:
    if not (left := _LEFT_SIDE.match(statement)):
        raise ValueError("a rule begins with a symbol and an arrow, as in S -> NP VP")
    children: list[str | Terminal] = []
    weight = _NO_WEIGHT
    for token in _TOKEN.finditer(statement, left.end()):
        if token["symbol"]:
            children.append(token["symbol"])
        elif token["word"]:
            children.append(Terminal(token["word"][1:-1]))
        elif token["weight"] and float(token["weight"]) < float("inf"):
            weight = float(token["weight"])
        elif token["bar"]:
            yield Production(left[1], tuple(children), weight)
            children, weight = [], _NO_WEIGHT
        elif not token["comment"]:
            raise ValueError(
                f"“{token[0].strip()[:30]}” is not a symbol, a word in quotes or a [probability]"
            )
    yield Production(left[1], tuple(children), weight)


def read_productions(text: str, source: str = "The grammar") -> list[Production]:
    """The rules, the start symbol's first. Each symbol's weights are scaled to sum to 1, or are equal."""
    rules: list[Production] = []
    is_weighted: dict[str, bool] = {}
    start = None
    for number, statement in _statements(text):
        try:
            if directive := _START.fullmatch(statement):
                start = directive[1]
                continue
            for rule in _productions(statement):
                if is_weighted.setdefault(rule.parent, rule.probability >= 0) != (rule.probability >= 0):
                    raise ValueError(f"give a probability to every rule of {rule.parent}, or to none")
                rules.append(rule)
        except ValueError as error:
            raise ParserError(f"{source}, line {number}: {error}.") from None
    start = start or next(iter(is_weighted), None)
    totals: dict[str, float] = defaultdict(float)
    for rule in rules:
        totals[rule.parent] += abs(rule.probability)
    if start is None or not totals[start]:
        raise ParserError(
            f"{source} has no rule for {start or 'a start symbol'}. Write one such as S -> NP VP."
        )
    return [
        Production(parent, children, abs(weight) / totals[parent])
        for parent, children, weight in sorted(rules, key=lambda rule: rule.parent != start)
        if weight
    ]


def _written(child: str | Terminal) -> str | None:
    if isinstance(child, str):
        return child
    return next((f"{quote}{child.word}{quote}" for quote in "'\"" if quote not in child.word), None)


def _decimal(probability: float) -> str:
    """Five significant digits. The notation has no exponents."""
    exponent = int(f"{probability:e}".partition("e")[2])
    return f"{probability:.{max(4, 4 - exponent)}f}"


def write_productions(productions: Iterable[Production]) -> str:
    """A rule a line. A word with both kinds of quote cannot be written, and is shown as `<unquotable>`."""
    lines = []
    for parent, children, probability in productions:
        written: Sequence[str] = [_written(child) or "'<unquotable>'" for child in children]
        lines.append(f"{parent} -> {' '.join([*written, f'[{_decimal(probability)}]'])}\n")
    return "".join(lines)
