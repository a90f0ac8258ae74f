"""spaCy from CoNLL-U to CoNLL-U, by the shortest way, without its entity recogniser."""

import spacy
from spacy.tokens import Doc


class SpacyPeer:
    def __init__(self, pipeline: str) -> None:
        self._pipeline = spacy.load(pipeline, exclude=["ner"])

    def _document(self, block: str) -> Doc:
        rows = (line.split("\t") for line in block.split("\n"))
        forms = [row[1] for row in rows if row[0].isdigit()]
        return Doc(self._pipeline.vocab, forms, sent_starts=[True] + [False] * (len(forms) - 1))

    def __call__(self, conllu: bytes) -> bytes:
        lines = []
        for document in self._pipeline.pipe(map(self._document, conllu.decode().strip().split("\n\n"))):
            for t in document:
                head = 0 if t.head.i == t.i else t.head.i + 1
                tags = f"{t.lemma_}\t{t.pos_}\t{t.tag_}\t{t.morph}"
                lines.append(f"{t.i + 1}\t{t.text}\t{tags}\t{head}\t{t.dep_}\t_\t_\n")
            lines.append("\n")
        return "".join(lines).encode()
