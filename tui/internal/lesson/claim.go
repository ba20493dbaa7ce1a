package lesson

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"stepback/history/lists"
	"stepback/history/payload"
)

// Claim says what a fact must be.
type Claim struct {
	Place string // file:line:column
	Fact  string // its name and argument, as written

	measure func(Scene) (payload.Value, error)
	want    payload.Value
}

func (r *reader) claims(n *yaml.Node) (claims []Claim) {
	r.members(n, "facts and their values", func(key, value *yaml.Node) { claims = append(claims, r.claim(key, value)) })
	return claims
}

func (r *reader) claim(key, value *yaml.Node) Claim {
	table := facts()
	name, argument, _ := strings.Cut(r.text(key), " ")
	if r.oneOf(key, "fact", name, slices.Sorted(maps.Keys(table))) < 0 {
		return Claim{}
	}
	f, argument := table[name], strings.TrimSpace(argument)
	if optional := strings.HasPrefix(f.usage, "["); argument == "" && f.usage != "" && !optional || argument != "" && f.usage == "" {
		r.fail(key, "write this fact as %q", strings.TrimSpace(name+" "+f.usage))
	} else if argument != "" {
		r.checkArgument(key, name, argument)
	}
	want := r.value(value)
	r.checkValue(value, name, want)
	measure := func(s Scene) (payload.Value, error) { return f.measure(s, argument) }
	return Claim{r.place(key), key.Value, measure, want}
}

func (c Claim) String() string {
	want, exact := c.Wanted()
	if exact {
		return c.Fact + " = " + want
	}
	return c.Fact + " " + want
}

// Wanted is what the claim asks for, and whether that is one exact value.
func (c Claim) Wanted() (text string, exact bool) {
	tests := testsOf(c.want)
	if tests == nil {
		return payload.JSON(c.want), true
	}
	return strings.Join(lists.Map(tests, func(test payload.Member) string { return test.Key + " " + payload.JSON(test.Value) }), " and "), false
}

// Mismatch is the error for a fact that is not as claimed.
type Mismatch struct {
	Claim        Claim
	Got          payload.Value
	Unsearchable bool   // the claim says that it lacks what no such value could have
	Run          string // in an exercise, the name of the one that was rerun, or ""
}

// Found is the value that was found, shortened.
func (m *Mismatch) Found() string { return payload.Brief(m.Got, 600) }

func (m *Mismatch) Error() string {
	if m.Unsearchable {
		return "it is " + m.Found() + ", in which lacks can't look for that; give the value, or put text in quotes"
	}
	return "it is " + m.Found()
}

// Check is nil if the claim holds. Otherwise it is a *Mismatch, or says why the fact could not be measured.
func (c Claim) Check(s Scene) error {
	got, err := c.measure(s)
	if got = orNull(got); err != nil || matches(got, c.want) {
		return err
	}
	unsearchable := func(test payload.Member) bool { return test.Key == "lacks" && !searchable(got, test.Value) }
	return &Mismatch{Claim: c, Got: got, Unsearchable: slices.ContainsFunc(testsOf(c.want), unsearchable)}
}

func orNull(v payload.Value) payload.Value { return cmp.Or[payload.Value](v, payload.Null{}) }

// Unmet is the first of the step's claims that does not hold, with its error. The error is nil if all hold.
func (s *Step) Unmet(scene Scene) (Claim, error) {
	for _, claim := range s.Claims {
		if err := claim.Check(scene); err != nil {
			return claim, err
		}
	}
	return Claim{}, nil
}

// Checks reports whether the step has a claim on a fact that takes no argument.
func (s *Step) Checks(fact string) bool {
	return slices.ContainsFunc(s.Claims, func(c Claim) bool { return c.Fact == fact })
}

// testsOf are the members of an object that has nothing but tests, or nil.
func testsOf(want payload.Value) []payload.Member {
	object, ok := want.(*payload.Object)
	if !ok || object.Len() == 0 {
		return nil
	}
	for _, member := range object.Members() {
		if !slices.Contains([]string{"has", "lacks", "above", "below"}, member.Key) {
			return nil
		}
	}
	return object.Members()
}

func matches(got, want payload.Value) bool {
	tests := testsOf(want)
	if tests == nil {
		return got != nil && payload.Equal(got, want)
	}
	return !slices.ContainsFunc(tests, func(test payload.Member) bool { return !passes(got, test) })
}

func passes(got payload.Value, test payload.Member) bool {
	switch test.Key {
	case "has":
		return has(got, test.Value)
	case "lacks":
		return searchable(got, test.Value) && !slices.ContainsFunc(listOf(test.Value), func(part payload.Value) bool { return has(got, part) })
	}
	number, ok := got.(payload.Number)
	bound, isNumber := test.Value.(payload.Number)
	if !ok || !isNumber {
		return false
	}
	order := number.Compare(bound)
	return order > 0 && test.Key == "above" || order < 0 && test.Key == "below"
}

// searchable reports whether a value of this kind could have such parts at all.
func searchable(whole, parts payload.Value) bool {
	return !slices.ContainsFunc(listOf(parts), func(part payload.Value) bool {
		_, isText := part.(payload.String)
		_, isObject := part.(*payload.Object)
		switch whole.(type) {
		case *payload.Array:
			return false
		case *payload.Object:
			return !isText && !isObject
		case payload.String, payload.Null: // null stands for a text that is absent, such as a refusal
			return !isText
		}
		return true
	})
}

func listOf(v payload.Value) []payload.Value {
	if array, ok := v.(*payload.Array); ok {
		return array.Items()
	}
	return []payload.Value{v}
}

// has finds pieces in a string or items in an array, in order; and keys or members in an object.
func has(whole, part payload.Value) bool {
	switch whole := whole.(type) {
	case payload.String:
		rest := string(whole)
		return !slices.ContainsFunc(listOf(part), func(v payload.Value) bool {
			piece, ok := v.(payload.String)
			if ok {
				_, rest, ok = strings.Cut(rest, string(piece))
			}
			return !ok
		})
	case *payload.Array:
		wanted := listOf(part)
		for _, item := range whole.Items() {
			if len(wanted) > 0 && matches(item, wanted[0]) {
				wanted = wanted[1:]
			}
		}
		return len(wanted) == 0
	case *payload.Object:
		if members, ok := part.(*payload.Object); ok {
			return !slices.ContainsFunc(members.Members(), func(m payload.Member) bool { return !matches(whole.Get(m.Key), m.Value) })
		}
		return !slices.ContainsFunc(listOf(part), func(v payload.Value) bool {
			key, ok := v.(payload.String)
			return !ok || whole.Get(string(key)) == nil
		})
	}
	return false
}
