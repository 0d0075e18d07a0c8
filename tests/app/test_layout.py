"""The rules of docs/design.md about what may include what."""

import re
import subprocess
from collections import defaultdict
from graphlib import TopologicalSorter
from pathlib import Path

import pytest
from program import BINARY, ROOT

pytestmark = pytest.mark.unsanitized
LIBRARIES = ("support", "audio", "features", "models", "pipeline")
SOURCES = {
    path.relative_to(ROOT): path.read_text()
    for folder in (*LIBRARIES, "server", "app", "api")
    for path in (ROOT / folder).rglob("*")
    if path.suffix in (".h", ".cpp")
}
OF_LIBRARIES = {path: text for path, text in SOURCES.items() if path.parts[0] in LIBRARIES}


def includes(path):
    return [Path(name) for name in re.findall(r'#include "(\w+/.+)"', SOURCES[path])]


def test_no_folder_of_models_or_the_pipeline_includes_one_that_includes_it():
    graph = defaultdict(set)
    for path in OF_LIBRARIES:
        if path.parts[0] in ("models", "pipeline"):
            graph[path.parent] |= {other.parent for other in includes(path)} - {path.parent}
    assert len(list(TopologicalSorter(graph).static_order())) > 20  # It raises on a cycle.


def test_the_transcript_includes_no_model():
    reached = [path for path in SOURCES if path.is_relative_to("pipeline/transcript")]
    for path in reached:
        reached += [other for other in includes(path) if other not in reached]
    assert {path.parts[0] for path in reached} == {"pipeline", "audio", "support"}


def test_only_the_platform_includes_the_systems_headers():
    headers = "unistd|fcntl|poll|dlfcn|sched|termios|malloc|cpuid|iconv|windows|winsock2|io"
    system = rf"#include <(sys/.*|csignal|({headers})\.h)>"
    folders = {str(path.parent) for path, text in SOURCES.items() if re.search(system, text)}
    assert folders == {"support/platform", "support/platform/posix", "support/platform/windows"}


def test_only_the_command_line_names_flags():
    flag = r'"[^"\n]*(?<![\w-])(--[a-z]{3,}|-[flmo] )'
    named = {str(path.parent) for path, text in SOURCES.items() if re.search(flag, text)}
    assert named == {"app/cli", "app/desktop"}  # The window has --help too.


def test_no_two_headers_give_a_type_the_same_name():
    """The linker would silently take one's functions for the other's."""
    names = [
        (re.search(r"(?m)^namespace (\S+)", text)[1], name)
        for path, text in SOURCES.items()
        if path.suffix == ".h"
        for name in re.findall(r"(?m)^(?:struct|class) (\w+)(?: final)? [:{]", text)
    ]
    assert len(names) == len(set(names)) > 100


def test_a_program_that_transcribes_files_links_no_sound_server():
    def needs(program):
        return subprocess.check_output(["objdump", "-p", BINARY.with_name(program)], text=True)

    assert re.search("libpulse|libportaudio", needs("earful"))
    assert not re.search("libpulse|libportaudio|libasound", needs("earful-crowd"))
