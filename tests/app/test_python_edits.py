"""Reading, editing and saving transcripts with the Python package."""

import json

import pytest
from edited_talks import with_words
from program import MODELS
from scripting import Python

pytestmark = [pytest.mark.unsanitized, pytest.mark.published]


@pytest.fixture
def python(earful, published):
    published("whisper-tiny")
    return Python(earful)


def test_an_aligned_text_keeps_its_paragraphs_and_tells_of_what_is_unspoken(earful, python):
    rows = [{"start": n, "end": n + 1, "text": " Yes.", "paragraph": n == 1} for n in range(3)]
    stored = {"segments": rows, "unspoken": [{"text": "Chapter one", "at": 0}]}
    (earful.folder / "a.json").write_text(json.dumps(stored))
    python("""
        import warnings
        with warnings.catch_warnings(record=True) as told:
            transcript = earful.Transcript.read("a.json")
        assert '"unspoken"' in str(told[0].message)
        transcript.save("b.json")
    """)
    assert earful("export", "b.json").out == "Yes.\n\nYes. Yes.\n"


def test_a_pickle_holds_no_name_that_was_taken_out(earful, python):
    (earful.folder / "Diane.json").write_text(with_words("I met Diane.", "I met Diane.", "Sheila"))
    python("""
        import copy, dataclasses, os, pickle, re
        transcript = earful.Transcript.read("Diane.json")
        assert b"Diane.json" not in pickle.dumps(transcript)
        transcript.source = "Diane.wav"
        transcript.segments[0].text = "I met Mary."
        transcript.segments[0].speaker = "Ann"
        assert copy.deepcopy(transcript) == copy.copy(transcript) == transcript
        assert not re.search("Diane.json|met Diane", repr(dataclasses.asdict(transcript)))
        stored = pickle.dumps(transcript)
        assert (b"Diane" in stored, b"Sheila" in stored) == (False, False)
        assert pickle.loads(stored).words[2].word == " Mary."
        pickle.loads(stored).save("a.txt")
        assert os.stat("a.txt").st_mode & 0o077 == 0
    """)


def test_a_transcript_can_be_edited_saved_and_pickled(earful, python):
    stored = str(MODELS.parent / "formats/transcript-v1-speakers.json")
    python(f"""
        import pickle
        transcript = earful.Transcript.read({stored!r})
        assert pickle.loads(pickle.dumps(transcript)) == transcript
        assert [word.speaker for word in transcript.words] == ["Ann", "Speaker 1"]
        transcript.segments[1].text = "Yes."
        assert transcript.text == "Well? Yes."
        for name in ("a.json", "a.docx", "a.timed.txt"):
            transcript.save(name)
        assert earful.Transcript.read("a.json").words[1].word == " Yes."
        assert "not a transcript format" in error_of(transcript.save, "a.wav")
    """)
    assert (earful.folder / "a.docx").read_bytes().startswith(b"PK")


def test_a_saved_transcript_is_no_more_readable_than_its_origin(python):
    python("""
        import os, shutil
        os.umask(0o022)
        shutil.copy(CLIP, "own.wav")
        os.chmod("own.wav", 0o600)
        with open("own.wav", "rb") as file:
            made = [earful.transcribe(one, **SMALL) for one in ("own.wav", file)]
        made[0].save("own.json")
        made.append(earful.Transcript.read("own.json"))
        os.mkdir("elsewhere")
        os.chdir("elsewhere")
        for number, transcript in enumerate(made):
            transcript.save(f"{number}.txt")
        os.remove("../own.wav")
        made[0].save("3.txt")
        assert [os.stat(f"{n}.txt").st_mode & 0o777 for n in range(4)] == 4 * [0o600]
    """)


