"""The packed cache and the profile. How fast things are is for the benchmarks to say."""

import os
import re

import pytest
from program import CLIP, SAMPLE, TINY


@pytest.mark.published
def test_the_packed_cache_is_used_mended_and_changes_nothing(earful, published):
    cache = earful.folder / "packed"
    command = ("transcribe", SAMPLE, "-m", published("whisper-tiny"), "--vad", "none", "-f", "json")

    def transcribe(setting):
        earful.environment["EARFUL_PACKED_CACHE"] = str(setting)
        result = earful(*command)
        assert result.err == ""
        return result.json()

    def entries():
        return {path: path.stat().st_mtime_ns for path in cache.glob("*/*")}

    expected = transcribe("off")
    assert not (earful.folder / "off").exists()
    assert transcribe("~/" + os.path.relpath(cache, os.environ["HOME"])) == expected
    written = entries()
    assert len(written) > 40
    assert transcribe(cache) == expected
    assert entries() == written

    damaged = [path for path in written if not path.is_symlink()]
    for index, path in enumerate(damaged):
        data = path.read_bytes()
        path.write_bytes(data[:100] if index % 2 else bytes(5000) + data[5000:])
    broken = entries()
    assert transcribe(cache) == expected
    mended = entries()
    assert mended.keys() == broken.keys()
    assert all(mended[path] != broken[path] for path in damaged)


def test_the_profile_accounts_for_the_time_and_leaves_the_result_alone(earful):
    command = ("transcribe", CLIP, "-m", TINY, "--vad", "none", "-f", "json")
    result = earful(*command, "--profile")
    assert result.json() == earful(*command).json()
    rows = re.findall(r"^earful: (\D+?) +[\d.]+ +(\d+)%( +[\d.]+ +\d+%)?$", result.err, re.M)
    shares = {name: int(share) for name, share, _ in rows}
    assert shares.pop("All") == 100
    assert sum(shares.values()) == pytest.approx(100, abs=len(shares) / 2)
    bounded = {name for name, _, bound in rows if bound}
    assert {"Encoder layers", "Encoder attention", "Decoder attention", "Vocabulary"} <= bounded
