package jsonata

import (
	"math"
	"strconv"
	"strings"
	"time"

	"stepback/history/payload"
	"stepback/runtime/internal/jsonata/picture"
)

const (
	maxPictureLength = 1_000
	stepsPerPictured = 8       // for each byte of a picture, which is analysed on every call
	stepsPerWords    = 3_000   // for compiling the pattern of a number in words
	maxMillis        = 8.64e15 // the range of JavaScript's dates
)

// pictureArgument returns the second argument, the picture. It charges the step limit for analysing that,
// and for matching a text of the given length against it.
func (lib library) pictureArgument(args arguments, textLength int) string {
	text := args.text(1)
	if len(text) > maxPictureLength {
		lib.fail(codeLimit, "a picture can have at most %d bytes, not %d", maxPictureLength, len(text))
	}
	lib.spend((1 + len(text)) * (stepsPerPictured + textLength))
	return text
}

func (lib library) pictured(text string) value {
	lib.spend(len(text))
	return payload.String(text)
}

func (lib library) formatNumber(args arguments) value {
	f, _ := lib.float(args[0])
	option := func(name string) string {
		text, _ := args.object(2).Get(name).(payload.String)
		return string(text[:min(len(text), maxPictureLength)])
	}
	return lib.pictured(picture.FormatNumber(f, lib.pictureArgument(args, 0), option, lib.fail))
}

func (lib library) formatInteger(args arguments) value {
	f, _ := lib.float(args[0])
	return lib.pictured(picture.FormatInteger(f, lib.pictureArgument(args, 0), lib.fail))
}

func (lib library) parseInteger(args arguments) value {
	f, ok := picture.ParseInteger(args.text(0), lib.pictureArgument(args, len(args.text(0))), lib.fail)
	if !ok {
		f = math.NaN()
	}
	return numberOf(f)
}

func (lib library) millis(arguments) value { return numberOf(float64(lib.env.Now.UnixMilli())) }

func (lib library) now(args arguments) value {
	return lib.fromMillis(append(arguments{lib.millis(nil)}, args...))
}

func (lib library) fromMillis(args arguments) value {
	millis, _ := lib.float(args[0])
	if math.Abs(millis) > maxMillis {
		lib.fail("D1001", "%s is out of range for a time", describe(args[0]))
	}
	t := time.UnixMilli(int64(millis)).In(zone(args.text(2)))
	if !args.has(1) {
		lib.spend(containerSteps)
		return payload.String(t.Format("2006-01-02T15:04:05.000Z07:00"))
	}
	return lib.pictured(picture.FormatTime(t, lib.pictureArgument(args, 0), lib.fail))
}

// zone reads ±HHMM. Like JSONata, it ignores whatever follows the digits.
func zone(text string) *time.Location {
	unsigned := strings.TrimLeft(text, "+-")
	offset, _ := strconv.ParseInt(text[:len(text)-len(unsigned)+digitCount(unsigned)], 10, 16) // 0 without digits
	return time.FixedZone("", int(offset/100*60+offset%100)*60)
}

func (lib library) toMillis(args arguments) value {
	text := args.text(0)
	if !args.has(1) {
		lib.spend(len(text))
		t, ok := picture.ParseISO(text)
		if !ok {
			lib.fail("D3110", "%s is not an ISO 8601 timestamp", quote(text))
		}
		return numberOf(float64(t.UnixMilli()))
	}
	lib.spend(strings.Count(strings.ToLower(args.text(1)), "w") * (stepsPerWords + 8*len(text)))
	t, ok := picture.ParseTime(text, lib.pictureArgument(args, len(text)), lib.env.Now, lib.fail)
	if !ok {
		return nil
	}
	return numberOf(float64(t.UnixMilli()))
}
