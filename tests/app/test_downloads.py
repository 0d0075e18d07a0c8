import json
import shutil
import signal
import socket
import ssl
import subprocess
import time
from email.utils import formatdate

import pytest
from loopback_hub import COMMIT, LoopbackHub
from program import CLIP, MODELS, SAMPLE, TINY, finish, wait_until

WEIGHTS = (TINY / "model.safetensors").read_bytes()
NEWER = "ab" * 20
PULL = ("models", "pull", "acme/tiny")


@pytest.fixture
def cache(earful, hub):
    hub.publish("acme/tiny", TINY)
    return earful.folder / "hf/hub/models--acme--tiny"


def cached_weights(cache):
    path = cache / "snapshots" / COMMIT / "model.safetensors"
    return path.read_bytes() if path.exists() else None


def test_first_run_downloads_the_defaults_and_the_second_needs_no_network(earful, hub):
    hub.publish("nvidia/parakeet-tdt-0.6b-v3", MODELS / "parakeet")
    hub.publish("openai/whisper-base", TINY)
    hub.publish("FireRedTeam/FireRedVAD/VAD", MODELS / "fsmn")
    first = earful("transcribe", CLIP, "-f", "json")
    assert (first.status, first.json()["vad"]) == (0, "firered")

    hub.requests.clear()
    assert earful("transcribe", CLIP, "-f", "json").out == first.out
    assert hub.requests == []
    rows = [line.split() for line in earful("models").out.splitlines()]
    present = [row[0] for row in rows if row[-1:] == ["yes"]]
    assert present == ["parakeet-tdt-0.6b-v3", "whisper-base", "firered"]


@pytest.fixture
def gates(hub, shared):
    for folder in ("VAD", "Stream-VAD"):
        hub.publish(f"FireRedTeam/FireRedVAD/{folder}", shared / "data/firered-hub" / folder)


def test_first_run_with_the_gate_as_the_hub_has_it(earful, gates, shared):
    found = earful(
        "vad", shared / "data/vad/ami/dev01.flac", "-f", "json", "--preset", "firered"
    ).json()
    golden = (shared / "data/vad/golden/dev01.segments_vad.txt").read_text().splitlines()
    assert found["vad"] == "firered"
    assert [f"{s['start']:.3f}\t{s['end']:.3f}\t{s['label']}" for s in found["segments"]] == golden


def test_a_gate_from_a_newer_commit_leaves_the_other_usable_offline(earful, hub, gates):
    assert earful("models", "pull", "firered").status == 0
    hub.start_commit(NEWER)
    assert earful("models", "pull", "firered-stream").status == 0
    assert len(hub.downloads()) == 2
    earful.environment["HF_HUB_OFFLINE"] = "1"
    for gate in ("firered", "firered-stream"):
        assert earful("vad", SAMPLE, "--vad", gate, "-f", "json").json()["vad"] == gate


def test_a_cached_commit_that_never_had_the_weights_is_left_behind(earful, hub, cache):
    del hub.files["acme/tiny/model.safetensors"]
    earful(*PULL).assert_one_error(1, "has no model.safetensors")
    hub.start_commit(NEWER)
    hub.publish("acme/tiny", TINY)
    assert earful("transcribe", CLIP, "-m", "acme/tiny", "--vad", "none").status == 0
    assert (cache / "refs/main").read_text() == NEWER


def test_pull_updates_a_model_and_a_failed_update_leaves_it_usable(earful, hub, cache):
    assert earful(*PULL).status == 0
    hub.start_commit(NEWER)
    newer = hub.files["acme/tiny/model.safetensors"] = WEIGHTS[:-4] + bytes(4)
    hub.corrupt = True
    failed = earful(*PULL)
    assert (failed.status, "stays as it is" in failed.err) == (0, True)
    assert (cache / "refs/main").read_text() == COMMIT

    hub.corrupt = False
    assert earful(*PULL).status == 0
    assert (cache / "refs/main").read_text() == NEWER
    assert (cache / "snapshots" / NEWER / "model.safetensors").read_bytes() == newer


def test_a_stale_token_does_not_stop_a_public_download(earful, hub, cache):
    earful.environment["HF_TOKEN"] = "hf_expired"
    hub.refuses_tokens = True
    assert earful(*PULL).status == 0
    assert cached_weights(cache) == WEIGHTS
    earful("models", "pull", "acme/private").assert_one_error(1, "refused the token")


