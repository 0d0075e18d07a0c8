"""`earful vad`: presets, options, streams, and formats as other programs read them."""

import csv
import io
import json
import shutil
import signal
import subprocess
import xml.etree.ElementTree as ElementTree

import pytest
from program import CLIP, MODELS, SAMPLE, ffmpeg, finish

BUILTIN = ("--vad", "builtin", "--preset", "tight")
ODD_NAME = '=a "b", <c> & é.flac'
PRAAT_SCRIPT = """Read from file: "a.TextGrid"
tiers = Get number of tiers
for tier to tiers
    count = Get number of intervals: tier
    for i to count
        label$ = Get label of interval: tier, i
        start = Get start time of interval: tier, i
        end = Get end time of interval: tier, i
        appendInfoLine: start, ",", end, ",", label$
    endfor
endfor
"""


def times(segments):
    return [[float(one["start"]), float(one["end"])] for one in segments]


def labels(text):
    return [[float(field) for field in line.split("\t")[:2]] for line in text.splitlines()]


def pcm(path, *options):
    return ffmpeg("-i", path, *options, "-ar", "16000", "-ac", "1", "-f", "s16le", "-")


@pytest.fixture
def vad(earful, shared):
    """With the published gates."""
    earful.environment["EARFUL_MODEL_PATH"] = str(shared / "models")
    return lambda *arguments, **options: earful("vad", "-f", "json", *arguments, **options).json()


@pytest.mark.parametrize(("lookahead", "golden"), [("1600", "vad"), ("0", "stream")])
def test_the_firered_preset_gives_the_makers_segments(vad, shared, lookahead, golden):
    found = vad(shared / "data/vad/ami/dev01.flac", "--preset", "firered", "--lookahead", lookahead)
    expected = (shared / f"data/vad/golden/dev01.segments_{golden}.txt").read_text()
    assert times(found["segments"]) == labels(expected)


def test_tight_has_no_tail(vad):
    tight, makers = (
        times(vad(SAMPLE, "--preset", name)["segments"]) for name in ("tight", "firered")
    )
    assert makers[0][1] - tight[0][1] > 0.15
    assert tight[0] == pytest.approx([0.74, 3.93], abs=0.08)  # Where the first sentence sounds.


def test_the_voice_check_drops_animals_and_keeps_people(earful, vad, shared):
    def seconds(paths, *options):
        lines = earful("vad", *paths, "-f", "jsonl", *options).out.splitlines()
        return sum(end - start for start, end in times(map(json.loads, lines)))

    animals = [*shared.glob("data/nonspeech/dog*"), *shared.glob("data/nonspeech/rooster*")]
    assert seconds(animals) < seconds(animals, "--voice-check", "0") / 2
    people = sorted(shared.glob("data/speech/multilingual/*.flac"))[::4]
    assert seconds(people) > 0.98 * seconds(people, "--voice-check", "0")


def test_speech_is_found_in_noise_that_hides_it_from_the_plain_model(earful, vad, shared):
    noise = min(shared.glob("data/nonspeech/helicopter*"))
    mix = "[1]aloop=-1:1e6,loudnorm=I=-19[n];[0]loudnorm=I=-23[s];[s][n]amix=duration=first"
    ffmpeg("-i", SAMPLE, "-i", noise, "-filter_complex", mix, earful.folder / "a.wav")

    def frames_of_speech(*options):
        vad("a.wav", "--probabilities", "p", *options)
        found = [float(line) >= 0.2 for line in (earful.folder / "p").read_text().split()]
        assert not any(found[:40])
        return sum(found[80:380])  # Where the first sentence sounds.

    assert frames_of_speech() > frames_of_speech("--preset", "firered") + 5


def test_events_tell_music_from_speech(earful, vad, shared):
    audio = pcm(SAMPLE) + pcm(shared / "data/nonspeech/music-strings.flac", "-t", "10")
    (earful.folder / "a.raw").write_bytes(audio)
    found = vad("a.raw", "--raw", "--events", "--probabilities", "p")["segments"]
    for moment, label in ((2, "speech"), (15, "music")):
        assert [one["label"] for one in found if one["start"] < moment < one["end"]] == [label]
    assert len((earful.folder / "p").read_text().splitlines()[0].split("\t")) == 3


def test_very_soft_speech_is_found_once_it_is_levelled(earful, vad):
    ffmpeg("-i", SAMPLE, "-af", "volume=-55dB", "-c:a", "pcm_f32le", earful.folder / "a.wav")
    assert len(vad("a.wav", "--level")["segments"]) == len(vad(SAMPLE)["segments"])


