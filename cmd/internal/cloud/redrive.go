package cloud

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	awshttp "github.com/aws/aws-sdk-go-v2/aws/transport/http"
	"github.com/aws/aws-sdk-go-v2/service/sfn"

	"stepback/runtime/service"
)

// RedriveState is what DescribeExecution says of redrives.
type RedriveState struct {
	Status, Reason string // REDRIVABLE, NOT_REDRIVABLE or REDRIVABLE_BY_MAP_RUN, and why
	Count          int
}

// Refusal is nil unless AWS would refuse a redrive.
func (s RedriveState) Refusal() *service.Refusal {
	switch s.Status {
	case "REDRIVABLE_BY_MAP_RUN":
		return &service.Refusal{Reason: cmp.Or(s.Reason, "it is a child of a Map Run: redrive its parent")}
	case "NOT_REDRIVABLE":
		return &service.Refusal{Reason: cmp.Or(s.Reason, "AWS gives no reason")}
	}
	return nil
}

// Redrivable asks AWS whether it would redrive an execution.
func Redrivable(ctx context.Context, arn string) (RedriveState, error) {
	c, err := connect(ctx, arn, nil)
	if err != nil {
		return RedriveState{}, err
	}
	described, err := c.DescribeExecution(ctx, &sfn.DescribeExecutionInput{ExecutionArn: &arn})
	if err != nil {
		return RedriveState{}, c.explain(err, "DescribeExecution")
	}
	return RedriveState{string(described.RedriveStatus), aws.ToString(described.RedriveStatusReason), int(aws.ToInt32(described.RedriveCount))}, nil
}

// Redrive redrives an execution that has had count redrives, and gives the time at which AWS did. It is the one call here that
// changes anything. The client token derives from the ARN and the count, so neither a lost answer nor a second stepback can cause two.
func Redrive(ctx context.Context, arn string, count int) (time.Time, error) {
	c, err := connect(ctx, arn, nil)
	if err != nil {
		return time.Time{}, err
	}
	token := fmt.Sprintf("%x", sha256.Sum256(fmt.Append(nil, arn, " ", count)))
	redriven, err := c.RedriveExecution(ctx, &sfn.RedriveExecutionInput{ExecutionArn: &arn, ClientToken: &token})
	if err != nil {
		explained := c.explain(err, "RedriveExecution")
		if answer, ok := errors.AsType[*awshttp.ResponseError](err); !ok || answer.HTTPStatusCode()/100 != 4 {
			explained = fmt.Errorf("%w; AWS may have redriven it all the same, so check its redrives with stepback show before you try again", explained)
		}
		return time.Time{}, explained
	}
	return aws.ToTime(redriven.RedriveDate), nil
}
