"""Doubts and faults laid over a drawing. They come late, so they move nothing in it."""

from collections.abc import Collection
from dataclasses import replace

from .figure import Face, Figure, Ink, Rect, Target, Text

_SIGN_WIDTH = 9


def with_remarks(
    figure: Figure, doubtful: Collection[tuple[str, str]], faulty: Collection[tuple[str, str]]
) -> Figure:
    """Both hold pairs of node and column, where `deprel` stands for the arc."""
    inks = dict.fromkeys(doubtful, Ink.WARNING) | dict.fromkeys(faulty, Ink.ERROR)
    if not inks:
        return figure

    def ink_for(target: Target | None) -> Ink | None:
        return inks.get(target[:2]) if target else None

    texts = [text._replace(ink=ink) if (ink := ink_for(text.target)) else text for text in figure.texts]
    texts += [
        Text(
            Rect(text.rect.right + text.is_label, text.rect.y, _SIGN_WIDTH, text.rect.height),
            "?",
            Face.PHRASE if text.is_label else Face.STRONG_TAG,
            Ink.WARNING,
            is_label=text.is_label,
        )
        for text in figure.texts
        if text.target and text.target[:2] in doubtful
    ]
    lines = [line._replace(ink=ink) if (ink := ink_for(line.target)) else line for line in figure.lines]
    return replace(figure, texts=texts, lines=lines)
