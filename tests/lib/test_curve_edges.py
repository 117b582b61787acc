"""The scalars and points at which formulas have exceptions, and all that must be rejected.

The harness compares every answer with the reference. These tests add what holds whatever the reference says.
"""

from random import Random

from curve_support import accepted, curves, encode, outputs, run, variants

DIGEST = bytes(range(32))

# The protocols are the same code on every curve.
some_curves = curves(
    lambda f: f.parameters.name in ("k163", "k233", "secp160r1", "secp256k1"), quick=("k163",)
)


def edge_scalars(f):
    n, bits = f.curve.n, f.curve.n.bit_length()
    return [1, 2, 3, 15, n - 2, n - 1, n // 2, n // 2 + 1, 2 ** (bits - 1), 2 ** (bits - 1) - 1]


def comb_exceptions(f):
    """On some curves, such as K-283, the last addition of the comb is a doubling for one of these."""
    spacing = -(-f.curve.n.bit_length() // 5)
    entries = [sum((j >> i & 1) * 2 - 1 << spacing * i for i in range(5)) for j in range(16, 32)]
    return [2 * entry for entry in entries]


def outside_points(f):
    """Points on the curve but outside the group: some of each coset, and those of small order."""
    curve = f.curve
    lifted = filter(None, (curve.lift_x(x, x & 1) for x in range(24)))
    pairs = [(p, curve.mul(curve.n, p)) for p in lifted]
    small = {torsion for _, torsion in pairs if torsion}
    assert len(small) == curve.h - 1
    return [p for p, torsion in pairs if torsion] + sorted(small)


@curves(quick=("k163", "b163", "k283", "secp160r1"))
def test_multiples_of_the_generator(f):
    random = Random(1)
    scalars = [0, f.curve.n, *edge_scalars(f), *comb_exceptions(f)]
    scalars += [random.getrandbits(random.randrange(f.curve.n.bit_length())) | 1 for _ in range(8)]
    for operation in variants(f, "ec/mul_fixed"):
        points = outputs(f, operation, [{"k": k} for k in scalars], "r")
        assert points[:3] == [None, None, encode(f, f.curve.g)]
        assert all(points[2:])


@curves()
def test_multiples_of_any_point(f):
    scalars, base = [0, f.curve.n, *edge_scalars(f)], 0x1234567
    expected = [f.encoded(f.curve.mul_fixed(k * base)) for k in scalars]
    cases = [{"k": k, "p": f.curve.mul_fixed(base)} for k in scalars]
    for operation in variants(f, "ec/mul_var"):
        assert outputs(f, operation, cases, "r") == expected


@curves(quick=("k163", "b163", "secp160r1"))
def test_sums_of_multiples_of_equal_and_opposite_points(f):
    n, k = f.curve.n, Random(2).randrange(f.curve.n)
    pairs = [(1, 1), (2, 2), (k, k), (k, n - k), (1, n - 1), (0, k), (k, 0), (0, 0), (3, 1)]
    triples = [(k, l, q) for k, l in pairs for q in (1, -1)]
    expected = [f.encoded(f.curve.mul_fixed(k + l * q)) for k, l, q in triples]
    cases = [{"k": k, "l": l, "q": f.curve.mul_fixed(q)} for k, l, q in triples]
    for operation in variants(f, "ec/mul_sim"):
        assert outputs(f, operation, cases, "r") == expected


@curves(lambda f: variants(f, "ec/mul_fixed/5tnaf"))
def test_tnafs_of_scalars_with_long_carries(f):
    random, bits = Random(3), f.curve.n.bit_length() - 1
    scalars = [random.randrange(1, f.curve.n) for _ in range(20)]
    scalars += [2**i - d for i in range(8, bits, 8) for d in (0, 1)]
    for operation in ("ec/mul_fixed/4tnaf", "ec/mul_fixed/5tnaf"):
        assert all(accepted(f, operation, [{"k": k} for k in scalars]))


@curves()
def test_decoding_takes_both_forms_and_nothing_else(f):
    curve = f.curve
    points = [curve.mul_fixed(k) for k in (1, -1, 5, -5)]
    compressed = [{"p": curve.encode(p, compressed=True)} for p in points]
    assert outputs(f, "ec/validate", compressed, "r") == [encode(f, p) for p in points]

    (x, y), good, top = curve.g, encode(f, curve.g), 256**curve.field_size - 1
    bad = [b"", b"\0", bytes(len(good)), good[:-1], good + b"\0", good[: 1 + curve.field_size]]
    bad += [bytes([tag]) + good[1:] for tag in (0, 2, 3, 5, 6, 7)]
    bad += [(0, 0), (x, y ^ 1), (x ^ 1, y), (top, y), (x, top), b"\2" + top.to_bytes(curve.field_size)]
    bad += [b"\3" + next(x for x in range(1, 99) if not curve.lift_x(x, 1)).to_bytes(curve.field_size)]
    if f.parameters.kind == "binary-curve":
        bad += [(x ^ curve.field.polynomial, y), (x, y ^ curve.field.polynomial)]
    assert not any(accepted(f, "ec/validate", [{"p": p} for p in bad]))


@curves(lambda f: f.curve.h > 1)
def test_points_outside_the_group_are_rejected(f):
    cases = [{"p": f.curve.encode(p, compressed)} for p in outside_points(f) for compressed in (False, True)]
    assert not any(accepted(f, "ec/validate", cases))


@some_curves
def test_zero_and_out_of_range_secrets_are_rejected(f):
    g, bad = f.curve.g, (0, f.curve.n, 256**f.curve.scalar_size - 1)
    signing = {"private": 1, "digest": DIGEST, "nonce": 2}
    good = {
        "ecdh/agree": {"private": 1, "public": g},
        "ecmqv/agree": {"private": 1, "ephemeral_private": 2, "public": g, "ephemeral_public": g},
        "ecdsa/sign": signing,
        "ecdsa/sign/comb": signing,
        "ecdsa/sign/rfc6979": {"private": 1, "digest": DIGEST},
        "ecss/sign": signing,
    }
    for operation, case in good.items():
        spoiled = [case | {name: k} for name in case if isinstance(case[name], int) for k in bad]
        assert accepted(f, operation, [case, *spoiled]) == [True] + [False] * len(spoiled), operation
    seeds = [{"seed": k.to_bytes(f.curve.scalar_size + 8)} for k in (0, 3 * f.curve.n, 3 * f.curve.n + 1)]
    assert accepted(f, "ecdh/keygen", seeds) == [False, False, True]


@some_curves
def test_signatures_out_of_range_or_at_infinity_are_rejected(f):
    n, size, private = f.curve.n, f.curve.scalar_size, 0x51
    for scheme in ("ecdsa", "ecss"):
        signing = [{"private": private, "digest": DIGEST, "nonce": 7}]
        (signature,) = outputs(f, f"{scheme}/sign", signing, "signature")
        r, s = int.from_bytes(signature[:size]), int.from_bytes(signature[size:])
        pairs = [
            (r, s),
            (0, s),
            (r, 0),
            (0, 0),
            (n, s),
            (r, n),
            (r + n, s),
            (r, s + n),
            (r, s ^ 1),
            (r ^ 1, s),
        ]
        digest = int.from_bytes(DIGEST) >> max(0, 256 - n.bit_length())
        pairs += [(-digest * pow(private, -1, n) % n, s) if scheme == "ecdsa" else (r, r * private % n)]
        base = {"public": f.curve.mul_fixed(private), "digest": DIGEST}
        cases = [base | {"signature": encode(f, r) + encode(f, s)} for r, s in pairs if max(r, s) < 256**size]
        cases += [base | {"signature": signature, "digest": b"\x80" + DIGEST[1:]}]
        assert accepted(f, f"{scheme}/verify", cases) == [True] + [False] * (len(cases) - 1), scheme


@some_curves
def test_a_signature_with_s_of_zero_is_not_made(f):
    n, nonce = f.curve.n, 7
    digest = int.from_bytes(DIGEST) >> max(0, 256 - n.bit_length())
    private = -digest * pow(f.curve.mul_fixed(nonce)[0], -1, n) % n
    assert accepted(f, "ecdsa/sign", [{"private": private, "digest": DIGEST, "nonce": nonce}]) == [False]


@some_curves
def test_ecmqv_with_a_peer_whose_terms_are_equal_or_opposite(f):
    n, ephemeral = f.curve.n, f.curve.mul_fixed(9)
    half = 2 ** ((n.bit_length() + 1) // 2)
    static = 9 * pow(ephemeral[0] % half + half, -1, n)
    own = {"private": 3, "ephemeral_private": 4, "ephemeral_public": ephemeral}
    cases = [own | {"public": f.curve.mul_fixed(sign * static)} for sign in (1, -1)]
    assert [result.status for result in run(f, "ecmqv/agree", cases)] == ["ok", "rejected"]
