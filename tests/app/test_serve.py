"""The server's guards, limits and life, with a toy model."""

import json
import shutil
import signal
import socket
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest
from edited_talks import with_words
from program import CLIP, MODELS, ROOT, SAMPLE, TINY, ffmpeg, wait_until
from prometheus_client.parser import text_string_to_metric_families
from serving import FORM, TRANSCRIPTIONS, ask, form

TOY = ("-m", MODELS / "parakeet")
SOUND = SAMPLE.read_bytes()


def looped(times):
    return ffmpeg("-stream_loop", str(times - 1), "-i", SAMPLE, "-f", "wav", "-")


def status_of(connection):
    with connection, connection.makefile("rb") as answer:
        return int(answer.readline().split()[1])


def test_many_clients_at_once_get_what_the_command_gives(earful, serve):
    (earful.folder / "long.wav").write_bytes(looped(4))
    files = [earful.folder / "long.wav", SAMPLE, CLIP]
    alone = [earful("transcribe", "-m", TINY, path, "-f", "json").json()["text"] for path in files]
    server = serve("-m", TINY)
    with ThreadPoolExecutor(6) as pool:
        answers = pool.map(
            lambda path: server.ask(TRANSCRIPTIONS, form(path.read_bytes())), files * 2
        )
        assert [answer.json()["text"] for answer in answers] == alone * 2
    assert len(set(alone)) > 1
    assert alone[1] not in server.log.read_text()
    families = text_string_to_metric_families(server.ask("/metrics").body.decode())
    counts = {one.name: one.value for family in families for one in family.samples}
    assert (counts["earful_requests_total"], counts["earful_ready"]) == (6, 1)


def test_other_sites_and_other_names_are_refused(serve):
    server = serve(*TOY, "--allow-host", "speech.example", "--allow-origin", "https://app.example")
    for headers, status in (
        ({"Host": "rebound.example"}, 403),
        ({"Host": "127.0.0.1.rebound.example"}, 403),
        ({"Origin": "https://other.example"}, 403),
        ({"Origin": "http://127.0.0.1:1"}, 403),
        ({"Origin": "null"}, 403),
        ({"Origin": server.url}, 200),
        ({"Host": "Speech.example:80"}, 200),
        ({"Host": "[::1]:8000"}, 200),
    ):
        answer = server.ask("/v1/models", **headers)
        assert (answer.status, answer.headers["Access-Control-Allow-Origin"]) == (status, None)
    assert server.ask("/v1/realtime", Origin="https://other.example").status == 403
    preflight = ask(server.port, TRANSCRIPTIONS, None, {"Origin": "https://app.example"}, "OPTIONS")
    assert preflight.headers["Access-Control-Allow-Origin"] == "https://app.example"


def test_a_key_is_needed_off_loopback_and_then_by_every_client_that_is_not_listed(earful, serve):
    earful("serve", "--host", "0.0.0.0").assert_one_error(2, "--api-key-file")
    (earful.folder / "key").write_bytes(b"\xef\xbb\xbfsesame\r\n")
    keyed = (*TOY, "--api-key-file", "key")
    earful("serve", *keyed, "--host", "0.0.0.0", "--wyoming", "0").assert_one_error(
        2, "--allow-peer"
    )
    server = serve(*keyed, "--allow-peer", "192.0.2.0/24")
    for path in (TRANSCRIPTIONS, "/inference", "/asr", "/detect-language", "/export"):
        assert server.ask(path, b"", Authorization="Bearer sesamo").status == 401
    assert server.ask("/metrics").status == server.ask("/v1/realtime").status == 401
    assert server.ask(TRANSCRIPTIONS, form(SOUND), Authorization="Bearer sesame").status == 200
    assert server.ask("/health").json() == {"status": "ok"}
    listed = serve(*keyed, "--allow-peer", "127.0.0.0/8")
    assert listed.ask("/asr", form(SOUND, "audio_file")).status == 200
    assert listed.ask(TRANSCRIPTIONS, form(SOUND)).status == 401


def test_bad_requests_are_told_the_cause(earful, serve):
    server = serve(*TOY, "--max-upload", "1")
    playlist = f"ffconcat version 1.0\nfile '{SAMPLE}'\n".encode()
    for body, status, cause in (
        (form(b"no sound"), 400, "the audio is not audio"),
        (form(b""), 400, "empty"),
        (form(playlist), 400, "the audio"),
        (form(SOUND, "sound"), 400, '"file"'),
        (form(SOUND)[:-5], 400, "boundary"),
        (form(SOUND, response_format="xml"), 400, "response_format"),
        (form(SOUND, language="xx"), 400, "xx"),
        (form(SOUND, model=str(TINY)), 404, "parakeet"),
        (form(bytes(2 << 20)), 413, "1 MB"),
        (iter([form(bytes(2 << 20))]), 413, "1 MB"),
    ):
        answer = server.ask(TRANSCRIPTIONS, body)
        assert answer.status == status
        assert cause in answer.json()["error"]["message"]
    assert server.ask("/health", Padding="x" * 20000).status == 431
    assert (server.ask("/load", b"").status, server.ask(TRANSCRIPTIONS).status) == (404, 405)
    assert "not audio" in server.ask("/inference", form(b"no sound")).json()["error"]
    refused = server.ask("/asr", form(b"no sound", "audio_file"))
    assert (refused.status, refused.body) == (400, b"")
    earful("serve", "--port", str(server.port)).assert_one_error(1, "in use")


