"""A name that a user changes cannot be heard in a clip or a page."""

import base64
import json
import re
import shutil
from array import array

import pytest
from edited_talks import clip_texts, save
from program import SAMPLE, ffmpeg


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


@pytest.mark.published
def test_a_name_that_is_replaced_at_once_or_aligned_away_is_in_no_sound_or_title(
    earful, default_model
):
    shutil.copy(SAMPLE, earful.folder / "Everything.flac")
    replace = ("--replace", "everything -> Alexandra")
    runs = [earful("transcribe", "Everything.flac", *replace, "-f", "html,json,txt", "-o", "a")]
    text = earful.folder / "a/Everything.txt"
    text.write_text("A talk with Everything, from March\n\n" + text.read_text())
    runs.append(
        earful("align", "Everything.flac", "a/Everything.txt", "-f", "html,json", "-o", "b")
    )
    for done in runs:
        assert "is silent where" in done.err
        assert "rename them" in done.err
    for path in earful.folder.glob("[ab]/Everything.[hj]*"):
        assert "Everything" not in path.read_text()
    page = earful("export", "a/Everything.json", "--audio", SAMPLE, "-f", "html")
    assert "is silent where" in page.err
    assert "Everything" not in page.out
    assert "no new clip holds" in earful("dataset", SAMPLE, *replace, "-o", "set").err
    assert "would come back" in earful("dataset", SAMPLE, "-o", "set").err
    assert "would come back" in earful("transcribe", "Everything.flac", "-o", "a").err
    assert not any(b"Everything" in path.read_bytes() for path in earful.folder.glob("a/.earful/*"))


@pytest.mark.published
@pytest.mark.parametrize("kind", ["json", "srt"])
@pytest.mark.parametrize("first", ["Sheila", '""'])
def test_names_that_are_swapped_are_in_no_clip(earful, default_model, shared, kind, first):
    ffmpeg(
        "-ss",
        "10",
        "-i",
        shared / "data/speech/long/phone-call.flac",
        "-t",
        "11",
        earful.folder / "a.wav",
    )
    earful("transcribe", "a.wav", "-f", kind, "-o", ".")
    swap = ("--replace", f"Diane -> {first}, Sheila -> Diane")
    earful("dataset", f"a.{kind}", "--audio", "a.wav", *swap, "-o", "set")
    heard = earful("transcribe", "set/train").out
    assert ("Chicago" in heard, "Diane" in heard, "Sheila" in heard) == (True, False, False)


@pytest.mark.published
def test_names_that_are_little_words_or_much_like_the_new_ones_are_in_no_clip(
    earful, default_model
):
    lines = (
        "Will called me last night about the money",
        "We gave the keys to May after lunch",
        "I spoke with Diane about the budget",
        "The weather was fine on the way home",
    )
    (earful.folder / "t.txt").write_text(". ".join(lines) + ".")
    ffmpeg(
        "-f",
        "lavfi",
        "-i",
        f"flite=textfile={earful.folder}/t.txt:voice=slt",
        earful.folder / "a.wav",
    )
    earful("dataset", "a.wav", "--replace", "Will -> he, May -> Susan, Diane -> Diana", "-o", "set")
    for text in (" ".join(clip_texts(earful)), earful("transcribe", "set/train").out):
        assert "weather was fine" in text
        assert not re.search(r"(?i)\b(will|may|dian.|robert|susan)\b", text)


@pytest.mark.published
def test_a_replaced_name_is_silent_whatever_is_heard_and_written_there(earful, default_model):
    text = earful("transcribe", SAMPLE, "-f", "json").out
    (earful.folder / "a.json").write_text(text.replace(" your own", " Yuri own"))
    earful("dataset", "a.json", "-o", "set", "--no-listening")
    (clip,) = earful.folder.glob("set/**/a-00002.wav")
    clip.write_bytes(clip.read_bytes()[:-100])
    done = earful("dataset", "a.json", "--replace", "Yuri -> her", "-o", "set")
    assert "a-00002.wav.bak may keep a name" in done.err
    assert "her own" not in " ".join(clip_texts(earful))


@pytest.mark.published
def test_a_transcript_of_redacted_audio_does_not_vouch_for_the_original(earful, default_model):
    ffmpeg("-i", SAMPLE, earful.folder / "a.wav")
    earful("redact", "a.wav", "--terms", "computer", "-o", "share")
    earful("transcribe", "share/a.wav", "-f", "json", "-o", ".")
    assert "is silent" not in earful("export", "a.json", "-f", "html").err
    shutil.move(earful.folder / "share", earful.folder / "sent")
    assert "is silent where" in earful("export", "a.json", "-f", "html").err
    earful("dataset", "a.json", "-o", "set")
    heard = earful("transcribe", "set/train").out
    assert ("short recording" in heard, "computer" in heard) == (True, False)


