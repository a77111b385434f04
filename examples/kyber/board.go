package main

import (
	"encoding/json"

	"github.com/drand/kyber"
	"github.com/drand/kyber/share/dkg"
)

// A board is kyber's Board and Phaser on the harness's broadcast channel. Its channels have no
// buffers, so the protocol takes packets and phases in the order in which they are given.
type board struct {
	phases         chan dkg.Phase
	deals          chan dkg.DealBundle
	responses      chan dkg.ResponseBundle
	justifications chan dkg.JustificationBundle
}

func newBoard() board {
	return board{
		phases:         make(chan dkg.Phase),
		deals:          make(chan dkg.DealBundle),
		responses:      make(chan dkg.ResponseBundle),
		justifications: make(chan dkg.JustificationBundle),
	}
}

func (b board) NextPhase() chan dkg.Phase                             { return b.phases }
func (b board) IncomingDeal() <-chan dkg.DealBundle                   { return b.deals }
func (b board) IncomingResponse() <-chan dkg.ResponseBundle           { return b.responses }
func (b board) IncomingJustification() <-chan dkg.JustificationBundle { return b.justifications }

// A packet is any of kyber's three bundles, for which it has no encoding of its own.
type packet struct {
	Kind      string     `json:"kind"`
	Author    dkg.Index  `json:"author"`
	Shares    []dealt    `json:"shares,omitempty"`
	Public    []hexBytes `json:"public,omitempty"`
	Session   hexBytes   `json:"session"`
	Responses []response `json:"responses,omitempty"`
}

// dealt is a share, which is encrypted in a deal and open in a justification.
type dealt struct {
	Holder dkg.Index `json:"holder"`
	Share  hexBytes  `json:"share"`
}

type response struct {
	DealerIndex dkg.Index `json:"dealer"`
	Status      bool      `json:"status"`
}

func encode(value kyber.Marshaling) hexBytes {
	return must(value.MarshalBinary())
}

func (board) PushDeals(bundle *dkg.DealBundle) {
	p := packet{Kind: "deals", Author: bundle.DealerIndex, Session: bundle.SessionID}
	for _, point := range bundle.Public {
		p.Public = append(p.Public, encode(point))
	}
	for _, deal := range bundle.Deals {
		p.Shares = append(p.Shares, dealt{deal.ShareIndex, deal.EncryptedShare})
	}
	send("all", p.Kind, p)
}

func (board) PushResponses(bundle *dkg.ResponseBundle) {
	p := packet{Kind: "responses", Author: bundle.ShareIndex, Session: bundle.SessionID}
	for _, r := range bundle.Responses {
		p.Responses = append(p.Responses, response(r))
	}
	send("all", p.Kind, p)
}

func (board) PushJustifications(bundle *dkg.JustificationBundle) {
	p := packet{Kind: "justifications", Author: bundle.DealerIndex, Session: bundle.SessionID}
	for _, opened := range bundle.Justifications {
		p.Shares = append(p.Shares, dealt{opened.ShareIndex, encode(opened.Share)})
	}
	send("all", p.Kind, p)
}

// deliver drops a packet that does not decode or is not its sender's own, as kyber drops one with
// a bad signature. All honest parties see the same broadcast, so they drop the same packets.
func (b board) deliver(message line) {
	var p packet
	if !message.Broadcast || json.Unmarshal(message.Bytes, &p) != nil || p.Author != index(message.From) {
		return
	}
	switch p.Kind {
	case "deals":
		if bundle, err := p.deals(); err == nil {
			b.deals <- bundle
		}
	case "responses":
		b.responses <- p.responses()
	case "justifications":
		if bundle, err := p.justifications(); err == nil {
			b.justifications <- bundle
		}
	}
}

func (p packet) deals() (dkg.DealBundle, error) {
	bundle := dkg.DealBundle{DealerIndex: p.Author, SessionID: p.Session}
	for _, bytes := range p.Public {
		point := group.Point()
		if err := point.UnmarshalBinary(bytes); err != nil {
			return bundle, err
		}
		bundle.Public = append(bundle.Public, point)
	}
	for _, deal := range p.Shares {
		bundle.Deals = append(bundle.Deals, dkg.Deal{ShareIndex: deal.Holder, EncryptedShare: deal.Share})
	}
	return bundle, nil
}

func (p packet) responses() dkg.ResponseBundle {
	bundle := dkg.ResponseBundle{ShareIndex: p.Author, SessionID: p.Session}
	for _, r := range p.Responses {
		bundle.Responses = append(bundle.Responses, dkg.Response(r))
	}
	return bundle
}

func (p packet) justifications() (dkg.JustificationBundle, error) {
	bundle := dkg.JustificationBundle{DealerIndex: p.Author, SessionID: p.Session}
	for _, opened := range p.Shares {
		justification := dkg.Justification{ShareIndex: opened.Holder, Share: group.Scalar()}
		if err := justification.Share.UnmarshalBinary(opened.Share); err != nil {
			return bundle, err
		}
		bundle.Justifications = append(bundle.Justifications, justification)
	}
	return bundle, nil
}