@pytest.mark.parametrize("form", ["seconds", "date", "rate limit"])
def test_the_hub_is_left_alone_for_as_long_as_it_asks(earful, hub, cache, form):
    until = int(time.time()) + 3
    hub.busy_answers = 1
    hub.busy_headers = {
        "seconds": {"Retry-After": 3},
        "date": {"Retry-After": formatdate(until, usegmt=True)},
        "rate limit": {"RateLimit": '"resolvers";r=0;t=3'},
    }[form]
    assert earful(*PULL).status == 0
    assert hub.times[1] >= until


def test_a_wait_of_an_hour_is_an_error(earful, hub, cache):
    hub.busy_answers, hub.busy_headers = 1, {"Retry-After": 3600}
    earful(*PULL).assert_one_error(1, "3600 s")


def test_the_python_clients_other_variables_are_honoured(earful, hub, cache):
    earful.environment |= {"HUGGINGFACE_HUB_CACHE": "old", "HF_TOKEN": "hf_secret"}
    earful.environment["HF_HUB_DISABLE_IMPLICIT_TOKEN"] = "1"
    assert earful(*PULL).status == 0
    assert cached_weights(earful.folder / "old" / cache.name) == WEIGHTS
    assert {request.authorization for request in hub.requests} == {None}


def test_turbo_does_not_translate_under_any_name(earful, hub):
    translate = ("transcribe", CLIP, "--translate", "-m")
    earful(*translate, "whisper-large-v3-turbo").assert_one_error(2, "cannot translate")
    hub.publish("acme/turbo", TINY)
    config = json.loads((TINY / "config.json").read_text())
    config |= {"encoder_layers": 32, "decoder_layers": 4}
    hub.files["acme/turbo/config.json"] = json.dumps(config).encode()
    earful(*translate, "acme/turbo").assert_one_error(2, "cannot translate")
    assert hub.downloads() == []


def test_a_gate_that_cannot_be_had_warns_once_and_is_recorded(earful, hub):
    result = earful("transcribe", CLIP, SAMPLE, "-m", TINY, "-f", "json")
    assert [json.loads(line)["vad"] for line in result.out.splitlines()] == ["builtin"] * 2
    assert (result.status, result.err.count("--vad builtin"), len(hub.requests)) == (0, 1, 1)


def test_the_cache_has_the_documented_layout(earful, cache):
    assert earful(*PULL).status == 0
    assert (cache / "refs/main").read_text() == COMMIT
    link = cache / "snapshots" / COMMIT / "model.safetensors"
    assert str(link.readlink()).startswith("../../blobs/")
    assert link.read_bytes() == WEIGHTS

    assert earful("models", "remove", "acme/tiny").status == 0
    assert not cache.exists()
    earful("models", "remove", "acme/tiny").assert_one_error(1, "not in the cache")


def test_the_model_path_comes_before_the_hub(earful, hub):
    shutil.copytree(TINY, earful.folder / "own/acme/tiny")
    earful.environment["EARFUL_MODEL_PATH"] = f"/nowhere::{earful.folder}/own"
    assert earful("transcribe", CLIP, "-m", "acme/tiny", "--vad", "none").status == 0
    assert hub.requests == []


def test_the_token_goes_to_the_hub_and_nowhere_else(earful, hub, cache):
    earful.environment["HF_TOKEN"] = "hf_secret\n"
    assert earful(*PULL).status == 0
    seen = {(request.at_storage, request.authorization) for request in hub.requests}
    assert seen == {(False, "Bearer hf_secret"), (True, None)}


def test_dropped_connections_resume(earful, hub, cache):
    hub.bytes_per_response = 60_000
    assert earful(*PULL).status == 0
    assert cached_weights(cache) == WEIGHTS
    assert [r.range for r in hub.downloads()[:3]] == [None, "bytes=60000-", "bytes=120000-"]


@pytest.mark.parametrize("later", ["resumes", "ignores ranges", "finds the part damaged"])
def test_a_failed_download_leaves_no_model_and_the_next_completes_it(earful, hub, cache, later):
    hub.stop_at = 100_000
    earful(*PULL).assert_one_error(1, "cannot download acme/tiny/model.safetensors")
    assert cached_weights(cache) is None

    hub.stop_at, hub.ignore_ranges = None, later == "ignores ranges"
    if later == "finds the part damaged":
        next(cache.glob("blobs/*.incomplete")).write_bytes(bytes(100_000))
    hub.requests.clear()
    assert earful(*PULL).status == 0
    assert hub.downloads()[0].range == "bytes=100000-"
    assert cached_weights(cache) == WEIGHTS
    assert not list(cache.glob("blobs/*.incomplete"))


