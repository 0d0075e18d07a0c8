"""Languages, short speech, cut sentences and digits, with no options and published weights."""

import csv
import json
import os
import re
from pathlib import Path

import pytest
from program import ROOT, SAMPLE, SAMPLE_WORDS, ffmpeg, word_errors, words

pytestmark = pytest.mark.published
PARAKEET = "parakeet-tdt-0.6b-v3"
CHINESE = "zh-aishell-BAC009S0150W0394.flac"
JAPANESE = "ja-commonvoice-38833628.flac"
DIGITS = "zero one two three four five six seven eight nine".split()


def units(text):
    """Words, or in Chinese and Japanese characters."""
    return re.findall(r"[\u3040-\u9fff]|[^\W\u3040-\u9fff]+", text.lower())


def error_rate(right, got):
    return word_errors(units(right), units(got)) / len(units(right))


@pytest.fixture
def have(earful, default_model, published):
    """Gives the program a cache with the default and its listener, and adds models to it."""
    home = Path(os.environ.get("HF_HOME", Path.home() / ".cache/huggingface"))
    users = Path(os.environ.get("HF_HUB_CACHE", home / "hub"))
    own = earful.folder / "hub"
    own.mkdir()
    entries = json.loads((ROOT / "assets/catalogue.json").read_text())["models"]

    def add(model):
        environment = dict(earful.environment)
        published(model)
        [repository] = [entry["repository"] for entry in entries if entry["name"] == model]
        name = "models--" + repository.replace("/", "--")
        (own / name).symlink_to(users / name)
        earful.environment = environment | {"HF_HUB_CACHE": str(own)}

    add(PARAKEET)
    add("whisper-base")
    return add


@pytest.fixture
def spoken(shared):
    """The multilingual clips by name: each one's path and human transcript."""
    folder = shared / "data/speech/multilingual"
    rows = [line.split("\t") for line in (folder / "refs.tsv").read_text().splitlines()[1:]]
    return {name: (folder / name, text) for name, _, text in rows}


@pytest.fixture
def cases(earful, have, shared):
    """Transcribes the shared cases whose names start so. Gives each one's right text with ours."""
    folder = shared / "data/faults"
    with (folder / "cases.tsv").open() as table:
        rows = list(csv.DictReader(table, delimiter="\t", quoting=csv.QUOTE_NONE))

    def hear(*starts):
        own = [row for row in rows if row["file"].startswith(starts)]
        result = earful("transcribe", *(folder / row["file"] for row in own), "-f", "json")
        assert (result.status, bool(own)) == (0, True), result.err
        lines = result.out.splitlines()
        return [(row["right"], json.loads(line)) for row, line in zip(own, lines, strict=True)]

    return hear


def join(earful, *paths):
    inputs = [part for path in paths for part in ("-i", path)]
    graph = "".join(f"[{i}]aresample=16k,apad=pad_dur=0.3[a{i}];" for i in range(len(paths)))
    graph += "".join(f"[a{i}]" for i in range(len(paths))) + f"concat={len(paths)}:v=0:a=1"
    ffmpeg(*inputs, "-filter_complex", graph, earful.folder / "joined.wav")
    return earful.folder / "joined.wav"


def test_nothing_drifts_into_english(cases):
    for right, got in cases("drift-to-english", "speech-called-noise-3"):
        assert error_rate(right, got["text"]) <= 0.2, got["text"]
        assert "en" not in {segment["language"] for segment in got["segments"]}


def test_short_speech_gets_its_words(cases):
    """The fourth is the French "six", which alone could be of many languages."""
    for right, got in cases("short-empty", "speech-called-noise-1", "speech-called-noise-2"):
        assert got["text"]
        assert right == "six" or set(units(right)) <= set(units(got["text"])), got["text"]


def test_no_words_follow_the_end_of_the_audio(cases):
    found = cases("invented-words-1", "invented-words-2", "invented-words-3")
    assert [units(got["text"]) for _, got in found] == [units(right) for right, _ in found]


def test_an_answer_of_one_word_is_kept(earful, cases, shared):
    """Heard alone, the gate barely suspects it."""
    [(_, got)] = cases("lost-answer")
    assert "correct yes okay" in " ".join(units(got["text"]))
    interview = shared / "data/speech/long/interview-RES0203.mp3"
    ffmpeg("-ss", "185.45", "-t", "1.4", "-i", interview, earful.folder / "a.wav")
    assert words(earful("transcribe", "a.wav").out) == ["yes"]


