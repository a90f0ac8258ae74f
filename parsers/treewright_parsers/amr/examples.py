"""Graphs as the network sees them: labels on words, and relations between the labels.

A concept such as `i` is one node however often the sentence names it. Here each of its *mentions* is apart, with
the relations that lie nearest to it, and `graph_of` makes them one again.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from treewright.treebank.amr.graph import Branch, Graph, arranged, free_variable

from .lexicon import CONSTANT, NOTHING, likeness

#: A word names a label if it has it this often, and in this share of the cases in which it has any.
_OFTEN, _MOSTLY = 3, 0.6


class Mention(NamedTuple):
    word: int
    #: Whether it is one of a word's further labels, as `person` is for "explorer", and not its main one.
    is_further: bool
    label: str


class Edge(NamedTuple):
    """Between two mentions, by number, as PENMAN writes it. The top's has the parent -1 and no role."""

    parent: int
    role: str
    child: int


class Example(NamedTuple):
    forms: Sequence[str]
    graph: Graph
    mentions: Sequence[Mention]
    edges: Sequence[Edge]

    @property
    def main_labels(self) -> list[str]:
        labels = {mention.word: mention.label for mention in self.mentions if not mention.is_further}
        return [labels.get(word, NOTHING) for word in range(len(self.forms))]


def label_at(graph: Graph, place: int) -> str:
    return CONSTANT * graph.is_constant(place) + graph.value(place)


class Aligned(NamedTuple):
    forms: Sequence[str]
    graph: Graph
    #: The word of each place that holds a concept or a constant.
    words: dict[int, int]


class Mentioning:
    """What a corpus shows about which words name which labels."""

    def __init__(self, corpus: Sequence[Aligned]) -> None:
        labels: dict[str, Counter[str]] = defaultdict(Counter)
        self._counts: Counter[str] = Counter()
        for forms, graph, words in corpus:
            for place, word in words.items():
                labels[forms[word].lower()][label_at(graph, place)] += 1
                self._counts[label_at(graph, place)] += 1
        self._named = {
            word: label
            for word, counts in labels.items()
            for label, count in counts.most_common(1)
            if count >= max(_OFTEN, _MOSTLY * counts.total()) and not label.startswith(CONSTANT)
        }
        votes: Counter[str] = Counter()
        for aligned in corpus:
            nodes = Counter(label_at(aligned.graph, place) for place in aligned.words)
            references = set(range(len(aligned.graph.branches))) - aligned.words.keys()
            votes.update(
                {label_at(aligned.graph, place) for place in references} & self._spare(aligned).keys()
            )
            votes.subtract(label for label, count in nodes.items() if count > 1)
        #: The labels whose mentions in a sentence are more often one node than several.
        self.merged = {label for label, vote in votes.items() if vote >= 2}

    def _spare(self, aligned: Aligned) -> dict[str, list[int]]:
        """The words that have no label, by the label that they usually name."""
        spare, taken = defaultdict(list), set(aligned.words.values())
        for word, form in enumerate(aligned.forms):
            if word not in taken and form.lower() in self._named:
                spare[self._named[form.lower()]].append(word)
        return spare

    def example(self, aligned: Aligned) -> Example:
        forms, graph, words = aligned
        labels = {place: label_at(graph, place) for place in words}
        spare, nodes = self._spare(aligned), Counter(labels.values())

        def nearest(place: int, other: int) -> tuple[int, int]:
            is_shared = labels[place] in self.merged and nodes[labels[place]] == 1
            options = [words[place], *(spare[labels[place]] if is_shared else ())]
            # Of two that are as near, the earlier is more often the argument.
            return min(options, key=lambda word: abs(word - other + 0.25)), place

        links = []
        for place, branch in enumerate(graph.branches[1:], 1):
            parent, child = graph.places[branch.parent], graph.home(place)
            if parent != child:
                upper = nearest(parent, words[child])
                links.append((upper, branch.role, nearest(child, upper[0])))
        top = (words[0], 0)
        ends = sorted(
            {top, *(link[0] for link in links), *(link[2] for link in links)},
            key=lambda end: (
                end[0],
                -likeness(forms[end[0]].lower(), labels[end[1]]),
                self._counts[labels[end[1]]],
                end[1],
            ),
        )
        mentions = [
            Mention(w, n > 0 and ends[n - 1][0] == w, labels[place]) for n, (w, place) in enumerate(ends)
        ]
        order = sorted(range(len(ends)), key=mentions.__getitem__)
        numbers = {ends[old]: new for new, old in enumerate(order)}
        edges = [Edge(-1, "", numbers[top]), *(Edge(numbers[a], role, numbers[b]) for a, role, b in links)]
        return Example(forms, graph, sorted(mentions), edges)


def graph_of(mentions: Sequence[Mention], edges: Iterable[Edge], merged: Collection[str]) -> Graph:
    """`edges` must reach every mention from the top. Where a node has several, the first defines it."""
    nodes: dict[str, Branch] = {}
    variables: dict[object, str] = {}
    targets = []
    for number, (word, _, label) in enumerate(mentions):
        if label.startswith(CONSTANT):
            targets.append(label[1:])
            continue
        variable = variables.setdefault(label if label in merged else number, free_variable(label, nodes))
        earlier = nodes[variable].words if variable in nodes else ()
        nodes[variable] = Branch("", "", variable, label, tuple(sorted({*earlier, word})))
        targets.append(variable)
    top, links = "", {}
    for parent, role, child in edges:
        if parent < 0:
            top = targets[child]
        elif (ends := (targets[parent], role, targets[child]))[0] != ends[2]:
            links[ends] = Branch(*ends, words=() if ends[2] in nodes else (mentions[child].word,))
    ordered = sorted(links.values(), key=_customary_order)
    return arranged(top, [*nodes.values(), *ordered])


def _customary_order(link: Branch) -> tuple[int, int, str]:
    """Attributes such as polarity, then the numbered roles in order, then the others as they come."""
    if link.role[-1].isdigit():
        return 1, len(link.role), link.role
    return 0 if link.words else 2, 0, ""
