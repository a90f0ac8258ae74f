import random
import subprocess
import sys

import conllu
import pytest

import treewright
from support import CASES, sentence
from treewright.checks.file import file_problems
from treewright.formats.source import first_lines


def test_every_real_file_comes_back_byte_for_byte(data):
    paths = sorted(data.glob("ud/*/*.conllu")) + sorted(data.glob("semantics/*/*.c[ou][np]*"))
    assert len(paths) > 30
    for path in paths:
        # Loaded, so that each sentence is really parsed and written.
        assert treewright.write_conllu(treewright.read(path).loaded()) == path.read_bytes(), path


def test_reading_agrees_with_the_conllu_library(data):
    path = data / "ud/fr_sequoia/dev.conllu"
    theirs = conllu.parse(path.read_text(encoding="utf-8"))
    for ours, tokens in zip(treewright.read(path), theirs, strict=True):
        words = [token for token in tokens if isinstance(token["id"], int)]
        assert list(ours.heads) == [token["head"] for token in words]
        assert [word.lemma for word in ours.words] == [token["lemma"] for token in words]
        assert ours.spelt_text == tokens.metadata["text"]
        assert list(treewright.to_token_list(ours)) == list(tokens)


def test_token_lists_convert_both_ways():
    one = sentence("Otters/NOUN/2/nsubj swim/VERB/0/root", sent_id="s1")
    assert treewright.from_token_list(treewright.to_token_list(one)) == one


def test_released_treebanks_have_no_problems(data):
    for path in data.glob("ud/*/dev.conllu"):
        assert list(file_problems(treewright.read(path))) == [], path


@pytest.mark.parametrize("seed", range(5))
def test_any_damage_is_read_reported_and_written_back(seed):
    rng = random.Random(seed)
    texts = [path.read_text("utf-8", "ignore").replace("\0", "") for path in sorted(CASES.glob("*.conllu*"))]
    for _ in range(300):
        text = rng.choice(texts) + rng.choice(texts)
        for _ in range(rng.randint(1, 6)):
            place = rng.randint(0, len(text))
            insert = rng.choice(
                ["\n", "\t", " ", "\r", "\r\n", "#", "1", "-", ".", "\ufeff", "\n\n", "", "|", "²"]
            )
            text = text[:place] + insert + text[place + rng.choice([0, 0, 1, 9]) :]
        treebank = treewright.read_conllu(text.encode())
        written = "".join(treewright.format_sentence(one, treebank.frame.columns) for one in treebank)
        assert treebank.frame.preamble + written + treebank.frame.postscript == text
        assert treewright.write_conllu(treebank) == text.encode()
        assert list(first_lines(treebank.loaded())[:-1]) == list(first_lines(treebank)[:-1])
        assert all(
            1 <= line <= text.count("\n") + 1 for problem in file_problems(treebank) for line in problem.lines
        )


def test_importing_loads_neither_qt_nor_torch():
    code = "import sys, treewright; treewright.read; print(sorted({'torch', 'PySide6'} & set(sys.modules)))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"
