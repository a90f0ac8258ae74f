"""The promises that every built-in parser's proposals keep, whoever did the parsing."""

from collections.abc import Callable, Iterable, Mapping, Sequence

from treewright.treebank import ANNOTATIONS, BLANK, Proposal, Sentence, is_blank

from .confirmed import written_values
from .decoding.constraints import nearest_tree, pins_of

#: In words. Decoding takes cubic time, and a longer sentence is nearly always a text that was not split.
LONGEST_SENTENCE = 500


def refusal(sentence: Sentence, longest: int = LONGEST_SENTENCE) -> Proposal | None:
    """The answer for a sentence that is not to be parsed."""
    if len(sentence.words) > longest:
        return Proposal(note=f"Not parsed: it has {len(sentence.words)} words, and the limit is {longest}.")
    return None if sentence.words else Proposal()


def keeping_confirmed(sentence: Sentence, columns: Mapping[str, Sequence[str]]) -> dict[str, list[str]]:
    return {
        name: [theirs or ours for theirs, ours in zip(written_values(sentence, name), values, strict=True)]
        for name, values in columns.items()
    }


def proposal_of(heads: Sequence[int] | None, columns: Mapping[str, Sequence[str]]) -> Proposal:
    get = columns.get
    return Proposal(heads, get("deprel"), get("upos"), get("xpos"), get("feats"), get("lemma"))


def parse_accepted(
    sentences: Sequence[Sentence],
    parse: Callable[[Sequence[Sentence]], Iterable[Proposal]],
    longest: int = LONGEST_SENTENCE,
) -> list[Proposal]:
    """Answer for every sentence, while `parse` sees only those that are to be parsed."""
    refusals = [refusal(sentence, longest) for sentence in sentences]
    accepted = [sentence for sentence, refused in zip(sentences, refusals, strict=True) if not refused]
    proposals = iter(parse(accepted) if accepted else ())
    return [refused or next(proposals) for refused in refusals]


def adopted(sentence: Sentence, answer: Sentence) -> Proposal:
    """Another tool's analysis of the same words, mended where it is no tree or ignores what is confirmed."""
    columns = {
        name: [word.cell(name) or BLANK for word in answer.words]
        for name in ANNOTATIONS
        if name != "head" and not all(is_blank(word.cell(name)) for word in answer.words)
    }
    if "upos" in columns:
        columns.setdefault("feats", [BLANK] * len(answer.words))
    if all(head is None for head in answer.heads):
        return proposal_of(None, keeping_confirmed(sentence, columns))
    heads = nearest_tree(answer.heads, pins_of(sentence)).tolist()
    for word, (head, theirs) in enumerate(zip(heads, answer.heads, strict=True)):
        if "deprel" in columns and (head == 0) != (theirs == 0):
            columns["deprel"][word] = "dep" if head else "root"
    return proposal_of(heads, keeping_confirmed(sentence, columns))
