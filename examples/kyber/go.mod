module tbbs/examples/kyber

go 1.23

require (
	github.com/drand/kyber v1.3.1
	github.com/drand/kyber-bls12381 v0.3.1
)

require (
	github.com/kilic/bls12-381 v0.1.0 // indirect
	golang.org/x/crypto v0.21.0 // indirect
	golang.org/x/sys v0.18.0 // indirect
)
