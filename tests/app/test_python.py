"""The Python package, as built beside the program, or as installed in EARFUL_PYTHON."""

import json
import os
import re
import signal
import sys
import textwrap

import pytest
from edited_talks import with_words
from program import BINARY, CLIP, MODELS, ROOT, SAMPLE, SAMPLE_WORDS, TINY, ffmpeg, finish, words

pytestmark = [pytest.mark.unsanitized, pytest.mark.published]
PRELUDE = f"""
import earful, io, json, numpy, pathlib, signal, wave
signal.signal(signal.SIGINT, signal.default_int_handler)  # A job in the background ignores it.
CLIP, SAMPLE = {str(CLIP)!r}, {str(SAMPLE)!r}
SMALL = dict(model="whisper-tiny", vad="builtin")
def samples_of(path):
    with wave.open(path) as file:
        return numpy.frombuffer(file.readframes(file.getnframes()), "int16")
def error_of(call, *arguments, **options):
    try:
        call(*arguments, **options)
    except Exception as error:
        return f"{{type(error).__name__}}: {{error}}"
"""


class Python:
    """Runs a script in a process of its own, in the environment that the program gets."""

    def __init__(self, earful):
        self.earful = earful

    def start(self, script):
        installed = os.environ.get("EARFUL_PYTHON")
        if not installed:
            folders = (BINARY.with_name("python"), ROOT / "build/clients/site")
            self.earful.environment["PYTHONPATH"] = os.pathsep.join(map(str, folders))
        command, self.earful.command = self.earful.command, [installed or sys.executable]
        process = self.earful.start("-c", PRELUDE + textwrap.dedent(script))
        self.earful.command = command
        return process

    def __call__(self, script):
        result = finish(self.start(script))
        assert (result.status, result.err) == (0, ""), result.err
        return result.out


@pytest.fixture
def python(earful, published):
    published("whisper-tiny")
    return Python(earful)


def test_it_gives_what_the_command_gives_in_every_format(earful, python):
    small = ("transcribe", CLIP, "-m", "whisper-tiny", "--vad", "builtin", "-f")
    names = ["json", "txt", "srt", "vtt", "tsv"]
    ours = python(f"""
        transcript = earful.transcribe(pathlib.Path(CLIP), **SMALL)
        assert transcript.words and transcript.text == str(transcript)
        print(json.dumps([transcript.format(name) for name in {names}]))
    """)
    assert json.loads(ours) == [earful(*small, name).out for name in names]


def test_every_kind_of_input_gives_the_same_words(python):
    python("""
        engine = earful.Engine(**SMALL)
        expected = engine.transcribe(CLIP).words
        assert expected
        data, ints = open(CLIP, "rb").read(), samples_of(CLIP)
        floats = ints / 32768
        both = numpy.stack([floats, floats])
        inputs = [data, bytearray(data), memoryview(data), io.BytesIO(data), open(CLIP, "rb"), ints,
                  ints.astype(">i2"), ints.astype("int32") << 16, floats,
                  numpy.repeat(floats, 2)[::2], both, both.T]
        for number, audio in enumerate(inputs):
            transcript = engine.transcribe(audio)
            assert (transcript.words, transcript.source) == (expected, ""), number
        assert engine.transcribe(ints, sample_rate=8000).duration == round(len(ints) / 8000, 3)
    """)


def test_a_path_need_not_be_text(earful, python):
    (earful.folder / os.fsdecode(b"caf\xe9.wav")).write_bytes(CLIP.read_bytes())
    assert python("print(earful.transcribe('caf\\udce9.wav', **SMALL).source)") == "caf\ufffd.wav\n"


def test_errors_have_their_usual_types_and_name_the_cause(python):
    cases = {
        "'absent.mp3'": "FileNotFoundError: .*absent.mp3",
        "b'no sound' * 99": "Error: the audio is not audio",
        "b''": "Error: the audio is empty",
        "open(CLIP)": "TypeError: .*rb",
        "[0.1, 0.2]": "TypeError: .*not list",
        "numpy.zeros((2, 3, 900))": "OptionError: .*shape",
        "numpy.full(900, 20000.0)": "OptionError: .*-1 to 1",
        "numpy.full(900, numpy.nan)": "OptionError: .*-1 to 1",
        "numpy.zeros(900, int)": "OptionError: .*int64",
        "CLIP, sample_rate=8000": "OptionError: sample_rate",
        "CLIP, language='klingon'": "OptionError: .*klingon",
        "CLIP, beam_size=5": "TypeError: .*see 'beam'",
        "CLIP, beam=-1": "OptionError: beam",
        "CLIP, speakers=(3, 2)": "OptionError: .*range",
        "CLIP, start=2, end=1": "OptionError: .*end",
        "CLIP, track=7": "Error: .*track",
    }
    calls = "".join(f"print(error_of(engine.transcribe, {case}))\n" for case in cases)
    lines = python("engine = earful.Engine(**SMALL)\n" + calls).splitlines()
    for line, pattern in zip(lines, cases.values(), strict=True):
        assert re.match(pattern, line)
    assert "ValueError" in python("print(earful.OptionError.__mro__)")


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


