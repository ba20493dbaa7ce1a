// Package awsfunc holds what AWS's intrinsic functions and its JSONata functions have in common.
package awsfunc

import (
	"crypto/md5"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/hex"
	"fmt"
	"hash"
	"unicode/utf16"
)

// Algorithms lists, for messages, the names that Hash knows.
const Algorithms = "MD5, SHA-1, SHA-256, SHA-384 or SHA-512"

// Hash is the digest of data in lower-case hex. It reports whether the algorithm is known.
func Hash(data, algorithm string) (string, bool) {
	digests := map[string]func() hash.Hash{"MD5": md5.New, "SHA-1": sha1.New, "SHA-256": sha256.New, "SHA-384": sha512.New384, "SHA-512": sha512.New}
	newDigest, known := digests[algorithm]
	if !known {
		return "", false
	}
	digest := newDigest()
	digest.Write([]byte(data))
	return hex.EncodeToString(digest.Sum(nil)), true
}

// UTF16Length is the length of a text as Java and JavaScript count it.
func UTF16Length(text string) (length int) {
	for _, r := range text {
		length += utf16.RuneLen(r)
	}
	return length
}

// UUID makes a version 4 UUID from two draws.
func UUID(random func() uint64) string {
	high := random()&^0xf000 | 0x4000
	low := random()&^(3<<62) | 1<<63
	return fmt.Sprintf("%08x-%04x-%04x-%04x-%012x", high>>32, high>>16&0xffff, high&0xffff, low>>48, low&(1<<48-1))
}

// javaRandom is the state of a java.util.Random.
type javaRandom uint64

const javaMultiplier = 0x5DEECE66D

func newJavaRandom(seed int64) javaRandom { return javaRandom(seed) ^ javaMultiplier }

func (r *javaRandom) next(bits int) int64 {
	*r = (*r*javaMultiplier + 0xB) & (1<<48 - 1)
	return int64(*r >> (48 - bits))
}

// Seeded is Java's Random(seed).nextDouble(), from 0 up to but not including 1.
func Seeded(seed int64) float64 {
	r := newJavaRandom(seed)
	return float64(r.next(26)<<27+r.next(27)) / (1 << 53)
}

// SeededInt is Java's Random(seed).nextInt(bound), for a bound from 1 to 2³¹-1.
func SeededInt(seed int64, bound int) int {
	r, n := newJavaRandom(seed), int64(bound)
	if n&(n-1) == 0 {
		return int(n * r.next(31) >> 31)
	}
	for { // a draw from the last, incomplete run of n numbers would favour the low ones
		if draw := r.next(31); draw-draw%n+n <= 1<<31 {
			return int(draw % n)
		}
	}
}
