import pytest

from support import as_text, run, sentence
from treewright import TreewrightError
from treewright.search.triples import TripleRules, find_triples, triple_rows
from treewright.workspace.rule_files import triple_rules

FEATURES = {"who": "PronType=Rel", "built": "Tense=Past|VerbForm=Part"}
LEMMAS = {"resigned": "resign", "built": "build", "is": "be"}
RESIGNED = (
    "Lin/PROPN/2/nsubj resigned/VERB/0/root as/ADP/4/case director/NOUN/2/obl of/ADP/6/case Acme/PROPN/4/nmod"
)
PASSIVE = "It/PRON/3/nsubj:pass is/AUX/3/aux:pass built/VERB/0/root"


def parsed(spec):
    one = sentence(spec)
    return one.with_words(
        word.with_cells(lemma=LEMMAS.get(word.form, word.form), feats=FEATURES.get(word.form, "_"))
        for word in one.words
    )


def triples(spec, rules=None):
    sentences, rules = [parsed(spec)], rules or triple_rules()
    return [
        "|".join(row[2:]).rstrip("|") for row in triple_rows(sentences, find_triples(sentences, rules), rules)
    ]


@pytest.mark.parametrize(
    ("spec", "expected"),
    [
        (RESIGNED, ["Lin|resign|director of Acme|as"]),
        (f"{PASSIVE} by/ADP/5/case Lin/PROPN/3/obl:agent", ["Lin|build|It"]),
        (f"{PASSIVE} in/ADP/5/case May/PROPN/3/obl", ["|build|It", "It|built|May|in"]),
        (
            "Lin/X/4/nsubj and/X/3/cc Kim/X/1/conj make/VERB/0/root and/X/6/cc sell/VERB/4/conj nets/X/4/obj",
            ["Lin|make|nets", "Kim|make|nets", "Lin|sell|nets", "Kim|sell|nets"],
        ),
        (
            "We/X/2/nsubj ask/VERB/0/root Lin/X/2/obj to/X/5/mark sell/VERB/2/xcomp it/X/5/obj",
            ["We|ask|Lin", "Lin|sell|it"],
        ),
        (
            "We/X/3/nsubj not/X/3/advmod try/VERB/0/root to/X/5/mark sell/VERB/3/xcomp it/X/5/obj",
            ["We|not sell|it"],
        ),
        ("Lin/PROPN/4/nsubj is/AUX/4/cop a/DET/4/det judge/NOUN/0/root ./PUNCT/4/punct", ["Lin|be|a judge"]),
        (
            "Men/X/0/root who/X/3/nsubj try/VERB/1/acl:relcl to/X/5/mark sell/VERB/3/xcomp it/X/5/obj",
            ["Men|sell|it"],
        ),
        ("Nets/NOUN/0/root Lin/PROPN/3/nsubj built/VERB/1/acl:relcl", ["Lin|build|Nets"]),
        ("Nets/NOUN/0/root built/VERB/1/acl by/ADP/4/case Lin/PROPN/2/obl:agent", ["Lin|build|Nets"]),
        ("a/VERB/2/conj b/VERB/1/conj c/NOUN/2/obj", []),
    ],
)
def test_the_rules_that_ship(spec, expected):
    assert triples(spec) == expected


def test_a_users_rules_replace_them():
    text = "subject = ['pattern { V -[nsubj]-> S }']\nobject = ['pattern { V ->> O; O [lemma=Acme] }']"
    assert triples(RESIGNED, TripleRules.from_toml(text)) == ["Lin|resign|of Acme|of"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("subject = [", "TOML"),
        ("subjects = []", "no kind of rule"),
        ("subject = 'x'", "list of texts"),
        ("agent = ['pattern { V -> A }', 'pattern { V -> }']", "rule 2 of “agent”"),
        ("object = ['pattern { V -> X }']", "V and O"),
    ],
)
def test_wrong_rules_are_explained(text, cause):
    with pytest.raises(TreewrightError, match=cause):
        TripleRules.from_toml(text)


def test_the_command_prints_a_line_for_each_triple():
    done = run("triples", "-", input=as_text([parsed(RESIGNED)]))
    assert (done.returncode, done.stdout) == (0, "-\t1\t_\tLin\tresign\tdirector of Acme\tas\n")
