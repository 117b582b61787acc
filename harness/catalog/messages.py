"""Whole operations, from a message to its signature: the hash and the random numbers are in the timed call.

The hash is SHA-256. A nonce or an ephemeral key comes from HMAC-DRBG, which is seeded beforehand and counted
as context RAM. A variant names the multiplication, as it does for `sign` and `verify`.
"""

import hashlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from ..reference import curve_protocols as model
from ..reference.curve import Affine, Curve
from ..reference.drbg import HmacDrbg
from .curves import Family, Variant, answer, family
from .model import Benchmark, Draw, Member, Values, raw
from .parameters import Parameters

_MESSAGE_BYTES = 32  # of a sample: one block of the hash
_SPARE_BYTES = 8  # which make the bias of a random scalar negligible

MESSAGE = raw("message", range(129))
HASH_MESSAGE = (
    "uint8_t digest[MOTE_SHA256_BYTES]; mote_hash_digest(&mote_sha256, digest, o->message, o->message_size);"
)
_SEED = raw("seed", 48)


def benchmarks(parameters: Parameters) -> Iterator[Benchmark]:
    if f := family(parameters):
        ecdsa = _Scheme(f, "ecdsa", model.ecdsa_sign, model.ecdsa_verify, hashes_itself=False)
        ecss = _Scheme(f, "ecss", model.ecss_sign, model.ecss_verify, hashes_itself=True)
        for scheme in (ecdsa, ecss):
            yield from map(scheme.signing, f.variants("mul_fixed"))
            yield from map(scheme.verifying, f.variants("mul_sim"))
        yield from (_handshake(f, variant) for variant in f.variants("mul_fixed"))


def random_message(draw: Draw) -> bytes:
    return draw.random.randbytes(_MESSAGE_BYTES)


def sha256(data: bytes) -> bytes:
    return hashlib.sha256(data).digest()


def _drawn_scalar(f: Family, seed: bytes) -> int:
    return int.from_bytes(HmacDrbg("sha256", seed).generate(f.curve.scalar_size + _SPARE_BYTES)) % f.curve.n


def _draw_into(scalar: str) -> str:
    return f"""{{ uint8_t drawn[MOTE_EC_SEED_BYTES];
        mote_drbg_generate(&o->context.drbg, drawn, sizeof drawn, NULL, 0);
        mote_scalar_from_bytes({scalar}, drawn, sizeof drawn);
        mote_wipe(drawn, sizeof drawn); }}"""


def starting_with(statements: str, entry: Benchmark) -> Benchmark:
    return replace(entry, headers=(*entry.headers, "mote/hash.h"), call=f"{statements} {entry.call}")


def _seeded(entry: Benchmark) -> Benchmark:
    setup = "mote_drbg_init(&o->context.drbg, &mote_sha256, o->seed, o->seed_size);"
    return replace(entry, context="mote_drbg drbg;", setup=setup)


