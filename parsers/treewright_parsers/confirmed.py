"""Reading people's annotation for a parser."""

from treewright.treebank import ANNOTATIONS, BLANK, Sentence

_NO_ANNOTATION = (BLANK,) * len(ANNOTATIONS)


def is_bare(sentence: Sentence) -> bool:
    """Whether it has words and nothing else: the usual input, for which there are no constraints to read."""
    return {word[2:8] for word in sentence.words} == {_NO_ANNOTATION}


def confirmed_values(sentence: Sentence, column: str) -> list[str | None]:
    """`Sentence.confirmed`, less values that no parser may propose, such as a tag with a space in it."""
    values = sentence.confirmed(column)
    if column == "lemma":
        return [value if value and "\r" not in value and not value.isspace() else None for value in values]
    return [value if value and value.split() == [value] else None for value in values]


def written_values(sentence: Sentence, column: str) -> list[str | None]:
    """The confirmed values that are not blank, which are the constraints on a parse.

    Blank FEATS may mean that there are none, or that nobody got to them. The host knows whether to fill them.
    """
    return [None if value == BLANK else value for value in confirmed_values(sentence, column)]
