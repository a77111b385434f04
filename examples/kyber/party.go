package main

// The black-box protocol of tbbs as blocking calls.

import (
	"encoding/hex"
	"encoding/json"
	"io"
	"os"
)

// hexBytes are bytes that JSON shows in hex.
type hexBytes []byte

func (b hexBytes) MarshalText() ([]byte, error) {
	return hex.AppendEncode(nil, b), nil
}

func (b *hexBytes) UnmarshalText(text []byte) (err error) {
	*b, err = hex.AppendDecode(nil, text)
	return err
}

// A party is what `init` tells the program.
type party struct {
	Number             int `json:"party"`
	Parties, Threshold int
	Sid, Seed          hexBytes
}

// A line is a request, a message or a tick from the harness.
type line struct {
	Type      string
	Bytes     hexBytes
	From      int
	Broadcast bool
	Ssid      uint64
	Signers   []int
}

// keys are those of a line to the harness, other than its type.
type keys map[string]any

var input, output = json.NewDecoder(os.Stdin), json.NewEncoder(os.Stdout)

// must is for errors that no peer can cause.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// hear ends the program with its input.
func hear[T any]() T {
	var heard T
	err := input.Decode(&heard)
	if err == io.EOF {
		os.Exit(0)
	}
	return must(heard, err)
}

func say(kind string, said keys) {
	said["type"] = kind
	if err := output.Encode(said); err != nil {
		panic(err)
	}
}

// next ends the current answer, and takes the next line.
func next() line {
	say("done", keys{})
	return hear[line]()
}

// send writes a message as JSON. The recipient is a peer's number, or "all" for a broadcast.
func send(to any, tag string, message any) {
	say("send", keys{"to": to, "tag": tag, "bytes": hexBytes(must(json.Marshal(message)))})
}

// round waits for the end of the round, and returns all its messages. Further requests are declined.
func round() (messages []line) {
	for heard := next(); heard.Type != "tick"; heard = next() {
		if heard.Type == "receive" {
			messages = append(messages, heard)
		} else {
			say("ignored", keys{})
		}
	}
	return messages
}
