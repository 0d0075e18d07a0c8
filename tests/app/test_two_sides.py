"""Recordings whose two sides talk at once, in two channels or in a session's two files."""

import base64
import re

import numpy as np
import pytest
from edited_talks import clip_texts
from program import SAMPLE, ffmpeg

pytestmark = [pytest.mark.published, pytest.mark.usefixtures("default_model")]

RATE = 16000
NAME_SECONDS = (2.15, 2.6)  # Of "Diane".


@pytest.fixture
def sides(earful, shared):
    """The system's side says "This is Diane in New Jersey" under the microphone's."""
    call = shared / "data/speech/long/phone-call.flac"
    own, other = (earful.folder / f"call.{side}.wav" for side in ("microphone", "system"))
    ffmpeg("-i", SAMPLE, "-t", "7", "-ar", f"{RATE}", "-ac", "1", own)
    ffmpeg(
        "-ss", "10.7", "-t", "3.6", "-i", call, "-af", "apad=whole_dur=7", "-ar", f"{RATE}", other
    )
    ffmpeg("-i", own, "-i", other, "-filter_complex", "join", earful.folder / "both.wav")
    (earful.folder / "call.jsonl").write_text("")


def samples_in(path):

    raw = ffmpeg("-i", path, "-f", "f32le", "-ar", f"{RATE}", "-ac", "1", "-")
    return np.frombuffer(raw, np.float32)[slice(*(int(RATE * one) for one in NAME_SECONDS))]


def gain_of_name_in(earful, page):
    sound = earful.folder / "page.mp3"
    sound.write_bytes(base64.b64decode(re.search(r'base64,([^"]+)', page)[1]))
    both = [samples_in(earful.folder / f"call.{side}.wav") for side in ("microphone", "system")]
    return np.linalg.lstsq(np.stack(both, 1), samples_in(sound), rcond=None)[0][1]


def test_a_page_holds_only_the_sources_that_were_transcribed(earful, sides):
    whole = earful("transcribe", "call.jsonl", "-f", "html")
    assert gain_of_name_in(earful, whole.out) > 0.3
    earful("transcribe", "call.microphone.wav", "-f", "html,json", "-o", "own")
    page = (earful.folder / "own/call.microphone.html").read_text()
    assert abs(gain_of_name_in(earful, page)) < 0.1
    exported = earful("export", "own/call.microphone.json", "-f", "html")
    assert "system" not in exported.err
    assert "is silent where" not in exported.err


@pytest.mark.parametrize("label", ["left:", ""])
def test_a_side_that_an_aligned_text_lacks_is_silent(earful, sides, label):
    text = earful("transcribe", "both.wav", "--channels", "split").out
    text = text.replace("left:", label)
    assert "Diane" in text
    (earful.folder / "a.txt").write_text(re.sub(r"right:.*", "", text))
    assert (
        abs(gain_of_name_in(earful, earful("align", "both.wav", "a.txt", "-f", "html").out)) < 0.1
    )


def test_align_keeps_both_sides_of_a_split_transcript(earful, sides):
    text = earful("transcribe", "both.wav", "--channels", "split").out.replace("Diane", "Dianne")
    (earful.folder / "a.txt").write_text(text)
    assert earful("align", "both.wav", "a.txt", "-f", "txt").out == text


def test_one_source_of_a_session_does_not_bring_a_changed_name_back_unnoticed(earful, sides):
    earful("transcribe", "call.jsonl", "-f", "json", "-o", ".")
    earful("export", "call.json", "--replace", "Diane -> Ann", "-o", "share")
    earful("transcribe", "call.system.wav", "-o", "share").assert_one_error(1, "would come back")
    saved = earful.folder / "call.json"
    saved.write_text(saved.read_text().replace("Diane", "Ann"))
    assert "call.json has been edited" in earful("dataset", "call.system.wav", "-o", "a").err
    earful("dataset", "call.json", "-o", "b").assert_one_error(1, "--audio call.")


def test_clips_of_one_source_have_none_of_the_others_text(earful, sides):
    earful("transcribe", "call.jsonl", "-f", "json", "-o", ".")
    earful("dataset", "call.json", "--audio", "call.system.wav", "-o", "set")
    text = " ".join(clip_texts(earful))
    assert ("Diane" in text, "computer" in text) == (True, False)


def test_a_name_that_leaked_into_the_microphone_is_not_said_to_be_changed(earful, sides):
    leak = ("-y", "-i", earful.folder / "call.system.wav", "-af", "volume=0.3")
    ffmpeg(*leak, earful.folder / "call.microphone.wav")
    (earful.folder / "call.json").write_text(earful("transcribe", "call.jsonl", "-f", "json").out)
    told = earful("export", "call.json", "-f", "html").err
    assert "call.microphone.wav and call.system.wav" in told
    assert "was changed" not in told


def test_a_faint_remark_under_a_loud_channel_is_redacted(earful, sides):
    graph = "[1]atrim=1.78:2.65,volume=0.05,adelay=1000,apad[b];[0][b]join"
    tracks = [earful.folder / f"call.{side}.wav" for side in ("microphone", "system")]
    ffmpeg("-i", tracks[0], "-i", tracks[1], "-filter_complex", graph, earful.folder / "a.wav")
    assert "Diane" in earful("transcribe", "a.wav", "--channels", "split").out
    earful("redact", "a.wav", "--terms", "Diane", "-o", "out")
    assert "Diane" not in earful("transcribe", "out/a.wav", "--channels", "split").out


@pytest.mark.parametrize("command", ["transcribe", "dataset"])
def test_results_follow_a_recording_that_their_input_only_names(earful, sides, command):
    track = earful.folder / "call.system.wav"
    earful("transcribe", track, "-f", "json", "-o", ".")
    job = (command, "call.jsonl" if command == "transcribe" else "call.system.json", "-o", "set")
    earful(*job)
    assert "already done" in earful(*job).err
    track.write_bytes(
        ffmpeg("-i", track, "-af", "volume=0:enable='between(t,2,2.7)'", "-f", "wav", "-")
    )
    earful(*job)
    if command == "dataset":
        assert "Diane" not in earful("transcribe", "set/train").out
    else:
        assert "Diane" not in (earful.folder / "set/call.txt").read_text()
    track.unlink()
    assert command != "dataset" or "already done" in earful(*job).err
