"""The Windows zip, under Wine."""

import json
import os
import shutil
import subprocess
import zipfile

import pytest
from program import SAMPLE, SAMPLE_WORDS, SHARED, ffmpeg, wait_until, words
from releasing import DIST, HUB, KEPT, MODELS, pull_default_model, run

NAME = "Hölla 日本語"


@pytest.fixture(scope="module")
def wine(tmp_path_factory):
    """The environment of a new Windows."""
    prefix = tmp_path_factory.mktemp("wine")
    own = {"WINEPREFIX": str(prefix), "WINEDEBUG": "-all", "LC_ALL": "C.UTF-8", "HF_HOME": str(HUB)}
    environment = os.environ | MODELS | own
    run("wineboot", "--init", env=environment)
    yield environment
    subprocess.run(["wineserver", "--kill"], env=environment, check=False)  # Only this prefix's.
    shutil.rmtree(prefix, ignore_errors=True)


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    pull_default_model()
    folder = tmp_path_factory.mktemp("programs") / NAME
    (path,) = DIST.glob("*.zip")
    with zipfile.ZipFile(path) as archive:
        archive.extractall(folder)
    return ("wine", *folder.glob("*/earful.exe"))


def test_the_unit_tests_pass(wine):
    libraries = {"WINEPATH": str(KEPT / "windows/prefix/bin")}
    tests = KEPT / "windows/earful/earful-tests.exe"
    if not tests.with_name("bundled").exists():
        tests.with_name("bundled").symlink_to(KEPT / "windows/prefix/bundled")
    assert "All tests passed" in run("wine", tests, env=wine | libraries, timeout=300)


def test_a_file_in_a_unicode_folder_is_resumed_after_a_kill(wine, program, tmp_path):
    (tmp_path / NAME).mkdir()
    long = SHARED / "data/speech/long/interview-RES0203.mp3"
    ffmpeg("-i", long, "-t", "240", "-c", "copy", tmp_path / NAME / "Füße 録音.mp3")
    command = (*program, "transcribe", NAME, "-f", "json", "-o")
    there = {"cwd": tmp_path, "env": wine}
    run(*command, "whole", **there)

    def windows_done():
        records = (tmp_path / NAME).glob("out/.earful/*.jsonl")
        return sum(path.read_bytes().count(b"\n") - 1 for path in records)

    with subprocess.Popen((*command, f"{NAME}/out"), **there) as process:
        wait_until(lambda: windows_done() > 0)
        process.kill()
    assert not list((tmp_path / NAME).glob("out/*.json"))
    resumed = subprocess.run((*command, f"{NAME}/out"), capture_output=True, check=True, **there)
    assert f"resuming {NAME}\\Füße 録音.mp3" in resumed.stderr.decode()
    result = (tmp_path / NAME / "out/Füße 録音.json").read_bytes()
    assert result == (tmp_path / "whole/Füße 録音.json").read_bytes()
    assert len(json.loads(result)["segments"]) > 20


def test_wildcards_pipes_and_the_usual_folders(wine, program, tmp_path):
    ffmpeg("-i", SAMPLE, tmp_path / "é.m4a")
    there = {"cwd": tmp_path, "env": wine}
    assert words(run(*program, "transcribe", "*.m4a", **there)) == SAMPLE_WORDS
    piped = (tmp_path / "é.m4a").read_bytes()
    assert words(run(*program, "transcribe", "-", input=piped, **there)) == SAMPLE_WORDS
    live = run(*program, "live", "-", input=ffmpeg("-i", SAMPLE, "-f", "wav", "-"), **there)
    assert words(live) == SAMPLE_WORDS
    users = tmp_path.parent.glob("wine*/drive_c/users/*")
    assert any((user / "AppData/Local/earful/packed").is_dir() for user in users)


def test_the_microphone_is_heard_through_portaudio(wine, program):
    command = (*program, "live", "--once", "--pause", "2")
    heard = run(SHARED / "virtual-mic", SAMPLE, *command, env=wine, timeout=200)
    assert words(heard)[-6:] == SAMPLE_WORDS[-6:]
