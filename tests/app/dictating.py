"""`earful dictate` between a microphone that plays files and programs that take its keys."""

import json
import os
import pwd
import signal
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from program import TIMEOUT, Argument, Program, Result, wait_until
from window import output_of, running, succeeds


class Microphone:
    """The default source of a private PulseAudio server."""

    def __init__(self, folder: Path) -> None:
        self.server = f"unix:{folder}/socket"
        self.module = ""

    def control(self, *command: str) -> str:
        return output_of("env", "LC_ALL=C", "pactl", "-s", self.server, *command)

    def plug_in(self) -> None:
        source = ("module-remap-source", "source_name=mic", "master=room.monitor")
        self.module = self.control("load-module", *source).strip()
        self.control("set-default-source", "mic")

    def unplug(self) -> None:
        self.control("unload-module", self.module)

    def hear(self, audio: Path) -> None:
        output_of("paplay", "-s", self.server, "--latency-msec=20", "--device=room", audio)

    def is_open(self) -> bool:
        return 'application.name = "Earful"' in self.control("list", "source-outputs")


@contextmanager
def private_microphone() -> Iterator[Microphone]:
    with tempfile.TemporaryDirectory() as name:
        server = (
            *("env", f"HOME={name}", f"XDG_RUNTIME_DIR={name}", "pulseaudio", "-n"),
            *("--daemonize=no", "--exit-idle-time=-1", "--use-pid-file=no"),
            *("-L", f"module-native-protocol-unix auth-anonymous=1 socket={name}/socket"),
            *("-L", "module-null-sink sink_name=room rate=48000 norewinds=1"),
        )
        with running(*server):
            microphone = Microphone(Path(name))
            wait_until(lambda: succeeds("pactl", "-s", microphone.server, "info"))
            microphone.plug_in()
            yield microphone


class Sway:
    """`variables` lead a program to it, and to no X server."""

    def __init__(self, folder: Path) -> None:
        self.socket = next(folder.glob("sway-ipc*"))
        self.variables = {"WAYLAND_DISPLAY": str(folder / "wayland-1"), "DISPLAY": ""}
        self.variables |= {"QT_QPA_PLATFORM": "", "GDK_BACKEND": "wayland"}

    def command(self, *words: Argument) -> tuple[Argument, ...]:
        return ("env", *(f"{name}={value}" for name, value in self.variables.items()), *words)

    def windows(self) -> list[dict[str, Any]]:
        nodes = [json.loads(output_of("swaymsg", "-s", self.socket, "-t", "get_tree"))]
        for node in nodes:
            nodes += node["nodes"] + node["floating_nodes"]
        return [node for node in nodes if "pid" in node]

    def focused(self) -> list[str]:
        return [window["app_id"] for window in self.windows() if window["focused"]]


@contextmanager
def headless_sway() -> Iterator[Sway]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "config").write_text("xwayland disable\noutput * resolution 1280x720\n")
        user: tuple[str, ...] = ()
        if os.geteuid() == 0:  # Sway refuses to run as root.
            nobody = pwd.getpwnam("nobody")
            os.chown(folder, nobody.pw_uid, nobody.pw_gid)
            user = ("setpriv", f"--reuid={nobody.pw_uid}", f"--regid={nobody.pw_gid}")
            user += ("--clear-groups",)
        variables = [f"HOME={name}", f"XDG_RUNTIME_DIR={name}", "PATH=/usr/bin"]
        variables += ["WLR_BACKENDS=headless", "WLR_RENDERER=pixman"]
        with running(*user, "env", "-i", *variables, "sway", "-c", folder / "config"):
            wait_until(lambda: list(folder.glob("sway-ipc*")))
            sway = Sway(folder)
            sway.windows()
            yield sway


class Terminal:
    """What a program in it has read, byte for byte."""

    def __init__(self, path: Path) -> None:
        self.path = path

    def text(self) -> str:
        return self.path.read_bytes().decode(errors="replace")

    def wait_for_more(self, characters: int) -> None:
        wait_until(lambda: len(self.text()) > characters, 0.0005)

    def wait_for(self, expected: str) -> None:
        self.wait_for_more(len(expected) - 1)
        assert self.text() == expected


def has_focus_on_x11(name: str) -> bool:
    look = ["xdotool", "getactivewindow", "getwindowname"]
    return name in subprocess.run(look, capture_output=True, text=True, check=False).stdout


@contextmanager
def terminal(folder: Path, sway: Sway | None = None) -> Iterator[Terminal]:
    path = folder / "typed"
    path.unlink(missing_ok=True)
    reader = ("sh", "-c", 'stty raw; exec cat >"$0"', path)
    program = sway.command("foot") if sway else ("xterm", "-T", "Typed", "-e")
    with running("env", "LC_ALL=C.UTF-8", *program, *reader):
        wait_until(path.exists)
        wait_until(lambda: sway.focused() == ["foot"] if sway else has_focus_on_x11("Typed"))
        yield Terminal(path)


def keyboard_on_x11() -> tuple[str, list[str], str]:
    """Its layout, the keys that are down, and the state of its locks."""
    keys = output_of("xinput", "query-state", "Virtual core XTEST keyboard").split()
    locks = [line for line in output_of("xset", "q").splitlines() if "Caps Lock" in line]
    return output_of("xmodmap", "-pke"), [key for key in keys if key.endswith("=down")], locks[0]


class Resident:
    """One user's `earful dictate`. It can be started again."""

    def __init__(self, earful: Program, microphone: Microphone) -> None:
        self.earful = earful
        self.microphone = microphone
        self.data = earful.folder / "data/earful"
        self.log = earful.folder / "dictation-errors"
        self.process: subprocess.Popen[bytes] | None = None
        earful.environment |= {
            "PULSE_SERVER": microphone.server,
            "XDG_CONFIG_HOME": str(earful.folder / "config"),
            "XDG_DATA_HOME": str(self.data.parent),
            "LC_ALL": "C.UTF-8",
        }

    def start(self, *options: Argument) -> None:
        with self.log.open("wb") as log:
            process = self.process = self.earful.start("dictate", *options, stderr=log, stdout=log)
        wait_until(lambda: "ready" in self.log.read_text() or process.poll() is not None)
        assert process.poll() is None, self.log.read_text()

    def order(self, name: str) -> Result:
        return self.earful("dictate", name)

    def __call__(self, name: str) -> str:
        done = self.order(name)
        assert done.status == 0, done.err
        return done.out.removesuffix("\n")

    def dictate(self, audio: Path) -> str:
        """What should have been typed."""
        self("start")
        self.microphone.hear(audio)
        self("stop")
        return self("last") + " "

    def processor_ticks(self) -> int:
        assert self.process
        fields = Path(f"/proc/{self.process.pid}/stat").read_text().rpartition(")")[2].split()
        return int(fields[11]) + int(fields[12])

    def end(self, how: signal.Signals = signal.SIGKILL) -> int:
        if not self.process:
            return 0
        self.process.send_signal(how)
        self.process.communicate(timeout=TIMEOUT)
        status, self.process = self.process.returncode, None
        return status
