package spell

import (
	"strings"
	"testing"
)

func TestNearest(t *testing.T) {
	fields := []string{"Next", "Type", "ResultPath", "ResultSelector", "InputPath", "id", "注文を確認"}
	for word, want := range map[string]string{
		"next": "Next", "Nxet": "Next", "Typ": "Type", "ResultPth": "ResultPath", "resultselecter": "ResultSelector",
		"ID": "id", "注文の確認": "注文を確認", "io": "", "Comment": "", "": "", strings.Repeat("Next", 100): "",
	} {
		if got := Nearest(word, fields); got != want {
			t.Errorf("Nearest(%q) = %q, want %q", word, got, want)
		}
	}
}

func TestTheNearerAndThenTheEarlierCandidateWins(t *testing.T) {
	if got := Nearest("Charge", []string{"Change2", "Charge1", "Charge2"}); got != "Charge1" {
		t.Errorf("got %q", got)
	}
}
