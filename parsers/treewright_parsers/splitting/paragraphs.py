"""The running text that a treebank's sentences were cut from, with the places where they were cut."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from treewright.treebank import Sentence


class Span(NamedTuple):
    start: int
    stop: int


class GoldToken(NamedTuple):
    span: Span
    #: Empty unless it is a multiword token.
    words: tuple[str, ...]
    ends_sentence: bool


class Paragraph(NamedTuple):
    text: str
    tokens: list[GoldToken]


#: In characters. A treebank that marks no paragraphs is cut into pieces of about this size.
_LONGEST_PARAGRAPH = 5000


def _spaces_after(sentence: Sentence) -> list[bool]:
    """By the `# text` comment where the tokens spell it, and else by `SpaceAfter`."""
    text, place, spaces = sentence.text, 0, []
    for token in sentence.tokens:
        if not text.startswith(token.row.form, place):
            return [token.row.space_after for token in sentence.tokens]
        place = stop = place + len(token.row.form)
        while text[place : place + 1].isspace():
            place += 1
        spaces.append(place > stop if place < len(text) else token.row.space_after)
    return spaces


def _paragraph(sentences: Sequence[Sentence]) -> Paragraph:
    text, tokens = "", []
    for sentence in sentences:
        for token, space in zip(sentence.tokens, _spaces_after(sentence), strict=True):
            if form := " ".join(token.row.form.split()):
                words = tuple(word.form for word in token.words) if len(token.words) > 1 else ()
                tokens.append(
                    GoldToken(Span(len(text), len(text) + len(form)), words, token is sentence.tokens[-1])
                )
                text += form + " " * space
    return Paragraph(text.rstrip(), tokens)


def paragraphs_of(sentences: Sequence[Sentence]) -> Iterator[Paragraph]:
    marks = [any(line.startswith(("# newpar", "# newdoc")) for line in s.comments) for s in sentences]
    # Where nearly every sentence is a paragraph, the marks would hide how one sentence follows another.
    marks_count = sum(marks) < 0.8 * len(marks)
    group: list[Sentence] = []
    size = 0
    for sentence, is_marked in zip(sentences, marks, strict=True):
        if group and ((is_marked and marks_count) or size > _LONGEST_PARAGRAPH):
            yield _paragraph(group)
            group, size = [], 0
        group.append(sentence)
        size += len(sentence.text)
    if group:
        yield _paragraph(group)
