package sandbox

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"stepback/history/payload"
)

var notFound = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?:Cannot find (?:module|package)|No module named) '((?:@[\w.-]+/)?\w[\w-]*)`)
})

// inLambda are the packages that Lambda's runtimes bring, besides those of @aws-sdk and @smithy.
var inLambda = []string{"boto3", "botocore", "s3transfer", "urllib3", "jmespath", "dateutil", "six", "cfnresponse", "cfn-response"}

// missingPackage names the package that an error is about, if a deployment would have it. Such an error
// is this computer's and not the function's, so no Catch of the machine may hide it.
func (p *process) missingPackage(posted report) string {
	if !posted.failed {
		return ""
	}
	document, _ := payload.Parse(posted.body)
	message, _ := payload.Field(document, "errorMessage").(payload.String)
	match := notFound().FindStringSubmatch(string(message))
	if match == nil {
		return ""
	}
	name := match[1]
	if strings.HasPrefix(name, "@aws-sdk/") || strings.HasPrefix(name, "@smithy/") || slices.Contains(inLambda, name) || len(p.function.RemoteLayers) > 0 {
		return name
	}
	folders := []string{p.root}
	for _, layer := range p.layers {
		folders = append(folders, layer.Path, filepath.Join(layer.Path, "nodejs"))
	}
	for _, folder := range folders {
		// A distribution is often named after its module, as PyYAML and python-dotenv are.
		requirements, _ := os.ReadFile(filepath.Join(folder, "requirements.txt"))
		text, _ := os.ReadFile(filepath.Join(folder, "package.json"))
		manifest, _ := payload.Parse(string(text))
		if payload.Field(manifest, "dependencies", name) != nil || strings.Contains(strings.ReplaceAll(strings.ToLower(string(requirements)), "-", "_"), strings.ToLower(name)) {
			return name
		}
	}
	return ""
}
