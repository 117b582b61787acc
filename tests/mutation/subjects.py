"""The ordinary tests whose inputs must catch the mutants, on fields that take each path of the generators."""

from functools import partial

import pytest
from cipher_support import Target
from field_checks import check_defaults, check_named_methods, check_word_loops
from modular_support import Probe

from tests.lib import test_binary_fields as binary
from tests.lib import test_cipher_limits as cipher_limits
from tests.lib import test_ciphers as ciphers
from tests.lib import test_edwards as edwards
from tests.lib import test_hash as hashes
from tests.lib import test_ladder_step as ladder
from tests.lib import test_loose_field as loose
from tests.lib import test_msp430_fb as msp430_binary
from tests.lib import test_prime_fields as prime

from .argued import ARGUED
from .census import Census

AVR, MPY16, MPY16X, MPY32 = "micaz", "tmote-sky", "tinynode184", "msp430f5529"
M0, M4, XSCALE = "microbit", "stm32f4discovery", "imote2"
OTHER_PRIMES = {"p130": 2**130 - 5, "p255": 2**255 - 19}


def prime_field(name, board, folder, *, named=False):
    """With no more inputs than the field's own tests have."""
    if name in OTHER_PRIMES:
        probe, counts = (
            Probe("mine", board, "asm", lib=prime.library_with(folder, OTHER_PRIMES[name])),
            (8, 0),
        )
    else:
        probe, counts = Probe(name, board, "asm"), (16, 4) if board in (M0, M4, XSCALE) else (40, 10)
    check_defaults(probe, counts[0])
    if named:
        check_named_methods(probe, counts[1])


every_method = partial(prime_field, named=True)


def montgomery_variants(_, board, __):
    """Modulo a prime that is mostly ones, whose own reduction folds."""
    check_named_methods(Probe("secp160r1", board, "asm"), 10)


def loose_field(name, board, _):
    probe = Probe(name, board, "asm")
    loose.check_loose(probe, 20)
    check_word_loops(probe, 20)


def ladder_step(_, board, __):
    ladder.test_step(board)


def edwards_law(_, board, __):
    edwards.test_the_law_on_any_words(board, "asm")


def edwards_comb(_, board, __):
    edwards.test_the_comb_and_the_reduction_take_any_number(board, "asm")


def binary_field(name, board, _):
    binary.check_every_operation(name, binary.FIELDS[name], board, impl="asm")
    if board == AVR:
        binary.test_every_place_of_the_stack(name)
    if board == MPY16:
        msp430_binary.test_euclid_takes_a_long_quotient_at_any_point(name)
    if (name, board) == ("f2m163", MPY16):
        with pytest.MonkeyPatch.context() as monkeypatch:
            msp430_binary.test_selection_and_the_zero_test(monkeypatch)


def cipher(name, board, _):
    target = Target(name, board, "asm")
    for scheme in target.schemes:
        if scheme.name not in ("ccm", "sgcm"):  # which add no kernel
            ciphers.test_lengths_sizes_and_forgeries(target, scheme)
    if name in cipher_limits.HASHES:
        cipher_limits.test_prime_hashes_at_their_edges(target)


def sha512(_, board, __):
    hashes.test_sha512_in_each_implementation(board)


_TABLE = [
    (prime_field, "secp160r1", [AVR]),  # folding by additions
    (prime_field, "secp160k1", [AVR, MPY16]),  # by products
    (prime_field, "secp256r1", [AVR, MPY16X]),  # with a signed quotient; two levels of Karatsuba
    (prime_field, "p130", [AVR, MPY32]),  # an odd length
    (prime_field, "p255", [M0]),  # folding with a spare bit
    (prime_field, "bn254", [AVR, MPY32]),  # Montgomery's method with words of zeros, in strips
    (every_method, "bn158", [AVR, MPY16, MPY32, M4]),
    (every_method, "bn254", [MPY16X]),
    (every_method, "mnt160", [M0, XSCALE]),  # a dense prime
    (every_method, "secp256k1", [M0, XSCALE]),
    (every_method, "secp256r1", [M0, M4]),  # Montgomery's method without its multiplication
    (montgomery_variants, "montgomery", [AVR, MPY16, MPY32]),
    (loose_field, "x25519", [AVR, MPY16X, MPY32, M0, M4, XSCALE]),
    (ladder_step, "step", [M4]),
    (edwards_law, "law", [M4]),
    (edwards_comb, "comb", [AVR, MPY16]),
    (binary_field, "f2m163", [AVR, MPY16, XSCALE]),
    (binary_field, "f2m233", [AVR]),
    (binary_field, "f2m283", [MPY16]),
    (cipher, "aes128", [AVR, MPY16]),
    (cipher, "rfc8439", [AVR, MPY16, MPY32]),
    (cipher, "aead128", [AVR, MPY16]),
    (sha512, "sha512", [AVR, MPY16]),
]
TESTS = {f"{name}-{board}": partial(test, name, board) for test, name, boards in _TABLE for board in boards}

# Other subjects have the rest of these ones' kernels.
_ONLY = {
    **{f"comb-{board}": ["edwards_select"] for board in (AVR, MPY16)},
    **{
        f"montgomery-{board}": ["fp_reduce_montgomery", "fp_reduce_montgomery_sparse"]
        for board in (AVR, MPY16, MPY32)
    },
    f"law-{M4}": ["edwards_add", "edwards_double"],
}


def take_census(name, folder, only=None):
    """The folder is for scratch."""
    return Census(partial(TESTS[name], folder), only or _ONLY.get(name), ARGUED.get(name))
