"""Small files that break other tools."""

import conllu
import pytest

import treewright
from support import CASES, case, changed_lines
from treewright import edits
from treewright.checks.file import file_problems, sentence_problems
from treewright.formats.conllu import read_in_parts
from treewright.treebank import EncodingError
from treewright.workspace.opening import open_document
from treewright.workspace.sentence_edits import add_sentences, delete_sentence

# Sentences, words, and for each message its lines and a word of its cause.
EXPECTED = {
    "plain": (2, 5, []),
    "bom": (2, 5, [([1], "BOM")]),
    "crlf": (2, 5, [([1], "CRLF")]),
    "no_final_blank": (2, 5, [([10], "final blank line")]),
    "no_final_newline": (2, 5, [([10], "final blank line")]),
    "several_blank_lines": (2, 5, [([1], "blank"), ([8, 9], "blank"), ([15], "blank")]),
    "whitespace_separator": (2, 5, [([6], "blank line")]),
    "missing_separator": (2, 5, [([6], "missing before")]),
    "truncated": (
        2,
        4,
        [([10], "4 of 10 columns: the file looks cut off"), ([9], "does not exist"), ([10], "final")],
    ),
    "empty_file": (0, 0, []),
    "spaces_for_tabs": (2, 5, [([3, 4, 5], "read as tabs")]),
    "one_space_for_tab": (2, 5, [([3], "read as tabs")]),
    "space_for_tab_after_id": (2, 5, [([3], "read as tabs")]),
    "empty_cell": (1, 3, [([3], "XPOS and FEATS are empty"), ([5], "MISC is empty")]),
    "form_with_space": (2, 6, []),
    "form_hash": (2, 6, []),
    "form_unicode_linebreak": (2, 6, []),
    "newline_in_text": (2, 5, [([3], "neither a comment nor a word")]),
    "text_with_equals": (1, 3, []),
    "misc_equals": (1, 3, []),
    "misc_pipe": (1, 3, []),
    "misc_repeated_keys": (1, 3, []),
    "misc_bare_and_empty": (1, 3, []),
    "feats_not_pairs": (3, 9, [([3], "Name=Value"), ([9], "Name=Value"), ([15], "Name=Value")]),
    "feats_layered": (1, 2, []),
    "feats_unsorted": (1, 3, [([3], "not sorted")]),
    "comments_repeated_keys": (1, 3, []),
    "comments_no_equals": (1, 3, []),
    "comments_spacing": (1, 3, []),
    "comments_only": (0, 0, []),
    "comment_inside": (1, 3, [([4], "between the words")]),
    "no_metadata": (2, 5, []),
    "duplicate_sent_id": (2, 5, [([7], "repeated")]),
    "head_unannotated": (1, 2, []),
    "head_partial": (1, 3, [([3], "a label and no head")]),
    "head_out_of_range": (2, 5, [([3], "“9” of word 1 does not exist")]),
    "head_is_range": (2, 5, [([3], "not a word ID")]),
    "cycle": (2, 6, [([3, 4], "1 and 2 form a cycle"), ([3, 4], "no root"), ([9], "its own head")]),
    "several_roots": (1, 3, [([3, 4], "several roots: words 1 and 2")]),
    "id_gap": (1, 3, [([5], "Expected ID 3, found 5")]),
    "mwt": (1, 4, []),
    "mwt_bad_range": (2, 6, [([3], "only one word"), ([11], "reversed")]),
    "empty_node_first": (1, 2, []),
    "empty_node_8_10": (1, 8, []),
    "nfd": (1, 2, [([2, 3], "NFC")]),
    "spreadsheet_tabs": (
        2,
        5,
        [([1], "CRLF"), ([1, 2], "tabs"), ([6], "tabs"), ([7, 8], "tabs"), ([11], "tabs")],
    ),
    "spreadsheet_quotes": (1, 6, [([2], "spreadsheet")]),
    "form_quote": (2, 5, []),
    "extra_columns": (1, 3, [([3, 4, 5], "12 columns")]),
    "plus_extra": (2, 5, []),
    "upos_blank": (1, 3, [([5], "Word 3 has no UPOS")]),
    "deprel_blank": (1, 3, [([3], "Word 1 has a head and no label")]),
    "feats_inner_space": (1, 3, [([3], "space in FEATS")]),
    "form_zero_width": (1, 3, []),
}
ENCODINGS = {"utf16": "utf-16", "cp1252": "cp1252"}
ALL = sorted(path.stem for path in CASES.glob("*.conllu*"))


