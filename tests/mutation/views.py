"""Other coordinates for a kernel's inputs, in which a search has a slope to climb."""

from functools import partial


def views_of(lifted, p):
    """Montgomery's quotient hangs chaotically on the low half of a product. So these take the quotient as
    the input, and make the low half from it. Its sign is each CPU's choice."""
    if lifted.kernel.startswith("fp_reduce"):
        return [partial(_from_quotient, factor=sign * p) for sign in (1, -1)]
    if lifted.kernel == "fp_mul":
        radix = 256 ** lifted.read[0].size
        fixed = [a % p | 1 for a in (p - 2, p // 3)]
        return [partial(_from_quotient_and, a=a, factor=-p * pow(a, -1, radix)) for a in fixed]
    return []


def _from_quotient(lifted, factor):
    (words,) = lifted.inputs
    n = len(words) // 2
    return [_times(lifted, words[:n], factor) + words[n:]]


def _from_quotient_and(lifted, a, factor):
    return [_words(lifted, a, len(lifted.inputs[0])), _times(lifted, lifted.inputs[1], factor)]


def _words(lifted, number, count):
    return [number >> lifted.bits * j & 2**lifted.bits - 1 for j in range(count)]


def _times(lifted, words, factor):
    """The low half of the product."""
    graph, total = lifted.graph, [0] * len(words)
    for i, word in enumerate(words):
        carry = 0
        for j, digit in enumerate(_words(lifted, factor, len(words) - i), start=i):
            total[j], carry = graph.split(graph.sum((digit, word), total[j], carry), lifted.bits)
    return total
