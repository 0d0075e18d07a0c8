"""An edit is followed, kept or pointed out, whichever file it was made in."""

import json
import os
import re
import shutil

import pytest
from edited_talks import save, with_words
from program import MODELS, SAMPLE, ffmpeg


@pytest.mark.parametrize("kind", ["json", "txt"])
def test_a_sessions_events_point_to_its_corrected_files(earful, kind):
    commit = {"type": "commit", "text": " I am Diane.", "start": 1, "end": 2}
    (earful.folder / "q.jsonl").write_text(json.dumps(commit) + "\n")
    text = earful("export", "q.jsonl", "-f", kind).out
    (earful.folder / f"q.{kind}").write_text(text)
    assert earful("export", "q.jsonl").err == ""
    (earful.folder / f"q.{kind}").write_text(text.replace("Diane", "Mary"))
    assert f"q.{kind} differs from" in earful("export", "q.jsonl").err


@pytest.mark.parametrize("kind", ["srt", "txt", "md", "timed.txt", "tsv"])
@pytest.mark.parametrize("word", ["Diane", "Okafor"])
def test_a_correction_in_another_format_is_pointed_out_however_old(earful, kind, word):
    name = save(earful, "a.json", (1, 3, "Um, Diane paid twenty five dollars.", "Okafor"))
    earful("export", name, "-f", kind, "--style", "clean", "-o", ".")
    assert earful("export", name).err == ""
    path = earful.folder / f"a.{kind}"
    path.write_text(path.read_text().replace(word, "Anna"))
    os.utime(path, (1, 1))
    done = earful("redact", name, "--terms", "paid", "-o", "out")
    assert f'a.{kind} differs from a.json, as at "{word}"' in done.err


def test_other_files_in_the_output_folder_are_compared_whoever_wrote_them(earful):
    export = ("export", save(earful, "a.json", (1, 3, "Diane met Sheila.")), "-o", "out")
    earful(*export, "-f", "srt")
    subtitles = earful.folder / "out/a.srt"
    subtitles.write_text(subtitles.read_text().replace("Sheila", "Beth"))
    done = earful(*export, "-f", "vtt", "--replace", "Diane -> Mary")
    assert 'a.srt differs from a.json, as at "Sheila"' in done.err
    assert "a.srt still holds a name" in done.err


@pytest.mark.published
def test_the_result_of_a_piped_text_is_kept_and_an_outdated_one_is_not(earful, default_model):
    text = earful("transcribe", SAMPLE).out
    align = ("align", SAMPLE, "-f", "txt", "-o", "out")
    earful(*align, "-", data=text.replace("short", "little").encode())
    for word in ("brief", "short"):
        (earful.folder / "a.txt").write_text(text.replace("short", word))
        earful(*align, "a.txt")
    (backup,) = earful.folder.glob("out/*.bak*")
    assert "little recording" in backup.read_text()


@pytest.mark.published
def test_aligned_corrections_are_kept_when_a_name_is_replaced(earful, default_model):
    earful("transcribe", SAMPLE, "-f", "json,txt", "-o", "out")
    text = (earful.folder / "out/sample.txt").read_text()
    (earful.folder / "a.txt").write_text(text.replace("short", "brief"))
    earful("align", SAMPLE, "a.txt", "-f", "srt", "-o", "out")
    earful("export", "out/sample.json", "--replace", "Everything -> Ann", "-f", "srt", "-o", "out")
    assert "brief" in (earful.folder / "out/sample.srt.bak").read_text()


def test_an_edit_in_the_wrong_copy_is_shown_to_lose(earful):
    (earful.folder / "a.json").write_text(with_words("I am Diane.", "I am Mary."))
    assert '"Diane." is written and not "Mary."' in earful("export", "a.json").err


def test_a_table_is_refused_with_the_formats_that_can_be_read(earful):
    (earful.folder / "a.tsv").write_text("start\tend\ttext\n0\t1000\tHello.\n")
    earful("redact", "a.tsv", "--terms", "Ann", "-o", "out").assert_one_error(1, "is a table")
    earful("align", SAMPLE, "a.tsv").assert_one_error(1, "is a table")


