"""`live` on standard input, and what it writes to pipes and terminals."""

import fcntl
import json
import os
import selectors
import signal
import statistics

import pytest
from program import SAMPLE, SAMPLE_WORDS, TINY, ffmpeg, finish, wait_until, word_errors, words
from terminal_screen import TerminalScreen
from virtual_microphone import text_of

RANDOM_MODEL = ("-m", TINY, "--vad", "builtin", "-l", "en")


@pytest.fixture
def screen(earful):
    terminal = TerminalScreen(earful, columns=50)
    yield terminal
    terminal.close()


@pytest.mark.published
@pytest.mark.parametrize(
    ("encode", "options"),
    [
        ("-f s16le -ar 16000", "--raw"),
        ("-f f32le -ar 44100 -ac 2", "--raw --encoding f32le --rate 44100 --channels 2"),
        ("-f ogg -c:a libopus", ""),
    ],
)
def test_piped_audio_becomes_plain_lines(earful, base, encode, options):
    audio = ffmpeg("-i", SAMPLE, *encode.split(), "-")
    result = earful("live", "-", *base, *options.split(), data=audio)
    assert (result.status, result.err) == (0, "")
    assert words(result.out) == SAMPLE_WORDS
    assert result.out.count("\n") == 2


@pytest.mark.published
def test_unbroken_reading_keeps_its_words_and_their_forced_alignments(earful, base, shared):
    folder = shared / "data/speech/chapters"
    rows = [line.split("\t") for line in (folder / "refs.tsv").read_text().splitlines()[1:13]]
    audio, offsets = b"", {}
    for name, _, _ in rows:
        offsets[name] = len(audio) / 32000 - 0.3
        audio += ffmpeg("-i", folder / name, "-f", "s16le", "-")[9600:-4800]  # Without pauses.
    result = earful("live", "-", "--raw", "-f", "jsonl", *base, data=audio)
    heard = [word for line in result.out.splitlines() for word in json.loads(line).get("words", [])]
    reference = words(" ".join(text for _, _, text in rows))
    assert word_errors(reference, words("".join(w["word"] for w in heard))) < 0.12 * len(reference)

    aligned = [line.split("\t") for line in (folder / "word_times.tsv").read_text().splitlines()]
    errors = [
        min(
            (
                abs(w["end"] - offsets[name] - float(end))
                for w in heard
                if words(w["word"]) == words(text)
            ),
            default=9,
        )
        for name, _, end, text in aligned
        if name in offsets
    ]
    assert len(errors) > 10
    assert statistics.median(errors) < 0.15


@pytest.mark.published
def test_an_interviews_words_come_once_and_last_a_while(earful, default_model, shared):
    interview = shared / "data/speech/long/interview-RES0198.mp3"
    audio = ffmpeg("-i", interview, "-t", "60", "-ar", "16000", "-ac", "1", "-f", "wav", "-")
    events = earful("live", "-", "-f", "jsonl", data=audio).out.splitlines()
    heard = [word for line in events for word in json.loads(line).get("words", [])]
    assert len(heard) > 100
    assert [word for word in heard if word["end"] <= word["start"]] == []
    assert words("".join(w["word"] for w in heard if 40 < w["start"] < 50)).count("all") == 1


@pytest.mark.published
def test_dictation_prints_only_the_text_before_the_first_long_pause(earful, base):
    speech = ffmpeg("-i", SAMPLE, "-f", "s16le", "-ar", "16000", "-")
    result = earful("live", "-", "--raw", "--once", *base, data=speech + bytes(64000) + speech)
    assert words(result.out) == SAMPLE_WORDS
    assert result.out == result.out.strip()


@pytest.mark.published
@pytest.mark.parametrize("container", ["wav", "flac", "mp3", "ogg"])
def test_text_comes_while_the_pipe_is_open_and_ctrl_c_finishes_it(earful, base, container):
    process = earful.start("live", "-", "-f", "jsonl", *base)
    process.stdin.write(ffmpeg("-i", SAMPLE, "-t", "3", "-f", container, "-"))
    process.stdin.flush()
    events = [json.loads(process.stdout.readline()) for _ in range(2)]
    process.send_signal(signal.SIGINT)
    events += map(json.loads, process.stdout)
    assert finish(process).status == 0
    assert events[-1]["type"] == "end"
    assert words(text_of(events))[:5] == SAMPLE_WORDS[:5]


