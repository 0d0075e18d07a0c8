"""Folders, resuming and sharing out work."""

import os
import random
import resource
import shutil
import time

import pytest
from program import CLIP, SAMPLE, TINY, ffmpeg, finish, wait_until

OPTIONS = ("-m", TINY, "--vad", "builtin", "--timing", "segment", "-f", "json,txt")


def results(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and ".earful" not in path.parts)
    return {str(path.relative_to(folder)): path.read_bytes() for path in files}


def transcribe(earful, *arguments, **options):
    return earful("transcribe", *OPTIONS, *arguments, **options)


@pytest.fixture
def folder(earful):
    (earful.folder / "in/deep/er").mkdir(parents=True)
    for name in ("a.wav", "a.WAVE", "deep/a.wav", "deep/er/ß b.mp3"):
        shutil.copy(CLIP, earful.folder / "in" / name)
    return earful.folder / "in"


@pytest.fixture
def long_file(folder):
    ffmpeg("-stream_loop", "24", "-i", SAMPLE, "-ar", "16000", folder / "deep/long.wav")


def test_a_folder_is_mirrored_and_a_bad_file_is_skipped(earful, folder):
    for name in ("bad.wav", "notes.pdf", "._a.wav"):
        (folder / name).write_text("Dear diary,\n" * 50)
    (folder / "deep/loop").symlink_to(folder)
    result = transcribe(earful, "in", "-o", "out")
    assert result.status == 1
    assert "error: in/bad.wav" in result.err
    assert result.err.endswith("0 already done, 1 failed, 1 ignored as not audio or video\n")
    names = {name for name in results(earful.folder / "out") if name.endswith(".txt")}
    assert names == {"a.wav.txt", "a.WAVE.txt", "deep/a.txt", "deep/er/ß b.txt"}


def test_separate_runs_never_overwrite_each_other(earful, folder):
    for _ in range(2):
        for name in ("in/a.wav", "in/deep/a.wav"):
            assert transcribe(earful, name, "-o", "out").status == 0
    found = results(earful.folder / "out")
    assert sorted(found) == ["a-2.json", "a-2.txt", "a.json", "a.txt"]
    assert b"in/deep/a.wav" in found["a-2.json"]


def test_finished_files_are_skipped_until_something_changes(earful, folder):
    model = shutil.copytree(TINY, earful.folder / "model")

    def redone(*options):
        arguments = ("in", "-o", "out", "-m", model, "--vad", "builtin", *options)
        return int(earful("transcribe", *arguments).err.splitlines()[-1].split()[1])

    assert redone() == 4
    (earful.folder / "out/deep/a.txt").write_text("corrected by hand")
    assert redone("--threads", "1") == 0
    assert (earful.folder / "out/deep/a.txt").read_text() == "corrected by hand"
    (earful.folder / "out/deep/a.txt").unlink()
    shutil.copy(SAMPLE, folder / "a.wav")
    assert redone() == 2
    os.utime(model / "model.safetensors")
    assert [redone(), redone("--redo"), redone("-l", "de"), redone("-l", "DE")] == [4, 4, 4, 0]


def test_kills_at_random_moments_end_in_the_same_outputs(earful, long_file):
    began = time.monotonic()
    assert transcribe(earful, "in", "-o", "whole").status == 0
    taken, moments = time.monotonic() - began, random.Random(0)

    # Starting afresh each time would give the same outputs too.
    process = earful.start("transcribe", *OPTIONS, "in/deep/long.wav", "-o", "resumed")
    records = earful.folder / "resumed/.earful"
    wait_until(lambda: any(b'"lane"' in path.read_bytes() for path in records.glob("*.jsonl")))
    process.kill()
    finish(process)
    assert "resuming" in transcribe(earful, "in/deep/long.wav", "-o", "resumed").err
    assert (
        results(earful.folder / "resumed")["long.json"]
        == results(earful.folder / "whole")["deep/long.json"]
    )

    for _ in range(20):
        process = earful.start("transcribe", *OPTIONS, "in", "-o", "broken")
        time.sleep(moments.uniform(0, taken / 3))
        process.kill()
        finish(process)
    assert transcribe(earful, "in", "-o", "broken").status == 0
    assert results(earful.folder / "broken") == results(earful.folder / "whole")


