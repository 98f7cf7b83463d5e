"""Whatever a learner acts through."""

import operator
import threading
from functools import partial
from typing import Any

from ._calls import C, FilePath, decode, encode, result, seed_of, whole
from ._host import Host
from ._native import ffi, lib
from ._settings import refuse_unknown, settings_of
from .observation import Action, Observation, read


class Body:
    """A simulation, a robot, another program, or something written in Python.

    Args:
        source: One of three things.

            - A spec as `ppl-pig --body` takes it, such as "maze:20x20", a file or "ev3:usb".
            - A Gymnasium environment. Its settings are those of `Environment`.
            - An object with `actions` (a number, or their names), `reset()` and `act(action)`.
              Each returns a state, `(state, reward, end)`, the same with `truncated`, or an
              `Observation`. It may have `stop()`, and the attributes that `Explorer` takes to
              describe a body. With `physical = True` its runs are always kept in files, as a
              robot's are.
        seed: With run, it draws a generated world and any noise.
        settings: The body's options, with _ for -, as in `slip=0.1` or `lamp=[(7, 7), (15, 0)]`.
    """

    def __init__(self, source: FilePath | object, seed: int = 1, run: int = 0, **settings: Any):
        host = Host(source, settings)
        refuse_unknown(settings, host.settings)
        place = ffi.new("ppl_body **")
        given = settings_of(settings, host.settings)
        host.call(
            lib.ppl_body_open, encode(host.spec), given, seed_of(seed, run), host.table, place
        )
        self._adopt(place[0], host)

    def _adopt(self, handle: C, host: Host) -> None:
        # Freeing it may call back, so the inner handle holds the host until then. Neither runs any
        # Python, in which a Ctrl-C would be lost.
        self._open = ffi.gc(ffi.gc(handle, partial(operator.is_, host)), lib.ppl_body_free)
        self._host = host
        self._lock = threading.RLock()
        self._is_running = False
        self._is_simulation = bool(lib.ppl_body_can_transfer(handle))
        self._follower: object = None  # marks the learner that has seen every step of it

    @classmethod
    def _made_by(cls, function: C, *arguments: object) -> "Body":
        body = cls.__new__(cls)
        body._adopt(result("ppl_body *", function, *arguments), Host("", {}))
        return body

    @property
    def _handle(self) -> C:
        if self._open is None:
            raise ValueError("the body has been closed")
        return self._open

    def _check_free(self) -> None:
        if self._is_running:
            raise RuntimeError("the body is in the middle of a call")

    def _call(self, function: C, *arguments: object) -> None:
        """Make a call in which the body may act, and so call back. It needs the lock."""
        self._check_free()
        self._follower = None
        try:
            self._is_running = True
            self._host.call(function, *arguments)
        finally:
            self._is_running = False

    def __enter__(self) -> "Body":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        room = ffi.new("char[200]")
        return (
            f"<Body {decode(lib.ppl_body_public_spec(encode(self._host.spec), len(room), room))}>"
        )

    @property
    def states(self) -> int | None:
        """The number of states; None if they have no bound, and go by label."""
        with self._lock:
            return int(lib.ppl_body_describe(self._handle).states) or None

    @property
    def actions(self) -> int:
        """The number of actions."""
        with self._lock:
            return int(lib.ppl_body_describe(self._handle).actions)

    def reset(self) -> Observation:
        """Begin an episode."""
        with self._lock:
            self._call(lib.ppl_body_reset, self._handle, seen := ffi.new("ppl_observation *"))
            return read(seen)

    def act(self, action: Action) -> Observation:
        """Perform an action, by number or name, and report what followed."""
        with self._lock:
            seen = ffi.new("ppl_observation *")
            self._call(lib.ppl_body_act, self._handle, self._action(action), seen)
            return read(seen)

    def stop(self) -> None:
        """Halt all motion. The episode can go on afterwards."""
        with self._lock:
            self._call(lib.ppl_body_stop, self._handle)

    def close(self) -> None:
        """Stop a robot or program and let go of it, which also happens with the last reference."""
        with self._lock:
            # A simulation holds nothing but memory, and an experimental control may be using it.
            if self._open is not None and not self._is_simulation:
                self._check_free()
                try:
                    self.stop()
                finally:
                    handle, self._open = self._open, None
                    ffi.release(handle)

    def _action(self, action: Action) -> int:
        if not isinstance(action, str):
            return whole("action", action)
        with self._lock:
            return int(result("uint32_t", lib.ppl_body_find_action, self._handle, encode(action)))

    def _state(self, name: str) -> int:
        with self._lock:
            return int(result("uint32_t", lib.ppl_body_find_state, self._handle, encode(name)))
