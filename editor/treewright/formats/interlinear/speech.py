"""The comments that say who spoke a sentence, when, and how it was transcribed."""

import re

from treewright.treebank import Sentence
from treewright.treebank.sentence import comment_parts

SPEAKER, TIME, TRANSCRIPTION = "speaker_id", "time_ms", "text_orig"


def _clock(milliseconds: int) -> str:
    minutes, tenths = divmod(round(milliseconds / 100), 600)
    return f"{minutes}:{tenths / 10:04.1f}"


def speech_of(sentence: Sentence) -> list[str]:
    """Its speakers and its stretch of the recording, as far as known. Joined sentences may name several."""
    pairs = [comment_parts(line) or ("", "") for line in sentence.comments if SPEAKER in line or TIME in line]
    times = [int(time) for key, value in pairs if key == TIME for time in re.findall(r"[0-9]{1,15}", value)]
    speakers = [value for key, value in pairs if key == SPEAKER]
    return [*speakers, f"{_clock(min(times))}–{_clock(max(times))}"] if times else speakers
