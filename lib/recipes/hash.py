"""A hash function, with HMAC and the DRBG over it."""

from itertools import count, islice
from math import isqrt

from ..gen.build import Build, Params, Target
from ..gen.cdata import braces


def implementations(params: Params, target: Target) -> list[str]:
    return ["c"]


def configure(build: Build) -> None:
    add_hashes(build)


def add_hashes(build: Build) -> None:
    """Everything in `mote/hash.h`. It is the same in every configuration, so its names take no prefix."""
    build.add_sources("hash/*.c")
    counting = bytes.fromhex("0123456789abcdef fedcba9876543210 f0e1d2c3")
    # FIPS 180-4, sections 4.2 and 5.3.
    tables = {
        "sha1_initial": [int.from_bytes(counting[i : i + 4], "little") for i in range(0, 20, 4)],
        "sha1_constants": [isqrt(n << 60) for n in (2, 3, 5, 10)],
        "sha256_initial": [root_fraction(p, 2, bits=32) for p in primes(8)],
        "sha256_constants": [root_fraction(p, 3, bits=32) for p in primes(64)],
    }
    lines = [f"MOTE_ROM uint32_t mote_{name}[] = {braces(words)};" for name, words in tables.items()]
    build.add_generated({"hash_constants.c": "\n".join(['#include "mote/base.h"', *lines, ""])})


def primes(how_many: int) -> list[int]:
    return list(islice((n for n in count(2) if all(n % d for d in range(2, n))), how_many))


def root_fraction(n: int, degree: int, bits: int) -> int:
    """The first bits after the point in a root of n. The root must be below 8."""
    root = 0
    for bit in reversed(range(bits + 3)):
        if (root | 1 << bit) ** degree <= n << bits * degree:
            root |= 1 << bit
    return root % (1 << bits)
