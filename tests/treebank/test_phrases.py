import random

import pytest

import treewright
from support import arcs, sentence, tree
from treewright import FillRules, ParserError, Phrase, Proposal, edits, is_tree
from treewright.formats.export import clean
from treewright.treebank.edits import phrases
from treewright.treebank.edits.filling import evidence, fill, open_cells
from treewright.treebank.layer_bridge import conflicting_phrases, propose_dependencies, propose_phrases
from treewright.workspace.rule_files import head_rules
from treewright.workspace.settings import Settings

OTTERS = tree(
    "(ROOT (S (NP-SBJ (NNS Otters)) (VP (VBP eat) (NP (NN sea) (NNS urchins)) (PP (IN at) (NP (NN dawn))))))"
)
RULES = FillRules(layers=("phrases",))


def brackets(one):
    return one.meta("constituency")


def filled(one, *spans):
    return fill(one, Proposal(phrases=[Phrase(*span) for span in spans]), RULES, open_cells(one, RULES))


def test_wrapping_words_starts_a_tree_and_grows_round_what_it_would_cross():
    one, path = phrases.wrap(sentence("a/X b/Y c/Z"), (1,), (2,), "VP")
    assert (brackets(one), path, one.is_finished) == ("(ROOT (X a) (VP (Y b) (Z c)))", (1,), False)
    whole, _ = phrases.wrap(one, (0,), (1, 0), "S")
    assert (brackets(whole), whole.is_finished) == ("(ROOT (S (X a) (VP (Y b) (Z c))))", True)


def test_moving_down_and_up_again():
    lowered, path = phrases.move_node(OTTERS, (0, 1, 2), (0, 1, 1))
    assert "(NP (NN sea) (NNS urchins) (PP" in brackets(lowered)
    assert phrases.move_node(lowered, path, (0, 1))[0] == OTTERS


def test_tags_traces_and_indices():
    one = phrases.toggle_function_tag(OTTERS, (0, 1, 2), "TMP")
    one, trace = phrases.add_empty_element(one, (0, 1, 1), "NP", "*T*", is_after=True)
    one = phrases.co_index(one, trace, (0, 0))
    one = phrases.toggle_function_tag(one, (0, 0), "SBJ")
    assert brackets(one).startswith("(ROOT (S (NP-1 (NNS Otters))")
    assert "(NP (-NONE- *T*-1)) (PP-TMP" in brackets(one)
    assert "-1" not in brackets(phrases.co_index(one, trace, (0, 0)))
    assert "-NONE-" not in brackets(phrases.remove_node(one, (*trace, 0)))


def test_retokenising_keeps_the_tree():
    assert "(NP (NN sea) (NNS ur) (NNS chins))" in brackets(edits.split_word(OTTERS, "4", ["ur", "chins"]))
    assert "(NP (NN sea) (_ red) (NNS urchins))" in brackets(edits.insert_word(OTTERS, "3", "red"))
    assert brackets(edits.delete_word(OTTERS, "1")).startswith("(ROOT (S (VP")
    left, right = edits.split_sentence(OTTERS, "5", "b")
    assert brackets(right) == "(ROOT (S (VP (PP (IN at) (NP (NN dawn))))))"
    assert [phrase.label for phrase in edits.join_sentences(left, right).confirmed_phrases] == [
        "S",
        "NP-SBJ",
        "VP",
        "NP",
        "S",
        "VP",
        "PP",
        "NP",
    ]


def test_suggestions_go_round_peoples_phrases_and_traces():
    own, _ = phrases.wrap(sentence("a/X b/Y c/Z"), (1,), (2,), "VP-X")
    own, _ = phrases.add_empty_element(own, (1, 1), "NP", "*")
    parsed = filled(own, ("S", 0, 3), ("NP", 0, 2), ("NP", 0, 1))
    assert brackets(parsed) == "(ROOT (S (NP (X a)) (VP-X (Y b) (NP (-NONE- *)) (Z c))))"
    assert (parsed.confirmed_phrases, parsed.has_suggestions) == ([Phrase("VP-X", 1, 3)], True)
    assert brackets(evidence(parsed, RULES)) == brackets(edits.clear_suggestions(parsed)) == brackets(own)
    assert brackets(filled(own, ("S", 1, 3), ("VP", 1, 3), ("Q", 1, 3))).startswith(
        "(ROOT (X a) (S (VP-X (Q (Y b)"
    )
    assert filled(OTTERS, ("X", 0, 6)) == OTTERS