@pytest.mark.parametrize("lookahead", ["0", "300", "1600"])
def test_a_stream_prints_each_segment_as_it_closes(earful, vad, lookahead):
    audio = pcm(SAMPLE)
    (earful.folder / "a.raw").write_bytes(audio)
    expected = times(vad("a.raw", "--raw", "--lookahead", lookahead)["segments"])
    process = earful.start("vad", "-", "--raw", "-f", "jsonl", "--lookahead", lookahead)
    # The rest of the closing silence, the lookahead, a block and a packet.
    needed = 2 * int(16000 * (expected[0][1] + 0.2 + int(lookahead) / 1000 + 0.3))
    process.stdin.write(audio[:needed])
    process.stdin.flush()
    first = process.stdout.raw.readline()
    lines = [first, *finish(process, audio[needed:]).out.splitlines()]
    assert times(map(json.loads, lines)) == expected


def test_an_interrupted_stream_keeps_what_was_found(earful):
    process = earful.start("vad", "-", "--raw", *BUILTIN, "-f", "json")
    process.stdin.write(pcm(SAMPLE))
    process.stdin.flush()
    printed = b""
    while b"label" not in printed:
        printed += process.stdout.raw.read(1)
    process.send_signal(signal.SIGINT)
    assert process.wait() == 130
    assert json.loads(printed + process.stdout.read())["duration"] > 1


def test_the_microphone_gives_segments_and_clips(earful, shared):
    earful.command = [shared / "virtual-mic", SAMPLE, *earful.command]
    result = earful("vad", "--mic", "--vad", "builtin", "-f", "json", "--clips", "-o", "out")
    assert result.status == 130, result.err
    found = json.loads(next(earful.folder.glob("out/microphone-*.json")).read_text())["segments"]
    assert 6 < sum(end - start for start, end in times(found)) < 11
    assert len(list(earful.folder.glob("out/*.clips/*.wav"))) == len(found)


def test_other_programs_read_every_format_back(earful):
    ffmpeg("-stream_loop", "1", "-i", SAMPLE, earful.folder / ODD_NAME)
    formats = "table,json,jsonl,csv,audacity,rttm,textgrid,kaldi"
    assert earful("vad", ODD_NAME, *BUILTIN, "-f", formats, "-o", "o").status == 0
    files = {path.suffix: path for path in earful.folder.glob("o/=*") if ".table" not in path.name}
    expected = times(json.loads(files[".json"].read_text())["segments"])
    assert len(expected) > 2

    assert times(map(json.loads, files[".jsonl"].read_text().splitlines())) == expected
    rows = list(csv.DictReader(io.StringIO(files[".csv"].read_text())))
    assert (times(rows), rows[0]["source"]) == (expected, "./" + ODD_NAME)
    assert labels(files[".txt"].read_text()) == expected
    kaldi = [line.split() for line in files[".segments"].read_text().splitlines()]
    assert [[float(start), float(end)] for _, _, start, end in kaldi] == expected
    assert kaldi == sorted(kaldi)

    shutil.copy(files[".TextGrid"], earful.folder / "a.TextGrid")
    (earful.folder / "read.praat").write_text(PRAAT_SCRIPT)
    praat = subprocess.check_output(
        ["praat_nogui", "--no-pref-files", "--run", earful.folder / "read.praat"], text=True
    )
    assert [
        [float(a), float(b)] for a, b, label in csv.reader(praat.splitlines()) if label
    ] == expected

    rttm = shutil.copy(files[".rttm"], earful.folder / "a.rttm")
    report = subprocess.check_output(["sctk", "md-eval", "-r", rttm, "-s", rttm], text=True)
    scored = float(report.split("SCORED SPEAKER TIME =")[1].split()[0])
    assert scored == pytest.approx(sum(end - start for start, end in expected), abs=0.011)


def test_two_recordings_never_share_an_id(earful):
    for name in ("a b.wav", "a_b.wav"):
        shutil.copy(CLIP, earful.folder / name)
    earful("vad", ".", *BUILTIN, "-f", "kaldi").assert_one_error(2, "a b.wav", "a_b.wav")


def test_several_inputs_share_standard_output_and_a_summary(earful):
    result = earful("vad", SAMPLE, CLIP, *BUILTIN, "-f", "csv")
    rows = list(csv.DictReader(io.StringIO(result.out)))
    assert {row["source"] for row in rows} == {str(SAMPLE), str(CLIP)}
    assert f"in {len(rows)} segments" in result.err
    assert earful("vad", SAMPLE, CLIP, *BUILTIN).out.count("==> ") == 2


