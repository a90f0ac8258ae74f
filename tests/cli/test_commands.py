import json
import re
import sys

import pytest

import treewright
from support import CASES, as_text, case, copy_of, official_errors, official_scores, run
from treewright import Sentence, Word
from treewright.assist import parse_file
from treewright.assist.parse_file import ParseRequest, parse_files
from treewright.gui.launch import check_qt


def words_alone(one):
    rows = (Word(row.id, row.form, misc=row.misc) for row in one.by_id.values() if not row.is_empty_node)
    return Sentence(one.comments, tuple(rows))


def test_the_shipped_model_reaches_its_floor_and_evaluate_equals_the_official_scorer(data, tmp_path):
    gold, bare, parsed = data / "ud/en_ewt/test.conllu", tmp_path / "bare.conllu", tmp_path / "parsed.conllu"
    treewright.write(map(words_alone, treewright.read(gold)), bare)
    assert run("parse", bare, "-o", parsed, "--threads", 1).returncode == 0
    scores = json.loads(run("evaluate", gold, parsed, "--json").stdout)["scores"]
    official = official_scores(*(path.read_text(encoding="utf-8") for path in (gold, parsed)))
    assert {name: scores[name] for name in official if name in scores} == {
        n: s for n, s in official.items() if n not in ("ELAS", "EULAS")
    }
    assert scores["LAS"] >= 85


def test_text_goes_through_standard_input_to_a_valid_export():
    parsed = run("parse", "-", "--from", "text", "-o", "-", input="Otters swim. They don't fly.")
    assert "Suggested=" in parsed.stdout
    exported = run("convert", "-", "-o", "-", "--clean", input=parsed.stdout)
    assert (exported.stdout.count("# unreviewed = "), "Suggested" in exported.stdout) == (2, False)
    assert "Unreviewed: 2 sentences" in exported.stderr
    assert official_errors(exported.stdout) == []


def test_parse_with_nothing_to_fill_says_so_and_keeps_the_bytes(tmp_path):
    done = run("parse", case("crlf"), "-o", tmp_path / "out.conllu")
    assert (done.returncode, "--overwrite" in done.stderr) == (0, True)
    assert (tmp_path / "out.conllu").read_bytes() == case("crlf").read_bytes()


def test_parsing_in_parts_and_processes_gives_the_same_file_and_true_line_numbers(tmp_path, monkeypatch):
    unit = case("head_unannotated").read_bytes() + case("plain").read_bytes()
    (source := tmp_path / "in.conllu").write_bytes(
        b"\xef\xbb\xbf" + re.sub(rb"# sent_id.*\n", b"", unit) * 2000 + case("id_gap").read_bytes()
    )
    monkeypatch.setattr(parse_file, "_WORTH_PROCESSES", 0)
    for threads in (1, 2):
        problems = []
        summary = parse_files(
            ParseRequest([source], tmp_path / f"{threads}.conllu", threads=threads),
            lambda _, p, found=problems: found.append(p),
        )
        assert (summary.sentences, summary.filled) == (6001, 2000)
        assert [problem.lines for problem in problems] == [(source.read_bytes().count(b"\n") - 1,)]
    assert (tmp_path / "1.conllu").read_bytes() == (tmp_path / "2.conllu").read_bytes()
    cleared = treewright.read(tmp_path / "1.conllu")
    assert as_text(map(treewright.edits.clear_suggestions, cleared)).encode() == source.read_bytes()[3:]


def test_parse_keeps_the_columns_of_conllu_plus(tmp_path):
    (source := tmp_path / "in.conllup").write_text(
        "# global.columns = ID FORM NE\n1\tOtters\tB\n2\tswim\tO\n\n"
    )
    assert run("parse", source, "-o", tmp_path / "out.conllup").returncode == 0
    (one,) = treewright.read(tmp_path / "out.conllup")
    assert ([word.extra for word in one.words], treewright.is_tree(one.heads)) == ([("B",), ("O",)], True)


def test_convert_keeps_the_bytes_and_names_the_problems(tmp_path):
    done = run("convert", copy_of(case("truncated"), tmp_path, "A.CONLLU"), "-o", "-", text=False)
    assert (done.returncode, done.stdout) == (0, case("truncated").read_bytes())
    assert b"A.CONLLU, line 10: This line has 4 of 10 columns" in done.stderr


def test_convert_a_folder_and_other_encodings_and_formats(tmp_path):
    for name in ("no_final_newline", "bom"):
        copy_of(case(name), tmp_path)
    assert run("convert", tmp_path, "-o", "-", "--to", "text").stdout == "Otters swim.\nCafés close\n" * 2
    assert (
        run("convert", case("utf16"), "--encoding", "utf-16", "--clean", "-o", "-", text=False).stdout
        == case("plain").read_bytes()
    )
    narrowed = run("convert", case("plus_extra"), "-o", "-", text=False)
    assert (narrowed.stdout, b"RIVER:NE" in narrowed.stderr) == (case("plain").read_bytes(), True)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["convert", "missing.conllu", "-o", "-"], "missing.conllu: cannot be read"),
        (["convert", case("cp1252"), "-o", "-"], "line 8: not UTF-8 (byte 0xE9)"),
        (["convert", case("plain"), "-o", "out.doc"], "no known extension"),
        (["convert", case("plain"), "-o", "-", "--encoding", "nope"], "not the name of a text encoding"),
        (["convert", case("plain"), "-o", "no/such/folder.conllu"], "cannot be written"),
        (["convert", case("plain")], "--output"),
        (["parse", "own.conllu", "-o", "own.conllu", "--overwrite"], "would destroy"),
        (["parse", case("plain"), "-o", "-", "--parser", "nope"], "no parser called"),
        (["parse", case("plain"), "-o", "-", "--model", CASES], "is not a model"),
        (["train", case("empty_file"), "-o", "model"], "nothing to learn from"),
        (["prase"], "no such command"),
    ],
)
def test_a_bad_call_gets_one_line_and_status_two(tmp_path, arguments, cause):
    own = copy_of(case("plain"), tmp_path, "own.conllu")
    done = run(*arguments, cwd=tmp_path)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert cause in done.stderr
    assert (list(tmp_path.iterdir()), own.read_bytes()) == ([own], case("plain").read_bytes())


def test_a_missing_system_library_is_named_with_the_line_that_installs_it(monkeypatch):
    def missing(name):
        raise OSError("libxcb-cursor.so.0: cannot open shared object file")

    monkeypatch.setattr(sys, "platform", "linux")
    monkeypatch.setattr("ctypes.CDLL", missing)
    monkeypatch.setenv("QT_QPA_PLATFORM", "xcb")
    with pytest.raises(
        treewright.TreewrightError, match=r"(?s)libxcb-cursor\.so\.0.*apt-get install .*libxcb-cursor0"
    ):
        check_qt()
