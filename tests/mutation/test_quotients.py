"""The search for quotients is complete, and finds what argued.py says of the BN primes."""

from itertools import product
from random import Random

import pytest
from modular_support import Probe
from quotients import STRIP, WORD, aimed, with_run

from .subjects import MPY16


def prime(name):
    return Probe(name, MPY16, "asm").params.number("p")


def test_the_search_agrees_with_trying_every_quotient():
    random, quotients, found = Random(1), range(3, 2 * WORD), 0
    for factor, word in product(
        [0x2400 * WORD**2 + 0x13, *(random.getrandbits(48) for _ in range(3))], (0, 0xFFFF)
    ):
        expected = [q for q in quotients if q * factor // WORD**2 % WORD == word]
        assert list(with_run(factor, quotients, range(2, 3), word)) == expected
        found += len(expected)
    assert found > 8


@pytest.mark.parametrize(
    ("length", "places", "word"), [(2, range(8, 10), 0), (3, range(9, 12), 0), (2, range(8, 11), 0xFFFF)]
)
def test_no_short_quotient_lets_a_carry_through_the_top_of_bn158(length, places, word):
    assert list(with_run(prime("bn158"), range(1, WORD**length), places, word)) == []


def test_the_one_quotient_that_might_for_bn254_is_an_input():
    p, radix = prime("bn254"), WORD**16
    (q,) = with_run(p % STRIP, range(1, WORD**3), range(7, 10), 0)
    assert (q * p % radix, 0) in aimed(p, radix, 16)
