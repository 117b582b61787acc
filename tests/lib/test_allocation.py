"""What the register allocators share."""

from itertools import product

from lib.gen import allocation


def test_uses_are_found_and_spent():
    uses = allocation.Uses(["aa", "b", "ab", ""])
    assert (uses.next("a"), uses.next("a", since=1), uses.next("b", "a"), uses.last("b")) == (0, 2, 0, 2)
    with uses.without(0, "a"):
        assert uses.next("a", "b") == 1
    assert uses.next("a") == 0
    uses.spend(0, "a", "a")
    uses.spend(2, "a")
    assert "a" not in uses and "b" in uses
    assert uses.next("a") == allocation.NEVER


def test_any_moves_among_four_registers_are_made_as_if_at_once():
    for sources in product(range(5), repeat=4):
        held = list(range(6))
        for to, source in allocation.in_sequence(dict(enumerate(sources)), spare=5):
            held[to] = held[source]
        assert held[:5] == [*sources, 4]
