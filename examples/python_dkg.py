#!/usr/bin/env python3
"""A DKG on secp256k1 and BIP 340 signatures in the manner of FROST, as a black box.

    tbbs run --black-box 'python3 examples/python_dkg.py'

It is an example to test, and not to deploy.
"""

import hashlib
import json
from collections.abc import Callable
from functools import reduce
from typing import Any, TypeVar

from tbbs_party import Abort, Party, Request, first_from

FIELD = 2**256 - 2**32 - 977
ORDER = 2**256 - 0x14551231950B75FC4402DA1732FC9BEBF
Point = tuple[int, int, int]
IDENTITY: Point = (0, 1, 0)
GENERATOR: Point = (
    0x79BE667EF9DCBBAC55A06295CE870B07029BFCDB2DCE28D959F2815B16F81798,
    0x483ADA7726A3C4655DA4FBFC0E1108A8FD17B448A68554199C47D08FFB10D4B8,
    1,
)
REASONS = [
    "a message is missing",
    "a message is malformed",
    "a point is not on the curve",
    "a polynomial has the wrong degree",
    "a polynomial is not the one committed to",
    "a share is not on its polynomial",
    "the parties have different commitments",
    "the signature does not verify",
]
T = TypeVar("T")


def plus(p: Point, q: Point) -> Point:
    """The complete formula of Renes, Costello and Batina. Its result is not yet normalised."""
    (x1, y1, z1), (x2, y2, z2) = p, q
    xx, yy, zz = 3 * x1 * x2, y1 * y2, 21 * z1 * z2
    xy, yz, xz = x1 * y2 + x2 * y1, y1 * z2 + y2 * z1, 21 * (x1 * z2 + x2 * z1)
    return (xy * (yy - zz) - yz * xz) % FIELD, (yy * yy - zz * zz + xx * xz) % FIELD, (yz * (yy + zz) + xx * xy) % FIELD


def add(p: Point, q: Point) -> Point:
    x, y, z = plus(p, q)
    return (x * (inverse := pow(z, -1, FIELD)) % FIELD, y * inverse % FIELD, 1) if z else IDENTITY


def times(scalar: int, point: Point) -> Point:
    result = IDENTITY
    for bit in bin(scalar % ORDER)[2:]:
        result = plus(result, result)
        result = plus(result, point) if bit == "1" else result
    return add(result, IDENTITY)


def word(number: int) -> bytes:
    return number.to_bytes(32, "big")


def write(point: Point) -> str:
    return f"{2 + point[1] % 2:02x}{point[0]:064x}"


def read(text: str) -> Point:
    tag, x = divmod(int(text, 16), 2**256)
    y = pow(x**3 + 7, (FIELD + 1) // 4, FIELD)
    if (y * y - x**3 - 7) % FIELD:
        raise Abort("a point is not on the curve")
    return x % FIELD, y if y % 2 == tag % 2 else FIELD - y, 1


def digest(*values: Any) -> str:
    return hashlib.sha256(repr(values).encode()).hexdigest()


class Signer(Party):
    def exchange(self, tag: str, peers: list[int], message: Callable[[int], Any], parse: Callable[[Any], T]) -> dict[int, T]:
        """Sends each peer its message, and returns theirs and, under its own number, what it would send itself."""
        for peer in peers:
            self.send(peer, tag, json.dumps(message(peer)).encode())
        parsed = {self.number: parse(message(self.number))}
        for peer, payload in first_from(peers, self.round()).items():
            try:
                parsed[peer] = parse(json.loads(payload))
            except (ValueError, TypeError, KeyError):
                raise Abort("a message is malformed", peer) from None
        return dict(sorted(parsed.items()))

    def generate_key(self) -> bytes:
        """Feldman dealings, committed to beforehand, and a comparison of all commitments."""
        coefficients = [self.rng.randrange(1, ORDER) for _ in range(self.threshold)]
        self.declare_secret("constant", word(coefficients[0]))
        own = [times(coefficient, GENERATOR) for coefficient in coefficients]

        def deal(peer: int) -> dict[str, Any]:
            share = sum(coefficient * peer**power for power, coefficient in enumerate(coefficients))
            return {"share": word(share % ORDER).hex(), "polynomial": [write(point) for point in own]}

        def parse(dealing: Any) -> tuple[int, list[Point]]:
            return int(dealing["share"], 16), [read(point) for point in dealing["polynomial"]]

        commitment = {"commitment": digest(self.sid, self.number, own)}
        commitments = self.exchange("commitment", self.peers, lambda _: commitment, lambda body: body["commitment"])
        self.share, self.key = 0, IDENTITY
        for dealer, (share, polynomial) in self.exchange("dealing", self.peers, deal, parse).items():
            if len(polynomial) != self.threshold:
                raise Abort("a polynomial has the wrong degree", dealer)
            if digest(self.sid, dealer, polynomial) != commitments[dealer]:
                raise Abort("a polynomial is not the one committed to", dealer)
            expected = reduce(lambda higher, point: add(times(self.number, higher), point), reversed(polynomial))
            if times(share, GENERATOR) != expected:
                raise Abort("a share is not on its polynomial", dealer)
            self.share, self.key = (self.share + share) % ORDER, add(self.key, polynomial[0])

        seen = {"echo": digest(commitments)}
        echoes = self.exchange("echo", self.peers, lambda _: seen, lambda body: body)
        if any(echo != seen for echo in echoes.values()):
            # The peer may have been lied to, so it is not blamed.
            raise Abort("the parties have different commitments")
        self.declare_secret("share", word(self.share))
        return word(self.key[0])

    def sign(self, request: Request) -> bytes:
        peers = [signer for signer in request.signers if signer != self.number]
        hiding, binding = self.rng.randrange(1, ORDER), self.rng.randrange(1, ORDER)
        own = {"hiding": write(times(hiding, GENERATOR)), "binding": write(times(binding, GENERATOR))}
        nonces = self.exchange("nonces", peers, lambda _: own, lambda body: (read(body["hiding"]), read(body["binding"])))
        factors = {signer: int(digest(signer, request.message, nonces), 16) for signer in nonces}
        nonce = reduce(add, (add(first, times(factors[signer], second)) for signer, (first, second) in nonces.items()))

        tag = hashlib.sha256(b"BIP0340/challenge").digest()
        challenge = int(hashlib.sha256(2 * tag + word(nonce[0]) + word(self.key[0]) + request.message).hexdigest(), 16)
        # BIP 340 takes each point to have an even y.
        nonce_sign, key_sign = (-1) ** (nonce[1] % 2), (-1) ** (self.key[1] % 2)
        weight = reduce(lambda product, peer: product * peer * pow(peer - self.number, -1, ORDER), peers, 1)
        part = nonce_sign * (hiding + factors[self.number] * binding) + key_sign * challenge * weight * self.share
        response = {"response": word(part % ORDER).hex()}
        parts = self.exchange("response", peers, lambda _: response, lambda body: int(body["response"], 16))

        total = sum(parts.values()) % ORDER
        if times(total, GENERATOR) != add(times(nonce_sign, nonce), times(key_sign * challenge, self.key)):
            raise Abort("the signature does not verify")
        return word(nonce[0]) + word(total)


if __name__ == "__main__":
    party = Signer(signature="bip340", encoding="json", reasons=REASONS, claims=["bias", "binding"])
    party.serve(party.generate_key, party.sign)
