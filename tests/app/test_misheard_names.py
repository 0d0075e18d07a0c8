"""A name that leaves a text is silent, though a second listening takes it for a little word."""

import base64
import json
import re
import shutil
from array import array

import pytest
from program import MODELS, ffmpeg

pytestmark = pytest.mark.published

SPOKEN = "I asked Hugh for the money. We told Wei about the car. Then we paid Hugh for the work."


@pytest.fixture
def talk(earful, default_model):
    """Transcribes a.wav into out/, and gives a function that edits a file."""
    ffmpeg("-f", "lavfi", "-i", f"flite=text={SPOKEN}:voice=rms", earful.folder / "a.wav")
    earful("transcribe", "a.wav", "--hints", "Hugh,Wei", "-f", "json,md,srt", "-o", "out")

    def edit(name, old, new):
        path = earful.folder / name
        assert old in path.read_text()
        path.write_text(path.read_text().replace(old, new))

    return edit


def is_first_mention_silent(earful, page):
    """It lies between 0.68 and 0.91 s, and "money" between 1.22 and 1.62 s."""
    sound = re.search(r"data:audio/[^,]*,([A-Za-z0-9+/=]+)", page)[1]
    (earful.folder / "page.bin").write_bytes(base64.b64decode(sound))
    raw = earful.folder / "page.raw"
    ffmpeg("-y", "-i", earful.folder / "page.bin", "-ar", "16000", "-ac", "1", "-f", "s16le", raw)
    samples = array("h", raw.read_bytes())
    assert max(samples[21_000:24_000]) > 1000
    return max(samples[11_500:14_000]) < 100


def test_a_name_that_is_deleted_from_a_document_is_silent_once_it_is_aligned(earful, talk):
    talk("out/a.md", " Hugh", "")
    earful("align", "a.wav", "out/a.md", "-f", "json", "-o", "final")
    assert is_first_mention_silent(earful, earful("export", "final/a.json", "-f", "html").out)


@pytest.mark.parametrize("new", ["asked him", "asked someone"])
def test_a_name_that_is_changed_in_two_rounds_is_silent(earful, talk, new):
    talk("out/a.json", "asked Hugh", new)
    earful("export", "out/a.json", "-f", "json", "-o", "second")
    talk("second/a.json", "paid Hugh", "paid him")
    assert is_first_mention_silent(earful, earful("export", "second/a.json", "-f", "html").out)


def test_one_mention_is_silent_when_subtitles_or_a_replacement_lose_it(earful, talk):
    page = earful("export", "out/a.json", "--replace", "asked Hugh -> asked him", "-f", "html")
    assert is_first_mention_silent(earful, page.out)
    talk("out/a.srt", "asked Hugh", "asked him")
    page = earful("export", "out/a.srt", "--audio", "a.wav", "-f", "html")
    assert is_first_mention_silent(earful, page.out)


def test_a_name_that_was_redacted_stays_silent_when_the_input_loses_it(earful, talk):
    earful("redact", "out/a.json", "--people", "Hugh", "--with-audio", "-o", "share")
    (kept,) = earful.folder.glob("state/**/removed/*.json")
    stored = json.loads((MODELS.parent / "formats/removed-v1-places.json").read_text())
    (sound,) = json.loads(kept.read_text())["places"]
    assert kept.read_text().count("[10880,14560]") == 1
    earful("transcribe", "a.wav", "-f", "json", "-o", "plain")
    talk("plain/a.json", "asked you", "asked")
    shutil.copy(earful.folder / "plain/a.json", earful.folder / "out/a.json")
    for record in (kept.read_text(), json.dumps(stored).replace(*stored["places"], sound)):
        kept.write_text(record)
        earful(
            "redact",
            "out/a.json",
            "--terms",
            "car",
            "--audio",
            "a.wav",
            "-f",
            "html",
            "-o",
            "share",
        )
        assert is_first_mention_silent(earful, (earful.folder / "share/a.html").read_text())


@pytest.mark.parametrize(
    "command",
    [
        ("align", "a.wav", "script.txt", "-f", "html"),
        ("export", "plain/a.json", "-f", "html"),
        ("dataset", "plain/a.json", "-o", "set"),
        ("redact", "plain/a.json", "--terms", "car", "--with-audio", "-o", "share"),
    ],
    ids=lambda command: command[0],
)
def test_a_name_that_no_text_ever_had_is_pointed_out(earful, talk, command):
    (earful.folder / "script.txt").write_text(SPOKEN.replace("asked Hugh", "asked"))
    earful("transcribe", "a.wav", "-f", "json", "-o", "plain")
    talk("plain/a.json", "asked you", "asked")
    assert "stay audible at 0:01; listen there" in earful(*command).err
