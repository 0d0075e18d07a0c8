"""The Segments page."""

import pytest
from program import SAMPLE, ffmpeg

from gui.steps import export


def test_segments_follow_the_sliders_and_equal_the_command_line(window, earful):
    window.start()
    window.keys("ctrl+4", "ctrl+o")
    window.answer_dialog("Open audio", SAMPLE)
    before = window.find(r"\d+ segments? .*").name
    changes = {"Threshold": 80, "Padding before": 3, "Padding after": 5, "Shortest silence": 10}
    for name, value in changes.items():
        window.find(name, "slider").queryValue().currentValue = value
    assert window.find(r"\d+ segments? .*").name != before

    options = (
        "--threshold",
        "0.8",
        "--pad-before",
        "0.03",
        "--pad-after",
        "0.05",
        "--min-silence",
        "0.1",
    )
    expected = earful("vad", SAMPLE, *options, "-f", "audacity").out
    export(window, "Export labels…", "Audacity", earful.folder / "labels.txt")
    assert (earful.folder / "labels.txt").read_text() == expected != ""

    (earful.folder / "other.review.tsv").write_text("start\tend\tlabel\tfound_by\tcontext\n")
    window.click("Export clips…")
    window.answer_dialog("Make a folder", earful.folder)
    window.find("Exported to .*sample.clips.*holds redacted results.*")
    lengths = [float(end) - float(start) for start, end, _ in map(str.split, expected.splitlines())]
    clips = sorted(earful.folder.glob("sample.clips/*.wav"))
    decoded = [len(ffmpeg("-i", clip, "-ar", "16000", "-f", "u8", "-")) / 16000 for clip in clips]
    assert decoded == pytest.approx(lengths, abs=0.002)
