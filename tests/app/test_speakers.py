"""Who said what: `speakers`, and `--speakers` in the other commands."""

import json
import subprocess
from collections import Counter
from xml.etree import ElementTree

import pytest
import webvtt
from program import BINARY, CLIP, MODELS, SAMPLE, TINY, ffmpeg, finish, wait_until

STORED = MODELS.parent / "formats"
RANDOM_MODEL = ("-m", TINY, "--vad", "builtin", "-l", "en")
PRINTS = "iic/speech_campplus_sv_zh_en_16k-common_advanced"
slow = pytest.mark.unsanitized


def cut(earful, recording, start, seconds, name):
    path = earful.folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    ffmpeg("-i", recording, "-ss", str(start), "-t", str(seconds), "-ar", "16000", path)
    return path


def turns_in(rttm):
    rows = [line.split() for line in rttm.splitlines()]
    return [(float(row[3]), float(row[3]) + float(row[4]), row[7]) for row in rows]


def talking(turns, moment):
    return [speaker for start, end, speaker in turns if start <= moment < end]


def agreement(wanted, found):
    """The share of the moments with one speaker in both that their commonest pairing explains."""
    moments = [
        (talking(wanted, i / 10), talking(found, i / 10)) for i in range(int(10 * wanted[-1][1]))
    ]
    pairs = Counter((a[0], b[0]) for a, b in moments if len(a) == len(b) == 1)
    best = pairs.most_common(len({turn[2] for turn in wanted}))
    return sum(count for _, count in best) / pairs.total()


def speaker_of(transcript, text):
    [speaker] = {one["speaker"] for one in transcript["segments"] if text in one["text"]}
    return speaker


@slow
@pytest.mark.parametrize(("precision", "frames", "error"), [("f32", 0, 2e-4), ("int8", 12, 0.03)])
def test_the_networks_give_their_references_values(earful, voices, precision, frames, error):
    def outputs(start):
        clip = cut(earful, voices / "call-sample.flac", start, 10, f"{start}.wav")
        command = [BINARY.with_name("earful-probe"), "speakers", precision, clip]
        return json.loads(subprocess.check_output(command, env=earful.environment))

    classes = outputs(10)[0]
    counts = Counter(
        max(range(7), key=classes[at : at + 7].__getitem__) for at in range(0, len(classes), 7)
    )
    assert [counts[i] for i in range(7)] == pytest.approx([8, 0, 214, 311, 0, 0, 56], abs=frames)
    assert outputs(22)[1][:4] == pytest.approx([0.0179, -0.1506, -0.0251, 0.0077], abs=error)


@slow
@pytest.mark.parametrize("name", ["call-sample.flac", "spliced-1.opus", "spliced-5.opus"])
def test_turns_agree_with_the_labels(earful, voices, name):
    wanted = turns_in((voices / name).with_suffix(".rttm").read_text())
    found = turns_in(earful("speakers", voices / name, "-f", "rttm").out)
    assert len({turn[2] for turn in found}) == len({turn[2] for turn in wanted})
    assert agreement(wanted, found) > 0.95


def test_the_formats_say_the_same_whatever_the_threads(earful, voices):
    clip = cut(earful, voices / "call-sample.flac", 14, 14, "<a & b>.wav")
    assert earful("speakers", clip, "-f", "json,rttm,txt", "-o", ".", "--plot", "p.svg").status == 0
    stored = json.loads(clip.with_suffix(".speakers.json").read_text())
    assert stored == earful("speakers", clip, "-f", "json", "--threads", "1").json()
    sample = json.loads((STORED / "speakers-v1.json").read_text())
    assert (list(stored), list(stored["turns"][0])) == (list(sample), list(sample["turns"][0]))
    turns = [
        (pytest.approx(one["start"]), pytest.approx(one["end"]), one["speaker"].replace(" ", "_"))
        for one in stored["turns"]
    ]
    assert turns == turns_in(clip.with_suffix(".rttm").read_text())
    assert clip.with_suffix(".speakers.txt").read_text().count("Speaker") == len(turns) + 2
    drawn = list(ElementTree.parse(earful.folder / "p.svg").getroot().itertext())
    assert {"Speaker 1", "Speaker 2", str(clip)} <= set(drawn)