def test_an_edited_word_is_written_and_odd_values_are_not_garbled(python):
    python("""
        transcript = earful.transcribe(CLIP, **SMALL)
        transcript.words[1].word = " ZZZ"
        transcript.segments[0].start = numpy.float32(0.125)
        assert transcript.text.split()[1] == "ZZZ" and "ZZZ" in transcript.format("srt")
        assert "TypeError" in error_of(earful.transcribe, CLIP, replace={"is": None}, **SMALL)
        assert "line breaks" in error_of(earful.transcribe, CLIP, replace={"a": "b\\n"}, **SMALL)
        assert "CPU" in error_of(earful.Engine, device="cpu")

        from earful._audio import frames_of
        shapes = [((1, 64), 0), ((2, 64), 0), ((2, 3), 2), ((3, 2), 2), ((1, 2), 2), ((64, 2), 0)]
        laid = [frames_of(numpy.zeros(shape), known).shape for shape, known in shapes]
        assert laid == [(64, 1), (64, 2), (3, 2), (3, 2), (1, 2), (64, 2)]
    """)


def test_a_changed_name_leaves_the_source_and_an_unused_edit_gets_a_warning(python):
    python("""
        import json, warnings
        said = "I am Diane, says Diane."
        words = [{"word": f" {word}", "start": 0, "end": 1} for word in said.split()]
        segment = {"start": 0, "end": 1, "text": said, "words": words}
        stored = {"version": 1, "source": "diane.wav", "text": "Mine.", "segments": [segment]}
        json.dump(stored, open("a.json", "w"))
        with warnings.catch_warnings(record=True) as told:
            warnings.simplefilter("always")
            by_text, by_word = earful.Transcript.read("a.json"), earful.Transcript.read("a.json")
            by_text.segments[0].text = "I am Mary, says Diane."
            assert "diane.wav" in by_text.format("json")
        assert "top-level" in str(told[0].message)
        assert '"Diane" was changed or deleted, but is still' in str(told[2].message)
        by_text.segments[0].text = "I am Mary, says Mary."
        by_word.words[2].word = by_word.words[4].word = " Mary"
        assert "diane" not in (by_text.format("json") + by_word.format("json")).lower()
    """)


def test_edits_of_words_and_other_files_are_followed_or_pointed_out(python):
    stored = str(MODELS.parent / "formats/transcript-v1-speakers.json")
    python(f"""
        import shutil, warnings
        warnings.simplefilter("error", earful.EarfulWarning)
        transcript = earful.Transcript.read(shutil.copy({stored!r}, "a.json"))
        transcript.save("a.txt")
        transcript.words[0].speaker = "Witness"
        assert transcript.format("txt").startswith("Witness: Well?")
        assert not hasattr(transcript.words, "remove")
        transcript.words[0].word, transcript.segments[0].text = " So?", "Now?"
        assert "only the text counts" in error_of(transcript.format, "txt")
        text = open("a.txt").read()
        open("a.txt", "w").write(text.replace("Ann", "Jo"))
        assert "a.txt differs from a.json" in error_of(earful.Transcript.read, "a.json")
    """)


def test_a_replaced_name_leaves_the_source(python):
    python("""
        import shutil, warnings
        warnings.simplefilter("ignore")
        path = shutil.copy(CLIP, "Diane.wav")
        assert earful.transcribe(path, replace={"Diane": "Mary"}, **SMALL).source == ""
        assert earful.transcribe(path, replace={"Ann": "Mary"}, **SMALL).source == path
    """)


def test_a_segment_goes_with_its_last_word_and_a_name_left_as_a_speakers_is_told(python):
    stored = str(MODELS.parent / "formats/transcript-v1-speakers.json")
    python(f"""
        import warnings
        warnings.simplefilter("error", earful.EarfulWarning)
        transcript = earful.Transcript.read({stored!r})
        transcript.segments[1].text = "Yes, Ann."
        transcript.save("a.json")
        transcript = earful.Transcript.read("a.json")
        transcript.segments[1].words.clear()
        assert transcript.text == "Well?"
        assert "still a speaker's name" in error_of(transcript.format, "txt")
    """)


