import random

import pytest

from parsers import toy_language as toy
from treewright import ParserSetup, Sentence, TextToken, Word
from treewright_parsers.splitting.splitter import TextSplitter


@pytest.fixture(scope="module")
def parser():
    return toy.PLUGINS["mst"].load(ParserSetup(toy.model("mst", None).files))


def tokens_of(sentence):
    return [
        TextToken(row.form, tuple(w.form for w in words) * (len(words) > 1)) for row, words in sentence.tokens
    ]


def of_tokens(tokens, spaces):
    rows, position = [], 1
    for form, words in tokens:
        if words:
            rows.append(Word(f"{position}-{position + len(words) - 1}", form).with_space_after(spaces))
        for word in words or [form]:
            rows.append(Word(str(position), word).with_space_after(spaces or bool(words)))
            position += 1
    return Sentence(rows=tuple(rows))


def test_a_model_splits_sentences_tokens_and_multiword_tokens(parser):
    gold = toy.treebank(20, seed=2)
    assert parser.split([" ".join(s.text for s in gold), ""]) == [[tokens_of(s) for s in gold], []]


def test_an_expansion_follows_the_case_of_its_token(parser):
    [[[first, *_]]] = parser.split(["Zu kibeo tumeis."])
    assert first == TextToken("Zu", ("Za", "lo"))


def test_tokens_always_spell_the_text(parser):
    rng = random.Random(0)
    texts = ["".join(rng.choices("zu aZ.!é\u0301İß😀猫\u00a0\t-", k=rng.randrange(60))) for _ in range(100)]
    texts.append("Kibeo tumeis. " * 4000)
    for text, sentences in zip(texts, parser.split(texts), strict=True):
        assert all(sentences) and all(token.form.strip() for tokens in sentences for token in tokens)
        assert "".join(token.form for tokens in sentences for token in tokens) == "".join(text.split())
    assert len(sentences) == 4000
    assert parser.split(texts[:20]) == [parser.split([text])[0] for text in texts[:20]]


@pytest.mark.parametrize(
    ("lexicon", "spaces"),
    [
        ([TextToken(form) for form in ["水獭", "游泳", "在", "河里", "小", "喜欢", "大鱼塘"]], False),
        ([TextToken(form) for form in ["rái cá", "bơi", "dòng sông", "trong", "con"]], True),
        (
            [
                TextToken(a + b + "'s", (a + b, "'s"))
                for a in "bcdfghjklm"
                for b in ["at", "un", "ee", "ow", "ip"]
            ],
            True,
        ),
    ],
    ids=["no spaces", "spaces inside words", "clitics"],
)
def test_it_learns_other_ways_of_writing(lexicon, spaces):
    rng = random.Random(0)
    gold = [[*rng.choices(lexicon, k=rng.randrange(2, 6)), TextToken("。")] for _ in range(90)]
    splitter = TextSplitter.learn([of_tokens(tokens, spaces) for tokens in gold[:80]])
    text = (" " * spaces).join(token.form for tokens in gold[80:] for token in tokens)
    assert splitter.split([text]) == [gold[80:]]
    if lexicon[0].words:
        assert splitter.split(["zebra's 。"])[0][0][0] == TextToken("zebra's", ("zebra", "'s"))


def test_a_treebank_that_lost_its_spacing_teaches_no_splitter():
    assert TextSplitter.learn([of_tokens([TextToken("Swim"), TextToken("!")], spaces=True)] * 50) is None
