"""AMR banks, read lazily, and written back byte for byte but for the graphs that were edited.

    # ::id otters.1
    # ::snt Otters swim .
    (s / swim-01
          :ARG0 (o / otter))

A sentence keeps these comments, and gains `sent_id`, `text` and `amr`. Its words are those of `::tok`, or else of
`::snt`. Whatever a bank has no field for, such as a word's tags, is written as a comment that AMR tools pass over.
"""

import re
from codecs import BOM_UTF8
from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from treewright.treebank import BLANK, Frame, Sentence, Spelling, Treebank, Word
from treewright.treebank.amr.penman import INDENT, PenmanError, on_one_line, read_penman, written
from treewright.treebank.edits.text import letters
from treewright.treebank.layers.amr import GRAPH
from treewright.treebank.sentence import comment_parts

from .conllu_lines import format_row, missing_separator, read_sentence
from .format import Reading
from .stored import StoredSentences

#: The comment that holds one CoNLL-U row.
ROW = "conllu.v1"
_FIELDS = {"sent_id": "id", "text": "snt"}
_FIELD = re.compile(r"(?<=[#\s])::([A-Za-z][\w.-]*)(?![^\s])")
_ALIGNMENT = re.compile(r"~(?:[a-z]\.?)?[0-9]")
_PUNCTUATED = re.compile(r"""["“‘(\[]\w|[.,;:!?"”’)\]](?<=\w.)""")
_EDGE_PUNCTUATION = re.compile(r"""(?<![^\s])(["“‘(\[]*)(\w(?:\S*?\w)?)([.,;:!?"”’)\]]*)(?![^\s])""")
# A run of comments, or a bracket that opens a line after nothing but a blank line or a comment, or unindented.
_LANDMARK = re.compile(
    rb"\n(?:(?P<comments>[ \t]*+#[^\n]*+(?:\n[ \t]*+#[^\n]*+)*+)(?P<then>\n[ \t]*+\()?"
    rb"|\(|[ \t\r]*+\n(?P<indented>[ \t]++\())"
)
_NAMING_FIELD = re.compile(rb"[#\s]::(id|snt|tok)(?![^\s])")
_ENDS_IN_ROLE = re.compile(rb"\s:[^\s()\"]+\s+\Z")


def _fields_in(line: str) -> list[str]:
    """A comment, cut into what precedes its first field, and then each field's name and value."""
    return _FIELD.split(line) if line.lstrip("#").lstrip().startswith("::") else [line]


def _with_field(lines: list[str], name: str, value: str | None) -> list[str]:
    """Set a field where it first stands, and remove its repeats. None removes it."""
    kept, pending = [], value
    for line in lines:
        opening, *rest = _fields_in(line)
        fields = []
        for key, old in zip(rest[::2], rest[1::2], strict=True):
            if key != name or old.strip() == pending:
                fields.append(f"::{key}{old}")
            elif pending is not None:
                fields.append(f"::{key} {pending} ")
            pending = None if key == name else pending
        new = opening + "".join(fields)
        kept += [line] if new == line else [new.rstrip()] * bool(fields)
    after_fields = max((n for n, line in enumerate(kept, 1) if line.startswith("# ::")), default=0)
    place = 0 if name == "id" else after_fields
    return kept if pending is None else [*kept[:place], f"# ::{name} {pending}", *kept[place:]]


def _forms(text: str, graph: str) -> list[str]:
    """Alignments count what stands between spaces. Without any, punctuation is parted from its word."""
    if _ALIGNMENT.search(graph) or not _PUNCTUATED.search(text):
        return text.split()
    return _EDGE_PUNCTUATION.sub(lambda found: " ".join([*found[1], found[2], *found[3]]), text).split()


def _words(forms: list[str], text: str) -> list[Word]:
    words = [Word(str(number), form) for number, form in enumerate(forms or [BLANK], 1)]
    if forms == text.split() or "".join(forms) != letters(text):
        return words
    end = 0
    for index, form in enumerate(forms):
        end = text.find(form, end) + len(form)
        if text[end : end + 1].strip():
            words[index] = words[index].with_space_after(False)
    return words


def _parts(block: str) -> tuple[list[str], list[str]]:
    """The comments, and the lines of the graph."""
    comments, graph = [], []
    for line in block.replace("\r\n", "\n").replace("\n\ufeff", "\n").rstrip("\r").split("\n"):
        if (bare := line.lstrip()).startswith("#"):
            comments.append(bare)
        elif bare:
            graph.append(line)
    return comments, graph


@lru_cache(maxsize=2048)
def sentence_of(block: str) -> Sentence:
    """All that one graph and its comments say. A sentence with no text has the one word `_`."""
    comments, graph_lines = _parts(block)
    graph, fields = on_one_line("\n".join(graph_lines)), dict[str, str]()
    for _, *rest in map(_fields_in, reversed(comments)):
        fields.update(zip(rest[::2], map(str.strip, rest[1::2]), strict=True))
    row_lines = [line.partition("= ")[2] for line in comments if line.startswith(f"# {ROW} = ")]
    comments = [line for line in comments if not line.startswith(f"# {ROW} = ")]
    text = fields.get("snt", "")
    forms = fields.get("tok", "").split() or _forms(text, graph)
    rows = read_sentence("\n".join(row_lines) + "\n\n").rows if row_lines else tuple(_words(forms, text))
    own = Sentence(tuple(comments))
    named = [
        f"# {key} = {fields[name]}"
        for key, name in _FIELDS.items()
        if fields.get(name) and own.meta(key) is None
    ]
    last = [f"# {GRAPH} = {graph}"] if graph else []
    kept = own.with_meta(GRAPH, None).comments if graph else comments
    return Sentence((*named, *kept, *last), rows, Spelling("\r\n" in block, source=block))