@dataclass(frozen=True)
class _Scheme:
    f: Family
    name: str
    sign: Callable[[Curve, int, bytes, int], bytes | None]
    verify: Callable[[Curve, Affine, bytes, bytes], bool]
    hashes_itself: bool  # Schnorr's challenge takes the message as it is

    def signing(self, variant: Variant) -> Benchmark:
        f, (hashing, text) = self.f, self._text_in_c()
        entry = f.benchmark(
            f"{self.name}/sign_message",
            variant.name,
            (f.scalar("private"), MESSAGE, _SEED),
            (self._signature,),
            variant.call(f"mote_{self.name}_sign", f"o->signature, o->private, {text}, nonce", "mul_fixed"),
            self._draw,
            self._signed,
            secrets=("private", "seed"),
        )
        entry = replace(entry, call=f"{entry.call}; mote_wipe(nonce, sizeof nonce)")
        return _seeded(starting_with(f"mote_scalar nonce; {_draw_into('nonce')} {hashing}", entry))

    def verifying(self, variant: Variant) -> Benchmark:
        f, (hashing, text) = self.f, self._text_in_c()
        entry = f.benchmark(
            f"{self.name}/verify_message",
            variant.name,
            (f.point_in("public"), MESSAGE, self._signature),
            (),
            variant.call(f"mote_{self.name}_verify", f"o->signature, &o->public, {text}", "mul_sim"),
            self._draw_signed,
            self._verified,
            spoiled="message",
        )
        return starting_with(hashing, entry)

    @property
    def _signature(self) -> Member:
        return raw("signature", 2 * self.f.curve.scalar_size)

    def _text_in_c(self) -> tuple[str, str]:
        """The statements that make what the scheme signs, and the arguments that pass it."""
        if self.hashes_itself:
            return "", "o->message, o->message_size"
        return HASH_MESSAGE, "digest, sizeof digest"

    def _text(self, values: Values) -> bytes:
        return values["message"] if self.hashes_itself else sha256(values["message"])

    def _draw(self, draw: Draw) -> Values:
        private, seed = self.f.random_scalar(draw), draw.random.randbytes(_SEED.lengths[0])
        return {"private": private, "message": random_message(draw), "seed": seed}

    def _draw_signed(self, draw: Draw) -> Values:
        values = self._draw(draw)
        signed = self._signed(values) or {}
        return {"public": self.f.public_key(values["private"]), "message": values["message"], **signed}

    def _signed(self, values: Values) -> Values | None:
        private, nonce = int.from_bytes(values["private"]), _drawn_scalar(self.f, values["seed"])
        return answer(signature=self.sign(self.f.curve, private, self._text(values), nonce))

    def _verified(self, values: Values) -> Values | None:
        public = self.f.point(values["public"])
        if public and self.verify(self.f.curve, public, self._text(values), values["signature"]):
            return {}
        return None


def _handshake(f: Family, variant: Variant) -> Benchmark:
    """One side of two-pass ECMQV: it draws its ephemeral key, validates the peer's, and hashes the secret."""
    received = raw("ephemeral_public", 1 + 2 * f.curve.field_size)

    def generate(draw: Draw) -> Values:
        secrets = {"private": f.random_scalar(draw), "seed": draw.random.randbytes(_SEED.lengths[0])}
        return secrets | {name: f.random_point(draw) for name in ("public", "ephemeral_public")}

    def reference(values: Values) -> Values | None:
        private, ephemeral = f.scalars(values, "private"), _drawn_scalar(f, values["seed"])
        peer, peer_ephemeral = f.point(values["public"]), f.point(values["ephemeral_public"])
        if not (private and peer and peer_ephemeral):
            return None
        secret = model.ecmqv(f.curve, private[0], ephemeral, peer, peer_ephemeral)
        own = f.encoded(f.curve.mul_fixed(ephemeral))
        return answer(own_ephemeral=own, key=sha256(secret)) if secret else None

    steps = (
        "mote_ec_decode_uncompressed(&peer.ephemeral_public, o->ephemeral_public)",
        f"{variant.mul_fixed}(&own.ephemeral_public, own.ephemeral_private)",
        variant.call("mote_ecmqv_agree", "secret, &own, &peer", "mul_var"),
    )
    entry = f.benchmark(
        "ecmqv/handshake",
        variant.name,
        (f.scalar("private"), _SEED, f.point_in("public"), received),
        (raw("own_ephemeral", received.lengths), raw("key", hashlib.sha256().digest_size)),
        " && ".join(steps),
        generate,
        reference,
        secrets=("private", "seed"),
        spoiled="ephemeral_public",
    )
    # With its size hidden, the copy is a call. Inlined, it may leave part of the key in a register that the
    # next function saves on the stack, above all that the library clears.
    before = f"""mote_ecmqv_own own; mote_ecmqv_peer peer; uint8_t secret[MOTE_ECMQV_SECRET_BYTES];
        size_t size = sizeof own.static_private; __asm__("" : "+r"(size));
        mote_copy(own.static_private, o->private, size);
        peer.static_public = o->public; {_draw_into("own.ephemeral_private")}"""
    after = """if (o->ok) {
        mote_ec_encode(o->own_ephemeral, &own.ephemeral_public);
        mote_hash_digest(&mote_sha256, o->key, secret, sizeof secret); }
        mote_wipe(&own, sizeof own); mote_wipe(secret, sizeof secret)"""
    return _seeded(starting_with(before, replace(entry, call=f"{entry.call}; {after}")))
