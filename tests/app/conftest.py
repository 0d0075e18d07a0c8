import functools
import os
import subprocess
from collections.abc import Callable, Iterator
from pathlib import Path

import pytest
from loopback_hub import LoopbackHub
from program import BINARY, SHARED, Argument, Program
from serving import Server


def unavailable(reason: str) -> None:
    """A skip on a developer's machine is a failure in CI."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


@pytest.fixture
def earful(tmp_path: Path) -> Program:
    return Program(tmp_path)


@pytest.fixture
def hub(earful: Program) -> Iterator[LoopbackHub]:
    server = LoopbackHub()
    earful.environment |= {"HF_ENDPOINT": server.url, "HF_HUB_OFFLINE": "0"}
    yield server
    server.close()


@pytest.fixture
def serve(earful: Program) -> Iterator[Callable[..., Server]]:
    """Starts servers, which must then stop cleanly and leave nothing on the disk."""
    servers: list[Server] = []

    def start(*options: Argument) -> Server:
        servers.append(Server(earful, f"server{len(servers)}", *options))
        return servers[-1]

    yield start
    for server, status in [(one, one.stop()) for one in servers]:
        assert (status, list(server.scratch.iterdir())) == (0, []), server.log.read_text()


@pytest.fixture(scope="session")
def shared() -> Path:
    if not (SHARED / "data").is_dir():
        unavailable(f"{SHARED} is absent")
    return SHARED


@functools.cache
def pull_once(model: str) -> "subprocess.CompletedProcess[bytes]":
    return subprocess.run([BINARY, "models", "pull", model], capture_output=True, check=False)


@pytest.fixture
def published(earful: Program) -> Callable[[str], str]:
    """Makes a published model available from the user's own cache, downloading it if need be."""

    def pull(model: str) -> str:
        pulled = pull_once(model)
        if pulled.returncode != 0:
            unavailable(pulled.stderr.decode())
        earful.environment.pop("HF_HOME", None)
        for name in ("HF_HOME", "HF_HUB_CACHE", "EARFUL_MODEL_PATH"):
            if name in os.environ:
                earful.environment[name] = os.environ[name]
        return model

    return pull


@pytest.fixture
def base(earful: Program, published: Callable[[str], str], shared: Path) -> tuple[str, str]:
    """The options for whisper-base, behind the published gates."""
    model = published("whisper-base")
    earful.environment["EARFUL_MODEL_PATH"] = str(shared / "models")
    return ("-m", model)


@pytest.fixture
def default_model(earful: Program, published: Callable[[str], str], shared: Path) -> None:
    """What users get with no options."""
    published("parakeet-tdt-0.6b-v3")
    earful.environment["EARFUL_MODEL_PATH"] = str(shared / "models")


@pytest.fixture
def voices(earful: Program, published: Callable[[str], str], shared: Path) -> Path:
    """Makes the two speaker networks available, and gives the folder of labelled recordings."""
    published("pyannote-segmentation")
    earful.environment["EARFUL_MODEL_PATH"] = str(shared / "models")
    return shared / "data/speakers"
