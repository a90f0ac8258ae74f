"""Reading a grammar off people's trees."""

from collections import Counter
from collections.abc import Sequence

from ...held_out import Course, Trained, hold_out
from ...settings import check_names, with_settings
from ..examples import SCORE_NAME, Example, examples_of, examples_to_learn
from ..parser import PhraseParser
from .binarisation import Annotation, Binariser, HeadFinder
from .grammar import Grammar, Numbering, Rules
from .head_model import HeadCounts, events_of
from .lexicon import learn_lexicon
from .parser import LONGEST_SENTENCE, PcfgParser, Search
from .symbols import ROOT


def learn_grammar(
    examples: Sequence[Example], annotation: Annotation, find_head: HeadFinder
) -> tuple[Grammar, HeadCounts]:
    """Each rule's probability is its share of its parent's uses."""
    binariser = Binariser(annotation, find_head, examples)
    derivations = [binariser.derivation(example) for example in examples]
    symbols = Numbering[str]({ROOT: 0})
    rules: Counter[tuple[int, ...]] = Counter()
    words: Counter[tuple[int, str]] = Counter()
    for example, derivation in zip(examples, derivations, strict=True):
        for symbol, children, head in derivation.walk():
            if children:
                rules[symbols[symbol], *[symbols[child.symbol] for child in children]] += 1
            else:
                words[symbols[symbol], example.forms[head]] += 1
    uses: Counter[int] = Counter()
    for rule, count in rules.items():
        uses[rule[0]] += count
    unary, binary = (
        Rules.of(
            {rule: count / uses[rule[0]] for rule, count in rules.items() if len(rule) == 1 + size}, size
        )
        for size in (1, 2)
    )
    terminals, lexical = learn_lexicon(
        words, {symbols[s]: plain for s, plain in binariser.plain_tags.items()}
    )
    numbers = {word: number for number, word in enumerate(terminals)}
    head_counts = HeadCounts.of(
        event
        for example, derivation in zip(examples, derivations, strict=True)
        for event in events_of(derivation, symbols, [numbers[form] for form in example.forms])
    )
    return Grammar(list(symbols), terminals, binary, unary, lexical), head_counts


def annotation_for(words: int) -> Annotation:
    """The fewer the trees, the fewer distinctions they can support."""
    if words < 2_000:
        return Annotation(vertical=1, horizontal=0, marks="no")
    return Annotation(marks="no" if words < 150_000 else "yes")


def train(find_head: HeadFinder, course: Course) -> Trained[PhraseParser]:
    """Without `dev`, the score is that of a grammar which has not seen a few of the trees."""
    settings, report = course.settings, course.report
    report("Reading the trees", 0, None)
    examples = examples_to_learn(course.sentences, LONGEST_SENTENCE)
    held_out: Sequence[Example] = examples_of(course.dev, LONGEST_SENTENCE)
    annotation = annotation_for(sum(len(example.forms) for example in examples))
    check_names(settings, annotation, Search())
    annotation, search = with_settings(annotation, settings), with_settings(Search(), settings)

    def parser_from(trees: Sequence[Example]) -> PcfgParser:
        grammar, head_counts = learn_grammar(trees, annotation, find_head)
        return PcfgParser(grammar, search, head_counts)

    report("Counting the rules", 0.2, None)
    judged = parser = parser_from(examples)
    if not held_out:
        learnt, held_out, _ = hold_out(examples, lambda example: len(example.forms) <= parser.longest)
        report("Counting the rules", 0.4, None)
        judged = parser_from(learnt)
    report("Scoring", 0.6, None)
    scores = {SCORE_NAME: judged.score(held_out)} if held_out else {}
    report("Done", 1, scores.get(SCORE_NAME))
    return Trained(parser, scores, len(held_out))
