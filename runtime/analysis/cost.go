package analysis

import (
	"time"

	"stepback/history"
	"stepback/history/payload"
)

// AWS's list prices in us-east-1, in dollars, as of December 2026.
const (
	pricePerTransition = 0.025 / 1_000
	pricePerRequest    = 1.00 / 1_000_000
	pricePerGBSecond   = 0.00001667
	memoryStepMB       = 64
	baseMemoryMB       = 50 // what an Express execution takes before its definition and data
)

// Cost is an estimate of what a run would bill as each type of workflow, its children, retries and redrives included.
type Cost struct {
	Transitions int
	Requests    int
	Duration    time.Duration // each execution's rounded up to 100 ms
	MemoryMB    int
	// In dollars. Standard includes the Express children that a Standard run has.
	Standard, Express  float64
	HasExpressChildren bool
}

// EstimateCost prices a run. It leaves out the free tier and what its Tasks cost.
func EstimateCost(run *history.Run) Cost {
	tally := run.Tally()
	for _, lost := range run.Earlier { // Standard would not have started again
		tally.Transitions -= lost.Tally().Transitions
	}
	cost := Cost{Transitions: tally.Transitions, Requests: tally.Executions, Duration: tally.Duration, MemoryMB: memoryMB(run)}
	express := func(requests int, duration time.Duration) float64 {
		return float64(requests)*pricePerRequest + duration.Seconds()*float64(cost.MemoryMB)/1024*pricePerGBSecond
	}
	cost.Standard = float64(tally.Transitions)*pricePerTransition + express(tally.ExpressExecutions, tally.ExpressDuration)
	cost.HasExpressChildren = tally.ExpressExecutions > 0
	cost.Express = express(tally.Executions, tally.Duration)
	return cost
}

// memoryMB follows AWS's rule of thumb: the base, the definition, and the data once for each branch that runs at a time.
func memoryMB(run *history.Run) int {
	size, running, most := 0, 0, 1
	for i := range run.Events {
		switch run.Events[i].Type {
		case history.MapIterationStarted:
			running++
			most = max(most, running)
		case history.MapIterationSucceeded, history.MapIterationFailed, history.MapIterationAborted:
			running--
		}
	}
	if len(run.Events) > 0 {
		size = len(run.Events[0].Payload.String())
	}
	bytes := baseMemoryMB<<20 + len(payload.JSON(run.Definition)) + size*most
	const step = memoryStepMB << 20
	return (bytes + step - 1) / step * memoryStepMB
}
