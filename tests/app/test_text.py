"""`ask`, `entities` and `redact`."""

import json
import shutil
import subprocess
import wave
from array import array

import pytest
import srt
from program import BINARY, MODELS, SAMPLE, ffmpeg

TEXT = MODELS.parent / "text"
SUBTITLES = MODELS.parent / "subtitles"
SRT = (SUBTITLES / "talk.srt").read_text()
STORY = (
    "Yesterday Zoë Brandt flew to Lisbon for Siemens. The meeting lasted three hours. "
    "Later on, brandt went home."
)


def expected(name):
    return json.loads((TEXT / name / "expected.json").read_text())


def frames(path):
    with wave.open(str(path)) as sound:
        return sound.getparams(), array("h", sound.readframes(10**8))


def test_the_reader_equals_the_reference():
    cases = expected("reader")
    probe = [BINARY.with_name("earful-text-probe"), TEXT / "reader", "f32"]
    found = json.loads(subprocess.check_output(probe, input=json.dumps(cases).encode()))
    for ours, theirs in zip(found, cases, strict=True):
        assert ours["pieces"] == theirs["pieces"]
        assert ours.get("logits", []) == pytest.approx(theirs.get("logits", []), abs=1e-4)
        assert (ours["answer"], ours["share"]) == (
            theirs["answer"],
            pytest.approx(theirs["share"], rel=1e-3),
        )


@pytest.mark.parametrize("model", ["tagger", "gliner"])
def test_entities_equal_the_reference(earful, model):
    cases = expected(model)
    assert sum(len(case["entities"]) for case in cases) > 10
    for case in cases:
        options = ["--labels", ",".join(case.get("labels", ["person", "organisation", "place"]))]
        options += [f"--relations={label}" for label in case.get("relation_labels", [])]
        options += ["--threshold", str(case.get("threshold", 0)), "--precision", "f32"]
        found = earful(
            "entities", "-", "-m", TEXT / model, "-f", "json", *options, data=case["text"].encode()
        ).json()
        entities = found["entities"]
        ours = {
            "entities": [[e["offset"], e["length"], e["label"], e["score"]] for e in entities],
            "relations": sorted(
                [
                    entities[r["head"]]["offset"],
                    entities[r["tail"]]["offset"],
                    r["label"],
                    r["score"],
                ]
                for r in found["relations"]
            ),
        }
        for kind, rows in ours.items():
            assert rows == [[*row[:3], pytest.approx(row[3], abs=1e-4)] for row in case[kind]]
        assert all(
            e["text"] == case["text"][e["offset"] :][: e["length"]] and e["start"] is None
            for e in entities
        )


def test_what_a_model_cannot_find_is_refused(earful):
    talk, tagger = shutil.copy(SUBTITLES / "talk.srt", earful.folder), TEXT / "tagger"
    earful("entities", talk, "-m", tagger, "--labels", "person,drug").assert_one_error(
        2, '"drug"', "gliner"
    )
    earful(
        "entities", talk, "-m", tagger, "--labels", "person", "--relations", "met"
    ).assert_one_error(2, "relations")
    earful("redact", talk, "-m", tagger, "--labels", "drug", "-o", "out").assert_one_error(
        2, '"drug"'
    )
    earful("entities", talk, "-m", TEXT / "gliner", "--labels", "a " * 99).assert_one_error(
        2, "fewer"
    )
    earful("ask", talk, "-m", TEXT / "reader", "-q", "a " * 99).assert_one_error(2, "shorten")
    earful("ask", talk, "-m", "whisper-base", "-q", "Who?").assert_one_error(2, "distilbert-squad")
    assert not (earful.folder / "out").exists()