def test_a_segment_follows_the_times_of_its_words(python):
    python("""
        import json, warnings
        warnings.simplefilter("error", earful.EarfulWarning)
        words = [{"word": " Hi", "start": 1, "end": 2}, {"word": " there.", "start": 2, "end": 3}]
        segment = {"start": 1, "end": 3, "text": "Hi there.", "words": words}
        with open("a.json", "w") as file:
            json.dump({"segments": [segment]}, file)
        transcript = earful.Transcript.read("a.json")
        for word in transcript.words:
            word.start, word.end = word.start + 5, word.end + 5
        saved = json.loads(transcript.format("json"))["segments"][0]
        assert (saved["start"], saved["words"][1]["start"], saved["end"]) == (6, 7, 8)
        transcript.segments[0].end = 4
        assert "only its own times count" in error_of(transcript.format, "json")
    """)


def test_saving_tells_of_the_files_around(earful, python):
    (earful.folder / "a.json").write_text(with_words("Diane met Sheila.", "Diane met Sheila."))
    earful("redact", "a.json", "--terms", "Diane", "-f", "json,txt", "-o", "share")
    python("""
        import warnings
        warnings.simplefilter("error", earful.EarfulWarning)
        whole, copy = earful.Transcript.read("a.json"), earful.Transcript.read("share/a.json")
        copy.save("share/a.vtt")
        assert "is not redacted" in error_of(whole.save, "share/a.srt")
        whole.save("b.srt")
        whole.segments[0].text = copy.segments[0].text = "Ann met Jo."
        assert "do not share it whole" in error_of(copy.save, "share/a.json")
        assert "b.srt still holds a name" in error_of(whole.save, "b.txt")
        assert "rename it" in error_of(whole.save, "Sheila.txt")
    """)


def test_saving_tells_of_a_replaced_name_that_comes_back(earful, python):
    (earful.folder / "a.json").write_text(with_words("I met Sheila.", "I met Sheila."))
    earful("export", "a.json", "--replace", "Sheila -> Jo", "-f", "txt", "-o", "out")
    python("""
        import warnings
        warnings.simplefilter("error", earful.EarfulWarning)
        assert "had a name taken out" in error_of(earful.Transcript.read("a.json").save, "out/a.md")
    """)


def test_a_name_that_python_replaced_leaves_later_titles(earful, python):
    python("""
        import shutil, warnings
        with warnings.catch_warnings(record=True) as told:
            warnings.simplefilter("always")
            path = shutil.copy(CLIP, "Diane-talk.wav")
            earful.transcribe(path, replace={"Diane": "Mary"}, **SMALL).save("Diane-talk.json")
        assert "rename it" in str(told[-1].message)
    """)
    assert earful("export", "Diane-talk.json", "-f", "md").out.startswith("# Transcript")


@pytest.mark.parametrize(
    ("edit", "merge"),
    [
        ('b.words[2].word = " Anna."', 'a.text += " " + b.text'),
        ('b.text = "This is Anna."', "a.words += b.words"),
    ],
)
def test_a_changed_name_that_a_merge_brings_back_gets_a_warning(earful, python, edit, merge):
    first, second = (
        json.loads(with_words(text, text))["segments"][0] for text in ("Hello.", "This is Diane.")
    )
    for timed in (second, *second["words"]):
        timed["start"], timed["end"] = timed["start"] + 1, timed["end"] + 1
    (earful.folder / "a.json").write_text(json.dumps({"segments": [first, second]}))
    python(f"""
        import warnings
        warnings.simplefilter("error", earful.EarfulWarning)
        talk = earful.Transcript.read("a.json")
        a, b = talk.segments
        {edit}
        assert "Diane" not in talk.format("txt")
        {merge}
        a.end = b.end
        del talk.segments[1]
        assert '"Diane" was changed or deleted, but is still' in error_of(talk.format, "txt")
    """)


def test_save_keeps_a_file_that_someone_has_edited(earful, python):
    (earful.folder / "a.json").write_text(with_words("I am Diane.", "I am Diane."))
    python("""
        import warnings
        warnings.simplefilter("error")
        transcript = earful.Transcript.read("a.json")
        subtitles = pathlib.Path("a.srt")
        subtitles.touch()
        transcript.save(subtitles)
        transcript.segments[0].text = "Here is Diane."
        transcript.save("a.json")
        transcript.save(subtitles)
        subtitles.write_text(subtitles.read_text().replace("Here", "There"))
        assert "that is now a.srt.bak" in error_of(transcript.save, subtitles).replace(
            f"{subtitles.resolve().parent}/", ""
        )
    """)
    assert [path.name for path in earful.folder.glob("*.bak*")] == ["a.srt.bak"]
    assert "There is" in (earful.folder / "a.srt.bak").read_text()
    assert "Here is" in (earful.folder / "a.srt").read_text()