@pytest.mark.parametrize(
    ("kind", "old", "new"),
    [("txt", "Speaker 1", "Host"), ("srt", ":01,", ":00,"), ("timed.txt", "left.", "left!")],
)
def test_any_edit_of_another_format_is_pointed_out(earful, kind, old, new):
    talk = save(earful, "a.json", (1, 2, "She left.", "Speaker 1"), (3, 4, "Why?", "Speaker 2"))
    earful("export", talk, "-f", f"json,{kind}", "--cue-columns", "20", "-o", "out")
    assert earful("export", "out/a.json").err == ""
    other = earful.folder / f"out/a.{kind}"
    other.write_text(other.read_text().replace(old, new))
    assert "are not used" in earful("export", "out/a.json").err


@pytest.mark.parametrize("kind", ["txt", "srt", "vtt", "md", "timed.txt"])
@pytest.mark.parametrize(
    ("old", "new"),
    [("Speaker 1", "Ann"), ("Speaker 2", "Speaker 1"), ("left.", "left!"), ("She", "She has")],
)
def test_an_edit_of_a_copy_is_pointed_out(earful, kind, old, new):
    turns = [(1, 2, "She left.", "Speaker 1"), (3, 4, "Why?", "Speaker 2")]
    turns += [(5, 6, "To go home.", "Speaker 1"), (7, 8, "家に帰りました。", "Speaker 2")]
    formats = ("-f", "json,txt,srt,vtt,md,timed.txt,docx,html,tsv", "--cue-columns", "20")
    earful("export", save(earful, "a.json", *turns), *formats, "-o", "out")
    (earful.folder / "mail").mkdir()
    for path in (earful.folder / "out").glob("a.*"):
        shutil.copy(path, earful.folder / "mail")
    assert earful("export", "mail/a.json").err == ""
    other = earful.folder / f"mail/a.{kind}"
    other.write_text(other.read_text().replace(old, new))
    assert f"a.{kind} differs" in earful("export", "mail/a.json").err


def test_speakers_named_in_the_json_are_pointed_out_to_a_reader_of_the_document(earful):
    talk = save(earful, "a.json", (1, 2, "She left.", "Speaker 1"), (3, 4, "Why?", "Speaker 2"))
    earful("export", talk, "-f", "json,docx", "-o", "out")
    other = earful.folder / "out/a.json"
    other.write_text(other.read_text().replace("Speaker 1", "Ann"))
    done = earful("redact", "out/a.docx", "--terms", "left", "-o", "share")
    assert 'out/a.json differs from out/a.docx, as at "Ann"' in done.err


@pytest.mark.published
@pytest.mark.parametrize(("title", "is_told"), [("sample", False), ("Quarterly review", True)])
def test_a_markdown_title_that_was_edited_is_not_dropped_in_silence(
    earful, default_model, title, is_told
):
    text = earful("transcribe", SAMPLE, "-f", "md").out
    (earful.folder / "sample.md").write_text(re.sub(r"\A# .*", f"# {title}", text))
    assert (title in earful("align", SAMPLE, "sample.md").err.replace("sample.md", "")) == is_told


def test_segments_that_were_moved_without_their_times_are_pointed_out(earful):
    talk = save(earful, "a.json", (3, 4, "Two."), (1, 2, "One."), version=1)
    assert "order of their times" in earful("export", talk).err


@pytest.mark.parametrize(
    "struck", ["<s>Diane</s>", "<DEL>Dia\nne</DEL>", "~~Diane~~", "D\u0336i\u0336"]
)
def test_a_name_that_is_struck_out_in_subtitles_is_deleted(earful, struck):
    (earful.folder / "a.srt").write_text(f"1\n00:00:01,000 --> 00:00:02,000\nI am {struck} Ann.\n")
    assert earful("export", "a.srt", "-f", "txt").out == "I am Ann.\n"


def test_a_note_in_markdown_is_no_link(earful):
    notes = "[Ann](her sister), [inaudible](00:12), [Bo](brother)"
    links = '[one](https://a.org/x "A") [two](b.md) [three](#c)'
    (earful.folder / "a.md").write_text(f"{notes} {links} left.")
    earful("redact", "a.md", "--terms", "left", "-o", "out")
    assert (earful.folder / "out/a.txt").read_text() == f"{notes} one two three [REDACTED]."


@pytest.mark.parametrize("blank", ["___", "***", "[...]", "???"])
def test_a_blank_takes_a_names_place(earful, blank):
    text = "Ann came. Ann saw Ann go, Ann."
    talk = save(earful, "a.json", (1, 4, text))
    assert earful("export", talk, "--replace", f"Ann -> {blank}").out.split() == (
        text.replace("Ann", blank).split()
    )


