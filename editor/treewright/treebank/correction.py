"""What a correction means for the parse that follows it."""

from collections.abc import Collection

from .edits.review import CLEARED, marks_of, with_marks
from .phrase_layer import TREE
from .sentence import Sentence
from .word import is_blank


def is_corrected(before: Sentence, after: Sentence) -> bool:
    """Whether a word, a tag, an arc or a phrase differs. Marks, notes and MISC do not count."""
    return (
        [word[:8] for word in before.words] != [word[:8] for word in after.words]
        or before.meta(TREE) != after.meta(TREE)
        or before.rejected_phrases != after.rejected_phrases
    )


def retagged_words(before: Sentence, after: Sentence) -> set[str]:
    """The IDs of the words whose suggested UPOS a person has replaced, in a sentence with suggested features."""
    if len(before.words) != len(after.words) or not any("feats" in marks for marks in before.suggested):
        return set()
    pairs = zip(before.words, after.words, before.suggested, strict=True)
    return {new.id for old, new, marks in pairs if "upos" in marks and old.upos != new.upos}


def with_features_open(sentence: Sentence, nodes: Collection[str]) -> Sentence:
    """Blank features went with the parser's tag. Beside a person's, they would pass for her answer."""
    words = [word for word in sentence.words if word.id in nodes and is_blank(word.feats)]
    opened = [
        with_marks(word, marks_of(word) | {"feats"})
        for word in words
        if "feats" not in marks_of(word, CLEARED)
    ]
    return sentence.with_words(opened) if opened else sentence
