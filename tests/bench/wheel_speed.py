"""The wheel's command against the native build, with no options. Run scripts/wheel first."""

import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from corpus import DATA, EARFUL, ROOT
from timing import Engine, measure

ROUNDS = 3


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run([sys.executable, "-m", "venv", folder], check=True)
        install = ("install", "-q", "--no-index", "-f", str(ROOT / "dist"), "earful")
        subprocess.run([Path(folder, "bin/pip"), *install], check=True)
        native = Engine("native", [EARFUL, "transcribe"], may_warn=True)
        wheel = Engine("wheel", [Path(folder, "bin/earful"), "transcribe"], may_warn=True)
        for engine in (native, wheel):
            measure(engine, ROOT / "assets/sample.flac")  # It packs the weights.
        for name in ("earnings22-4482311.flac", "interview-RES0203.mp3"):
            audio = DATA / "speech/long" / name
            pairs = [(measure(native, audio), measure(wheel, audio)) for _ in range(ROUNDS)]
            ratios = [theirs.seconds / ours.seconds for ours, theirs in pairs]
            print(
                f"{name}: the wheel takes {statistics.median(ratios):.3f} of the native time "
                f"({min(ratios):.3f} to {max(ratios):.3f}), and the text is "
                + ("the same" if all(a.text == b.text for a, b in pairs) else "different")
            )


if __name__ == "__main__":
    main()
