"""The XML of Perseus's Ancient Greek and Latin Dependency Treebank.

    <word id="2" form="esset" lemma="sum1" postag="v3sisa---" relation="ADV" head="1"/>

Each place of `postag` is one category. The tag is kept as XPOS, and spelt out as UPOS and FEATS.
"""

from functools import lru_cache
from xml.etree.ElementTree import Element

from treewright.treebank import BLANK, ROOT, Sentence, Treebank, Word
from treewright.treebank.edits.values import normal_features

from .building import Namer, cell, comment_key, comments, misc, misc_key, spaces_after, spacing, tag, tidy
from .format import Reading
from .text import id_prefix_for
from .xml_files import elements

_PARTS_OF_SPEECH = {
    "n": "NOUN", "v": "VERB", "t": "VERB", "a": "ADJ", "d": "ADV", "l": "DET", "g": "PART", "c": "CCONJ",
    "r": "ADP", "p": "PRON", "m": "NUM", "i": "INTJ", "e": "INTJ", "u": "PUNCT", "x": "X",
}  # fmt: skip
_FEATURES = (
    {"1": "Person=1", "2": "Person=2", "3": "Person=3"},
    {"s": "Number=Sing", "p": "Number=Plur", "d": "Number=Dual"},
    {
        "p": "Tense=Pres", "i": "Aspect=Imp|Tense=Past", "r": "Aspect=Perf|Tense=Past", "l": "Tense=Pqp",
        "t": "Aspect=Perf|Tense=Fut", "f": "Tense=Fut", "a": "Tense=Past",
    },
    {
        "i": "Mood=Ind|VerbForm=Fin", "s": "Mood=Sub|VerbForm=Fin", "o": "Mood=Opt|VerbForm=Fin",
        "m": "Mood=Imp|VerbForm=Fin", "n": "VerbForm=Inf", "p": "VerbForm=Part", "d": "VerbForm=Ger",
        "g": "VerbForm=Gdv", "u": "VerbForm=Sup",
    },
    {"a": "Voice=Act", "p": "Voice=Pass", "m": "Voice=Mid", "e": "Voice=Mid,Pass", "d": "Voice=Pass"},
    {"m": "Gender=Masc", "f": "Gender=Fem", "n": "Gender=Neut"},
    {
        "n": "Case=Nom", "g": "Case=Gen", "d": "Case=Dat", "a": "Case=Acc", "v": "Case=Voc", "b": "Case=Abl",
        "l": "Case=Loc",
    },
    {"p": "Degree=Pos", "c": "Degree=Cmp", "s": "Degree=Sup"},
)  # fmt: skip
_COLUMNS = ("id", "form", "lemma", "postag", "relation", "head")
_FINAL_STOP, _SUBORDINATOR = "AuxK", "AuxC"


@lru_cache(maxsize=4096)
def _features(postag: str) -> str:
    found = (values.get(letter) for values, letter in zip(_FEATURES, postag[1:], strict=False))
    return normal_features("|".join(filter(None, found)))


def _word(element: Element, ids: dict[str, str], position: int, has_space: bool) -> Word:
    postag, relation = tag(element.get("postag")), tag(element.get("relation"))
    upos = _PARTS_OF_SPEECH.get(postag[0], BLANK)
    others = {misc_key(name): tidy(value) for name, value in element.items() if name not in _COLUMNS}
    head = tidy(element.get("head"))
    return Word(
        str(position),
        cell(element.get("form")),
        cell(element.get("lemma")),
        "SCONJ" if upos == "CCONJ" and relation.startswith(_SUBORDINATOR) else upos,
        postag,
        _features(postag),
        ids.get(head, BLANK),
        BLANK if relation == "nil" else relation,
        misc=misc(others | {"SourceHead": "" if head in ids else head} | spacing(has_space)),
    )


def _words(found: list[Element], reading: Reading) -> list[Word]:
    ids = {tidy(word.get("id")): str(position) for position, word in enumerate(found, 1)} | {ROOT: ROOT}
    ids.pop("", None)
    spaces = spaces_after([cell(word.get("form")) for word in found])
    words = [_word(word, ids, index + 1, spaces[index]) for index, word in enumerate(found)]
    reading.tell(
        "Heads that name no word are left blank, and kept as SourceHead in MISC: {}.",
        sum("SourceHead=" in word.misc for word in words),
    )
    reading.tell(
        "Artificial nodes stand as words, with Artificial in MISC: {}.",
        sum("artificial" in word.attrib for word in found),
    )
    roots = [word for word in words if word.head == ROOT]
    if main := next((word for word in roots if word.deprel != _FINAL_STOP and word.upos != "PUNCT"), None):
        for word in roots:
            if word.deprel == _FINAL_STOP or word.upos == "PUNCT":
                words[int(word.id) - 1] = word.with_cells(head=main.id).with_misc("SourceHead", ROOT)
                reading.tell(
                    "A tree has one root here, so stops at the top hang on it, with SourceHead=0: {}."
                )
    return words


def read_file(data: bytes, reading: Reading) -> Treebank:
    sentences: list[Sentence] = []
    namer, prefix, document, about = Namer(), id_prefix_for(reading.path.stem), None, list[str]()
    for element in elements(data, reading, "treebank", ("header", "sentence")):
        if element.tag == "header":
            about = comments(
                (f"meta::{name}", element.findtext(f".//{name}")) for name in ("author", "title")
            )
            reading.tell("Of the header, only the author and title are kept.")
        elif element.tag == "sentence" and (found := element.findall("word")):
            name = element.get("document_id") or document or reading.path.stem
            opening = [*comments([("newdoc id", tag(name))]), *about] if name != document else []
            others = [pair for pair in element.items() if pair[0] not in ("id", "document_id")]
            others += [(child.tag, child.text or "") for child in element if child.tag != "word"]
            sentences.append(
                namer.sentence(
                    prefix + (element.get("id") or str(len(sentences) + 1)),
                    _words(found, reading),
                    opening,
                    comments((comment_key(key), value) for key, value in others),
                )
            )
            document, about = name, []
        elif element.tag == "sentence":
            reading.tell("Sentences without words are left out: {}.")
    if not sentences:
        raise reading.error("it has no <sentence> with a <word> in it.")
    reading.tell("The relations are AGLDT's own, not UD's. UPOS and FEATS are spelt out from the postag.")
    return Treebank(sentences)
