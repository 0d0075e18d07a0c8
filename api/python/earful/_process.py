"""The engine's threads do not survive a fork, and a child that waited for them would hang."""

from __future__ import annotations

import os
import weakref

from ._errors import Error

_users: weakref.WeakSet[object] = weakref.WeakSet()
_inherited: list[object] = []  # Never freed, for that would wait for the threads too.

os.register_at_fork(after_in_child=lambda: _inherited.extend(_users))


def uses_threads(user: object) -> None:
    """Call it before `user` starts the engine's threads, and each time that it needs them."""
    if _inherited:
        raise Error(
            "this process was forked from one that was running Earful; use threads, which run in "
            'parallel here, or multiprocessing.get_context("spawn")'
        )
    _users.add(user)
