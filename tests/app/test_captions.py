"""Other programs' subtitles and JSON give what was said, once, and who said it."""

import itertools
import json

import pytest


def read(earful, content, name="a.vtt"):
    (earful.folder / name).write_text(content)
    segments = earful("export", name, "-f", "json").json()["segments"]
    return [(segment["speaker"], segment["text"]) for segment in segments]


def cues(*texts, numbered=False):
    """Each lasts a second."""
    return "".join(
        (f"{i + 1}\n" if numbered else "")
        + f"00:00:{i:02},000 --> 00:00:{i + 1:02},000\n{text}\n\n"
        for i, text in enumerate(texts)
    )


@pytest.mark.parametrize(
    "texts",
    [
        ("one two", "one two\nthree", "three\nfour five", "four five\nsix"),
        ("one", "one\ntwo", "one\ntwo\nthree", "two\nthree\nfour five six"),
        ("one", "one two", "one two three", "four", "four five six"),
        ("<u>one</u> two", "one <u>two</u>", "<u>three</u> four", "three <u>four</u>", "five six"),
    ],
    ids=["two lines", "three lines", "growing", "highlighted"],
)
def test_rolling_captions_give_each_word_once(earful, texts):
    found = read(earful, cues(*texts, numbered=True), "a.srt")
    assert " ".join(text for _, text in found) == "one two three four five six"


def test_what_is_really_said_twice_stays(earful):
    texts = ("No.", "No.", "No.", "Go", "Go away.")
    assert [text for _, text in read(earful, cues(*texts), "a.srt")] == list(texts)


def test_colour_codes_do_not_stick_to_words(earful):
    assert read(earful, cues("\x1b[38;5;71mHello\x1b[0m"), "a.srt") == [(None, "Hello")]


def test_a_youtube_cue_may_be_only_a_number(earful):
    content = (
        "WEBVTT\n\n00:01.000 --> 00:02.000\n \n1984\n\n00:02.000 --> 00:02.010\n1984\n \n\n"
        "00:02.010 --> 00:03.000\n1984\nwas<00:02.500><c> cold</c>\n"
    )
    assert read(earful, content) == [(None, "1984"), (None, "was cold")]


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        (
            ("Dr. A. Ng, PhD (she/her): Note: hi", "+1 555 0123: Hello\nall", "and so on"),
            [
                ("Dr. A. Ng, PhD (she/her)", "Note: hi"),
                ("+1 555 0123", "Hello all"),
                (None, "and so on"),
            ],
        ),
        (
            ("- ANN: Hi.\n- BOB: Hi.", "The rule is this: go.", "At 10:30.", "[SPEAKER_01]: So"),
            [
                ("ANN", "Hi."),
                ("BOB", "Hi."),
                (None, "The rule is this: go."),
                (None, "At 10:30."),
                ("SPEAKER_01", "So"),
            ],
        ),
        (
            ("<v Ann>Hi.</v> <v.loud Bob &amp; Co>Hi,\nall.", "- <v Ann>So?</v>\nWell."),
            [("Ann", "Hi."), ("Bob & Co", "Hi, all."), ("Ann", "So?"), (None, "Well.")],
        ),
        (
            ("- jsmith: So. >> WREN: Yes.", "Well.", "Well?"),
            [("jsmith", "So."), ("WREN", "Yes."), (None, "Well."), (None, "Well?")],
        ),
    ],
    ids=["meeting", "broadcast", "voices", "turns"],
)
def test_speakers_are_told_apart(earful, texts, expected):
    assert read(earful, "WEBVTT\n\n" + cues(*texts)) == expected


@pytest.mark.parametrize("start", ["\ufeff", "", "\ufeffWEBVTT\n\n", "WEBVTT\n\n"])
@pytest.mark.parametrize("cut", [0, 1])
def test_joined_files_keep_their_order_and_leave_nothing_behind(earful, start, cut):
    first, second = (start + cues(*texts, numbered=True) for texts in ("abc", "de"))
    found = read(earful, first[: len(first) - cut] + second, "a.srt")
    assert [text for _, text in found] == list("abcde")


@pytest.mark.parametrize("content", ["", "\ufeff\n", "WEBVTT\n\n", cues("<i></i>")])
def test_empty_subtitles_are_refused(earful, content):
    (earful.folder / "a.srt").write_text(content)
    earful("redact", "a.srt", "--terms", "x", "-o", "out").assert_one_error(1, "a.srt is empty")


@pytest.mark.parametrize("has_segments", [True, False])
def test_the_words_of_openais_api_are_timed_and_its_language_is_a_code(earful, has_segments):
    timed = [{"word": word, "start": i, "end": i + 1} for i, word in enumerate(["Hi", "Ann", "Go"])]
    segments = [{"start": 0, "end": 2, "text": " Hi, Ann."}, {"start": 2, "end": 3, "text": " Go!"}]
    document = {"language": "english", "text": "Hi, Ann. Go!", "words": timed}
    if has_segments:
        document["segments"] = segments
    result = earful("export", "-", "-f", "json", data=json.dumps(document).encode())
    found = [(w["word"], w["start"]) for s in result.json()["segments"] for w in s["words"]]
    assert found == [(" Hi,", 0), (" Ann.", 1), (" Go!", 2)]
    assert (result.json()["language"], result.err) == ("en", "")