def _graph_lines(text: str, old_lines: list[str]) -> list[str]:
    """As the file had them if the graph is the same, and otherwise indented as they were."""
    if text == on_one_line("\n".join(old_lines)):
        return old_lines
    indents = [len(line) - len(line.lstrip()) for line in old_lines[1:2]]
    try:
        return written(read_penman(text).graph, next(filter(None, indents), INDENT)).split("\n")
    except PenmanError:
        return [text] if text.startswith("(") else [f"# {GRAPH} = {text}"]


def block_of(sentence: Sentence) -> str:
    """The text of a sentence in a bank, with the blank lines that follow it."""
    source = sentence.spelling.source
    if source and (old := sentence_of(source)).comments == sentence.comments and old.rows == sentence.rows:
        return source
    comments, graph = list(sentence.comments), sentence.meta(GRAPH) or ""
    values = {name: sentence.meta(key) for key, name in _FIELDS.items()}
    forms = [word.form for word in sentence.words]
    values["snt"] = values["snt"] or (sentence.spelt_text if forms != [BLANK] else None)
    has_tokens = any("tok" in _fields_in(line)[1::2] for line in comments)
    is_spelt = forms == (_forms(values["snt"] or "", graph) or [BLANK])
    values["tok"] = " ".join(forms) if has_tokens or not is_spelt else None
    for name, value in values.items():
        # A value that looks like the start of another field stays in its plain comment.
        comments = _with_field(comments, name, None if _FIELD.search(f" {value}") else value)
    fields = sentence_of("\n".join([*(line for line in comments if len(_fields_in(line)) > 1), graph]))
    spent = {(GRAPH, graph), *((key, fields.meta(key)) for key in _FIELDS)}
    lines = [line for line in comments if comment_parts(line) not in spent]
    if fields.rows != sentence.rows:
        lines += [f"# {ROW} = {format_row(row)}" for row in sentence.rows]
    if not _NAMING_FIELD.search("\n".join(lines).encode()) and not (source and graph.startswith("(")):
        # Or it would be read as a part of its neighbour.
        lines.insert(0, "# ::id")
    lines += _graph_lines(graph, _parts(source)[1]) if graph else []
    newline = "\r\n" if sentence.spelling.crlf else "\n"
    ending = source[len(source.rstrip()) :].lstrip(" \t") if "::" in source else newline * 2
    return newline.join(lines) + ending


def line_in_block(sentence: Sentence, offset: int) -> int:
    """The line of `block_of`, from 0, that has the character at `offset` in the sentence's `amr` comment."""
    lines = block_of(sentence).split("\n")
    for number, line in enumerate(lines):
        if line.strip() and not line.lstrip("\ufeff \t").startswith("#"):
            offset -= len(line.strip()) + 1
            if offset < 0:
                return number
    return 0


def _starts(data: bytes) -> Iterator[int]:
    """Where each sentence begins. Other comments go with the graph before them, or are the file's header."""
    # The fields of a sentence whose graph has not come yet.
    awaiting: set[bytes] = set()
    # With a line's end before every line, and none of the marks that files joined by `cat` have between them.
    for found in _LANDMARK.finditer(b"\n\n" + data.replace(BOM_UTF8, b"\n" * len(BOM_UTF8))):
        start = found.start("indented") - 2 if found["indented"] else found.start() - 1
        has_graph = found["then"] or not found["comments"]
        if names := set(_NAMING_FIELD.findall(found["comments"] or b"")):
            if not awaiting or awaiting & names or b"id" in names:
                yield start
                awaiting = set()
        elif has_graph and not awaiting and not _ENDS_IN_ROLE.search(data[max(start - 80, 0) : start]):
            yield start
        awaiting = set() if has_graph else awaiting | names


class StoredGraphs(StoredSentences):
    def __init__(self, data: bytes) -> None:
        offsets = np.array([*_starts(data), len(data)], np.int64)
        lines = np.searchsorted(np.flatnonzero(np.frombuffer(data, np.uint8) == 10), offsets)
        super().__init__(data, offsets, np.diff(lines), Frame(data[: offsets[0]].decode()))

    def read(self, index: int) -> Sentence:
        return sentence_of(self.bytes_of(index, index + 1).decode())


def read_file(data: bytes, reading: Reading) -> Treebank:
    if b"\n" not in data and b"\r" in data.rstrip():
        raise reading.error("its lines end in CR alone. Save it with LF or CRLF.", 1)
    stored = StoredGraphs(data)
    if not stored and (stray := _parts(stored.frame.preamble)[1]):
        line = stored.frame.preamble.partition(stray[0])[0].count("\n") + 1
        raise reading.error("this is neither a comment nor a graph, which would begin with a bracket.", line)
    return Treebank(stored, stored.frame)


def write_file(treebank: Treebank) -> bytes:
    stored = treebank.stored if isinstance(treebank.stored, StoredGraphs) else None
    blocks = [treebank.frame.preamble.encode() if stored is not None else b""]
    for previous, key in zip([-1, *treebank.keys], treebank.keys, strict=False):
        is_as_read = stored is not None and key == previous + 1 < len(stored)
        if not is_as_read and blocks[-1].strip(BOM_UTF8):
            blocks.append(missing_separator(blocks[-1].decode()).encode())
        if stored is not None and key not in treebank.changed:
            blocks.append(stored.bytes_of(key, key + 1))
        else:
            blocks.append(block_of(treebank.by_key(key)).encode())
    return b"".join(blocks)
