#!/usr/bin/env python3
"""A DKG on secp256k1 as a black box: tbbs run --black-box 'python3 examples/python_dkg.py'.

To test your own, keep `Harness` and `main`, and replace `generate_key`.
"""

import hashlib
import json
import random
import sys
from typing import Any


class Abort(Exception):
    def __init__(self, reason: str, culprit: int | None = None) -> None:
        self.line = {"type": "abort", "reason": reason, "culprit": culprit}


class Harness:
    """The black-box protocol as blocking calls."""

    def __init__(self) -> None:
        init = json.loads(input())
        self.party: int = init["party"]
        self.threshold: int = init["threshold"]
        self.peers = [peer for peer in range(1, init["parties"] + 1) if peer != self.party]
        self.sid = bytes.fromhex(init["sid"])
        self.rng = random.Random(init["seed"])
        self.say({"type": "ready", "version": 2, "signs": False})

    def say(self, line: dict[str, Any]) -> None:
        print(json.dumps(line), flush=True)

    def next(self) -> Any:
        """Ends the current answer, and takes the next line."""
        self.say({"type": "done"})
        return json.loads(sys.stdin.readline() or sys.exit())

    def exchange(self, tag: str, messages: dict[int, bytes]) -> dict[int, bytes]:
        """Sends each peer its message, and returns each peer's first of the round."""
        for peer, message in messages.items():
            self.say({"type": "send", "to": peer, "tag": tag, "bytes": message.hex()})
        inbox: dict[int, bytes] = {}
        while (line := self.next())["type"] != "tick":
            inbox.setdefault(line["from"], bytes.fromhex(line["bytes"]))
        if len(inbox) < len(self.peers):
            # A silent peer may be honest, and have aborted first.
            raise Abort(f"no {tag} from some peer")
        return inbox


FIELD = 2**256 - 2**32 - 977
ORDER = 2**256 - 0x14551231950B75FC4402DA1732FC9BEBF
Point = tuple[int, int] | None
GENERATOR: Point = (
    0x79BE667EF9DCBBAC55A06295CE870B07029BFCDB2DCE28D959F2815B16F81798,
    0x483ADA7726A3C4655DA4FBFC0E1108A8FD17B448A68554199C47D08FFB10D4B8,
)


def add(p: Point, q: Point) -> Point:
    if p is None or q is None:
        return p or q
    if p != q and p[0] == q[0]:
        return None
    rise, run = (3 * p[0] ** 2, 2 * p[1]) if p == q else (q[1] - p[1], q[0] - p[0])
    slope = rise * pow(run, -1, FIELD)
    x = (slope * slope - p[0] - q[0]) % FIELD
    return x, (slope * (p[0] - x) - p[1]) % FIELD


def times(scalar: int, point: Point) -> Point:
    result: Point = None
    for bit in bin(scalar)[2:]:
        result = add(add(result, result), point if bit == "1" else None)
    return result


def encode(*numbers: int) -> bytes:
    return b"".join(number.to_bytes(32, "big") for number in numbers)


def open_dealing(message: bytes, dealer: int, harness: Harness) -> Point:
    """Checks the share against the dealer's polynomial, and returns the polynomial's constant."""
    if len(message) != 32 + 64 * harness.threshold:
        raise Abort("a dealing has the wrong length", dealer)
    share, *numbers = (int.from_bytes(message[at : at + 32], "big") for at in range(0, len(message), 32))
    points = list(zip(numbers[::2], numbers[1::2]))
    if any(max(x, y) >= FIELD or (y * y - x**3 - 7) % FIELD for x, y in points):
        raise Abort("a point is not on the curve", dealer)
    expected: Point = None
    for point in reversed(points):
        expected = add(times(harness.party, expected), point)
    if times(share, GENERATOR) != expected:
        raise Abort("a share is not on its polynomial", dealer)
    return points[0]


def generate_key(harness: Harness) -> bytes:
    """Feldman dealings, committed to beforehand, and a comparison of all commitments."""

    def commit(dealer: int, polynomial: bytes) -> bytes:
        return hashlib.sha256(harness.sid + encode(dealer) + polynomial).digest()

    def share(peer: int) -> int:
        return int(sum(c * peer**power for power, c in enumerate(coefficients))) % ORDER

    coefficients = [harness.rng.randrange(1, ORDER) for _ in range(harness.threshold)]
    points = [times(coefficient, GENERATOR) for coefficient in coefficients]
    polynomial = b"".join(encode(*point) for point in points if point)
    own = commit(harness.party, polynomial)
    commitments = harness.exchange("commitment", dict.fromkeys(harness.peers, own))

    key = points[0]
    dealings = harness.exchange("dealing", {peer: encode(share(peer)) + polynomial for peer in harness.peers})
    for dealer, dealing in dealings.items():
        if commit(dealer, dealing[32:]) != commitments[dealer]:
            raise Abort("a dealing is not the one committed to", dealer)
        key = add(key, open_dealing(dealing, dealer, harness))

    seen = b"".join(commitment for _, commitment in sorted({**commitments, harness.party: own}.items()))
    echoes = harness.exchange("echo", dict.fromkeys(harness.peers, seen))
    if key is None or any(echo != seen for echo in echoes.values()):
        # The peer may have been lied to.
        raise Abort("the parties have different commitments")
    return encode(*key)


def main() -> None:
    harness = Harness()
    harness.next()
    try:
        harness.say({"type": "key", "public_key": generate_key(harness).hex()})
    except Abort as abort:
        harness.say(abort.line)
    while True:
        harness.next()


if __name__ == "__main__":
    main()
