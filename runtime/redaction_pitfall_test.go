package runtime

import (
	"strings"
	"testing"
)

func TestRedactionRefusesAPathThatWouldHideTooLittle(t *testing.T) {
	if _, err := ParseRedaction([]string{"cards[0,-1]"}); err == nil || !strings.Contains(err.Error(), "write $.cards[(@.length-1)]") {
		t.Errorf("got %v", err)
	}
}
