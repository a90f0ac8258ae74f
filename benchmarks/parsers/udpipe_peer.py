"""UDPipe 1 with its default options. Run as `python udpipe_peer.py TRAIN MODEL`, it trains a model.

It learns no tokeniser, which would take it longer than all the rest, though Treewright's times include one.
"""

import sys
from pathlib import Path

from ufal import udpipe


def train(treebank: Path, model: Path) -> None:
    reader = udpipe.InputFormat.newConlluInputFormat()
    reader.setText(treebank.read_text(encoding="utf-8"))
    sentences, sentence = udpipe.Sentences(), udpipe.Sentence()
    while reader.nextSentence(sentence):
        sentences.push_back(sentence)
        sentence = udpipe.Sentence()
    default, none = udpipe.Trainer.DEFAULT, udpipe.Trainer.NONE
    trained = udpipe.Trainer.train(
        "morphodita_parsito", sentences, udpipe.Sentences(), none, default, default
    )
    model.write_bytes(trained)


class Peer:
    def __init__(self, model: Path) -> None:
        self._model = udpipe.Model.load(str(model))
        default = udpipe.Pipeline.DEFAULT
        self._pipeline = udpipe.Pipeline(self._model, "conllu", default, default, "conllu")

    def __call__(self, conllu: bytes) -> bytes:
        return self._pipeline.process(conllu.decode()).encode()


if __name__ == "__main__":
    train(Path(sys.argv[1]), Path(sys.argv[2]))