def test_silence_and_a_click_have_no_speakers(earful, voices):
    for seconds in ("0.001", "31"):
        audio = ffmpeg("-f", "lavfi", "-i", "anullsrc=r=16000", "-t", seconds, "-f", "wav", "-")
        assert (
            earful("speakers", "-", "-f", "json", "--speakers", "2", data=audio).json()["turns"]
            == []
        )


@slow
def test_a_number_or_a_range_is_kept(earful, voices):
    def count(asked):
        found = earful("speakers", voices / "spliced-3.opus", "--speakers", asked, "-f", "json")
        return len({turn["speaker"] for turn in found.json()["turns"]})

    assert [count(asked) for asked in ("1-2", "2-6", "4")] == [2, 3, 4]


@pytest.mark.parametrize("count", ["0", "5-2", "101", "2.5", "2-", "two", "2+"])
def test_a_wrong_count_is_refused(earful, count):
    earful("transcribe", CLIP, "--speakers", count).assert_one_error(2, "--speakers", "2-5")


@slow
def test_known_voices_are_named_and_strangers_numbered(earful, voices):
    """The samples come from another recording of the same readers."""
    elsewhere = turns_in((voices / "spliced-8.rttm").read_text())
    wanted = turns_in((voices / "spliced-3.rttm").read_text())
    present = sorted({turn[2] for turn in wanted})
    absent = min({turn[2] for turn in elsewhere} - set(present))
    files = {present[0]: "Zoë Ann.flac", present[1]: "Bo/one.wav", absent: "Cy.mp3"}
    for reader, name in files.items():
        start, end, _ = max((t for t in elsewhere if t[2] == reader), key=lambda t: t[1] - t[0])
        cut(earful, voices / "spliced-8.opus", start, end - start, f"known/{name}")
    found = turns_in(
        earful("speakers", voices / "spliced-3.opus", "--voices", "known", "-f", "rttm").out
    )
    names = {present[0]: "Zoë_Ann", present[1]: "Bo", present[2]: "Speaker_1"}
    assert {turn[2] for turn in found} == set(names.values())
    for reader, name in names.items():
        start, end, _ = max((t for t in wanted if t[2] == reader), key=lambda t: t[1] - t[0])
        assert talking(found, start + (end - start) / 3) == [name]


def test_private_voices_make_private_results(earful, voices):
    clip = cut(earful, SAMPLE, 0, 7, "a.wav")
    clip.chmod(0o644)
    cut(earful, SAMPLE, 0, 7, "known/Ann.wav").chmod(0o600)
    model = ("-m", TINY, "--vad", "builtin", "-l", "en")
    for command in (("speakers", "--plot", "out/a.svg"), ("transcribe", *model)):
        earful(*command, clip, "--voices", "known", "-o", "out", umask=0o022)
    assert [path.stat().st_mode & 0o777 for path in earful.folder.glob("out/a.*")] == [0o600] * 3


def test_a_folder_of_voices_that_cannot_serve_is_refused(earful, voices):
    earful("speakers", CLIP, "--voices", "known").assert_one_error(1, "no folder")
    (earful.folder / "known").mkdir()
    earful("speakers", CLIP, "--voices", "known").assert_one_error(1, "no audio")
    cut(earful, SAMPLE, 0, 1, "known/Ann.wav")
    earful("speakers", CLIP, "--voices", "known").assert_one_error(1, "Ann", "ten seconds")
    cut(earful, SAMPLE, 0, 7, "known/Ann/1.wav")
    cut(earful, voices / "call-sample.flac", 22, 5, "known/Ann/2.wav")
    assert "2.wav does not sound like" in earful("speakers", CLIP, "--voices", "known").err


