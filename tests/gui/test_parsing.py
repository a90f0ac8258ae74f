"""Pre-annotating and training from the window."""

import multiprocessing

import pytest
from PySide6.QtWidgets import QTreeWidget

import toy_plugin
import treewright
from support import as_text, sentence
from treewright.gui.dialogs.derivation import DerivationDialog
from treewright.gui.dialogs.training import TrainingDialog


@pytest.fixture
def path(tmp_path):
    (path := tmp_path / "a.conllu").write_text(as_text([sentence("Otters swim fast")] * 3))
    return path


def suggested(user):
    return [one.has_suggestions for one in user.desk.tab.treebank]


def test_suggestions_arrive_are_accepted_saved_and_cleared(start, path):
    user = start(path, toy=True)
    user.push("Pre-annotate")
    user.finish_jobs()
    assert all(line.is_dashed for line in user.canvas.figure.lines)
    user.press("Space")
    assert [bool(marks) for marks in user.sentence.suggested] == [False, True, True]
    user.press("Return", "Ctrl+S")
    assert [one.has_suggestions for one in treewright.read(path)] == suggested(user) == [False, True, True]
    user.command("clear all")
    user.finish_jobs()
    assert user.desk.tab.treebank[1:] == [sentence("Otters swim fast")] * 2


def test_accepting_confirms_only_what_is_on_screen(start, path):
    user = start(path, toy=True)
    user.press("Ctrl+R")
    user.finish_jobs()
    user.command("rows: features")
    user.press("Right", "Return")
    assert user.desk.tab.treebank[0].suggested == ({"feats"},) * 3
    assert "Features" in user.window.status.remark.text()


def test_a_sentence_edited_meanwhile_is_left_alone(start, path):
    user = start(path, toy=True)
    toy_plugin.signal("hold").touch()
    user.press("Ctrl+R")
    user.until(toy_plugin.signal("asked").exists)
    user.enter("P", "NOUN")
    toy_plugin.signal("hold").unlink()
    user.finish_jobs()
    assert (suggested(user), user.desk.word.upos) == ([False, True, True], "NOUN")
    assert "Left 1 that you edited" in user.window.status.remark.text()
    user.press("Ctrl+Shift+R")
    user.finish_jobs()
    assert (suggested(user)[0], user.desk.word.upos) == (True, "NOUN")


def test_cancel_stops_even_a_parser_that_hangs(start, path):
    user = start(path, toy=True)
    toy_plugin.signal("hold").touch()
    user.press("Ctrl+R")
    user.until(lambda: toy_plugin.signal("asked").exists() and user.window.status.cancel.isVisible())
    (job,) = user.window.jobs.running
    user.push("Cancel")
    user.until(lambda: not job.worker.is_alive())
    user.settle()
    assert (user.window.jobs.running, user.desk.document.is_modified) == ([], False)


@pytest.mark.parametrize("failure", toy_plugin.FAILURES)
def test_a_failing_plugin_gives_a_message_and_harms_nothing(start, path, failure):
    toy_plugin.signal("fail").write_text(failure)
    user = start(path, toy=True)
    user.press("Ctrl+R")
    user.finish_jobs()
    assert "The parser " in user.window.banner.text
    assert not user.desk.document.is_modified


def test_the_plugin_list_shows_a_plugin_that_failed_to_load(start, path):
    def look(dialog):
        listed = dialog.findChild(QTreeWidget)
        rows.extend(
            (listed.topLevelItem(n).text(0), listed.topLevelItem(n).text(3))
            for n in range(listed.topLevelItemCount())
        )
        user.push("Close", dialog)

    user, rows = start(path, toy=True), []
    user.window.parsers.registry.add("broken", lambda: __import__("no_such_module"))
    user.answering(look)
    user.command("plugins")
    assert [name for name, _ in rows] == ["toy", "learner", "broken"]
    assert "no_such_module" in rows[2][1]


def test_the_english_model_is_not_applied_to_another_language_unasked(start, path):
    user = start(path.rename(path.with_name("wo_wtb-ud-dev.conllu")))
    user.press("Ctrl+R")
    assert (user.window.jobs.running, "“wo”" in user.window.banner.text) == ([], True)
    user.push("Use It Anyway")
    user.finish_jobs(120)
    assert suggested(user) == [True] * 3


def test_training_shows_a_curve_and_the_model_is_listed_and_used(start, tmp_path, data):
    def look(dialog):
        item = dialog.list.currentItem()
        assert (item.text(1), item.text(2), float(item.text(4)) > 0) == ("wo", "30", True)
        user.push("Cancel", dialog)

    sentences = [*treewright.read(data / "ud/wo_wtb/train.conllu")[:30], sentence("Mu ngi ci Dakaar")]
    (path := tmp_path / "wo_wtb-ud-train.conllu").write_text(as_text(sentences), encoding="utf-8")
    user = start(path)
    user.press("Ctrl+T")
    dialog = user.window.findChild(TrainingDialog)
    user.push("Train", dialog)
    user.finish_jobs(200)
    assert "has learnt from 30 sentences" in dialog.remark.text()
    assert len(dialog.curve.points) > 1
    user.push("Close", dialog)
    user.answering(look)
    user.command("models")
    user.press("Ctrl+R")
    user.finish_jobs(120)
    assert suggested(user) == [False] * 30 + [True]


def test_cancelling_training_kills_its_process(start, home):
    user = start()
    user.press("Ctrl+T")
    dialog = user.window.findChild(TrainingDialog)
    user.push("Train", dialog)
    assert len(multiprocessing.active_children()) == 1
    user.push("Cancel Training", dialog)
    user.until(lambda: not multiprocessing.active_children())
    assert ("Cancelled" in dialog.remark.text(), list(home.glob("models/*"))) == (True, [])


def test_stepping_through_a_derivation(start):
    user = start()
    user.command("derivation")
    user.finish_jobs(120)
    dialog = user.window.findChild(DerivationDialog)
    counts = []
    for _ in range(dialog.list.topLevelItemCount()):
        counts.append(len(dialog.view.figure.lines))
        user.push("Next", dialog)
    assert (counts[0], counts[-1], counts) == (0, len(user.sentence.words), sorted(counts))
    user.press("Left", "Left", "Right")
    assert dialog.list.currentIndex().row() == len(counts) - 2
