package jsonpath

import (
	"slices"
	"strings"

	"stepback/history/payload"
	"stepback/runtime/spell"
)

// Meant is the path that p may be a slip for, judging by root, or "". In it, one key is spelled as root
// spells it, or is looked for deeper down.
func (p *Path) Meant(root payload.Value) string {
	for i := range p.steps {
		step := &p.steps[i]
		if step.Kind != KeyStep {
			continue
		}
		key, lead, meant := step.Keys[0], p.steps[:i], ""
		before, after := strings.TrimSuffix(p.before(i), ".."), p.text[len(p.before(i+1)):]
		if step.descended {
			lead, before = p.steps[:i-1], p.before(i-1)+".." // the caller tries every depth
		}
		(&Path{steps: lead}).Replace(root, func(parent payload.Value) payload.Value {
			if meant != "" || payload.Field(parent, key) != nil {
				return parent
			}
			if near := nearKey(parent, key); near != "" {
				meant = withKey(before, near) + after
			} else if i > 0 && !step.descended && hasKeyInside(parent, key) {
				meant = withKey(before+"..", key) + after
			}
			return parent
		})
		if meant != "" {
			return meant
		}
	}
	return ""
}

func nearKey(in payload.Value, key string) string {
	o, _ := in.(*payload.Object)
	return spell.Nearest(key, slices.DeleteFunc(o.Keys(), func(k string) bool { return strings.HasSuffix(k, ".$") }))
}

func hasKeyInside(v payload.Value, key string) bool {
	return slices.ContainsFunc(new(search).descend(v, nil), func(inner payload.Value) bool { return payload.Field(inner, key) != nil })
}

func withKey(path, key string) string {
	switch {
	case strings.ContainsAny(key, " .[]()*?@,:'\"\\$"):
		return path + "['" + strings.NewReplacer(`\`, `\\`, `'`, `\'`).Replace(key) + "']"
	case strings.HasSuffix(path, ".."):
		return path + key
	}
	return path + "." + key
}
