package wording

import (
	"fmt"

	"stepback/history/phrase"
	"stepback/runtime/analysis"
)

// The heading of a cost estimate, and what it rests on.
const (
	CostHeading = "Cost estimate"
	CostPrices  = "us-east-1 list prices"
)

// Price is what a run costs as one type of workflow, and what that pays for.
type Price struct{ Amount, Basis string }

func (p Price) String() string { return p.Amount + " for " + p.Basis }

// Cost gives the price as Standard, and then as Express.
func Cost(c analysis.Cost) []Price {
	standard := phrase.Count(c.Transitions, "transition")
	if c.HasExpressChildren {
		standard += " and the Express children"
	}
	return []Price{
		{fmt.Sprintf("as Standard: $%.6f", c.Standard), standard},
		{fmt.Sprintf("as Express:  $%.6f", c.Express), fmt.Sprintf("%s, %s at %d MB", phrase.Count(c.Requests, "request"), c.Duration, c.MemoryMB)},
	}
}
