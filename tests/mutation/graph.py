"""What a kernel computes, as exact arithmetic on natural numbers.

A value is an int or a node. Every simplification here also holds when any `tap` gives zero, so one graph
describes the kernel and all its mutants.
"""

import operator
from dataclasses import dataclass

import numpy

BITWISE = {"and": operator.and_, "or": operator.or_, "xor": operator.xor}


@dataclass(eq=False, repr=False, slots=True)
class Node:
    """`op` and `args` are one of:

    input, junk     a name                      sum          a constant, and (coefficient, node) pairs
    low, high       x, k: x mod 2^k, x >> k     mul          x, y
    tap             x, a site: a carry, if live and, or, xor x, y
    lookup          an index, and the values that it chooses from
    """

    op: str
    args: tuple
    least: int
    most: int
    ones: int  # the bits that may be set
    index: int

    def inputs(self):
        found = (node for _, node in self.args[1]) if self.op == "sum" else self.args
        return [arg for arg in found if isinstance(arg, Node)]

    @property
    def is_arithmetic(self):
        return self.op not in ("input", "junk") and (self.op != "lookup" or len(self.inputs()) == 1)

    def compute(self, of):
        """`of` gives each argument as a number, or as an array of them."""
        x, y, *_ = self.args
        match self.op:
            case "sum":
                return sum((c * of(term) for c, term in y), x)
            case "low":
                return of(x) & (1 << y) - 1
            case "high":
                return of(x) >> y
            case "tap":
                return of(x)
            case "lookup":
                return numpy.take(self.args[1:], of(x))
        return of(x) * of(y) if self.op == "mul" else BITWISE[self.op](of(x), of(y))


def most(x):
    return x if isinstance(x, int) else x.most


def ones(x):
    return x if isinstance(x, int) else x.ones


def below(x):
    """A mask up to the top bit of x."""
    return (1 << x.bit_length()) - 1


def linear(x):
    """As a constant and terms."""
    return (x, ()) if isinstance(x, int) else x.args if x.op == "sum" else (0, ((1, x),))


def possible(x):
    """A superset of its values."""
    constant, terms = linear(x)
    if len(terms) != 1:
        return range(x.least, x.most + 1)
    ((scale, node),) = terms
    values = [v for v in range(node.least, node.most + 1) if not v & ~node.ones]
    if node.op == "lookup" and all(isinstance(v, int) for v in node.args[1:]):
        values = node.args[1:]
    return {constant + scale * value for value in values}


def is_disjoint(constant, terms):
    """Whether a sum only sets bits side by side."""
    for coefficient, node in terms:
        if coefficient < 0 or coefficient.bit_count() > 1 or constant & coefficient * node.ones:
            return False
        constant |= coefficient * node.ones
    return constant >= 0