@pytest.mark.published
def test_a_call_is_labelled_in_every_format_and_asked_about(
    earful, default_model, voices, published
):
    call = voices / "call-sample.flac"
    assert (
        earful("transcribe", "--speakers", call, "-f", "json,txt,srt,vtt,tsv", "-o", ".").status
        == 0
    )
    out = earful.folder / "call-sample.json"
    transcript = json.loads(out.read_text())
    diane, sheila = speaker_of(transcript, "Diane"), speaker_of(transcript, "Sheila")
    assert {diane, sheila} == {"Speaker 1", "Speaker 2"}
    assert speaker_of(transcript, "Yankee") == sheila
    assert all(
        w["speaker"] == one["speaker"] for one in transcript["segments"] for w in one["words"]
    )
    assert transcript["text"] == earful("transcribe", call, "-f", "json").json()["text"]
    [cue] = [cue for cue in webvtt.read(out.with_suffix(".vtt")) if "Sheila" in cue.text]
    assert cue.raw_text.startswith(f"<v {sheila}>Um And I'm")
    for extension in (".srt", ".vtt"):
        assert (
            speaker_of(earful("export", out.with_suffix(extension), "-f", "json").json(), "Sheila")
            == sheila
        )
    assert f"{sheila}: Um And I'm Sheila" in out.with_suffix(".txt").read_text()
    assert f"Chicago.\t{sheila}\n" in out.with_suffix(".tsv").read_text()

    published("distilbert-squad")
    earful.environment["EARFUL_MODEL_PATH"] = str(voices.parents[1] / "models")
    question = ("ask", out, "-q", "Where is Sheila?", "--threshold", "-100")
    assert earful(*question, "-f", "json").json()["answers"][0]["speaker"] == sheila
    assert f"{sheila}, in " in earful(*question).out


@pytest.mark.published
def test_split_channels_may_each_hold_several_people(earful, default_model, voices):
    left = cut(earful, voices / "call-sample.flac", 10, 20, "left.wav")
    mix = (
        "[1]aresample=16000,adelay=21s[r];[0]apad=whole_dur=30[l];[l][r]join=channel_layout=stereo"
    )
    ffmpeg("-i", left, "-i", SAMPLE, "-filter_complex", mix, earful.folder / "two.wav")
    turns = earful("speakers", "two.wav", "--channels", "split", "-f", "json").json()["turns"]
    assert {one["speaker"] for one in turns if one["start"] < 20} == {"Speaker 1", "Speaker 2"}
    assert {one["speaker"] for one in turns if one["start"] > 21} == {"Speaker 3"}
    options = ("--channels", "split", "--speakers", "-f", "json")
    segments = earful("transcribe", "two.wav", *options).json()["segments"]
    assert {one["speaker"] for one in segments if one["start"] > 21} == {"Speaker 3"}


@slow
def test_a_killed_job_resumes_to_the_same_speakers_and_stores_no_print(earful, voices):
    command = ("transcribe", voices / "spliced-3.opus", *RANDOM_MODEL, "--speakers", "-f", "json")
    process = earful.start(*command, "-o", ".")
    records = earful.folder / ".earful"
    wait_until(
        lambda: any(b'"lane"' in path.read_bytes() for path in records.glob("*.jsonl")), 0.01
    )
    process.kill()
    finish(process)
    [record] = records.glob("*.jsonl")
    sample = json.loads((STORED / "job-v1.jsonl").read_text().splitlines()[1])
    assert all(
        list(json.loads(line)) == list(sample) for line in record.read_text().split("\n")[1:-1]
    )
    assert "resuming" in earful(*command, "-o", ".").err
    assert json.loads((earful.folder / "spliced-3.json").read_text()) == earful(*command).json()


def test_live_labels_change_no_words(earful, voices):
    # A random model's words depend on how much audio each pass has. Raw samples in a file need no
    # writer and no decoder, so all of them come while the model loads.
    samples = earful.folder / "sample.raw"
    ffmpeg("-i", SAMPLE, "-ar", "16000", "-ac", "1", "-f", "s16le", samples)
    live = ("live", "-", "--raw", "-m", MODELS / "parakeet", "--vad", "builtin", "-f", "jsonl")

    def commits(*options):
        with samples.open("rb") as audio:
            result = earful(*live, *options, stdin=audio)
        return [one for one in map(json.loads, result.out.splitlines()) if one["type"] == "commit"]

    labelled = commits("--speakers", "--save", "a")
    assert {one["speaker"] for one in labelled} == {"Speaker 1"}
    assert [one["text"] for one in labelled] == [one["text"] for one in commits()]


@pytest.mark.published
def test_live_commits_have_speakers_and_the_saved_transcript_settles_them(
    earful, default_model, voices
):
    audio = (voices / "spliced-3.opus").read_bytes()
    result = earful("live", "-", "--speakers", "-f", "jsonl", "--save", "a", data=audio)
    commits = [
        event for event in map(json.loads, result.out.splitlines()) if event["type"] == "commit"
    ]
    assert {(one["speaker"], one["source"]) for one in commits} == {
        (f"Speaker {n}", None) for n in (1, 2, 3)
    }
    saved = json.loads((earful.folder / "a.json").read_text())
    wanted = turns_in((voices / "spliced-3.rttm").read_text())
    for parts, least in ((commits, 0.9), (saved["segments"], 0.97)):
        assert (
            agreement(wanted, [(one["start"], one["end"], one["speaker"]) for one in parts]) > least
        )
    assert saved["text"] == earful("export", "a.jsonl", "-f", "json").json()["text"]