@pytest.mark.published
@pytest.mark.parametrize(
    ("container", "options"), [("s16le", "--raw"), ("wav", ""), ("wav", "--vad firered")]
)
def test_a_stalled_pipe_does_not_hold_back_its_last_words(earful, base, container, options):
    process = earful.start("live", "-", "-f", "jsonl", *base, *options.split())
    process.stdin.write(ffmpeg("-i", SAMPLE, "-t", "3.7", "-ar", "16k", "-f", container, "-"))
    process.stdin.flush()
    events = []
    with selectors.DefaultSelector() as selector:
        selector.register(process.stdout, selectors.EVENT_READ)
        while not events or events[-1]["type"] != "end":
            assert selector.select(60), "the utterance never ended"
            events.append(json.loads(process.stdout.raw.readline()))
    assert words(text_of(events)) == SAMPLE_WORDS[:9]

    rest = finish(process, ffmpeg("-i", SAMPLE, "-ss", "3.7", "-ar", "16k", "-f", "s16le", "-"))
    events += map(json.loads, rest.out.splitlines())
    assert words(text_of(events)) == SAMPLE_WORDS
    assert events[-1]["end"] == pytest.approx(8.7, abs=0.5)


def test_a_recording_is_never_overwritten(earful):
    for _ in range(2):
        result = earful("live", "-", "--save", "talk", *RANDOM_MODEL, data=SAMPLE.read_bytes())
        assert result.status == 0
    assert "talk-2" in result.err
    assert (earful.folder / "talk-2.txt").read_text() == result.out
    assert len(list(earful.folder.glob("talk.*"))) == len(list(earful.folder.glob("talk-2.*"))) == 4


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        ("- --system", 2, "cannot be combined"),
        ("a.wav", 2, "takes no file"),
        ("--raw", 2, "standard input"),
        ("- --save folder/", 2, "start of a file name"),
        ("-", 1, "--raw"),
    ],
)
def test_mistakes_get_one_line(earful, arguments, status, cause):
    result = earful("live", *arguments.split(), *RANDOM_MODEL, data=b"no audio " * 100)
    result.assert_one_error(status, cause)


@pytest.mark.published
@pytest.mark.parametrize("clip", ["zh-fleurs-1883", "de-fleurs-000"])
def test_the_screen_holds_the_transcript_once_through_resizing(earful, base, shared, screen, clip):
    audio = ffmpeg("-i", shared / f"data/speech/multilingual/{clip}.flac", "-f", "s16le", "-")
    os.mkfifo(earful.folder / "audio")
    # On narrowing, tmux pushes the top rows into its history, where no program can erase them.
    line = "echo; echo; echo; echo; {} <audio"
    screen.start(line, "live", "-", "--raw", "--save", "talk", "-l", clip[:2], *base)
    with (earful.folder / "audio").open("wb", buffering=0) as pipe:
        for step, columns in enumerate([24, 70, 31, 50]):
            quarter = len(audio) // 8 * 2
            pipe.write(audio[step * quarter : (step + 1) * quarter])
            if step == 1:
                screen.wait_for("\x1b[2m", "-e")
                screen.wait_for("] speech  lag")
            screen.resize(columns)
    screen.wait_for("status 0")
    shown = "".join(screen.text("-J").split())
    saved = "".join((earful.folder / "talk.txt").read_text().split())
    assert len(saved) > 10
    advice = "earful:formoreaccuratetext,givetalk.jsonlto`earfultranscribe`"
    assert shown == f"earful:savingtotalk.*{saved}{advice}status0"


@pytest.mark.published
def test_a_bark_is_no_dictation_and_very_soft_speech_is(earful, base, shared):
    bark = shared / "data/nonspeech/dog-bark-1-30344-A.flac"
    raw = ("-f", "s16le", "-ar", "16000", "-")
    audio = (
        ffmpeg("-i", bark, *raw) + bytes(64000) + ffmpeg("-i", SAMPLE, "-af", "volume=-40dB", *raw)
    )
    result = earful("live", "-", "--raw", "--once", *base, data=audio)
    assert word_errors(SAMPLE_WORDS, words(result.out)) <= 1


@pytest.mark.unsanitized  # ThreadSanitizer holds a signal back until the write returns.
def test_ctrl_c_stops_the_capture_while_the_reader_stalls(earful):
    ours, theirs = os.pipe()
    os.write(theirs, bytes(fcntl.fcntl(theirs, fcntl.F_GETPIPE_SZ)))
    process = earful.start(
        "live", "-", "--raw", "-f", "jsonl", "--save", "talk", *RANDOM_MODEL, stdout=theirs
    )
    process.stdin.write(bytes(64000))
    process.stdin.flush()
    wait_until((earful.folder / "talk.wav").exists)
    process.send_signal(signal.SIGINT)
    wait_until((earful.folder / "talk.json").exists)
    os.read(ours, 1 << 20)
    assert finish(process).status == 0
