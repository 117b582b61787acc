"""Carries that are never set, for reasons that the prover cannot follow: how many, in which kernel.

The arguments on Montgomery's reduction share these terms. B is the base of a word, and q is as much of the
quotient as the kernel has found in this pass. A word of a sum carries out exactly if it ends up below its
addend plus the carry that came in. So a word that ends up all ones starts no carry. Rows and words
count from 0.
"""

SPARSE, DENSE = "fp_reduce_montgomery_sparse", "fp_reduce_montgomery"

ARGUED = {
    # Euclid's path depends on its operand, so it has no graph. Two rrc follow a clrc, and a third follows the
    # increment of a count of bits, which cannot wrap.
    # A comb's sum has degree 321 before its last row, so of each four shifts only the last two reach the top
    # limb. The prover does not see that the table's rows have lost their top bits by cancellation.
    "f2m163-tmote-sky": {"fb_inv_euclid_vartime": 3, "fb_comb": 2, "comb_high": 2},
    # The same three. And a remainder and its cofactor, shifted by one, have 286 bits and at most 15 between
    # them, so they do not reach the twentieth limb, which is there for longer shifts.
    "f2m283-tmote-sky": {"fb_inv_euclid_vartime": 4},
    # A jump into unrolled code borrows only if the linker has put that across a multiple of 256 words. The
    # jumps depend on lengths alone, and every inversion passes through all of them.
    "f2m163-micaz": {"fb_inv_euclid_vartime": 1},
    "f2m233-micaz": {"fb_inv_euclid_vartime": 1},
    # The first fold leaves at most 2^32 + 977 above the radix. So of those two words the upper is zero or
    # the lower is at most 977, and either way adding 977 times the upper one cannot carry.
    "secp256k1-imote2": dict.fromkeys(["fp_mul", "fp_sqr", "fp_reduce"], 1),
    # After each of the MSP430's rows the window holds the upper words of q·p, or of q times p's first strip.
    # A carry that ripples through words with no addend finds them all ones and leaves them zero.
    # test_quotients.py lists every q that has such words; q = 0 adds nothing.
    # Into the last two words of row 1, a carry must clear words 8 and 9; into the last of row 2,
    # words 9 to 11. In the dense row 2 it must find words 8 to 10 all ones. No q does any of these.
    "bn158-tmote-sky": {"fp_reduce_body": 3, SPARSE: 3, DENSE: 1},
    # Into the last word of row 2 it must clear words 7 to 9. One q does, and the carry hangs on q alone.
    # That q is among the inputs, and a carry that any input sets is not excused.
    "bn254-tinynode184": {"fp_reduce_body": 1, SPARSE: 1},
    # Let p = 2^k − c, and let row i have the digit d. If d is zero its second chain adds nothing. Otherwise
    # q·p = q·2^k − q·c is all ones from just above q·c to bit k, so once that chain has no carry there, it
    # has none until it has left those words. Words count from the row's first.
    # With c = 5, the chain starts by adding B − d to word 1. That ends up no smaller, as q < (d + 1)·B^i
    # gives 5·q < d·B^(i + 1). So words 1 to 7 − i do not carry. The prover sees it for row 0.
    "p130-msp430f5529": {"fp_reduce_body": sum(7 - i for i in range(1, 7))},
    # With c = 2^31 + 1, word 2 gains at most 0x7ffe and ends up at least 0x7fff. So words 2 to 9 − i do not.
    "montgomery-tmote-sky": dict.fromkeys([SPARSE, DENSE], sum(8 - i for i in range(1, 8))),
    # With digits of two words, words 2 and 3 gain B² − d. In row 0 they end up no smaller, so words 3 to 9 do
    # not carry, nor does word 10, which has no addend. In later rows they carry only if d = 1, and then word
    # 4 gains just that carry and ends up all ones. So words 4 to 9 − 2·i do not carry.
    "montgomery-msp430f5529": dict.fromkeys([SPARSE, DENSE], 8 + 4 + 2),
    # A pass of AVR's has n bytes of q. Before the row for byte j of p = 2^k − c, its window holds q − e, with
    # 0 <= e <= ceil(c·B^(n − j)). The row adds 255·q and a byte t, which makes 256·q + t − e. Its second
    # chain adds 256 − x to byte m and x − 1 to byte m + 1, for every other byte x = q[m] that is not zero.
    # If e <= B^m and no carry enters that pair, none leaves: byte m + 1 ends up as x, or else as x − 1 by a
    # borrow that has left byte m all ones. For n = 6 the chain is the pairs m = 0, 2 and 4. For n = 7 the row
    # is split, and its upper half's chain is the pairs m = 3 and 5.
    # With c = 5, two passes have n = 6, and rows 7 to 15 qualify.
    "p130-micaz": {"fp_reduce": 2 * 9 * 3},
    # With c = 2^31 + 1, rows 10 to 19 do in the pass with n = 6, and rows 8 to 19 in the two with n = 7.
    "montgomery-micaz": {SPARSE: 10 * 3 + 2 * 12 * 2},
}
