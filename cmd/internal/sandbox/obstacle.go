package sandbox

import "fmt"

// ObstacleKind is a reason why a function can't be run on this computer. Its text has a place for the Subject.
type ObstacleKind string

// The kinds of obstacle.
const (
	Unreadable       ObstacleKind = "%s"
	ContainerImage   ObstacleKind = "it is a container image%s"
	RemoteCode       ObstacleKind = "its code is not on this computer, but at %s"
	MissingCode      ObstacleKind = "its code should be at %s, and nothing is there"
	OtherRuntime     ObstacleKind = "its Runtime is %q, and stepback runs Node.js, Python and bootstrap programs"
	MissingProgram   ObstacleKind = "it needs %s, which is not on the PATH or does not start"
	MalformedHandler ObstacleKind = "its Handler is %q, which is not FILE.FUNCTION"
	MissingFile      ObstacleKind = "its code has no file %s: if that is built, build it first"
	NeedsBuild       ObstacleKind = "%s is TypeScript: install esbuild in the project, or build it first"
	NotExecutable    ObstacleKind = "%s is not executable"
	OtherPlatform    ObstacleKind = "%s is built for another system or processor"
	MissingPackage   ObstacleKind = "it imports %s, which a deployment would have but is not installed here: install it with npm or pip"
)

// Obstacle is why a function can't be run here, though it may well run on Lambda.
type Obstacle struct {
	Kind    ObstacleKind
	Subject string
}

func (o *Obstacle) Error() string { return fmt.Sprintf(string(o.Kind), o.Subject) }
