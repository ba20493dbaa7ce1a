package jsonata

import (
	"stepback/history/payload"
	"stepback/runtime/internal/awsfunc"
)

// Work is counted, never timed, so an expression ends the same way on every machine.
const (
	// maxNesting bounds the syntax tree's height, to which each link of an operator chain adds one.
	maxNesting = 2_000
	// maxDepth bounds all recursion, such as that into nested values.
	maxDepth = 10_000
	// maxSteps bounds time and memory together. A step is one node evaluated,
	// one item visited or bytesPerStep of text read or written.
	maxSteps     = 20_000_000
	bytesPerStep = 32
	// containerSteps is the price of allocating an object, an array or a call's scope.
	containerSteps = 4
	// maxSize bounds in bytes a string, or the JSON of a container, that an expression builds.
	maxSize = 64 << 20
)

// limits are those that the host of an evaluator sets.
type limits struct {
	nesting     int // evaluations within evaluations
	span        int // items of [a..b]
	progression int // items of $range
	characters  int // of a string that an expression builds
}

// awsLimits are what people have measured on AWS.
var awsLimits = limits{nesting: 100, span: 873_782, progression: 360_145, characters: 1<<23 - 1}

// budget counts the work of one evaluation, and ends it when a limit is passed.
type budget struct {
	limits    limits
	nesting   int // of the nodes being evaluated
	position  int // of the operator or call to blame
	depthLeft int
	stepsLeft int
}

func (b *budget) tooDeep() {
	b.fail(codeLimit, "stack overflow: the expression nests more than %d deep, which AWS does not allow; "+
		"make recursion tail-recursive, or shorten a long chain of operators", b.limits.nesting)
}

// checkLength passes on a value that was just built, unless it is too long a string.
func (ev *evaluator) checkLength(v value) value {
	if text, ok := v.(payload.String); ok && len(text) > ev.limits.characters && awsfunc.UTF16Length(ev.scan(string(text))) > ev.limits.characters {
		ev.fail(codeLimit, "the expression builds a string of more than %d characters, which exceeds AWS's memory limit", ev.limits.characters)
	}
	return v
}

func (b *budget) spend(steps int) {
	if b.stepsLeft -= steps; b.stepsLeft < 0 {
		b.outOfSteps()
	}
}

func (b *budget) outOfSteps() {
	b.fail(codeLimit, "the expression needs more than %d steps: look for endless recursion or a huge sequence", maxSteps)
}

func (b *budget) spendText(length int) { b.spend(length / bytesPerStep) }

// reserve pays for a string before it is built.
func (b *budget) reserve(length int) {
	b.checkSize(length)
	b.spendText(length)
}

func (b *budget) checkSize(size int) {
	if size > maxSize {
		b.fail(codeLimit, "the expression builds a value of more than %d MiB", maxSize>>20)
	}
}

// enter guards one level of recursion, which leave ends. A failure needs no leave.
func (b *budget) enter() {
	if b.depthLeft--; b.depthLeft < 0 {
		b.fail(codeLimit, "stack overflow: calls or values nest too deeply; look for recursion that never ends, or make it tail-recursive")
	}
	b.spend(1)
}

func (b *budget) leave() { b.depthLeft++ }

// textBuilder builds a string within the limits.
type textBuilder struct {
	ev    *evaluator
	bytes []byte
}

func (b *textBuilder) add(text string) {
	b.ev.checkSize(len(b.bytes) + len(text))
	b.ev.spend(1 + len(text)/bytesPerStep)
	b.bytes = append(b.bytes, text...)
}

func (b *textBuilder) value() payload.String { return payload.String(b.bytes) }
