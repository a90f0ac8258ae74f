"""Re-attaching a word so that a tree stays a tree.

    swim -> Otters          attach(swim, Otters)          Otters -> swim

An attachment that would close a cycle, or make a second root, makes the two words swap places.
"""

from itertools import takewhile

from ..errors import EditError
from ..sentence import Sentence
from ..word import BLANK, ROOT, Word
from .enhanced import follow_basic_arcs
from .review import confirm, drop_spent_marks, marks_of, spell_out_marks, suggest

ROOT_RELATION = "root"


def ancestors(sentence: Sentence, node: str) -> list[str]:
    """The words above `node`, nearest first. In a cycle the list stops before it would repeat."""
    found: dict[str, None] = {}
    while (node := sentence.row(node).head) != ROOT and node in sentence.positions and node not in found:
        found[node] = None
    return list(found)


def inherit(word: Word, donor: Word, *columns: str) -> Word:
    """Give `word` the donor's cells, each as confirmed or suggested as it was."""
    for column in columns:
        word = (suggest if column in marks_of(donor) else confirm)(word, **{column: donor.cell(column)})
    return word


def _swapped_root(sentence: Sentence, word: Word) -> list[Word]:
    roots = [other for other in sentence.words if other.head == ROOT]
    if word in roots or not roots:
        return [confirm(word, head=ROOT, deprel=word.deprel if word in roots else ROOT_RELATION)]
    above = ancestors(sentence, word.id)
    old_root = next((root for root in roots if root.id in above), roots[0])
    # Schemes name the root relation in their own ways.
    label = ROOT_RELATION if old_root.deprel == BLANK else old_root.deprel
    lowered = (suggest if "head" in marks_of(old_root) else confirm)(old_root, head=word.id)
    return [confirm(word, head=ROOT, deprel=label), inherit(lowered, word, "deprel")]


def _swapped_with_descendant(sentence: Sentence, word: Word, descendant: Word) -> list[Word]:
    if word.id in ancestors(sentence, word.id):
        # The word was in a cycle already, so it has no place to hand over.
        return [confirm(word, head=descendant.id), confirm(descendant, head=BLANK)]
    # The cycle is broken at a parser's arc if it has one, so that people's arcs stay.
    path = [descendant, *map(sentence.row, takewhile(word.id.__ne__, ancestors(sentence, descendant.id)))]
    lifted = next((one for one in path if "head" in marks_of(one)), descendant)
    return [
        inherit(confirm(word, head=descendant.id), lifted, "deprel"),
        inherit(lifted, word, "head", "deprel"),
    ]


def attach(sentence: Sentence, node: str, head: str) -> Sentence:
    """Make `head` the head of the word `node`. `ROOT` makes it the root, and `BLANK` detaches it."""
    sentence = spell_out_marks(sentence)
    word = sentence.row(node)
    if not word.is_word or not (head in (ROOT, BLANK) or sentence.row(head).is_word):
        raise EditError("Only words are in the basic tree: not empty nodes, nor multiword tokens.")
    if head == node:
        raise EditError("A word cannot be its own head.")
    if head == ROOT:
        changed = _swapped_root(sentence, word)
    elif head not in (BLANK, word.head) and node in ancestors(sentence, head):
        changed = _swapped_with_descendant(sentence, word, sentence.row(head))
    elif word.head == ROOT:
        changed = [confirm(word, head=head, deprel=BLANK)]
    else:
        changed = [confirm(word, head=head)]
    return drop_spent_marks(follow_basic_arcs(sentence, sentence.with_words(changed)))
