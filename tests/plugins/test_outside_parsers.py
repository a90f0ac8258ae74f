import shlex
import subprocess
import sys

import pytest

from parsers import toy_language as toy
from treewright import ParserError, ParserSetup, Sentence, Word, format_sentence, is_tree
from treewright_plugins.command import CommandParser
from treewright_plugins.spacy import SpacyParser
from treewright_plugins.udpipe import UDPipeParser

#: Makes every word a root, which is no tree.
ALL_ROOTS = """
import sys
for line in sys.stdin.buffer.read().decode().split("\\n")[:-1]:
    cells = line.split("\\t")
    if cells[0].isdigit():
        cells[2], cells[3], cells[6], cells[7] = cells[1].lower(), "X", "0", "root"
    sys.stdout.buffer.write(("\\t".join(cells) + "\\n").encode())
"""


def command(script, **settings):
    return CommandParser(ParserSetup(model=shlex.join([sys.executable, "-c", script]), settings=settings))


@pytest.fixture(scope="module")
def udpipe_parser(tmp_path_factory):
    udpipe = pytest.importorskip("ufal.udpipe", reason="needs the udpipe extra")
    reader, sentences = udpipe.InputFormat.newConlluInputFormat(), udpipe.Sentences()
    reader.setText("".join(map(format_sentence, toy.treebank(100, seed=1))))
    while reader.nextSentence(sentence := udpipe.Sentence()):
        sentences.push_back(sentence)
    options = ["epochs=1;batch_size=50;dimension=16", "iterations=3", "iterations=3;hidden_layer=30"]
    path = tmp_path_factory.mktemp("udpipe") / "toy.udpipe"
    path.write_bytes(udpipe.Trainer.train("morphodita_parsito", sentences, udpipe.Sentences(), *options))
    return UDPipeParser(ParserSetup(model=str(path)))


@pytest.fixture(scope="module")
def spacy_parser(tmp_path_factory):
    spacy = pytest.importorskip("spacy", reason="needs the spacy extra")
    spacy.util.fix_random_seed(0)
    pipeline, examples = spacy.blank("xx"), []
    pipeline.add_pipe("morphologizer")
    pipeline.add_pipe("parser", config={"min_action_freq": 1})
    for sentence in toy.treebank(40, seed=1):
        gold = {
            "heads": [head - 1 if head else index for index, head in enumerate(sentence.heads)],
            "deps": [word.deprel.replace("root", "ROOT") for word in sentence.words],
            "pos": [word.upos for word in sentence.words],
        }
        document = spacy.tokens.Doc(pipeline.vocab, [word.form for word in sentence.words])
        examples.append(spacy.training.Example.from_dict(document, gold))
    optimizer = pipeline.initialize(lambda: examples)
    for batch in spacy.util.minibatch(examples * 6, 8):
        pipeline.update(batch, sgd=optimizer)
    pipeline.to_disk(folder := tmp_path_factory.mktemp("spacy"))
    return SpacyParser(ParserSetup(model=str(folder)))


@pytest.fixture(scope="module")
def command_parser():
    return command(ALL_ROOTS)


@pytest.mark.parametrize("name", ["udpipe_parser", "spacy_parser"])
def test_a_real_model_tags_parses_and_splits(name, request):
    parser = request.getfixturevalue(name)
    assert min(toy.accuracy(parser, column) for column in ("upos", "head", "deprel")) > 0.75
    text = " ".join(sentence.text for sentence in toy.treebank(3, seed=2))
    [sentences] = parser.split([text])
    assert "".join(token.form for tokens in sentences for token in tokens) == text.replace(" ", "")


def test_udpipe_expands_multiword_tokens(udpipe_parser):
    [sentences] = udpipe_parser.split(["Kibeo tumeis zu dupeo."])
    assert ("zu", ("za", "lo")) in [token for tokens in sentences for token in tokens]


@pytest.mark.parametrize("name", ["udpipe_parser", "spacy_parser", "command_parser"])
def test_the_answer_is_one_tree_that_keeps_confirmed_values(name, request):
    sentences = [toy.bare(sentence) for sentence in toy.treebank(10, seed=2)]
    sentences = [s.with_words([s.words[0].with_cells(head="3", deprel="odd", upos="SYM")]) for s in sentences]
    long = Sentence(rows=tuple(Word(str(n), "za") for n in range(1, 502)))
    refused, *proposals = request.getfixturevalue(name).parse([long, *sentences])
    assert refused.head is None and "limit" in refused.note
    assert len(proposals) == 10
    for proposal in proposals:
        assert is_tree(proposal.head)
        assert (proposal.head[0], proposal.deprel[0], proposal.upos[0]) == (3, "odd", "SYM")
        assert [head == 0 for head in proposal.head] == [relation == "root" for relation in proposal.deprel]


def test_a_command_gets_the_text_as_it_is(command_parser):
    forms = ["$HOME", "`É`", "a;b"]
    [proposal] = command_parser.parse([Sentence(rows=tuple(Word(str(n), f) for n, f in enumerate(forms, 5)))])
    assert (proposal.lemma, proposal.xpos) == (["$home", "`é`", "a;b"], None)


@pytest.mark.parametrize(
    ("script", "message"),
    [
        ("raise SystemExit('no such model')", "status 1: no such model"),
        ("pass", "wrote 0 sentences for 1"),
        ("import sys; print(sys.stdin.read().replace('is', 'os'))", "changed the words"),
        ("import sys; sys.stdout.buffer.write(bytes([255]))", "not UTF-8"),
    ],
)
def test_a_command_that_fails_is_reported(script, message):
    with pytest.raises(ParserError, match=message):
        command(script).parse(toy.treebank(1, seed=1))


def test_a_command_that_hangs_is_stopped():
    with pytest.raises(ParserError, match="took over"):
        command("import time; time.sleep(60)", timeout="0.1").parse(toy.treebank(1, seed=1))


@pytest.mark.parametrize(
    ("parser_type", "module", "message"),
    [
        (UDPipeParser, "ufal.udpipe", "not a UDPipe"),
        (SpacyParser, "spacy", "cannot load"),
        (CommandParser, "sys", "Cannot run"),
    ],
)
def test_something_that_is_no_model_is_reported(parser_type, module, message, tmp_path):
    pytest.importorskip(module, reason="needs an extra")
    (path := tmp_path / "notes").write_text("Not a model.")
    with pytest.raises(ParserError, match=message):
        parser_type(ParserSetup(model=str(path))).parse(toy.treebank(1, seed=1))


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "spacy", None)
    with pytest.raises(ParserError, match=r'pip install ".\[spacy\]"'):
        SpacyParser(ParserSetup(model="en_core_web_sm"))


def test_listing_the_parsers_imports_nothing_heavy():
    script = """
import importlib, sys
for name in ["mst", "transition", "udpipe", "spacy", "command"]:
    [info] = importlib.import_module("treewright_plugins." + name).treewright_parsers()
    assert info.name == name
print(*sorted({"torch", "numba", "spacy", "ufal", "transformers"} & set(sys.modules)))
"""
    assert (
        subprocess.run([sys.executable, "-c", script], capture_output=True, check=True).stdout.strip() == b""
    )
