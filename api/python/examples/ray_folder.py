"""Transcribes every recording under a folder into Parquet, on all the machines of a Ray cluster.

    pip install "ray[data]"
    python ray_folder.py RECORDINGS RESULTS [--model NAME] [--cores N]

Each machine needs Earful, and both folders at the same paths. It joins the cluster that is running,
or else uses this machine alone.
"""

from __future__ import annotations

import argparse
import math
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import earful
import pyarrow
import ray

ENDINGS = {
    ".aac",
    ".flac",
    ".m4a",
    ".mkv",
    ".mov",
    ".mp3",
    ".mp4",
    ".ogg",
    ".opus",
    ".wav",
    ".webm",
}
FILES_A_TASK = 4
TEXT, NUMBER = pyarrow.string(), pyarrow.float64()
SEGMENT = pyarrow.struct([("start", NUMBER), ("end", NUMBER), ("text", TEXT)])
GAP = pyarrow.struct([("start", NUMBER), ("end", NUMBER), ("reason", TEXT)])
SCHEMA = pyarrow.schema(
    [
        ("path", TEXT),
        ("duration", NUMBER),
        ("language", TEXT),
        ("text", TEXT),
        ("segments", pyarrow.list_(SEGMENT)),
        ("gaps", pyarrow.list_(GAP)),
        ("error", TEXT),
    ]
)


class Transcribe:
    """Ray makes one for each worker, so a worker loads the model once."""

    def __init__(self, model: str | None, cores: int) -> None:
        self.engine = earful.Engine(model, threads=cores)

    def __call__(self, batch: Any) -> Any:
        with ThreadPoolExecutor(FILES_A_TASK) as pool:  # Short files then share batches.
            rows = list(pool.map(self.row_for, batch["path"].to_pylist()))
        return pyarrow.Table.from_pylist(rows, SCHEMA)

    def row_for(self, path: str) -> dict[str, object]:
        try:
            transcript = self.engine.transcribe(path)
        except (earful.Error, OSError) as error:
            return {"path": path, "error": str(error)}
        return {
            "path": path,
            "duration": transcript.duration,
            "language": transcript.language,
            "text": transcript.text,
            "segments": [vars(segment) for segment in transcript.segments],
            "gaps": [vars(gap) for gap in transcript.gaps],
        }


def main() -> None:
    parser = argparse.ArgumentParser(description="Transcribes a folder into Parquet.")
    parser.add_argument("recordings", type=Path)
    parser.add_argument("results", type=Path)
    parser.add_argument("--model")
    parser.add_argument("--cores", type=int, default=2, help="for each worker")
    given = parser.parse_args()
    found = [path for path in given.recordings.resolve().rglob("*") if path.is_file()]
    paths = sorted(str(path) for path in found if path.suffix.lower() in ENDINGS)
    if others := {path.suffix.lower() for path in found} - ENDINGS:
        print(f"Leaving out {len(found) - len(paths)} files that end in {sorted(others)}")
    if not paths:
        parser.error(f"there are no recordings in {given.recordings}")
    if any(given.results.glob("*.parquet")):
        parser.error(f"{given.results} has results already; choose another folder")

    ray.init()
    workers = int(ray.cluster_resources()["CPU"]) // given.cores
    if workers == 0:
        parser.error(f"the cluster has fewer than {given.cores} cores; give --cores")
    blocks = math.ceil(len(paths) / FILES_A_TASK)
    ray.data.from_items([{"path": path} for path in paths], override_num_blocks=blocks).map_batches(
        Transcribe,
        fn_constructor_args=(given.model, given.cores),
        batch_format="pyarrow",
        batch_size=None,
        num_cpus=given.cores,
        compute=ray.data.ActorPoolStrategy(min_size=1, max_size=workers, initial_size=workers),
    ).write_parquet(str(given.results.resolve()), ray_remote_args={"num_cpus": 0})


if __name__ == "__main__":
    main()
