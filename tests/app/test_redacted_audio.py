"""Nothing leaks through the audio, another track, or an edit that the sound still holds."""

import json
import wave
from array import array

import pytest
from program import MODELS, SAMPLE, ffmpeg, files_in, words

SUBTITLES = MODELS.parent / "subtitles"


def heard_in(earful, *arguments):
    result = earful("transcribe", *arguments)
    assert result.status == 0, result.err
    return words(result.out)


@pytest.fixture
def faults(shared, default_model):
    return shared / "data/faults/files"


@pytest.fixture
def call(shared, default_model):
    return shared / "data/speech/long/phone-call.flac"


@pytest.mark.published
@pytest.mark.parametrize("name", ["two-tracks.json", "two-tracks.srt"])
def test_the_track_that_was_transcribed_is_the_one_redacted(earful, faults, name):
    recording = faults / "two-tracks.mka"
    assert earful("transcribe", recording, "--track", "2", "-f", "json,srt", "-o", ".").status == 0
    stored = json.loads((earful.folder / "two-tracks.json").read_text())
    assert (stored["track"], stored["channels"]) == (2, "mix")
    result = earful("redact", name, "--terms", "Diane,Sheila", "--audio", recording, "-o", "out")
    assert result.status == 0, result.err
    left = heard_in(earful, "out/two-tracks.wav")
    assert ("chicago" in left, {"diane", "sheila"} & set(left)) == (True, set())


@pytest.mark.published
@pytest.mark.parametrize("graph", ["adelay=4000", "areverse", "volume=0", None])
def test_a_recording_that_does_not_fit_is_refused(earful, faults, call, shared, graph):
    other = shared / "data/speech/long/interview-RES0203.mp3"
    source = ("-i", call, "-af", graph) if graph else ("-i", other)
    ffmpeg(*source, "-t", "30", earful.folder / "a.wav")
    redact = ("redact", faults / "phone-call.srt", "--terms", "Diane", "--audio", "a.wav")
    earful(*redact, "-o", "out").assert_one_error(1, "does not fit")
    assert not list(earful.folder.glob("out/*"))


def delete_sentence(segments):
    del segments[6]


def delete_name(segments):
    segments[6]["text"] = "This is in New Jersey."


def rename_to(name):
    def edit(segments):
        segments[6]["text"] = f"This is {name} in New Jersey."

    return edit


def hide_name_without_word_times(segments):
    segments[6]["text"] = "This is [name] in New Jersey."
    for segment in segments:
        segment["words"] = []


@pytest.mark.published
@pytest.mark.parametrize(
    "edit",
    [
        delete_sentence,
        delete_name,
        hide_name_without_word_times,
        *map(rename_to, ["Molly", "Dana", "Participant 2"]),
    ],
)
def test_speech_that_was_edited_out_is_silenced(earful, faults, call, edit):
    transcript = json.loads((faults / "phone-call.json").read_text())
    edit(transcript["segments"])
    (earful.folder / "a.json").write_text(json.dumps(transcript))
    result = earful("redact", "a.json", "--terms", "Yankee", "--audio", call, "-o", "out")
    assert "Diane" in result.out
    written = files_in(earful.folder / "out")
    assert b"\tUNTRANSCRIBED\tlistening\t\n" in written["a.review.tsv"]
    assert not any(b"Diane" in content for content in written.values())
    left = heard_in(earful, "out/a.wav")
    assert ("diane" in left, "yankee" in left, "originally" in left) == (False, False, True)


@pytest.mark.published
@pytest.mark.parametrize("by_ear", [False, True])
def test_a_file_named_for_a_pseudonyms_owner_is_renamed(earful, faults, call, published, by_ear):
    published("bert-ner")
    (earful.folder / "Diane_2024.srt").write_text(
        (faults / "phone-call.srt").read_text().replace("Diane", "P1")
    )
    options = ("--labels", "phone", "--audio", call) if by_ear else ("--labels", "person")
    assert earful("redact", "Diane_2024.srt", *options, "-o", "out").status == 0
    assert {name[:9] for name in files_in(earful.folder / "out")} == {"redacted-"}


@pytest.mark.published
def test_a_figure_in_a_cue_excuses_no_deleted_neighbour(earful, faults, call):
    cues = (faults / "phone-call.srt").read_text().replace("Sheila", "Sheila, 42,").split("\n\n")
    (earful.folder / "a.srt").write_text("\n\n".join(cues[:2] + cues[3:]))
    assert earful("redact", "a.srt", "--labels", "phone", "--audio", call, "-o", "o").status == 0
    assert "diane" not in heard_in(earful, "o/a.wav")


@pytest.mark.published
def test_a_name_that_a_louder_channel_hides_in_the_mix_is_silenced(earful, call, shared):
    other = ("-ss", "60", "-i", shared / "data/speech/long/interview-RES0203.mp3")
    graph = "[0]volume=0.2[l];[1]aresample=16k,loudnorm,aresample=16k[r];[l][r]join"
    ffmpeg(
        "-ss",
        "10",
        "-i",
        call,
        *other,
        "-filter_complex",
        graph,
        "-t",
        "8",
        earful.folder / "a.wav",
    )
    split = ("--channels", "split")
    assert "diane" not in heard_in(earful, "a.wav")
    assert "diane" in heard_in(earful, "a.wav", *split)
    assert earful("redact", "a.wav", "--terms", "Diane", "-o", "o").status == 0
    assert "diane" not in heard_in(earful, "o/a.wav", *split)
    assert (
        "no new clip" in earful("dataset", "a.wav", "--replace", "Diane -> Mary", "-o", "set").err
    )
    for clip in earful.folder.glob("set/**/*.wav"):
        assert "diane" not in heard_in(earful, clip, *split)


