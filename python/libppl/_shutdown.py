"""Stopping a run when the process is to end, so that no motor is left turning."""

import atexit
import signal
import threading
from collections.abc import Callable

from ._host import Host

_PATIENCE_SECONDS = 5
_runs: dict[Host, threading.Event] = {}  # on other threads, with the sign that each has ended


def _exit(number: int, _: object) -> None:
    raise SystemExit(128 + number)


def _with_signals_raising(work: Callable[[], None]) -> None:
    """Left to the system, these would end the process at once."""
    fatal = [s for s in (signal.SIGTERM, signal.SIGHUP) if signal.getsignal(s) == signal.SIG_DFL]
    try:
        for number in fatal:
            signal.signal(number, _exit)
        work()
    finally:
        for number in fatal:
            signal.signal(number, signal.SIG_DFL)


def until_shutdown(host: Host, work: Callable[[], None]) -> None:
    """Do work. As a generator's context, a Ctrl-C could leave this half undone."""
    if threading.current_thread() is threading.main_thread():
        return _with_signals_raising(work)
    ended = _runs[host] = threading.Event()
    try:
        work()
    finally:
        del _runs[host]
        ended.set()


@atexit.register
def _stop_daemons() -> None:
    runs = dict(_runs)
    for host in runs:
        host.failure = SystemExit()
    for host, ended in runs.items():
        if not ended.wait(_PATIENCE_SECONDS):
            host.stop_own()
