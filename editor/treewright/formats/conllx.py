"""CoNLL-X: CoNLL-U's ten columns, but ending in PHEAD and PDEPREL, and with nothing but words."""

import re

from treewright.treebank import BLANK, Row, Sentence, Treebank, Word, is_blank

from .building import MORPH, Namer, are_features, from_misc, misc, spaces_after, spacing
from .conllu import read_file as read_conllu_file
from .format import Reading
from .source import first_lines
from .text import id_prefix_for

_LAST_COLUMNS = ("PHead", "PDeprel")
_SHORT_ROW = re.compile(rb"(?m)^[0-9]+(?:\t[^\t\r\n]*){7}(?=\r?$)")
_LONG_ROW = re.compile(rb"(?m)^[0-9]+(?:\t[^\t\n]*){9}")
# A comment with a key, a range or an empty node, an enhanced arc, or a pair in MISC.
_ONLY_IN_CONLLU = re.compile(
    rb"(?m)^(?:#[^\n]*=|[0-9]+[-.][0-9]+\t|(?:[^\t\n]*\t){8}[0-9.]+:|(?:[^\t\n]*\t){9}[^\t\n]*=)"
)


def could_be_conllx(opening: bytes) -> bool:
    """Whether a `.conll` file begins without anything that only CoNLL-U has."""
    return not _ONLY_IN_CONLLU.search(opening)


def _converted(word: Word, has_space: bool, reading: Reading) -> Word:
    others = dict(zip(_LAST_COLUMNS, (word.deps, word.misc), strict=True))
    if not is_blank(word.feats) and not are_features(word.feats):
        reading.tell(f"Features that are not Name=Value pairs are kept as {MORPH} in MISC. Words: {{}}.")
        word, others = word.with_cells(feats=BLANK), {MORPH: word.feats} | others
    if not (is_blank(word.deps) and is_blank(word.misc)):
        reading.tell("The last two columns are kept as PHead and PDeprel in MISC. Words: {}.")
    others = {key: value for key, value in others.items() if value != BLANK}
    return word.with_cells(deps=BLANK, misc=misc(others | spacing(has_space)))


def read_file(data: bytes, reading: Reading) -> Treebank:
    namer, prefix, sentences = Namer(), id_prefix_for(reading.path.stem), []
    # Parsers often leave the last two columns out.
    whole = data if _LONG_ROW.search(data) else _SHORT_ROW.sub(rb"\g<0>\t_\t_", data)
    treebank = read_conllu_file(whole, reading)
    for number, one in enumerate(treebank, 1):
        for place, row in enumerate(one.rows, len(one.comments)):
            if isinstance(row, str) or not row.is_word or row.extra:
                line = int(first_lines(treebank)[number - 1]) + place
                raise reading.error("this is no word with ten columns, as CoNLL-X has.", line)
        spaces = spaces_after([word.form for word in one.words], one.meta("text") or "")
        rows: list[Row] = [
            _converted(word, space, reading) for word, space in zip(one.words, spaces, strict=True)
        ]
        own = one.with_meta("sent_id", None).with_meta("text", None).comments
        sentences.append(namer.sentence(one.sent_id or f"{prefix}{number}", rows, after=own))
    return Treebank(sentences)


def _lines(sentence: Sentence) -> str:
    lines = []
    for word in sentence.words:
        feats = from_misc(word.misc_value(MORPH) or BLANK) if is_blank(word.feats) else word.feats
        last = [from_misc(word.misc_value(key) or BLANK) for key in _LAST_COLUMNS]
        cells = [*word[:5], feats, word.head, word.deprel, *last]
        lines.append("\t".join([cell or BLANK for cell in cells]).replace(" ", "_") + "\n")
    return "".join(lines) + "\n" * bool(lines)


def write_file(treebank: Treebank) -> bytes:
    return "".join(map(_lines, treebank)).encode()
