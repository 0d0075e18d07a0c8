"""`live` through real PortAudio and PulseAudio."""

import json
import signal
import subprocess
import wave
from array import array

import pytest
from program import (
    BINARY,
    MODELS,
    SAMPLE,
    SAMPLE_WORDS,
    TINY,
    ffmpeg,
    wait_until,
    word_errors,
    words,
)
from virtual_microphone import LiveRun, text_of

RANDOM_MODEL = ("-m", TINY, "--vad", "builtin", "-l", "en")


@pytest.fixture
def live(earful, shared):
    earful.environment["EARFUL_MODEL_PATH"] = str(shared / "models")
    runs = []

    def start(audio, *arguments):
        runs.append(LiveRun(earful, audio, *arguments))
        return runs[-1]

    yield start
    for run in runs:
        run.close()


@pytest.fixture
def hiss(earful):
    """A quiet room, for longer than any test."""
    path = earful.folder / "hiss.wav"
    ffmpeg("-f", "lavfi", "-i", "anoisesrc=a=0.0005:r=8000:d=200:seed=1", path)
    return path


def loud_span(path):
    """In seconds."""
    with wave.open(str(path)) as saved:
        samples = array("h", saved.readframes(10**8))
    loud = [i / 16000 for i, sample in enumerate(samples) if sample > 2000]
    return loud[0], loud[-1]


def assert_well_formed(events):
    assert (events[0]["type"], events[0]["version"]) == ("listening", 1)
    ended = set()
    for event in events:
        assert event.get("utterance", -1) not in ended
        if event["type"] == "end":
            ended.add(event["utterance"])
    commits = [event for event in events if event["type"] == "commit"]
    assert {commit["utterance"] for commit in commits} <= ended
    for speaker in {commit["speaker"] for commit in commits}:
        own = [word for c in commits if c["speaker"] == speaker for word in c["words"]]
        times = [time for word in own for time in (word["start"], word["end"])]
        assert times == sorted(times)


@pytest.mark.published
@pytest.mark.parametrize(
    ("options", "gate", "precision"),
    [("", "firered-stream", "int8"), ("--vad firered --precision f32", "firered", "f32")],
)
def test_the_microphone_is_transcribed(live, published, options, gate, precision):
    run = live(SAMPLE, "-m", published("whisper-base"), *options.split())
    events = run.finish()
    assert_well_formed(events)
    assert (events[0]["vad"], events[0]["precision"]) == (gate, precision)
    assert events[0]["sample_rate"] == 48000
    assert word_errors(SAMPLE_WORDS, words(text_of(events))) <= 1
    assert run.err() == ""


def test_the_full_chain_runs_at_128_bins(earful, live):
    earful.environment |= {"MIC_RATE": "44100", "MIC_CHANNELS": "1"}
    model = MODELS / "whisper-128"
    events = live(SAMPLE, "-m", model, "--vad", "firered", "--precision", "f32").finish()
    assert_well_formed(events)
    assert (events[0]["vad"], events[0]["sample_rate"]) == ("firered", 44100)
    # Random weights mostly loop, and speech that gets no words is a gap.
    spans = [event for event in events if event["type"] in ("end", "gap")]
    assert spans[-1]["end"] - min(span["start"] for span in spans) > 5


@pytest.mark.published
def test_two_sources_are_labelled_and_a_leak_is_not_written_twice(earful, live, published, shared):
    remote = shared / "data/speech/chapters/1089-134686-0001.flac"
    room = "[0]adelay=3600[own];[1]adelay=40,volume=0.3,lowpass=3500,aecho=1:1:35:0.4[leak]"
    mix = f"{room};[own][leak]amix=normalize=0"
    ffmpeg("-i", SAMPLE, "-i", remote, "-filter_complex", mix, earful.folder / "room.wav")
    earful.environment["SYSTEM_AUDIO"] = str(remote)

    events = live("room.wav", "--system", "--mic", "-m", published("whisper-base")).finish()
    assert_well_formed(events)
    assert words(text_of(events, "system"))[:3] == ["stuff", "it", "into"]
    assert word_errors(SAMPLE_WORDS, words(text_of(events, "microphone"))) <= 1


def test_two_sources_are_saved_on_one_clock(earful, live):
    earful.environment["SYSTEM_AUDIO"] = str(SAMPLE)
    events = live(SAMPLE, "--system", "--mic", "--save", "call", *RANDOM_MODEL).finish()
    assert_well_formed(events)
    assert {event.get("speaker") for event in events} == {None, "microphone", "system"}
    spans = [loud_span(earful.folder / f"call.{name}.wav") for name in ("microphone", "system")]
    assert [end - start for start, end in spans] == pytest.approx([7.7, 7.7], abs=1)


def test_a_lost_microphone_is_a_gap_and_returns_at_another_rate(earful, live, hiss):
    ffmpeg("-i", SAMPLE, "-t", "3.6", earful.folder / "speech.wav")
    run = live(hiss, "--save", "talk", *RANDOM_MODEL)
    wait_until(lambda: "paplay" in run.pulse("pactl", "list", "sink-inputs"))
    run.pulse("pactl", "unload-module", "module-remap-source")
    wait_until(lambda: "was lost" in run.err())
    # The server now offers only monitors, and this plays on the default one.
    run.pulse("paplay", "--latency-msec=20", earful.folder / "speech.wav")

    run.pulse(
        "pactl", "load-module", "module-null-sink", "sink_name=hall", "rate=16000", "norewinds=1"
    )
    run.pulse(
        "pactl", "load-module", "module-remap-source", "source_name=mic", "master=hall.monitor"
    )
    wait_until(lambda: run.of_type("gap"))
    run.pulse("paplay", "--latency-msec=20", "--device=hall", earful.folder / "speech.wav")
    events = run.interrupt()

    assert_well_formed(events)
    (gap,) = (gap for gap in run.of_type("gap") if gap["reason"] == "device lost")
    assert gap["end"] - gap["start"] > 3.5
    start, end = loud_span(earful.folder / "talk.wav")
    assert start >= gap["end"]
    assert end - start == pytest.approx(2.7, abs=0.7)


