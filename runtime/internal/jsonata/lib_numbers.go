package jsonata

import (
	"cmp"
	"math"
	"math/big"
	"strconv"
	"strings"

	"stepback/history/payload"
	"stepback/runtime/internal/jsonata/picture"
)

func numeric(operation func(float64) float64) implementation {
	return func(_ library, args arguments) value { return numberOf(operation(args.float(0))) }
}

func (lib library) number(args arguments) value {
	switch v := args[0].(type) {
	case payload.Bool:
		if v {
			return integer(1)
		}
		return integer(0)
	case payload.String:
		f, ok := parseNumber(string(v))
		if !ok {
			lib.fail("D3030", "%s cannot be made a number", describe(v))
		}
		return numberOf(f)
	}
	return args[0]
}

// parseNumber reads a decimal number, or an integer after 0x, 0o or 0b.
func parseNumber(text string) (float64, bool) {
	if unsigned := strings.TrimPrefix(text, "-"); decimalLength(unsigned) == len(unsigned) {
		f, err := strconv.ParseFloat(text, 64)
		return f, err == nil
	}
	const longestFinite = len("0b") + 1024
	if len(text) < 3 || len(text) > longestFinite || text[0] != '0' || isDigit(text[1]) || strings.Contains(text, "_") {
		return 0, false
	}
	whole, ok := new(big.Int).SetString(text, 0)
	if !ok {
		return 0, false
	}
	f, _ := whole.Float64()
	return f, isFinite(f)
}

func (lib library) round(args arguments) value {
	lib.spend(containerSteps)
	return numberOf(picture.Round(args.float(0), toInt(args.float(1))))
}

func (lib library) power(args arguments) value {
	base, exponent := args.float(0), args.float(1)
	result := math.Pow(base, exponent)
	if !isFinite(result) || !args.has(1) {
		lib.fail("D3061", "%s to the power of %s is not a JSON number", spell(base), describe(args[1]))
	}
	return numberOf(result)
}

func (lib library) sqrt(args arguments) value {
	if args.float(0) < 0 {
		lib.fail("D3060", "%s is negative and has no square root", describe(args[0]))
	}
	return numberOf(math.Sqrt(args.float(0)))
}

func total(items arguments) (sum float64) {
	for i := range items {
		sum += items.float(i)
	}
	return sum
}

func (lib library) sum(args arguments) value { return numberOf(total(args.items(0))) }

func (lib library) average(args arguments) value {
	items := args.items(0)
	if len(items) == 0 {
		return nil
	}
	return numberOf(total(items) / float64(len(items)))
}

// extreme is $max for a direction of 1 and $min for -1.
func extreme(direction int) implementation {
	return func(_ library, args arguments) value {
		var best value
		var record float64
		for _, item := range args.items(0) {
			if f, _ := asNumber(item); best == nil || cmp.Compare(f, record) == direction {
				best, record = item, f
			}
		}
		return best
	}
}

func (lib library) formatBase(args arguments) value {
	radix := 10
	if args.has(1) {
		radix = toInt(math.RoundToEven(args.float(1)))
	}
	if radix < 2 || radix > 36 {
		lib.fail("D3100", "the radix of $formatBase must be from 2 to 36, but is %s", describe(args[1]))
	}
	f, _ := lib.float(args[0])
	whole, _ := big.NewFloat(math.RoundToEven(f)).Int(nil)
	lib.spend(containerSteps + whole.BitLen()/8)
	return payload.String(whole.Text(radix))
}