def first(name):
    return treewright.read(case(name))[0]


@pytest.mark.parametrize("name", EXPECTED)
def test_counts_and_messages(name):
    sentences, words, messages = EXPECTED[name]
    treebank = treewright.read(case(name))
    assert (len(treebank), sum(len(one.words) for one in treebank)) == (sentences, words)
    found = list(file_problems(treebank))
    assert [list(problem.lines) for problem in found] == [lines for lines, _ in messages]
    for problem, (_, cause) in zip(found, messages, strict=True):
        assert cause in problem.message


@pytest.mark.parametrize("name", ALL)
def test_saving_changes_only_the_edited_line(name, tmp_path):
    original, path = case(name).read_bytes(), tmp_path / case(name).name
    path.write_bytes(original)
    document = open_document(path, encoding=ENCODINGS.get(name, "utf-8"))
    document.save()
    assert path.read_bytes() == original
    for index, one in enumerate(list(document.treebank)):
        for word in one.words:
            document.replace("Edit", index, 1, [edits.set_cell(one, word.id, "lemma", "edited")])
            document.save()
            assert len(changed_lines(original, path.read_bytes())) == 1
            reread = treewright.read(path, encoding=ENCODINGS.get(name, "utf-8"))
            assert reread[index].row(word.id) == word.with_cells(lemma="edited")
            assert path.read_bytes().count(b"\r") == original.count(b"\r")
            document.undo()
    document.save()
    assert path.read_bytes() == original
    document.close()


@pytest.mark.parametrize("name", [name for name in ALL if name not in ENCODINGS])
def test_reading_in_parts_finds_the_same_sentences(name):
    content = case(name).read_bytes()
    content += content.replace(b"# global.columns", b"# columns") * 3 * content.endswith(b"\n")
    parts = read_in_parts(content[start : start + 7] for start in range(0, len(content), 7))
    assert [one for part in parts for one in treewright.read_conllu(part)] == list(
        treewright.read_conllu(content)
    )


@pytest.mark.parametrize(("name", "line", "byte"), [("utf16", 1, "0xFF"), ("cp1252", 8, "0xE9")])
def test_other_encodings_are_refused_with_the_way_out(name, line, byte):
    with pytest.raises(EncodingError, match=f"line {line}: not UTF-8 .*{byte}.*--encoding"):
        treewright.read(case(name))
    assert treewright.read(case(name), encoding=ENCODINGS[name])[1].words[0].form == "Cafés"


@pytest.mark.parametrize(
    "name",
    "bom crlf no_final_blank no_final_newline several_blank_lines whitespace_separator missing_separator "  # noqa: SIM905
    "spaces_for_tabs one_space_for_tab space_for_tab_after_id spreadsheet_tabs".split(),
)
def test_an_oddly_saved_file_says_the_same_as_the_clean_one(name, tmp_path):
    treewright.export(treewright.read(case(name)), tmp_path / "out.conllu")
    assert (tmp_path / "out.conllu").read_bytes() == case("plain").read_bytes()


@pytest.mark.parametrize(
    "name", ["no_final_blank", "no_final_newline", "crlf", "comments_only", "empty_file"]
)
def test_appending_a_sentence_adds_the_separator(name):
    document = open_document(case(name))
    count = len(document.treebank)
    add_sentences(document, count, "Seals dive.")
    text = treewright.write_conllu(document.treebank).decode()
    assert text.count("\r") in (0, text.count("\n"))
    parsed = [tokens for tokens in conllu.parse(text.replace("\r", "")) if tokens]
    assert (len(parsed), parsed[-1].metadata["text"]) == (count + 1, "Seals dive.")
    document.close()


