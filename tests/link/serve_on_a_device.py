"""Play the host to ppl-body serve --device, with checksums made as the manual says."""

import binascii
import os
import pty
import select
import signal
import subprocess
import tty


def sealed(line: bytes) -> bytes:
    return b"%s *%04X\n" % (line, binascii.crc_hqx(line, 0xFFFF))


signal.alarm(60)
near, far = pty.openpty()
tty.setraw(far)
server = subprocess.Popen(["ppl-body", "serve", "maze", "--device", os.ttyname(far)])
while not select.select([near], [], [], 0.1)[0]:
    os.write(near, b"\n" + sealed(b"7 act 0"))
with open(near, "rb") as replies:
    assert replies.readline() == sealed(b"7 error restarted")
assert server.wait() == 1
