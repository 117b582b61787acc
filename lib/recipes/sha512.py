"""SHA-512."""

from ..gen.build import Build, Params, Target
from ..gen.cdata import braces
from .hash import primes, root_fraction


def implementations(params: Params, target: Target) -> list[str]:
    return ["asm", "c"] if target.backend("hash", "sha512") else ["c"]


def configure(build: Build) -> None:
    add_sha512(build)


def add_sha512(build: Build) -> None:
    """Everything in `mote/sha512.h`."""
    build.add_sources("hash/sha512/*.c")
    build.prefix("sha512")
    # FIPS 180-4, sections 4.2.3 and 5.3.5.
    tables = {
        "initial": [root_fraction(p, 2, bits=64) for p in primes(8)],
        "constants": [root_fraction(p, 3, bits=64) for p in primes(80)],
    }
    lines = [f"MOTE_ROM uint64_t mote_sha512_{name}[] = {braces(lanes)};" for name, lanes in tables.items()]
    build.add_generated({"sha512_constants.c": "\n".join(['#include "hash/sha512/steps.h"', *lines, ""])})
    if backend := build.backend("hash", "sha512"):
        build.add_generated(backend.kernels(build.target))
