package sandbox

import "fmt"

// ObstacleKind is a reason why a function can't be run on this computer.
type ObstacleKind int

// The kinds of obstacle, each with what its Subject is.
const (
	Unreadable       ObstacleKind = iota + 1 // the error
	ContainerImage                           // nothing
	RemoteCode                               // its URI
	MissingCode                              // its path
	OtherRuntime                             // the Runtime
	MissingProgram                           // node or python3
	MalformedHandler                         // the Handler
	MissingFile                              // the file that the Handler names
	NeedsBuild                               // the TypeScript file
	NotExecutable                            // the bootstrap
	OtherPlatform                            // the bootstrap
	MissingPackage                           // the package
)

// Obstacle is why a function can't be run here, though it may well run on Lambda.
type Obstacle struct {
	Kind    ObstacleKind
	Subject string
}

var obstacleWords = map[ObstacleKind]string{
	Unreadable:       "%s",
	ContainerImage:   "it is a container image%s",
	RemoteCode:       "its code is not on this computer, but at %s",
	MissingCode:      "its code should be at %s, and nothing is there",
	OtherRuntime:     "its Runtime is %q, and stepback runs Node.js, Python and bootstrap programs",
	MissingProgram:   "it needs %s, which is not on the PATH or does not start",
	MalformedHandler: "its Handler is %q, which is not FILE.FUNCTION",
	MissingFile:      "its code has no file %s: if that is built, build it first",
	NeedsBuild:       "%s is TypeScript: install esbuild in the project, or build it first",
	NotExecutable:    "%s is not executable",
	OtherPlatform:    "%s is built for another system or processor",
	MissingPackage:   "it imports %s, which a deployment would have but is not installed here: install it with npm or pip",
}

func (o *Obstacle) Error() string { return fmt.Sprintf(obstacleWords[o.Kind], o.Subject) }
