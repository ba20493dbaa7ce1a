package jsonata

import (
	"crypto/md5"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/hex"
	"fmt"
	"hash"
	"math"
	"slices"

	"stepback/history/payload"
)

// floored reads an argument that must be an integer, rounding down as AWS does.
func (ev *evaluator) floored(args arguments, i int) float64 {
	f, _ := ev.float(args.at(i))
	return math.Floor(f)
}

func (ev *evaluator) partition(args arguments) value {
	size := toInt(ev.floored(args, 1))
	if size < 1 {
		ev.fail(codeArgument, "the chunk size of $partition must be at least 1, but is %s", describe(args[1]))
	}
	var chunks []value
	for chunk := range slices.Chunk(args.items(0), size) {
		ev.spend(containerSteps)
		chunks = append(chunks, arrayOf(chunk))
	}
	if chunks == nil {
		return nil
	}
	return arrayOf(chunks)
}

func (ev *evaluator) numberRange(args arguments) value {
	if !args.has(1) {
		return nil
	}
	stride := 1.0
	if args.has(2) {
		stride = ev.floored(args, 2)
	}
	if stride == 0 {
		ev.fail(codeArgument, "the step of $range cannot round down to 0, as %s does", describe(args[2]))
	}
	return ev.progression(ev.floored(args, 0), ev.floored(args, 1), stride)
}

func (ev *evaluator) hash(args arguments) value {
	var digest hash.Hash
	switch args.text(1) {
	case "MD5":
		digest = md5.New()
	case "SHA-1":
		digest = sha1.New()
	case "SHA-256":
		digest = sha256.New()
	case "SHA-384":
		digest = sha512.New384()
	case "SHA-512":
		digest = sha512.New()
	default:
		ev.fail(codeArgument, "the algorithm of $hash must be MD5, SHA-1, SHA-256, SHA-384 or SHA-512, but is %s", describe(args[1]))
	}
	ev.spend(2 * containerSteps)
	digest.Write([]byte(ev.scan(args.text(0))))
	return payload.String(hex.EncodeToString(digest.Sum(nil)))
}

func (ev *evaluator) parseJSON(args arguments) value {
	ev.spend(containerSteps + len(args.text(0)))
	v, err := payload.Parse(args.text(0))
	if err != nil {
		ev.fail(codeArgument, "$parse needs JSON, but got %s: %v", describe(args[0]), err)
	}
	return v
}

// Uint64 makes the evaluator a rand.Source.
func (ev *evaluator) Uint64() uint64 {
	if ev.env.Random == nil {
		ev.fail(codeUnsupported, "there is no source of random numbers here")
	}
	return ev.env.Random()
}

func (ev *evaluator) random(args arguments) value {
	if !args.has(0) {
		return numberOf(float64(ev.Uint64()>>11) / (1 << 53))
	}
	switch seed := ev.floored(args, 0); { // saturating, as Java's cast to long is
	case seed >= math.MaxInt64:
		return numberOf(javaRandom(math.MaxInt64))
	default:
		return numberOf(javaRandom(int64(max(seed, math.MinInt64))))
	}
}

// javaRandom is the first double of java.util.Random, whose generator the Java specification fixes.
func javaRandom(seed int64) float64 {
	const multiplier, increment, stateBits = 0x5DEECE66D, 0xB, 48
	state := uint64(seed) ^ multiplier
	next := func(bits int) uint64 {
		state = (state*multiplier + increment) & (1<<stateBits - 1)
		return state >> (stateBits - bits)
	}
	high := next(26)
	return float64(high<<27+next(27)) / (1 << 53)
}

func (ev *evaluator) uuid(arguments) value {
	ev.spend(2 * containerSteps)
	high, low := ev.Uint64(), ev.Uint64()
	const version, variant = 0x4000, 0x8000
	return payload.String(fmt.Sprintf("%08x-%04x-%04x-%04x-%012x",
		high>>32, high>>16&0xFFFF, high&0x0FFF|version, low>>48&0x3FFF|variant, low&(1<<48-1)))
}
