package jsonata

import (
	"errors"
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

// pictureArgument is the second. It pays for analysing the picture, and for matching a text of the given length against it.
func (ev *evaluator) pictureArgument(args arguments, textLength int) string {
	text := args.text(1)
	if len(text) > maxPictureLength {
		ev.fail(codeLimit, "a picture can have at most %d bytes, not %d", maxPictureLength, len(text))
	}
	ev.spend((1 + len(text)) * (stepsPerPictured + textLength))
	return text
}

func (ev *evaluator) checkPicture(err error) {
	if failure := (*picture.Error)(nil); errors.As(err, &failure) {
		ev.fail(failure.Code, "%s", failure.Message)
	}
}

func (ev *evaluator) pictured(text string, err error) value {
	ev.checkPicture(err)
	ev.spend(len(text))
	return payload.String(text)
}

func (ev *evaluator) formatNumber(args arguments) value {
	f, _ := ev.float(args[0])
	option := func(name string) string {
		text, _ := args.object(2).Get(name).(payload.String)
		return string(text[:min(len(text), maxPictureLength)])
	}
	return ev.pictured(picture.FormatNumber(f, ev.pictureArgument(args, 0), option))
}

func (ev *evaluator) formatInteger(args arguments) value {
	f, _ := ev.float(args[0])
	return ev.pictured(picture.FormatInteger(f, ev.pictureArgument(args, 0)))
}

func (ev *evaluator) parseInteger(args arguments) value {
	f, ok, err := picture.ParseInteger(args.text(0), ev.pictureArgument(args, len(args.text(0))))
	if ev.checkPicture(err); !ok {
		f = math.NaN()
	}
	return numberOf(f)
}

func (ev *evaluator) millis(arguments) value { return numberOf(float64(ev.env.Now.UnixMilli())) }

func (ev *evaluator) now(args arguments) value {
	return ev.fromMillis(append(arguments{ev.millis(nil)}, args...))
}

func (ev *evaluator) fromMillis(args arguments) value {
	millis, _ := ev.float(args[0])
	if math.Abs(millis) > maxMillis {
		ev.fail("D1001", "%s is out of range for a time", describe(args[0]))
	}
	t := time.UnixMilli(int64(millis)).In(zone(args.text(2)))
	if !args.has(1) {
		ev.spend(containerSteps)
		return payload.String(t.Format("2006-01-02T15:04:05.000Z07:00"))
	}
	return ev.pictured(picture.FormatTime(t, ev.pictureArgument(args, 0)))
}

// zone reads ±HHMM. Like JSONata, it ignores whatever follows the digits.
func zone(text string) *time.Location {
	unsigned := strings.TrimLeft(text, "+-")
	offset, _ := strconv.ParseInt(text[:len(text)-len(unsigned)+digitCount(unsigned)], 10, 16) // 0 without digits
	return time.FixedZone("", int(offset/100*60+offset%100)*60)
}

func (ev *evaluator) toMillis(args arguments) value {
	text := args.text(0)
	if !args.has(1) {
		ev.spend(len(text))
		t, ok := picture.ParseISO(text)
		if !ok {
			ev.fail("D3110", "%s is not an ISO 8601 timestamp", quote(text))
		}
		return numberOf(float64(t.UnixMilli()))
	}
	ev.spend(strings.Count(strings.ToLower(args.text(1)), "w") * (stepsPerWords + 8*len(text)))
	t, ok, err := picture.ParseTime(text, ev.pictureArgument(args, len(text)), ev.env.Now)
	if ev.checkPicture(err); !ok {
		return nil
	}
	return numberOf(float64(t.UnixMilli()))
}
