package shape

import (
	"cmp"
	"slices"

	"stepback/history/payload"
	"stepback/runtime/outline"
)

// steps follows a path. Where it passes through an array, it gives the sequence of what it finds in each item.
func (v *Visit) steps(path *outline.Node, sc scope) *Shape {
	sc = sc.inner()
	read, spreads := Read{Location: v.location}, v.spreadAt(path.Operands, sc.many)
	var array *Shape // the first one on the way
	here := sc.wanting(false)
	var s *Shape
	for i, step := range path.Operands {
		if step.Kind == outline.Sort {
			s = v.asArray(s)
			v.nodes(step.Operands, sc.at(v.member(s)))
		} else {
			var mapped *Shape
			if i > 0 && path.Operands[i-1].Focus == "" {
				if s.isArray() {
					array, mapped = cmp.Or(array, s), s
				}
				here = here.at(v.member(s))
			} else if i == 0 && step.Kind == outline.Field {
				here.context = v.member(here.context)
			}
			if at := here; mapped != nil && step.Kind != outline.Field {
				s = v.forEach(mapped, func(item, _ *Shape) *Shape {
					at.context = item
					return v.core(step, at)
				})
			} else if s = v.core(step, here); s.missing && step.Kind == outline.Field && !read.Gone && array == nil && sc.context.missing {
				read.Gone, read.Replaced = true, here.context.fromCatcher()
			}
		}
		if i == spreads || step.Index != "" || step.Focus != "" {
			s = v.asArray(s)
		}
		if step.Focus != "" {
			array, sc.names[step.Focus] = cmp.Or(array, s), v.member(s)
		}
		if step.Index != "" {
			sc.names[step.Index] = Constant(payload.Int(0))
		}
		s = v.grouped(v.filtered(s, step, here), step.Group, here)
	}
	read.MadeUp = s.madeUp
	v.Reads = append(v.Reads, read)
	keeps := path.KeepArray || slices.ContainsFunc(path.Operands, func(step *outline.Node) bool { return step.KeepArray })
	switch {
	case array != nil:
		return v.collect(array, v.member(s), nil, !keeps)
	case keeps && s.sequence != nil:
		return v.collect(s, s.element, nil, false)
	case keeps && !v.asArray(s).isArray():
		return Array(s)
	}
	return s
}

// spreadAt is the step of a path that is likeliest to be an array, or -1. JSONata itself does not say.
func (v *Visit) spreadAt(steps []*outline.Node, many bool) int {
	isName := func(i int) bool {
		return steps[i].Kind == outline.Field || steps[i].Kind == outline.Variable && steps[i].Name != "states"
	}
	for i := 1; i < len(steps); i++ {
		if kind := steps[i].Kind; kind == outline.Block || kind == outline.Object || kind == outline.Call || kind == outline.Array {
			if many || v.Arrays || isName(i-1) && isPlural(steps[i-1].Name) {
				return i - 1
			}
			return -1
		}
	}
	if !many || slices.ContainsFunc(steps, func(step *outline.Node) bool { return step.Filters != nil }) {
		return -1
	}
	for i := len(steps) - 1; i >= max(len(steps)-3, 0) && !v.Arrays; i-- {
		if isName(i) && isPlural(steps[i].Name) {
			return i
		}
	}
	return len(steps) - 1
}

// filtered applies the [predicates] that follow a node.
func (v *Visit) filtered(s *Shape, n *outline.Node, sc scope) *Shape {
	for _, filter := range n.Filters {
		var predicate *Shape
		s = v.pickedBy(v.asArray(s), filter)
		v.guarded(func() { predicate = v.node(filter, sc.at(v.member(s))) })
		switch _, isNumber := v.roughly(predicate, spot{}).(payload.Number); {
		case !s.isArray() && s.fork == nil:
			v.later(func() { v.steer(predicate, !isNumber) })
		case isNumber || filter.Kind != outline.Operator && isVariable(filter):
			s = cmp.Or(v.itemAt(s, predicate), Constant(nil))
		case filter.Kind == outline.Array:
			if len(filter.Operands) > 0 {
				v.item(s, firstIndex(filter.Operands[0]))
			}
			s = ArrayOf(v.member(s))
		default:
			s = v.collect(s, v.member(s), predicate, !n.KeepArray)
		}
	}
	return s
}

// firstIndex is the number that an index or a range begins with, or 0.
func firstIndex(n *outline.Node) int {
	if n.Kind == outline.Operator && n.Name == ".." {
		n = n.Operands[0]
	}
	index, _ := wholeNumber(n.Value)
	return index
}

// isVariable reports whether a predicate is a variable or a part of one, which is then an index.
func isVariable(n *outline.Node) bool {
	if n.Kind == outline.Path {
		n = n.Operands[0]
	}
	return n.Kind == outline.Variable && n.Name != ""
}

// itemAt is the item at an index that may itself be made up.
func (v *Visit) itemAt(array, index *Shape) *Shape {
	if v.need(index, payload.Int(0)); index.literal == nil {
		element := v.element(array)
		v.prefer(v.apply("$a >= 0 and $a < $b", index, v.length(array)))
		return element
	}
	at, _ := wholeNumber(index.literal)
	return v.item(array, at)
}
