"""The Ray Data example, on two local nodes of which one is killed."""

import json
import os
import shutil

from program import ROOT, SAMPLE, SAMPLE_WORDS, words
from releasing import MODELS, install_wheel, pull_default_model, run

FILES = 32
DRIVER = """
import json, os, pathlib, subprocess, sys, time
import pyarrow.parquet, ray.cluster_utils

def written():
    return len(list(pathlib.Path("results").glob("*.parquet")))

head = {"num_cpus": 1, "include_dashboard": False}
cluster = ray.cluster_utils.Cluster(True, head_node_args=head)
try:
    second = cluster.add_node(num_cpus=1)
    ray.init(cluster.address)
    os.environ["RAY_ADDRESS"] = cluster.address
    example = subprocess.Popen([sys.executable, sys.argv[1], "recordings", "results", "--cores=1"])
    while written() < 2 and example.poll() is None:
        time.sleep(0.05)
    actors = ray._private.state.actors().values()
    lost = [one for one in actors if one["State"] == "ALIVE"
            and "Transcribe" in one["ActorClassName"]
            and one["Address"]["NodeID"] == second.node_id]
    before = written()
    cluster.remove_node(second, allow_graceful=False)
    assert example.wait(900) == 0
    assert len(lost) == 1 and before < written(), "the node was not at work when it was killed"
finally:
    ray.shutdown()
    cluster.shutdown()
pathlib.Path("rows.json").write_text(json.dumps(pyarrow.parquet.read_table("results").to_pylist()))
"""


def test_every_file_gets_one_row_though_a_node_is_killed(tmp_path):
    pull_default_model()
    programs = install_wheel(tmp_path / "v", "ray[data]")
    folder = tmp_path / "recordings"
    folder.mkdir()
    for number in range(FILES):
        shutil.copy(SAMPLE, folder / f"{number:02}.flac")
    (folder / "broken.mp3").write_text("no sound")
    example = ROOT / "api/python/examples/ray_folder.py"
    quiet = {"RAY_USAGE_STATS_ENABLED": "0"}
    run(programs / "python", "-c", DRIVER, example, cwd=tmp_path, env=os.environ | MODELS | quiet)

    rows = sorted(json.loads((tmp_path / "rows.json").read_text()), key=lambda row: row["path"])
    assert [row["path"] for row in rows] == sorted(map(str, folder.iterdir()))
    assert [words(row["text"]) for row in rows[:-1]] == FILES * [SAMPLE_WORDS]
    assert "broken.mp3" in rows[-1]["error"]
