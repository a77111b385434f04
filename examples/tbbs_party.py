"""The black-box protocol of tbbs as blocking calls, so that a party reads like its protocol.

Copy this file beside your adapter. python_dkg.py shows how to use it.
"""

import json
import random
import sys
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple, NoReturn


class Abort(Exception):
    """Ends the current phase. Name a culprit only if you have seen that party cheat."""

    def __init__(self, reason: str, culprit: int | None = None) -> None:
        self.reason, self.culprit = reason, culprit


class Received(NamedTuple):
    sender: int
    payload: bytes
    is_broadcast: bool


class Request(NamedTuple):
    ssid: int
    signers: list[int]
    message: bytes
    """Empty for `presign`."""


class Party:
    def __init__(self, **ready: Any) -> None:
        """`ready` has the further keys of that line, such as `signature="bip340"`."""
        init = json.loads(input())
        self.number: int = init["party"]
        self.threshold: int = init["threshold"]
        self.peers = [peer for peer in range(1, init["parties"] + 1) if peer != self.number]
        self.sid = bytes.fromhex(init["sid"])
        self.state_dir: str = init["state_dir"]
        self.rng = random.Random(init["seed"])
        self._say("ready", version=2, **ready)

    def send(self, to: int, tag: str, payload: bytes) -> None:
        self._say("send", to=to, tag=tag, bytes=payload.hex())

    def broadcast(self, tag: str, payload: bytes) -> None:
        self._say("send", to="all", tag=tag, bytes=payload.hex())

    def declare_secret(self, name: str, value: bytes) -> None:
        self._say("secret", name=name, bytes=value.hex())

    def round(self) -> list[Received]:
        """Waits for the end of the round, and returns all its messages. Further requests are declined."""
        messages = []
        while (line := self._next())["type"] != "tick":
            if line["type"] == "receive":
                messages.append(Received(line["from"], bytes.fromhex(line["bytes"]), line.get("broadcast", False)))
            else:
                self._say("ignored")
        return messages

    def serve(
        self,
        keygen: Callable[[], bytes],
        sign: Callable[[Request], bytes] | None = None,
        refresh: Callable[[], bytes] | None = None,
        presign: Callable[[Request], None] | None = None,
        verify: Callable[[bytes, bytes, bytes], bool] | None = None,
    ) -> NoReturn:
        """`keygen` and `refresh` return the public key. `verify` takes a key, a message and a signature."""
        while True:
            line = self._next()
            ssid = line.get("ssid")
            request = Request(ssid, line.get("signers", []), bytes.fromhex(line.get("bytes", "")))
            try:
                match line["type"]:
                    case "keygen":
                        self._say("key", public_key=keygen().hex())
                    case "refresh" if refresh:
                        self._say("key", public_key=refresh().hex())
                    case "presign" if presign:
                        presign(request)
                        self._say("presignature", ssid=ssid)
                    case "sign" if sign:
                        self._say("signature", ssid=ssid, signature=sign(request).hex())
                    case "verify" if verify:
                        key, signature = bytes.fromhex(line["public_key"]), bytes.fromhex(line["signature"])
                        self._say("verdict", valid=verify(key, request.message, signature))
            except Abort as abort:
                self._say("abort", ssid=ssid, reason=abort.reason, culprit=abort.culprit)

    def _say(self, kind: str, **keys: Any) -> None:
        print(json.dumps({"type": kind, **keys}), flush=kind == "done")

    def _next(self) -> Any:
        """Ends the current answer, and takes the next line. The program ends with its input."""
        self._say("done")
        return json.loads(sys.stdin.readline() or sys.exit())


def first_from(senders: Iterable[int], messages: list[Received], broadcast: bool = False) -> dict[int, bytes]:
    """Each sender's first message on one channel. A silent sender may be honest, so it is not blamed."""
    firsts = {sender: payload for sender, payload, channel in reversed(messages) if channel == broadcast}
    try:
        return {sender: firsts[sender] for sender in senders}
    except KeyError:
        raise Abort("a message is missing") from None
