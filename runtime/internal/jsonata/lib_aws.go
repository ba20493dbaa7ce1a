package jsonata

import (
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"stepback/history/payload"
	"stepback/runtime/internal/awsfunc"
)

// truncated reads an argument that must be an integer, and cuts a fraction off towards zero, as AWS does.
func (lib library) truncated(args arguments, i int) float64 {
	f, _ := lib.float(args.at(i))
	return math.Trunc(f)
}

func (lib library) partition(args arguments) value {
	size := len(args.items(0))
	if args.has(1) {
		size = toInt(lib.truncated(args, 1))
	}
	if size < 0 {
		lib.fail(codeArgument, "the chunk size of $partition cannot be negative, but is %s", describe(args[1]))
	}
	if size == 0 || len(args.items(0)) == 0 {
		return nil
	}
	var chunks []value
	for chunk := range slices.Chunk(args.items(0), size) {
		lib.spend(containerSteps)
		chunks = append(chunks, arrayOf(chunk))
	}
	return arrayOf(chunks)
}

func (lib library) numberRange(args arguments) value {
	stride := lib.truncated(args, 2)
	if !args.has(1) || stride == 0 {
		return nil
	}
	return lib.progression(lib.truncated(args, 0), lib.truncated(args, 1), stride, lib.limits.progression)
}

func (lib library) hash(args arguments) value {
	lib.spend(2 * containerSteps)
	digest, known := awsfunc.Hash(lib.scan(args.text(0)), args.text(1))
	if !known {
		lib.fail(codeArgument, "the algorithm of $hash must be %s, but is %s", awsfunc.Algorithms, describe(args[1]))
	}
	return payload.String(digest)
}

func (lib library) parseJSON(args arguments) value {
	lib.spend(containerSteps + len(args.text(0)))
	v, err := payload.Parse(args.text(0))
	if err == nil {
		err = checkStrictly(args.text(0))
	}
	if err != nil {
		lib.fail(codeArgument, "$parse needs JSON, but got %s: %v", describe(args[0]), err)
	}
	return v
}

// checkStrictly finds what $parse refuses in valid JSON: a repeated key, or a number beyond a double.
func checkStrictly(text string) error {
	decoder := jsontext.NewDecoder(strings.NewReader(text), jsontext.AllowInvalidUTF8(true))
	var syntax *jsontext.SyntacticError
	for {
		token, err := decoder.ReadToken()
		switch {
		case errors.Is(err, io.EOF):
			return nil
		case errors.As(err, &syntax) && errors.Is(err, jsontext.ErrDuplicateName):
			return fmt.Errorf("the key %s is repeated", quote(syntax.JSONPointer.LastToken()))
		case err != nil:
			return err
		case token.Kind() == '0':
			if _, err := strconv.ParseFloat(token.String(), 64); err != nil {
				return errors.New("a number is too large for a double")
			}
		}
	}
}

// Uint64 makes the evaluator a rand.Source.
func (lib library) Uint64() uint64 {
	if lib.env.Random == nil {
		lib.fail(codeUnsupported, "there is no source of random numbers here")
	}
	return lib.env.Random()
}

func (lib library) random(args arguments) value {
	if !args.has(0) {
		return numberOf(float64(lib.Uint64()>>11) / (1 << 53))
	}
	switch seed := lib.truncated(args, 0); { // saturating, as Java's cast to long is
	case seed >= math.MaxInt64:
		return numberOf(awsfunc.Seeded(math.MaxInt64))
	default:
		return numberOf(awsfunc.Seeded(int64(max(seed, math.MinInt64))))
	}
}

func (lib library) uuid(arguments) value {
	lib.spend(2 * containerSteps)
	return payload.String(awsfunc.UUID(lib.Uint64))
}
