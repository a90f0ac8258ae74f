"""AMR banks."""

import json
import random
from contextlib import suppress
from pathlib import Path

import penman
import pytest

import treewright
from graphs import BANK
from support import case, run
from treewright import FileError, Sentence, edits
from treewright.formats.amr import write_file
from treewright.formats.catalogue import format_of
from treewright.treebank.amr import edits as graph_edits
from treewright.treebank.layers.amr import LAYER

SPELLINGS = {
    "plain": BANK,
    "windows": "\ufeff" + BANK.replace("\n", "\r\n"),
    "no header": "\ufeff" + BANK.partition("\n\n")[2],
    "cramped": BANK.replace(")\n\n", ")\n").rstrip(),
    "airy": BANK.replace("\n(", "\n\n  (").replace("\n    :ARG1", "\n \n    :ARG1") + "\n\n\n",
    "trailing spaces": BANK.replace("\n", " \t\n"),
    "bracket at the margin": BANK.replace(":ARG0 (o", ":ARG0\n(o"),
}


def read(text):
    return format_of(Path("a.amr")).parse(text.encode(), Path("a.amr"))


def meaning(treebank):
    return [(one.sent_id, one.text, one.rows, LAYER.graph(one)) for one in treebank]


def replace(treebank, index, *sentences):
    treebank.apply(treebank.splice_for(index, 1, sentences))


@pytest.mark.parametrize("name", SPELLINGS)
def test_a_bank_reads_the_same_however_it_is_spelt_and_an_edit_changes_only_its_graph(name):
    text = SPELLINGS[name]
    bank = read(text)
    assert (meaning(bank), write_file(bank)) == (meaning(read(BANK)), text.encode())
    replace(
        bank, 1, LAYER.with_graph(bank[1], graph_edits.set_value(LAYER.graph(bank[1]), 0, "nap-01").graph)
    )
    saved = write_file(bank).decode()
    assert meaning(read(saved)) == meaning(bank)
    assert saved.startswith(text.partition("# ::snt Lin")[0]) and saved.endswith(
        text.partition('"Lin")))')[2].lstrip(" \t")
    )
    if name in ("plain", "windows"):
        assert saved == text.replace("sleep-01", "nap-01")


def test_the_case_of_comments():
    bank = treewright.read(case("amr_comments"))
    assert (len(bank), bank[0].sent_id, bank[0].text) == (1, "r1", "Call std::sort now")
    replace(bank, 0, LAYER.with_text(bank[0], "(c / call-02)"))
    assert write_file(bank) == case("amr_comments").read_bytes().replace(b"call-01", b"call-02")


def test_the_case_of_a_reused_variable():
    bank = treewright.read(case("amr_reused_variable"))
    (problem,) = treewright.file_problems(bank)
    assert (len(bank), str(problem)) == (1, "line 2: The graph defines the variable o twice.")
    assert write_file(bank) == case("amr_reused_variable").read_bytes()
    replace(bank, 0, problem.repair.apply(bank[0]))
    assert penman.decode(write_file(bank).decode()).variables() == {"a", "o", "o2"}


def test_a_broken_graph_is_placed_on_its_line_and_spares_its_neighbours():
    bank = read(BANK.replace("(s / swim-01", "(s swim-01"))
    assert [problem.lines for problem in treewright.file_problems(bank)] == [(7,)]
    assert meaning(bank)[1:] == meaning(read(BANK))[1:]
    with pytest.raises(FileError, match="line 2: this is neither"):
        read("# text = Hi\n1\tHi\n")


def test_all_that_a_sentence_can_hold_is_saved():
    bank = read(BANK)
    tagged = edits.set_cell(edits.split_word(bank[0], "1", ["Otter", "s"]), "1", "upos", "NOUN")
    replace(bank, 0, tagged.with_meta("text_fr", "a ::b c"))
    replace(bank, 2, *edits.split_sentence(LAYER.with_text(bank[2], "swim :x ("), "3", "o.4"))
    replace(
        bank, 1, LAYER.with_text(bank[1], "(s / sleep-01~e.1)"), *treewright.read_text(["Use ::id here."])
    )
    saved = write_file(bank).decode()
    again = read(saved)
    assert (meaning(again), again[0].meta("text_fr")) == (meaning(bank), "a ::b c")
    assert [one.meta("amr") for one in again] == [one.meta("amr") for one in bank]
    assert "# ::snt Lin sleeps.\n# ::tok Lin sleeps .\n(s / sleep-01~e.1)\n\n" in saved


def test_graphs_travel_in_conllu_and_are_scored(tmp_path):
    bank, conllu, back = tmp_path / "bank.txt", tmp_path / "a.conllu", tmp_path / "b.amr"
    bank.write_text(BANK)
    treewright.write(treewright.read(bank), conllu)
    conllu.write_text(conllu.read_text().replace("sleep-01", "sleep-02"))
    treewright.write(treewright.read(conllu), back)
    assert meaning(treewright.read(back)) == meaning(treewright.read(conllu))
    assert [one.metadata["id"] for one in penman.loads(back.read_text().partition("# ::id o.3")[0])] == [
        "o.1",
        "o.2",
    ]
    scores = json.loads(run("evaluate", bank, conllu, "--json").stdout)["scores"]
    assert scores["Smatch"] == round(100 * 14 / 15, 2)


def test_damaged_banks_give_a_message_or_the_same_bytes():
    rng = random.Random(1)
    pieces = [
        "(",
        ")",
        "\n",
        "\n\n",
        "#",
        "# ::",
        '"',
        "~e.9",
        " :",
        "/",
        "\r",
        "\u2028",
        "é",
        "\t",
        "# conllu.v1 = 1",
    ]
    for _ in range(400):
        text = BANK
        for _ in range(rng.randint(1, 5)):
            at = rng.randrange(len(text))
            text = text[:at] + rng.choice([*pieces, ""]) + text[at + rng.choice([0, 0, 1, 9]) :]
        with suppress(FileError):
            bank = read(text)
            assert write_file(bank) == text.encode()
            assert all(
                1 <= line <= text.count("\n") + 1 for p in treewright.file_problems(bank) for line in p.lines
            )
            rewritten = write_file(treewright.Treebank([Sentence(one.comments, one.rows) for one in bank]))
            assert list(map(LAYER.graph, read(rewritten.decode()))) == list(map(LAYER.graph, bank)), text
