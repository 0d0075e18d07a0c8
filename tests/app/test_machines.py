"""Machines unlike ours: little memory, other builds of OpenBLAS, and the scripts' failures."""

import os
import resource
import shutil
import subprocess
from pathlib import Path

import pytest
from program import CLIP, ROOT, TINY, read_safetensors


def address_space(megabytes):
    return lambda: resource.setrlimit(resource.RLIMIT_AS, (megabytes * 10**6,) * 2)


@pytest.mark.unsanitized
def test_the_version_needs_little_memory(earful):
    assert earful("--version", preexec_fn=address_space(307)).out.startswith("earful ")


@pytest.mark.unsanitized
@pytest.mark.parametrize("precision", ["int8", "f32"])
def test_too_little_memory_is_an_error_that_says_so(earful, precision):
    command = ("transcribe", CLIP, "-m", TINY, "--vad", "builtin", "--precision", precision)
    command += ("--threads", "2")
    expected = earful(*command).out
    statuses = set()
    for megabytes in range(280, 1500, 40):
        result = earful(*command, preexec_fn=address_space(megabytes))
        statuses.add(result.status)
        if result.status == 0:
            assert result.out == expected
        else:
            result.assert_one_error(1, "memory")
    assert statuses == {0, 1}


@pytest.mark.parametrize("build", ["pthread", "openmp", "serial"])
def test_every_build_of_openblas_gives_the_same_and_starts_no_thread(earful, build):
    def encode(threads):
        options = ("-m", TINY, "--precision", "f32", "--threads", threads, "-o", "states")
        result = earful("encode", CLIP, *options)
        assert result.status == 0, result.err
        return list(read_safetensors(earful.folder / "states")[1]["encoder"]), result.err

    expected, _ = encode("1")
    (folder,) = Path("/usr/lib").glob(f"*/openblas-{build}")
    earful.environment |= {"LD_LIBRARY_PATH": str(folder), "OMP_NUM_THREADS": "8"}
    earful.environment |= {"OMP_DISPLAY_AFFINITY": "true"}  # OpenMP then reports any new team.
    found, messages = encode("4")
    assert found == pytest.approx(expected, abs=1e-4)
    assert messages == ""


@pytest.fixture
def project(tmp_path):
    """Our scripts in an empty project, with an apt that only says how it was called."""
    shutil.copytree(ROOT / "scripts", tmp_path / "scripts")
    (tmp_path / "bin").mkdir()
    apt = f'echo "$@" >>{tmp_path}/apt.log; [ "$1" = update ] || [ -z "$APT_REFUSES" ]'
    for name, body in {"dpkg-query": "echo installed", "apt-get": apt, "sudo": '"$@"'}.items():
        (tmp_path / "bin" / name).write_text(f"#!/bin/sh\n{body}\n")
        (tmp_path / "bin" / name).chmod(0o755)

    def run(*command, **variables):
        environment = os.environ | {"PATH": f"{tmp_path}/bin:{os.environ['PATH']}"} | variables
        return subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True)

    return run


def test_apt_may_remove_nothing(project, tmp_path):
    result = project("scripts/install-packages", "build", APT_REFUSES="1")
    assert "--no-remove" in (tmp_path / "apt.log").read_text().splitlines()[-1].split()
    assert (result.returncode, b"remove other packages" in result.stderr) == (1, True)


@pytest.mark.parametrize("options", [(), ("-DBROKEN=ON",)])
def test_a_failed_configure_does_not_stop_the_next_build(project, tmp_path, options):
    (tmp_path / "CMakeLists.txt").write_text(
        "cmake_minimum_required(VERSION 3.22)\nproject(p NONE)\n"
        "if(BROKEN OR DEFINED ENV{MISSING})\n  message(FATAL_ERROR no)\nendif()\n"
        "add_custom_target(earful COMMAND touch built)\n"
    )
    cause = {} if options else {"MISSING": "1"}
    assert project("scripts/build", "build", "earful", *options, **cause).returncode == 1
    assert project("scripts/build").returncode == 0
    assert (tmp_path / "build/built").exists()
