"""People's trees as a phrase parser learns them, and how near a parser comes to them."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import accumulate
from typing import NamedTuple

from treewright.treebank import ParserError, Phrase, Proposal, Sentence, label_parts

Span = tuple[int, int]
#: The labels of the phrases over the same words, the highest first.
Chain = tuple[str, ...]

#: CRAFT's brackets for the parts of an article, which say nothing of syntax.
LAYOUT_LABELS = frozenset({"CAPTION", "HEADING", "TITLE"})
_PUNCTUATION_TAGS = frozenset({",", ":", ".", "``", "''"})
SCORE_NAME = "Brackets"


class Example(NamedTuple):
    forms: Sequence[str]
    #: None for a word that nobody tagged.
    tags: Sequence[str | None]
    #: Each before those inside it.
    phrases: Sequence[Phrase]


def categories_of(labels: Iterable[str]) -> Chain:
    return tuple([label_parts(label).category for label in labels])


def chains_of(phrases: Iterable[Phrase]) -> dict[Span, Chain]:
    chains: dict[Span, Chain] = {}
    for label, start, stop in phrases:
        chains[start, stop] = (*chains.get((start, stop), ()), label)
    return chains


def usable_tags(sentence: Sentence) -> list[str | None]:
    """`Sentence.phrase_tags`, less those that no parser may propose."""
    return [tag if tag and tag.split() == [tag] else None for tag in sentence.phrase_tags]


def examples_of(sentences: Iterable[Sentence], longest: int) -> list[Example]:
    """The finished trees of up to `longest` words."""
    return [
        Example(
            [word.form for word in sentence.words],
            usable_tags(sentence),
            [phrase for phrase in sentence.confirmed_phrases if phrase.label not in {"", *LAYOUT_LABELS}],
        )
        for sentence in sentences
        if 0 < len(sentence.words) <= longest and sentence.has_human_phrases
    ]


def examples_to_learn(sentences: Iterable[Sentence], longest: int) -> list[Example]:
    examples = examples_of(sentences, longest)
    if not any(example.phrases for example in examples):
        raise ParserError(
            f"There is nothing to learn from: no sentence of up to {longest} words has a whole, confirmed "
            "phrase tree. Annotate or accept some sentences first."
        )
    return examples


def bracket_score(examples: Iterable[Example], proposals: Iterable[Proposal]) -> float:
    """Labelled F1 in percent, without function tags or Penn's punctuation."""
    matched = total = 0
    for example, proposal in zip(examples, proposals, strict=True):
        before = list(accumulate((tag not in _PUNCTUATION_TAGS for tag in example.tags), initial=0))
        gold, ours = (
            Counter(
                (label_parts(label).category, before[start], before[stop])
                for label, start, stop in phrases
                if before[start] < before[stop]
            )
            for phrases in (example.phrases, proposal.phrases or ())
        )
        matched += (gold & ours).total()
        total += gold.total() + ours.total()
    return 200 * matched / max(total, 1)
