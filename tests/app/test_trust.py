"""No invented text and no lost speech, with published models."""

import contextlib
import csv
import json
from itertools import groupby

import pytest
from program import SAMPLE, SAMPLE_WORDS, ffmpeg, word_errors, words

pytestmark = pytest.mark.published
SECOND = bytes(32000)


def pcm(path, *options):
    return ffmpeg("-i", path, *options, "-ar", "16000", "-ac", "1", "-f", "s16le", "-")


@pytest.fixture
def model(request, default_model):
    """No options, unless a test asks for whisper-base, whose faults have other remedies."""
    return request.getfixturevalue("base") if getattr(request, "param", "") == "base" else ()


with_both = pytest.mark.parametrize("model", ["default", "base"], indirect=True)
with_base = pytest.mark.parametrize("model", ["base"], indirect=True)


@pytest.fixture
def transcribe(earful, model):
    def run(samples, *options):
        (earful.folder / "raw").write_bytes(samples)
        ffmpeg(
            "-y", "-f", "s16le", "-ar", "16k", "-i", earful.folder / "raw", earful.folder / "a.wav"
        )
        return earful("transcribe", "a.wav", *model, "-f", "json", *options).json()

    return run


@pytest.mark.parametrize(
    ("model", "options"),
    [("default", ()), ("base", ()), ("base", ("-l", "de", "--hints", "Grafana, Siobhan"))],
    indirect=["model"],
)
def test_noise_and_music_give_no_words(earful, model, shared, options):
    result = earful("transcribe", shared / "data/nonspeech", *model, "-f", "json", *options)
    texts = [json.loads(line)["text"] for line in result.out.splitlines()]
    assert len(texts) == 44
    assert sum(map(bool, texts)) <= 1
    assert result.err.count("no speech") == texts.count("")


@with_both
def test_soft_speech_is_kept_beside_loud(transcribe):
    levels = [pcm(SAMPLE, "-af", f"volume={decibels}dB") for decibels in (0, -20, -40)]
    assert word_errors(3 * SAMPLE_WORDS, words(transcribe(b"".join(levels))["text"])) <= 2


@with_both
def test_a_phrase_that_is_repeated_survives(transcribe):
    phrase = pcm(SAMPLE, "-t", "4.2")
    assert words(transcribe(8 * phrase)["text"]) == 8 * SAMPLE_WORDS[:9]


@with_both
def test_a_lone_word_and_a_word_that_ends_with_the_file_are_kept(transcribe):
    lone = pcm(SAMPLE, "-ss", "4.5", "-to", "5.12")
    transcript = transcribe(8 * SECOND + lone + 8 * SECOND + pcm(SAMPLE, "-t", "3.58"))
    assert words(transcript["text"]) == ["everything", *SAMPLE_WORDS[:9]]


@with_both
def test_the_opening_does_not_decide_the_language(transcribe, shared):
    german = [pcm(path) for path in sorted(shared.glob("data/speech/multilingual/de-*.flac"))]
    transcript = transcribe(pcm(SAMPLE) + 6 * SECOND + b"".join(german))
    assert transcript["language"] == "de"
    assert [transcript["segments"][i]["language"] for i in (0, -1)] == ["en", "de"]


@pytest.mark.parametrize("languages", ["de,fr", "auto"])
@with_both
def test_switches_of_language_are_followed(transcribe, shared, languages):
    folder = shared / "data/speech/multilingual"
    names = ["de-fleurs-000", "fr-fleurs-002", "de-fleurs-002", "fr-fleurs-004"]
    clips = [pcm(folder / f"{name}.flac") for name in names]
    ends = [sum(map(len, clips[: i + 1])) / 32000 for i in range(len(clips))]
    heard = set()
    for segment in transcribe(b"".join(clips), "-l", languages)["segments"]:
        clip = sum(end < (segment["start"] + segment["end"]) / 2 for end in ends)
        assert segment["language"] == names[clip][:2]
        heard.add(clip)
    assert len(heard) == len(clips)


@with_base
def test_translation_is_english_and_timed_by_segment(transcribe, shared):
    transcript = transcribe(
        pcm(shared / "data/speech/multilingual/de-fleurs-000.flac"), "--translate"
    )
    assert (transcript["task"], transcript["language"]) == ("translate", "de")
    assert "the" in words(transcript["text"])
    assert (transcript["timing"], transcript["segments"][0]["words"]) == ("segment", [])


