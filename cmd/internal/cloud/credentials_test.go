package cloud

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/sts"
)

const device = "arn:aws:iam::123456789012:mfa/phone"

// useMFAProfile makes the profile one whose role STS hands out for the code 123456.
func useMFAProfile(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.FormValue("TokenCode") != "123456" || r.FormValue("SerialNumber") != device || r.FormValue("DurationSeconds") != "3600" {
			w.WriteHeader(http.StatusForbidden)
			fmt.Fprint(w, `<ErrorResponse><Error><Code>AccessDenied</Code><Message>MultiFactorAuthentication failed</Message></Error></ErrorResponse>`)
			return
		}
		fmt.Fprintf(w, `<AssumeRoleResponse><AssumeRoleResult><Credentials><AccessKeyId>role</AccessKeyId><SecretAccessKey>dummy</SecretAccessKey>
			<SessionToken>dummy</SessionToken><Expiration>%s</Expiration></Credentials></AssumeRoleResult></AssumeRoleResponse>`, time.Now().Add(time.Hour).UTC().Format(time.RFC3339))
	}))
	t.Cleanup(server.Close)
	t.Cleanup(func() { signedIn.Store(nil) })
	path := filepath.Join(t.TempDir(), "config")
	profiles := "[profile base]\naws_access_key_id = dummy\naws_secret_access_key = dummy\n" +
		"[profile prod]\nrole_arn = arn:aws:iam::123456789012:role/ops\nsource_profile = base\nmfa_serial = " + device + "\n"
	if err := os.WriteFile(path, []byte(profiles), 0o600); err != nil {
		t.Fatal(err)
	}
	for key, value := range map[string]string{"AWS_CONFIG_FILE": path, "AWS_PROFILE": "prod", "AWS_ENDPOINT_URL_STS": server.URL, "AWS_ACCESS_KEY_ID": "", "AWS_SECRET_ACCESS_KEY": ""} {
		t.Setenv(key, value)
	}
}

func TestMFACodeIsAskedForOnce(t *testing.T) {
	for _, c := range []struct {
		name, code string
		want       string
	}{
		{"accepted", "123456", "<nil>"},
		{"wrong", "000000", "AWS did not accept the MFA code"},
	} {
		t.Run(c.name, func(t *testing.T) {
			serve(t, failedRun(t, "STANDARD"))
			useMFAProfile(t)
			var asked []string
			err := SignIn(t.Context(), executionARN, func(serial string) (string, error) {
				asked = append(asked, serial)
				return c.code, nil
			})
			for i := 0; err == nil && i < 2; i++ {
				_, err = Fetch(t.Context(), executionARN, nil)
			}
			if !strings.HasPrefix(fmt.Sprint(err), c.want) || !slices.Equal(asked, []string{device}) {
				t.Errorf("got %v, after asking for %q", err, asked)
			}
		})
	}
}

// optionsSeen stands for STS's client, so that a wrong endpoint is never called.
type optionsSeen struct{ sts.Options }

func (s *optionsSeen) AssumeRole(_ context.Context, _ *sts.AssumeRoleInput, options ...func(*sts.Options)) (*sts.AssumeRoleOutput, error) {
	for _, apply := range options {
		apply(&s.Options)
	}
	return &sts.AssumeRoleOutput{}, nil
}

func TestRoleIsAssumedAtTheConfiguredEndpoint(t *testing.T) {
	for want, own := range map[string]*string{"general": nil, "for STS": aws.String("for STS")} {
		seen := &optionsSeen{sts.Options{BaseEndpoint: own}}
		_, err := roleClient{seen, &aws.Config{BaseEndpoint: aws.String("general")}}.AssumeRole(t.Context(), nil)
		if got := aws.ToString(seen.BaseEndpoint); got != want || err != nil {
			t.Errorf("got %q, %v, want %q", got, err, want)
		}
	}
}
