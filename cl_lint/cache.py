"""Answers that outlast a run, in an SQLite file in the user's cache folder.

It holds JSON, and only saves time. If it is damaged, read-only or locked, each question is a miss.
"""

import hashlib
import json
import os
import sqlite3
import time
import zlib
from collections.abc import Callable, Mapping
from contextlib import closing, suppress
from typing import Any

from platformdirs import user_cache_dir

from cl_lint import limits

_SET_UP = """pragma synchronous = off;
    create table if not exists answers (key blob primary key, value blob, written real)"""
_BYTES_IN_USE = """select (page_count - freelist_count) * page_size
    from pragma_page_count, pragma_freelist_count, pragma_page_size"""
_DROP_OLDER_HALF = """delete from answers where key in
    (select key from answers order by written limit (select (count(*) + 1) / 2 from answers))"""
_WAIT_SECONDS = 1  # for another writer
_REST_SECONDS = 60  # without the cache, after such a wait was in vain
_locked_at: dict[str, float] = {}


def key_of(*parts: object) -> bytes:
    """The key for some plain values."""
    return digest(ascii(parts).encode())


def digest(data: bytes) -> bytes:
    return hashlib.sha256(data).digest()[:16]


def load(keys: list[bytes]) -> dict[bytes, Any]:
    def read(database: sqlite3.Connection) -> list[tuple[bytes]]:
        query = "select value from answers where key = ?"
        return [row for key in keys for row in database.execute(query, [key])]

    found = {}
    for (value,) in _transaction(read) or ():
        # Each answer holds its own key, under zlib's checksum, so damage cannot make it another's.
        with suppress(zlib.error, ValueError, TypeError):
            key, answer = json.loads(zlib.decompress(value))
            found[key] = answer
    return {key: found[key.hex()] for key in keys if key.hex() in found}


def save(answers: Mapping[bytes, object]) -> None:
    now = time.time()
    rows = [
        (key, zlib.compress(json.dumps((key.hex(), each)).encode(), 1), now) for key, each in answers.items()
    ]

    def write(database: sqlite3.Connection) -> None:
        if database.execute(_BYTES_IN_USE).fetchone()[0] > limits.CACHE_BYTES:
            database.execute(_DROP_OLDER_HALF)
        database.executemany("insert or replace into answers values (?, ?, ?)", rows)

    _transaction(write)


def _transaction(work: Callable[[sqlite3.Connection], Any]) -> Any:
    """The result of the work, or None if the cache cannot be used."""
    try:
        folder = user_cache_dir("cl-lint", appauthor=False)
    except (RuntimeError, KeyError):  # the user has no home folder
        return None
    if not os.path.isabs(folder):  # it would lie in the project, which could then supply answers
        return None
    path = os.path.join(folder, "answers.sqlite")
    if path in _locked_at and time.monotonic() - _locked_at[path] < _REST_SECONDS:
        return None
    with suppress(OSError):
        os.makedirs(folder, mode=0o700, exist_ok=True)
        try:
            with closing(sqlite3.connect(path, timeout=_WAIT_SECONDS)) as database, database:
                database.executescript(_SET_UP)
                return work(database)
        except (sqlite3.Error, ValueError, MemoryError) as error:  # a damaged schema may not even decode
            if "locked" in str(error):
                _locked_at[path] = time.monotonic()
            else:  # it is damaged, so start anew
                os.remove(path)
    return None
