package jsonata

import (
	"math"
	"slices"

	"stepback/history/payload"
	"stepback/runtime/internal/awsfunc"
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
	ev.spend(2 * containerSteps)
	digest, known := awsfunc.Hash(ev.scan(args.text(0)), args.text(1))
	if !known {
		ev.fail(codeArgument, "the algorithm of $hash must be %s, but is %s", awsfunc.Algorithms, describe(args[1]))
	}
	return payload.String(digest)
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
		return numberOf(awsfunc.Seeded(math.MaxInt64))
	default:
		return numberOf(awsfunc.Seeded(int64(max(seed, math.MinInt64))))
	}
}

func (ev *evaluator) uuid(arguments) value {
	ev.spend(2 * containerSteps)
	return payload.String(awsfunc.UUID(ev.Uint64))
}
