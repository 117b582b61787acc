"""Why a site's carry cannot matter: it is never set, or no bit of the output hangs on it."""

import heapq
from functools import cached_property

from .exhaustion import is_never_set
from .graph import Node, below, is_disjoint, linear, ones

ONE = 1 << 4096  # coefficients are fixed-point numbers; rounding one only weakens a bound


class Prover:
    def __init__(self, lifted):
        self.lifted, self.nodes = lifted, lifted.graph.nodes
        self.ranges = [
            (node.least, node.most) for node in self.nodes
        ]  # of the kernel, but not of its mutants
        self._tightened = 0

    def reason(self, site):
        """How its mutant is shown to be equivalent, or None."""
        samples, taps = self.lifted.samples, [tap for tap in self.lifted.taps[site] if tap != 0]
        if not taps:
            return "constant"
        if not all(isinstance(tap, Node) for tap in taps):
            return None
        if not any(self._demanded[tap.index] for tap in taps):
            return "ignored"
        if any(sample(tap) for tap in taps for sample in samples):
            return None
        self._tighten(taps[-1].index)
        if not (taps := [tap for tap in taps if not self.at_most(tap, 1, 0)]):
            return "bounded"
        return "exhausted" if all(is_never_set(tap, self.ranges) for tap in taps) else None

    @cached_property
    def _demanded(self):
        """For each node, the bits that the output may depend on."""
        demanded = [0] * len(self.nodes)

        def demand(x, bits):
            if isinstance(x, Node):
                demanded[x.index] |= bits & x.ones

        for word in (*self.lifted.outputs, *self.lifted.steering):
            demand(word, -1)
        for node in reversed(self.nodes):
            if not (bits := demanded[node.index]):
                continue
            x, *rest = node.args
            if node.op == "sum":
                bits = bits if is_disjoint(*node.args) else below(bits)
                for coefficient, term in rest[0]:
                    demand(term, bits // (coefficient & -coefficient))
            elif node.op == "high":
                demand(x, bits << rest[0])
            elif node.op == "and":
                demand(x, bits & ones(rest[0]))
                demand(rest[0], bits & ones(x))
            else:
                for term in node.inputs():
                    demand(term, bits if node.op in ("low", "tap", "or", "xor") else -1)
        return demanded

    def _tighten(self, end):
        """In order, narrow the ranges, and pin each carry that the samples suggest is constant."""
        for node in self.nodes[self._tightened : end]:
            least, most = self._interval(node)
            if node.op == "high" and most - least in (1, 2):
                seen = {sample(node) for sample in self.lifted.samples}
                x, k = node.args
                if max(seen) < most and self.at_most(x, 1, (most << k) - 1):
                    most -= 1
                if min(seen) > least and self.at_most(x, -1, -(least + 1 << k)):
                    least += 1
            self.ranges[node.index] = least, most
        self._tightened = max(end, self._tightened)

    def _range(self, x):
        return (x, x) if isinstance(x, int) else self.ranges[x.index]

    def _largest(self, coefficient, x):
        return coefficient * self._range(x)[coefficient > 0]

    def _interval(self, node):
        x, *rest = node.args
        least, most = self.ranges[node.index]
        if node.op == "sum":
            found = [x + sign * sum(self._largest(sign * c, term) for c, term in rest[0]) for sign in (-1, 1)]
        elif node.op == "tap":
            found = self._range(x)
        elif node.op == "mul":
            found = [a * b for a, b in zip(self._range(x), self._range(rest[0]), strict=True)]
        elif node.op == "high":
            found = [end >> rest[0] for end in self._range(x)]
        elif node.op == "low" and len({end >> rest[0] for end in self._range(x)}) == 1:
            found = [end % (1 << rest[0]) for end in self._range(x)]
        else:
            found = least, most
        return max(least, found[0]), min(most, found[1])

    def at_most(self, x, sign, limit):
        """Whether sign·x <= limit. It replaces the latest node of a linear form by what that was made from,
        until the ranges of the nodes that remain show it. The words of a long sum then add up as they do on
        paper, since low + 2^k·high is exactly what was split."""
        form, waiting = {}, []
        bound = 0  # the largest value of the form, and of all that has left it

        def add(scale, value):
            nonlocal bound
            constant, terms = linear(value)
            bound += scale * constant
            for coefficient, node in terms:
                old = form.get(node)
                if old is None:
                    heapq.heappush(waiting, -node.index)
                form[node] = (old or 0) + scale * coefficient
                bound += self._largest(form[node], node) - self._largest(old or 0, node)

        add(sign * ONE, x)
        while waiting and bound >= (limit + 1) * ONE:
            node = self.nodes[-heapq.heappop(waiting)]
            if node.op == "tap":
                scale = form[node]
                add(-scale, node)
                add(scale, node.args[0])
            elif node.op in ("low", "high"):
                low, high = self._pair(node)
                whole, k = node.args
                least, most = self.ranges[high.index]
                scale = form.get(low, 0) if least == most else form.get(high, 0) >> k
                if scale:
                    add(-scale, low)
                    add(-scale << k, high)
                    add(scale, whole)
        return bound < (limit + 1) * ONE

    def _pair(self, node):
        first = node.index - (node.op == "high")
        return self.nodes[first], self.nodes[first + 1]
