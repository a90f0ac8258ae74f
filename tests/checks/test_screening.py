import random

import treewright
from support import CASES, case
from treewright.checks.screening import worth_checking

ENHANCED = """# text = ab cd
1-2\tab\t_\t_\t_\t_\t_\t_\t_\t_
1\ta\ta\tX\t_\tA=b|C=d\t2\tx\t2:x|3:y\t_
2\tb\tb\tX\t_\t_\t0\troot\t0:root\tA|B
3-4\tcd\t_\t_\t_\t_\t_\t_\t_\t_
3\tc\tc\tX\t_\t_\t1\tx\t1:x\t_
4\td\td\tX\t_\t_\t3\tx\t3:x\t_

"""
PIECES = [
    *"\t\n _0129-.|:#=a\r",
    "",
    "",
    "\n\n",
    "e\u0301",
    "\xa0",
    "1-2",
    "10",
    "# text = x\n",
    "A=b|",
    "\ufeff",
]


def assert_nothing_is_missed(data):
    treebank = treewright.read_conllu(data)
    # A sentence that is put back in its place counts as edited, and then nothing is screened.
    whole = treebank.snapshot()
    whole.changed.update(enumerate(treebank[:1]))
    assert worth_checking(whole) == list(range(len(whole)))
    assert list(treewright.file_problems(treebank)) == list(treewright.file_problems(whole)), data


def test_screening_misses_no_problem_in_the_cases_or_in_damaged_ones():
    for path in CASES.glob("*.conllu"):
        if path.stem not in ("cp1252", "utf16"):
            assert_nothing_is_missed(path.read_bytes())
    rng = random.Random(1)
    sources = [
        case(name).read_bytes().decode()
        for name in ("plain", "mwt", "crlf", "head_unannotated", "feats_layered")
    ]
    sources.append(ENHANCED)
    for _ in range(400):
        text = "".join(rng.sample(sources, rng.randint(1, 2)))
        for _ in range(rng.randint(1, 2)):
            place = rng.randrange(len(text))
            text = text[:place] + rng.choice(PIECES) + text[place + rng.choice([0, 1, 1, 1, 9]) :]
        assert_nothing_is_missed(text.encode())


def test_few_sentences_of_a_released_treebank_are_parsed(data):
    for name in ("en_ewt", "he_iahltknesset"):
        treebank = treewright.read(data / "ud" / name / "dev.conllu")
        assert len(worth_checking(treebank)) < len(treebank) / 50
