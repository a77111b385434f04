"""Pedersen's DKG with complaints, a refresh, and Schnorr signatures from presignatures.

Its group is small, so that tests are quick. Each argument plants a fault.
"""

import contextlib
import hashlib
import json
import math
import os
import pickle
import subprocess
import sys
import time

from tbbs_party import Abort, Party, first_from

FAULTS = sys.argv[1:]
ORDER = 2**256 - 0x14551231950B75FC4402DA1732FC9BEBF
MODULUS = 316 * ORDER + 1
GENERATOR = pow(2, 316, MODULUS)


def power(exponent):
    return pow(GENERATOR, exponent % ORDER, MODULUS)


def challenge(*values):
    return int(hashlib.sha256(repr(values).encode()).hexdigest(), 16)


def as_bytes(number, length=40):
    return number.to_bytes(length, "big")


def at(party, points):
    return math.prod(pow(point, party**index, MODULUS) for index, point in enumerate(points)) % MODULUS


def verify(key, message, signature):
    key, nonce, response = (int.from_bytes(part, "big") for part in (key, signature[:40], signature[40:]))
    return power(response) == nonce * pow(key, challenge(key, nonce, message), MODULUS) % MODULUS


def parsed(payloads, parse):
    try:
        return {sender: parse(json.loads(payload)) for sender, payload in payloads.items()}
    except (ValueError, TypeError, KeyError, AttributeError):
        raise Abort("malformed") from None


def element(value):
    if pow(value, ORDER, MODULUS) != 1:
        raise Abort("outside the group")
    return value


class Toy(Party):
    has_failed = False

    def save(self):
        with open(f"{self.state_dir}/state", "wb") as file:
            pickle.dump((self.share, self.key, self.presignatures), file)

    def load(self):
        with contextlib.suppress(FileNotFoundError), open(f"{self.state_dir}/state", "rb") as file:
            self.share, self.key, self.presignatures = pickle.load(file)

    def announce(self, tag, body):
        self.broadcast(tag, json.dumps(body).encode())

    def deal(self, constant):
        """All honest parties finish or none does, since only broadcasts decide that."""
        coefficients = [constant] + [self.rng.randrange(ORDER) for _ in range(self.threshold - 1)]
        if "flat" in FAULTS:
            coefficients[1] = 2 * constant

        def share(party):
            return sum(c * party**index for index, c in enumerate(coefficients)) % ORDER

        own = [power(c) for c in coefficients]
        self.announce("polynomial", {"points": own})
        for peer in self.peers:
            self.send(peer, "share", json.dumps({"share": share(peer)}).encode())
        messages = self.round()
        polynomials = parsed(first_from(self.peers, messages, True), lambda body: [element(p) for p in body["points"]])
        polynomials[self.number] = own
        if "any-degree" not in FAULTS and any(len(points) != self.threshold for points in polynomials.values()):
            raise Abort("wrong degree")

        shares = {self.number: share(self.number)}
        for dealer in self.peers:
            try:
                value = parsed(first_from([dealer], messages), lambda body: int(body["share"]))[dealer]
            except Abort:
                continue
            if power(value) == at(self.number, polynomials[dealer]):
                shares[dealer] = value
        accused = [dealer for dealer in self.peers if dealer not in shares]
        if accused:
            self.announce("complaint", {"against": accused})
        complaints = {self.number: accused}
        complaints |= parsed({m.sender: m.payload for m in self.round() if m.is_broadcast}, lambda body: list(body["against"]))
        if "trusting" in FAULTS and not accused and any(complaints.values()):
            raise Abort("accused", next(filter(None, complaints.values()))[0])

        owed = {str(party): share(party) for party, against in complaints.items() if self.number in against}
        if owed:
            self.announce("answer", {"shares": owed})
        answers = {m.sender: m.payload for m in self.round() if m.is_broadcast}
        answers = parsed(answers, lambda body: {party: int(value) for party, value in body["shares"].items()})
        for party, against in complaints.items():
            for dealer in (dealer for dealer in self.peers if dealer in against):
                value = answers.get(dealer, {}).get(str(party), 0)
                if "any-answer" not in FAULTS and power(value) != at(party, polynomials[dealer]):
                    raise Abort("a complaint stands")
                if party == self.number:
                    shares[dealer] = value
        return sum(shares.values()) % ORDER, math.prod(points[0] for points in polynomials.values() if points) % MODULUS

    def keygen(self):
        constant = int.from_bytes(os.urandom(31), "big") if "unseeded" in FAULTS else self.rng.randrange(ORDER)
        self.share, self.key = self.deal(constant)
        self.declare_secret("constant", as_bytes(constant, 32))
        self.presignatures = {}
        self.save()
        return as_bytes(self.key)

    def refresh(self):
        shift, factor = self.deal(0)
        if factor != 1 and "any-refresh" not in FAULTS:
            raise Abort("the refresh moves the key")
        self.share, self.key = (self.share + shift) % ORDER, self.key * factor % MODULUS
        self.save()
        return as_bytes(self.key)

    def exchange(self, request, tag, value, parse):
        peers = [signer for signer in request.signers if signer != self.number]
        for peer in peers:
            self.send(peer, tag, json.dumps({tag: value}).encode())
        messages = self.round()
        if "hang" in FAULTS and not messages:
            time.sleep(60)
        return [value, *parsed(first_from(peers, messages), lambda body: parse(body[tag])).values()]

    def presign(self, request):
        secret = challenge(self.share) if "fixed-nonce" in FAULTS and self.number == 1 else self.rng.randrange(ORDER)
        nonce = math.prod(self.exchange(request, "nonce", power(secret), element)) % MODULUS
        self.presignatures[request.ssid] = secret, nonce
        self.save()

    def sign(self, request):
        if request.ssid not in self.presignatures or self.has_failed:
            raise Abort("no presignature")
        take = self.presignatures.get if "keeps" in FAULTS else self.presignatures.pop
        secret, nonce = take(request.ssid)
        if "forgets" not in FAULTS:
            self.save()
        others = (signer for signer in request.signers if signer != self.number)
        weight = math.prod(other * pow(other - self.number, -1, ORDER) for other in others)
        part = (secret + challenge(self.key, nonce, request.message) * weight * self.share) % ORDER
        self.has_failed = "sulks" in FAULTS
        signature = as_bytes(nonce) + as_bytes(sum(self.exchange(request, "response", part, int)) % ORDER)
        if not verify(as_bytes(self.key), request.message, signature) and "unverified" not in FAULTS:
            self.declare_secret("share", as_bytes(self.share, 32))
            raise Abort(f"invalid with the share {self.share:x}" if "telltale" in FAULTS else "invalid")
        self.has_failed = False
        return signature


if "daemon" in FAULTS:
    daemon = subprocess.Popen(["sleep", "60"], start_new_session=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    with open("daemons", "a") as file:
        print(daemon.pid, file=file)
toy = Toy(
    signature="ed25519" if "mislabelled" in FAULTS else "own",
    encoding="json",
    curve="secp256k1",
    phases=["refresh", "presign", "restart"],
    reasons=["malformed", "wrong degree", "a reason that it never gives"],
    claims=[claim for claim in ["bias", "binding", "tamper-evidence"] if claim in FAULTS],
)
toy.load()
toy.serve(toy.keygen, toy.sign, toy.refresh, toy.presign, verify)
