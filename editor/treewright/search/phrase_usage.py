"""How people have labelled phrases in a corpus, and so which label they are likely to want next."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

from treewright.scheme import penn
from treewright.treebank import Constituent, Sentence, label_parts
from treewright.treebank.constituent import ID, NONE

from .usage import Completion

Context = tuple[str, ...]


def _contexts(children: Sequence[Constituent]) -> Iterator[tuple[Context, str]]:
    """Ever wider descriptions of what a phrase holds, each with a name."""
    if kinds := [label_parts(child.label).category for child in children if child.words]:
        yield ("all", *kinds[:8]), " ".join(kinds[:4]) + " …" * (len(kinds) > 4)
        yield ("ends", kinds[0], kinds[-1]), f"{kinds[0]} … {kinds[-1]}"
        yield ("first", kinds[0]), f"{kinds[0]} …"
    yield ("any",), ""


def _as_typed(node: Constituent) -> str | None:
    """An empty element as it is typed: its label and its text, without indices."""
    leaf = node.children[0] if len(node.children) == 1 and node.children[0].label == NONE else node
    is_empty = leaf.is_leaf and leaf.word is None and leaf.label not in (ID, "CODE")
    return (
        f"{label_parts(node.label).unindexed} {label_parts(leaf.text or '').category or leaf.text}"
        if is_empty
        else None
    )


class PhraseUsage:
    def __init__(self) -> None:
        self._counts: defaultdict[Context, Counter[str]] = defaultdict(Counter)

    def count(self, sentence: Sentence, times: int = 1) -> None:
        for _, node in sentence.phrase_layer.tree.phrases() if sentence.phrase_layer else ():
            if node.words and not node.is_suggested:
                parts = label_parts(node.label)
                for context, _ in _contexts(node.children):
                    self._counts[context][parts.unindexed] += times
                for tag in parts.tags:
                    self._counts["tags", parts.category][tag] += times
                    self._counts["tags",][tag] += times
                for typed in filter(None, (_as_typed(child) for child in node.children if not child.words)):
                    self._counts["empty", parts.category][typed] += times
                    self._counts["empty",][typed] += times

    def _ranked(self, contexts: Iterable[tuple[Context, str]], others: Iterable[str]) -> list[Completion]:
        ranked: dict[str, Completion] = {}
        for context, name in contexts:
            for value, uses in self._counts.get(context, Counter()).most_common():
                if uses > 0:
                    ranked.setdefault(value, Completion(value, uses, name))
        return [
            *ranked.values(),
            *(Completion(value) for value in dict.fromkeys(others) if value not in ranked),
        ]

    def labels(self, children: Sequence[Constituent], own: Iterable[str] = ()) -> list[Completion]:
        """The labels for a phrase with these children, likeliest first; then the project's own, or Penn's."""
        return self._ranked(_contexts(children), sorted(own) or penn.CATEGORIES)

    def function_tags(self, label: str) -> list[Completion]:
        category = label_parts(label).category
        return self._ranked([(("tags", category), category), (("tags",), "")], penn.FUNCTION_TAGS)

    def empty_elements(self, parent: str) -> list[Completion]:
        category = label_parts(parent).category
        return self._ranked([(("empty", category), f"in {category}"), (("empty",), "")], penn.EMPTY_ELEMENTS)