def test_threads_share_an_engine_and_python_runs_meanwhile(python):
    python("""
        import concurrent.futures, threading
        engine = earful.Engine(**SMALL)
        clips = [numpy.roll(samples_of(CLIP), 800 * n) for n in range(8)]
        alone = [engine.transcribe(clip) for clip in clips]
        with concurrent.futures.ThreadPoolExecutor(8) as pool:
            assert list(pool.map(engine.transcribe, 2 * clips)) == 2 * alone

        # The call cannot end until this thread has run, and written what it reads.
        import os
        os.mkfifo("pipe")
        def feed():
            with open("pipe", "wb") as pipe:
                pipe.write(open(CLIP, "rb").read())
        threading.Timer(0.2, feed).start()
        assert engine.transcribe("pipe").words == alone[0].words
    """)


def test_progress_is_told_on_the_callers_thread_and_can_stop_the_work(python):
    python("""
        import threading
        told = []
        note = lambda *figures: told.append((*figures, threading.current_thread().name))
        duration = earful.transcribe(CLIP, progress=note, **SMALL).duration
        assert told[-1] == (duration, duration, "MainThread"), told
        long, fault = numpy.tile(samples_of(CLIP), 1000), lambda *_: 1 / 0
        assert "ZeroDivision" in error_of(earful.transcribe, long, progress=fault, **SMALL)
        assert earful.transcribe(CLIP, **SMALL).words
    """)


def test_ctrl_c_ends_a_call_that_would_wait_for_ever(earful, python):
    os.mkfifo(earful.folder / "pipe")
    process = python.start("""
        try:
            earful.transcribe("pipe", **SMALL)
        except KeyboardInterrupt:
            print(len(earful.transcribe(CLIP, **SMALL).words) > 0)
    """)
    with (earful.folder / "pipe").open("wb"):
        process.send_signal(signal.SIGINT)
        assert finish(process).out == "True\n"


def test_a_forked_child_is_refused_instead_of_hanging(python):
    assert "spawn" in python("""
        import multiprocessing, warnings
        warnings.simplefilter("ignore", DeprecationWarning)
        earful.transcribe(CLIP, **SMALL)
        def child():
            print(error_of(earful.transcribe, CLIP, **SMALL))
        process = multiprocessing.get_context("fork").Process(target=child)
        process.start()
        process.join()
    """)


def test_speech_is_found_as_the_command_finds_it(earful, python):
    theirs = earful("vad", SAMPLE, "--vad", "builtin", "--max-segment", "2", "-f", "json").json()
    ours = python("print(json.dumps(earful.find_speech(SAMPLE, vad='builtin', max_segment=2)))")
    assert json.loads(ours) == [[one["start"], one["end"]] for one in theirs["segments"]]


def test_the_package_holds_the_command(earful, python):
    script = "import sys, earful.__main__ as command; sys.argv[1:] = {}; command.main()".format
    assert python(script(["--version"])) == earful("--version").out
    finish(python.start(script(["transcribe", "absent.wav", "-m", str(TINY)]))).assert_one_error(1)


@pytest.mark.usefixtures("default_model")
def test_pushed_audio_becomes_live_text(earful, python):
    ffmpeg("-i", SAMPLE, "-ar", "48000", earful.folder / "a.wav")
    text = python("""
        with earful.Engine().stream(sample_rate=48000) as stream:
            for chunk in numpy.array_split(samples_of("a.wav"), 50):
                stream.push(chunk)
            stream.stop()
            print("".join(event.text for event in stream if event.type == "commit"))
            assert "stopped" in error_of(stream.push, chunk)
    """)
    assert words(text) == SAMPLE_WORDS


@pytest.mark.usefixtures("default_model", "voices")
@pytest.mark.parametrize("page", ["python.md", "faster-whisper.md"])
def test_the_examples_of_the_manual_run(earful, python, page):
    ffmpeg("-i", SAMPLE, earful.folder / "talk.mp3")
    examples = re.findall(r"(?s)```python\n(.*?)```", (ROOT / "docs" / page).read_text())
    ours = [one for one in examples if "faster_whisper" not in one and ".listen(" not in one]
    assert len(ours) > 2
    printed = python("\n".join(ours))
    assert "short recording to test speech recognition" in printed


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


def test_a_calls_replacements_add_to_the_engines(python):
    python("""
        import shutil, warnings
        warnings.simplefilter("ignore")
        engine = earful.Engine(replace={"Diane": "Mary"}, **SMALL)
        path = shutil.copy(CLIP, "Diane.wav")
        assert engine.transcribe(path, replace={"Ann": "Jo"}).source == ""
        assert engine.transcribe(path, replace={}).source == path
    """)


def test_a_name_that_a_stream_never_replaced_raises_a_warning(python):
    python("""
        import warnings
        warnings.simplefilter("error", earful.EarfulWarning)
        with earful.Engine(**SMALL).stream(replace={"Dianne": "Mary"}) as stream:
            stream.push(samples_of(CLIP))
            stream.stop()
            assert 'no "Dianne" to replace' in error_of(list, stream)
            assert any('no "Dianne"' in event.text for event in stream)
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


def test_an_engines_replacements_outlast_a_calls_hints_and_none(python):
    python("""
        import shutil, warnings
        warnings.simplefilter("ignore")
        path = shutil.copy(CLIP, "Diane.wav")
        engine = earful.Engine(replace={"Diane": "Mary"}, **SMALL)
        assert engine.transcribe(path, replace=None).source == ""
        engine = earful.Engine(hints=["Diane -> Mary"], **SMALL)
        assert engine.transcribe(path, hints=["Ann -> Jo"]).source == ""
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
