package history

import (
	"crypto/sha256"
	"encoding/hex"
	"strconv"
	"strings"
)

// ChildName is the execution name of child i.
func (m *MapRun) ChildName(i int) string {
	if remote := m.remote[i]; remote != nil {
		arn, _ := ParseARN(remote.arn)
		return arn.Execution()
	}
	return uuidOf(strconv.AppendInt(append(append(make([]byte, 0, 256), m.ARN...), '/'), int64(i), 10))
}

func uuidOf(text []byte) string {
	sum := sha256.Sum256(text)
	x := hex.EncodeToString(sum[:16])
	return x[:8] + "-" + x[8:12] + "-" + x[12:16] + "-" + x[16:20] + "-" + x[20:]
}

// ChildARN is the execution ARN of child i.
func (m *MapRun) ChildARN(i int) string { return m.childARN(i, m.ChildName(i)) }

func (m *MapRun) childARN(i int, name string) string {
	if remote := m.remote[i]; remote != nil {
		return remote.arn
	}
	machine := m.ARN[:strings.LastIndexByte(m.ARN, ':')+1]
	if m.hasExpressARNs() {
		return strings.Replace(machine, ":mapRun:", ":express:", 1) + name + ":" + uuidOf([]byte(name))
	}
	return strings.Replace(machine, ":mapRun:", ":execution:", 1) + name
}

func (m *MapRun) hasExpressARNs() bool { return m.Workflow.IsExpress() && !m.standardARNs }
