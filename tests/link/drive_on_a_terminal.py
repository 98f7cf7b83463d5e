"""Run ppl-body drive on a pseudo-terminal, and end it in each way that a person might."""

import os
import pty
import signal
import termios


def read_until(terminal: int, words: bytes) -> None:
    seen = b""
    while words not in seen:
        seen += os.read(terminal, 1)


def drive(ending: bytes | signal.Signals, expected_status: int) -> None:
    near, far = pty.openpty()
    before = termios.tcgetattr(far)
    child = os.fork()
    if not child:
        os.setsid()
        own = os.open(os.ttyname(far), os.O_RDWR)
        os.dup2(own, 0)
        os.dup2(own, 1)
        os.execvp("ppl-body", ["ppl-body", "drive", "exec:ppl-body serve corridors"])
    read_until(near, b"reset:")
    assert termios.tcgetattr(far) != before
    os.write(near, b"\x1a\x1cd")  # Ctrl-Z and Ctrl-\ do nothing, and d needs no Enter.
    read_until(near, b"facing east")

    if isinstance(ending, bytes):
        os.write(near, ending)
    else:
        os.kill(child, ending)
    assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == expected_status
    assert termios.tcgetattr(far) == before


signal.alarm(60)
drive(b"q", 0)
drive(b"\x04", 0)
drive(b"\x03", 130)
drive(signal.SIGTERM, 130)