@pytest.mark.published
def test_live_labels_hold_when_silence_has_run_far_ahead_of_the_words(
    earful, default_model, voices
):
    call = cut(earful, voices / "spliced-3.opus", 0, 25, "call.wav")
    audio = ffmpeg("-i", call, "-af", "apad=pad_dur=600", "-f", "wav", "-")
    wanted = [turn for turn in turns_in((voices / "spliced-3.rttm").read_text()) if turn[0] < 24]
    lines = earful("live", "-", "--speakers", "-f", "jsonl", data=audio).out.splitlines()
    commits = [one for one in map(json.loads, lines) if one["type"] == "commit"]
    assert len({one["speaker"] for one in commits}) == len({turn[2] for turn in wanted}) > 1


def test_turns_leave_the_record_of_a_transcript_alone(earful, voices):
    transcribe = ("transcribe", CLIP, *RANDOM_MODEL, "-o", "out")
    assert [earful(*transcribe).status, earful("speakers", CLIP, "-o", "out").status] == [0, 0]
    assert "already done" in earful(*transcribe).err


def test_a_long_name_cuts_no_word_of_a_subtitle(earful):
    segment = {"start": 0, "end": 2, "text": "Neither did I.", "speaker": "Ann Leigh-Lee"}
    data = json.dumps({"segments": [segment]}).encode()
    srt = earful("export", "-", "-f", "srt", "--cue-columns", "16", data=data).out
    assert srt.endswith("\nAnn Leigh-Lee:\nNeither did I.\n\n")


def test_stored_speakers_open_whole(earful):
    path = STORED / "transcript-v1-speakers.json"
    assert earful("export", path, "-f", "json").json() == json.loads(path.read_text())
    assert (
        earful("export", STORED / "events-v1-speakers.jsonl").out
        == "Ann: Well?\n\nSpeaker 1: No.\n"
    )


def test_a_speaker_that_was_changed_only_on_a_word_gets_a_message(earful):
    transcript = json.loads((STORED / "transcript-v1-speakers.json").read_text())
    transcript["segments"][0]["words"][0]["speaker"] = "Speaker 1"
    assert (
        'its words\' "speaker"' in earful("export", "-", data=json.dumps(transcript).encode()).err
    )


def test_redaction_gives_a_name_a_number_that_is_free(earful):
    earful("redact", STORED / "transcript-v1-speakers.json", "--terms", "well", "-o", "out")
    [shared] = (earful.folder / "out").glob("*.json")
    speakers = [one["speaker"] for one in json.loads(shared.read_text())["segments"]]
    assert (speakers, "Ann" in shared.read_text()) == (["Speaker 2", "Speaker 1"], False)


def test_a_name_stays_text_in_a_voice_tag(earful):
    segment = {"start": 0, "end": 1, "text": "Hi", "speaker": "<b>A&B</b>\n-->"}
    vtt = earful("export", "-", "-f", "vtt", data=json.dumps({"segments": [segment]}).encode()).out
    assert vtt.endswith("\n<v &lt;b&gt;A&amp;B&lt;/b&gt; --&gt;>Hi\n\n")


@slow
def test_the_voice_model_comes_from_modelscope_whole_and_without_a_token(earful, hub, shared):
    hub.publish(PRINTS, shared / "models" / PRINTS)
    earful.environment |= {"MODELSCOPE_ENDPOINT": hub.url, "HF_TOKEN": "secret"}
    hub.corrupt = True
    earful("models", "pull", "campplus").assert_one_error(1, "wrong hash", "MODELSCOPE_ENDPOINT")
    hub.corrupt, hub.bytes_per_response = False, 10_000_000
    assert earful("models", "pull", "campplus").status == 0
    assert {request.authorization for request in hub.requests} == {None}
    asked = len(hub.requests)
    assert (earful("models", "pull", "campplus").status, len(hub.requests)) == (0, asked)
    assert earful("models", "remove", "campplus").status == 0
    hub.close()
    earful("models", "pull", "campplus").assert_one_error(1, PRINTS, "EARFUL_MODEL_PATH")
