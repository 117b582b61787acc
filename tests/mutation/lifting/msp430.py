"""The MSP430 instructions that kernels use, and the unsigned modes of its multipliers."""

from ..code import MULTIPLIER
from .machine import RETURN, Machine

PC, SP, SR = range(3)
MPY, MAC, OP2, RESLO, SUMEXT = 0x00, 0x04, 0x08, 0x0A, 0x0E
MPY32L, MAC32L, OP2L, OP2H, RES0, END = 0x10, 0x18, 0x20, 0x22, 0x24, 0x2C
_CONDITIONS = {"jne": "ne", "jeq": "eq", "jnc": "cc", "jc": "cs", "jn": "mi", "jge": "ge", "jl": "lt"}


class Msp430(Machine):
    bits = 16

    def enter(self, arguments, stack):
        self.registers |= dict(enumerate(arguments, start=12)) | {SP: stack}
        self.push(RETURN)
        wide = "mpy32" in self.code.board.features
        self.unit = range(0x4C0, 0x4C0 + END) if wide else range(0x130, 0x130 + MPY32L)
        self.result = [self.graph.junk(16) for _ in range(4)]

    def push(self, value):
        self.registers[SP] -= 2
        self.store(self.registers[SP], value, 2)

    def locate(self, operand, bits):
        if operand.mode in ("constant", "register"):
            return None
        base = 0 if operand.register is None else self.registers[operand.register]
        if operand.mode == "step":
            self.registers[operand.register] = self.graph.sum(
                base, 2 if operand.register == SP else bits // 8
            )
        return self.graph.split(self.graph.sum(base, operand.value), 16)[0]

    def read(self, operand, address, bits):
        if operand.mode == "constant":
            return operand.value & (1 << bits) - 1
        if isinstance(address, int) and address in self.unit:
            value = self.read_multiplier(address - self.unit.start)
        elif address is not None:
            return self.load(address, bits // 8)
        elif operand.register == SR:
            value = self.graph.sum(self.carry, (2, self.graph.junk(2)), (256, self.graph.junk(1)))
        else:
            value = self.pc if operand.register == PC else self.registers[operand.register]
        return self.graph.split(value, bits)[0]

    def write(self, operand, address, value, bits):
        if isinstance(address, int) and address in self.unit:
            self.write_multiplier(address - self.unit.start, value)
        elif address is not None:
            self.store(address, value, bits // 8)
        elif operand.register == SR:
            self.carry = self.graph.split(value, 1)[0]
            self.zero = self.last = None
        elif operand.register == PC:
            self.pc = self.known(value)
        else:
            self.registers[operand.register] = value

    def read_multiplier(self, offset):
        if offset == SUMEXT:
            return self.tapped(self.extension, MULTIPLIER)
        return self.result[self.result_word(offset)]

    def result_word(self, offset):
        if offset not in (RESLO, RESLO + 2, *range(RES0, END, 2)):
            self.refuse()
        return (offset - (RES0 if offset >= RES0 else RESLO)) // 2

    def write_multiplier(self, offset, value):
        if offset in (MPY, MAC, MPY32L, MAC32L):
            self.factor, self.accumulates = [value], offset in (MAC, MAC32L)
        elif offset in (MPY32L + 2, MAC32L + 2):
            self.factor = [self.factor[0], value]
        elif offset == OP2L:
            self.pending = value, list(self.result)  # the lowest word of the result is ready before OP2H
            self.multiply([value, 0])
        elif offset == OP2H:
            low, self.result = self.pending
            self.multiply([low, value])
        elif offset == OP2:
            self.multiply([value])
        else:
            self.result[self.result_word(offset)] = value

    def multiply(self, other):
        graph, carry = self.graph, 0
        rest = graph.mul(
            *(graph.sum(*zip((1, 1 << 16), words, strict=False)) for words in (self.factor, other))
        )
        for i in range(2 * max(len(self.factor), len(other))):
            word, rest = graph.split(rest, 16)
            self.result[i], carry = graph.split(
                graph.sum(word, carry, (self.accumulates, self.result[i])), 16
            )
        self.extension = carry

    def step(self, name, *operands):
        bits = self.instruction.bits
        if name == "jmp" or name in _CONDITIONS:
            self.pc = operands[0] if name == "jmp" or self.holds(_CONDITIONS[name]) else self.pc
        elif bits == 20 or not operands:
            self.refuse()
        elif name in ("pushm", "popm", "rram", "rlam", "rrum", "rrcm"):
            self.multiple(name, *operands)
        elif isinstance(operands[-1], int):
            self.refuse()
        else:
            *first, target = operands
            source = self.read(first[0], self.locate(first[0], bits), bits) if first else None
            address = self.locate(target, bits)
            result = self.operate(
                name, source, None if name == "mov" else self.read(target, address, bits), bits
            )
            if name not in ("cmp", "bit", "push", "call"):
                self.write(target, address, result, bits)

    def multiple(self, name, count, n):
        r = self.registers
        for i in range(count):
            if name == "pushm":
                self.push(r[n - i])
            elif name == "popm":
                r[n + i], r[SP] = self.load(r[SP], 2), r[SP] + 2
            elif name == "rlam":
                r[n] = self.add(r[n], r[n], 0, 16)
            elif name == "rrum":
                r[n] = self.shift_right(r[n], 0, 16)
            elif name == "rram" or count == 1:
                r[n] = self.operate(name[:3], None, r[n], 16)
            else:
                self.refuse()

    def operate(self, name, x, y, bits):
        graph = self.graph
        match name:
            case "mov":
                return x
            case "add" | "addc":
                return self.add(y, x, self.carry_in(x, y) if name == "addc" else 0, bits)
            case "sub" | "subc" | "cmp":
                return self.subtract(y, x, self.borrow_in(x, y) if name == "subc" else 0, bits)
            case "and" | "bit" | "xor":
                result = self.test(graph.bitwise("xor" if name == "xor" else "and", x, y, bits), bits)
                self.carry = graph.split(graph.sum(result, (1 << bits) - 1), bits)[
                    1
                ]  # whether it is not zero
                return result
            case "bic":
                return graph.bitwise("and", graph.complement(x, bits), y, bits)
            case "bis":
                return graph.bitwise("or", x, y, bits)
            case "rrc" | "rra":
                return self.shift_right(y, self.carry_in(y) if name == "rrc" else self.sign(y, bits), bits)
            case "swpb":
                low, high = graph.split(y, 8)
                return graph.sum(high, (256, low))
            case "sxt":
                low = graph.split(y, 8)[0]
                self.carry = graph.split(graph.sum(low, 255), 8)[1]
                return self.test(graph.sum(low, (0xFF00, self.sign(low, 8))), 16)
            case "push":
                return self.push(y)
            case "call":
                self.push(self.pc)
                self.pc = self.known(y)
                return None
        return self.refuse()
