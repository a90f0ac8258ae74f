"""AMR graphs for tests, all model-labelled."""

from support import sentence
from treewright.treebank.amr.graph import Branch, arranged
from treewright.treebank.amr.penman import read_penman

BANK = """# AMR test bank

# ::id o.1 ::preferred
# ::snt Otters want to swim .
(w / want-01
    :ARG0 (o / otter)
    :ARG1 (s / swim-01  :ARG0 o))

# ::id o.2
# ::snt Lin sleeps.
(s / sleep-01
      :ARG0 (p / person :wiki -
            :name (n / name :op1 "Lin")))

# ::id o.3
# ::snt Owls do not swim .
"""


def graph(text):
    return read_penman(text).graph


def with_graph(words, text, **comments):
    return sentence(words, text=words, **comments, amr=text)


def random_graph(rng, size, concepts=("a", "b", "c"), roles=("ARG0", "ARG1", "ARG0-of", "mod", "domain")):
    """Few labels, so that many maps are nearly as good as the best."""
    names = [f"v{number}" for number in rng.sample(range(size + 3), size)]
    branches = [Branch("", "", names[0], rng.choice(concepts))]
    for number, name in enumerate(names[1:], 1):
        branches.append(Branch(rng.choice(names[:number]), rng.choice(roles), name, rng.choice(concepts)))
    for _ in range(rng.randint(0, size // 2 + 1)):
        branches.append(Branch(rng.choice(names), rng.choice(roles), rng.choice([*names, "-", '"x"'])))
    return arranged(names[0], {branch[:3]: branch for branch in reversed(branches)}.values())
