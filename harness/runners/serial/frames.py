"""Frames on the wire. firmware/serial/port.c is the other side.

    7e, then length, sequence number, kind, payload and CRC (two bytes, high first), then 7e

Inside a frame 7e and 7d are sent as 7d 5e and 7d 5d, so the next frame is found whatever became of the last.
The host numbers its frames. The board answers each with the same number, and a repeated one with the same
answer, so nothing is run twice.
"""

import re
from binascii import crc_hqx
from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum

FLAG = b"\x7e"
CHUNK = 16  # the longest payload: the board has two buffers of this size
LONGEST = 2 * (CHUNK + 5)


class Kind(IntEnum):
    HELLO = 1  # abandon any request, and answer with IDENTITY
    DATA = 2  # the next part of a request; empty if all is sent
    STARTED = 0x81  # unnumbered: the board has been reset, and wants HELLO
    IDENTITY = 0x82  # the image's hash and the counter's calibration
    MORE = 0x83  # the next part of a response, perhaps empty
    DONE = 0x84  # its last part. A response ends with the measurement.
    DAMAGED = 0x85  # unnumbered: what arrived was no frame


@dataclass(frozen=True)
class Frame:
    sequence: int
    kind: int
    payload: bytes = b""

    def encoded(self) -> bytes:
        body = bytes([len(self.payload), self.sequence, self.kind]) + self.payload
        body += crc_hqx(body, 0xFFFF).to_bytes(2, "big")
        return FLAG + body.replace(b"\x7d", b"\x7d\x5d").replace(FLAG, b"\x7d\x5e") + FLAG


class Decoder:
    def __init__(self) -> None:
        self._rest = b""

    def feed(self, data: bytes) -> Iterator[Frame | None]:
        """The frames that these bytes complete, with None for each stretch that is not one."""
        *stretches, self._rest = (self._rest + data).split(FLAG)
        if len(self._rest) > LONGEST:
            stretches.append(self._rest)
            self._rest = b""
        return map(_decoded, filter(None, stretches))


def _decoded(stretch: bytes) -> Frame | None:
    body = re.sub(rb"\x7d(.)", lambda escape: bytes([escape[1][0] ^ 0x20]), stretch, flags=re.DOTALL)
    if body[0] > CHUNK or len(body) != body[0] + 5 or crc_hqx(body, 0xFFFF):
        return None
    return Frame(body[1], body[2], body[3:-2])