@pytest.mark.unsanitized  # A sanitizer must be the first library to load.
@pytest.mark.parametrize("sources", [(), ("--system", "--mic")])
def test_a_night_asleep_is_a_gap_on_the_clock(earful, live, hiss, sources):
    earful.command[:0] = ["env", f"LD_PRELOAD={BINARY.with_name('libearful-sleeper.so')}"]
    ffmpeg("-i", SAMPLE, "-t", "3.6", earful.folder / "speech.wav")
    run = live(hiss, "--save", "talk", *sources, *RANDOM_MODEL)
    wait_until(lambda: "paplay" in run.pulse("pactl", "list", "sink-inputs"))
    (earful.folder / "slept").touch()
    wait_until(lambda: run.of_type("gap"))
    run.pulse("paplay", "--latency-msec=20", "--device=room", earful.folder / "speech.wav")
    events = run.interrupt()

    gap = run.of_type("gap")[0]
    assert gap["reason"] == "asleep"
    assert gap["end"] - gap["start"] == pytest.approx(8 * 3600, abs=5)
    spoken = [e for e in events if e["type"] in ("end", "gap") and e.get("reason") != "asleep"]
    assert spoken[0]["start"] > gap["end"] - 1
    with wave.open(str(min(earful.folder.glob("talk*.wav")))) as saved:
        saved.setpos(round(gap["end"] * 16000))
        assert max(array("h", saved.readframes(10**6))) > 2000


@pytest.mark.parametrize("positions", ["aux0,aux1", "aux0", "aux0,aux1,aux2,aux3"])
def test_a_microphone_with_only_auxiliary_channels_is_heard(earful, live, hiss, positions):
    ffmpeg("-i", SAMPLE, "-t", "2", earful.folder / "speech.wav")
    run = live(hiss, "--save", "talk", *RANDOM_MODEL)
    wait_until(lambda: run.of_type("listening"))
    masters = ",".join((["front-left", "front-right"] * 2)[: positions.count("aux")])
    maps = (f"channel_map={positions}", f"master_channel_map={masters}")
    run.pulse(
        "pactl", "load-module", "module-remap-source", "source_name=desk", "master=mic", *maps
    )
    run.pulse("pactl", "set-default-source", "desk")
    wait_until(lambda: "now listening" in run.err())
    run.pulse("paplay", "--latency-msec=20", "--device=room", earful.folder / "speech.wav")
    run.interrupt()
    start, end = loud_span(earful.folder / "talk.wav")
    assert end - start > 0.7


def test_a_muted_microphone_gets_a_warning_and_no_text(earful, live, hiss):
    ffmpeg("-i", SAMPLE, "-t", "2", earful.folder / "speech.wav")
    run = live(hiss, *RANDOM_MODEL)
    wait_until(lambda: run.of_type("listening"))
    run.pulse("pactl", "set-source-mute", "mic", "1")
    wait_until(lambda: "is muted" in run.err())
    run.pulse("paplay", "--latency-msec=20", "--device=room", earful.folder / "speech.wav")
    assert [event["type"] for event in run.interrupt()] == ["listening", "closed"]


@pytest.mark.published
def test_after_kill_9_the_recording_holds_what_was_committed(earful, live, base):
    run = live(SAMPLE, "--save", "out/talk", *base)
    wait_until(lambda: run.of_type("end"))
    events = run.interrupt(signal.SIGKILL)
    lines = (earful.folder / "out/talk.jsonl").read_text().splitlines()
    assert text_of([json.loads(line) for line in lines]).startswith(text_of(events))
    assert (earful.folder / "out/talk.txt").read_text().strip()
    with wave.open(str(earful.folder / "out/talk.wav")) as saved:
        assert len(saved.readframes(10**7)) / 2 / 16000 >= run.of_type("end")[0]["end"]


def test_devices_are_listed_and_chosen(earful, live, shared, hiss):
    command = [shared / "virtual-mic", SAMPLE, *earful.command, "devices"]
    listed = subprocess.run(command, env=earful.environment, capture_output=True, text=True)
    assert [line[4:].split()[0] for line in listed.stdout.splitlines()] == [
        "microphone",
        "system",
        "system",
    ]
    run = live(hiss, "--device", "SPEAK", *RANDOM_MODEL)
    wait_until(lambda: run.of_type("listening"))
    assert run.interrupt()[0]["device"] == "speakers.monitor"


def test_with_no_device_one_line_says_so(earful):
    (earful.folder / "alsa.conf").write_text("pcm.!default { type pulse }")
    earful.environment |= {
        "PULSE_SERVER": f"unix:{earful.folder}/none",
        "ALSA_CONFIG_PATH": str(earful.folder / "alsa.conf"),
    }
    earful("live", *RANDOM_MODEL).assert_one_error(1, "no microphone")
    earful("live", "--system", *RANDOM_MODEL).assert_one_error(1, "no system audio")
    earful("live", "--device", "usb", *RANDOM_MODEL).assert_one_error(2, "usb")
