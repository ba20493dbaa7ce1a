// Package asl parses, compiles and validates a definition in the Amazon States Language.
package asl

import "stepback/history/payload"

// Machine is a valid definition. It never changes, and is safe for concurrent use.
type Machine struct {
	Source  payload.Value // the definition as JSON
	Root    *Scope
	States  []*State // all of them, nested ones too, in the order of the source
	Timeout *Expr    // TimeoutSeconds

	// Placeholders are the ${…} that the definition still has, as they are written.
	Placeholders []string
	Declared     map[string]string // as in Source
	Undecided    Undecided

	byName map[string]*State
}

// State is the state of that name at any depth, or nil.
func (m *Machine) State(name string) *State { return m.byName[name] }

// Scope is the top level, a Parallel's branch or a Map's processor.
type Scope struct {
	Start  *State
	States []*State
	Parent *State // nil at the top level
	Index  int    // among the parent's branches
}

// Type is a state's type.
type Type string

// The eight types of state.
const (
	Pass     Type = "Pass"
	Task     Type = "Task"
	Choice   Type = "Choice"
	Wait     Type = "Wait"
	Succeed  Type = "Succeed"
	Fail     Type = "Fail"
	Parallel Type = "Parallel"
	Map      Type = "Map"
)

// State is one state. A field that the definition leaves out is nil or zero. A
// field and its …Path twin, or its JSONata form, share one *Expr.
type State struct {
	Name    string
	Type    Type
	Scope   *Scope
	Source  payload.Value // the state as JSON
	JSONata bool
	Next    *State // for a Choice, its Default; nil at an end
	// Unfilled is a ${placeholder} that stands where the state can't run without its value, such as Type.
	// A transition to a placeholder leads to a Pass state that is named after it and has this set.
	Unfilled string

	InputPath      *Expr // a Path, or the Literal null
	Parameters     *Expr // or Arguments; a Map has its own in Map.ItemSelector
	Result         *Expr // of a Pass
	ResultSelector *Expr
	ResultPath     *Expr // a Path, or the Literal null
	Output         *Expr // Output; or OutputPath: a Path, or the Literal null
	Assign         []Field
	Retry          []Retrier
	Catch          []Catcher

	Resource           Resource
	Timeout, Heartbeat *Expr
	Credentials        *Expr // gives an object with RoleArn

	Choices            []*Rule
	Seconds, Timestamp *Expr
	Error, Cause       *Expr

	Branches []*Scope // a Map has one: its processor
	Map      *MapOptions

	file     *Source
	declared *node // in file; nil if there is none
}

// Resource is what a Task calls.
type Resource struct {
	ARN  string // as written
	Kind ResourceKind
	// Service and Action are an integration's resourceType and resource, as its
	// events spell them: "aws-sdk:s3" and "getObject", "states" and "startExecution.sync:2".
	Service, Action string
	Sync, Callback  bool
}

// ResourceKind decides which events a Task writes.
type ResourceKind uint8

// The kinds of resource. One that is only a placeholder is a Function.
const (
	Integration ResourceKind = iota
	Function
	Activity
)

// Retrier is an entry of Retry, with AWS's defaults filled in.
type Retrier struct {
	Errors                          []string
	Interval, MaxAttempts, MaxDelay int // MaxDelay is 0 for no cap
	Backoff                         float64
	Jitter                          bool
	Unfilled                        string // a placeholder that stands for one of the above
}

// Catcher is an entry of Catch.
type Catcher struct {
	Errors     []string
	Next       *State
	ResultPath *Expr
	Output     *Expr
	Assign     []Field
}

// Rule is a Choice rule, or a part of one. One that Infer makes has only Next.
type Rule struct {
	// Operator is "And", "Or", "Not", "Condition", or a comparison without the Path suffix, such as "StringEquals".
	Operator string
	Rules    []*Rule // of And, Or and Not
	Variable *Expr
	Operand  *Expr // what is compared with, or the Condition

	Next   *State
	Output *Expr
	Assign []Field
}

// MapOptions are the fields that only a Map has.
type MapOptions struct {
	Items          *Expr // Items or ItemsPath
	ItemSelector   *Expr
	MaxConcurrency *Expr

	Distributed                         bool
	ExpressChildren                     bool
	Label                               string
	ToleratedCount, ToleratedPercentage *Expr
	Reader                              *ItemReader
	Batcher                             *ItemBatcher
	Writer                              *ResultWriter
}

// ItemReader is where a Distributed Map's items come from.
type ItemReader struct {
	List       bool  // listObjectsV2, not getObject
	Parameters *Expr // or Arguments
	MaxItems   *Expr

	InputType, ManifestType, Transformation, ItemsPointer string
	CSVHeaderLocation, CSVDelimiter                       string
	CSVHeaders                                            []string
}

// ItemBatcher groups a Distributed Map's items.
type ItemBatcher struct {
	MaxItems, MaxBytes, Input *Expr
}

// ResultWriter formats and exports a Distributed Map's results.
type ResultWriter struct {
	Parameters                 *Expr // or Arguments; nil if nothing is exported
	Transformation, OutputType string
}
