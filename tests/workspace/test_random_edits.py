"""Random sequences of all edits on real sentences, judged by the official validator."""

import random

import pytest

import treewright
from support import as_text, official_errors, random_edit
from treewright.checks.file import errors_in
from treewright.workspace.opening import new_document
from treewright.workspace.review import changes_since_opening

# What a new word lacks is unfinished work, and whether a treebank has enhanced graphs is not an edit's doing.
UNFINISHED = {"unknown-upos", "edeps-only-sometimes"}


@pytest.mark.parametrize(
    "name",
    ["en_ewt/dev", "fr_sequoia/dev", "fi_pud/test", "he_iahltknesset/dev", "vi_vtb/dev", "zh_gsdsimp/dev"],
)
def test_edits_keep_sentences_well_formed_and_undo_gives_the_first_bytes(data, name):
    rng, source = random.Random(name), treewright.read(data / f"ud/{name}.conllu")
    made = 0
    for _ in range(12):
        start = rng.randrange(len(source) - 5)
        sentences = source[start : start + 5]
        document = new_document(sentences)
        first_bytes = treewright.write_conllu(document.treebank)
        for _ in range(25):
            made += random_edit(document, rng, rng.randrange(min(3, len(document.treebank))))
            text = treewright.write_conllu(document.treebank).decode()
            assert [error for error in official_errors(text) if error[0] not in UNFINISHED] == []
            assert list(errors_in(document.treebank)) == []
            assert list(treewright.read_conllu(text.encode())) == list(document.treebank)
            for key in set(document.treebank.keys) - document.edited:
                assert as_text([sentences[key]]) in text
        reverted = list(document.treebank)
        for start, before, after in reversed(changes_since_opening(document)):
            reverted[start : start + len(after)] = before
        assert reverted == sentences
        while document.history.undoable:
            document.undo()
        assert treewright.write_conllu(document.treebank) == first_bytes
        assert not document.is_modified
        while document.history.redoable:
            document.redo()
        assert treewright.write_conllu(document.treebank).decode() == text
        document.close()
    assert made > 150
