"""Figures as files, read back by other programs."""

import os
import re
import shutil
import subprocess
from itertools import pairwise
from xml.etree import ElementTree

import pytest
from PySide6.QtGui import QImage

import treewright
from support import CASES, case, copy_of, run, sentence, tree
from treewright import Sentence, TreewrightError, Word
from treewright.drawing.plates import FigureStyle, Tree, numbers_named, plate_of, strips
from treewright.drawing.svg import estimated_width
from treewright.gui.rendering import figure_bytes, render
from treewright.treebank.constituent import escaped

AWKWARD = [
    r"a&b",
    r"50%",
    r"$x$",
    r"#1",
    r"a_b",
    r"{x",
    r"~^",
    r"\input{x}",
    r"[1]",
    r"a,b=c",
    r"<|>",
    r'"q"',
    r"--",
    r"\\",
    r"]",
    r"^^5c",
    r"été",
    r"€",
]
OTTERS = sentence("Otters/NOUN/2/nsubj eat/VERB/0/root small/ADJ/4/amod crabs/NOUN/2/obj", sent_id="otters")
BRACKETS = tree("(S (NP (NNS Otters)) (VP (VBP eat) (NP (JJ small) (NNS crabs))))")
CROSSED = Sentence(
    ("# constituency = (ROOT (S (VP (VB pick) (RP up)) (NP (PRP it))))", "# constituency.v1 = order=1,3,2"),
    sentence("pick it up").rows,
)


def chain(forms):
    rows = (Word(str(n), form, head=str(n - 1), deprel=form) for n, form in enumerate(forms, 1))
    return Sentence(("# sent_id = 100% \\end{document}",), tuple(rows))


def flat(forms):
    return tree("(S " + " ".join(f"({escaped(form)} {escaped(form)})" for form in forms) + ")")


def svg_texts(data):
    return [text.text for text in ElementTree.fromstring(data).iter("{http://www.w3.org/2000/svg}text")]


def pdf_pages(path):
    if not shutil.which("pdftotext"):
        pytest.skip("needs Poppler's pdftotext")
    text = subprocess.run(["pdftotext", "-raw", path, "-"], capture_output=True, text=True, check=True).stdout
    return text.split("\f")[:-1]


def compiled(sentences, engine, folder):
    needed = ["tikz-dependency.sty", "forest.sty", "environ.sty", "lmodern.sty", "fontspec.sty"]
    if not shutil.which(engine) or subprocess.run(["kpsewhich", *needed], capture_output=True).returncode:
        pytest.skip(f"needs {engine}, with texlive-pictures, texlive-latex-extra and lmodern")
    render(sentences, folder / "trees.tex")
    command = [engine, "-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape", "trees.tex"]
    done = subprocess.run(command, cwd=folder, capture_output=True, errors="replace", timeout=200)
    assert done.returncode == 0, done.stdout[-1500:]
    assert "Missing character" not in (folder / "trees.log").read_text(errors="replace")
    return pdf_pages(folder / "trees.pdf")


def test_pdflatex_prints_awkward_characters_as_they_are(tmp_path):
    others = [treewright.read(case(name))[0] for name in ("mwt", "empty_node_first", "head_partial")]
    pages = compiled([chain(AWKWARD), flat(AWKWARD), CROSSED, chain(["中"]), *others], "pdflatex", tmp_path)
    assert len(pages) == 7
    for page in pages[:2]:
        assert [form for form in AWKWARD if "".join(page.split()).count(form) < 2] == []
    assert "U+4E2D" in pages[3]


def test_xelatex_has_a_font_for_each_script(tmp_path):
    forms = ["ŋəʔ", "мир", "λόγος", "猫", "が", "שלום", "كتاب", "येत", "รัก", "ⲛⲟⲩⲧⲉ", "→"]
    (page,) = compiled([chain(forms)], "xelatex", tmp_path)
    assert {"ŋəʔ", "мир", "λόγος", "猫", "ⲛⲟⲩⲧⲉ"} <= set(page.split())


def test_latex_has_the_arcs_and_brackets_of_the_sentence():
    arcs = figure_bytes([(1, OTTERS)], "tex", FigureStyle(), is_bare=True).decode()
    edges = set(re.findall(r"\\depedge\[.*\]\{(\d)\}\{(\d)\}\{(\w+)\}", arcs))
    assert edges == {("2", "1", "nsubj"), ("4", "3", "amod"), ("2", "4", "obj")}
    assert re.search(r"\\deproot\[.*\]\{2\}\{root\}", arcs)
    forest = figure_bytes([(1, BRACKETS)], "tex", FigureStyle(), is_bare=True).decode()
    outline = (
        "".join(re.findall(r"\[\{\w+\}|\]", forest.partition("\n")[2])).replace("{", "").replace("}", "")
    )
    assert outline == "[S[NP[NNS[Otters]]][VP[VBP[eat]][NP[JJ[small]][NNS[crabs]]]]]"


