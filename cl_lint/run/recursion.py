"""Room on the stack for deeply nested guards."""

import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from cl_lint import limits

# Python has one recursion limit for all threads, so the last one to leave puts it back.
_lock = threading.Lock()
_limits_before: list[int] = []


@contextmanager
def deep_recursion() -> Iterator[None]:
    with _lock:
        _limits_before.append(sys.getrecursionlimit())
        sys.setrecursionlimit(max(_limits_before[-1], limits.RECURSION))
    try:
        yield
    finally:
        with _lock:
            sys.setrecursionlimit(_limits_before.pop())
