"""A treebank's sentences as the text of their file, whichever format it has."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from treewright.treebank import STANDARD_COLUMNS, EditError, Frame, Sentence, Treebank
from treewright.treebank.phrase_layer import TREE

from .brackets import read_trees, tree_text, with_outside_tree
from .conllu import read_conllu, sentence_texts, with_columns
from .conllu_lines import normal_lines, spelt_lines
from .stored import StoredSentences


def _line_count(treebank: Treebank, key: int) -> int:
    sentence = treebank.by_key(key)
    if treebank.frame.dialect and (index := treebank.index_of(key)) is not None:
        return tree_text(treebank, index).count("\n") + sentence.spelling.ending.count("\n")
    return len(sentence.comments) + len(sentence.rows) + sentence.spelling.ending.count("\n", 1)


def first_lines(treebank: Treebank) -> NDArray[np.int64]:
    """The line, from 1, on which each sentence starts when the treebank is saved; last, the line after."""
    counts = np.zeros(max([len(treebank.stored), *treebank.changed]) + 1, np.int64)
    if is_stored := isinstance(treebank.stored, StoredSentences):
        counts[: len(treebank.stored)] = treebank.stored.line_counts
    for key in treebank.changed if is_stored else treebank.keys:
        counts[key] = _line_count(treebank, key)
    return np.cumsum(
        np.append(treebank.frame.preamble.count("\n") + 1, counts[np.array(treebank.keys, np.int64)])
    )


def fingerprints(treebank: Treebank, frame: Frame) -> Iterator[bytes]:
    """For each sentence, bytes that differ if anything that is saved of it does."""
    if frame.dialect:
        return ("\n".join(normal_lines(sentence)).encode() for sentence in treebank)
    return (text.rstrip() for text in sentence_texts(treebank, frame.columns))


def source_of(treebank: Treebank, index: int) -> str:
    if treebank.frame.dialect:
        return tree_text(treebank, index).replace("\r\n", "\n")
    return "\n".join(line.removesuffix("\r") for line in spelt_lines(treebank[index], treebank.frame.columns))


def _from_typed_trees(old: Sentence, typed: str, frame: Frame) -> list[Sentence]:
    found = read_trees(typed.strip().encode(), frame.dialect)
    if not len(found) or found.frame.preamble or any(one.spelling.ending.strip() for one in found):
        raise EditError(
            "Everything here must be inside a tree's brackets. To remove the tree, use Delete Sentence."
        )
    sentences = []
    for number, new in enumerate(found, 1):
        source = new.spelling.source.replace("\n", "\r\n") if old.spelling.crlf else new.spelling.source
        spelling = old.spelling if number == len(found) else old.spelling.usual
        if (
            number == 1
            and new.words
            and [word.form for word in new.words] == [word.form for word in old.words]
        ):
            new = old if new.meta(TREE) == old.meta(TREE) else with_outside_tree(old, new)
        elif number == 1:
            new = new.with_comments(
                [*new.comments, *(line for line in old.comments if "# treewright." in line)]
            )
        sentences.append(replace(new, spelling=spelling._replace(source=source)))
    return sentences


def from_source(treebank: Treebank, index: int, typed: str) -> list[Sentence]:
    """What a sentence's edited source says. Lines that were left alone keep their bytes."""
    old, frame = treebank[index], treebank.frame
    if frame.dialect:
        return _from_typed_trees(old, typed, frame)
    header = "" if frame.columns == STANDARD_COLUMNS else with_columns(frame, frame.columns).preamble
    found = read_conllu(f"{header}{typed.strip(chr(10))}\n\n".encode())
    if not len(found):
        raise EditError("A sentence needs at least one word. To remove it, use Delete Sentence.")
    if found.frame.postscript.strip():
        raise EditError("The last comments have no words below them.")
    sentences = []
    for number, new in enumerate(found, 1):
        odd = [line._replace(spelt=line.spelt + "\r" * old.spelling.crlf) for line in new.spelling.odd_lines]
        spelling = old.spelling if number == len(found) else old.spelling.usual
        sentences.append(replace(new, spelling=spelling._replace(odd_lines=tuple(odd))))
    return sentences
