"""The wheels, on systems that did not build them, and `pip install` from the source."""

import os
import shutil
import ssl
import sys
import zipfile

import pytest
from program import ROOT, SAMPLE, SAMPLE_WORDS, ffmpeg, words
from releasing import DIST, MODELS, Root, install_wheel, pull_default_model, run

FROM_PYTHON = "import earful; print(earful.transcribe('talk.mp3').text)"


@pytest.mark.parametrize("release", ["bullseye", "trixie"])
def test_it_transcribes_in_a_new_root_that_has_no_compiler(release, tmp_path):
    pull_default_model()
    root = Root(release, tmp_path)
    root.install("python3-venv")
    ffmpeg("-i", SAMPLE, root.path / "talk.mp3")
    assert root("type -P cc gcc clang ffmpeg || true") == ""
    root("python3 -m venv v; v/bin/pip install --no-index -f /source/dist earful")
    assert words(root(f'v/bin/python -c "{FROM_PYTHON}"')) == SAMPLE_WORDS
    assert words(root("v/bin/earful transcribe talk.mp3")) == SAMPLE_WORDS
    assert "libpulse0" in root("v/bin/earful live 2>&1 || true")

    # A real download, with certificates only where Fedora has them.
    fedoras = root.path / "etc/pki/ca-trust/extracted/pem/tls-ca-bundle.pem"
    fedoras.parent.mkdir(parents=True)
    shutil.copy(ssl.get_default_verify_paths().cafile, fedoras)
    shutil.rmtree(root.path / "etc/ssl")
    fresh = "HF_HOME=/fresh HF_HUB_OFFLINE=0 v/bin/earful transcribe talk.mp3 -m whisper-tiny"
    assert words(root(f"{fresh} --precision f32")) == SAMPLE_WORDS
    shutil.rmtree(root.path)


def test_each_wheel_has_its_licences_and_an_ffmpeg_without_the_gpl():
    wheels = list(DIST.glob("*.whl"))
    assert wheels
    for path in wheels:
        with zipfile.ZipFile(path) as wheel:
            names = wheel.namelist()
            licensed = {name.split("/")[2] for name in names if name.startswith("earful/licences/")}
            assert licensed > {"ffmpeg", "lame", "libsndfile", "openblas", "openssl", "nanobind"}
            codecs = wheel.read(next(name for name in names if "libavcodec" in name))
            assert b"libavcodec license: LGPL version 2.1 or later" in codecs


def test_it_passes_the_tests_that_depend_on_its_own_libraries(tmp_path):
    programs = install_wheel(tmp_path / "v", "numpy")
    chosen = {"EARFUL_BINARY": str(programs / "earful"), "EARFUL_PYTHON": str(programs / "python")}
    parts = ("any_file", "whole_audio", "vad_audio", "documents", "sharing", "downloads", "python")
    files = [f"tests/app/test_{part}.py" for part in parts]
    files.append("tests/app/test_live_devices.py::test_the_microphone_is_transcribed")
    run(
        sys.executable, "-m", "pytest", "-q", "--tb=line", *files, cwd=ROOT, env=os.environ | chosen
    )


def test_pip_builds_it_from_a_git_address(tmp_path):
    pull_default_model()
    ffmpeg("-i", SAMPLE, tmp_path / "talk.mp3")
    run(sys.executable, "-m", "venv", tmp_path / "v")
    run("v/bin/pip", "install", f"git+file://{ROOT}", cwd=tmp_path)
    there = {"cwd": tmp_path, "env": os.environ | MODELS}
    assert words(run("v/bin/python", "-c", FROM_PYTHON, **there)) == SAMPLE_WORDS
    assert words(run("v/bin/earful", "transcribe", "talk.mp3", **there)) == SAMPLE_WORDS
