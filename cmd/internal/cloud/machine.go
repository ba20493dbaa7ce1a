package cloud

import (
	"context"
	"slices"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/sfn"
	"github.com/aws/aws-sdk-go-v2/service/sfn/types"

	"stepback/history"
)

// Executions lists the ARNs of a machine's executions that have a status and had not ended before since, the latest first.
// If most is not 0, it stops at that many.
func Executions(ctx context.Context, machine string, status history.Status, since time.Time, most int) (arns []string, _ error) {
	c, err := connect(ctx, AnExecutionOf(machine), nil)
	if err != nil {
		return nil, err
	}
	request := &sfn.ListExecutionsInput{StateMachineArn: &machine, StatusFilter: types.ExecutionStatus(status), MaxResults: pageSize}
	pages := sfn.NewListExecutionsPaginator(c, request, func(o *sfn.ListExecutionsPaginatorOptions) { o.StopOnDuplicateToken = true })
	tooOld := func(e types.ExecutionListItem) bool { return e.StopDate != nil && e.StopDate.Before(since) }
	for pages.HasMorePages() {
		page, err := pages.NextPage(ctx)
		if errorCode(err) == "StateMachineTypeNotSupported" {
			return c.loggedExecutions(ctx, status, since, most)
		} else if err != nil {
			return nil, c.explain(err, "ListExecutions")
		}
		for _, e := range page.Executions {
			if !tooOld(e) {
				if arns = append(arns, aws.ToString(e.ExecutionArn)); len(arns) == most {
					return arns, nil
				}
			}
		}
		// AWS sorts executions that have ended by their end, or by their redrive, so the later pages are older still.
		if len(page.Executions) > 0 && !slices.ContainsFunc(page.Executions, func(e types.ExecutionListItem) bool { return !tooOld(e) }) {
			break
		}
	}
	return arns, nil
}
