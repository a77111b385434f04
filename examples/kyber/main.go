// Kyber is the Pedersen DKG of drand/kyber, with threshold BLS signatures, as a black box.
//
//	go build
//	tbbs run --black-box ./kyber
package main

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/json"
	mathrand "math/rand/v2"
	"slices"

	"github.com/drand/kyber"
	bls12381 "github.com/drand/kyber-bls12381"
	"github.com/drand/kyber/share"
	"github.com/drand/kyber/share/dkg"
	"github.com/drand/kyber/sign/schnorr"
	"github.com/drand/kyber/sign/tbls"
)

var (
	pairing = bls12381.NewBLS12381Suite()
	group   = pairing.G1().(dkg.Suite)
	scheme  = tbls.NewThresholdSchemeOnG2(pairing)
)

func main() {
	me := hear[party]()
	// Config.Reader seeds only the constant term. The other coefficients and ECIES read from here.
	rand.Reader = mathrand.NewChaCha8([32]byte(me.Seed))
	say("ready", keys{"version": 2, "signature": "bls12-381", "encoding": "json"})

	var key *dkg.DistKeyShare
	for {
		switch request := next(); request.Type {
		case "keygen":
			if end := me.generateKey(); end.Error != nil {
				say("abort", keys{"reason": end.Error.Error()})
			} else {
				key = end.Result.Key
				say("secret", keys{"name": "share", "bytes": encode(key.Share.V)})
				say("key", keys{"public_key": encode(key.Public())})
			}
		case "sign":
			if signature, err := me.sign(key, request); err != nil {
				say("abort", keys{"ssid": request.Ssid, "reason": err.Error()})
			} else {
				say("signature", keys{"ssid": request.Ssid, "signature": hexBytes(signature)})
			}
		}
	}
}

// index is kyber's name for a party, which counts from 0.
func index(number int) dkg.Index {
	return dkg.Index(number - 1)
}

// longTermKey stands in for a PKI: every copy derives all keys from the parties' numbers. So these
// keys are no secret, and a real attacker could read the shares that are encrypted to them.
func longTermKey(number int) kyber.Scalar {
	return group.Scalar().Pick(group.XOF([]byte{byte(number >> 8), byte(number)}))
}

func (me party) config() *dkg.Config {
	var nodes []dkg.Node
	for number := 1; number <= me.Parties; number++ {
		public := group.Point().Mul(longTermKey(number), nil)
		nodes = append(nodes, dkg.Node{Index: index(number), Public: public})
	}
	nonce := sha256.Sum256(me.Sid)
	return &dkg.Config{
		Suite:     group,
		Longterm:  longTermKey(me.Number),
		NewNodes:  nodes,
		Threshold: me.Threshold,
		Nonce:     nonce[:],
		Auth:      schnorr.NewScheme(group),
	}
}

// generateKey runs kyber's own protocol loop, with one round for each of its phases.
func (me party) generateKey() dkg.OptionResult {
	// A corrupt party can sign whatever it likes, but tbbs cannot sign what it has changed. So the
	// board authenticates packets by their channel, and changes get as far as the DKG's checks.
	const skipSignatures = true
	board := newBoard()
	protocol := must(dkg.NewProtocol(me.config(), board, board, skipSignatures))

	for phase := dkg.DealPhase; ; phase++ {
		board.phases <- phase
		select {
		case end := <-protocol.WaitEnd():
			return end
		// The protocol ignores InitPhase, and takes it only once it has sent this phase's packets.
		case board.phases <- dkg.InitPhase:
		}
		for _, message := range round() {
			board.deliver(message)
		}
	}
}

// sign has every signer recover the signature. Recover verifies the parts, and skips bad ones.
func (me party) sign(key *dkg.DistKeyShare, request line) ([]byte, error) {
	type part struct {
		Partial hexBytes `json:"partial"`
	}
	own := must(scheme.Sign(key.Share, request.Bytes))
	for _, signer := range request.Signers {
		if signer != me.Number {
			send(signer, "partial", part{own})
		}
	}
	partials := [][]byte{own}
	for _, message := range round() {
		var theirs part
		if slices.Contains(request.Signers, message.From) && json.Unmarshal(message.Bytes, &theirs) == nil {
			partials = append(partials, theirs.Partial)
		}
	}
	polynomial := share.NewPubPoly(group, nil, key.Commits)
	return scheme.Recover(polynomial, request.Bytes, partials, me.Threshold, me.Parties)
}