def test_a_right_to_left_sentence_is_mirrored_in_latex():
    latex = figure_bytes([(1, sentence("כלב//2/nsubj רץ//0/root"))], "tex", FigureStyle(), True).decode()
    assert latex.index("רץ") < latex.index("כלב")
    assert "{1}{2}{nsubj}" in latex


def test_suggestions_stay_marked_in_figures():
    suggested = [(1, treewright.edits.as_suggestions(OTTERS, "a parser"))]
    for kind, mark in (("svg", b"dasharray"), ("tex", b"dashed")):
        assert figure_bytes(suggested, kind, FigureStyle()).count(mark) == 4
        assert mark not in figure_bytes([(1, OTTERS)], kind, FigureStyle())


def test_svg_keeps_text_as_text():
    forms = [*AWKWARD, "</text><script>", "&amp;"]
    assert set(forms) <= set(svg_texts(figure_bytes([(1, chain(forms))], "svg", FigureStyle())))
    assert "‹0001›‹FFFF›" in svg_texts(figure_bytes([(1, chain(["\x01\uffff"]))], "svg", FigureStyle()))


@pytest.mark.parametrize("kind", ["svg", "tex"])
def test_every_case_gives_a_figure_or_a_message(kind):
    drawn = 0
    for path in [*CASES.glob("*.conllu"), *CASES.glob("br_*")]:
        for style in (FigureStyle(rows={"upos", "feats", "misc"}, enhanced="all"), FigureStyle(Tree.PHRASES)):
            try:
                data = figure_bytes(list(enumerate(treewright.read(path), 1)), kind, style)
            except TreewrightError:
                continue
            assert svg_texts(data) if kind == "svg" else data.count(b"\\begin{") == data.count(b"\\end{")
            drawn += 1
    assert drawn > 120


def test_a_pdf_has_a_page_for_each_sentence(qapp, tmp_path):
    render([OTTERS, BRACKETS, CROSSED], tmp_path / "trees.pdf", "1-2")
    first, second = pdf_pages(tmp_path / "trees.pdf")
    assert {"otters", "crabs", "nsubj", "NOUN"} <= set(first.split())
    assert {"crabs", "VP", "NNS"} <= set(second.split())


def test_the_command_needs_no_display(tmp_path):
    source, picture = tmp_path / "two.conllu", tmp_path / "tree.PNG"
    treewright.write([OTTERS, BRACKETS], source)
    hidden = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    done = run("render", source, "-o", picture, env={k: v for k, v in os.environ.items() if k not in hidden})
    assert (done.returncode, done.stderr) == (0, "Drew the first of 2 sentences. --sentence names others.\n")
    image = QImage(str(picture))
    row = [image.pixelColor(x, image.height() // 3).lightness() for x in range(image.width())]
    assert (row[0], min(row) < 80, round(image.dotsPerMeterX() * 0.0254)) == (255, True, 300)
    done = run("render", source, "-o", "-", "--to", "svg", "--sentence", 2)
    assert "VP" in svg_texts(done.stdout)
    done = run("render", source, "-o", tmp_path / "none.svg", "--sentence", 3)
    assert (done.returncode, "from 1 to 2" in done.stderr, (tmp_path / "none.svg").exists()) == (
        2,
        True,
        False,
    )


def test_sentences_are_named_by_number_range_or_id():
    sentences = [BRACKETS, OTTERS, *[BRACKETS] * 4]
    named = {"2": [2], "1-2, 5–6,1": [1, 2, 5, 6], "ALL": [1, 2, 3, 4, 5, 6], "otters": [2]}
    assert {names: numbers_named(names, sentences) for names in named} == named
    for names in ("0", "7", "3-2", "", "1,,2", "1-999999999", "seals"):
        with pytest.raises(TreewrightError, match="from 1 to 6"):
            numbers_named(names, sentences)


@pytest.mark.parametrize("make", [chain, flat])
def test_a_long_sentence_is_cut_between_words(make):
    one = make([f"word{n}" * (1 + n % 3) for n in range(60)])
    figure = plate_of(one, estimated_width, FigureStyle()).figure
    sides = strips(figure, 1000)
    assert (sides[0][0], sides[-1][1]) == (0, figure.width)
    assert all(0 < right - left <= 1000 for left, right in sides)
    for (_, cut), (start, _) in pairwise(sides):
        assert cut == start
        assert not any(figure.boxes[word.id].x < cut < figure.boxes[word.id].right for word in one.words)


def test_a_right_to_left_sentence_is_cut_from_the_right():
    figure = plate_of(chain(["שלום"] * 40), estimated_width, FigureStyle()).figure
    left, right = strips(figure, 1000)[0]
    assert (right, 750 < right - left <= 1000) == (figure.width, True)


def test_the_manuals_example_runs(qapp, tmp_path, monkeypatch):
    (example,) = re.findall(
        r"(?s)```python\n(.*?)```", (CASES.parents[2] / "docs/publishing.md").read_text("utf-8")
    )
    monkeypatch.chdir(tmp_path)
    copy_of(case("plain"), tmp_path, "story.conllu")
    exec(example, {})
    assert {"tree.pdf", "tree.tex", "en_story-ud-test.conllu"} <= {path.name for path in tmp_path.rglob("*")}
