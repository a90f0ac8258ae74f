"""Our shortcuts and our way of checking one sentence at a time, against plain udtools."""

import io
import random
from collections import Counter
from functools import cache

import pytest
from udtools import Validator
from udtools.state import State

import treewright
from support import CASES
from treewright.checks.standard import Standard
from treewright.checks.validator import new_validator
from treewright.checks.verdict import Validation
from treewright.checks.wording import WORDINGS
from treewright.formats.conllu import read_conllu
from treewright.formats.conllu_lines import normal_lines
from treewright.scheme.scheme import Scheme
from treewright.workspace.validation import validate
from treewright_resources import FOLDER

ODD_CELLS = [
    (column, value)
    for column, values in {
        1: ["a b", "x\ufffd"],
        2: ["be", "a\xa0b", "_"],
        3: ["AUX", "PUNCT", "X", "noun", "PROPN"],
        4: [""],
        5: ["Typo=Yes", "ExtPos=ADP", "B=C|A=B", "Foreign=Yes", "_", "Case=Erg", "VerbForm=Fin"],
        6: ["0", "99"],
        7: ["punct", "conj", "fixed", "flat", "goeswith", "orphan", "flat:foreign", "obj", "nsubj", "obl", "cop",
            "aux", "root", "case", "det", "cc", "clf", "appos", "nsubj:outer", "nmod:xx", "foo", "Obj", "ref"],
        8: ["_", "1", "", "99:dep", "0:root", "1:orphan", "2:obl:xx|1:dep"],
        9: ["SpaceAfter=No", "_", "Lang=fr", "Lang=zzz", "SpaceAfter=Yes", "NoSpaceAfter=Yes", "gloss=a |",
            "SpaceAfter=No|SpaceAfter=No", "XSpaceAfter=No", "Subject=Outer"],
    }.items()
    for value in values
]  # fmt: skip


@cache
def plain(language, level):
    return Validator(language, level, output=None)


def damaged(sentence, rng):
    rows = [list(row.cells) for row in sentence.rows]
    words = [row for row in rows if row[0].isdecimal()]
    for row in rng.choices(words, k=rng.randrange(4)):
        column, value = rng.choice(ODD_CELLS) if rng.random() < 0.7 else (6, rng.choice(words)[0])
        row[column] = value
        if column in (6, 7) and row[8] != "_" and rng.random() < 0.8:
            row[8] = f"{row[6]}:{row[7]}"
    return [*sentence.comments, *map("\t".join, rows), ""]


def incidents(validator, lines):
    state = State()
    state.current_line, state.seen_morpho_feature = len(lines), True
    validator.validate_sentence(lines, state)
    return sorted(
        (one.lineno, one.testid, one.message) for one in state.error_tracker
    ), state.spaceafterno_in_effect


def assert_shortcuts_change_nothing(sentences, language, rounds, seed=1):
    rng, quick, seen = random.Random(seed), new_validator(language, 5), Counter()
    for sentence in rng.choices(sentences, k=rounds):
        lines = damaged(sentence, rng)
        found = incidents(quick, lines)
        if any(f"\t0\t{name}\t" in line for line in lines for name in ("orphan", "flat:foreign")):
            continue  # Plain udtools crashes.
        expected = incidents(plain(language, 5), lines)
        assert found == expected, "\n".join(lines)
        seen.update(test for _, test, _ in expected[0])
    assert seen.keys() <= WORDINGS.keys() | {"missing-sent-id"}
    return seen


def test_shortcuts_change_no_finding():
    sentences = [one for one in treewright.read(FOLDER / "sample.conllu") if one.has_human_tree]
    assert len(assert_shortcuts_change_nothing(sentences, "en", 350)) > 35


def test_shortcuts_change_no_finding_in_a_real_treebank(data):
    sentences = [one for one in treewright.read(data / "ud/en_ewt/dev.conllu")[:300] if len(one.rows) < 20]
    assert len(assert_shortcuts_change_nothing(sentences, "en", 350)) > 35


