import random

from meaning import ENTITIES, ROLES, annotation, items, otters, spelt
from treewright import edits
from treewright.agreement.adjudication import gather, settle
from treewright.agreement.comparison import evaluate
from treewright.agreement.disputes import disputes_in
from treewright.agreement.merge_fields import merge_sentence
from treewright.agreement.report import sections
from treewright.agreement.study import agree
from treewright.treebank.layers.roles import labelled

OTHER = otters("1-2:animal 4-4:city 6-6:animal 6-7:animal", "5:groom.02 5-2:ARG0 5-4:ARGM-LOC")


def test_scores_are_f1_over_typed_spans_and_labelled_arguments():
    gold, system = annotation("a", [otters()]), annotation("b", [edits.as_suggestions(OTHER, "tool")])
    scores = evaluate(gold, system).scores
    assert [scores[name] for name in ("Entities", "Mentions", "Roles", "Senses")] == [50, 75, 50, 0]
    assert "Entities" not in evaluate(gold, annotation("b", [otters(None)])).scores
    assert not agree([gold, system]).pairs


def test_scores_equal_a_count_by_sets_whatever_the_sentence_breaks():
    rng, sides = random.Random(3), ([], [])
    for number in range(40):
        for side in sides:
            spans = rng.sample(["1-2", "1-4", "4-4", "6-6", "6-7"], rng.randint(0, 3))
            one = otters(" ".join(f"{span}:{rng.choice('xy')}" for span in spans), None)
            side.append(edits.set_cell(one, "5", "form", f"v{number}").with_meta("sent_id", str(number)))
    a, b = ({(n, *item[:2]) for n, one in enumerate(side) for item in ENTITIES.items(one)} for side in sides)
    cut = [half for one in sides[1] for half in edits.split_sentence(one, "5", f"{one.sent_id}b")]
    for system in (sides[1], cut):
        scores = evaluate(annotation("a", sides[0]), annotation("b", system)).scores
        assert scores["Entities"] == round(200 * len(a & b) / (len(a) + len(b)), 2)


def test_the_report_has_each_label_and_the_differences():
    study = agree([annotation("a", [otters()]), annotation("b", [OTHER])])
    tables = {one.title: [[cell.text for cell in row[:2]] for row in one.rows] for one in sections(study)}
    assert tables["Entities by label"][0] == ["animal", "66.67"]
    assert ["animal", "2"] in tables["Entities: commonest differences"]
    assert ["ARG0", "100.00"] in tables["Roles by label"]


def test_adjudication_ends_with_the_layers_of_whoever_is_followed():
    for name, wanted in (("a", otters()), ("b", OTHER)):
        (one,) = gather([annotation("a", [otters()]), annotation("b", [OTHER])])
        assert spelt(one) == "1-4:animal? 4-4:place? 6-6:animal 6-7:animal"
        assert len(disputes_in(one)) == 6
        while found := disputes_in(one):
            (one,) = settle(
                one, found[0], [name in option.annotators for option in found[0].options].index(True)
            )
        assert (spelt(one), spelt(one, ROLES)) == (spelt(wanted), spelt(wanted, ROLES))
        assert one.is_finished and one.comments == wanted.comments


def test_a_mention_that_only_the_second_annotator_has_is_disputed():
    (one,) = gather([annotation("a", [otters("", None)]), annotation("b", [otters("4-4:place", None)])])
    (dispute,) = disputes_in(one)
    assert [option.title for option in dispute.options] == ["no mention", "place"]
    (one,) = settle(one, dispute, 0)
    assert spelt(one) == "" and ENTITIES.is_finished(one) and not disputes_in(one)


def test_layers_are_settled_after_the_tokens_that_they_rest_on():
    split = edits.accept(edits.split_word(otters("4-4:city", None), "4", ["Mon", "terey"]))
    (one,) = gather([annotation("a", [otters("4-4:place", None)]), annotation("b", [split])])
    while found := disputes_in(one):
        (one,) = settle(one, found[0], 1)
    assert spelt(one) == "4-5:city"


def test_two_peoples_changes_merge_unless_they_are_to_one_place():
    base = otters("1-4:animal")
    ours, theirs = (ENTITIES.edited(base, added=items(spec)) for spec in ("1-2:animal", "4-4:place"))
    merged = merge_sentence(base, labelled(ours, ("5", "7"), "ARG2"), labelled(theirs, ("5", "2"), "ARG1"))
    assert spelt(merged) == "1-2:animal 1-4:animal 4-4:place"
    assert spelt(merged, ROLES) == "5-2:ARG1 5-7:ARG2 5:groom.01"
    assert (
        merge_sentence(base, labelled(base, ("5",), "groom.02"), labelled(base, ("5",), "groom.03")) is None
    )
