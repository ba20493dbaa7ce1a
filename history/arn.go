package history

import (
	"cmp"
	"strings"
)

// ARN is an Amazon Resource Name, such as arn:aws:states:us-east-1:123456789012:execution:Shop:order-7.
type ARN struct {
	Partition, Service, Region, Account string
	Resource                            []string // the remaining parts: "execution", "Shop", "order-7"
}

// ParseARN returns the zero ARN for a text that is none.
// It does not split at the colons in a placeholder such as ${AWS::Region}.
func ParseARN(text string) (ARN, bool) {
	if !strings.HasPrefix(text, "arn:") {
		return ARN{}, false
	}
	parts, start, depth := make([]string, 0, 9), 0, 0
	for i := range len(text) {
		switch c := text[i]; {
		case c == '{':
			depth++
		case c == '}':
			depth--
		case c == ':' && depth <= 0:
			parts, start = append(parts, text[start:i]), i+1
		}
	}
	if parts = append(parts, text[start:]); len(parts) < 6 {
		return ARN{}, false
	}
	return ARN{parts[1], parts[2], parts[3], parts[4], parts[5:]}, true
}

func (a ARN) String() string {
	return "arn:" + a.Partition + ":" + a.Service + ":" + a.Region + ":" + a.Account + ":" + strings.Join(a.Resource, ":")
}

// With is the ARN of another resource of the same service, region and account.
func (a ARN) With(resource ...string) ARN {
	a.Resource = resource
	return a
}

// Kind is "execution", "express", "mapRun", "stateMachine", "function" or the like.
func (a ARN) Kind() string { return a.part(0) }

// Name is that of the function, the activity or the state machine.
// For a Map Run and its children it is MACHINE/LABEL.
func (a ARN) Name() string { return a.part(1) }

// Execution is the name of an execution, or the id of a Map Run.
func (a ARN) Execution() string { return a.part(2) }

func (a ARN) part(i int) string {
	if i < len(a.Resource) {
		return a.Resource[i]
	}
	return ""
}

// ResourceName is the Name in an ARN. Any other text is taken for a bare name, and returned as it is.
func ResourceName(text string) string {
	arn, _ := ParseARN(text)
	return cmp.Or(arn.Name(), text)
}

// AfterKind is what follows a kind of resource, such as "function", in a whole or partial ARN: "Charge:live" in
// "123456789012:function:Charge:live". A text with no such part is returned as it is, and found is false.
func AfterKind(text, kind string) (rest string, found bool) {
	if _, rest, found = strings.Cut(text, ":"+kind+":"); found {
		return rest, true
	}
	return text, false
}
