import random
from pathlib import Path

import pytest

from meaning import ENTITIES, ROLES, otters, spelt
from treewright import FileError, Treebank, edits, read
from treewright.formats.catalogue import format_of
from treewright.formats.frames import Frames

IOB2, UP = (format_of(Path("-"), name) for name in ("iob2", "up"))
FRAME = """<!DOCTYPE frameset SYSTEM "frameset.dtd"><frameset><predicate lemma="groom">
<roleset id="groom.01" name="clean"><aliases><alias pos="n">grooming</alias></aliases>
<roles><role n="0" descr="cleaner"/><role n="m" f="loc" descr="where"/></roles></roleset>
<roleset id="groom_up.02" name="smarten"/></predicate></frameset>"""


def parsed(kind, text):
    return kind.parse(text.encode(), Path("x"))


@pytest.mark.parametrize(
    "text",
    [
        "# sent_id = 1\n1\tLin\tB-PER\t-\t-\n2\tKim\tB-PER\t-\t-\n3\t#\tO\t-\t-\n"
        "4\tSea\tB-LOC\t-\t-\n5\tBay\tI-LOC\t-\t-\n",
        "\ufeffLin B-PER\r\nKim B-PER \r\n# O\r\nSea B-LOC\r\nBay I-LOC",
        "-DOCSTART- -X- O O\n\nLin NNP B-NP I-PER\nKim NNP I-NP B-PER\n# # O O\n"
        "Sea NNP B-NP I-LOC\nBay NNP I-NP I-LOC\n\n",
        "Lin\tS-PER\nKim\tS-PER\n#\tO\nSea\tB-LOC\nBay\tE-LOC\n\n\n",
    ],
)
def test_every_layout_of_tags_gives_the_same_mentions(text):
    (one,) = parsed(IOB2, text)
    assert (one.spelt_text, spelt(one)) == ("Lin Kim # Sea Bay", "1-1:PER 2-2:PER 4-5:LOC")


def test_a_line_without_a_tag_is_named():
    with pytest.raises(FileError, match="line 3"):
        parsed(IOB2, "a O\nb O\nc X-Y\n")
    with pytest.raises(FileError, match=r"line 1.*1 columns of roles"):
        parsed(UP, "".join(f"{n}\ta" + "\t_" * 8 + "\ta.01\tV\n" for n in (1, 2)))


def test_suggestions_and_gaps_do_not_come_back_as_answers():
    sentences = Treebank([otters(), edits.as_suggestions(otters(), "tool"), otters(None, None)])
    done, suggested, blank = IOB2.parse(IOB2.write(sentences), Path("x"))
    assert (spelt(done), spelt(suggested)) == ("1-4:animal 6-7:animal", "1-4:animal? 6-7:animal?")
    assert not ENTITIES.is_finished(blank)
    again = UP.parse(UP.write(sentences), Path("x"))
    assert [ROLES.content(one) for one in again] == [ROLES.content(one) for one in sentences]


def test_real_files_come_back_as_they_were(data):
    up, ner = (
        data / "semantics/up_en_ewt/en_ewt-up-dev.conllu",
        data / "semantics/uner_en_ewt/en_ewt-ud-dev.iob2",
    )
    assert UP.write(read(up, "up")) == up.read_bytes()
    lines, sentences = ner.read_text().splitlines(), read(ner)
    assert IOB2.write(sentences).decode().splitlines() == ["\t".join(line.split("\t")[:3]) for line in lines]
    assert sum(len(ENTITIES.items(one)) for one in sentences) == sum("\tB-" in line for line in lines)


@pytest.mark.parametrize("kind", [IOB2, UP])
def test_a_damaged_file_gives_sentences_or_a_message(kind):
    rng, text, results = random.Random(4), kind.write(Treebank([otters(), otters()])).decode(), set()
    for _ in range(300):
        damaged = list(text)
        for _ in range(rng.randint(1, 4)):
            damaged[rng.randrange(len(damaged))] = rng.choice(
                ["", "\t", "\n", " ", "#", "-", "\r", "|", "(", "\x85"]
            )
        try:
            results.add(bool(kind.write(parsed(kind, "".join(damaged)))))
        except FileError:
            results.add(None)
    assert results == {True, None}


def test_frames_give_a_lemmas_senses_and_a_senses_roles(tmp_path):
    with pytest.raises(FileError, match="no PropBank"):
        Frames(tmp_path)
    (tmp_path / "groom.xml").write_text(FRAME)
    (tmp_path / "broken.xml").write_text('<frameset><roleset id="groom.03">')
    frames = Frames(tmp_path)
    assert [sense.id for sense in frames.senses("Groom")] == ["groom.01", "groom_up.02"]
    assert frames.senses("grooming")[0].roles == {"ARG0": "cleaner", "ARGM-LOC": "where"}
    assert frames.roleset("groom-up-02").name == "smarten" and frames.roleset("groom.09") is None
