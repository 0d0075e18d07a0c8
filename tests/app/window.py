"""Drives the real window by keys and the mouse, and reads what a screen reader would."""

import json
import os
import re
import select
import signal
import subprocess
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

from program import BINARY, TIMEOUT, Argument, Program, wait_until

DESKTOP = BINARY.with_name("earful-desktop")
Control = Any  # An Atspi.Accessible.

# It starts no service unasked, such as the machine's own portal.
BUS_CONFIGURATION = """<busconfig><type>session</type><listen>unix:dir={folder}</listen>
<policy context="default"><allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/>
</policy></busconfig>"""


@contextmanager
def running(*command: Argument) -> Iterator["subprocess.Popen[str]"]:
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True, process_group=0
    ) as process:
        try:
            yield process
        finally:
            with suppress(ProcessLookupError):
                os.killpg(
                    process.pid, signal.SIGKILL if command[0] == "openbox" else signal.SIGTERM
                )


def first_line(process: "subprocess.Popen[str]") -> str:
    assert process.stdout
    assert select.select([process.stdout], [], [], TIMEOUT)[0]
    return process.stdout.readline().strip()


def succeeds(*command: Argument) -> bool:
    return subprocess.run(command, capture_output=True, check=False).returncode == 0


@contextmanager
def private_screen(folder: Path, size: str = "1600x1000") -> Iterator[None]:
    """An X server, a window manager and the buses, named in this process's environment."""
    before = dict(os.environ)
    (folder / "bus.conf").write_text(BUS_CONFIGURATION.format(folder=folder))
    folder.chmod(0o700)
    with ExitStack() as stack:
        stack.callback(os.environ.update, before)
        stack.callback(os.environ.clear)
        for name in (
            "WAYLAND_DISPLAY",
            "AT_SPI_BUS_ADDRESS",
            "QT_QPA_PLATFORMTHEME",
            "XDG_CURRENT_DESKTOP",
        ):
            os.environ.pop(name, None)
        server = stack.enter_context(
            running("Xvfb", "-displayfd", "1", "-noreset", "-screen", "0", f"{size}x24")
        )
        os.environ.update(DISPLAY=f":{first_line(server)}", XDG_RUNTIME_DIR=str(folder))
        bus = stack.enter_context(
            running("dbus-daemon", f"--config-file={folder}/bus.conf", "--print-address")
        )
        os.environ.update(DBUS_SESSION_BUS_ADDRESS=first_line(bus), GSETTINGS_BACKEND="memory")
        os.environ.update(QT_QPA_PLATFORM="xcb", QT_LINUX_ACCESSIBILITY_ALWAYS_ON="1")
        stack.enter_context(running("/usr/libexec/at-spi-bus-launcher", "--launch-immediately"))
        stack.enter_context(running("openbox"))
        wait_until(lambda: succeeds("wmctrl", "-m"))
        wait_until(lambda: "unix:" in output_of("xprop", "-root", "AT_SPI_BUS"))
        yield


def output_of(*command: Argument) -> str:
    return subprocess.check_output(command, text=True, timeout=TIMEOUT)


def atspi() -> Any:
    """Importing it connects, so that must wait for the screen."""
    import pyatspi

    return pyatspi


def is_in_state(control: Control, state: str) -> bool:
    return bool(control.getState().contains(getattr(atspi(), f"STATE_{state}")))


def shown_within(parent: Control) -> Iterator[Control]:
    for control in parent:
        if control is not None and is_in_state(control, "SHOWING"):
            yield control
            if control.getRoleName() not in ("table", "tree", "combo box"):
                yield from shown_within(control)


class Accessible:
    """The controls of any program."""

    def __init__(self, process: "subprocess.Popen[Any] | None" = None) -> None:
        self.process = process
        self.pid = process.pid if process else 0

    def complaints(self) -> str:
        return "it has ended"

    def controls(self) -> list[Control]:
        from gi.repository import GLib

        with suppress(GLib.Error):  # A control went while it was being read.
            for application in atspi().Registry.getDesktop(0):
                if application is not None and application.get_process_id() == self.pid:
                    return list(shown_within(application))
        return []

    def matching(self, name: str, role: str | None = None) -> list[Control]:
        """`name` is a regular expression for the whole name."""
        return [
            control
            for control in self.controls()
            if re.fullmatch(name, control.name, re.DOTALL) and role in (None, control.getRoleName())
        ]

    def find(self, name: str, role: str | None = None) -> Control:
        found: list[Control] = []

        def look() -> bool:
            assert self.process
            assert self.process.poll() is None, self.complaints()
            found[:] = self.matching(name, role)
            time.sleep(0 if found else 0.15)  # Looking keeps both programs busy.
            return bool(found)

        try:
            wait_until(look)
        except AssertionError as error:
            error.add_note(f"{name} is not among {[control.name for control in self.controls()]}")
            raise
        return found[-1]


