package history

import (
	"strings"
	"testing"

	"stepback/history/payload"
)

func TestReadLargeAgreesWithRead(t *testing.T) {
	long := payload.Of(payload.String(strings.Repeat(`x"`, 1000)))
	runs := kinds()
	runs["long"] = succeed(called(noon, long), long)
	for kind, run := range runs {
		whole := written(t, run)
		for _, text := range []string{whole, whole[:len(whole)*3/4]} {
			got, err := ReadLarge(strings.NewReader(text), int64(len(text)))
			if err != nil || !strings.HasPrefix(text, FileStart) || written(t, got[0]) != written(t, readOne(t, text)) {
				t.Errorf("%s, %d of %d bytes: it reads otherwise, with the error %v", kind, len(text), len(whole), err)
			}
		}
	}
}