def test_a_full_disk_loses_nothing_that_was_done(earful, long_file):
    def small_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (5000, 5000))

    full = transcribe(earful, "in", "-o", "out", preexec_fn=small_disk)
    assert (full.status, full.err.count("free some space")) == (1, 1)
    again = transcribe(earful, "in", "-o", "out")
    assert "resuming in/deep/long.wav" in again.err
    assert "4 already done" in again.err
    transcribe(earful, "in", "-o", "whole")
    assert results(earful.folder / "out") == results(earful.folder / "whole")


def test_shards_and_racing_processes_do_each_file_once(earful, long_file):
    transcribe(earful, "in", "-o", "whole")
    shards = [("--shard", f"{i}/3", "-o", "shards") for i in (1, 2, 3)]
    for out, commands in (("shards", shards), ("race", 3 * [("-o", "race")])):
        processes = [earful.start("transcribe", *OPTIONS, "in", *own) for own in commands]
        assert sum(int(finish(p).err.splitlines()[-1].split()[1]) for p in processes) == 5
        assert results(earful.folder / out) == results(earful.folder / "whole")


@pytest.mark.parametrize(
    "listing",
    [
        "in/a.wav\nin/deep/er/ß b.mp3".encode(),
        "in/a.wav\0in/deep/er/ß b.mp3\0".encode(),
        '"in/a.wav"\r\n\r\nin/deep/er/ß b.mp3 \r\n'.encode("utf-16"),
    ],
    ids=["plain", "nul", "windows"],
)
def test_inputs_come_from_a_list(earful, folder, listing):
    assert transcribe(earful, "--files-from", "-", "-o", "out", data=listing).status == 0
    assert sorted(results(earful.folder / "out")) == ["a.json", "a.txt", "ß b.json", "ß b.txt"]


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be", "utf-32"])
@pytest.mark.parametrize("listing", ["in/a.wav\n", "/Записи\n"])
def test_a_list_with_nuls_between_its_letters_is_refused(earful, listing, encoding):
    result = transcribe(earful, "--files-from", "-", "-o", "out", data=listing.encode(encoding))
    result.assert_one_error(1, "UTF-8")


def test_outputs_are_checked_before_any_work(earful, folder):
    (earful.folder / "out").touch()
    earful("transcribe", "in", "-m", "no/model", "-o", "out/x").assert_one_error(1, "out/x")


def test_a_file_that_was_edited_or_is_not_ours_is_never_lost(earful, folder):
    out = earful.folder / "out"
    out.mkdir()
    (out / "a.txt").write_text("my own notes")
    assert "out/a.txt.bak" in transcribe(earful, "in/a.wav", "-o", "out").err
    (out / "a.txt").write_text("corrected")
    transcribe(earful, "in/a.wav", "-o", "out", "-l", "de")
    transcript = (out / "a.json").read_bytes()
    earful("vad", "in/a.wav", "--vad", "builtin", "-f", "json", "-o", "out")
    kept = {name: data for name, data in results(out).items() if ".bak" in name}
    assert kept == {
        "a.txt.bak": b"my own notes",
        "a.txt.bak2": b"corrected",
        "a.json.bak": transcript,
    }


def test_a_piped_recording_keeps_the_results_of_the_one_before(earful):
    for path in (CLIP, SAMPLE):
        transcribe(earful, "-", "-o", "out", data=path.read_bytes())
    found = results(earful.folder / "out")
    assert found["stdin.json"] != found["stdin.json.bak"]


def test_names_that_differ_only_in_case_get_results_that_any_disk_keeps_apart(earful):
    for name in ("Über.srt", "über.vtt"):
        (earful.folder / name).write_text("WEBVTT\n\n00:01.000 --> 00:02.000\nHello\n")
    assert earful("export", "Über.srt", "über.vtt", "-f", "txt", "-o", "out").status == 0
    assert len({path.name.lower() for path in (earful.folder / "out").glob("*.txt")}) == 2


def test_unfinished_work_with_replacements_lies_outside_the_folder(earful, long_file):
    command = ("in/deep/long.wav", "--replace", "the -> Ann", "-o")
    process = earful.start("transcribe", *OPTIONS, *command, "out")

    def kept_in(folder):
        return [
            p for p in earful.folder.glob(f"{folder}/**/*.jsonl") if b'"lane"' in p.read_bytes()
        ]

    wait_until(lambda: kept_in("state"))
    process.kill()
    finish(process)
    assert kept_in("out") == []
    assert [path.stat().st_mode & 0o777 for path in kept_in("state")] == [0o600]
    assert "resuming" in transcribe(earful, *command, "out").err
    assert kept_in("state") == []
    transcribe(earful, *command, "whole")
    assert results(earful.folder / "out") == results(earful.folder / "whole")
