import re
from xml.etree import ElementTree

import pytest

import treewright
from field_notes import FLEX, Eaf, story
from support import as_text, official_errors, sentence
from treewright import FileError, TreewrightError, edits
from treewright.formats.export import clean
from treewright.formats.interlinear.glosses import GlossTable, gloss_table, save_gloss_table, with_features
from treewright.workspace.importing import Import


def read(path, **options):
    return Import(path, options={name.replace("_", "-"): value for name, value in options.items()}).read()


def forms(one):
    return [(row.id, row.form) for row in one.rows]


def row(one, key):
    return [word.misc_value(key) for word in one.words]


def test_an_utterance_keeps_its_glosses_speaker_and_times(tmp_path):
    (first, second, _), remarks = read(story(tmp_path / "tale.eaf"))
    assert forms(first) == [("1-2", "tamaku"), ("1", "tama"), ("2", "ku"), ("3", "malupa")]
    assert row(first, "MSeg") == ["tama", "=ku", "ma-lupa"]
    assert row(first, "Gloss") == ["father", "=1SG.GEN", "PST-sleep"]
    assert [word.feats for word in first.words] == ["_", "Case=Gen|Number=Sing|Person=1", "Tense=Past"]
    assert first.confirmed("feats") == [None] * 3
    keys = ("sent_id", "text", "text_translation", "speaker_id", "time_ms")
    assert list(map(second.meta, keys)) == ["tale-2", "nakiri ta bala", "He saw a house.", "Ana", "1000-1900"]
    assert row(second, "MarkerBefore") == ["# 0", None, None]
    assert remarks[-1].endswith("MarkerBefore: 4.")


@pytest.mark.parametrize(
    ("options", "index", "expected"),
    [
        ({"clitics": "joined"}, 0, "1 tamaku 2 malupa"),
        ({"clitics": "separate"}, 0, "1 tama 2 ku 3 malupa"),
        ({"zeros_as": "empty"}, 1, "0.1 0 1 nakiri 2 ta 3 bala"),
        ({"zeros_as": "word"}, 1, "1 0 2 nakiri 3 ta 4 bala"),
        ({"markers": ""}, 2, "1 # 2 bala 3 kinalu"),
        ({"markers": "# b*"}, 2, "1 kinalu"),
        ({"segmented": "no"}, 2, "1 bala 2 ki-nalu"),
        ({"tier:words": "skip", "tier:gloss": "skip"}, 0, "1 tamaku 2 malupa"),
    ],
)
def test_the_rules(tmp_path, options, index, expected):
    treebank, _ = read(story(tmp_path / "tale.eaf"), **options)
    assert " ".join(map(" ".join, forms(treebank[index]))) == expected


def test_a_mapping_is_remembered_for_files_with_the_same_tiers(tmp_path):
    read(story(tmp_path / "one.eaf"), **{"tier:gloss": "keep", "tier:translation": "skip"}, clitics="joined")
    other = story(tmp_path / "two.eaf", [("% pa =ku", "% go =1SG", "I go.")])
    assert treewright.read(other)[0].meta("text_translation") == "I go."
    read(tmp_path / "one.eaf", **{"tier:translation": "skip"}, clitics="joined", remember="yes")
    (one,), remarks = read(other)
    assert (forms(one)[-1][1], one.meta("text_translation"), "as remembered" in remarks[0]) == (
        "paku",
        None,
        True,
    )


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"tier:wrds": "word"}, "no tier “wrds”.*utterance, words"),
        ({"tier:words": "wort"}, "no role.*sentence, word"),
        ({"clitics": "x"}, "one of multiword"),
        ({"tier:words": "keep", "tier:utterance": "keep"}, "no tier is mapped"),
    ],
)
def test_a_wrong_mapping_is_explained(tmp_path, options, cause):
    with pytest.raises(FileError, match=cause):
        read(story(tmp_path / "tale.eaf"), **options)


def test_toolbox_tiers_of_two_speakers_are_one_text_in_the_order_of_time(tmp_path):
    eaf = Eaf()
    for speaker, time, word, parts in [
        ("Ben", 500, "talu,", ["ta", "-lu"]),
        ("Ana", 0, "(kipa)", ["ki-", "pa"]),
    ]:
        ref, tx, mb, ge, ft = (f"{name}@{speaker}" for name in ("ref", "tx", "mb", "ge", "ft"))
        eaf.tier(ref).tier(tx, "many", ref).tier(mb, "many", tx).tier(ge, "one", mb).tier(ft, "one", ref)
        utterance = eaf.timed(ref, f"talk.{time}", time, time + 600)
        eaf.under(ft, utterance, "Yes, indeed.")
        first, _ = eaf.under(mb, eaf.under(tx, utterance, word, "na")[0], *parts)
        eaf.under(ge, first, "PL")
    (ana, ben), remarks = read(eaf.write(tmp_path / "talk.eaf"))
    assert "ref=id, tx=word, mb=morpheme, ge=gloss, ft=translation" in remarks[0]
    assert [(one.sent_id, one.meta("speaker_id"), one.text) for one in (ana, ben)] == [
        ("talk.0", "Ana", "(kipa) na"),
        ("talk.500", "Ben", "talu, na"),
    ]
    assert (row(ben, "MSeg"), row(ben, "MGloss")) == (["ta-lu", None, None], ["PL-?", None, None])


