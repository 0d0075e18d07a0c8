"""Speech with transcripts from Debian's packages, which are unpacked and never installed.

The telephone prompts are Asterisk's (CC BY-SA 3.0), and the Czech and Dutch lines are from the game
Fish Fillets NG (GPL 2).
"""

import gzip
import re
import subprocess
import tempfile
from functools import cache
from pathlib import Path

from corpus import WORK, Clip

ROOT = WORK / "debian"
SHARE = ROOT / "usr/share"
TELEPHONE = ["en", "es", "fr", "it", "ru"]
GAME = ["cs", "nl"]


def unpack() -> None:
    if SHARE.exists():
        return
    names = [f"asterisk-core-sounds-{code}{kind}" for code in TELEPHONE for kind in ("", "-wav")]
    names += ["fillets-ng-data", *(f"fillets-ng-data-{code}" for code in GAME)]
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(["apt-get", "download", "-qq", *names], cwd=folder, check=True)
        for package in Path(folder).iterdir():
            subprocess.run(["dpkg-deb", "-x", package, ROOT], check=True)


def telephone_prompts(language: str) -> list[Clip]:
    [folder] = (SHARE / "asterisk/sounds").glob(f"{language}_*")
    script = SHARE / f"doc/asterisk-core-sounds-{language}/core-sounds-{language}.txt.gz"
    lines = re.findall(r"(?m)^([\w/-]+): *(.+)", gzip.decompress(script.read_bytes()).decode())
    return [Clip(folder / f"{name}.wav", language, text.strip()) for name, text in lines]


def game_lines(language: str) -> list[Clip]:
    game = SHARE / "games/fillets-ng"
    return [
        Clip(game / "sound" / script.parent.name / language / f"{name}.ogg", language, text)
        for script in sorted(game.glob(f"script/*/dialogs_{language}.lua"))
        for name, text in re.findall(
            r'dialogId\("(.+?)".*\ndialogStr\("(.+)"\)', script.read_text()
        )
    ]


@cache
def prompts(language: str) -> list[Clip]:
    """At their own sample rates. Those whose text is a description are left out."""
    unpack()
    found = game_lines(language) if language in GAME else telephone_prompts(language)
    return [clip for clip in found if clip.path.exists() and not re.search(r"[\[(<]", clip.text)]
