package payload

import (
	"io"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Decoded reads r as UTF-8 or, after a byte order mark, as what the mark says.
func Decoded(r io.Reader) io.Reader {
	return transform.NewReader(r, unicode.BOMOverride(transform.Nop))
}

// ReadText reads all of r as Decoded does. The expected size may be 0.
func ReadText(r io.Reader, expectedSize int) (string, error) {
	var text strings.Builder
	text.Grow(expectedSize)
	_, err := io.CopyBuffer(&text, Decoded(r), make([]byte, 4096)) // the decoder gives no more at once
	return text.String(), err
}
