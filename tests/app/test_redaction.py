"""Nothing leaks through the text, a file's name, or a file left in the folder."""

import json
import os
import shutil
import wave
from array import array

import pytest
from program import CLIP, MODELS, SAMPLE, TINY, ffmpeg, files_in

SUBTITLES = MODELS.parent / "subtitles"


def test_an_interjection_hides_neither_a_term_nor_a_number(earful):
    turns = ["Ann: I am at Blue", "Bob: Mhm.", "Ann: Harbour, on 555", "Bob: Yes.", "Ann: 0123."]
    cues = [f"00:0{i}.000 --> 00:0{i + 1}.000\n{turn}\n\n" for i, turn in enumerate(turns)]
    (earful.folder / "a.vtt").write_text("WEBVTT\n\n" + "".join(cues))
    result = earful("redact", "a.vtt", "--terms", "blue harbour", "-f", "txt", "-o", "o")
    assert "are now numbers: Ann, Bob" in result.err
    assert (earful.folder / "o/a.txt").read_text().split("\n\n") == [
        "Speaker 1: I am at [REDACTED]",
        "Speaker 2: Mhm.",
        "Speaker 1: [REDACTED], on [PHONE]",
        "Speaker 2: Yes.",
        "Speaker 1: [PHONE].\n",
    ]


def test_a_less_redacted_attempt_does_not_stay_in_the_folder(earful):
    shutil.copy(SUBTITLES / "talk.json", earful.folder / "Smith.json")
    audio = ("--audio", SAMPLE, "--no-listening")
    out = earful.folder / "out"
    earful("redact", "Smith.json", "--terms", "Hello", "-o", "out", *audio)
    earful("redact", "Smith.json", "--terms", "Hello", "-o", "out", "-f", "srt")
    assert sorted(files_in(out)) == ["Smith.json", "Smith.review.tsv", "Smith.srt", "Smith.wav"]

    for terms in ("Smith", "Smith,Zoë"):
        assert earful("redact", "Smith.json", "--terms", terms, "-o", "out").status == 0
        left = files_in(out)
        assert [name[:9] for name in left] == ["redacted-"] * 2
    assert not any(word in data for data in left.values() for word in (b"Smith", b"Zo"))


@pytest.mark.parametrize("name", ["talk.vtt", "renamed.srt"])
def test_an_earlier_redaction_of_the_same_talk_is_not_left_to_be_shared(earful, name):
    earful("redact", SUBTITLES / "talk.srt", "--terms", "Köln", "-o", "out")
    shutil.copy(SUBTITLES / "talk.srt", earful.folder / name)
    earful("redact", name, "--terms", "Zoë", "-o", "out").assert_one_error(1, "out/talk.*")
    (earful.folder / name).write_text((SUBTITLES / "talk.srt").read_text().replace("Zoë", "P1"))
    earful("redact", name, "--terms", "Köln", "-o", "out").assert_one_error(1, "out/talk.*")
    for form in ("json", "txt", "tsv"):
        same = earful("redact", SUBTITLES / "talk.vtt", "--terms", "Köln", "-f", form, "-o", "out")
        assert same.status == 0, same.err
    assert earful("redact", SUBTITLES / "talk.srt", "--terms", "Köln", "-o", "out").status == 0
    (earful.folder / "other.txt").write_text("Another Zoë said something else entirely.")
    assert earful("redact", "other.txt", "--terms", "Zoë", "-o", "out").status == 0


def test_a_renamed_result_is_not_left_to_be_shared(earful):
    shutil.copy(SUBTITLES / "talk.srt", earful.folder)
    earful("redact", "talk.srt", "--terms", "Köln", "-o", "out")
    (earful.folder / "out/talk.srt").rename(earful.folder / "out/first.srt")
    again = earful("redact", "talk.srt", "--terms", "Köln,Zoë", "-o", "out")
    again.assert_one_error(1, "out/first.*")