def test_a_name_leaves_the_title_of_subtitles_that_python_saved(earful, python):
    spoken = "Last spring we drove up the coast with Diane and stayed in a small hotel by the sea."
    (earful.folder / "a.json").write_text(with_words(spoken, spoken))
    python('earful.Transcript.read("a.json").save("Diane.srt")')
    (earful.folder / "a.json").unlink()
    subtitles = earful.folder / "Diane.srt"
    subtitles.write_text(subtitles.read_text().replace("Diane", "Ann"))
    assert earful("export", subtitles, "-f", "md").out.startswith("# Transcript")


def test_save_keeps_what_another_object_saved_with_its_edits(earful, python):
    python("""
        import warnings
        warnings.simplefilter("error")
        warnings.filterwarnings("ignore", "a.srt differs")
        def backups():
            return len(list(pathlib.Path().glob("*.bak*")))
        plain, part = (earful.transcribe(SAMPLE, end=end, **SMALL) for end in (None, 4))
        for transcript in (part, plain):
            transcript.save("a.json")
        for text in ("Corrected.", "Corrected again."):
            edited = earful.Transcript.read("a.json")
            edited.segments[0].text = text
            edited.save("a.json")
            earful.Transcript.read("a.json").save("a.srt")
        assert backups() == 0
        for name in ("a.json", "a.srt"):
            assert f"{name}.bak" in error_of(plain.save, name)
            assert "Corrected again." in pathlib.Path(f"{name}.bak").read_text()
        word = plain.words[1].word.strip()
        earful.transcribe(SAMPLE, replace={word: "other"}, **SMALL).save("b.txt")
        assert "b.txt.bak" in error_of(plain.save, "b.txt")
        pathlib.Path("c.json").write_text(json.dumps(json.loads(plain.format("json")) | {"my": 1}))
        warnings.filterwarnings("ignore", "c.json: ")
        assert "c.json.bak" in error_of(earful.Transcript.read("c.json").save, "c.json")
    """)


def test_a_speaker_who_is_named_and_then_renamed_is_pointed_out(earful, python):
    (earful.folder / "a.json").write_text(with_words("I am Diane.", "I am Diane.", "Speaker 1"))
    python("""
        import warnings
        warnings.simplefilter("error")
        transcript = earful.Transcript.read("a.json")
        transcript.segments[0].speaker = "Diane"
        transcript.save("b.srt")
        transcript.segments[0].speaker = "P1"
        assert '"Diane" was changed or deleted' in error_of(transcript.format, "txt")
        assert "holds subtitles" in error_of(earful.Transcript.read, "b.srt")
    """)


def test_words_that_are_out_of_date_get_a_warning(earful, python):
    (earful.folder / "a.json").write_text(with_words("I am Diane.", "I am Diane."))
    python("""
        import warnings
        warnings.simplefilter("error")
        transcript = earful.Transcript.read("a.json")
        transcript.words[0].start = 0.1
        transcript.segments[0].text = "I am Ann."
        assert "from before your edits" in error_of(lambda: transcript.words)
    """)


@pytest.mark.parametrize("twin", ["copy.deepcopy(first)", "pickle.loads(pickle.dumps(first))"])
def test_a_copy_does_not_own_what_its_original_saved(earful, python, twin):
    (earful.folder / "a.json").write_text(with_words("I am Diane.", "I am Diane."))
    python(f"""
        import copy, pickle, warnings
        warnings.simplefilter("error")
        first = earful.Transcript.read("a.json")
        first.save("b.txt")
        second = {twin}
        first.segments[0].text = "I am Ann."
        first.save("b.txt")
        assert "b.txt.bak" in error_of(second.save, "b.txt")
    """)
