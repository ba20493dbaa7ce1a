package cloud

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	awshttp "github.com/aws/aws-sdk-go-v2/aws/transport/http"
	"github.com/aws/aws-sdk-go-v2/service/sfn"
)

// Redrivable is what AWS says of an execution: DescribeExecution's redriveStatus
// (REDRIVABLE, NOT_REDRIVABLE or REDRIVABLE_BY_MAP_RUN) and redriveStatusReason.
func Redrivable(ctx context.Context, arn string) (status, reason string, err error) {
	c, err := connect(ctx, arn, nil)
	if err != nil {
		return "", "", err
	}
	described, err := c.DescribeExecution(ctx, &sfn.DescribeExecutionInput{ExecutionArn: &arn})
	if err != nil {
		return "", "", c.explain(err, "DescribeExecution")
	}
	return string(described.RedriveStatus), aws.ToString(described.RedriveStatusReason), nil
}

// Redrive redrives an execution on AWS, and gives the time at which AWS did. It
// is the one call here that changes anything. Every retry sends the same client
// token, so an answer that is lost on the way can't cause a second redrive.
func Redrive(ctx context.Context, arn string) (time.Time, error) {
	c, err := connect(ctx, arn, nil)
	if err != nil {
		return time.Time{}, err
	}
	redriven, err := c.RedriveExecution(ctx, &sfn.RedriveExecutionInput{ExecutionArn: &arn, ClientToken: aws.String(rand.Text())})
	if err != nil {
		explained := c.explain(err, "RedriveExecution")
		if answer, ok := errors.AsType[*awshttp.ResponseError](err); !ok || answer.HTTPStatusCode()/100 != 4 {
			explained = fmt.Errorf("%w; AWS may have redriven it all the same, so check its redrives with stepback show before you try again", explained)
		}
		return time.Time{}, explained
	}
	return aws.ToTime(redriven.RedriveDate), nil
}
