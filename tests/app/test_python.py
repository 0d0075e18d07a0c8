"""The Python package, as built beside the program, or as installed in EARFUL_PYTHON."""

import json
import os
import re
import signal

import pytest
from program import CLIP, ROOT, SAMPLE, SAMPLE_WORDS, TINY, ffmpeg, finish, words
from scripting import Python

pytestmark = [pytest.mark.unsanitized, pytest.mark.published]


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
