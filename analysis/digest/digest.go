// Package digest builds the 128-bit hashes that key every cache.
//
// Two things with the same hash are taken to be the same. Hashes are never
// stored on disk.
package digest

import (
	"cmp"
	"math/bits"

	"github.com/zeebo/xxh3"
)

// Hash is a digest of everything mixed into it, in order. The zero value is
// the digest of nothing.
type Hash struct{ hi, lo uint64 }

// Of returns the hash of a text.
func Of(text string) Hash {
	sum := xxh3.HashString128(text)
	return Hash{hi: sum.Hi, lo: sum.Lo}
}

// Mix returns h extended by another hash.
func (h Hash) Mix(other Hash) Hash {
	// Two Feistel rounds on each side keep the step a bijection of either input.
	h = h.scramble()
	return Hash{hi: h.hi ^ other.hi, lo: h.lo + other.lo}.scramble()
}

// Text returns h extended by a text.
func (h Hash) Text(text string) Hash { return h.Mix(Of(text)) }

// Int returns h extended by a number.
func (h Hash) Int(n int) Hash { return h.Mix(Hash{hi: 1, lo: uint64(n)}) }

// Bool returns h extended by a flag.
func (h Hash) Bool(flag bool) Hash {
	if flag {
		return h.Int(1)
	}
	return h.Int(0)
}

// Flags returns h extended by up to 64 flags, in one step.
func (h Hash) Flags(flags ...bool) Hash {
	packed := 0
	for _, flag := range flags {
		packed <<= 1
		if flag {
			packed |= 1
		}
	}
	return h.Int(packed)
}

// Compare orders hashes, so that some can be mixed whatever order they came in.
func (h Hash) Compare(other Hash) int {
	return cmp.Or(cmp.Compare(h.hi, other.hi), cmp.Compare(h.lo, other.lo))
}

// Short returns 64 of the bits.
func (h Hash) Short() uint64 { return h.lo }

// scramble spreads each bit over the whole hash. The constants are arbitrary, with about half of their bits set.
func (h Hash) scramble() Hash {
	h.hi ^= fold(h.lo^0xa0761d6478bd642f, 0xe7037ed1a0b428db)
	h.lo ^= fold(h.hi^0x8ebc6af09c88c6e3, 0x589965cc75374cc3)
	return h
}

// fold multiplies a by b, and mixes the two halves of the product.
func fold(a, b uint64) uint64 {
	hi, lo := bits.Mul64(a, b)
	return hi ^ lo
}
