"""Inputs for each kind of scheme, and the laws that its answers must obey."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import ClassVar

from ..catalog.model import Draw, Values
from .calls import COINS
from .oracle import Oracle

# Lengths of message and associated data that every run also checks: empty, and around common block sizes.
EDGES = ((0, 0), (1, 17), (16, 1), (33, 32), (67, 5))


def flipped(values: Values, name: str, index: int, draw: Draw) -> Values:
    data = bytearray(values[name])
    data[index] ^= 1 << draw.random.randrange(8)
    return {**values, name: bytes(data)}


@dataclass(frozen=True)
class Scheme(ABC):
    oracle: Oracle
    sizes: Mapping[str, int]
    laws: ClassVar[str]  # for the record
    baselines: ClassVar[Mapping[str, tuple[str, ...]]]  # of each operation

    @abstractmethod
    def inputs(self, draw: Draw) -> Mapping[str, Values]:
        """For each operation, from one round trip. Raises Finding if that fails."""

    def controls(self, draw: Draw) -> Iterator[tuple[str, Values]]:
        """Operations and further inputs for them. Raises Finding if the oracle accepts a forgery."""
        for size, ad_size in EDGES:
            yield from self.inputs(replace(draw, size=size, ad_size=ad_size)).items()

    def resealed(self, operation: str, values: Values) -> Values:
        return values

    def _rejected(self, operation: str, forgeries: Mapping[str, Values]) -> Iterator[tuple[str, Values]]:
        answers = self.oracle.ask_many(operation, list(forgeries.values()))
        for (what, values), answer in zip(forgeries.items(), answers, strict=True):
            if answer is not None:
                raise self.oracle.wrong(f"{operation} accepted a forgery, with a bit changed in {what}")
            yield operation, values


class Aead(Scheme):
    laws = "round trips, forgeries"
    _BUILT_IN = ("ascon/aead128", "gcm/aes128", "ccm/aes128", "ocb3/aes128", "chacha20-poly1305/rfc8439")
    baselines: ClassVar = {
        "encrypt": tuple(f"{name}/encrypt" for name in _BUILT_IN),
        "decrypt": tuple(f"{name}/decrypt" for name in _BUILT_IN),
    }

    def inputs(self, draw: Draw) -> Mapping[str, Values]:
        sizes = {"key": self.sizes["KEYBYTES"], "nonce": self.sizes["NPUBBYTES"], "ad": draw.ad_size}
        head = {name: draw.random.randbytes(size) for name, size in sizes.items()}
        text = {"message": draw.random.randbytes(draw.size)}
        sealed = {**head, **self.oracle.must("encrypt", head | text)}
        if self.oracle.ask("decrypt", sealed) != text:
            raise self.oracle.wrong(f"a round trip of {draw.size} bytes, with {draw.ad_size} of AD, failed")
        return {"encrypt": head | text, "decrypt": sealed}

    def controls(self, draw: Draw) -> Iterator[tuple[str, Values]]:
        yield from super().controls(draw)
        tag, short = self.sizes["ABYTES"], self.inputs(replace(draw, size=5, ad_size=3))["decrypt"]
        last = range(1, min(tag, len(short["ciphertext"])) + 1)
        forgeries = {f"byte {tag - i} of the tag": flipped(short, "ciphertext", -i, draw) for i in last}
        if tag >= 4:  # a shorter tag lets such a forgery through by chance
            timed = self.inputs(draw)["decrypt"]
            forgeries["the ciphertext"] = flipped(timed, "ciphertext", len(timed["ciphertext"]) // 2, draw)
            forgeries["the message's first byte"] = flipped(short, "ciphertext", 0, draw)
            forgeries["the associated data"] = flipped(short, "ad", -1, draw)
        yield from self._rejected("decrypt", forgeries) if forgeries else ()

    def resealed(self, operation: str, values: Values) -> Values:
        if operation != "decrypt":
            return values
        message = values["ciphertext"][: len(values["ciphertext"]) - self.sizes["ABYTES"]]
        return {**values, **self.oracle.must("encrypt", {**values, "message": message})}


class Hash(Scheme):
    laws = ""
    baselines: ClassVar = {"digest": ("hash/sha256/digest", "hash/sha512/digest")}

    def inputs(self, draw: Draw) -> Mapping[str, Values]:
        values = {"message": draw.random.randbytes(draw.size)}
        self.oracle.must("digest", values)
        return {"digest": values}


class Kem(Scheme):
    laws = "round trips, forgeries"
    baselines: ClassVar = {
        "keypair": ("ecdh/x25519/keygen", "ecdh/secp256r1/keygen"),
        "encapsulate": ("ecdh/x25519/keygen+agree", "ecdh/secp256r1/keygen+agree"),
        "decapsulate": ("ecdh/x25519/agree", "ecdh/secp256r1/agree"),
    }

    def inputs(self, draw: Draw) -> Mapping[str, Values]:
        coins = {"coins": draw.random.randbytes(COINS)}
        keys = self.oracle.must("keypair", coins)
        sending = {"public": keys["public"], "coins": draw.random.randbytes(COINS)}
        sent = self.oracle.must("encapsulate", sending)
        receiving = {"private": keys["private"], "ciphertext": sent["ciphertext"]}
        if self.oracle.ask("decapsulate", receiving) != {"secret": sent["secret"]}:
            raise self.oracle.wrong("a round trip failed: the two sides' secrets differ")
        return {"keypair": coins, "encapsulate": sending, "decapsulate": receiving}

    def controls(self, draw: Draw) -> Iterator[tuple[str, Values]]:
        """A changed ciphertext may be rejected, or give another secret."""
        valid = self.inputs(draw)["decapsulate"]
        for index in (0, len(valid["ciphertext"]) // 2):
            forged = flipped(valid, "ciphertext", index, draw)
            if self.oracle.ask("decapsulate", forged) == self.oracle.ask("decapsulate", valid):
                raise self.oracle.wrong(
                    f"a forgery, with a bit changed in byte {index}, gave the same secret"
                )
            yield "decapsulate", forged


class Signature(Scheme):
    laws = "round trips, forgeries"
    baselines: ClassVar = {
        "keypair": ("eddsa/ed25519/keygen", "ecdh/secp256r1/keygen"),
        "sign": ("eddsa/ed25519/sign", "ecdsa/secp256r1/sign/rfc6979"),
        "verify": ("eddsa/ed25519/verify", "eddsa/ed25519/validate", "ecdsa/secp256r1/verify"),
    }

    def inputs(self, draw: Draw) -> Mapping[str, Values]:
        coins, text = {"coins": draw.random.randbytes(COINS)}, {"message": draw.random.randbytes(draw.size)}
        keys = self.oracle.must("keypair", coins)
        signing = {"private": keys["private"], **text, "coins": draw.random.randbytes(COINS)}
        verifying = {"public": keys["public"], **self.oracle.must("sign", signing)}
        if self.oracle.ask("verify", verifying) != text:
            raise self.oracle.wrong(f"a round trip of {draw.size} bytes failed")
        return {"keypair": coins, "sign": signing, "verify": verifying}

    def controls(self, draw: Draw) -> Iterator[tuple[str, Values]]:
        valid = self.inputs(draw)["verify"]
        size = len(valid["signed_message"])
        places = (0, size // 2, size - 1)
        yield from self._rejected(
            "verify",
            {f"byte {i} of the signed message": flipped(valid, "signed_message", i, draw) for i in places},
        )


SCHEMES: dict[str, type[Scheme]] = {"aead": Aead, "hash": Hash, "kem": Kem, "sign": Signature}
