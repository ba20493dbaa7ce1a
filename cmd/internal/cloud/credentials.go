package cloud

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"sync/atomic"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	awshttp "github.com/aws/aws-sdk-go-v2/aws/transport/http"
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/credentials/stscreds"
	"github.com/aws/aws-sdk-go-v2/service/sts"
	"github.com/aws/smithy-go/logging"

	"stepback/history/payload"
)

// AskCode gets from the user the current code of the MFA device with a serial number.
type AskCode func(serial string) (string, error)

// signedIn has the credentials that SignIn got. AWS accepts an MFA code only once, so every later call shares them.
var signedIn atomic.Pointer[aws.Config]

var errNeedsCode = errors.New("your AWS profile needs a new MFA code: start stepback again to enter it")

// SignIn gets the credentials for all later calls, and asks for a code if the profile has an
// mfa_serial. Nothing else asks, so call it before a screen takes the terminal.
func SignIn(ctx context.Context, arn string, ask AskCode) error {
	e, err := parseExecution(arn)
	if err != nil {
		return err
	}
	cfg, err := configure(ctx, e.Region, ask)
	if err == nil {
		signedIn.Store(&cfg)
	}
	return err
}

func configure(ctx context.Context, region string, ask AskCode) (aws.Config, error) {
	if cfg := signedIn.Load(); cfg != nil {
		inRegion := cfg.Copy()
		inRegion.Region = region
		return inRegion, checkCredentials(ctx, inRegion)
	}
	var cfg aws.Config
	var returned atomic.Bool
	defer returned.Store(true)
	cfg, err := config.LoadDefaultConfig(ctx, config.WithRegion(region), config.WithLogger(logging.Nop{}),
		config.WithHTTPClient(awshttp.NewBuildableClient().WithTimeout(requestTimeout)),
		config.WithAssumeRoleCredentialOptions(func(o *stscreds.AssumeRoleOptions) {
			o.Client = roleClient{o.Client, &cfg}
			if o.SerialNumber == nil {
				return
			}
			o.Duration = cmp.Or(o.Duration, time.Hour) // as the AWS CLI has it; the SDK's is 15 minutes
			o.TokenProvider = func() (string, error) {
				if ask == nil || returned.Load() {
					return "", errNeedsCode
				}
				return ask(*o.SerialNumber)
			}
		}))
	if err != nil {
		return cfg, fmt.Errorf("AWS's configuration can't be loaded: %w", err)
	}
	return cfg, checkCredentials(ctx, cfg)
}

// A roleClient assumes roles at the configured endpoint. The SDK makes its STS client
// before it reads AWS_ENDPOINT_URL, and would otherwise call AWS itself.
type roleClient struct {
	sts stscreds.AssumeRoleAPIClient
	cfg *aws.Config
}

func (c roleClient) AssumeRole(ctx context.Context, in *sts.AssumeRoleInput, options ...func(*sts.Options)) (*sts.AssumeRoleOutput, error) {
	return c.sts.AssumeRole(ctx, in, append(options, func(o *sts.Options) { o.BaseEndpoint = cmp.Or(o.BaseEndpoint, c.cfg.BaseEndpoint) })...)
}

const logInAgain = "log in again, for example with `aws sso login`"

func checkCredentials(ctx context.Context, cfg aws.Config) error {
	_, err := cfg.Credentials.Retrieve(ctx)
	switch {
	case err == nil:
		return nil
	case ctx.Err() != nil:
		return ctx.Err()
	case errors.Is(err, errNeedsCode):
		return errNeedsCode
	}
	detail := payload.Printable(err.Error())
	switch lower := strings.ToLower(detail); {
	case strings.Contains(lower, "multifactorauthentication"):
		return fmt.Errorf("AWS did not accept the MFA code: wait for the next one, and try again (%s)", detail)
	case strings.Contains(lower, "imds"): // the last place where the SDK looks
		return errors.New("no AWS credentials were found: set AWS_PROFILE, or AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or log in with `aws sso login`")
	case strings.Contains(lower, "expired") || strings.Contains(lower, "sso"):
		return fmt.Errorf("your AWS login has expired or is missing: %s (%s)", logInAgain, detail)
	}
	return fmt.Errorf("your AWS credentials can't be had: %s", detail)
}
