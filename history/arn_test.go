package history

import (
	"fmt"
	"testing"
)

func TestParseARN(t *testing.T) {
	for text, want := range map[string]string{
		"arn:aws:states:eu-west-1:1:execution:Shop/Each:order-7":         "eu-west-1 execution Shop/Each order-7",
		"arn:${AWS::Partition}:lambda:${AWS::Region}:1:function:${A::B}": "${AWS::Region} function ${A::B} ",
		"arn:aws:states:::lambda:invoke":                                 " lambda invoke ",
		"arn:aws:iam::1:role/a":                                          " role/a  ",
	} {
		arn, ok := ParseARN(text)
		if got := fmt.Sprint(arn.Region, " ", arn.Kind(), " ", arn.Name(), " ", arn.Execution()); !ok || got != want || arn.String() != text {
			t.Errorf("%s gave %q and %s, want %q", text, got, arn, want)
		}
	}
	for text, want := range map[string]string{"arn:aws:lambda:r:1:function:f:live": "f:live", "1:function:f": "f", "f:live": "f:live"} {
		if got, found := AfterKind(text, "function"); got != want || found != (text != want) {
			t.Errorf("after the kind, %s has %q (%v), want %q", text, got, found, want)
		}
	}
	for _, text := range []string{"", "Shop", "arn:aws:states:eu-west-1:1", "a:b:c:d:e:f:g"} {
		if _, ok := ParseARN(text); ok || ResourceName(text) != text {
			t.Errorf("%q was taken for an ARN", text)
		}
	}
}