@pytest.mark.published
def test_published_models_answer_find_and_redact(earful, published):
    published("distilbert-squad")
    published("bert-ner")
    (earful.folder / "story.txt").write_text(STORY)
    inputs = ("story.txt", SUBTITLES / "talk.vtt")
    best = earful("ask", *inputs, "-q", "How long did the meeting last?", "-f", "json").json()[
        "answers"
    ][0]
    assert (best["text"], best["source"], best["offset"]) == (
        "three hours",
        "story.txt",
        STORY.index("three"),
    )
    best = earful("ask", *inputs, "-q", "Where does Smith live?", "-f", "json").json()["answers"][0]
    assert (best["text"], best["start"], best["end"]) == ("Köln", 1, 3.5)
    assert earful("ask", *inputs, "-q", "What colour was the car?").out == "no good answer\n"

    assert earful("redact", "story.txt", "--labels", "person,Location", "-o", "out").status == 0
    assert (earful.folder / "out" / "story.txt").read_text() == (
        "Yesterday [PERSON 1] flew to [LOCATION] for Siemens. The meeting lasted three hours. "
        "Later on, [PERSON 1] went home."
    )


@pytest.mark.published
def test_a_recording_is_transcribed_first(earful, base, published, shared):
    published("distilbert-squad")
    question = ("-q", "Where does everything run?", "--speech-model", base[1])
    best = earful("ask", SAMPLE, *question, "-f", "json").json()["answers"][0]
    assert "own computer" in best["text"]
    assert 5 < best["start"] < best["end"] < 7.5


@pytest.mark.parametrize(
    "saved",
    [
        (SUBTITLES / "talk.vtt").read_bytes().replace(b"<v.loud Zo\xc3\xab Smith>", b""),
        SRT.encode("utf-8-sig"),
        SRT.replace("\n", "\r\n").encode("utf-16"),
        SRT.replace("\n", "\r").encode(),
        SRT.replace("\n", "\r\r\n").encode(),
        SRT.replace("\n\n", "\n").encode(),
        SRT.replace(",000", ".000").replace(" --> ", "-->").encode(),
        SRT.replace("\n", " \n").rstrip().encode(),
        "\n".join(line for line in SRT.split("\n") if line not in ("1", "2", "3")).encode(),
    ],
    ids=range(9),
)
def test_subtitles_are_read_as_people_save_them(earful, saved):
    (earful.folder / "talk.txt").write_bytes(saved)
    assert earful("redact", "talk.txt", "--terms", "Köln", "-o", "out", "-f", "json").status == 0
    segments = json.loads((earful.folder / "out" / "talk.json").read_text())["segments"]
    assert [(s["start"], s["end"], s["text"]) for s in segments] == [
        (1, 3.5, "Hello, Zoë Smith lives in [REDACTED]."),
        (4, 6, "Call [PHONE] or write to [EMAIL] & say"),
        (3607.25, 3609, "1984"),
    ]


@pytest.mark.parametrize(
    ("saved", "line"),
    [
        (SRT.replace("04,000", "04,5").encode(), 7),
        (SRT.replace("04,000 -->", "04,000 ->").encode(), 7),
        (SRT.replace("00:00:06", "00:00:02").encode(), 7),
        (SRT.replace("00:00:04,000 --> 00:00:06,000\n", "").encode(), 6),
        (SRT.replace("\n\n2\n", "\n77\n").encode(), 5),
        (SRT.encode("latin-1"), 3),
    ],
    ids=range(6),
)
def test_broken_subtitles_are_refused_with_the_line(earful, saved, line):
    (earful.folder / "talk.srt").write_bytes(saved)
    earful("ask", "talk.srt", "-q", "Who?").assert_one_error(1, f"talk.srt: line {line} ")


def test_input_past_the_limits_is_refused(earful):
    with (earful.folder / "huge.srt").open("wb") as huge:
        huge.truncate(40 << 20)
    earful("ask", "huge.srt", "-q", "Who?").assert_one_error(1, "limit")
    (earful.folder / "deep.json").write_text("[" * 10**6)
    earful("ask", "deep.json", "-q", "Who?").assert_one_error(1, "deep")


