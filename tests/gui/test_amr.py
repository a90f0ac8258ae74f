"""The AMR view, by keys and mouse."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

import treewright
from graphs import BANK, graph, with_graph
from support import case, sentence
from treewright.agreement.adjudication import gather
from treewright.treebank.layers.amr import LAYER, item_of
from treewright.treebank.layers.upkeep import with_suggested_items

WANT = "(w / want-01 :ARG0 (o / otter) :ARG1 (s / swim-01 :ARG0 o))"


@pytest.fixture
def bank(tmp_path):
    (tmp_path / "bank.amr").write_text(BANK)
    return tmp_path / "bank.amr"


def amr(user):
    return " ".join(user.sentence.meta("amr").split())


def answer(user, *texts):
    for text in texts:
        user.type(text)
        user.press("Return")


def test_a_graph_is_built_by_keys_and_the_others_keep_their_bytes(start, bank):
    user = start(bank)
    user.press("PgDown", "PgDown", "End", "Left", "N")
    answer(user, "")
    user.press("Left", "-", "Home", "N")
    answer(user, "owl", "0")
    assert amr(user) == "(s / swim-01~e.3 :polarity -~e.2 :ARG0 (o / owl~e.0))"
    user.press("Up", "Shift+N")
    answer(user, "possible-01", "1")
    user.press("Shift+Up", "E", "A")
    answer(user, "benef")
    assert (
        amr(user)
        == "(p / possible-01 :ARG1 (s / swim-01~e.3 :polarity -~e.2 :ARG0 (o / owl~e.0)) :beneficiary o)"
    )
    user.press("Del", "Down", "T", "Shift+Up", "Del", "Return", "Ctrl+S")
    user.until(lambda: not user.desk.document.is_modified)
    assert bank.read_text() == BANK + "(s / swim-01~e.3 :polarity -~e.2\n      :ARG0 (o / owl~e.0))\n"


def test_the_mouse_moves_shares_aligns_and_adds(start, bank):
    user = start(bank)
    user.drag(user.at("@1", "value"), user.at("1"))
    user.drag(user.at("@3", "value"), user.at("@0", "value"))
    assert amr(user) == WANT.replace("otter", "otter~e.0")
    user.drag(user.at("@2", "value"), user.at("@1", "value"), Qt.KeyboardModifier.ShiftModifier)
    answer(user, "topic")
    user.drag(user.at("5"), user.at("@0", "value"))
    answer(user, '"!"', "value")
    assert (
        amr(user) == '(w / want-01 :ARG0 (o / otter~e.0 :topic s) :ARG1 (s / swim-01 :ARG0 o) :value "!"~e.4)'
    )
    user.click(user.at("@2", "role"))
    user.enter("R", "arg1-of")
    assert ":ARG1-of s)" in user.canvas.text.typed
    user.press(*["Ctrl+Z"] * 4)
    assert amr(user) == WANT


def test_typed_text_is_drawn_at_once_and_a_broken_one_is_kept(start, bank):
    user = start(bank)
    text = user.canvas.text
    user.press("P", "End", "Return")
    user.type(":polarity -")
    assert (text.typed.split("\n")[1], user.canvas.graph.value(user.canvas.place)) == ("  :polarity -", "-")
    user.type(" :time (")
    assert (text.fault.isVisible(), "Line 3" in text.fault.text(), amr(user)) == (True, True, WANT)
    user.press("PgDown", "PgUp")
    assert (":time (" in amr(user), "variable" in user.desk.problems[0].message) == (True, True)
    user.press("Ctrl+A")
    user.type("(x / yawn-01)")
    user.press("Esc")
    assert (amr(user), QApplication.focusWidget()) == ("(x / yawn-01)", user.canvas)
    user.press("Ctrl+Z", "Ctrl+Z")
    assert text.typed.startswith("(w / want-01\n  :ARG0 (o / otter)\n")


def test_a_graph_is_copied_to_another_sentence(start, bank):
    user = start(bank)
    user.press("A", "Ctrl+C", "PgDown", "Ctrl+V")
    assert ("(w / want-01~e.0\n" in QApplication.clipboard().text(), amr(user)) == (True, WANT)


def test_a_reused_variable_is_mended_with_a_click(start):
    user = start(case("amr_reused_variable"))
    assert "twice" in user.canvas.text.fault.text()
    user.follow_link("Rename the second")
    assert amr(user) == "(a / and :op1 (o / otter) :op2 (o2 / owl))"


def test_suggestions_are_confirmed_one_by_one_or_all_at_once(start, tmp_path):
    treewright.write(
        [with_suggested_items(sentence("a b"), LAYER, [item_of(graph(WANT))])], tmp_path / "a.conllu"
    )
    user = start(tmp_path / "a.conllu")
    user.press("Space")
    user.enter("C", "owl")
    assert user.sentence.meta("treewright.amr.parts.v1") == "values=2 roles=1,2,3"
    assert [text.target[:2] for text in user.canvas.figure.texts if text.face == "phrase"] == [
        ("@0", "value"),
        ("@1", "value"),
    ]
    user.press("Tab", "Return")
    assert user.sentence.comments == (f"# amr = {WANT.replace('otter', 'owl')}",)


def test_only_graphs_that_mean_something_else_are_adjudicated(start, tmp_path):
    turned = "(x / want-01 :ARG1 (y / swim-01 :ARG0 (z / otter)) :ARG0 z)"
    other = WANT.replace(":ARG1", ":purpose")
    for name, texts in {"ann": [WANT, WANT], "bo": [turned, other]}.items():
        treewright.write(
            [with_graph(f"a {n}", text) for n, text in enumerate(texts)], tmp_path / f"{name}.amr"
        )
    annotations = [treewright.read_annotation(tmp_path / f"{name}.amr") for name in ("ann", "bo")]
    treewright.write(gather(annotations), tmp_path / "both.conllu")
    user = start(tmp_path / "both.conllu")
    assert LAYER.is_finished(user.sentence)
    user.press("Tab")
    shown = [text.text for text in user.canvas.figure.texts]
    assert {"− want-01 :ARG1 swim-01", "+ want-01 :purpose swim-01"} <= set(shown)
    user.press("2")
    assert (amr(user), LAYER.is_finished(user.sentence)) == (other, True)
