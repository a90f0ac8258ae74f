"""Ten queries on a million words, against the same queries as udapi loops, with both sides loaded.

Each side gives all its matches in the order of the text. The times are CPU time, the best of five.
"""

import gc
import re
import statistics
import tempfile
import time
from pathlib import Path

from udapi.core.document import Document

import treewright
from common import english
from treewright.search.query import Index, compile_query
from treewright.search.rewrite import compile_rewrite

ING = re.compile(".*ing")
#: Each request, and its loop over udapi's nodes.
QUERIES = {
    "pattern { X [lemma=give] }": lambda nodes: [x for x in nodes if x.lemma == "give"],
    "pattern { X [upos=VERB, Tense=Past] }": lambda nodes: [
        x for x in nodes if x.upos == "VERB" and x.feats["Tense"] == "Past"
    ],
    "pattern { X [form=/.*ing/] }": lambda nodes: [x for x in nodes if ING.fullmatch(x.form)],
    "pattern { V [upos=VERB]; V -[obj]-> X; X << V }": lambda nodes: [
        (x.parent, x) for x in nodes if x.deprel == "obj" and x.parent.upos == "VERB" and x.ord < x.parent.ord
    ],
    "pattern { X [upos=VERB] } without { X -[1=nsubj]-> S }": lambda nodes: [
        x for x in nodes if x.upos == "VERB" and not any(child.udeprel == "nsubj" for child in x.children)
    ],
    "pattern { H -[nsubj]-> X; H.Number <> X.Number }": lambda nodes: [
        (x.parent, x)
        for x in nodes
        if x.deprel == "nsubj" and "" != x.feats["Number"] != x.parent.feats["Number"] != ""
    ],
    "pattern { X [upos=DET]; Y [upos=ADJ]; Z [upos=NOUN]; X < Y; Y < Z }": lambda nodes: [
        (x, y, z)
        for x in nodes
        if x.upos == "DET"
        and (y := x.next_node)
        and y.upos == "ADJ"
        and (z := y.next_node)
        and z.upos == "NOUN"
    ],
    "pattern { V -[obj]-> N; V -[obl]-> X; X -[case]-> C; N << X }": lambda nodes: [
        (x.parent, n, x, c)
        for x in nodes
        if x.deprel == "obl"
        for n in x.parent.children
        if n.deprel == "obj" and n.ord < x.ord
        for c in x.children
        if c.deprel == "case"
    ],
    "pattern { X [upos=VERB]; Y [upos=PRON]; X ->> Y }": lambda nodes: [
        (x, y) for x in nodes if x.upos == "VERB" for y in x.descendants if y.upos == "PRON"
    ],
    "pattern { X [upos=NOUN]; Y [upos=NOUN]; X << Y; X.lemma = Y.lemma }": lambda nodes: [
        (x, y)
        for x in nodes
        if x.upos == "NOUN" and x.lemma != "_"
        for y in x.root.descendants[x.ord :]
        if y.upos == "NOUN" and y.lemma == x.lemma
    ],
}


def timed(work, runs=5):
    times = []
    for _ in range(runs):
        started = time.process_time()
        result = work()
        times.append(time.process_time() - started)
    return min(times), result


def compare(index: Index, nodes: list) -> None:
    ratios = []
    for request, loop in QUERIES.items():
        query = compile_query(request)
        ours, places = timed(lambda query=query: query.find(index).places)
        theirs, found = timed(lambda loop=loop: loop(nodes))
        assert len(places) == len(found), (request, len(places), len(found))
        ratios.append(theirs / ours)
        print(
            f"{ours * 1000:6.1f} ms {theirs * 1000:7.1f} ms {ratios[-1]:5.1f} times {len(found):7}  {request}"
        )
    print(f"Median: {statistics.median(ratios):.1f} times as fast as udapi (target 5)")


def edit_and_search(treebank: treewright.Treebank, index: Index) -> None:
    query, place = compile_query("pattern { X [lemma=treewright] }"), len(treebank) // 2
    treebank.apply(
        treebank.splice_for(
            place, 1, [treewright.edits.set_cell(treebank[place], "1", "lemma", "treewright")]
        )
    )
    seconds, matches = timed(lambda: query.find(Index(treebank, index)), runs=1)
    kept, rebuilt = Index(treebank, index).segments()
    assert [match.place for match in matches] == [place] and kept.table is next(index.segments()).table
    print(
        f"An edit is found {seconds * 1000:.1f} ms later, with {len(rebuilt.places)} sentence indexed again"
    )


def rewrite_file(path: Path) -> None:
    """From file to file, so loading counts."""

    def ours() -> None:
        rewrite = compile_rewrite("pattern { e: V -[iobj]-> X } commands { e.label = obl:arg }")
        treewright.write(rewrite.preview(treewright.read(path)).rewritten(), path.with_stem("ours"))

    def theirs() -> None:
        document = Document(str(path))
        for node in document.nodes:
            if node.deprel == "iobj":
                node.deprel = "obl:arg"
        document.store_conllu(str(path.with_stem("theirs")))

    seconds = [timed(side, runs=1)[0] for side in (ours, theirs)]
    counts = {path.with_stem(side).read_bytes().count(b"\tobl:arg\t") for side in ("ours", "theirs")}
    assert len(counts) == 1
    print(f"Relabelling {counts.pop()} arcs: {seconds[0]:.2f} s, udapi {seconds[1]:.2f} s")


def main() -> None:
    gc.disable()
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "million.conllu")).write_bytes(english(5))
        reading, treebank = timed(lambda: treewright.read(path), runs=1)
        index = Index(treebank)
        indexing, _ = timed(lambda: [compile_query(request).find(index) for request in QUERIES], runs=1)
        rewrite_file(path)
        gc.collect()
        loading, nodes = timed(lambda: list(Document(str(path)).nodes), runs=1)
    print(
        f"Reading, indexing and a first run of all ten: {reading + indexing:.2f} s; udapi loads in {loading:.2f} s"
    )
    compare(index, nodes)
    edit_and_search(treebank, index)


if __name__ == "__main__":
    main()
