"""Small ELAN and FLEx files, made up for the tests."""

from itertools import count
from xml.sax.saxutils import escape, quoteattr

KINDS = {
    "time": None,
    "one": "Symbolic_Association",
    "many": "Symbolic_Subdivision",
    "cut": "Time_Subdivision",
    "within": "Included_In",
}
FLEX = """<document version="2"><interlinear-text><item type="title" lang="en">A tale</item>
<paragraphs><paragraph><phrases>
<phrase guid="g1" speaker="Ana" begin-time-offset="10" end-time-offset="900" media-file="m"><words>
<word><item type="punct" lang="qaa">“</item></word>
<word><item type="txt" lang="qaa">Mangibuku</item><morphemes>
<morph type="prefix"><item type="txt" lang="qaa">mangi-</item><item type="gls" lang="en">PST</item>
<item type="cf" lang="qaa">mangi-</item><item type="msa" lang="en">v:Tense</item></morph>
<morph type="stem"><item type="txt" lang="qaa">bu</item><item type="gls" lang="en">go</item>
<item type="cf" lang="qaa">buu</item><item type="msa" lang="en">v</item></morph>
<morph type="enclitic"><item type="txt" lang="qaa">ku</item><item type="gls" lang="en">1sg</item>
<item type="cf" lang="qaa">=ku</item><item type="msa" lang="en">pro</item></morph>
</morphemes></word>
<word><item type="punct" lang="qaa">!”</item></word></words>
<item type="gls" lang="en">I went.</item><item type="gls" lang="es">Fui.</item></phrase>
</phrases></paragraph></paragraphs>
<media-files><media guid="m" location="tale.wav"/></media-files></interlinear-text></document>"""


class Eaf:
    def __init__(self):
        self.tiers, self.slots, self._ids = {}, [], count(1)

    def tier(self, name, kind="time", parent=None, speaker=None):
        self.tiers[name] = ({"LINGUISTIC_TYPE_REF": kind, "PARENT_REF": parent, "PARTICIPANT": speaker}, [])
        return self

    def slot(self, time=None):
        self.slots.append("" if time is None else f' TIME_VALUE="{time}"')
        return f"ts{len(self.slots)}"

    def _add(self, tier, tag, value, attributes):
        name = f"a{next(self._ids)}"
        inside = f"<ANNOTATION_VALUE>{escape(value)}</ANNOTATION_VALUE>"
        self.tiers[tier][1].append(
            f'<ANNOTATION><{tag} ANNOTATION_ID="{name}" {attributes}>{inside}</{tag}></ANNOTATION>'
        )
        return name

    def timed(self, tier, value, begin, end):
        first, last = (time if isinstance(time, str) else self.slot(time) for time in (begin, end))
        return self._add(
            tier, "ALIGNABLE_ANNOTATION", value, f'TIME_SLOT_REF1="{first}" TIME_SLOT_REF2="{last}"'
        )

    def under(self, tier, parent, *values):
        names = []
        for value in values:
            previous = f' PREVIOUS_ANNOTATION="{names[-1]}"' if names else ""
            names.append(self._add(tier, "REF_ANNOTATION", value, f'ANNOTATION_REF="{parent}"{previous}'))
        return names

    def write(self, path):
        lines = ['<?xml version="1.0" encoding="UTF-8"?>', "<ANNOTATION_DOCUMENT>", "<TIME_ORDER>"]
        lines += [f'<TIME_SLOT TIME_SLOT_ID="ts{n}"{time}/>' for n, time in enumerate(self.slots, 1)]
        lines.append("</TIME_ORDER>")
        for name, (about, annotations) in self.tiers.items():
            attributes = "".join(f" {key}={quoteattr(value)}" for key, value in about.items() if value)
            # The order in the file says nothing, so it is the wrong one here.
            lines += [f"<TIER TIER_ID={quoteattr(name)}{attributes}>", *reversed(annotations), "</TIER>"]
        for kind, constraint in KINDS.items():
            constrained = f' CONSTRAINTS="{constraint}"' if constraint else ""
            lines.append(f'<LINGUISTIC_TYPE LINGUISTIC_TYPE_ID="{kind}"{constrained}/>')
        path.write_text("\n".join([*lines, "</ANNOTATION_DOCUMENT>\n"]), encoding="utf-8")
        return path


STORY = (
    ("# tama =ku ma-lupa", "# father =1SG.GEN PST-sleep", "My father slept."),
    ("# 0 na-kiri ta bala", "# 0 PST-see OBL house", "He saw a house."),
    ("# bala ki-nalu", "# house PL-door", "The house has doors."),
)


def story(path, utterances=STORY):
    """Of words, their glosses and a translation for each utterance."""
    eaf = Eaf().tier("utterance", speaker="Ana").tier("words", "many", "utterance")
    eaf.tier("gloss", "one", "words").tier("translation", "one", "utterance")
    for number, (words, glosses, translation) in enumerate(utterances):
        spoken = [word for word in words.split() if word not in ("#", "0")]
        text = " ".join(spoken).replace(" =", "").replace("-", "")
        utterance = eaf.timed("utterance", text, 1000 * number, 1000 * number + 900)
        eaf.under("translation", utterance, translation)
        for word, gloss in zip(eaf.under("words", utterance, *words.split()), glosses.split(), strict=True):
            eaf.under("gloss", word, gloss)
    return eaf.write(path)
