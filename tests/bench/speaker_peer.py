"""Runs a peer on one 16 kHz WAV, and prints the seconds that it took once loaded, and its turns.

speaker_peer.py senko|sherpa-onnx FILE
"""

import json
import sys
import time
from collections.abc import Callable

import soundfile
from corpus import WORK

THREADS = 2
SHERPA_FILES = WORK / "peers" / "speakers"
Turns = list[tuple[float, float, str]]


def load_senko(path: str) -> Callable[[], Turns]:
    import senko

    diarizer = senko.Diarizer(device="cpu")  # This also warms it up.
    return lambda: [
        (one["start"], one["end"], one["speaker"]) for one in diarizer.diarize(path)["raw_segments"]
    ]


def load_sherpa(path: str) -> Callable[[], Turns]:
    import sherpa_onnx as sherpa

    segmenter = sherpa.OfflineSpeakerSegmentationPyannoteModelConfig(
        model=str(SHERPA_FILES / "segmenter.onnx")
    )
    diarizer = sherpa.OfflineSpeakerDiarization(
        sherpa.OfflineSpeakerDiarizationConfig(
            segmentation=sherpa.OfflineSpeakerSegmentationModelConfig(segmenter, THREADS),
            embedding=sherpa.SpeakerEmbeddingExtractorConfig(
                str(SHERPA_FILES / "embedder.onnx"), THREADS
            ),
            clustering=sherpa.FastClusteringConfig(num_clusters=2),  # It is told the truth.
        )
    )
    samples, _ = soundfile.read(path, dtype="float32")
    return lambda: [
        (one.start, one.end, str(one.speaker))
        for one in diarizer.process(samples).sort_by_start_time()
    ]


def main() -> None:
    run = {"senko": load_senko, "sherpa-onnx": load_sherpa}[sys.argv[1]](sys.argv[2])
    began = time.perf_counter()
    turns = run()
    print(json.dumps([time.perf_counter() - began, turns], default=float))


if __name__ == "__main__":
    main()
