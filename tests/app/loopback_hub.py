"""A Hub on loopback that speaks the real one's protocol, with large files on a second host."""

import hashlib
import re
import ssl
import threading
import time
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

COMMIT = "c0ffee" * 6 + "0123"
LARGE_SUFFIXES = (".safetensors", ".bin", ".tar")


@dataclass(frozen=True)
class Request:
    at_storage: bool
    method: str
    path: str
    authorization: str | None
    range: str | None


class LoopbackHub:
    def __init__(self, tls: ssl.SSLContext | None = None) -> None:
        self.files: dict[str, bytes] = {}  # By "org/name/path".
        self.requests: list[Request] = []
        self.commit = COMMIT
        self.earlier: dict[str, dict[str, bytes]] = {}  # The files of each older commit.
        self.refuses_tokens = False
        self.busy_answers = 0
        self.busy_headers: dict[str, object] = {}
        self.times: list[float] = []  # Of the requests.
        # Faults that apply to large files.
        self.bytes_per_response: int | None = None
        self.stop_at: int | None = None
        self.corrupt = False
        self.ignore_ranges = False
        self.storage_open = threading.Event()
        self.storage_open.set()
        self._servers = [self._serve(storage, tls) for storage in (False, True)]
        scheme = "https" if tls else "http"
        self.url, self.storage_url = (
            f"{scheme}://127.0.0.1:{s.server_port}" for s in self._servers
        )

    def publish(self, repository: str, folder: Path) -> None:
        self.files |= {f"{repository}/{path.name}": path.read_bytes() for path in folder.iterdir()}

    def start_commit(self, commit: str) -> None:
        self.earlier[self.commit] = dict(self.files)
        self.commit = commit

    def downloads(self) -> list[Request]:
        return [r for r in self.requests if r.at_storage and r.method == "GET"]

    def close(self) -> None:
        self.storage_open.set()
        for server in self._servers:
            server.shutdown()
            server.server_close()

    def _serve(self, storage: bool, tls: ssl.SSLContext | None) -> ThreadingHTTPServer:
        hub = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self) -> None:
                hub._answer(self, storage)

            def do_HEAD(self) -> None:
                hub._answer(self, storage)

            def log_message(self, *_: Any) -> None:
                pass

        server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        return server

    def _answer(self, handler: BaseHTTPRequestHandler, storage: bool) -> None:
        headers = handler.headers
        self.times.append(time.time())
        self.requests.append(
            Request(
                storage, handler.command, handler.path, headers["Authorization"], headers["Range"]
            )
        )
        path = urlsplit(handler.path).path  # A proxy is sent the whole URL.
        if self.busy_answers > 0:
            self.busy_answers -= 1
            reply(handler, 429 if self.busy_headers else 503, self.busy_headers)
        elif self.refuses_tokens and headers["Authorization"]:
            reply(handler, 401, {})
        elif storage:
            self._send_large(handler, self.files[path[1:]])
        elif path.startswith("/api/resolve-cache/"):
            content = self.files[path.removeprefix("/api/resolve-cache/")]
            reply(handler, 200, {"Content-Length": len(content)}, content)
        else:
            self._resolve(handler, path)

    def _resolve(self, handler: BaseHTTPRequestHandler, path: str) -> None:
        if pinned := re.fullmatch(
            r"/models/([^/]+/[^/]+)/resolve/v1\.0\.0/(.+)", path
        ):  # ModelScope.
            reply(handler, 302, {"Location": f"{self.storage_url}/{pinned[1]}/{pinned[2]}"})
            return
        match = re.fullmatch("/([^/]+/[^/]+)/resolve/(main|[0-9a-f]{40})/(.+)", path)
        if not match or not any(key.startswith(match[1] + "/") for key in self.files):
            reply(handler, 401, {"X-Error-Code": "RepoNotFound"})
            return
        key = f"{match[1]}/{match[3]}"
        commit = self.commit if match[2] == "main" else match[2]
        facts: dict[str, object] = {"X-Repo-Commit": commit, "Content-Length": 0}
        content = self.earlier.get(commit, self.files).get(key)
        if content is None:
            reply(handler, 404, facts | {"X-Error-Code": "EntryNotFound"})
        elif key.endswith(LARGE_SUFFIXES):
            facts["X-Linked-Etag"] = f'"{hashlib.sha256(content).hexdigest()}"'
            facts["X-Linked-Size"] = len(content)
            reply(handler, 302, facts | {"Location": f"{self.storage_url}/{key}"})
        else:
            blob = b"blob %d\0" % len(content) + content
            facts["X-Linked-Etag"] = f'"{hashlib.sha1(blob).hexdigest()}"'
            reply(handler, 307, facts | {"Location": f"/api/resolve-cache/{key}"})

    def _send_large(self, handler: BaseHTTPRequestHandler, content: bytes) -> None:
        self.storage_open.wait(60)
        wanted = re.fullmatch(r"bytes=(\d+)-", handler.headers["Range"] or "")
        start = int(wanted[1]) if wanted and not self.ignore_ranges else 0
        if self.corrupt:
            content = content[:-1] + bytes([content[-1] ^ 1])
        headers: dict[str, object] = {"Content-Length": len(content) - start}
        if start:
            headers["Content-Range"] = f"bytes {start}-{len(content) - 1}/{len(content)}"
        body = content[start : self.stop_at][: self.bytes_per_response]
        reply(handler, 206 if start else 200, headers, body)


def reply(
    handler: BaseHTTPRequestHandler, status: int, headers: dict[str, object], body: bytes = b""
) -> None:
    handler.send_response(status)
    for name, value in headers.items():
        handler.send_header(name, str(value))
    handler.end_headers()
    if handler.command == "GET":
        handler.wfile.write(body)
