"""What the CPUs have in common: registers, memory, a carry flag and additions."""

from collections import defaultdict

from ..code import FLAG, INVERTED_FLAG
from ..graph import Graph, possible

RETURN = 0xFFFE  # where a kernel is called from


class Unliftable(Exception):
    """The path depends on an operand, or an instruction is not described here."""


class Machine:
    bits = None  # of a register

    def __init__(self, code, sites):
        """`sites` are by address and source."""
        self.code, self.sites, self.graph = code, sites, Graph()
        self.registers = defaultdict(lambda: self.graph.junk(self.bits))
        self.memory = {}  # for each byte: the value that it is part of, which part, and of how many
        self.carry = self.graph.junk(1)
        self.zero = None  # where it is known
        self.last = None  # what set the other flags: its width, its result and any two addends
        self.taps = defaultdict(list)  # what each site took in
        self.steering = []  # unknown values that chose an address
        self.pc = self.instruction = None

    def call(self, address, arguments, stack):
        self.enter(arguments, stack)
        self.pc = address
        while self.pc != RETURN:
            self.instruction = self.code.at(self.pc)
            self.pc += self.instruction.size
            self.step(self.instruction.mnemonic, *self.instruction.operands)

    def tapped(self, value, source, *others):
        """If the other operands are known too, a known carry stays so, as addresses and counts must."""
        site = self.sites.get((self.instruction.address, source))
        if site and not all(isinstance(x, int) for x in (value, *others)):
            value = self.graph.tap(value, site)
        self.taps[site].append(value)
        return value

    def carry_in(self, *others):
        return self.tapped(self.carry, FLAG, *others)

    def borrow_in(self, *others):
        return self.tapped(self.graph.complement(self.carry, 1), INVERTED_FLAG, *others)

    def add(self, x, y, carry, bits):
        result, self.carry = self.graph.split(self.graph.sum(x, y, carry), bits)
        return self.test(result, bits, x, y)

    def subtract(self, x, y, borrow, bits):
        """Leaves the carry set unless it borrows."""
        return self.add(x, self.graph.complement(y, bits), self.graph.complement(borrow, 1), bits)

    def shift_right(self, x, top, bits):
        self.carry, rest = self.graph.split(x, 1)
        return self.test(self.graph.sum(rest, (1 << bits - 1, top)), bits)

    def sign(self, x, bits):
        return self.graph.split(x, bits - 1)[1]

    def test(self, result, bits, *addends):
        self.zero, self.last = result == 0 if isinstance(result, int) else None, (bits, result, *addends)
        return result

    def holds(self, condition):
        """By ARM's names."""
        opposites = {"ne": "eq", "cc": "cs", "pl": "mi", "ge": "lt"}
        if condition in opposites:
            return not self.holds(opposites[condition])
        if condition in ("mi", "lt") and self.last:
            bits, *values = self.last
            negative, *addends = (self.known(self.sign(value, bits)) for value in values)
            return addends[0] if condition == "lt" and len(set(addends)) == 1 else negative
        return self.known({"eq": self.zero, "cs": self.carry}.get(condition))

    def known(self, value):
        if not isinstance(value, int):
            raise Unliftable(f"{self.instruction} depends on an operand")
        return value

    def refuse(self):
        raise Unliftable(f"{self.instruction} is not described")

    def store(self, address, value, size):
        for i in range(size):
            self.memory[self.known(address) + i] = value, i, size

    def load(self, address, size, *, flash=True):
        if not isinstance(address, int):
            if address.most - address.least > 1024:
                self.known(address)
            self.steering.append(address)
            index = self.graph.sum(address, -address.least)
            places, chosen = range(address.least, address.most + 1), possible(address)
            values = [self.load(at, size, flash=flash) if at in chosen else 0 for at in places]
            return self.graph.lookup(index, values)
        if flash and address in self.code.flash:
            return sum(self.code.flash.get(address + i, 0) << 8 * i for i in range(size))
        if address not in self.memory:
            self.store(address, self.graph.junk(8), 1)
        value, part, whole = self.memory[address]
        count = 1
        while count < size and self.memory.get(address + count) == (value, part + count, whole):
            count += 1
        piece = self.graph.field(value, 8 * part, 8 * count)
        if count == size:
            return piece
        return self.graph.sum(piece, (1 << 8 * count, self.load(address + count, size - count, flash=flash)))
