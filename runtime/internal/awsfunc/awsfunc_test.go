package awsfunc

import (
	"math"
	"strings"
	"testing"
)

func TestHash(t *testing.T) {
	for algorithm, start := range map[string]string{
		"MD5": "90015098", "SHA-1": "a9993e36", "SHA-256": "ba7816bf", "SHA-384": "cb00753f", "SHA-512": "ddaf35a1",
	} {
		if got, known := Hash("abc", algorithm); !known || !strings.HasPrefix(got, start) {
			t.Errorf("%s gives %q, want %s…", algorithm, got, start)
		}
	}
	if _, known := Hash("abc", "sha256"); known {
		t.Error("sha256 is not AWS's spelling")
	}
}

func TestUUIDHasItsVersionAndVariant(t *testing.T) {
	for draw, want := range map[uint64]string{
		0:              "00000000-0000-4000-8000-000000000000",
		math.MaxUint64: "ffffffff-ffff-4fff-bfff-ffffffffffff",
	} {
		if got := UUID(func() uint64 { return draw }); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestSeededIsJavas(t *testing.T) {
	if got := Seeded(42); got != 0.7275636800328681 {
		t.Errorf("got %v", got)
	}
}
