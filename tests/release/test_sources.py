"""Other compilers and libraries than CI's, and the Debian packages."""

import shutil

from program import ROOT, SAMPLE_WORDS, words
from releasing import DIST, KEPT, Root, pull_default_model, run


def test_the_packages_pass_lintian():
    packages = list(DIST.glob("*.deb"))
    assert len(packages) == 4
    run("lintian", "--allow-root", "--fail-on", "error,warning", *packages)


def test_it_builds_without_warnings_and_passes_its_unit_tests_on_debian_13(tmp_path):
    pull_default_model()
    root = Root("trixie", tmp_path)
    root("/source/scripts/install-packages build desktop")
    root.install("catch2 libsimde-dev")
    targets = "earful,earful-desktop,earful-tests"
    root(f"/source/scripts/build /build {targets} -DEARFUL_{{DESKTOP,TESTS,WERROR}}=ON")
    root("/build/earful-tests")
    assert words(root("/build/earful transcribe /source/assets/sample.flac")) == SAMPLE_WORDS
    shutil.rmtree(root.path)


def test_it_builds_without_warnings_and_passes_its_unit_tests_with_clang():
    options = ("-DCMAKE_CXX_COMPILER=clang++-22", "-DEARFUL_TESTS=ON", "-DEARFUL_WERROR=ON")
    run(ROOT / "scripts/build", KEPT / "clang", "earful,earful-tests", *options)
    assert "All tests passed" in run(KEPT / "clang/earful-tests")