@pytest.mark.parametrize(("loops", "rows"), [(0, 1), (12, 5)])
def test_the_plot_is_xml_with_every_segment_and_the_name_as_text(earful, loops, rows):
    ffmpeg("-stream_loop", str(loops), "-i", SAMPLE, earful.folder / ODD_NAME)
    found = earful("vad", ODD_NAME, *BUILTIN, "-f", "json", "--plot", "p.svg").json()["segments"]
    svg = ElementTree.parse(earful.folder / "p.svg")
    texts = [element.text for element in svg.findall(".//{*}text")]
    assert (texts[0], texts.count("audio")) == (ODD_NAME, rows)
    assert len({element.text for element in svg.findall(".//{*}title")}) == len(found)


@pytest.mark.parametrize(
    ("options", "mentions"),
    [
        ("--min-speech 3 --max-segment 2", "--min-speech --max-segment"),
        ("--min-speech 3 --max-segment 5", "--min-speech --max-segment"),
        ("--pad-after 2 --max-segment 2", "--pad-after --max-segment"),
        ("--max-segment 0", "--max-segment none"),
        ("--preset firered --pad-before 0.1", "firered --pad-before"),
        ("--preset loose", "loose tight"),
        ("--min-silence 500", "--min-silence 500ms"),
        ("--min-silence=-1", "--min-silence"),
        ("--pad-after nan", "--pad-after"),
        ("--lookahead 0.3", "--lookahead 0.3s"),
        ("--lookahead 2000", "--lookahead 1.6"),
        ("--threshold 40", "--threshold"),
        ("--vad builtin --events", "--vad --events"),
        ("--vad builtin --voice-check 0.5", "--voice-check builtin"),
        ("--mic", "--mic files"),
        ("--clips", "--clips -o"),
        ("--keep-silence 1 -o o", "--keep-silence --trim"),
        ("--audio-format flac -o o", "--audio-format --clips"),
        ("--plot a.png", "--plot .svg"),
        ("--rate 16000 --clips -o o", "--rate --raw"),
        ("--probabilities -", "--probabilities file"),
        ("--plot a.svg --probabilities ./a.svg", "--plot --probabilities"),
        ("-f csv,rttm", "-o"),
        ("-f srt", "srt rttm"),
    ],
)
def test_contradictions_are_refused_by_name(earful, options, mentions):
    earful("vad", CLIP, *options.split()).assert_one_error(2, *mentions.split())


@pytest.mark.parametrize("option", ["--events", "--preset=firered"])
def test_the_builtin_gate_never_stands_in_for_a_model_that_is_needed(earful, option):
    earful("vad", CLIP, option).assert_one_error(1, "FireRedVAD")


def test_speech_is_found_with_no_network_cache_or_model_path(earful):
    """The sample lies between noise and a chord, both as loud as it is."""
    assert "EARFUL_MODEL_PATH" not in earful.environment
    ffmpeg(
        *("-f", "lavfi", "-i", "anoisesrc=d=5:r=16000:c=pink:a=0.4:seed=1", "-i", SAMPLE),
        *("-f", "lavfi", "-i", "aevalsrc=0.1*(sin(2*PI*262*t)+sin(2*PI*392*t)):d=5:s=16000"),
        *("-filter_complex", "concat=n=3:v=0:a=1", earful.folder / "mixed.wav"),
    )
    found = earful("vad", "mixed.wav", "--preset", "tight", "-f", "json").json()
    times = [(s["start"], s["end"]) for s in found["segments"]]
    assert found["vad"] == "builtin"
    assert 4.9 < times[0][0] < 6
    assert 13 < times[-1][1] < 14.8
    assert sum(end - start for start, end in times) > 6


def test_the_voice_check_does_not_fall_back_on_a_detector_without_one(earful):
    earful("vad", CLIP, "--voice-check", "0.3").assert_one_error(1, "FireRedVAD")


def test_no_recogniser_is_asked_for(earful, hub):
    assert earful("vad", CLIP, "--vad", MODELS / "fsmn").status == 0
    assert not hub.requests


@pytest.mark.parametrize("name", ["table", "json", "jsonl", "csv", "rttm", "kaldi"])
def test_a_file_name_cannot_drive_the_terminal(earful, name):
    inputs = ("a\x1b]0;title\x07.flac", "b\x9b2J\x7f.flac")
    for path in inputs:
        (earful.folder / path).symlink_to(SAMPLE)
    result = earful("vad", *inputs, "--vad", "builtin", "-f", name)
    assert (result.status, "title" in result.out) == (0, True)
    assert not set(result.out + result.err) & set("\x1b\x07\x9b\x7f")
