"""The server under load: throughput, a short clip behind a long job, and 10,000 mixed requests."""

import argparse
import io
import os
import random
import socket
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import soundfile
from corpus import EARFUL, ROOT, SAMPLE_RATE, WORK, Audio, chapters, clips, output_of
from peer_weights import peer_weights

sys.path.append(str(ROOT / "tests" / "app"))
from program import Program, wait_until
from serving import TRANSCRIPTIONS, Server, ask, form

CLIENTS = 8


def wav(samples: Audio) -> bytes:
    stream = io.BytesIO()
    soundfile.write(stream, samples, SAMPLE_RATE, format="WAV")
    return stream.getvalue()


def start(*options: str | Path) -> Server:
    program = Program(Path(tempfile.mkdtemp(dir=WORK)))
    program.environment = dict(os.environ)
    server = Server(program, "server", *options)
    wait_until(lambda: server.ask("/health").status == 200)
    return server


def seconds_for(port: int, path: str, bodies: list[bytes]) -> float:
    began = time.perf_counter()
    with ThreadPoolExecutor(CLIENTS) as pool:
        statuses = set(pool.map(lambda body: ask(port, path, body).status, bodies))
    if statuses != {200}:
        raise RuntimeError(f"the statuses were {statuses}")
    return time.perf_counter() - began


def whisper_cpp_seconds(program: Path, bodies: list[bytes]) -> float:
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    weights = peer_weights("whisper-base", "q8_0.bin")
    options = ["--port", str(port), "-t", "2", "-l", "en", "-bo", "1", "-bs", "1", "-nf", "-nt"]
    quiet = subprocess.DEVNULL
    with subprocess.Popen([program, "-m", weights, *options], stdout=quiet, stderr=quiet) as peer:
        try:
            time.sleep(3)
            seconds_for(port, "/inference", bodies[:1])
            return seconds_for(port, "/inference", bodies)
        finally:
            peer.terminate()


def throughput(whisper_cpp: Path | None) -> None:
    test_set = clips("clean")[:24]
    length = sum(len(clip.audio()) for clip in test_set) / SAMPLE_RATE
    bodies = [form(wav(clip.audio()), language="en") for clip in test_set]
    print(f"{len(bodies)} clips, {length:.0f} s, in times real time")
    for model in ((), ("-m", "whisper-base")):
        command: list[str | Path] = [EARFUL, "transcribe", "-l", "en", *model]
        server = start(*model)
        seconds_for(server.port, TRANSCRIPTIONS, bodies[:2])
        served, batch = [], []
        for _ in range(2):
            served.append(seconds_for(server.port, TRANSCRIPTIONS, bodies))
            began = time.perf_counter()
            output_of(*command, ROOT / "tests/fixtures/clip.wav")
            loaded = time.perf_counter()
            output_of(*command, *(clip.path for clip in test_set))
            batch.append(time.perf_counter() - loaded - (loaded - began))
        server.stop()
        ours, files = length / min(served), length / min(batch)
        print(f"{model or 'default'}: server {ours:.1f}, files {files:.1f}")
    if whisper_cpp:
        theirs = length / whisper_cpp_seconds(whisper_cpp, bodies)
        print(f"whisper.cpp's server, whisper-base: {theirs:.1f}")


def overtaking() -> None:
    speech = chapters().audio()
    clip = form(wav(speech[: 3 * SAMPLE_RATE]))
    server = start()

    def waits() -> list[float]:
        found = []
        for _ in range(15):
            time.sleep(0.3)
            found.append(seconds_for(server.port, TRANSCRIPTIONS, [clip]))
        return found

    seconds_for(server.port, TRANSCRIPTIONS, [clip])
    idle = statistics.median(waits())
    with server.begin(form(wav(np.resize(speech, 3600 * SAMPLE_RATE)))):
        time.sleep(3)
        busy = waits()
        if server.metric("requests_in_progress") < 1:
            raise RuntimeError("the long job is over")
    left = time.perf_counter()
    wait_until(lambda: server.metric("requests_in_progress") == 0)
    usual = statistics.median(busy)
    print(f"Idle {idle:.3f} s; behind an hour, median {usual:.3f} s and worst {max(busy):.3f} s")
    print(f"The hour's job ended {time.perf_counter() - left:.2f} s after its client left")
    server.stop()


def endurance() -> None:
    server = start("--max-upload", "1")
    sound = wav(chapters().audio()[SAMPLE_RATE // 2 : SAMPLE_RATE * 3 // 2])
    expected = server.ask(TRANSCRIPTIONS, form(sound)).json()["text"]

    def one(seed: int) -> bool:
        """Whether it was answered as it should be."""
        chance = random.Random(seed)
        if seed % 10 == 0:
            answer = server.ask(TRANSCRIPTIONS, form(sound))
            return answer.status == 200 and answer.json()["text"] == expected
        if seed % 10 <= 2:
            return server.ask(TRANSCRIPTIONS, form(b"none" + chance.randbytes(300))).status == 400
        if seed % 10 <= 4:
            cut = form(sound)[: chance.randrange(30_000)]
            return server.ask(TRANSCRIPTIONS, cut).status == 400
        if seed % 10 <= 6:
            large = form(bytes(1_100_000))
            return server.ask(TRANSCRIPTIONS, iter([large]) if seed % 2 else large).status == 413
        with server.begin(form(sound), chance.randrange(30_000) if seed % 10 < 9 else None):
            time.sleep(chance.random() / 50)
        return True

    print("| Requests | Wrong answers | Memory, MB | Descriptors | Spooled files |")
    wrong = 0
    for done in range(2000, 10_001, 2000):
        with ThreadPoolExecutor(CLIENTS) as pool:
            wrong += list(pool.map(one, range(done - 2000, done))).count(False)
        time.sleep(1)
        status = Path(f"/proc/{server.process.pid}/status").read_text()
        memory = int(status.split("VmRSS:")[1].split()[0]) // 1000
        files = [str(path.readlink()) for path in server.open_files()]
        spooled = sum(str(server.scratch) in file for file in files) + len(
            list(server.scratch.iterdir())
        )
        print(f"| {done} | {wrong} | {memory} | {len(files)} | {spooled} |", flush=True)
    server.stop()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=("throughput", "overtaking", "endurance"))
    parser.add_argument("--whisper-cpp", type=Path, help="a whisper-server built for this CPU")
    arguments = parser.parse_args()
    if arguments.only in (None, "throughput"):
        throughput(arguments.whisper_cpp)
    if arguments.only in (None, "overtaking"):
        overtaking()
    if arguments.only in (None, "endurance"):
        endurance()
