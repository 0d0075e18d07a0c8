"""What a user takes out of a text stays out of all that is made from it."""

import json
import shutil

import pytest
from program import MODELS, SAMPLE


def save(earful, name, *segments, **more):
    keys = ("start", "end", "text", "speaker")
    rows = [dict(zip(keys, row, strict=False)) for row in segments]
    (earful.folder / name).write_text(json.dumps({"segments": rows, **more}))
    return name


def clip_texts(earful):
    (manifest,) = earful.folder.glob("set/**/metadata.jsonl")
    rows = [json.loads(line) for line in manifest.read_text().splitlines()]
    assert sorted(manifest.parent.glob("*.wav")) == [manifest.parent / r["file_name"] for r in rows]
    return [row["text"] for row in rows]


def test_a_replacement_reaches_speakers_headings_the_title_and_the_source(earful):
    unspoken = [{"text": "A talk with Diane", "at": 0}]
    name = save(
        earful,
        "Diane.json",
        (1, 2, "I am Diane.", "Diane"),
        source="/talks/diane_2.wav",
        unspoken=unspoken,
    )
    done = earful("export", name, "--replace", "Diane -> Mary", "-f", "json,md,srt", "-o", "out")
    assert "rename them" in done.err
    for path in (earful.folder / "out").iterdir():
        assert "diane" not in path.read_text().lower()
    saved = json.loads((earful.folder / "out/Diane.json").read_text())
    assert (saved["segments"][0]["speaker"], saved["unspoken"][0]["text"]) == (
        "Mary",
        "A talk with Mary",
    )


def test_a_name_that_was_edited_out_leaves_the_other_fields_and_a_redactions_name(earful):
    rest = {"text": "I am Diane in Texas.", "unspoken": [{"text": "With Diane", "at": 0}]}
    name = save(
        earful, "Diane-call.json", (1, 2, "I am Mary in Texas."), source="Diane.wav", **rest
    )
    for kind in ("json", "md"):
        assert "Diane" not in earful("export", name, "-f", kind).out
    earful("redact", name, "--terms", "Texas", "-f", "json,md", "-o", "out")
    results = list((earful.folder / "out").iterdir())
    assert ["Diane" in path.name + path.read_text() for path in results] == [False] * 3


def test_export_does_not_leave_a_redaction_half_corrected(earful):
    name = save(earful, "talk.json", (1, 2, "Diane met Sheila."))
    earful("redact", name, "--terms", "Diane", "-f", "json,srt", "-o", "out")
    assert earful("export", "out/talk.json", "-f", "vtt", "-o", "out").err == ""
    result = earful.folder / "out/talk.json"
    result.write_text(result.read_text().replace("Sheila", "[NAME]"))
    for source in (result, name):
        earful("export", source, "-f", "srt", "-o", "out").assert_one_error(1, "--terms")
    other = save(earful, "other.json", (1, 2, "Diane left."))
    assert "not redacted" in earful("export", other, "-o", "out").err


@pytest.mark.parametrize("kind", ["json", "txt"])
def test_a_sessions_events_point_to_its_corrected_files(earful, kind):
    commit = {"type": "commit", "text": " I am Diane.", "start": 1, "end": 2}
    (earful.folder / "q.jsonl").write_text(json.dumps(commit) + "\n")
    text = earful("export", "q.jsonl", "-f", kind).out
    (earful.folder / f"q.{kind}").write_text(text)
    assert earful("export", "q.jsonl").err == ""
    (earful.folder / f"q.{kind}").write_text(text.replace("Diane", "Mary"))
    assert f"q.{kind} was corrected" in earful("export", "q.jsonl").err


def test_deleted_speech_stays_out_of_a_data_set_that_is_cut_anew(earful):
    def cut(*segments):
        name = save(earful, "a.json", *segments)
        done = earful("dataset", name, "--audio", SAMPLE, "--no-listening", "-o", "set")
        assert "warning" not in done.err
        return clip_texts(earful)

    assert cut((0.7, 3.5, "Secret."), (4.5, 7, "Open.")) == ["Secret.", "Open."]
    (earful.folder / "set/train/a.clips/a-00001.wav").unlink()
    assert cut((0.7, 3.5, "Secret."), (4.5, 7, "Open.")) == ["Open."]
    pieces = ((0.7, 2, "Sec."), (2.3, 3.5, "Ret."), (4.5, 7, "Open."))
    assert cut(*pieces) == ["Open."]
    (history,) = earful.folder.glob("state/**/*.clips.json")
    shutil.copy(MODELS.parent / "formats/clips-v1.json", history)
    assert cut(*pieces[:2], (4.5, 7, "Now deleted.")) == ["Sec.", "Ret."]


@pytest.mark.published
def test_no_clip_says_a_name_that_was_changed(earful, default_model):
    text = earful("transcribe", SAMPLE, "-f", "json").out
    (earful.folder / "a.json").write_text(text.replace("Everything", "Alexandra"))
    assert "--no-listening keeps them" in earful("dataset", "a.json", "-o", "set").err
    heard = earful("transcribe", "set/train").out
    assert "short recording" in heard
    assert "voice never leaves" in heard
    assert "everything" not in heard.lower()
    earful("dataset", "a.json", "--no-listening", "-o", "set")
    assert "Alexandra runs" in " ".join(clip_texts(earful))
