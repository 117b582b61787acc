"""Gives a NEON Program its registers, evicting the value whose next use is furthest off (Belady 1966)."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import partial
from itertools import count

from .emit import SP, Arm, Double, Q, Quad
from .neon import Limb, Program, Step, Value

_REGISTERS = (*Q[:4], *Q[8:], *Q[4:8])  # last, those that must be saved


def finish(program: Program) -> None:
    """Emit the program as the whole body of a function."""
    asm, allocation = program.asm, _Allocation(program.asm, program.steps)
    pointer, room = program.room or (None, 0)
    with asm.frame([register.low for register in allocation.used], allocation.stack + room):
        if pointer:
            asm.add(pointer, SP, allocation.stack)
        start = asm.here()
        for instruction in allocation.code:
            instruction()
        if program.counter:
            asm.subs(program.counter, program.counter, 1)
            asm.branch("ne", start)


def _limbs(operand: object) -> list[Limb]:
    return operand.limbs if isinstance(operand, Value) else [operand] if isinstance(operand, Limb) else []


def _half(register: Quad, limb: Limb) -> Double:
    return register.high if limb.half else register.low


class _Allocation:
    def __init__(self, asm: Arm, steps: Sequence[Step]) -> None:
        self.asm = asm
        self.code: list[Callable[[], None]] = []
        self.used: set[Quad] = set()
        self.stack = 0
        self._held: dict[Value, Quad] = {}
        self._slots: dict[Limb, int] = {}  # of the limbs that have a true copy on the stack
        self._written: set[Limb] = set()
        self._uses: dict[Limb, list[int]] = defaultdict(list)
        for now, step in enumerate(steps):
            for operand in step.operands:
                for limb in _limbs(operand):
                    self._uses[limb].append(now)
        for now, step in enumerate(steps):
            self._place(step, now)

    def _next_use(self, limbs: Sequence[Limb], now: int) -> int | None:
        upcoming = (self._uses[limb][bisect_left(self._uses[limb], now) :] for limb in limbs)
        return min((uses[0] for uses in upcoming if uses), default=None)

    def _place(self, step: Step, now: int) -> None:
        values = [limbs[0].value for limbs in map(_limbs, step.operands) if limbs]
        for value in values:
            if value not in self._held and self._written.intersection(value.limbs):
                self._fetch(value, now)
        registers = dict(self._held)
        for value in values:
            if self._next_use(value.limbs, now + 1) is None:
                self._held.pop(value, None)
        if values and values[0] not in registers:
            registers[values[0]] = self._claim(values[0], now)

        def real(operand: object) -> object:
            if isinstance(operand, Limb):
                return _half(registers[operand.value], operand)
            return registers[operand] if isinstance(operand, Value) else operand

        self.code.append(partial(step.emit, *map(real, step.operands)))
        for limb in (limb for operand in step.operands[: step.written] for limb in _limbs(operand)):
            self._written.add(limb)
            self._slots.pop(limb, None)
        self._slots = {limb: at for limb, at in self._slots.items() if self._uses[limb][-1] > now}

    def _fetch(self, value: Value, now: int) -> None:
        register = self._claim(value, now)
        for limb in filter(self._slots.__contains__, value.limbs):
            self.code.append(partial(self.asm.vldr, _half(register, limb), SP[self._slots[limb]]))

    def _claim(self, value: Value, now: int) -> Quad:
        if len(self._held) == len(_REGISTERS):
            self._evict(max(self._held, key=lambda held: self._next_use(held.limbs, now) or 1 << 30), now)
        self._held[value] = register = next(r for r in _REGISTERS if r not in self._held.values())
        self.used.add(register)
        return register

    def _evict(self, value: Value, now: int) -> None:
        register = self._held.pop(value)
        for limb in value.limbs:
            if limb in self._written and limb not in self._slots and self._next_use([limb], now) is not None:
                self._slots[limb] = at = next(at for at in count(0, 8) if at not in self._slots.values())
                self.stack = max(self.stack, at + 8)
                self.code.append(partial(self.asm.vstr, _half(register, limb), SP[at]))
