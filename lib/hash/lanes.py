"""The steps of sha512/steps.h, for any CPU whose registers hold two 64-bit lanes."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from itertools import permutations
from typing import Generic, Literal, TypeVar

METHOD = "The steps of SHA-512 (FIPS 180-4), with two lanes in registers."
LANE_BYTES = 8

Register = TypeVar("Register")
Operation = Literal["copy", "add", "xor", "and"]


@dataclass(frozen=True)
class Lane:
    """In memory, at an index from one of the function's arguments."""

    argument: int
    index: int = 0
    in_flash: bool = False


class Machine(ABC, Generic[Register]):
    """A bank is the registers of one lane, least significant first."""

    banks: tuple[Sequence[Register], Sequence[Register]]

    @abstractmethod
    def function(self, name: str, contract: str, arguments: int) -> AbstractContextManager[None]: ...

    @abstractmethod
    def apply(self, operation: Operation, bank: Sequence[Register], term: Lane | Sequence[Register]) -> None:
        """The bank becomes itself combined with the term."""

    @abstractmethod
    def update(self, operation: Literal["copy", "add"], lane: Lane, bank: Sequence[Register]) -> None:
        """The lane becomes itself combined with the bank."""

    @abstractmethod
    def rotate(self, bank: Sequence[Register], count: int) -> Sequence[Register]:
        """To the right, into the order returned. The fourth argument may be lost."""

    @abstractmethod
    def rotation_cost(self, count: int) -> int: ...

    @abstractmethod
    def clear_top(self, bank: Sequence[Register], bits: int) -> None:
        """Up to eight bits, of the second bank."""


def write_steps(machine: Machine[Register]) -> None:
    steps: dict[str, tuple[Callable[[Machine[Register]], None], int, str]] = {
        "round": (_round, 3, "One round, from v[1..8] to v[0..7]."),
        "expand": (_expand, 4, "w += sigma0(w1) + sigma1(w14) + w9."),
        "add": (_add, 2, "c += a."),
    }
    for name, (body, arguments, contract) in steps.items():
        with machine.function(f"mote_sha512_{name}", contract, arguments):
            body(machine)


def _round(m: Machine[Register]) -> None:
    new, a, b, c, d, e, f, g, h = (Lane(0, index) for index in range(9))
    total = _sigma(m, e, (14, 18, 41))
    _add_term(m, total, ("copy", f), ("xor", g), ("and", e), ("xor", g))
    for term in (h, Lane(1), Lane(2, in_flash=True)):
        m.apply("add", total, term)
    m.update("add", d, total)
    # The two parts of the majority share no bit, so they may be added.
    _add_term(m, total, ("copy", a), ("and", b))
    _add_term(m, total, ("copy", a), ("xor", b), ("and", c))
    m.update("copy", new, total)
    m.update("add", new, _sigma(m, a, (28, 34, 39)))


def _expand(m: Machine[Register]) -> None:
    w, w1, w14, w9 = map(Lane, range(4))
    _add(m, w9)
    m.update("add", w, _sigma(m, w1, (1, 8), shift=7))
    m.update("add", w, _sigma(m, w14, (19, 61), shift=6))


def _add(m: Machine[Register], term: Lane | None = None) -> None:
    m.apply("copy", m.banks[0], term or Lane(1))
    m.update("add", Lane(0), m.banks[0])


def _add_term(m: Machine[Register], total: Sequence[Register], *steps: tuple[Operation, Lane]) -> None:
    for operation, lane in steps:
        m.apply(operation, m.banks[1], lane)
    m.apply("add", total, m.banks[1])


def _sigma(m: Machine[Register], lane: Lane, rotations: Sequence[int], shift: int = 0) -> Sequence[Register]:
    """Three rotations, or two and a shift, XORed in the first bank. The third goes on from the second."""

    def turns(counts: Sequence[int]) -> tuple[int, int, int]:
        first, second, third = [*counts, shift][:3]
        return first, second, (third - second) % 64

    first, *others = min(map(turns, permutations(rotations)), key=lambda t: sum(map(m.rotation_cost, t)))
    total, term = m.banks
    m.apply("copy", total, lane)
    m.apply("copy", term, total)
    total = m.rotate(total, first)
    for count, cleared in zip(others, (0, shift), strict=True):
        term = m.rotate(term, count)
        if cleared:
            m.clear_top(term, cleared)
        m.apply("xor", total, term)
    return total