def test_awkward_forms_stay_whole():
    def second_forms(name):
        return [one.words[1].form for one in treewright.read(case(name))]

    assert second_forms("form_with_space") == ["12 500", "7\xa0000"]
    assert second_forms("form_hash") == ["#", "#otters"]
    assert second_forms("form_unicode_linebreak") == ["a\u2028b", "c\x85d"]
    assert second_forms("form_zero_width") == ["\ufeffot\u200bter"]
    assert '"' in [word.form for word in first("form_quote").words]


def test_comments():
    assert first("text_with_equals").text == "Type x = y now"
    assert first("comments_spacing").sent_id == "s1"
    assert len(first("comments_no_equals").comments) == 7
    assert first("comments_repeated_keys").comments[2:] == ("# note = ask about tense", "# note = settled")
    assert (first("no_metadata").text, first("no_metadata").comments) == ("Otters swim.", ())


def test_misc_keeps_its_spelling():
    assert [first("misc_equals").words[0].misc_value(key) for key in ("Gloss", "Sign")] == ["otter=PL", "="]
    assert first("misc_pipe").words[0].with_space_after(False).misc == "Translit=||Note=a|b|SpaceAfter=No"
    word = first("misc_bare_and_empty").words[0]
    assert [word.misc_value(key) for key in ("Checked", "Gloss", "Old")] == [None, "", "_"]


def test_tokens_and_empty_nodes():
    assert [token.row.form for token in first("mwt").tokens] == ["Cómpraselo", "."]
    assert first("empty_node_first").nodes[0][::6] == ("0.1", "_")
    assert first("head_unannotated").heads == (None, None)


def test_a_line_with_the_wrong_number_of_fields_is_never_shifted():
    one = treewright.read_sentence("1\tsea otter\totter NOUN\t_\t_\t0\troot\t_\t_\n\n")
    assert one.words == ()
    assert "9 of 10 columns" in sentence_problems(one)[0].message


def test_plus_keeps_its_header_and_gives_new_rows_a_value():
    document = open_document(case("plus_extra"))
    delete_sentence(document, 0)
    document.replace("Edit", 0, 1, [edits.insert_word(document.treebank[0], "1", "never")])
    lines = treewright.write_conllu(document.treebank).decode().split("\n")
    assert lines[0].endswith("MISC RIVER:NE")
    assert [line.split("\t")[10] for line in lines if "\t" in line] == ["*"] * 3
    document.close()


def test_plus_with_other_columns_gains_one_only_when_it_is_needed():
    content = b"# global.columns = ID NE FORM\n1\tB\tOtters\n2\tO\tswim\n\n1\tO\tYes\n\n"
    treebank = treewright.read_conllu(content)
    assert treebank[0].words[0] == treewright.Word("1", "Otters", extra=("B",))
    assert treewright.write_conllu(treebank.loaded()) == content
    treebank.changed[0] = edits.set_cell(treebank[0], "1", "upos", "NOUN")
    assert treewright.write_conllu(treebank).startswith(
        b"# global.columns = ID NE FORM UPOS\n1\tB\tOtters\tNOUN\n"
    )
    assert treewright.write_conllu(treebank).endswith(b"1\tO\tYes\t_\n\n")


@pytest.mark.parametrize(
    "name",
    "empty_cell feats_inner_space feats_unsorted comment_inside id_gap mwt_bad_range nfd spreadsheet_tabs "  # noqa: SIM905
    "spreadsheet_quotes spaces_for_tabs".split(),
)
def test_the_offered_repair_mends_it(name):
    for one in treewright.read(case(name)):
        for problem in sentence_problems(one)[:1]:
            assert sentence_problems(problem.repair.apply(one)) == []


def test_unquoting_gives_the_forms_back():
    one = sentence_problems(first("spreadsheet_quotes"))[0].repair.apply(first("spreadsheet_quotes"))
    assert [word.form for word in one.words] == ["Say", '"', "hi", '"', ",", "Bo"]
    assert one.meta("text") == 'Say "hi", Bo'


def test_lines_that_end_in_cr_alone_are_refused_and_not_read_as_nothing(tmp_path):
    (path := tmp_path / "mac.conllu").write_bytes(case("plain").read_bytes().replace(b"\n", b"\r"))
    with pytest.raises(treewright.FileError, match="line 1: its lines end in CR alone"):
        treewright.read(path)
