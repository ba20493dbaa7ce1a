package emulator

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"

	"stepback/cmd/internal/emulator/emulatortest"
	"stepback/history/payload"
)

func clientAt(url string) Client {
	return Client{URL: url, Region: "us-east-1", Credentials: aws.Credentials{AccessKeyID: "dummy", SecretAccessKey: "dummy"}}
}

// testdata/moto.txt has pairs of lines: a call, and its result or error. … stands for any text.
func TestAgainstMoto(t *testing.T) {
	client := clientAt(emulatortest.Moto(t))
	text, err := os.ReadFile("testdata/moto.txt")
	if err != nil {
		t.Fatal(err)
	}
	lines := strings.FieldsFunc(string(text), func(r rune) bool { return r == '\n' })
	for i := 0; i < len(lines); i += 2 {
		call := strings.SplitN(lines[i], " ", 3)
		parameters, err := payload.Parse(call[2])
		if err != nil {
			t.Fatal(err)
		}
		result, failure, err := client.Call(t.Context(), call[0], call[1], parameters)
		got := fmt.Sprint(err)
		if failure != nil {
			got = failure.Error + ": " + failure.Cause
		} else if err == nil {
			got = payload.JSON(result)
		}
		if want := strings.TrimSpace(lines[i+1]); !regexp.MustCompile("(?s)^" + strings.ReplaceAll(regexp.QuoteMeta(want), "…", ".*") + "$").MatchString(got) {
			t.Errorf("%s\n got %s\nwant %s", lines[i], got, want)
		}
	}
}

func TestAnswerThatIsNotTheService(t *testing.T) {
	for _, status := range []int{http.StatusOK, http.StatusFound, http.StatusNotFound, http.StatusInternalServerError} {
		calls := 0
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			calls++
			w.Header().Set("Location", "/elsewhere")
			w.WriteHeader(status)
			fmt.Fprint(w, "<html><p>hello</p></html>")
		}))
		_, failure, err := clientAt(server.URL).Call(t.Context(), "sns", "publish", payload.NewObject())
		if server.Close(); err == nil || failure != nil || calls != 1 {
			t.Errorf("status %d: failure %v and error %v after %d calls; want an error that no Catch sees, after one", status, failure, err, calls)
		}
	}
}