def test_a_silence_lasts_until_the_echo_in_another_channel_is_over(earful, call):
    graph = "[0]asplit[a][b];[b]adelay=500,volume=0.2[c];[a][c]join"
    ffmpeg("-i", call, "-filter_complex", graph, earful.folder / "a.wav")
    (earful.folder / "a.srt").write_text("1\n00:00:14,700 --> 00:00:15,300\nSheila\n")
    options = ("--terms", "Sheila", "--audio", "a.wav", "--no-listening", "--margin", "0")
    assert earful("redact", "a.srt", *options, "-o", "o").status == 0
    echo = ("-ss", "15.2", "-t", "0.59", "-af", "pan=mono|c0=c1", "-f", "s16le", "-")
    assert any(ffmpeg("-i", earful.folder / "a.wav", *echo))
    assert not any(ffmpeg("-i", earful.folder / "o/a.wav", *echo))


@pytest.mark.published
def test_an_honest_correction_silences_nothing_more(earful, faults, call):
    text = (faults / "phone-call.srt").read_text()
    for heard, right in {"Diane": "Dianne", "Um And": "And", "kinda": "kind of"}.items():
        text = text.replace(heard, right)
    (earful.folder / "a.srt").write_text(text)
    result = earful("redact", "a.srt", "--terms", "beep", "--audio", call, "-o", "out")
    assert (result.status, {line.split()[-1] for line in result.out.splitlines()}) == (0, {"beep"})


@pytest.mark.published
def test_a_title_in_its_short_form_counts_as_transcribed(earful, default_model, shared):
    talk = shared / "data/speech/other/1688-142285-0001.flac"
    assert "when Mr." in earful("transcribe", talk).out
    result = earful("redact", talk, "--terms", "Thornton", "-o", "out")
    assert (result.status, "UNTRANSCRIBED" in result.out) == (0, False)


@pytest.mark.published
def test_a_name_is_silenced_where_it_is_heard_if_its_times_are_wrong(earful, faults, call):
    transcript = json.loads((faults / "phone-call.json").read_text())
    for segment in transcript["segments"]:
        for timed in (segment, *segment["words"]):
            timed |= {"start": timed["start"] - 1.2, "end": timed["end"] - 1.2}
    (earful.folder / "a.json").write_text(json.dumps(transcript))
    assert earful("redact", "a.json", "--terms", "Sheila", "--audio", call, "-o", "o").status == 0
    assert "sheila" not in heard_in(earful, "o/a.wav")


@pytest.mark.published
def test_listening_again_widens_a_silence_that_left_the_word(earful, default_model, base):
    """Whisper mistimes a drawn-out word, and there is no margin to hide that."""
    ffmpeg("-i", SAMPLE, "-af", "atempo=0.5", earful.folder / "slow.wav")
    options = ("--speech-model", "whisper-base", "--margin", "0")
    result = earful("redact", "slow.wav", "--terms", "short,computer", *options, "-o", "o")
    assert "listening" in result.out
    assert not any(word.startswith(("sh", "com")) for word in heard_in(earful, "o/slow.wav"))


@pytest.mark.published
@pytest.mark.parametrize("case", [str.lower, str.upper])
def test_names_are_found_in_captions_without_capitals(earful, published, case):
    published("bert-ner")
    text = "so i met {} at the office and she said that {} would be late because {} had the car"
    (earful.folder / "a.txt").write_text(case(text.format("sarah connor", "john", "priya")))
    assert earful("redact", "a.txt", "--labels", "person", "-o", "o").status == 0
    assert (earful.folder / "o/a.txt").read_text() == case(text).format(
        *(f"[PERSON {n}]" for n in (1, 2, 3))
    )


def test_without_listening_the_gaps_are_silent_and_the_track_must_be_known(earful):
    noise = ("-f", "lavfi", "-i", "anoisesrc=d=9.5:r=16000:seed=1")
    maps = ("-filter_complex", "[0]volume=0[quiet]", "-map", "[quiet]", "-map", "0")
    ffmpeg(*noise, *maps, "-c:a", "pcm_s16le", earful.folder / "a.mka")
    transcript = json.loads((SUBTITLES / "talk.json").read_text())
    transcript["segments"][1]["words"] = []
    transcript["gaps"] = [{"start": 4, "end": 5, "reason": "unrecognised"}]
    redact = ("redact", "a.json", "--terms", "Hello", "--audio", "a.mka", "--no-listening")
    (earful.folder / "a.json").write_text(json.dumps(transcript))
    earful(*redact, "-o", "out").assert_one_error(1, "--track")

    (earful.folder / "a.json").write_text(json.dumps(transcript | {"track": 2}))
    assert "nothing listened" in earful(*redact, "-o", "out").err
    with wave.open(str(earful.folder / "out/a.wav")) as sound:
        samples = array("h", sound.readframes(10**7))
    assert (any(samples[64000:80000]), any(samples[96000:])) == (False, True)


def test_no_audio_is_written_when_no_model_can_listen(earful):
    (earful.folder / "talk.srt").write_bytes((SUBTITLES / "talk.srt").read_bytes())
    redact = ("redact", "talk.srt", "--terms", "Hello", "--audio", SAMPLE, "-o", "out")
    earful(*redact).assert_one_error(1, "HF_HUB_OFFLINE")
    assert not (earful.folder / "out").exists()
