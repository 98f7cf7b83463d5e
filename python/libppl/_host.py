"""The library's calls back into Python, and the way back out for an exception in one.

An exception cannot pass through C. It is kept here, the library is told to stop, and it is raised
once the library has returned. Ctrl-C is such an exception: Python raises it in the next callback on
the main thread, and the library asks ten times a second whether it is to stop.
"""

import logging
import os
import sys
import termios
from collections.abc import Callable
from types import TracebackType
from typing import Any, TypeVar

from ._calls import C, FilePath, bytes_in, check, decode, encode, listed
from ._native import ffi, lib
from ._own_body import OwnBody
from .environment import Environment

_log = logging.getLogger("libppl")

_NAME = ffi.new("char[]", b"python")
_OWN_KIND = ffi.new(
    "ppl_body_kind *",
    {"size": ffi.sizeof("ppl_body_kind"), "name": _NAME, "usage": _NAME, "summary": _NAME},
)
_OWN_KIND.open = lib.py_open
_KINDS = ffi.new(
    "const ppl_body_kind *[]",
    [_OWN_KIND, *listed(lib.ppl_link_kinds()), *listed(lib.ppl_ev3_kinds()), ffi.NULL],
)


def _is_environment(source: object) -> bool:
    return hasattr(source, "observation_space") and hasattr(source, "step")


class Host:
    """What opens a source of steps: a spec, an environment or an object. It takes its keywords."""

    def __init__(self, source: FilePath | object, keywords: dict[str, Any]) -> None:
        self.failure: BaseException | None = None
        self.body: OwnBody | None = None
        self.progress: Callable[[float], object] | None = None
        self.kept: dict[tuple[int, int], bytes] = {}
        self._self = ffi.new_handle(self)
        self.user = ffi.new("py_user *", {"host": self._self})
        self.table = ffi.new("ppl_host *", [ffi.sizeof("ppl_host"), _KINDS, self.user])
        self.table.interrupted = lib.py_interrupted
        self.table.prompt = ffi.NULL if keywords.pop("unattended", False) else lib.py_prompt

        self.source: object = None
        self._options: dict[str, Any] = {}
        if isinstance(source, str | os.PathLike):
            self.spec = os.fspath(source)
        else:
            self.source = source
            name = getattr(getattr(source, "spec", None), "id", type(source).__name__)
            self.spec = f"python:{name}"
            if _is_environment(source):
                names = [name for name in ("levels", "names", "decode") if name in keywords]
                self._options = {name: keywords.pop(name) for name in names}
        self.settings = lib.ppl_body_kind_of(encode(self.spec), self.table).settings

    def open_own(self, seed: int, run: int) -> C:
        source = self.source
        if _is_environment(source):
            source = Environment(source, seed + (run << 32), **self._options)
        self.body = OwnBody(source, self.user)
        return self.body.open()

    def call(self, function: C, *arguments: object) -> None:
        """Call a function that takes a ppl_error last, and may call back."""
        error = ffi.new("ppl_error *")
        try:
            status = function(*arguments, error)
        finally:
            failure, self.failure = self.failure, None
        if failure is not None:
            self.stop_own()  # the failure may have cut short the callback that was to do so
            raise failure
        check(status, error)

    def stop_own(self) -> None:
        try:
            if self.body:
                self.body.stop()
        except Exception:
            _log.exception("the body could not be stopped")


def _host(user: C) -> Host:
    host: Host = ffi.from_handle(ffi.cast("py_user *", user).host)
    return host


def _body(user: C) -> OwnBody:
    body = _host(user).body
    assert body
    return body


def _keep_failure(_: type, failure: BaseException, traceback: TracebackType) -> None:
    arguments = traceback.tb_frame.f_locals
    host = _host(arguments["user"] if "user" in arguments else arguments["host"].user)
    if host.failure is None:
        host.failure = failure.with_traceback(traceback)


_Function = TypeVar("_Function", bound=Callable[..., Any])


def _callback(on_failure: object = lib.PPL_E_INTERRUPTED) -> Callable[[_Function], _Function]:
    attach: Callable[[_Function], _Function]
    attach = ffi.def_extern(error=on_failure, onerror=_keep_failure)
    return attach


_OK: int = lib.PPL_OK


@_callback()
def py_open(argument: C, settings: C, seed: C, host: C, body: C, error: C) -> int:
    body[0] = _host(host.user).open_own(seed.study, seed.run)
    return _OK


@_callback()
def py_reset(user: C, seen: C, error: C) -> int:
    body = _body(user)
    body.start()
    body.writer.write_reply(seen, body.source.reset(), "reset")
    return _OK


@_callback()
def py_act(user: C, action: int, seen: C, error: C) -> int:
    body = _body(user)
    body.start()
    body.writer.write_reply(seen, body.source.act(action), "act")
    return _OK


@_callback()
def py_stop(user: C, error: C) -> int:
    _body(user).stop()
    return _OK


@_callback()
def py_prompt(user: C, request: C, error: C) -> int:
    # A key pressed earlier must not start a robot that is still in someone's hands.
    if sys.stdin.isatty():
        termios.tcflush(sys.stdin, termios.TCIFLUSH)
    input(f"{decode(request)} [Enter] ")
    return _OK


@_callback(True)
def py_interrupted(user: C) -> bool:
    return _host(user).failure is not None


@_callback(None)
def py_notice(user: C, text: C) -> None:
    _log.warning("%s", decode(text))


@_callback(None)
def py_progress(user: C, share: float) -> None:
    host = _host(user)
    if host.progress and host.failure is None:
        host.progress(min(share, 1.0))


@_callback()
def py_keep(user: C, variant: int, run: int, learned: C, error: C) -> int:
    _host(user).kept[variant, run] = bytes_in(learned, lib.ppl_checkpoint_bytes)
    return _OK