def test_repeated_digits_are_right_or_marked(cases):
    for right, got in cases("repeated-digits"):
        said = [str(DIGITS.index(word)) if word in DIGITS else word for word in units(got["text"])]
        least = min(word["probability"] for one in got["segments"] for word in one["words"])
        assert "".join(said) == right.replace(" ", "") or least < 0.5, got["text"]


def test_speech_under_louder_music_is_kept(earful, have, shared):
    music = sorted(shared.glob("data/nonspeech/music-*"))[0]
    graph = "[0]loudnorm=I=-28[a];[1]loudnorm=I=-23[b];[a][b]amix=duration=first"
    inputs = ("-i", SAMPLE, "-stream_loop", "-1", "-i", music)
    ffmpeg(*inputs, "-filter_complex", graph, "-ar", "16k", earful.folder / "a.wav")
    assert word_errors(SAMPLE_WORDS, words(earful("transcribe", "a.wav").out)) <= 2


def test_a_language_that_is_named_is_written_in_its_alphabet(earful, have, shared):
    paths = [shared / f"data/faults/short-wrong-language-or-alphabet-{n}.flac" for n in (2, 3)]
    lines = earful("transcribe", *paths, "-l", "Russian", "-f", "json").out.splitlines()
    six, today = (" ".join(units(json.loads(line)["text"])) for line in lines)
    assert six == "шесть"
    assert re.fullmatch("с[а-я]+годня", today)


def test_speech_in_another_language_than_was_named_is_not_invented(earful, have, spoken):
    result = earful("transcribe", SAMPLE, "-l", "ru")
    assert (words(result.out), "has English from" in result.err) == (SAMPLE_WORDS, True)
    result = earful("transcribe", spoken[CHINESE][0], "-l", "de,ja")
    assert (result.out.strip(), "in Chinese (zh)" in result.err) == ("", True)
    earful("transcribe", SAMPLE, "-l", "Germna").assert_one_error(2, "no model knows")


def test_offline_a_gap_names_the_language_and_a_later_run_fills_it(earful, have, spoken):
    path, text = spoken[CHINESE]
    command = ("transcribe", join(earful, SAMPLE, path), "-f", "json", "-o", "out")
    result = earful(*command)
    first = json.loads((earful.folder / "out/joined.json").read_text())
    assert (result.status, units(first["text"])) == (0, SAMPLE_WORDS)
    [reason] = {gap["reason"] for gap in first["gaps"]}
    assert reason.startswith("language: Chinese (zh); run `earful models pull whisper-")
    assert reason.removeprefix("language: ") in result.err

    have("whisper-small")
    earful(*command)
    second = json.loads((earful.folder / "out/joined.json").read_text())
    *english, chinese = second["segments"]
    assert (second["model"], second["gaps"]) == (PARAKEET, [])
    assert {(one["model"], one["language"]) for one in english} == {(PARAKEET, "en")}
    assert (chinese["model"], chinese["language"]) == ("whisper-small", "zh")
    assert error_rate(text, chinese["text"]) <= 0.15


def test_a_model_that_is_named_says_when_it_lacks_the_language(earful, have, spoken):
    have("whisper-small")
    result = earful("transcribe", spoken[CHINESE][0], "-m", PARAKEET, "-f", "json")
    assert (result.json()["text"], result.json()["model"]) == ("", PARAKEET)
    assert f"Chinese (zh); {PARAKEET} lacks it" in result.err
    live = earful("live", "-", "-m", PARAKEET, "-l", "en", data=spoken[CHINESE][0].read_bytes())
    assert f"Chinese (zh); {PARAKEET} lacks it" in live.err


def test_live_speech_is_routed_too(earful, have, spoken):
    audio = join(earful, spoken[JAPANESE][0], SAMPLE).read_bytes()
    events = map(json.loads, earful("live", "-", "-f", "jsonl", data=audio).out.splitlines())
    texts = {}
    for event in events:
        if event["type"] == "commit":
            author = (event["model"], event["language"])
            texts[author] = texts.get(author, "") + event["text"]
    assert list(texts) == [("whisper-base", "ja"), (PARAKEET, "en")]
    assert error_rate(spoken[JAPANESE][1], texts["whisper-base", "ja"]) <= 0.4
    assert words(texts[PARAKEET, "en"]) == SAMPLE_WORDS
