import json

import pytest

from support import case, run
from treewright.assist.workers import Workers
from treewright.checks import verdict
from treewright.cli.app import run as run_here
from treewright.workspace.validation import validate


def test_a_valid_file_passes_and_an_unreadable_one_is_a_bad_call():
    done = run("validate", "-", "--lang", "en", input=case("plain").read_text("utf-8"))
    assert (done.returncode, done.stdout) == (
        0,
        "Passed: 0 errors, 0 warnings in 2 sentences (UD, en, level 5).\n",
    )
    done = run("validate", case("cp1252"))
    assert (done.returncode, done.stderr.count("\n"), "line 8" in done.stderr) == (2, 1, True)


@pytest.mark.parametrize(
    ("name", "line", "cause"),
    [
        ("upos_blank", 5, "Word 3 has no UPOS"),
        ("deprel_blank", 3, "a head and no label"),
        ("bom", 1, "byte order mark"),
        ("crlf", 1, "CRLF"),
        ("spaces_for_tabs", 3, "read as tabs"),
        ("spreadsheet_quotes", 2, "spreadsheet"),
        ("duplicate_sent_id", 7, "repeated from line 1"),
        ("id_gap", 5, "Expected ID 3"),
    ],
)
def test_the_cause_and_the_line_are_named(name, line, cause, capsys):
    assert run_here(["validate", str(case(name)), "--json"]) == 1
    report = json.loads(capsys.readouterr().out)
    (problem,) = [one for one in report["problems"] if cause in one["message"]]
    assert (report["passed"], problem["line"]) == (False, line)


def test_fixing_writes_a_copy_that_passes(tmp_path, capsys):
    assert run_here(["validate", str(case("feats_unsorted")), "--fix", str(tmp_path / "out.conllu")]) == 0
    assert "repaired: 1" in capsys.readouterr().err


def test_plus_files_and_brackets_are_checked_too():
    assert validate([case("plus_extra")]).passed
    assert "lacks one" in validate([case("br_unclosed")]).findings[0].problem.message


def test_processes_change_nothing(tmp_path, monkeypatch):
    monkeypatch.setattr(verdict, "_PART_BYTES", 100)
    (path := tmp_path / "a.conllu").write_bytes(
        b"".join(case(n).read_bytes() for n in ["cycle", "plain", "nfd"] * 4)
    )
    with Workers("The checker", 2) as workers:
        shared = validate([path], "en", mapper=workers.map).as_json()
    assert shared == validate([path], "en").as_json()
    assert shared["errors"] > 20