@pytest.mark.published
def test_a_label_above_another_is_not_dropped_in_silence(earful, default_model):
    first, second = earful("transcribe", SAMPLE).out.split(". ")
    (earful.folder / "a.txt").write_text(f"Diane:\nSpeaker 1: {first}.\n\nSpeaker 2: {second}")
    assert '"Diane:", which is not spoken' in earful("align", SAMPLE, "a.txt").err


def test_a_windows_path_in_a_cue_has_no_line_break(earful):
    (earful.folder / "a.srt").write_text(
        "00:00:01,000 --> 00:00:04,000\nNow\\Nsee C:\\Users\\Nancy\n"
    )
    assert earful("export", "a.srt").out == "Now see C:\\Users\\Nancy\n"


@pytest.mark.published
def test_corrections_beside_a_recording_that_is_heard_anew_are_pointed_out(earful, default_model):
    shutil.copy(SAMPLE, earful.folder / "a.flac")
    earful("transcribe", "a.flac", "-f", "json,md", "-o", ".")
    text = earful.folder / "a.md"
    text.write_text(text.read_text().replace("short", "brief"))
    for command in (("dataset", "-o", "set"), ("redact", "--terms", "voice", "-o", "out")):
        assert re.findall(r"\S+ has been edited", earful(*command, "a.flac").err) == [
            "a.md has been edited"
        ]


@pytest.mark.parametrize("ending", ["en.srt", "odt", "rtf"])
def test_corrections_saved_by_another_program_are_pointed_out(earful, ending):
    talk = save(earful, "a.json", (1, 4, "This is Diane, and she is with the others."))
    text = earful("export", talk, "-f", "srt").out
    (earful.folder / f"a.{ending}").write_text(text.replace("Diane", "Mary"))
    (warning,) = earful("export", talk).err.splitlines()
    assert (f"a.{ending} " in warning, "are not used" in warning) == (True, True)


@pytest.mark.parametrize(
    "copy", ["a (corrected).txt", "a2.txt", "aFinal.txt", "a.de-CH.srt", "Copy of a.txt"]
)
def test_a_corrected_copy_with_a_longer_name_is_pointed_out(earful, copy):
    name = save(earful, "a.json", (1, 5, "Diane told us all about her long trip to Texas."))
    text = earful("export", name, "-f", copy.rpartition(".")[2]).out
    (earful.folder / "a-2.txt").write_text("Another talk is about something else altogether.")
    (earful.folder / copy).write_text(text)
    assert earful("export", name).err == ""
    (earful.folder / copy).write_text(text.replace("Diane", "Mary"))
    os.utime(earful.folder / copy, (1, 1))
    assert f'{copy} differs from a.json, as at "Diane"' in earful("export", name).err
    assert earful("redact", copy, "--terms", "Texas", "-o", "out").err.count("differs") == 0


def test_a_sessions_own_text_of_two_who_talk_at_once_is_no_correction(earful):
    said = [(0, " I am", "system"), (1, " Yes,", "microphone"), (3, " still", "system")]
    said += [(4, " here.", "system")]
    commits = [
        {"type": "commit", "text": text, "start": at, "end": at + 1, "speaker": speaker}
        for at, text, speaker in said
    ]
    (earful.folder / "a.jsonl").write_text("".join(json.dumps(one) + "\n" for one in commits))
    (earful.folder / "a.txt").write_text("system: I am still\nmicrophone: Yes,\nsystem: here.\n")
    (earful.folder / "a.json").write_text(earful("export", "a.jsonl", "-f", "json").out)
    assert earful("export", "a.json").err == ""


def test_a_sessions_own_text_is_not_taken_for_a_correction(earful):
    commit = {"type": "commit", "text": " I am here.", "start": 1, "end": 2}
    (earful.folder / "a.jsonl").write_text(json.dumps(commit) + "\n")
    (earful.folder / "a.txt").write_text("I am here.\n")
    assert earful("export", save(earful, "a.json", (1, 2, "I am here.", "Okafor"))).err == ""


@pytest.mark.published
def test_a_corrected_text_beside_a_recording_is_pointed_out(earful, default_model):
    text = "I spoke with Diane about the budget. The weather was fine on the way home."
    ffmpeg("-f", "lavfi", "-i", f"flite=text={text}:voice=slt", earful.folder / "a.wav")
    for name in ("Diane", "Ann"):
        (earful.folder / "a.txt").write_text(text.replace("Diane", name))
        assert ('a.txt lacks a "Diane"' in earful("dataset", "a.wav", "-o", name).err) == (
            name == "Ann"
        )


