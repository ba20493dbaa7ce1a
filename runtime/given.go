package runtime

import (
	"maps"
	"slices"

	"stepback/history/payload"
	"stepback/runtime/internal/random"
)

// givenAnswers are the answers of real code and of the user, kept so that a fork does not ask for them again.
type givenAnswers struct {
	asked map[random.Place][]*reply // by request, in order; all forks of a run share it
	taken map[random.Place]int      // how many of those this execution has had
	edits map[random.Place]edited   // by call; a fork has those of its ancestors
}

type edited struct {
	input payload.Value
	reply *reply
}

func newGivenAnswers() givenAnswers {
	return givenAnswers{map[random.Place][]*reply{}, map[random.Place]int{}, map[random.Place]edited{}}
}

func (g *givenAnswers) inherit(parent *givenAnswers) {
	g.asked, g.edits = parent.asked, maps.Clone(parent.edits)
}

// callPlace tells the visit's call from every other.
func (v *visit) callPlace() random.Place {
	return v.place.Then(v.call.Attempt).Then(len(v.thread.process.run.Earlier))
}

// requestPlace is the same for calls that ask the same, whichever way the run took to them.
func (v *visit) requestPlace() random.Place {
	at := random.Place(0).Named(v.state.Name).Named(v.thread.items().String()).Named(payload.JSON(v.call.Input))
	return at.Then(v.call.Attempt).Then(len(v.thread.process.run.Earlier))
}

// take counts an answer that the visit's call has been given.
func (g *givenAnswers) take(v *visit, answer *reply) *reply {
	x, request := v.thread.process.x, v.requestPlace()
	x.replies[x.steps] = answer
	if g.taken[request] == len(g.asked[request]) {
		if g.edits[v.callPlace()].reply == answer {
			return answer // it is this fork's alone
		}
		g.asked[request] = append(g.asked[request], answer)
	}
	g.taken[request]++
	return answer
}

// earlier is the answer that the visit's call got in another fork, or nil.
func (g *givenAnswers) earlier(v *visit) *reply {
	if edit, ok := g.edits[v.callPlace()]; ok && payload.Equal(edit.input, v.call.Input) {
		return edit.reply
	}
	if len(g.asked) == 0 {
		return nil
	}
	request := v.requestPlace()
	if v.call.inFlight() && g.taken[request] > 0 {
		g.taken[request]-- // it had its answer, and takes the same one again
	}
	if answers := g.asked[request]; g.taken[request] < len(answers) {
		return answers[g.taken[request]]
	}
	return nil
}

// inFlight reports whether a call that looks for its answer had started before its frame was rebuilt.
func (c *attempt) inFlight() bool { return c.started != 0 && !c.overdue }

// replace puts a later state of a parked call's reply in the place of an earlier one.
func (g *givenAnswers) replace(v *visit, old, next *reply) {
	answers := g.asked[v.requestPlace()]
	if i := slices.Index(answers, old); i >= 0 {
		answers[i] = next
	}
}