@with_base
def test_hints_apply_in_every_window(earful, transcribe, shared):
    clip = pcm(shared / "data/speech/chapters/2961-960-0001.flac")
    (earful.folder / "terms.txt").write_text("Timaeus\r\nHeracleitus\r\n", encoding="utf-16")
    audio = clip + 6 * SECOND + clip
    assert "Timaeus" not in transcribe(audio)["text"]
    hinted = transcribe(audio, "--hints", "terms.txt")["text"]
    assert (hinted.count("Timaeus"), hinted.count("Heracleitus")) == (2, 0)


@pytest.mark.parametrize(
    ("model", "options"),
    [("default", ()), ("base", ()), ("base", ("--beam", "3"))],
    indirect=["model"],
)
def test_output_is_the_same_at_any_batch_size_and_thread_count(transcribe, shared, options):
    audio = pcm(shared / "data/speech/long/interview-RES0205.mp3", "-ss", "330", "-t", "70")
    alone = transcribe(audio, "--batch-size", "1", "--threads", "3", *options)
    assert alone == transcribe(audio, *options)
    assert len(words(alone["text"])) > 80


def test_each_side_of_a_call_is_labelled_in_every_format(earful, model, shared):
    other = shared / "data/speech/chapters/1089-134686-0001.flac"
    join = "[1]aresample=22050,adelay=2500,apad=whole_dur=9[r];[0][r]join"
    ffmpeg("-i", SAMPLE, "-i", other, "-filter_complex", join, earful.folder / "call.wav")
    formats = ("-f", "json,txt,srt,vtt,tsv", "-o", ".")
    assert earful("transcribe", "call.wav", "--channels", "split", *formats).status == 0
    with (earful.folder / "call.tsv").open() as table:
        rows = list(csv.DictReader(table, delimiter="\t"))
    assert words(" ".join(row["text"] for row in rows if row["speaker"] == "left")) == SAMPLE_WORDS
    for extension, label in (("txt", "right: "), ("srt", "right: "), ("vtt", "<v right>")):
        assert f"{label}Stuff it" in (earful.folder / f"call.{extension}").read_text()
    assert '"speaker":"right"' in (earful.folder / "call.json").read_text()


def test_a_faint_copy_of_the_other_side_is_left_out_but_soft_speech_is_not(earful, model, shared):
    def sides(*inputs):
        graph = "[1]aresample=22050,volume=-35dB,adelay=8,apad=whole_dur=9[r];[0][r]join"
        ffmpeg("-y", "-i", SAMPLE, *inputs, "-filter_complex", graph, earful.folder / "a.wav")
        found = earful("transcribe", "a.wav", "--channels", "split", "-f", "json").json()
        return {segment["speaker"] for segment in found["segments"]}

    assert sides("-i", SAMPLE) == {"left"}
    assert sides("-i", shared / "data/speech/chapters/1089-134686-0001.flac") == {"left", "right"}


def turns_of(transcript):
    """Each run of one speaker's segments: who, and their words."""
    runs = groupby(transcript["segments"], key=lambda segment: segment["speaker"])
    return [(who, words(" ".join(segment["text"] for segment in run))) for who, run in runs]


@pytest.mark.parametrize(
    "path",
    [
        "volume=-25dB,adelay=4,aecho=1:1:23|41|67:0.5|0.35|0.25",
        "volume=-14dB,adelay=150,highpass=300,lowpass=3400",
    ],
    ids=["room", "echo"],
)
def test_each_turn_is_under_one_speaker_despite_bleed_or_echo(earful, default_model, shared, path):
    other = pcm(shared / "data/speech/chapters/1089-134686-0001.flac")
    own = pcm(SAMPLE, "-ss", "0.5", "-to", "3.8")
    (earful.folder / "l").write_bytes((own + bytes(len(other))) * 2)
    (earful.folder / "r").write_bytes((bytes(len(own)) + other) * 2)
    inputs = [part for side in "lr" for part in ("-f", "s16le", "-ar", "16k", "-i", side)]
    graph = f"[0]{path}[a];[1]{path}[b];[0][b]amix[l];[1][a]amix[r];[l][r]join"
    with contextlib.chdir(earful.folder):
        ffmpeg(*inputs, "-filter_complex", graph, "call.wav")
    turns = turns_of(earful("transcribe", "call.wav", "--channels", "split", "-f", "json").json())
    assert [(who, said[:3]) for who, said in turns] == 2 * [
        ("left", SAMPLE_WORDS[:3]),
        ("right", ["stuff", "it", "into"]),
    ]
    assert [len(said) for _, said in turns] == [9, 8, 9, 8]


def test_the_shared_bleeding_interview_has_four_turns(earful, default_model, shared):
    path = shared / "data/faults/files/bleed-25dB.flac"
    turns = turns_of(earful("transcribe", path, "--channels", "split", "-f", "json").json())
    assert [who for who, _ in turns] == ["left", "right", "left", "right"]
