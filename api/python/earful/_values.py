"""Checks of an option's type, which name the option. None stands for its default."""

from __future__ import annotations

import numbers
import os
from collections.abc import Sequence
from typing import NoReturn

from ._errors import OptionError

_LARGEST = 2**31 - 1


def _refuse(name: str, wanted: str, value: object) -> NoReturn:
    raise TypeError(f"{name} must be {wanted}, not {type(value).__name__}")


def text(name: str, value: object) -> str:
    if value is not None and not isinstance(value, str):
        _refuse(name, "a string", value)
    return value or ""


def texts(name: str, value: object) -> tuple[str, ...]:
    if value is None or isinstance(value, str):
        return (value,) if value else ()
    if not isinstance(value, (Sequence, set, frozenset)):
        _refuse(name, "a string or a list of them", value)
    return tuple(text(f"each of {name}", one) for one in value)


def path(name: str, value: object) -> bytes:
    if value is not None and not isinstance(value, (str, os.PathLike)):
        _refuse(name, "a name or a path", value)
    return os.fsencode(value or "")


def flag(name: str, value: object) -> bool:
    if value not in (None, False, True):
        _refuse(name, "True or False", value)
    return bool(value)


def whole(name: str, value: object, least: int = 0) -> int:
    if value is None:
        return 0
    if isinstance(value, bool) or not isinstance(value, numbers.Integral):
        _refuse(name, "a whole number", value)
    if not least <= int(value) <= _LARGEST:
        raise OptionError(f"{name}={value} is out of range; give {least} or a little more")
    return int(value)


def seconds(name: str, value: object) -> float | None:
    if value is None:
        return None
    if not isinstance(value, numbers.Real):
        _refuse(name, "a number", value)
    return float(value)


def choice(name: str, value: object, choices: tuple[str, ...]) -> str:
    if value is not None and value not in choices:
        raise OptionError(f"there is no {name}={value!r}; give {' or '.join(map(repr, choices))}")
    return text(name, value)
