"""The concepts and relations that an annotator is likely to want, by the graphs nearby and AMR's own."""

import re
from collections import Counter
from collections.abc import Iterable

from treewright.treebank import Sentence
from treewright.treebank.amr.graph import inverted
from treewright.treebank.layers.amr import LAYER

from .usage import Completion

_ROLES = """
    ARG0 ARG1 ARG2 ARG3 ARG4 ARG5 mod domain op1 op2 op3 poss time location manner degree quant polarity mode name
    wiki purpose condition concession direction destination source path part-of consist-of topic beneficiary
    accompanier instrument medium duration frequency extent age example subevent ord range scale unit value li
    polite snt1 snt2 year month day weekday dayperiod season quarter decade century era calendar timezone
"""
_CONCEPTS = """
    and or person thing name amr-unknown amr-choice multi-sentence contrast-01 cause-01 possible-01 obligate-01
    recommend-01 resemble-01 date-entity ordinal-entity percentage-entity temporal-quantity distance-quantity
    monetary-quantity be-located-at-91 have-degree-91 have-quant-91 have-org-role-91 have-rel-role-91 include-91
    rate-entity-91 truth-value
"""
_NUMBERED = re.compile(r"(op|snt)[0-9]+")


def _ranked(*groups: tuple[Iterable[str], str]) -> list[Completion]:
    """Each value once, from the first group that has it. A group's counts are shown if it has any."""
    found: dict[str, Completion] = {}
    for values, context in groups:
        counted = values.most_common() if isinstance(values, Counter) else [(value, 0) for value in values]
        for value, uses in counted:
            found.setdefault(value, Completion(value, uses, context))
    return list(found.values())


class GraphUsage:
    def __init__(self, sentences: Iterable[Sentence]) -> None:
        self._values: Counter[str] = Counter()
        self._by_word: Counter[tuple[str, str]] = Counter()
        #: The concept above, the role, and the concept or constant below.
        self._relations: Counter[tuple[str, str, str]] = Counter()
        for sentence in sentences:
            graph, words = LAYER.graph(sentence), sentence.words
            if graph is None:
                continue
            for place, branch in enumerate(graph.branches):
                value = graph.value(place)
                if not branch.is_value_suggested:
                    self._values[value] += 1
                    self._by_word.update(
                        (words[n].form.lower(), value) for n in branch.words if n < len(words)
                    )
                if place and not branch.is_role_suggested:
                    self._relations[graph.value(graph.places[branch.parent]), branch.role, value] += 1

    def values(self, form: str, lemma: str, senses: Iterable[str] = ()) -> list[Completion]:
        """For a word: what it was aligned to, what begins like it, its `senses`, itself, and then the rest."""
        word = form.lower()
        aligned = Counter({value: uses for (other, value), uses in self._by_word.items() if other == word})
        alike = Counter(
            {v: uses for v, uses in self._values.items() if is_stem_of(v, word) or is_stem_of(v, lemma)}
        )
        own = [lemma, lemma.removesuffix("s") or lemma, f'"{form}"']
        return _ranked(
            (aligned, "for this word"),
            (alike, ""),
            (senses, ""),
            (own * form.isalnum(), ""),
            (self._values, ""),
            (_CONCEPTS.split(), ""),
        )

    def roles(
        self, upper: str, lower: str, taken: Iterable[str], framed: Iterable[str] = ()
    ) -> list[Completion]:
        """For a relation between two concepts. `taken` are the upper one's other roles, and `framed` its frame's."""
        both, under, over, every = (Counter[str]() for _ in range(4))
        for (above, role, below), uses in self._relations.items():
            both[role] += uses * (above == upper and below == lower)
            both[inverted(role)] += uses * (above == lower and below == upper)
            under[role] += uses * (above == upper)
            over[role] += uses * (below == lower)
            every[role] += uses
        taken = set(taken)
        series = Counter(found[1] for found in map(_NUMBERED.fullmatch, taken) if found)
        ranked = _ranked(
            (+both, "between these"),
            ([f"{name}{count + 1}" for name, count in series.items()], ""),
            (+under if self._values[upper] else (), f"under {upper}"),
            (framed, ""),
            (+over, f"above {lower}"),
            (every, ""),
            (_ROLES.split(), ""),
            (map(inverted, _ROLES.split()[:6]), ""),
        )
        # A node has only one ARG0, or op1.
        return sorted(ranked, key=lambda found: found.value in taken and found.value[-1].isdigit())


def is_stem_of(value: str, word: str) -> bool:
    stem = value.strip('"').partition("-")[0].lower()
    return bool(stem) and (word == stem or (len(stem) > 3 and word.startswith(stem[:-1])))


def possible_lemmas(word: str) -> list[str]:
    """A bank has no lemmas, so a word is also looked up without its last letters, the fewest first."""
    lengths = range(len(word) - 1, max(len(word) - 5, 2), -1)
    return [word, *(word[:length] + ending for length in lengths for ending in ("", "e"))]
