package jsonata

import (
	"math"
	"slices"

	"stepback/history/payload"
	"stepback/runtime/outline"
)

// row is an item of a path together with the variables that @, # and % have bound on the way to it.
type row struct {
	payload.Null
	context  value
	bindings *binding
}

func rowsOf(items []value) *list { return &list{items: items, sequence: true, rows: true} }

func isRows(v value) bool {
	l, ok := v.(*list)
	return ok && l.rows
}

// focusOn gives the context and the scope in which to evaluate something for an item.
func focusOn(item value, in *scope) (value, *scope) {
	if r, ok := item.(*row); ok {
		return r.context, &scope{in, r.bindings}
	}
	return item, in
}

func (ev *evaluator) evalFor(n *node, item value, in *scope) value {
	context, in := focusOn(item, in)
	return ev.eval(n, context, in)
}

func (ev *evaluator) path(n *node, context value, in *scope) value {
	steps := n.operands
	items, ok := asArray(context)
	if !ok || steps[0].kind == outline.Variable {
		items = []value{context}
	}
	var result value
	for i, step := range steps {
		switch {
		case i == 0 && step.keepWhole && !step.binds:
			result = ev.eval(step, context, in)
		case step.binds:
			return ev.pathOfRows(n, steps[i:], items, in)
		case step.kind == outline.Sort:
			result = ev.stages(step, sequenceOf(ev.orderBy(step, items, in)), in)
		case len(items) == 1 && i < len(steps)-1:
			// The common $a.b.c builds no sequences on the way.
			result = ev.stages(step, ev.eval(step, items[0], in), in)
			if result != nil && (!isArray(result) || isKeptWhole(result)) {
				items = []value{result}
				continue
			}
			result = sequenceOf(itemsOf(result))
		default:
			result = ev.step(step, items, in, i == len(steps)-1)
		}
		if items = itemsOf(result); len(items) == 0 {
			break
		}
	}
	if n.keepArray && isKeptWhole(result) {
		return sequenceOf([]value{result})
	}
	return result
}

// step evaluates n for each item and flattens the results by one level.
func (ev *evaluator) step(n *node, items []value, in *scope, last bool) value {
	var results, flat []value
	for _, item := range items {
		if result := ev.stages(n, ev.eval(n, item, in), in); result != nil {
			results = ev.push(results, result)
		}
	}
	switch {
	case !slices.ContainsFunc(results, isArray):
		return sequenceOf(results)
	case last && len(results) == 1 && !isSequence(results[0]):
		return results[0]
	}
	for _, result := range results {
		if isKeptWhole(result) {
			flat = append(flat, result)
		} else {
			flat = ev.push(flat, itemsOf(result)...)
		}
	}
	return sequenceOf(flat)
}

// pathOfRows finishes a path from the first step that binds a variable.
func (ev *evaluator) pathOfRows(n *node, steps []*node, items []value, in *scope) value {
	ev.spend(len(items) * containerSteps)
	rows := make([]value, len(items))
	for i, item := range items {
		rows[i] = &row{context: item}
	}
	for i, step := range steps {
		if step.kind != outline.Sort {
			rows = ev.stepRows(step, rows, in)
		} else if rows = ev.orderBy(step, rows, in); i == 0 && step.index != "" {
			rows = ev.numberRows(rows, step.index)
		}
		rows = itemsOf(ev.stages(step, rowsOf(rows), in))
	}
	if n.yieldsRows || n.group != nil {
		return rowsOf(rows)
	}
	var contexts []value
	for _, r := range rows {
		if context := r.(*row).context; context != nil {
			contexts = append(contexts, context)
		}
	}
	return sequenceOf(contexts)
}

func (ev *evaluator) stepRows(n *node, rows []value, in *scope) []value {
	var next []value
	for _, item := range rows {
		from := item.(*row)
		for i, result := range itemsOf(ev.evalFor(n, from, in)) {
			ev.spend(containerSteps)
			next = append(next, ev.extendRow(from, n, i, result))
		}
	}
	return next
}

// extendRow makes the row for the index-th result of step n.
func (ev *evaluator) extendRow(from *row, n *node, index int, result value) *row {
	to := &row{context: result, bindings: from.bindings}
	if inner, ok := result.(*row); ok {
		to.context = inner.context
		for _, b := range slices.Backward(ev.listBindings(inner.bindings)) {
			to.bindings = to.bindings.with(b.name, b.value)
		}
		return to
	}
	if n.focus != "" {
		to.context, to.bindings = from.context, to.bindings.with(n.focus, result)
	}
	if n.index != "" {
		to.bindings = to.bindings.with(n.index, integer(index))
	}
	if n.parentLabel != "" {
		to.bindings = to.bindings.with(n.parentLabel, from.context)
	}
	return to
}

// listBindings gives the bindings that no newer one hides, newest first.
func (ev *evaluator) listBindings(b *binding) []*binding {
	var all []*binding
	for ; b != nil; b = b.next {
		ev.spend(2 + len(all))
		if !slices.ContainsFunc(all, func(newer *binding) bool { return newer.name == b.name }) {
			all = append(all, b)
		}
	}
	return all
}

func (ev *evaluator) numberRows(rows []value, name string) []value {
	ev.spend(len(rows) * containerSteps)
	numbered := make([]value, len(rows))
	for i, item := range rows {
		r := item.(*row)
		numbered[i] = &row{context: r.context, bindings: r.bindings.with(name, integer(i))}
	}
	return numbered
}

func (ev *evaluator) stages(n *node, v value, in *scope) value {
	for _, stage := range n.stages {
		if stage.filter != nil {
			v = ev.filter(stage.filter, v, in)
		} else if isRows(v) {
			v = rowsOf(ev.numberRows(itemsOf(v), stage.index))
		}
	}
	return v
}

// filter is the [predicate] suffix.
func (ev *evaluator) filter(predicate *node, v value, in *scope) value {
	ev.spend(1)
	items, ok := asArray(v)
	if !ok {
		items = []value{v}
	}
	kept := &list{sequence: true, rows: isRows(v)}
	if index, ok := ev.fixedIndex(predicate, kept.rows, in); ok {
		if at := resolveIndex(index, len(items)); at >= 0 && at < len(items) && items[at] != nil {
			if predicate.kind == outline.Literal && isArray(items[at]) {
				return items[at]
			}
			kept.items = items[at : at+1]
		}
		return kept
	}
	for i, item := range items {
		for range ev.timesSelected(ev.evalFor(predicate, item, in), i, len(items)) {
			if item != nil {
				kept.items = append(kept.items, item)
			}
		}
	}
	return kept
}

// fixedIndex spots a predicate that is the same number for every item, so that indexing takes no scan.
func (ev *evaluator) fixedIndex(predicate *node, rows bool, in *scope) (float64, bool) {
	if predicate.kind == outline.Variable && predicate.name != "" && predicate.isPlain() && !rows {
		return ev.float(ev.variable(predicate.name, in))
	}
	return asNumber(predicate.literal)
}

func resolveIndex(index float64, length int) int {
	if index < 0 {
		return length + toInt(math.Floor(index))
	}
	return toInt(index)
}

// timesSelected reads a predicate's result: numbers are indexes, and anything else is true or false.
func (ev *evaluator) timesSelected(result value, at, length int) int {
	times := 0
	for _, item := range itemsOf(result) {
		ev.spend(1)
		index, ok := ev.float(item)
		if !ok {
			if ev.truthy(result) {
				return 1
			}
			return 0
		}
		if resolveIndex(index, length) == at {
			times++
		}
	}
	return times
}
