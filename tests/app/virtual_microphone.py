"""`earful live` on the shared virtual microphone, which is a private PulseAudio server."""

import json
import os
import signal
import subprocess
import threading
from typing import Any

from program import SHARED, TIMEOUT, Argument, Program, wait_until

Event = dict[str, Any]


def text_of(events: list[Event], speaker: str | None = None) -> str:
    return "".join(e["text"] for e in events if e["type"] == "commit" and e["speaker"] == speaker)


class LiveRun:
    """Plays `audio` to the microphone, and gathers events until the program ends."""

    def __init__(self, earful: Program, audio: Argument, *arguments: Argument) -> None:
        announce = ["sh", "-c", 'echo $$ "$PULSE_SERVER"; exec "$@"', "sh"]
        program = [*earful.command, "live", "-f", "jsonl", *arguments]
        self.errors = earful.folder / "errors"
        with self.errors.open("wb") as errors:
            self.wrapper = subprocess.Popen(
                [SHARED / "virtual-mic", audio, *announce, *program],
                env=earful.environment,
                cwd=earful.folder,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=errors,
                text=True,
            )
        assert self.wrapper.stdout
        process, self.server = self.wrapper.stdout.readline().split()
        self.process = int(process)
        self.events: list[Event] = []
        threading.Thread(target=self.gather, daemon=True).start()

    def gather(self) -> None:
        for line in self.wrapper.stdout or []:
            self.events.append(json.loads(line))
        self.events.append({"type": "closed"})

    def of_type(self, kind: str) -> list[Event]:
        return [event for event in self.events if event["type"] == kind]

    def err(self) -> str:
        return self.errors.read_text()

    def pulse(self, *command: Argument) -> str:
        """Runs pactl or paplay against this server."""
        environment = os.environ | {"PULSE_SERVER": self.server, "LC_ALL": "C"}
        return subprocess.check_output(command, env=environment, text=True, timeout=TIMEOUT)

    def finish(self) -> list[Event]:
        """Waits for the audio to play out."""
        assert self.wrapper.wait(TIMEOUT) == 0, self.err()
        wait_until(lambda: bool(self.of_type("closed")))
        return self.events

    def interrupt(self, how: signal.Signals = signal.SIGINT) -> list[Event]:
        """Ends the program, and then the playback."""
        os.kill(self.process, how)
        wait_until(lambda: not os.path.exists(f"/proc/{self.process}"))
        # The server may have gone already.
        command = ["pactl", "-s", self.server, "unload-module", "module-native-protocol-unix"]
        subprocess.run(command, capture_output=True, check=False)
        status = self.wrapper.wait(TIMEOUT)
        assert status == (128 + how if how == signal.SIGKILL else 0), self.err()
        wait_until(lambda: bool(self.of_type("closed")))
        return self.events

    def close(self) -> None:
        self.wrapper.terminate()
        self.wrapper.wait(TIMEOUT)
