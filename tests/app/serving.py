"""Runs `earful serve`, and speaks plain HTTP to it."""

import http.client
import json
import re
import signal
import socket
import subprocess
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from program import TIMEOUT, Argument, Program, wait_until

TRANSCRIPTIONS = "/v1/audio/transcriptions"
FORM = {"Content-Type": "multipart/form-data; boundary=bound"}


def form(audio: bytes, part: str = "file", **fields: str) -> bytes:
    parts = [(part, audio), *((name, value.encode()) for name, value in fields.items())]
    head = b'--bound\r\nContent-Disposition: form-data; name="%s"\r\n\r\n'
    return b"".join(head % name.encode() + data + b"\r\n" for name, data in parts) + b"--bound--"


@dataclass(frozen=True)
class Answer:
    status: int
    headers: http.client.HTTPMessage
    body: bytes

    def json(self) -> Any:
        return json.loads(self.body)


def ask(
    port: int, path: str, body: Any = None, headers: Mapping[str, str] = FORM, method: str = ""
) -> Answer:
    connection = http.client.HTTPConnection("127.0.0.1", port, timeout=TIMEOUT)
    try:
        connection.request(method or ("GET" if body is None else "POST"), path, body, dict(headers))
        response = connection.getresponse()
        return Answer(response.status, response.headers, response.read())
    finally:
        connection.close()


class Server:
    def __init__(self, earful: Program, name: str, *options: Argument) -> None:
        self.log = earful.folder / f"{name}.log"
        self.scratch = earful.folder / f"{name}-scratch"
        self.scratch.mkdir()
        earful.environment["TMPDIR"] = str(self.scratch)
        with self.log.open("wb") as log:
            self.process = earful.start(
                "serve", "--port", "0", *options, stderr=log, stdin=subprocess.DEVNULL, stdout=log
            )
        wait_until(lambda: "Listening" in self.log.read_text() or self.process.poll() is not None)
        ports = re.findall(r"(?m)^\w+ on \w+://[\d.]+:(\d+)$", self.log.read_text())
        assert ports, self.log.read_text()
        self.port, self.wyoming_port = int(ports[0]), int(ports[-1])
        self.url = f"http://127.0.0.1:{self.port}"

    def ask(self, path: str, body: Any = None, **headers: str) -> Answer:
        return ask(self.port, path, body, FORM | headers)

    def begin(self, body: bytes, sent: int | None = None) -> socket.socket:
        """Sends a request for a transcript, or so many bytes of its body, and reads nothing."""
        connection = socket.create_connection(("127.0.0.1", self.port), timeout=TIMEOUT)
        head = f"POST {TRANSCRIPTIONS} HTTP/1.1\r\nHost: localhost\r\nContent-Length: {len(body)}"
        head += f"\r\nContent-Type: {FORM['Content-Type']}\r\n\r\n"
        connection.sendall(head.encode() + body[:sent])
        return connection

    def metric(self, name: str) -> float:
        found = re.search(
            rf"(?m)^earful_{re.escape(name)} (.+)", self.ask("/metrics").body.decode()
        )
        return float(found[1]) if found else 0

    def open_files(self) -> list[Path]:
        return list(Path(f"/proc/{self.process.pid}/fd").iterdir())

    def stop(self) -> int:
        self.process.send_signal(signal.SIGTERM)
        try:
            return self.process.wait(TIMEOUT / 5)
        finally:
            self.process.kill()