@pytest.mark.parametrize("name", ["config.json", "model.safetensors", "vocab.txt"])
def test_a_checkpoint_past_the_limits_is_refused(earful, name):
    model = shutil.copytree(TEXT / "reader", earful.folder / "model")
    deep = b"[" * 10**6
    content, cause = {
        "config.json": (deep, "deep"),
        "model.safetensors": (len(deep).to_bytes(8, "little") + deep + b" ", "deep"),
        "vocab.txt": (b"a\n" * 10**7, "limit"),
    }[name]
    (model / name).write_bytes(content)
    talk = shutil.copy(SUBTITLES / "talk.srt", earful.folder)
    earful("ask", talk, "-m", model, "-q", "Who?").assert_one_error(1, name, cause)


def test_another_language_gets_a_warning(earful):
    german = "Wir sind gestern mit dem Zug nach Hause gefahren, und es war nicht sehr schön."
    for text, warns in ((german, True), ("今日は東京で会議がありました。", True), (STORY, False)):
        assert (
            "not in English"
            in earful("ask", "-", "-m", TEXT / "reader", "-q", "Who?", data=text.encode()).err
        ) == warns


@pytest.mark.parametrize("beep", [[], ["--beep"]])
def test_nothing_redacted_survives_and_the_rest_is_exact(earful, beep):
    transcript, audio = earful.folder / "Smith interview.json", earful.folder / "Zoë Smith.wav"
    shutil.copy(SUBTITLES / "talk.json", transcript)
    ffmpeg(
        "-f",
        "lavfi",
        "-i",
        "anoisesrc=d=9.5:r=44100:seed=1",
        "-ac",
        "2",
        "-metadata",
        "artist=Zoë Smith",
        audio,
    )
    originals = transcript.read_bytes(), audio.read_bytes()
    result = earful(
        "redact",
        transcript,
        "--terms",
        "zoë smith,Smith",
        "--audio",
        audio,
        "-o",
        "out",
        "-f",
        "json,srt",
        "--no-listening",
        *beep,
    )
    assert "can miss things" in result.err
    assert "Zoë Smith" in result.out
    assert originals == (transcript.read_bytes(), audio.read_bytes())
    written = {path.suffix: path for path in (earful.folder / "out").iterdir()}
    assert written.keys() == {".json", ".srt", ".wav", ".tsv"}
    for path in written.values():
        assert not any(
            word.encode() in (path.name.encode() + path.read_bytes()).lower()
            for word in ("smith", "zoë", "/zoe")
        )
    assert (
        json.loads(written[".json"].read_text())["text"]
        == "Hello, [REDACTED]'s here. Ask for Ms [REDACTED]."
    )
    assert next(srt.parse(written[".srt"].read_text())).content == "Hello, [REDACTED]'s here."

    (form, before), (new_form, after) = frames(audio), frames(written[".wav"])
    assert new_form == form
    # "for Ms Smith." was typed over a word from 7 to 8 s, and "Smith." has the last 7/14 of that.
    edges = [round(seconds * 44100) * 2 for seconds in (1.15, 2.85, 7.15, 8.75)]
    for start, end in ((0, edges[0]), edges[1:3], (edges[3], None)):
        assert after[start:end] == before[start:end]
    for start, end in (edges[:2], edges[2:]):
        assert max(after[start:end]) == (pytest.approx(3277, abs=2) if beep else 0)
        assert (
            after[start + 882 : end - 1764] == after[start + 1764 : end - 882]
        )  # Ten turns of the tone.


def test_a_recording_of_another_length_is_refused_even_on_trust(earful):
    redact = ("redact", SUBTITLES / "talk.json", "--terms", "Hello,absent", "-o", "out")
    result = earful(*redact, "--audio", MODELS.parent / "clip.wav", "--no-listening")
    assert (result.status, "does not fit" in result.err) == (1, True)
    assert '"absent" is not in' in result.err
    assert not list((earful.folder / "out").iterdir())


@pytest.mark.published
def test_a_name_ends_with_its_heading(earful, published):
    published("bert-ner")
    (earful.folder / "a.txt").write_text(
        "Interview with Ann Lee\n\nPeter Hall asked the questions."
    )
    found = earful("entities", "a.txt", "--labels", "person", "-f", "json").json()["entities"]
    assert [one["text"] for one in found] == ["Ann Lee", "Peter Hall"]