def test_a_wrong_hash_is_refused_and_nothing_of_it_kept(earful, hub, cache):
    hub.corrupt = True
    earful(*PULL).assert_one_error(1, "wrong hash")
    assert cached_weights(cache) is None
    assert not list(cache.glob("blobs/*.incomplete"))


def test_a_busy_hub_is_asked_again(earful, hub, cache):
    hub.busy_answers = 2
    assert earful(*PULL).status == 0
    assert cached_weights(cache) == WEIGHTS


def test_pull_does_not_call_truncated_weights_ready(earful, cache):
    assert earful(*PULL).status == 0
    (cache / "snapshots" / COMMIT / "model.safetensors").write_bytes(WEIGHTS[:50_000])
    earful(*PULL).assert_one_error(1, "truncated", "earful models remove")


def test_two_at_once_download_once(earful, hub, cache):
    hub.storage_open.clear()
    both = [earful.start(*PULL) for _ in range(2)]
    wait_until(
        lambda: sum(r.method == "HEAD" and "safetensors" in r.path for r in hub.requests) == 2
    )
    hub.storage_open.set()
    assert [finish(process).status for process in both] == [0, 0]
    assert len(hub.downloads()) == 1
    assert cached_weights(cache) == WEIGHTS


def test_ctrl_c_ends_a_stalled_download(earful, hub, cache):
    hub.storage_open.clear()
    process = earful.start(*PULL)
    wait_until(hub.downloads)
    process.send_signal(signal.SIGINT)
    assert finish(process).status == 130
    assert cached_weights(cache) is None


def test_offline_mode_asks_nothing(earful, hub, cache):
    earful.environment["HF_HUB_OFFLINE"] = "1"
    earful(*PULL).assert_one_error(1, "HF_HUB_OFFLINE")
    assert hub.requests == []


def test_an_unknown_repository_and_a_closed_port_are_named(earful, hub):
    earful("models", "pull", "acme/absent").assert_one_error(1, "acme/absent", "HF_TOKEN")
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        earful.environment["HF_ENDPOINT"] = f"http://127.0.0.1:{reserved.getsockname()[1]}"
        earful("transcribe", CLIP).assert_one_error(1, "nvidia/parakeet", "network")


def test_bad_requests_never_download_weights(earful, hub, cache):
    earful("transcribe", "absent.wav", "-m", "acme/tiny").assert_one_error(1, "absent.wav")
    earful("transcribe", CLIP, "-m", "acme/tiny", "-l", "xx").assert_one_error(
        2, '"xx"', "de en ja"
    )
    assert hub.downloads() == []


def test_a_shard_outside_the_model_is_refused(earful, hub):
    hub.publish("acme/tiny", MODELS / "whisper-128")
    hub.files["acme/tiny/model.safetensors.index.json"] = b'{"weight_map": {"a": "../../x.bin"}}'
    earful(*PULL).assert_one_error(1, "outside its folder")


def test_the_proxy_variable_is_honoured(earful, hub):
    hub.publish("acme/tiny", TINY)
    del hub.files["acme/tiny/model.safetensors"]
    earful.environment["http_proxy"] = hub.url
    earful(*PULL).assert_one_error(1, "has no model.safetensors")
    assert hub.requests[0].path == f"{hub.url}/acme/tiny/resolve/main/config.json"


@pytest.mark.parametrize("variable", ["REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE", "SSL_CERT_FILE"])
def test_a_private_certificate_is_trusted_only_when_named(earful, variable):
    certificate, key = earful.folder / "certificate.pem", earful.folder / "key.pem"
    command = "openssl req -x509 -newkey ed25519 -nodes -subj /CN=hub -addext"
    arguments = ["subjectAltName=IP:127.0.0.1", "-keyout", key, "-out", certificate]
    subprocess.run([*command.split(), *arguments], check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate, key)
    hub = LoopbackHub(tls)
    try:
        hub.publish("acme/tiny", TINY)
        earful.environment = {k: v for k, v in earful.environment.items() if "_CA_" not in k}
        earful.environment |= {"HF_ENDPOINT": hub.url, "HF_HUB_OFFLINE": "0"}
        earful(*PULL).assert_one_error(1, "certificate")
        earful.environment[variable] = str(certificate)
        assert earful(*PULL).status == 0
    finally:
        hub.close()
