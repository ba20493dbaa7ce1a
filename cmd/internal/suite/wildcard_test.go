package suite

import (
	"testing"

	"stepback/history/payload"
)

func TestGeneralise(t *testing.T) {
	for _, c := range []struct{ forms, want, misfit string }{
		{`[{"a": 1, "b": 2}, {"a": 1, "b": 3}]`, `{"a":1,"b":"<generated number>"}`, `{"a": 1, "b": true}`},
		{`["ORD17 (5.00)", "ORD4 (5.00)"]`, `"ORD<generated number> (5.00)"`, `"ORD17 (5x00)"`},
		{`["logs/2026/01/a", "logs/2027/02/a"]`, `"logs/<generated number>/<generated number>/a"`, `"logs/2026/01/b"`},
		{`["k=12345678;n=1", "k=abcdef01;n=1"]`, `"k=<generated value>;n=1"`, `"k=abcdef01;n=2"`},
		{`["id:a1b2/x", "id:Zq/x"]`, `"id:<generated value>/x"`, `"id:a1b2/y"`},
		{`[{"some": [1]}, {"some": [1, 2]}]`, `{"some":"<generated value>"}`, `{}`},
	} {
		forms, _ := payload.Parse(c.forms)
		misfit, _ := payload.Parse(c.misfit)
		got := generalise(forms.(*payload.Array).Items())
		if payload.JSON(got) != c.want {
			t.Errorf("%s: got %s, want %s", c.forms, payload.JSON(got), c.want)
		}
		for _, form := range forms.(*payload.Array).Items() {
			if differences := compareValues("form", got, form); differences != nil {
				t.Error(differences)
			}
		}
		if compareValues("misfit", got, misfit) == nil {
			t.Errorf("%s stands for %s", c.want, c.misfit)
		}
	}
}