def test_renamed_audio_and_copies_in_subfolders_are_not_left_to_be_shared(earful):
    out = earful.folder / "out"
    audio = ("--audio", SAMPLE, "--no-listening")
    earful("export", SUBTITLES / "talk.json", "-f", "json", "-o", ".")
    redact = ("redact", "talk.json", *audio, "-o", "out")
    earful(*redact, "--terms", "Hello")
    (out / "talk.wav").rename(out / "first.wav")
    earful(*redact, "--terms", "Hello,Zoë").assert_one_error(1, "out/first.wav")
    ffmpeg("-i", out / "first.wav", "-t", "1", out / "part.wav", out / "talk.m4a")
    (out / "first.wav").unlink()
    earful(*redact, "--terms", "Hello,Zoë").assert_one_error(1, "out/talk.m4a")
    (out / "talk.m4a").unlink()
    assert "out/part.wav is not known" in earful(*redact, "--terms", "Hello").err
    (out / "part.wav").unlink()
    earful("export", out / "talk.json", "-f", "txt", "-o", "out/texts")
    earful(*redact, "--terms", "Hello,Zoë").assert_one_error(1, "out/texts/talk.*")
    (out / "texts/talk.txt").rename(out / "talk.txt~")
    earful(*redact, "--terms", "Hello,Zoë").assert_one_error(1, "out/talk.txt~")


def test_an_original_in_the_folder_and_a_part_of_a_term_get_warnings(earful):
    (earful.folder / "a.md").write_text("Diane Whitlock came. Ms. Whitlock left.")
    told = earful("redact", "a.md", "--terms", "Diane Whitlock", "-o", ".").err
    assert ("a.md is an original" in told, '"Whitlock" stays' in told) == (True, True)


def test_a_word_removed_by_hand_from_one_result_is_not_written_to_another(earful):
    shutil.copy(SUBTITLES / "talk.srt", earful.folder)
    redact = ("redact", "talk.srt", "-o", "out", "--terms")
    earful(*redact, "Köln")
    result = earful.folder / "out/talk.srt"
    result.write_text(result.read_text().replace("Zoë", "[PERSON]"))
    earful(*redact, "Köln", "-f", "txt").assert_one_error(1, "(Zoë)")
    assert earful(*redact, "Köln,Zoë", "-f", "txt").status == 0
    assert not any(b"Zo" in data for data in files_in(earful.folder / "out").values())


@pytest.mark.published
def test_the_labels_of_a_plain_text_are_speakers(earful, published):
    published("bert-ner")
    turns = "[00:01] mbrown: It is late.\nQuestion: Is mbrown in?\n[00:09] mbrown: Good question.\n"
    (earful.folder / "a.txt").write_text(turns)
    assert earful("redact", "a.txt", "--labels", "person", "-o", "out").status == 0
    assert (earful.folder / "out/a.txt").read_text() == turns.replace("mbrown", "[PERSON 1]")


def test_an_edited_result_is_kept_but_never_beside_a_redaction_that_it_undoes(earful):
    (earful.folder / "a.txt").write_text("Ann met Bob.")
    result = earful.folder / "out/a.txt"
    earful("redact", "a.txt", "--terms", "Ann", "-o", "out")
    result.write_text("Somebody met Bob.")
    earful("redact", "a.txt", "--terms", "Ann,Bob", "-o", "out").assert_one_error(1, "out/a.txt")
    assert result.read_text() == "Somebody met Bob."

    assert "left as it is" in earful("redact", "a.txt", "--terms", "Ann", "-o", "out").err
    assert result.read_text() == "Somebody met Bob."
    assert "a.txt.bak" in earful("redact", "a.txt", "--terms", "Ann,Cy", "-o", "out").err
    assert result.with_suffix(".txt.bak").read_text() == "Somebody met Bob."
    assert result.read_text() == "[REDACTED] met Bob."
    earful("redact", "a.txt", "--terms", "Bob", "-o", "out").assert_one_error(1, "out/a.txt.bak")
    earful("redact", "a.txt", "--terms", "Ann", "-o", ".").assert_one_error(2, "original")


def test_the_results_of_a_pipe_are_private(earful):
    earful("redact", "-", "--terms", "Ann", "-o", "out", data=b"Ann met Bob.", umask=0o022)
    assert [path.stat().st_mode & 0o777 for path in earful.folder.glob("out/*.*")] == [0o600] * 2