class Graph:
    def __init__(self):
        self.nodes = []
        self._known = {}

    def _node(self, op, args, least, most, ones=-1):
        if (op, args) not in self._known:
            self._known[op, args] = Node(op, args, least, most, ones & below(most), len(self.nodes))
            self.nodes.append(self._known[op, args])
        return self._known[op, args]

    def input(self, name, largest):
        return self._node("input", (name,), 0, largest) if largest else 0

    def junk(self, bits):
        return self._node("junk", (len(self.nodes),), 0, (1 << bits) - 1)

    def tap(self, x, site):
        return 0 if x == 0 else self._node("tap", (x, site, len(self.nodes)), 0, most(x))

    def lookup(self, index, values):
        if (
            all(isinstance(v, int) for v in values)
            and (v := self._by_one_bit(values.__getitem__, index)) is not None
        ):
            return v
        return self._node("lookup", (index, *values), 0, max(map(most, values)), _union(map(ones, values)))

    def sum(self, *parts):
        """Of values, and of (coefficient, value). It must be a natural number."""
        constant, gathered = 0, {}
        for part in parts:
            scale, x = part if isinstance(part, tuple) else (1, part)
            offset, terms = linear(x)
            constant += scale * offset
            for coefficient, node in terms:
                gathered[node] = gathered.get(node, 0) + scale * coefficient
        terms = tuple(
            sorted(((c, node) for node, c in gathered.items() if c), key=lambda term: term[1].index)
        )
        if not terms:
            return constant
        if constant == 0 and len(terms) == 1 and terms[0][0] == 1:
            return terms[0][1]
        least = constant + sum(c * (node.least if c > 0 else node.most) for c, node in terms)
        largest = constant + sum(c * (node.most if c > 0 else node.least) for c, node in terms)
        if is_disjoint(constant, terms):
            bits = constant + sum(c * node.ones for c, node in terms)
        elif len(terms) == 1 and terms[0][1].most == 1:
            bits = constant | constant + terms[0][0]
        else:
            lowest = _union([constant, *(c * (node.ones & -node.ones) for c, node in terms)])
            bits = -(lowest & -lowest)
        return self._node("sum", (constant, terms), max(least, 0), largest, bits)

    def complement(self, x, bits):
        return self.sum((1 << bits) - 1, (-1, x))

    def mul(self, x, y):
        if isinstance(x, int) or isinstance(y, int):
            return self.sum((x, y) if isinstance(x, int) else (y, x))
        return self._node("mul", (x, y), x.least * y.least, x.most * y.most)

    def split(self, x, k):
        """x mod 2^k, and x >> k."""
        mask = (1 << k) - 1
        if (low := self._by_one_bit(lambda v: v & mask, x)) is not None:
            return low, self._by_one_bit(lambda v: v >> k, x)
        if x.least >> k == x.most >> k:
            return self.sum(x, -(x.most & ~mask)), x.most >> k
        constant, terms = linear(x)
        if constant >= 0 and all(c > 0 for c, _ in terms):
            low = self.sum(constant & mask, *((c, node) for c, node in terms if c & mask))
            if most(low) <= mask:
                return low, self.sum(constant >> k, *((c >> k, node) for c, node in terms if not c & mask))
        low = self._node("low", (x, k), 0, x.ones & mask, x.ones)
        high = self._node("high", (x, k), x.least >> k, x.most >> k, x.ones >> k)
        return low if low.most else 0, high

    def field(self, x, start, bits):
        return self.split(self.split(x, start)[1] if start else x, bits)[0]

    def bitwise(self, op, x, y, bits):
        if (simple := self._by_one_bit(BITWISE[op], x, y)) is not None:
            return simple
        x, y = (y, x) if isinstance(x, int) else (x, y)
        if x is y:
            return 0 if op == "xor" else x
        if not ones(x) & ones(y):
            return 0 if op == "and" else self.sum(x, y)
        if isinstance(y, int) and op == "xor" and y == (1 << bits) - 1:
            return self.complement(x, bits)
        if isinstance(y, int) and op == "or":
            return self.sum(self.bitwise("and", x, self.complement(y, bits), bits), y)
        if isinstance(y, int) and op == "and":
            start = (y & -y).bit_length() - 1
            if y >> start == below(y >> start):
                return self.sum((1 << start, self.field(x, start, y.bit_count())))
        if op == "and":
            return self._node(op, (x, y), 0, min(most(x), most(y)), ones(x) & ones(y))
        return self._node(op, (x, y), 0, ones(x) | ones(y), ones(x) | ones(y))

    def _by_one_bit(self, function, *values):
        """The function's value, if its arguments hang on one bit at most, as masks do."""
        forms = list(map(linear, values))
        bits = {node for _, terms in forms for _, node in terms}
        if len(bits) > 1 or any(bit.most > 1 for bit in bits):
            return None
        off = function(*(constant for constant, _ in forms))
        on = function(*(constant + sum(c for c, _ in terms) for constant, terms in forms))
        return self.sum(off, *((on - off, bit) for bit in bits))

    def evaluate(self, inputs, dropped=None):
        """A function from values to numbers, for these inputs by name, perhaps without one site's carry."""
        values = []

        def of(x):
            return x if isinstance(x, int) else values[x.index]

        for node in self.nodes:
            if node.op in ("input", "junk"):
                value = inputs[node.args[0]] if node.op == "input" else node.most
            elif node.op == "lookup":
                value = of(node.args[1 + of(node.args[0])])
            else:
                value = 0 if node.op == "tap" and node.args[1] == dropped else node.compute(of)
            assert node.least <= value <= node.most and not value & ~node.ones, node.op
            values.append(value)
        return of


def _union(masks):
    total = 0
    for mask in masks:
        total |= mask
    return total
