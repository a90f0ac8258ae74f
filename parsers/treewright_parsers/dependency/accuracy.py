"""Which sentences a dependency parser can learn from, and how well it does on them."""

from collections import Counter
from collections.abc import Sequence

from treewright.treebank import Proposal, Sentence, Word

from ..proposals import refusal

#: The columns that must be right for each score. As in the official scorer, subtypes do not count.
_SCORES = {
    "UPOS": ["upos"], "XPOS": ["xpos"], "UFeats": ["feats"], "Lemmas": ["lemma"],
    "UAS": ["head"], "LAS": ["head", "deprel"],
}  # fmt: skip


def has_arcs(sentence: Sentence | None) -> bool:
    return sentence is not None and any(head is not None for head in sentence.confirmed_heads)


def usable_sentences(sentences: Sequence[Sentence]) -> list[Sentence]:
    return [s for s in sentences if not refusal(s) and (has_arcs(s) or any(s.confirmed("upos")))]


def bare(sentence: Sentence) -> Sentence:
    return Sentence(rows=tuple(Word(word.id, word.form) for word in sentence.words))


def accuracies(sentences: Sequence[Sentence], proposals: Sequence[Proposal]) -> dict[str, float]:
    """Percentages of the confirmed values that the proposals repeat."""

    def comparable(column: str, values: Sequence[object]) -> Sequence[object]:
        return [v and str(v).partition(":")[0] for v in values] if column == "deprel" else values

    right: Counter[str] = Counter()
    total: Counter[str] = Counter()
    for sentence, proposal in zip(sentences, proposals, strict=True):
        for name, columns in _SCORES.items():
            if all(getattr(proposal, column) for column in columns):
                gold = [
                    comparable(c, sentence.confirmed_heads if c == "head" else sentence.confirmed(c))
                    for c in columns
                ]
                ours = [comparable(column, getattr(proposal, column)) for column in columns]
                for wanted, got in zip(zip(*gold, strict=True), zip(*ours, strict=True), strict=True):
                    total[name] += None not in wanted
                    right[name] += wanted == got
    return {name: round(100 * right[name] / count, 2) for name, count in total.items() if count}
