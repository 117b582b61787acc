"""The AVR instructions that kernels use, as objdump writes them."""

from ..code import FLAG
from .machine import RETURN, Machine

_POINTERS = {"X": 26, "Y": 28, "Z": 30}
_SPL, _SPH = 0x3D, 0x3E
_CONDITIONS = {"sh": "cc", "lo": "cs"}


class Avr(Machine):
    bits = 8

    def enter(self, arguments, stack):
        self.registers[1], self.sp, self.returns, self.t = 0, stack, [RETURN], self.graph.junk(1)
        for i, argument in enumerate(arguments):
            self.set_pair(24 - 2 * i, argument)

    def pair(self, n):
        return self.graph.sum(self.registers[n], (256, self.registers[n + 1]))

    def set_pair(self, n, value):
        self.registers[n], self.registers[n + 1] = self.graph.split(value, 8)

    def address(self, text):
        n, offset = _POINTERS[text.strip("-")[0]], text.partition("+")[2]
        if text[0] == "-":
            self.set_pair(n, self.graph.sum(self.pair(n), -1))
        address = self.graph.sum(self.pair(n), int(offset or 0))
        if text[-1] == "+":
            self.set_pair(n, self.graph.split(self.graph.sum(address, 1), 16)[0])
        return address

    def carry_in(self, *others):
        """A known carry among known bytes may be part of an address, and then set for another address."""
        carry, before = super().carry_in(*others), self.code.instructions.get(self.instruction.address - 2)
        adds_nothing = before and before.mnemonic == "subi" and before.operands[1] == "0x00"
        if all(isinstance(x, int) for x in (carry, *others)) and any(others) and not adds_nothing:
            self.taps[self.sites.get((self.instruction.address, FLAG))].append(1)
        return carry

    def step(self, name, *texts):
        graph, r = self.graph, self.registers
        d, s = (*(int(text[1:]) if text[0] == "r" else None for text in texts), None, None)[:2]

        def second():
            return int(texts[1], 0) if s is None else r[s]

        match name:
            case "mov" | "ldi":
                r[d] = second()
            case "movw":
                r[d], r[d + 1] = r[s], r[s + 1]
            case "add" | "adc":
                r[d] = self.add(r[d], r[s], self.carry_in(r[d], r[s]) if name == "adc" else 0, 8)
            case "sub" | "subi" | "cp" | "cpi" | "sbc" | "sbci" | "cpc" | "neg":
                x, y = (0, r[d]) if name == "neg" else (r[d], second())
                chained, was_zero = name in ("sbc", "sbci", "cpc"), self.zero
                result = self.subtract(x, y, self.carry_in(x, y) if chained else 0, 8)
                self.carry, self.zero = (
                    graph.complement(self.carry, 1),
                    self.zero and (not chained or was_zero),
                )
                if not name.startswith("cp"):
                    r[d] = result
            case "and" | "andi" | "or" | "ori" | "eor":
                r[d] = self.test(graph.bitwise(name.rstrip("i").replace("eor", "xor"), r[d], second(), 8), 8)
            case "com":
                r[d], self.carry = self.test(graph.complement(r[d], 8), 8), 1
            case "inc" | "dec":
                r[d] = self.test(graph.split(graph.sum(r[d], 1 if name == "inc" else 255), 8)[0], 8)
            case "lsr" | "ror" | "asr":
                top = self.carry_in(r[d]) if name == "ror" else self.sign(r[d], 8) if name == "asr" else 0
                r[d] = self.shift_right(r[d], top, 8)
            case "swap":
                low, high = graph.split(r[d], 4)
                r[d] = graph.sum(high, (16, low))
            case "mul":
                self.set_pair(0, graph.mul(r[d], r[s]))
                self.carry, self.zero = self.sign(r[1], 8), None
            case "adiw":
                self.set_pair(d, self.add(self.pair(d), second(), 0, 16))
            case "sbiw":
                self.set_pair(d, self.subtract(self.pair(d), second(), 0, 16))
                self.carry = graph.complement(self.carry, 1)
            case "ld" | "ldd" | "lpm":
                r[d] = self.load(self.address(texts[1]), 1, flash=name == "lpm")
            case "st" | "std":
                self.store(self.address(texts[0]), r[s], 1)
            case "push":
                self.store(self.sp, r[d], 1)
                self.sp -= 1
            case "pop":
                self.sp += 1
                r[d] = self.load(self.sp, 1, flash=False)
            case "in":
                r[d] = {_SPL: self.sp & 255, _SPH: self.sp >> 8}.get(second(), graph.junk(8))
                self.flags_in = self.carry, self.zero
            case "out":
                port = int(texts[0], 0)
                if port in (_SPL, _SPH):
                    shift = 8 * (port - _SPL)
                    self.sp = self.sp & ~(255 << shift) | self.known(r[s]) << shift
                else:
                    self.carry, self.zero = self.flags_in
            case "clc" | "sec":
                self.carry = int(name == "sec")
            case "clt" | "set":
                self.t = int(name == "set")
            case "bst":
                self.t = graph.field(r[d], second(), 1)
            case "bld":
                r[d] = graph.sum(graph.bitwise("and", r[d], 255 ^ 1 << second(), 8), (1 << second(), self.t))
            case "cli" | "nop":
                pass
            case _:
                self.transfer(name, texts, d, second)

    def transfer(self, name, texts, d, second):
        def target():
            return self.pc + int(texts[0][1:]) if texts[0][0] == "." else int(texts[0], 0)

        if name in ("call", "rcall", "icall"):
            self.returns.append(self.pc)
            self.sp -= 2
        if name in ("call", "rcall", "jmp", "rjmp"):
            self.pc = target()
        elif name in ("icall", "ijmp"):
            self.pc = 2 * self.known(self.pair(30))
        elif name == "ret":
            self.pc, self.sp = self.returns.pop(), self.sp + 2
        elif name in ("brts", "brtc"):
            self.pc = target() if self.known(self.t) == (name == "brts") else self.pc
        elif name.startswith("br"):
            self.pc = target() if self.holds(_CONDITIONS.get(name[2:], name[2:])) else self.pc
        elif name in ("cpse", "sbrc", "sbrs"):
            x, y = self.known(self.registers[d]), self.known(second())
            if x == y if name == "cpse" else x >> y & 1 == (name == "sbrs"):
                self.pc += self.code.at(self.pc).size
        else:
            self.refuse()