@pytest.mark.published
def test_a_deleted_name_is_silent_though_it_is_heard_as_a_little_word(earful, default_model):
    text = earful("transcribe", SAMPLE, "-f", "json").out.replace('" on"', '" Ron"')
    (earful.folder / "a.json").write_text(text.replace("runs on your", "runs your"))
    assert "is silent where" in earful("export", "a.json", "-f", "html").err
    done = earful("redact", "a.json", "--terms", "short", "--with-audio", "-o", "out")
    assert done.out.count("UNTRANSCRIBED") == 1


@pytest.mark.published
def test_a_name_that_was_changed_by_one_letter_is_silent_in_a_later_command(earful, default_model):
    text = "I spoke with Diane about the budget. The weather was fine on the way home."
    ffmpeg("-f", "lavfi", "-i", f"flite=text={text}:voice=slt", earful.folder / "a.wav")
    earful("transcribe", "a.wav", "--replace", "Diane -> Diana", "-f", "json", "-o", "out")
    assert "Diana" in (earful.folder / "out/a.json").read_text()
    earful("dataset", "out/a.json", "-o", "set")
    assert ["weather" in text and "Dian" not in text for text in clip_texts(earful)] == [True]


@pytest.mark.published
def test_a_name_is_silent_though_neither_it_nor_its_pseudonym_has_a_capital(earful, default_model):
    text = "The patient is called hope. The weather was fine on the way home."
    ffmpeg("-f", "lavfi", "-i", f"flite=text={text}:voice=rms", earful.folder / "a.wav")
    earful("transcribe", "a.wav", "-f", "json", "-o", "t")
    earful("export", "t/a.json", "--replace", "Hope -> someone", "-f", "json", "-o", "out")
    earful("dataset", "out/a.json", "-o", "set")
    heard = earful("transcribe", "set/train").out.lower()
    assert ("weather" in heard, "hope" in heard) == (True, False)


@pytest.mark.published
def test_a_surname_that_is_a_common_word_is_silent_after_a_title(earful, default_model):
    text = "I spoke with Mister So last week. The weather was fine on the way home."
    ffmpeg("-f", "lavfi", "-i", f"flite=text={text}:voice=rms", earful.folder / "a.wav")
    assert "Mr. So" in earful("transcribe", "a.wav").out
    earful("dataset", "a.wav", "--replace", 'So -> ""', "-o", "set")
    assert not re.search(r"(?i)\bso\b", earful("transcribe", "set/train").out)


@pytest.mark.published
def test_no_clip_holds_the_echo_of_a_changed_name(earful, default_model, shared):
    graph = "[0]atrim=10:19,asetpts=N/SR/TB,asplit[a][b];[b]adelay=500,volume=0.3[c];[a][c]join"
    ffmpeg(
        "-i",
        shared / "data/speech/long/phone-call.flac",
        "-filter_complex",
        graph,
        earful.folder / "a.wav",
    )
    earful("transcribe", "a.wav", "--channels", "split", "-f", "json", "-o", "t")
    (segment, *_) = (
        s
        for s in json.loads((earful.folder / "t/a.json").read_text())["segments"]
        if "Diane" in s["text"]
    )
    (name,) = (word for word in segment["words"] if "Diane" in word["word"])
    earful("dataset", "t/a.json", "--replace", "Diane -> Ann", "--min-seconds", "0.3", "-o", "set")
    rows = map(
        json.loads, (earful.folder / "set/train/a.clips/metadata.jsonl").read_text().splitlines()
    )
    assert min(row["start"] for row in rows if row["end"] > name["end"]) >= name["end"] + 0.5


def test_a_page_with_no_sound_left_is_not_said_to_hold_any(earful):
    ffmpeg("-i", SAMPLE, "-t", "4", earful.folder / "a.wav")
    name = save(earful, "a.json", (1, 3, "[PERSON]"))
    done = earful("export", name, "-f", "html", "--audio", "a.wav", "--no-listening")
    assert "holds no sound" in done.err
    assert "data:audio" not in done.out


@pytest.mark.published
@pytest.mark.parametrize("way", ["by hand", '""', "my", "aligned"])
def test_a_deleted_name_that_sounds_like_a_little_word_stays_silent_later(
    earful, default_model, way
):
    said = earful("transcribe", SAMPLE).out.replace("runs on", "runs Ron")
    (earful.folder / "a.txt").write_text(said)
    align = ("align", SAMPLE, "a.txt", "-o", "out")
    earful(*align)
    path = earful.folder / "out/sample.json"
    if way == "aligned":
        for word in ("brief", "short"):
            (earful.folder / "a.txt").write_text(said.replace("Ron ", "").replace("short", word))
            earful(*align)
    elif way == "by hand":
        path.write_text(path.read_text().replace("runs Ron", "runs"))
        path.write_text(earful("export", path, "-f", "json").out)
    else:
        path.write_text(earful("export", path, "-f", "json", "--replace", f"Ron -> {way}").out)
    assert "Ron" not in path.read_text()
    assert "is silent where" in earful("export", path, "-f", "html").err
    earful("dataset", path, "-o", "set")
    assert ["runs" in text for text in clip_texts(earful)].count(True) == 0