def test_a_removed_suggestion_is_not_made_again_and_accepting_leaves_no_mark():
    parsed = filled(sentence("a/X b/Y"), ("S", 0, 2), ("NP-SBJ", 0, 1))
    corrected = phrases.remove_node(parsed, (0, 0))
    assert corrected.rejected_phrases == (Phrase("NP", 0, 1),)
    assert brackets(filled(corrected, ("S", 0, 2), ("NP", 0, 1))) == "(ROOT (S (X a) (Y b)))"
    assert edits.accept(corrected).comments == ("# constituency = (ROOT (S (X a) (Y b)))",)
    assert edits.clear_suggestions(parsed) == sentence("a/X b/Y")


def test_a_tree_with_its_suggestions_hidden_is_not_taken_for_whole():
    parsed = phrases.confirm_phrase(filled(sentence("a/X b/Y"), ("S", 0, 2), ("NP", 0, 1)), (0,))
    assert not evidence(parsed, RULES).has_human_phrases


def test_exported_suggested_phrases_reopen_as_suggestions():
    exported = clean(filled(sentence("a/X b/Y"), ("S", 0, 2)))
    assert exported.comments == ("# constituency = (ROOT (S (X a) (Y b)))", "# unreviewed = PHRASES")
    assert (exported.confirmed_phrases, exported.is_finished, edits.accept(exported).is_finished) == (
        [],
        False,
        True,
    )


@pytest.mark.parametrize(
    "spans", [[("A", 0, 2), ("B", 1, 3)], [("A", 0, 9)], [("A B", 0, 1)], [("(", 0, 1)], [("A", 1, 1)]]
)
def test_malformed_phrases_are_rejected(spans):
    with pytest.raises(ParserError):
        filled(sentence("a b c"), *spans)


def test_any_set_of_a_trees_phrases_confirmed_gives_that_tree_again(data):
    rng = random.Random(0)
    for gold in treewright.read(data / "brackets/craft/dev/17244351.tree")[:60]:
        partly = edits.as_suggestions(gold, "tool")
        for path, node in gold.phrase_layer.tree.phrases():
            partly = phrases.confirm_phrase(partly, path) if not node.words or rng.random() < 0.4 else partly
        assert (
            edits.accept(filled(partly, *gold.confirmed_phrases)).confirmed_phrases == gold.confirmed_phrases
        )


def test_each_layer_proposes_the_other_as_suggestions():
    rules = head_rules(Settings())
    both = propose_dependencies(OTTERS, rules)
    assert arcs(both) == [
        ("2", "nsubj"),
        ("0", "root"),
        ("4", "compound"),
        ("2", "obj"),
        ("6", "case"),
        ("2", "obl"),
    ]
    assert (both.confirmed_heads, conflicting_phrases(both)) == ([None] * 6, {})
    assert conflicting_phrases(edits.attach(both, "3", "2")) == {(0, 1, 1): [2, 3]}
    arcs_only = sentence(
        "Otters/NOUN/2/nsubj eat/VERB/0/root sea/NOUN/4/compound urchins/NOUN/2/obj at/ADP/6/case dawn/NOUN/2/obl"
    )
    proposed = propose_phrases(arcs_only, rules)
    assert (proposed.confirmed_phrases, edits.accept(proposed).confirmed_phrases) == (
        [],
        OTTERS.confirmed_phrases,
    )


def test_the_head_rules_agree_with_gums_own_dependencies(data):
    rules, right, words, shared, proposed = head_rules(Settings()), 0, 0, 0, 0
    by_words = {
        tuple(w.form for w in one.words): one
        for path in data.glob("gum/dep/dev/*")
        for one in treewright.read(path)
    }
    for one in (one for path in data.glob("gum/const/dev/*") for one in treewright.read(path)):
        if gold := by_words.get(tuple(word.form for word in one.words)):
            heads = propose_dependencies(one, rules).heads
            assert is_tree(heads)
            right, words = (
                right + sum(a == b for a, b in zip(heads, gold.heads, strict=True)),
                words + len(heads),
            )
            spans = {phrase[1:] for phrase in edits.accept(propose_phrases(gold, rules)).confirmed_phrases}
            shared, proposed = (
                shared + len(spans & {p[1:] for p in one.confirmed_phrases}),
                proposed + len(spans),
            )
    assert (words > 5000, right / words > 0.75, shared / proposed > 0.7) == (True, True, True)
