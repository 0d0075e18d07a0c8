"""What scripts/release has built, and new systems to try it on."""

import os
import shlex
import subprocess
import sys
from pathlib import Path
from typing import Any

from program import BINARY, ROOT, SHARED, Argument

DIST = ROOT / "dist"
KEPT = ROOT / "build-portable"
HUB = Path(os.environ.get("HF_HOME", Path.home() / ".cache/huggingface"))
MODELS = {"EARFUL_MODEL_PATH": str(SHARED / "models"), "HF_HUB_OFFLINE": "1"}


def run(*command: Argument, **options: Any) -> str:
    done = subprocess.run(command, capture_output=True, check=False, **options)
    out = done.stdout.decode(errors="replace")
    assert done.returncode == 0, (out + done.stderr.decode(errors="replace"))[-4000:]
    return str(out)


def pull_default_model() -> None:
    run(BINARY, "models", "pull", "parakeet-tdt-0.6b-v3")


def install_wheel(folder: Path, *more: str) -> Path:
    """Into a new environment there, whose bin folder is returned."""
    run(sys.executable, "-m", "venv", folder)
    run(folder / "bin/pip", "install", "--no-index", "-f", DIST, "earful")
    if more:
        run(folder / "bin/pip", "install", "--no-compile", *more)
    return folder / "bin"


class Root:
    """A minimal Debian, which sees this machine's models at /hub and /models, and this source."""

    def __init__(self, release: str, folder: Path) -> None:
        pristine = KEPT / "roots" / release
        if not pristine.is_dir():
            draft = pristine.with_suffix(".part")
            run("rm", "-rf", "--one-file-system", draft)
            draft.mkdir(parents=True)
            mirror = run(ROOT / "scripts/debian-mirror").strip()
            run("debootstrap", "--variant=minbase", release, draft, mirror)
            draft.rename(pristine)
        self.path = folder / release
        run("cp", "-a", pristine, self.path)

    def __call__(self, script: str) -> str:
        lent = {"hub": HUB, "models": SHARED / "models", "source": ROOT, "dev": Path("/dev")}
        steps = ["mount -t proc proc proc"]
        for name, path in lent.items():
            (self.path / name).mkdir(exist_ok=True)
            steps.append(f"mount --bind -o ro {shlex.quote(str(path))} {name}")
        steps.append('exec chroot . env -i "$@"')
        variables = (
            *("PATH=/usr/sbin:/usr/bin:/sbin:/bin", "HOME=/root", "DEBIAN_FRONTEND=noninteractive"),
            *("LANG=C.UTF-8", "HF_HOME=/hub", "HF_HUB_OFFLINE=1", "EARFUL_MODEL_PATH=/models"),
        )
        # The mounts are in a namespace of their own, and end with the script.
        outside = ("unshare", "--mount", "sh", "-ec", "\n".join(steps), "sh")
        inside = ("bash", "-euo", "pipefail", "-c", script)
        return run(*outside, *variables, *inside, cwd=self.path, stdin=subprocess.DEVNULL)

    def install(self, packages: str) -> None:
        self(f"apt-get update -qq; apt-get install -y -qq --no-install-recommends {packages}")