class Window(Accessible):
    """One user's earful-desktop, with a home of its own. It can be started again."""

    def __init__(self, earful: Program) -> None:
        super().__init__()
        self.earful = earful
        self.settings = earful.folder / "config" / "earful" / "desktop.json"
        self.data = earful.folder / "data" / "earful"
        self.results = earful.folder / "results"
        self.errors = earful.folder / "window-errors"
        self.sound_server = ""
        earful.environment |= {
            "XDG_CONFIG_HOME": str(self.settings.parents[1]),
            "XDG_DATA_HOME": str(self.data.parent),
            "PULSE_SERVER": f"unix:{earful.folder}/no-server",
            "ALSA_CONFIG_PATH": str(earful.folder / "alsa.conf"),
            "LC_ALL": "C.UTF-8",
        }
        (earful.folder / "alsa.conf").write_text("pcm.!default { type pulse }\n")
        self.configure(folder=str(self.results))

    def complaints(self) -> str:
        return self.errors.read_text()

    def configure(self, **values: object) -> None:
        self.settings.parent.mkdir(parents=True, exist_ok=True)
        stored = self.stored() if self.settings.exists() else {"version": 1}
        self.settings.write_text(json.dumps(stored | values))

    def stored(self) -> Any:
        return json.loads(self.settings.read_text())

    def start(self, *arguments: Argument, inside: tuple[Argument, ...] = ()) -> None:
        announce = ["sh", "-c", 'echo $$ "$PULSE_SERVER"; exec "$@"', "sh"]
        with self.errors.open("ab") as errors:
            self.process = subprocess.Popen(
                [*inside, *announce, DESKTOP, *arguments],
                env=self.earful.environment,
                cwd=self.earful.folder,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=errors,
                text=True,
                process_group=0,
            )
        pid, self.sound_server = first_line(self.process).split()
        self.pid = int(pid)
        self.find("Pages")
        wait_until(lambda: self.is_active("Earful.*"))

    def operable(self) -> list[Control]:
        roles = ("push button", "check box", "combo box", "slider", "text", "list", "table")
        return [
            c for c in self.controls() if c.getRoleName() in roles and is_in_state(c, "ENABLED")
        ]

    def focused(self, among: list[Control]) -> list[Control]:
        for control in among:
            control.clearCache()
        return [control for control in among if is_in_state(control, "FOCUSED")]

    def text(self, name: str) -> str:
        return str(self.find(name, "text").queryText().getText(0, -1))

    def click_at(self, x: int, y: int, width: int, height: int) -> None:
        output_of("xdotool", "mousemove", str(x + width // 2), str(y + height // 2), "click", "1")

    def click(self, name: str, role: str | None = None) -> None:
        control = self.find(name, role)
        wait_until(lambda: is_in_state(control, "ENABLED"))
        self.click_at(*control.queryComponent().getExtents(0))

    def click_line(self, number: int, share: float, times: int = 1) -> None:
        """So far along a paragraph of one line. Qt does not tell where an editor's words are."""
        x, y, width, _ = self.find("Transcript").queryComponent().getExtents(0)
        place = (str(x + int(share * width)), str(y + 24 + 28 * number))
        output_of("xdotool", "mousemove", *place, "click", f"--repeat={times}", "--delay=150", "1")

    def keys(self, *keys: str) -> None:
        output_of("xdotool", "key", *keys, "sleep", "0.1")

    def type(self, text: Argument) -> None:
        output_of("xdotool", "type", "--", text)

    def is_active(self, title: str) -> bool:
        command = ["xdotool", "getactivewindow", "getwindowname"]
        active = subprocess.run(command, capture_output=True, text=True, check=False).stdout
        return bool(re.fullmatch(title, active.strip()))

    def answer_dialog(self, title: str, path: Path) -> None:
        wait_until(lambda: self.is_active(title + ".*"))
        self.keys("ctrl+a")
        self.type(path)
        self.keys("Return")
        wait_until(lambda: self.is_active("Earful.*"))

    def ask_to_close(self) -> None:
        output_of("wmctrl", "-c", ":ACTIVE:")

    def wait_for_end(self) -> None:
        assert self.process
        assert self.process.wait(TIMEOUT) == 0, self.errors.read_text()

    def close(self) -> None:
        self.ask_to_close()
        self.wait_for_end()

    def kill(self) -> None:
        """As a crash would. The virtual microphone goes with it."""
        if self.process and self.process.poll() is None:
            with suppress(ProcessLookupError):
                os.kill(self.pid, signal.SIGKILL)
                os.killpg(self.process.pid, signal.SIGTERM)
            self.process.wait(TIMEOUT)