def test_a_copy_in_a_format_that_is_not_read_is_pointed_out_unless_it_is_of_another_talk(earful):
    for name in ("a (corrected).odt", "a2.odt", "a2.json", "another.odt"):
        (earful.folder / name).write_text("?")
    (warning,) = earful("export", save(earful, "a.json", (1, 3, "I am Diane."))).err.splitlines()
    assert "a (corrected).odt is in a format that is not read" in warning


@pytest.mark.parametrize(("last", "is_told"), [("ane", False), ("ana", True)])
def test_an_edit_of_the_tokens_of_whisper_cpp_is_pointed_out(earful, last, is_told):
    tokens = [{"text": text} for text in ("[_BEG_]", " I", "'m", " Di", last, ".", "[_TT_100]")]
    segment = {"offsets": {"from": 0, "to": 2000}, "text": " I'm Diane.", "tokens": tokens}
    (earful.folder / "a.json").write_text(json.dumps({"transcription": [segment]}))
    done = earful("export", "a.json")
    assert (done.out, '"tokens"' in done.err) == ("I'm Diane.\n", is_told)


@pytest.mark.published
def test_a_question_is_not_answered_past_a_correction_unnoticed(earful, published):
    published("distilbert-squad")
    talk = save(earful, "a.json", (1, 4, "This is Diane, and she is with the others."))
    (earful.folder / "a.txt").write_text(earful("export", talk).out.replace("Diane", "Mary"))
    assert "a.txt differs from a.json" in earful("ask", talk, "-q", "Who is this?").err


def test_a_deletion_is_told_as_one(earful):
    (earful.folder / "a.json").write_text(with_words("Then went home.", "Then Anne went home."))
    assert 'where "Anne" is left out' in earful("export", "a.json").err


@pytest.mark.parametrize("copy", ["top", "segment"])
def test_a_typed_paragraph_break_is_not_dropped_in_silence(earful, copy):
    transcript = json.loads(with_words("Go on. Now.", "Go on. Now."))
    (transcript if copy == "top" else transcript["segments"][0])["text"] = "Go on.\n\nNow."
    (earful.folder / "a.json").write_text(json.dumps(transcript))
    assert "starts no paragraph" in earful("export", "a.json").err


@pytest.mark.published
def test_a_text_that_has_changed_since_it_was_aligned_is_pointed_out(earful, default_model):
    text = earful.folder / "drafts/notes.txt"
    text.parent.mkdir()
    text.write_text(earful("transcribe", SAMPLE).out.replace("short", "(redacted)"))
    align = ("align", SAMPLE, text, "-o", "final")
    earful(*align)
    done = earful("export", "final/sample.json")
    assert ("(redacted)" in done.out, done.err) == (True, "")
    text.write_text(text.read_text().replace("Everything", "Ann"))
    assert "notes.txt has changed since" in earful("export", "final/sample.json").err
    earful(*align)
    assert "has changed" not in earful("export", "final/sample.json").err
    (record,) = earful.folder.glob("state/**/*.aligned.json")
    shutil.copy(MODELS.parent / "formats/aligned-v1.json", record)
    assert "drafts/notes.txt has changed since" in earful("export", "final/sample.json").err


@pytest.mark.published
def test_a_recordings_edited_transcript_is_found_in_its_own_folder(earful, default_model):
    earful("transcribe", SAMPLE, "-f", "json", "-o", "out")
    assert "edited" not in earful("dataset", SAMPLE, "-o", "first").err
    path = earful.folder / "out/sample.json"
    path.write_text(path.read_text().replace("Everything", "Ann"))
    assert "out/sample.json has been edited" in earful("dataset", SAMPLE, "-o", "second").err
    path.parent.rename(earful.folder / "moved")
    (record,) = earful.folder.glob("state/**/*.results.json")
    shutil.copy(MODELS.parent / "formats/results-v1.json", record)
    assert "sample.json has been edited" in earful("redact", SAMPLE, "--terms", "a", "-o", "c").err


@pytest.mark.published
def test_a_heading_that_holds_a_replaced_name_is_pointed_out(earful, default_model):
    shutil.copy(SAMPLE, earful.folder / "Everything.wav")
    command = ("transcribe", "--replace", "Everything -> Ann", "Everything.wav")
    assert "heading" not in earful(*command).err
    assert "the heading Everything.wav holds a name" in earful(*command, SAMPLE).err