@pytest.mark.parametrize(
    ("name", "terms", "expected"),
    [
        (
            "files/youtube.vtt",
            "blue harbour",
            "hello everyone my number is [PHONE] and I work for [REDACTED] in Lisbon",
        ),
        (
            "rolling-captions-1.vtt",
            "ferry",
            "we met at the harbour and the [REDACTED] leaves on Tuesday so call me on [PHONE] "
            "before then",
        ),
        (
            "srt-joined-bom-1.srt",
            "Zoë",
            "We met [REDACTED] Martin at the café. The ferry leaves on Tuesday. "
            "Bring the blue folder.",
        ),
        (
            "files/span.srt",
            "Walker,Lisbon",
            "Hello, this is Renée [REDACTED] from the café. The launch is on Friday in "
            "[REDACTED], and it costs 20 euros. Thanks, [REDACTED]. That’s all.",
        ),
        ("files/whispercpp.json", "Walker", "Hello [REDACTED]."),
        ("files/openai-api.json", "Walker", "Hello Renée [REDACTED]. The launch is Friday."),
        (
            "files/whisperx.json",
            "Walker",
            "Speaker 1: Hello Renée [REDACTED]. The launch is Friday.",
        ),
        (
            "files/whisperx-untimed.json",
            "Friday",
            "Speaker 1: Hello Renée Walker. The launch is [REDACTED].",
        ),
    ],
)
def test_the_shared_files_are_redacted(earful, shared, name, terms, expected):
    path = shared / "data/faults" / name
    assert earful("redact", path, "--terms", terms, "-f", "txt", "-o", "out").status == 0
    assert (earful.folder / "out" / f"{path.stem}.txt").read_text().split() == expected.split()


@pytest.mark.published
@pytest.mark.parametrize(
    ("name", "numbers"), [("zoom", [1, 2, 3, 4, 5]), ("two-voices", [1, 2, 2, 1])]
)
def test_the_shared_speakers_are_numbered(earful, shared, published, name, numbers):
    published("bert-ner")
    path = shared / f"data/faults/files/{name}.vtt"
    assert earful("redact", path, "--labels", "person", "-f", "json", "-o", "out").status == 0
    text = (earful.folder / f"out/{name}.json").read_text()
    assert [s["speaker"] for s in json.loads(text)["segments"]] == [f"Speaker {n}" for n in numbers]
    for secret in ("walker", "jsmith", "priya", "baker", "hope", "stone", "anna"):
        assert secret not in text.lower()


def test_words_that_were_cut_into_tokens_are_joined(earful):
    tokens = (" I", " met", " Si", "ob", "han", ".")
    wanted = [(None, "I"), (None, "met"), (None, "Siobhan.")]
    assert read(earful, cues(*tokens, numbered=True), "a.srt") == wanted
    pieces = [
        {"offsets": {"from": 200 * i, "to": 200 * i + 200}, "text": text}
        for i, text in enumerate(tokens)
    ]
    assert read(earful, json.dumps({"transcription": pieces}), "a.json") == wanted
    edited = (" I went to the", "store and", " came back.")
    assert len(read(earful, cues(*edited, numbered=True), "a.srt")) == 3


@pytest.mark.parametrize("name", ["iPhone de maria", "juan carlos perez", "maria de la cruz"])
def test_a_name_needs_no_capitals_where_labels_are_usual(earful, name):
    found = read(earful, cues("Ann: Yes.", "Bo: No.", f"{name}: Well.", numbered=True))
    assert found[-1] == (name, "Well.")


def test_a_direction_in_a_label_is_text_and_a_name_in_one_is_not(earful):
    texts = ("Ann: Hi.", "Ann [laughing]: No.", "Ann (Rose Quill): Yes.")
    assert read(earful, cues(*texts), "a.srt") == [
        ("Ann", "Hi."),
        ("Ann", "[laughing] No."),
        ("Ann (Rose Quill)", "Yes."),
    ]


@pytest.mark.parametrize("name", ["Diane", "Anna"])
def test_a_correction_of_one_copy_of_a_rolling_line_is_pointed_out(earful, name):
    lines = ["good morning", "this is Diane here", "how are you", "very well thanks", "goodbye"]
    texts = [f"{first}\n{second}" for first, second in itertools.pairwise(lines)]
    timed = [f"00:0{i}.000 --> 00:0{i + 1}.000\n{text}\n" for i, text in enumerate(texts)]
    (earful.folder / "a.vtt").write_text("\n".join(["WEBVTT\n", *timed]).replace("Diane", name, 1))
    assert ("again with other words at 0:01" in earful("export", "a.vtt").err) == (name == "Anna")