@pytest.mark.parametrize(("mode", "expected"), [(0o600, 0o600), (0o440, 0o640), (0o444, 0o644)])
def test_no_result_is_more_readable_than_its_source(earful, mode, expected):
    source = shutil.copy(SAMPLE, earful.folder)
    os.chmod(source, mode)
    out = earful.folder / "out"
    model = ("-m", TINY, "--vad", "builtin", "-l", "en")
    plots = ("--plot", "out/a.svg", "--probabilities", "out/a.tsv")
    redact = ("redact", SUBTITLES / "talk.json", "--terms", "Zoë", "--no-listening")
    for command in (
        ("transcribe", source, *model, "-f", "json,srt", "-o", "out/t"),
        ("export", "out/t/sample.json", "-f", "txt", "-o", "out/e"),
        ("vad", source, "--vad", "builtin", "--clips", "--trim", *plots, "-o", "out"),
        ("redact", "out/t/sample.json", "--labels", "phone", "-o", "out/r"),
        (*redact, "--audio", source, "-o", "out/r"),
        ("live", "-", *model, "--save", "out/live"),
    ):
        with open(source, "rb") as audio:
            result = earful(*command, stdin=audio, umask=0o022)
        assert result.status == 0, result.err
    os.chmod(clip := shutil.copy(CLIP, earful.folder), mode)
    assert earful("encode", clip, "-m", TINY, "-o", "out/tensors", umask=0o022).status == 0

    written = [path for path in out.rglob("*") if path.is_file() and path.suffix != ".wrote"]
    assert len(written) > 20
    assert {path.name for path in written if path.stat().st_mode & 0o777 != expected} == set()


def test_a_name_goes_from_web_addresses_and_hashtags(earful):
    text = "Sheila granted it: sheilagrantphoto.com, x.org/grantees and #teamsheila."
    (earful.folder / "a.txt").write_text(text)
    earful("redact", "a.txt", "--terms", "Sheila,Grant", "-o", "out")
    left = (earful.folder / "out/a.txt").read_text().replace("[REDACTED]", "_")
    assert left == "_ granted it: _.com, x.org/_ and #_."


@pytest.mark.parametrize(
    ("text", "terms", "left"),
    [
        ("Lukasz, YILDIZ, STRAUSS, ΝΙΚΟΣ.", "Łukasz,Yıldız,Strauß,Νίκος", "_, _, _, _."),
        ("Søren, Kaʻiulani and Griﬃn.", "Soren,Kaiulani,Griffin", "_, _ and _."),
        ("DianeMiller, JDiane, McDonald", "Diane,Donald", "_Miller, J_, McDonald"),
        ("dianemiller85 or DIANEMILLER", "Diane,Miller", "_85 or _"),
        ("www.tomfoxphoto.com, #teamtom, atom", "Tom", "www._.com, #_, atom"),
        ("acmecorp.com, acmecorp, acmelaw dot com", "Acme", "_.com, _, _ dot com"),
        ("x.org/Jos%C3%A9_G, x.org/Bo%20Lee.pdf", "José,Bo Lee", "x.org/_, x.org/_.pdf"),
        ("Ren&eacute;e, Ren&#233;e, R&amp;D", "Renée", "_, _, R&amp;D"),
        ("[0:01] at blue\n[0:04] harbour.", "blue harbour", "[0:01] at _\n[0:04] _."),
        ("0:01\nx on 555 123\n0:04\n4567.", "x", "0:01\n_ on [PHONE]\n0:04\n[PHONE]."),
        ("x at cd\n0:04\ndot com", "y", "[EMAIL]\n0:04\n[EMAIL]"),
        ("555 01\n0:08\n0 4477", "y", "[PHONE]\n0:08\n[PHONE]"),
        ("blue\n[0:04](http://a.be/?t=4) bay", "blue bay", "_\n[0:04](http://a.be/?t=4) _"),
        ("Blue<br>Harbor, <b>blue</b>&nbsp;harbor", "blue harbor", "_<br>_, <b>_</b>&nbsp;_"),
        ("Diaaane! Aaaannnna, sooo", "Diane,Anna", "_! _, sooo"),
        ("Dia(h)ne, Dia- Diane, a- Diane", "Diane", "_, _, a- _"),
        ("blue #00:01:03-4#\nbay", "blue bay", "_ #00:01:03-4#\n_"),
        ("1\t9\tblue\n9\t20\tbay", "blue bay", "1\t9\t_\n9\t20\t_"),
        (
            "blue\n00:00:04:10 - 00:00:08:00\nUnknown\nbay",
            "blue bay",
            "_\n00:00:04:10 - 00:00:08:00\nUnknown\n_",
        ),
        ("blue, uh, harbour or blue (laughs) harbour", "blue harbour", "_, uh, _ or _ (laughs) _"),
        ("- At blue\n- Where?\n- harbour.\n- Oh.", "blue harbour", "- At _\n- Where?\n- _.\n- Oh."),
        ("Q: At blue\nA: Where?\nQ: harbour.", "blue harbour", "Q: At _\nA: Where?\nQ: _."),
    ],
)
def test_spelling_and_asides_do_not_hide_a_term(earful, text, terms, left):
    (earful.folder / "a.txt").write_text(text)
    assert "now numbers" not in earful("redact", "a.txt", "--terms", terms, "-o", "out").err
    assert (earful.folder / "out/a.txt").read_text().replace("[REDACTED]", "_") == left


