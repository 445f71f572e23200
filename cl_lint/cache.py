"""Answers that outlast a run, in an SQLite file in the user's cache folder.

It only ever saves time. If it is damaged, read-only or locked, each question is a miss.
"""

import hashlib
import os
import pickle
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


def key_of(*parts: object) -> bytes:
    """The key for some plain values."""
    return hashlib.sha256(ascii(parts).encode()).digest()


def load(keys: list[bytes]) -> dict[bytes, Any]:
    query = f"select value from answers where key in ({','.join('?' * len(keys))})"
    found = {}
    for (value,) in _transaction(lambda database: database.execute(query, keys).fetchall()) or ():
        with suppress(Exception):  # it is damaged, or another release wrote it
            key, answer = pickle.loads(zlib.decompress(value))
            found[key] = answer
    return found


def save(answers: Mapping[bytes, object]) -> None:
    rows = [(key, zlib.compress(pickle.dumps((key, each)), 1), time.time()) for key, each in answers.items()]

    def write(database: sqlite3.Connection) -> None:
        if database.execute(_BYTES_IN_USE).fetchone()[0] > limits.CACHE_BYTES:
            database.execute(_DROP_OLDER_HALF)
        database.executemany("insert or replace into answers values (?, ?, ?)", rows)

    _transaction(write)


def _transaction(work: Callable[[sqlite3.Connection], Any]) -> Any:
    """The result of the work, or None if the cache cannot be used."""
    folder = user_cache_dir("cl-lint", appauthor=False)
    if not os.path.isabs(folder):  # it would lie in the project, which could then supply answers
        return None
    path = os.path.join(folder, "answers.sqlite")
    with suppress(OSError, sqlite3.OperationalError):
        os.makedirs(folder, mode=0o700, exist_ok=True)
        try:
            with closing(sqlite3.connect(path, timeout=2)) as database, database:
                database.executescript(_SET_UP)
                return work(database)
        except sqlite3.DatabaseError as error:
            if not isinstance(error, sqlite3.OperationalError):  # it is damaged, so start anew
                os.remove(path)
    return None
