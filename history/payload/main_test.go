package payload

import (
	"flag"
	"os"
	"testing"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1") // the command line can still override it
	_ = flag.Set("rapid.nofailfile", "true")
	os.Exit(m.Run())
}