def test_a_request_starts_no_download(earful, hub, serve):
    earful.environment["MODELSCOPE_ENDPOINT"] = hub.url
    server = serve(*TOY)
    wait_until(lambda: "cannot use campplus" in server.log.read_text())
    before = len(hub.requests)
    answer = server.ask(TRANSCRIPTIONS, form(SOUND, response_format="diarized_json"))
    assert (answer.status, len(hub.requests)) == (400, before)
    assert "starts no download" in answer.json()["error"]["message"]


def test_a_full_queue_answers_at_once_and_a_client_that_leaves_frees_its_place(serve):
    server = serve(*TOY, "--max-requests", "1")
    assert server.ask(TRANSCRIPTIONS, form(SOUND)).status == 200
    wait_until(lambda: server.metric("connections") == 1)
    files = len(server.open_files())
    with server.begin(form(SOUND), 1000):
        wait_until(lambda: server.metric("requests_in_progress") == 1)
        refused = server.ask(TRANSCRIPTIONS, form(SOUND))
        assert (refused.status, refused.headers["Retry-After"]) == (429, "2")
    wait_until(lambda: server.metric("requests_in_progress") == 0)
    with server.begin(form(looped(300), stream="true")) as streaming:
        assert streaming.recv(12) == b"HTTP/1.1 200"
    wait_until(
        lambda: server.metric(f'requests_total{{route="{TRANSCRIPTIONS}",status="499"}}') == 2
    )
    assert server.metric("audio_seconds_total") < 20
    wait_until(lambda: len(server.open_files()) <= files)


@pytest.mark.unsanitized
def test_slow_clients_and_too_many_connections_are_turned_away(serve):
    server = serve(*TOY)
    crowd = [socket.create_connection(("127.0.0.1", server.port)) for _ in range(130)]
    for connection in crowd:
        connection.sendall(b"GET /health HT")
    wait_until(lambda: server.metric("connections") > 130)
    assert server.ask("/v1/models").status == 503
    assert {status_of(connection) for connection in crowd} == {408}


def test_a_signal_lets_requests_finish_and_takes_no_more(serve):
    server = serve(*TOY)
    body = form(SOUND)
    assert server.ask(TRANSCRIPTIONS, body).status == 200
    begun = server.begin(body, 1000)
    wait_until(lambda: server.metric("requests_in_progress") == 1)
    server.process.send_signal(signal.SIGTERM)

    def is_closed():
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", server.port)) != 0

    wait_until(is_closed)
    begun.sendall(body[1000:])
    assert status_of(begun) == 200
    assert server.process.wait(60) == 0


@pytest.mark.unsanitized
def test_two_servers_share_the_work_behind_nginx_and_one_may_stop(earful, serve):
    servers = [serve(*TOY), serve(*TOY)]
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    site = (ROOT / "packaging/nginx.conf").read_text()
    for usual, own in zip((8000, 8001, 8002), (port, *(one.port for one in servers)), strict=True):
        site = site.replace(f":{usual}", f":{own}")
    paths = "".join(
        f"{kind}_temp_path .;" for kind in "client_body proxy fastcgi uwsgi scgi".split()
    )
    (earful.folder / "nginx.conf").write_text(
        f"daemon off; master_process off; pid pid; events {{}} http {{ {paths}\n{site} }}"
    )
    program = shutil.which("nginx") or "/usr/sbin/nginx"
    proxy = subprocess.Popen([program, "-p", earful.folder, "-c", "nginx.conf", "-e", "stderr"])
    try:
        wait_until((earful.folder / "pid").exists)
        assert {ask(port, TRANSCRIPTIONS, form(SOUND)).status for _ in range(4)} == {200}
        assert all(server.metric("audio_seconds_total") > 0 for server in servers)
        assert ask(port, "/", None, {"Host": "rebound.example"}).status == 403
        handshake = {"Connection": "Upgrade", "Upgrade": "websocket", "Sec-WebSocket-Version": "13"}
        handshake["Sec-WebSocket-Key"] = "A" * 22 + "=="
        assert ask(port, "/v1/realtime", None, handshake).status == 101
        assert servers[0].stop() == 0
        for _ in range(2):
            streamed = ask(port, TRANSCRIPTIONS, iter([form(SOUND, stream="true")]), FORM).body
            assert json.loads(streamed.split(b"data: ")[-1])["type"] == "transcript.text.done"
    finally:
        proxy.terminate()
        proxy.wait()


def test_an_export_tells_of_an_unused_edit_and_keeps_no_changed_name(serve):
    server = serve(*TOY)
    stored = json.loads(with_words("I am Mary.", "I am Diane.")) | {"source": "Diane.wav"}
    for kind in ("json", "md"):
        reply = server.ask(f"/export?format={kind}&title=Diane", json.dumps(stored).encode())
        assert (b"Mary" in reply.body, b"Diane" in reply.body) == (True, False)
    reply = server.ask("/export?format=txt", json.dumps(stored | {"text": "Mine."}).encode())
    assert "top-level" in reply.headers["Earful-Warning"]


@pytest.mark.published
def test_a_part_of_a_replaced_name_gets_a_warning(serve, default_model):
    fields = {"keywords[]": "Everything Jones -> Ann", "prompt": "Diane -> Mary"}
    told = serve().ask(TRANSCRIPTIONS, form(SAMPLE.read_bytes(), **fields)).headers
    assert '"Everything" is still in the text' in told["Earful-Warning"]
    assert "a prompt replaces nothing" in told["Earful-Warning"]
