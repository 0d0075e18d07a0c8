"""A name that leaves a text is silent, though a second listening takes it for a little word."""

import base64
import re
from array import array

import pytest
from program import ffmpeg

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
