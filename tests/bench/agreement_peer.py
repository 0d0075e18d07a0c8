"""LocalAgreement over faster-whisper, from the default microphone: agreement_peer.py WEIGHTS STEP.

The policy is that of Macháček, Dabre and Bojar (2023): words on which two passes agree are final.
A pass starts once STEP seconds are new. It prints events like Earful's until it is interrupted.
"""

import json
import signal
import subprocess
import sys
import threading
import time
from dataclasses import dataclass
from typing import IO

import numpy as np
from faster_whisper import WhisperModel
from numpy.typing import NDArray

RATE = 16000
ROOMY_SECONDS = 8  # Shorter than the usual 15, which leaves it fewer tokens to decode again.


@dataclass(frozen=True)
class Word:
    text: str
    start: float
    end: float

    @property
    def plain(self) -> str:
        return "".join(filter(str.isalnum, self.text.lower()))


class Agreement:
    def __init__(self, model: WhisperModel) -> None:
        self.model = model
        self.offset = 0.0  # Where the buffer starts.
        self.committed: list[Word] = []
        self.draft: list[Word] = []

    def update(self, buffer: NDArray[np.float32]) -> None:
        earlier = "".join(word.text for word in self.committed if word.end <= self.offset)
        found, _ = self.model.transcribe(
            buffer,
            language="en",
            beam_size=1,
            temperature=0.0,
            word_timestamps=True,
            vad_filter=True,
            max_new_tokens=min(16 + 8 * len(buffer) // RATE, 200),  # Cuts its loops short.
            initial_prompt=earlier[-200:] or None,
        )
        segments = list(found)
        timed = [word for segment in segments for word in segment.words]
        words = self.unseen(
            [Word(w.word, self.offset + w.start, self.offset + w.end) for w in timed]
        )
        agreed = 0
        while agreed < min(len(words), len(self.draft)):
            if words[agreed].plain != self.draft[agreed].plain:
                break
            agreed += 1
        self.commit(words[:agreed])
        self.draft = words[agreed:]
        report("draft", self.draft)
        self.trim(len(buffer) / RATE, [self.offset + segment.end for segment in segments[:-1]])

    def unseen(self, words: list[Word]) -> list[Word]:
        """Drops what is committed: by time, and then any repeat of its last words."""
        until = self.committed[-1].end if self.committed else 0
        words = [word for word in words if word.end > until]
        for count in range(min(5, len(words), len(self.committed)), 0, -1):
            if [w.plain for w in words[:count]] == [w.plain for w in self.committed[-count:]]:
                return words[count:]
        return words

    def commit(self, words: list[Word]) -> None:
        self.committed += words
        if words:
            report("commit", words)

    def trim(self, seconds: float, segment_ends: list[float]) -> None:
        until = self.committed[-1].end if self.committed else 0
        if seconds > ROOMY_SECONDS:
            self.offset = max([self.offset, *(end for end in segment_ends if end <= until)])
        if seconds > 2 * ROOMY_SECONDS:
            self.offset = max(self.offset, until)


def report(kind: str, words: list[Word]) -> None:
    print(json.dumps({"type": kind, "text": "".join(word.text for word in words)}), flush=True)


def record(microphone: IO[bytes], heard: bytearray) -> None:
    while block := microphone.read(640):
        heard += block


def main() -> None:
    model = WhisperModel(sys.argv[1], device="cpu", compute_type="int8", cpu_threads=2)
    list(model.transcribe(np.zeros(RATE, np.float32), language="en", max_new_tokens=1)[0])
    stopped = threading.Event()
    signal.signal(signal.SIGINT, lambda *_: stopped.set())
    command = ["parec", f"--rate={RATE}", "--channels=1", "--format=s16le", "--latency-msec=20"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as microphone:
        heard = bytearray()
        threading.Thread(target=record, args=(microphone.stdout, heard), daemon=True).start()
        agreement, seen = Agreement(model), 0
        while not stopped.is_set():
            if len(heard) - seen < 2 * RATE * float(sys.argv[2]):
                time.sleep(0.01)
                continue
            seen = len(heard)
            samples = np.frombuffer(heard[2 * int(agreement.offset * RATE) : seen], "<i2")
            agreement.update(samples / np.float32(32768))
        agreement.commit(agreement.draft)
        microphone.terminate()


if __name__ == "__main__":
    main()