def test_tiers_that_are_tied_only_by_time(tmp_path):
    eaf = Eaf().tier("Ana", speaker="Ana").tier("tokens", "cut", "Ana").tier("English").tier("laughter")
    begin, middle, later, end = eaf.slot(0), eaf.slot(), eaf.slot(700), eaf.slot(1000)
    eaf.timed("Ana", "pa ki lu", begin, end)
    for word, slots in [("pa", (begin, middle)), ("ki", (middle, later)), ("lu", (later, end))]:
        eaf.timed("tokens", word, *slots)
    eaf.timed("English", "Go there.", 50, 1200)
    eaf.timed("laughter", "loud", 3000, 4000)
    (one,), remarks = read(eaf.write(tmp_path / "talk.eaf"))
    assert (one.text, one.meta("text_translation")) == ("pa ki lu", "Go there.")
    assert row(one, "AlignBegin") == [None, None, "700"]
    assert "Annotations on “laughter” outside every utterance are left out: 1." in remarks


def test_lines_of_morphemes_and_glosses_are_shared_out_among_the_words(tmp_path):
    eaf = Eaf().tier("text").tier("morphemes", "one", "text").tier("gloss", "one", "text")
    for time, glosses in [(0, "PST- go house"), (1000, "go")]:
        utterance = eaf.timed("text", "Mapa bala.", time, time + 500)
        eaf.under("morphemes", utterance, "ma- pa bala")
        eaf.under("gloss", utterance, glosses)
    (whole, short), remarks = read(eaf.write(tmp_path / "talk.eaf"))
    assert (row(whole, "MSeg"), row(whole, "Gloss")) == (["ma-pa", "bala", None], ["PST-go", "house", None])
    assert (short.meta("gloss"), whole.text) == ("go", "Mapa bala.")
    assert "do not match the words" in remarks[1]


def test_flex_morphemes_give_clitics_lemmas_and_tags(tmp_path):
    (path := tmp_path / "tale.flextext").write_text(FLEX, encoding="utf-8")
    (one,) = treewright.read(path)
    assert forms(one) == [("1", "“"), ("2-3", "Mangibuku"), ("2", "mangibu"), ("3", "ku"), ("4", "!”")]
    assert [(word.lemma, word.xpos) for word in one.words[1:3]] == [("buu", "v"), ("ku", "pro")]
    assert (row(one, "MGloss")[1:3], one.words[2].feats) == (["PST-go", "=1sg"], "Number=Sing|Person=1")
    keys = ("newdoc id", "text", "text_en", "text_es", "speaker_id", "time_ms", "sound_url")
    assert list(map(one.meta, keys)) == [
        "A_tale",
        "“Mangibuku!”",
        "I went.",
        "Fui.",
        "Ana",
        "10-900",
        "tale.wav",
    ]


@pytest.mark.parametrize(
    ("gloss", "features"),
    [
        ("dog-PL-DAT", "Case=Dat|Number=Plur"),
        ("<PST>sit", "Tense=Past"),
        ("house-1PL.POSS-ABL", "Case=Abl|Number[psor]=Plur|Person[psor]=1"),
        ("1SG-3PL-FUT-see", "Tense=Fut"),
        ("all.the.art", "_"),
    ],
)
def test_leipzig_glosses(gloss, features):
    assert gloss_table().features(gloss) == features


def test_glosses_never_change_a_persons_features():
    one = sentence("a b c d")
    one = one.with_words(word.with_misc("Gloss", "x-PL") for word in one.words)
    one = edits.set_cell(with_features(one, gloss_table()), "1", "feats", "Number=Sing")
    one = with_features(edits.set_cell(one, "2", "feats", ""), GlossTable({"PL": "Number=Grpl"}))
    assert [word.feats for word in one.words] == ["Number=Sing", "_", "Number=Grpl", "Number=Grpl"]


def test_a_projects_table_serves_its_imports(tmp_path):
    save_gloss_table(GlossTable({"OBL": "Case=Obl", 'é"': ""}), tmp_path / "glosses.toml")
    (tmp_path / "texts").mkdir()
    second = treewright.read(story(tmp_path / "texts" / "tale.eaf"))[1]
    assert [word.feats for word in second.words] == ["_", "Case=Obl", "_"]
    with pytest.raises(TreewrightError, match="features of “PL”"):
        GlossTable({"PL": "plural"})


def test_the_arta_texts_agree_with_a_count_of_their_annotations(data):
    for path in (data / "other-formats/elan-arta").glob("*.eaf"):
        tiers = {tier.get("TIER_ID"): tier for tier in ElementTree.parse(path).iter("TIER")}
        by_utterance = {}
        for word in tiers["grammatical_words"].iter("REF_ANNOTATION"):
            by_utterance.setdefault(word.get("ANNOTATION_REF"), []).append(word.findtext("ANNOTATION_VALUE"))
        spoken = [
            [word for word in words if word not in ("#", "%", "0", "NC")] or words
            for words in by_utterance.values()
        ]
        counts = [sum(len(re.findall("[^=]+", word)) for word in words) for words in spoken]
        treebank = treewright.read(path)
        assert (len(treebank), sorted(len(one.words) for one in treebank)) == (
            len(tiers["utterance"]),
            sorted(counts),
        )
        assert list(treewright.file_problems(treebank)) == []
        assert official_errors(as_text(map(clean, treebank)), level=1) == []


def test_the_flex_samples_agree_with_a_count_of_their_elements(data):
    for path in (data / "other-formats/flextext").glob("*.flextext"):
        phrases = ElementTree.parse(path).iter("phrase")
        expected = [(one.findtext("item[@type='txt']"), len(one.findall("words/word"))) for one in phrases]
        assert [(one.text, len(one.words)) for one in treewright.read(path)] == expected
