"""Make a request to end unwind the stack, as Ctrl-C does, so that compilers and temporary files go too."""

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

ENDING = [number for number in signal.Signals if number.name in ("SIGTERM", "SIGHUP")]


def _exit(status: int) -> None:
    raise SystemExit(status)


@contextmanager
def ending_on_signals(
    end: Callable[[int], None] = _exit, numbers: list[signal.Signals] = ENDING
) -> Iterator[None]:
    """Call `end` with the status that a shell would show. A signal that is ignored, as by nohup, stays so."""

    def handle(number: int, _: object) -> None:
        for other in before:  # a second signal would cut the cleaning short
            signal.signal(other, lambda *_: None)
        end(128 + number)

    is_main = threading.current_thread() is threading.main_thread()
    heeded = [number for number in numbers if is_main and signal.getsignal(number) != signal.SIG_IGN]
    before = {number: signal.getsignal(number) for number in heeded}
    try:
        for number in heeded:
            signal.signal(number, handle)
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
