"""Calls out of order, lengths around the limit of a 16-bit size_t, and the carries of the prime hashes."""

import struct
from dataclasses import replace
from itertools import product
from random import Random

import corpus
import pytest
from cipher_support import POISON, Target, each_scheme, independent, name_of
from support import host

from motebench.catalog.model import raw, typed
from motebench.reference.aead import Request
from motebench.reference.aes_modes import SGCM_PRIME
from motebench.reference.chacha20_poly1305 import POLY1305_CLAMP, POLY1305_PRIME

START, ABSORB, ENCRYPT, DECRYPT, FINISH, VERIFY, SEAL, OPEN, IS_WIPED = range(9)
PIECE = 256

# Each step is an operation on `size` zeros, and how often to repeat it.
_STEPS = """
    struct __attribute__((packed)) step { uint8_t operation; uint16_t size, times; } *step = (void *)o->steps;
    uint32_t sizes[3];
    mote_copy(sizes, o->sizes, sizeof sizes);
    uint8_t zeros[256] = {0}, out[256];
    const mote_ae_plan plan = {zeros, sizes[0], 16, sizes[1], sizes[2]};
    $_key key;
    $ state;
    $_set_key(&key, zeros);
    o->verdicts_size = o->steps_size / sizeof *step;
    for (size_t i = 0; i < o->verdicts_size; i++, step++) {
        bool ok = true;
        for (uint16_t turn = 0; turn < step->times; turn++) switch (step->operation) {
            case 0: ok &= $_start(&state, &key, &plan); break;
            case 1: ok &= $_absorb(&state, zeros, step->size); break;
            case 2: ok &= $_encrypt(&state, out, zeros, step->size); break;
            case 3: ok &= $_decrypt(&state, out, zeros, step->size); break;
            case 4: ok &= $_finish(&state, o->tag); break;
            case 5: ok &= $_verify(&state, o->tag); break;
            case 6: ok &= $_seal(&key, &plan, out, zeros, zeros); break;
            case 7: ok &= $_open(&key, &plan, out, zeros, zeros); break;
            default: for (size_t at = 0; at < sizeof state; at++) ok &= !((uint8_t *)&state)[at] ||
                         at >= offsetof($, progress);
        }
        o->verdicts[i] = ok;
    }
"""


def check_steps(target, scheme, scripts):
    """A script is the sizes of nonce, AD and message, its (operation, size, times, verdict), and whether it
    ends with the tag of a message of zeros."""
    cases = []
    for sizes, steps, has_tag in scripts:
        request = Request(bytes(target.key_size), b"", b"", b"", 16)
        if has_tag:
            request = replace(request, **dict(zip(("nonce", "ad", "text"), map(bytes, sizes), strict=True)))
        inputs = {
            "sizes": struct.pack("<3I", *sizes),
            "steps": b"".join(struct.pack("<BHH", *s[:3]) for s in steps),
        }
        tag = independent(scheme, request)[-16:] if has_tag else POISON * 16
        cases.append((inputs, {"tag": tag, "verdicts": bytes(step[3] for step in steps)}))
    inputs, outputs = (
        (raw("sizes", 12), raw("steps", range(200))),
        (raw("tag", 16), raw("verdicts", range(40))),
    )
    target.check((scheme.header,), inputs, outputs, _STEPS.replace("$", scheme.symbol), cases)


def works(operation, size=0, times=1):
    return operation, size, times, True


def fails(operation, size=0):
    return operation, size, 1, False


def in_order(scheme):
    return (ENCRYPT, ABSORB) if scheme.ad_comes_last else (ABSORB, ENCRYPT)


def out_of_order(scheme):
    """Every refused call must leave the message as it was."""
    first, second = in_order(scheme)
    steps = [
        works(START),
        fails(FINISH),
        fails(second, 16),
        works(first, 0),
        fails(first, 18),
        fails(first, 48),
    ]
    steps += [works(first, 16), fails(second, 16), works(first, 18), works(first, 0), fails(first, 16)]
    steps += [works(second, 32), fails(VERIFY), fails(second, 4), works(second, 2), works(FINISH)]
    steps += [works(IS_WIPED), fails(FINISH), fails(VERIFY), fails(ENCRYPT), fails(DECRYPT), fails(ABSORB)]
    refused_start = [fails(START), fails(ABSORB), fails(ENCRYPT), fails(FINISH), fails(VERIFY)]
    return [((scheme.nonce_size, 34, 34), steps, True), ((0, 0, 0), refused_start, False)]


def too_long_for_one_call(scheme, limit):
    sizes = [(0, limit - 15), (0, limit - 1)] + [(0, limit + 1), (limit + 1, 0)] * (limit < 2**32 - 1)
    return [((scheme.nonce_size, *pair), [fails(SEAL), fails(OPEN)], False) for pair in sizes]


def streamed(scheme, ad_size, size):
    steps = [works(START)]
    for operation in in_order(scheme):
        times, rest = divmod(ad_size if operation == ABSORB else size, PIECE)
        steps += [works(operation, PIECE, times), works(operation, rest)]
    return (scheme.nonce_size, ad_size, size), [*steps, works(FINISH)], True


