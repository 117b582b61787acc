"""What the headers allow a kernel's arguments to be. Proofs assume this much, and searches keep within it."""

import re
from dataclasses import dataclass
from itertools import product

from motebench.reference.aes_modes import SGCM_PRIME
from motebench.reference.chacha20_poly1305 import POLY1305_PRIME


@dataclass(frozen=True)
class Buffer:
    """A pointer to a number below `bound`, or to junk if there is none."""

    size: int
    bound: int | None = None
    is_output: bool = False


def anything(size, *, is_output=False):
    return Buffer(size, 256**size, is_output)


def modulus_of(parameters):
    """Under which the corpus files its inputs."""
    if "p" in parameters:
        return parameters.number("p")
    return {"aes128": SGCM_PRIME, "rfc8439": POLY1305_PRIME}.get(parameters.name)


def arguments_of(kernel, parameters, word_bits):
    """Tuples of buffers and numbers: none if the kernel is private, or not described here."""
    table = _ciphers() | _words(word_bits // 8)
    if "p" in parameters:
        table |= _prime_field(parameters.number("p"), word_bits)
    if "polynomial" in parameters:
        table |= _binary_field(parameters["polynomial"][0], word_bits)
    found = next((arguments for pattern, arguments in table.items() if re.fullmatch(pattern, kernel)), None)
    return list(product(*(each if isinstance(each, list) else [each] for each in found))) if found else []


def _prime_field(p, word_bits):
    size = -(-p.bit_length() // word_bits) * word_bits // 8
    c, wide_c = Buffer(size, is_output=True), Buffer(2 * size, is_output=True)
    element, wide, words = Buffer(size, p), Buffer(2 * size, p << 8 * size), anything(size)
    return {
        "fp_(add|sub|mul)": (c, element, element),
        "fp_(double|neg|halve|sqr)": (c, element),
        "fp_wide_(add|sub)": (wide_c, wide, wide),
        r"fp_reduce(_montgomery\w*)?": (c, wide),
        r"fp_mul_unreduced(?!_body)\w*": (wide_c, words, words),
        r"fp_sqr_unreduced(?!_body)\w*": (wide_c, words),
        "loose_(add|sub|mul|mul_small_add)": (c, words, words),
        "loose_sqr": (c, words),
        "loose_tighten": (anything(size, is_output=True),),
        "edwards_double": (anything(5 * size, is_output=True),),
        "edwards_add": (anything(5 * size, is_output=True), anything(3 * size), [0, 1]),
        "xdh_step": (anything(5 * size, is_output=True), [0, 2**word_bits - 1]),
    }


def _binary_field(m, word_bits):
    size = -(-m // word_bits) * word_bits // 8
    c, wide_c, element = Buffer(size, is_output=True), Buffer(2 * size, is_output=True), Buffer(size, 2**m)
    return {
        "fb_mul(_ld)?": (c, element, element),
        r"fb_mul_unreduced(_\w*(ld|registers|variant))?": (wide_c, element, element),
        "fb_(sqr|sqrt)": (c, element),
        "fb_sqr_n": (c, element, 2),
        "fb_reduce": (c, Buffer(2 * size, 2 ** (2 * m - 1))),
    }


def _words(word):
    """Three turns of a loop: its first, its last, and one between."""
    changed = anything(3 * word, is_output=True)
    return {"mp_transform": (changed, changed, anything(4 * word), 3)}


def _ciphers():
    block = anything(16)
    return {
        "sgcm_step": (Buffer(20, 2**128 + 2**30, True), block, block),
        "poly1305_step": (Buffer(20, 2**130 + 2**128, True), Buffer(16, 2**124), block),
        "ghash_step": (anything(16, is_output=True), anything(512), block),
        "chacha20_block": (Buffer(64, is_output=True), anything(64)),
        "ascon_permute": (anything(40, is_output=True), [0xF0, 0xB4]),
        "sha512_round": (anything(72, is_output=True), anything(8), anything(8)),
        "sha512_expand": (anything(8, is_output=True), *[anything(8)] * 3),
    }
