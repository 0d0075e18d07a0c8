"""The Debian packages, unpacked, and what a user then has."""

import gzip
import os
import re
import subprocess

import pytest
import srt
from program import BINARY, ROOT, SAMPLE, SAMPLE_WORDS, wait_until, word_errors, words

pytestmark = pytest.mark.unsanitized
COMMANDS = ("transcribe", "live", "vad", "export", "ask", "entities", "redact", "devices", "models")


def run(*command, **options):
    return subprocess.check_output(command, text=True, **options)


@pytest.fixture(scope="module")
def packages(tmp_path_factory):
    folder = tmp_path_factory.mktemp("packages")
    run("cpack", "-B", folder, cwd=BINARY.parent)
    return {path.name.split("_")[0]: path for path in folder.glob("*.deb")}


@pytest.fixture(scope="module")
def usr(packages, tmp_path_factory):
    root = tmp_path_factory.mktemp("root")
    for path in packages.values():
        run("dpkg-deb", "-x", path, root)
    return root / "usr"


def test_only_the_desktop_needs_qt(packages, usr):
    needs = {name: run("dpkg-deb", "-f", path, "Depends") for name, path in packages.items()}
    assert {name: "qt6" in text for name, text in needs.items()} == {
        "earful": False,
        "earful-desktop": True,
        "libearful0": False,
        "libearful-dev": False,
    }
    assert needs.pop("libearful-dev").startswith("libearful0 (= ")
    assert all("libavformat" in text and "libopenblas" in text for text in needs.values())
    assert "Qt" not in run("ldd", usr / "bin" / "earful")


def test_no_two_packages_hold_one_file(packages):
    lines = [
        line for path in packages.values() for line in run("dpkg-deb", "-c", path).splitlines()
    ]
    files = [line.split()[5] for line in lines if not line.startswith("d")]
    assert len(files) == len(set(files)) > 20


def test_the_desktop_entry_names_what_is_installed(usr):
    entry = usr / "share" / "applications" / "earful.desktop"
    assert run("desktop-file-validate", entry) == ""
    values = dict(re.findall(r"^(\w+)=(\S+)", entry.read_text(), re.MULTILINE))
    assert run(usr / "bin" / values["Exec"], "--version").startswith("earful-desktop 0.")
    assert (usr / "share/icons/hicolor/scalable/apps" / f"{values['Icon']}.svg").is_file()


def test_the_manual_has_every_option(usr, earful):
    for page in (usr / "share/man/man1").iterdir():
        shown = subprocess.run(["man", "--warnings", "-l", page], capture_output=True, check=True)
        assert shown.stderr == b""
    manual = (
        gzip.decompress((usr / "share/man/man1/earful.1.gz").read_bytes())
        .decode()
        .replace("\\-", "-")
    )
    options = {
        option
        for command in COMMANDS
        for option in re.findall(r"--[a-z-]+", earful(command, "--help").out)
    }
    assert len(options) > 30
    assert {option for option in options if option not in manual} <= {"--help"}


COMPLETIONS = [
    ("earful tr", "transcribe"),
    ("earful transcribe --lan", "--language"),
    ("earful transcribe -f sr", "srt"),
    ("earful live -m para", "parakeet-tdt-0.6b-v3"),
    ("earful vad --preset ti", "tight"),
    ("earful models pu", "pull"),
    ("earful transcribe NOTI", "NOTICE"),
]


@pytest.mark.parametrize(
    ("shell", "setup"),
    [
        ("bash --norc", ". {}/bash-completion/completions/earful"),
        ("zsh -f", "fpath+={}/zsh/vendor-completions; autoload compinit; compinit -uD"),
        ("fish --private", "source {}/fish/vendor_completions.d/earful.fish"),
    ],
)
def test_tab_completes_in_each_shell(usr, tmp_path, shell, setup):
    tmux = ("tmux", "-S", tmp_path / "tmux", "-f", os.devnull)
    environment = os.environ | {"HOME": str(tmp_path), "PATH": f"{usr}/bin:{os.environ['PATH']}"}
    run(*tmux, "new", "-d", "-x", "200", "-c", ROOT, shell, env=environment)
    try:
        run(*tmux, "send", setup.format(usr / "share") + "; echo rea'dy'", "Enter")
        wait_until(lambda: "ready" in run(*tmux, "capture-pane", "-p"))
        for typed, completed in COMPLETIONS:
            run(*tmux, "send", "C-u", typed, "Tab", "@")
            line = f"{typed.rpartition(' ')[0]} {completed} @"
            wait_until(lambda line=line: line in run(*tmux, "capture-pane", "-p"))
    finally:
        run(*tmux, "kill-server")


@pytest.mark.published
def test_the_example_builds_against_the_installed_library(usr, earful, base):
    build = earful.folder / "example"
    run(
        "cmake",
        "-S",
        ROOT / "api" / "example",
        "-B",
        build,
        "-G",
        "Ninja",
        f"-DCMAKE_PREFIX_PATH={usr}",
    )
    run("cmake", "--build", build)
    earful.command = [build / "subtitles"]
    cues = srt.parse(earful(SAMPLE, base[1]).out)
    assert word_errors(SAMPLE_WORDS, words(" ".join(cue.content for cue in cues))) <= 1
    failed = earful("absent.wav", base[1])
    assert (failed.status, "absent.wav" in failed.err) == (1, True)