SIXTEEN_BITS = [
    Target("aes128", "cc430f6137", "aes-hw"),
    *(Target(name, "cc430f6137", "asm") for name in ("aead128", "rfc8439", "hummingbird2")),
]
AVR = [
    *(Target(name, "micaz", "asm") for name in ("aes128", "aead128", "rfc8439")),
    Target("hummingbird2", "micaz", "c"),
]


@pytest.mark.parametrize(
    ("target", "scheme"),
    [
        *each_scheme(*SIXTEEN_BITS),
        *(pytest.param(*pair, marks=pytest.mark.full) for pair in each_scheme(*AVR)),
    ],
    ids=name_of,
)
def test_order_and_lengths_past_16_bits(target, scheme):
    scripts = [*out_of_order(scheme), *too_long_for_one_call(scheme, 0xFFFF), streamed(scheme, 2, 0x10012)]
    if scheme.name != "hb2":  # which counts nothing, and whose model is slow
        scripts.append(streamed(scheme, 0x10012, 2))
    if scheme.name == "ccm":  # where its encodings of the two sizes change
        scripts += [streamed(scheme, ad_size, 1) for ad_size in (0xFEFF, 0xFF00)]
        for nonce_size, limit in ((13, 1 << 16), (12, 1 << 24)):
            scripts += [((nonce_size, 0, limit - 1), [works(START)], False)]
            scripts += [((nonce_size, 0, limit), [fails(START)], False)]
    check_steps(target, scheme, scripts)


def test_lengths_at_32_bits():
    target = Target("aead128", "host", "c")
    (scheme,) = target.schemes
    check_steps(target, scheme, [*out_of_order(scheme), *too_long_for_one_call(scheme, 2**32 - 1)])


def edges(random, bound):
    values = [0, 1, 2**16 - 1, 2**64, 2**127, 2**128 - 12451, 2**128 - 5, 2**128 - 1, 2**128, SGCM_PRIME - 1]
    values += [SGCM_PRIME, POLY1305_PRIME - 1, POLY1305_PRIME, 2**130 - 1, 2**130, bound - 1]
    return [value for value in values if value < bound] + [random.randrange(bound) for _ in range(2)]


# The function's name, its prime, the bound on its sum, the mask of its point, and what it adds to a block.
HASHES = {
    "aes128": ("sgcm", SGCM_PRIME, 2**128 + 2**30, 2**128 - 1, 0),
    "rfc8439": ("poly1305", POLY1305_PRIME, 2**130 + 2**128, POLY1305_CLAMP, 2**128),
}


@pytest.mark.parametrize(
    "target",
    [
        *(Target(name, *where) for name in HASHES for where in (("host", "c"), ("micaz", "asm"))),
        Target("aes128", "cc430f6137", "aes-hw"),
        Target("aes128", "tmote-sky", "asm"),
        Target("rfc8439", "cc430f6137", "asm"),
        pytest.param(Target("rfc8439", "tmote-sky", "asm"), marks=pytest.mark.full),
        *(
            pytest.param(Target(n, host(bits), "c"), marks=pytest.mark.full)
            for n in HASHES
            for bits in (8, 16)
        ),
    ],
    ids=str,
)
def test_prime_hashes_at_their_edges(target):
    """Through a cipher, the hash's point cannot be chosen."""
    name, prime, bound, mask, pad = HASHES[target.parameters]
    random, cases = Random(1), []
    blocks = edges(random, 2**128)
    triples = [*product(edges(random, bound), {value & mask for value in blocks}, blocks)]
    triples += [
        (random.randrange(bound), random.getrandbits(128) & mask, random.getrandbits(128)) for _ in range(400)
    ]
    for total, point, block in triples + corpus.inputs(f"{name}_step", prime):
        numbers = {"sum": (total, 20), "point": (point, 16), "block": (block, 16)}
        residues = {"before": total, "after": (total + block + pad) * point}
        expected = {key: (value % prime % 2**128).to_bytes(16, "little") for key, value in residues.items()}
        inputs = {key: value.to_bytes(size, "little") for key, (value, size) in numbers.items()}
        cases.append((inputs | {"bound": bound.to_bytes(20, "little")}, expected))
    copy = {"load": "(mote_copy(&$, bytes, size), true)", "store": "mote_copy(bytes, &$, size)"}
    inputs = [typed(key, "mote_wide", 20, **copy) for key in ("sum", "bound")]
    inputs += [typed(key, "mote_block", 16, **copy) for key in ("point", "block")]
    call = f"""o->before = o->after = o->sum;
        mote_{name}_step(&o->after, &o->point, &o->block);
        int top = 19;
        while (top && o->after.byte[top] == o->bound.byte[top]) top--;
        o->ok = o->after.byte[top] < o->bound.byte[top];
        mote_{name}_reduce(&o->before);
        mote_{name}_reduce(&o->after);"""
    outputs = tuple(typed(key, "mote_wide", 16, **copy) for key in ("before", "after"))
    target.check(("ae/wide.h",), tuple(inputs), outputs, call, cases)
