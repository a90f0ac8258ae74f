from support import run


def test_evalbs_sample_is_reproduced(data):
    folder = data / "conformance/evalb"
    ours = run(
        "evaluate", folder / "sample.gld", folder / "sample.tst", "--evalb", folder / "sample.prm"
    ).stdout.split("\n")
    published = (folder / "sample.rsl").read_text().split("\n")
    assert ours[:28] == published[:28]
    # The sample predates evalb's F-measure, and its line of totals counts crossings that its own rows do not have.
    assert [line for line in ours[29:] if "FMeasure" not in line] == published[29:]
    totals, expected = ours[28].split(), published[28].split()
    assert totals[:5] + totals[6:] == expected[:5] + expected[6:]
