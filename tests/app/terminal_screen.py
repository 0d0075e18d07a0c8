"""A real terminal, tmux, whose screen tests can read and resize."""

import shlex
import subprocess
from pathlib import Path

from program import Argument, Program, wait_until


class TerminalScreen:
    def __init__(self, earful: Program, columns: int) -> None:
        self.earful = earful
        self.columns = columns
        self.socket: Path = earful.folder / "tmux"

    def tmux(self, *arguments: str) -> str:
        command: list[Argument] = ["tmux", "-u", "-f", "/dev/null", "-S", self.socket, *arguments]
        environment = self.earful.environment | {"LC_ALL": "C.UTF-8", "SHELL": "/bin/bash"}
        return subprocess.check_output(command, env=environment, cwd=self.earful.folder, text=True)

    def start(self, line: str, *arguments: Argument) -> None:
        """Runs a shell line, in which {} stands for the program and its arguments."""
        program = shlex.join(map(str, [*self.earful.command, *arguments]))
        script = f"{line.format(program)}; echo status $?; sleep 600"
        self.tmux("new-session", "-d", "-x", str(self.columns), "-y", "12", script)

    def resize(self, columns: int) -> None:
        self.tmux("resize-window", "-x", str(columns))

    def text(self, *options: str) -> str:
        """With what has scrolled away."""
        return self.tmux("capture-pane", "-p", "-S", "-", *options)

    def wait_for(self, text: str, *options: str) -> None:
        wait_until(lambda: text in self.text(*options))

    def close(self) -> None:
        self.tmux("kill-server")
