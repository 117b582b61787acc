"""Whether a carry is never set, by trying every value of a few nodes that decide it."""

from math import prod

import numpy

MAX_CASES, MAX_NODES = 1 << 20, 300


def is_never_set(tap, ranges):
    """It goes back from the carry, latest node first, and tries each frontier that has few enough values."""
    frontier, behind = {tap}, []
    while len(behind) < MAX_NODES:
        latest = max((x for x in frontier if x.is_arithmetic), key=lambda x: x.index, default=None)
        if latest is None or latest.most >> 62:
            return False
        frontier = frontier - {latest} | {*latest.inputs()}
        behind.append(latest)
        sizes = {x: ranges[x.index][1] - ranges[x.index][0] + 1 for x in frontier}
        if prod(sizes.values()) <= MAX_CASES and not _is_set(behind, sizes, ranges):
            return True
    return False


def _is_set(nodes, sizes, ranges):
    cases, values = numpy.arange(prod(sizes.values())), {}
    for node, size in sizes.items():
        cases, digit = divmod(cases, size)
        values[node] = ranges[node.index][0] + digit
    for node in reversed(nodes):
        values[node] = node.compute(lambda x: values.get(x, x))
    return numpy.any(values[nodes[0]])