@pytest.mark.parametrize(
    "layout",
    ["{} (00:00:01): Yes.", "{} [1:02]: Yes.", "{} 1:02: Yes.", "{}:\nYes.", "{}  0:03\nYes."],
)
@pytest.mark.published
def test_a_label_with_a_time_or_on_its_own_line_is_a_speaker(earful, published, layout):
    published("bert-ner")
    (earful.folder / "a.txt").write_text(
        "\n".join(map(layout.format, ["Precious", "blessing"] * 2))
    )
    earful("redact", "a.txt", "--labels", "person", "-o", "out")
    assert (earful.folder / "out/a.txt").read_text().count("[PERSON ") == 4


def test_a_result_is_not_redacted_again_beside_its_review(earful):
    (earful.folder / "a.txt").write_text("I met Diane and Sheila today.")
    earful("redact", "a.txt", "--terms", "Diane", "-o", "out")
    again = earful("redact", "out/a.txt", "--terms", "Sheila", "-o", "out")
    assert (again.status, "out/a.txt is an earlier result" in again.err) == (1, True)


def test_a_sentence_typed_above_a_cues_times_gets_a_warning(earful):
    (earful.folder / "a.vtt").write_text("WEBVTT\n\nI added this.\n00:01.000 --> 00:03.000\nHello")
    assert "line 3 stands above a cue's times" in earful("export", "a.vtt").err


def test_a_short_cue_keeps_its_end_from_subtitles_to_subtitles(earful):
    cues = "1\n00:00:06,600 --> 00:00:06,900\nHello?\n\n2\n00:00:12,500 --> 00:00:14,200\nYes.\n"
    (earful.folder / "a.srt").write_text(cues)
    assert earful("export", "a.srt", "-f", "srt").out.strip() == cues.strip()


def test_a_note_typed_into_webvtt_stays(earful):
    (earful.folder / "a.vtt").write_text(
        "WEBVTT\n\n00:01.000 --> 00:03.000\n"
        "I <inaudible> <I think> <i>it</i>, <S>, <Ruby> <B> <I> so</I>."
    )
    assert earful("export", "a.vtt").out == "I <inaudible> <I think> it, <S>, <Ruby> <B> so.\n"


def test_a_name_goes_from_fields_that_are_not_the_text(earful):
    segment = {"start": 0, "end": 1, "text": "Diane came.", "language": "Diane's own"}
    gaps = [{"start": 1, "end": 2, "reason": reason} for reason in ("Diane coughs", "noise")]
    (earful.folder / "a.json").write_text(json.dumps({"segments": [segment], "gaps": gaps}))
    earful("redact", "a.json", "--terms", "Diane", "-o", "out")
    left = (earful.folder / "out/a.json").read_text()
    assert ("Diane" in left, "noise" in left) == (False, True)


def test_another_talk_in_the_folder_that_holds_the_name_is_named(earful):
    (earful.folder / "a.txt").write_text("We asked Sheila about the budget, and Bob agreed.")
    (earful.folder / "b.txt").write_text("Sheila lives in Texas now.")
    earful("redact", "a.txt", "--terms", "Bob", "-o", "out")
    result = earful("redact", "b.txt", "--terms", "Sheila", "-o", "out")
    assert "out/a.txt is of another input" in result.err


@pytest.mark.parametrize(
    "layout", ["{}  0:0{}\n{}\n\n", "{} (00:0{}): {}\n", "00:00:0{1} {0}\n{2}\n"]
)
def test_a_term_and_a_number_go_across_turns_that_have_times(earful, layout):
    turns = ["At the women's", "Right.", "shelter. Call 555", "Uh-huh.", "867 5309."]
    text = "".join(
        layout.format(("Ann Lee", "Speaker 2")[i % 2], i, said) for i, said in enumerate(turns)
    )
    (earful.folder / "a.txt").write_text(text)
    result = earful("redact", "a.txt", "--terms", "women's shelter", "-o", "out")
    left = (earful.folder / "out/a.txt").read_text()
    assert [word for word in ("women", "shelter", "555", "5309", "Right") if word in left] == [
        "Right"
    ]
    assert "not in the transcript" not in result.err