def test_the_verdict_is_that_of_udtools_on_its_own_files(data):
    paths = sorted((data / "conformance/ud-validator").glob("*/*.conllu"))
    assert len(paths) == 96
    for path in paths:
        for language, level in [("ud", 1), ("ud", 3), ("cs", 5)]:
            expected = plain(language, level).validate_files([str(path)]).passed()
            assert validate([path], language, level).passed == expected, (path.name, level)


@pytest.mark.parametrize("path", sorted(CASES.glob("*.conllu")), ids=lambda path: path.stem)
def test_every_case_gets_a_verdict(path):
    if path.stem in ("utf16", "cp1252"):
        with pytest.raises(treewright.TreewrightError, match="--encoding"):
            validate([path])
        return
    # udtools crashes on these.
    known = {"upos_blank": False, "deprel_blank": False, "empty_node_8_10": True}
    expected = known[path.stem] if path.stem in known else plain("en", 5).validate_files([str(path)]).passed()
    verdict = validate([path], "en")
    assert verdict.passed == expected
    assert all(
        1 <= line <= path.read_bytes().count(b"\n") + 1 for f in verdict.findings for line in f.problem.lines
    )


def random_sentence(rng, number):
    comments = [f"# sent_id = s{number if rng.random() < 0.95 else 0}", "# text = a b"]
    comments += ["# newpar"] * (rng.random() < 0.2)
    comments += [f"# parallel_id = x/1{rng.choice(['', '/alt1', '/alt2', '/part1'])}"] * (rng.random() < 0.2)
    first = rng.choice(["nsubj"] * 5 + ["goeswith"])
    deps = rng.choice(
        [("0:root", "1:dep"), ("0:root", "1:dep"), ("0:root", "1:orphan"), ("0:root", "1:obj"), "__"]
    )
    rows = [
        ["1", "a", "a", "X", "_", rng.choice(["_"] * 4 + ["Foreign=Yes"]), "0", "root", deps[0], "_"],
        ["2", "b", "_", "X", "_", "_", "1", "dep", deps[1], rng.choice(["_"] * 4 + ["SpaceAfter=No"])],
    ]
    if first == "goeswith":
        rows[1][7:9] = first, "1:goeswith" if deps != "__" else "_"
    rows += [["2.1", "c", "c", "X", "_", "_", "_", "_", "1:conj", "_"]] * (
        deps != "__" and rng.random() < 0.2
    )
    return "\n".join([*comments, *map("\t".join, rows)]) + "\n\n"


def test_checks_across_sentences_agree_with_udtools(tmp_path):
    rng, seen = random.Random(2), set()
    same = {"empty-node-after-eorphan": "eorphan-after-empty-node"}
    for _ in range(400):
        text = "".join(random_sentence(rng, number) for number in range(rng.randint(1, 4)))
        state = plain("ud", 3).validate_end(plain("ud", 3).validate_file_handle(io.StringIO(text, None)))
        validation = Validation()
        validation.add(tmp_path, read_conllu(text.encode()), Standard(Scheme(), level=3))
        found = {finding.problem.test for finding in validation.verdict().findings}
        assert found == {same.get(one.testid, one.testid) for one in state.error_tracker}, text
        seen |= found
    assert len(seen) >= 9


def test_mangled_text_never_crashes(tmp_path):
    rng, sample = random.Random(3), treewright.read(FOLDER / "sample.conllu")
    original = "".join("\n".join(normal_lines(one)) + "\n\n" for one in sample[:2])
    for _ in range(150):
        text = original
        for place in rng.sample(range(len(text)), 3):
            text = (
                text[:place] + rng.choice("\t\n\r #_-.:|=09²٣\u0301\u2028") + text[place + rng.randrange(3) :]
            )
        validation = Validation()
        validation.add(tmp_path, read_conllu(text.encode()), Standard(Scheme(language="en")))
        try:
            expected = plain("en", 5).validate_file_handle(io.StringIO(text, None)).passed()
        except Exception:
            expected = False
        assert validation.verdict().passed == expected, text