@pytest.mark.published
@pytest.mark.parametrize("edited", ["srt", "json"])
def test_subtitles_know_from_their_json_where_such_a_name_was(earful, default_model, edited):
    said = earful("transcribe", SAMPLE).out.replace("runs on", "runs Ron")
    (earful.folder / "a.txt").write_text(said)
    earful("align", SAMPLE, "a.txt", "-f", "json,srt", "-o", "out")
    path = earful.folder / f"out/sample.{edited}"
    path.write_text(re.sub(r"runs\sRon", "runs", path.read_text()))
    if edited == "json":
        earful("export", path, "-f", "srt", "-o", "out")
    subtitles = ("out/sample.srt", "--audio", SAMPLE)
    told = earful("export", *subtitles, "-f", "html").err
    assert ("is silent where" in told, "not used" in told) == (True, False)
    earful("dataset", *subtitles, "-o", "set")
    assert ["runs" in text for text in clip_texts(earful)].count(True) == 0
    assert "UNTRANSCRIBED" in earful("redact", *subtitles, "--terms", "short", "-o", "shared").out


@pytest.mark.published
@pytest.mark.parametrize("mask", ["[name]", "M.", '""'])
def test_a_little_word_that_is_replaced_as_a_name_stays_silent(earful, default_model, mask):
    earful("transcribe", SAMPLE, "-f", "json", "-o", "t")
    earful("export", "t/sample.json", "--replace", f"On -> {mask}", "-f", "json", "-o", "out")
    assert "is silent where" in earful("export", "out/sample.json", "-f", "html").err


@pytest.mark.published
def test_a_label_that_is_typed_over_a_little_word_takes_its_time(earful, default_model):
    (earful.folder / "a.txt").write_text(
        earful("transcribe", SAMPLE).out.replace(" on ", " [name] ")
    )
    told = earful("align", SAMPLE, "a.txt", "-f", "html").err
    assert ("is silent where" in told, "not spoken" in told) == (True, False)


@pytest.mark.published
def test_a_name_that_the_recogniser_mistimes_is_silent(earful, default_model, shared):
    """One speaker is faint and late, as her own echo is on the far side of a call."""
    other = "between(t,1.42,2.38)+between(t,5.9,9.38)"
    graph = (
        f"asplit[a][b];[a]volume=0:enable='not({other})'[near];"
        f"[b]volume=0:enable='{other}',adelay=800,volume=0.1[far];[near][far]amix=normalize=0"
    )
    call = shared / "data/speech/long/phone-call.flac"
    ffmpeg(
        "-ss", "8.4", "-t", "13.3", "-i", call, "-filter_complex", graph, earful.folder / "a.wav"
    )
    page = earful("transcribe", "a.wav", "--replace", "Diane -> Anna", "-f", "html").out
    (earful.folder / "a.mp3").write_bytes(base64.b64decode(re.search(r'base64,([^"]+)', page)[1]))
    name = array(
        "h", ffmpeg("-i", earful.folder / "a.mp3", "-ss", "5.25", "-t", "0.4", "-f", "s16le", "-")
    )
    assert "Anna" in page
    assert max(map(abs, name)) < 10


@pytest.mark.published
def test_redact_tells_of_a_missed_mention_that_only_listening_shows(earful, default_model):
    text = "I spoke with Diane about the budget. Then I thanked Diane and went home."
    ffmpeg("-f", "lavfi", "-i", f"flite=text={text}:voice=slt", earful.folder / "a.wav")
    cues = earful("transcribe", "a.wav", "-f", "srt").out
    redact = ("redact", "a.srt", "--labels", "phone", "--audio", "a.wav", "-o")
    for folder, count in (("same", 0), ("edited", 1)):
        (earful.folder / "a.srt").write_text(cues.replace("Diane", "Mary", count))
        assert earful(*redact, folder).err.count('"Diane" was changed or deleted') == count


@pytest.mark.published
def test_a_part_of_a_recording_has_changed_no_name_outside_it(earful, default_model):
    spoken = "I asked Peter for the money. We talked all day. Then we paid Peter for the work."
    ffmpeg("-f", "lavfi", "-i", f"flite=text={spoken}:voice=rms", earful.folder / "a.wav")
    earful("transcribe", "a.wav", "--end", "3", "-f", "json", "-o", "part")
    part = earful.folder / "part/a.json"
    assert "asked Peter" in part.read_text()
    part.write_text(part.read_text().replace("money", "honey"))
    assert "warning" not in earful("export", part, "-f", "html").err
    done = earful("redact", part, "--terms", "honey", "--with-audio", "-o", "share")
    assert "changed or deleted" not in done.err