@pytest.mark.parametrize("between", ["", "\n"])
def test_the_spoken_times_of_a_copied_youtube_transcript_hide_no_name(earful, between):
    lines = [("0:01", "1 second", "sue met mary"), ("1:04", "1 minute, 4 seconds", "jane today")]
    (earful.folder / "a.txt").write_text("\n".join(map(between.join, lines)))
    earful("redact", "a.txt", "--terms", "Mary Jane,Sue", "-o", "out")
    assert (earful.folder / "out/a.txt").read_text().count("[REDACTED]") == 3


@pytest.mark.parametrize(
    ("stem", "stays"), [("LiInterview", False), ("DrLi", False), ("List", True)]
)
def test_a_short_name_that_a_capital_joins_leaves_the_file_name(earful, stem, stays):
    (earful.folder / f"{stem}.txt").write_text("I spoke with Wei Li yesterday.")
    assert earful("redact", f"{stem}.txt", "--terms", "Li", "-o", "out").status == 0
    assert (earful.folder / f"out/{stem}.txt").exists() == stays


def test_an_earlier_redactions_marks_are_silenced_without_listening(earful):
    segments = [{"start": 1, "end": 2, "text": "[PERSON]"}, {"start": 5, "end": 6, "text": "Hello"}]
    (earful.folder / "a.json").write_text(json.dumps({"segments": segments}))
    earful("redact", "a.json", "--terms", "Hello", "--audio", SAMPLE, "--no-listening", "-o", "out")
    with wave.open(str(earful.folder / "out/a.wav")) as sound:
        rate, samples = sound.getframerate(), array("h", sound.readframes(10**7))
    assert (any(samples[rate : 2 * rate]), any(samples[3 * rate : 4 * rate])) == (False, True)


def test_a_name_in_the_file_name_of_another_result_gets_a_warning(earful):
    (earful.folder / "Sheila_talk.txt").write_text("Hello there, Diane.")
    (earful.folder / "b.txt").write_text("Diane met Sheila today.")
    earful("redact", "Sheila_talk.txt", "--terms", "Diane", "-o", "out")
    second = earful("redact", "b.txt", "--terms", "Diane,Sheila", "-o", "out")
    assert "Sheila_talk.txt is of another input" in second.err


def test_a_common_word_that_is_a_name_and_was_removed_by_hand_is_not_written_again(earful):
    (earful.folder / "a.txt").write_text("Ann met Will there, and he will come.")
    earful("redact", "a.txt", "--terms", "Ann", "-o", "out")
    (earful.folder / "out/a.txt").write_text("[REDACTED] met him there, and he will come.")
    earful("redact", "a.txt", "--terms", "Ann", "-o", "out").assert_one_error(1, "(Will)")


def test_a_private_folder_and_a_private_list_keep_results_private(earful):
    def mode_of(source, *options, folder):
        done = earful("export", source, *options, "-f", "txt", "-o", folder, umask=0o022)
        assert done.status == 0, done.err
        return (earful.folder / folder / "a.txt").stat().st_mode & 0o777

    for folder, mode in (("open", 0o755), ("group", 0o750), ("own", 0o700)):
        (earful.folder / folder).mkdir()
        (earful.folder / folder).chmod(mode)
        (earful.folder / folder / "a.srt").write_text("1\n00:00:01,000 --> 00:00:02,000\nHi Ann\n")
        (earful.folder / folder / "a.srt").chmod(0o644)
    assert mode_of("open/a.srt", folder="from-open") == 0o644
    assert mode_of("group/a.srt", folder="from-group") == 0o640
    assert mode_of("own/a.srt", folder="own-outside") == 0o600
    assert mode_of("own/a.srt", folder="own/inside") == 0o644
    (earful.folder / "list.txt").write_text("Ann -> Secret")
    (earful.folder / "list.txt").chmod(0o600)
    assert mode_of("open/a.srt", "--replace", "list.txt", folder="replaced") == 0o600


def test_a_term_that_goes_in_another_spelling_is_not_said_to_be_absent(earful):
    (earful.folder / "a.txt").write_text("Ask Mueller.")
    assert "is not in" not in earful("redact", "a.txt", "--terms", "Müller", "-o", "out").err
    assert (earful.folder / "out/a.txt").read_text() == "Ask [REDACTED]."
