"""Every format, read back by parsers that we did not write."""

import csv
import html
import io
import json

import pytest
import srt
import webvtt
from program import MODELS, SAMPLE

STORED = MODELS.parent / "formats"
TEXTS = ["=SUM(A1) & <b>bold</b>", "a --> b\tc", '"Quoted" {\\an8}', "今日は。", "42"]


def export(earful, document, *options):
    result = earful("export", "-", *options, data=json.dumps(document).encode())
    assert (result.status, result.err) == (0, "")
    return result.out


def test_text_stays_text_in_every_format(earful):
    segments = [{"start": 9 * i, "end": 9 * i + 2.5, "text": t} for i, t in enumerate(TEXTS)]
    document = {"version": 1, "segments": segments}
    plain = [text.replace("\t", " ") for text in TEXTS]

    cues = list(srt.parse(export(earful, document, "-f", "srt")))
    assert [cue.content.replace("\u2060", "") for cue in cues] == plain
    assert [cue.end.total_seconds() for cue in cues] == [s["end"] for s in segments]
    assert "<b>" not in cues[0].content

    (earful.folder / "a.vtt").write_text(export(earful, document, "-f", "vtt"))
    captions = webvtt.read(str(earful.folder / "a.vtt"))
    assert [html.unescape(caption.text) for caption in captions] == plain
    assert captions[1].end == "00:00:11.500"

    rows = list(csv.DictReader(io.StringIO(export(earful, document, "-f", "tsv")), delimiter="\t"))
    assert [row["text"] for row in rows] == ["'" + plain[0], *plain[1:]]
    assert rows[1]["end"] == "11500"
    assert export(earful, document).split("\n\n") == [*plain[:-1], "42\n"]


@pytest.mark.published
@pytest.mark.parametrize("timing", ["word", "segment"])
def test_export_gives_what_transcribe_gave(earful, base, timing):
    formats = ("-f", "txt,srt,vtt,tsv", "-f", "json", "--cue-columns", "20")
    assert (
        earful("transcribe", SAMPLE, *base, "--timing", timing, *formats, "-o", "a/b").status == 0
    )
    assert earful("export", "a/b/sample.json", *formats, "-o", "c").status == 0
    assert len(list(earful.folder.glob("c/*"))) == 5
    for path in earful.folder.glob("c/*"):
        assert path.read_text() == (earful.folder / "a/b" / path.name).read_text()


def test_stored_formats_open_whole(earful):
    for path in (STORED / f"transcript-v1{kind}.json" for kind in ("", "-track", "-aligned")):
        assert earful("export", path, "-f", "json").json() == json.loads(path.read_text())
    torn = (STORED / "events-v1.jsonl").read_bytes() + b'{"type":"comm'
    session = earful("export", "-", "-f", "json", data=torn).json()
    assert [segment["text"] for segment in session["segments"]] == ["Hello there.", '"はい"', "So"]
    assert session["gaps"][0]["reason"] == "device lost"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_correction_saved_by_an_editor_is_used(earful, encoding):
    words = [{"word": " Hello", "start": 1, "end": 2}]
    document = {"segments": [{"start": 1, "end": 2, "text": "Héllo there", "words": words}]}
    text = json.dumps(document, indent=2, ensure_ascii=False).replace("\n", "\r\n")
    result = earful("export", "-", "-f", "srt", data=text.encode(encoding))
    assert result.out == "1\n00:00:01,000 --> 00:00:02,000\nHéllo there\n\n"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "is empty"),
        ('{\n"segments": [,]}', "line 2"),
        ('{"version": 2, "segments": []}', "update"),
        ('{"segments": [{"start": 2, "end": 1, "text": ""}]}', "segments[0] ends before"),
        ('{"segments": [{"start": "0", "end": 1, "text": ""}]}', '"start"'),
        ('{"segments": [{"start": 0, "end": 1, "label": "speech"}]}', '"text"'),
        ("[" * 100_000, "nested"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_transcript_gets_one_line(earful, content, cause):
    earful("export", "-", data=content.encode()).assert_one_error(1, cause)
