package tutor

// Words are all that the panel, the transcript and the list of lessons say of their own. Those with a verb such as %s are formats.
type Words struct {
	// The borders, and what each key does.
	Step, SetAside, Waiting, NextLesson                               string
	Return, ReadAll, Pause, Resume, GoOn, Predict, Skip, DoIt         string
	Finish, Next, ToNextLesson, Undo, Previous, Hide, Auto            string
	Edit, Hint, Task, ShowSolution, Copy, Scenarios, Runs, TryAttempt string

	// Pages.
	Advice, YourAnswer, YouPredict, Press, Refuted, Inferred, Score string
	Right, Answer, Wrong, Undone                                    string

	// Exercises.
	HintLabel, Invalid, AllHold, Solved, IsNot, IsNotSo, Effects, EffectsAre, LateWorkers, InRun string
	EditorTitle, InvalidTitle, SolutionTitle, RunsTitle, StandIn                                 string
	Showing, Wrote, Watching                                                                     string
	StartPasses, SolutionFails, Redrive, Shared, Succeeded, NoRuns                               string

	// The transcript.
	NewRun, PredictLabel, PressLabel, But, Found, DebuggerSaid, ClaimsHeld, NotBorneOut string
	AsGiven, WithSolution, StartFails                                                   string

	// Choosing a lesson, and finishing one.
	Lessons, LessonsHere, HasMistake, NotMarked string
}

// English is the panel's own language.
var English = Words{
	Step:       "Step %d/%d",
	SetAside:   "Lesson set aside.",
	Waiting:    "Waiting for %s",
	NextLesson: "Next lesson: %s",

	Return: "return to it", ReadAll: "read all", Pause: "pause", Resume: "resume", GoOn: "go on", Predict: "predict", Skip: "skip", DoIt: "do it for me",
	Finish: "finish", Next: "next", ToNextLesson: "next lesson", Undo: "undo my keys", Previous: "previous", Hide: "hide", Auto: "auto",
	Edit: "edit", Hint: "hint", Task: "task", ShowSolution: "solution", Copy: "edit on disk", Scenarios: "next scenario", Runs: "runs", TryAttempt: "try it",

	Advice:     "In your own workflow",
	YourAnswer: "Your answer:",
	YouPredict: "You predict:",
	Press:      "Press",
	Refuted:    "This step's claim does not hold:",
	Inferred:   "Inferred:",
	Score:      "Right predictions: %d of %d.",
	Right:      "Right: %s.",
	Answer:     "Answer: %s.",
	Wrong:      "You said: %s. Answer: %s.",
	Undone:     "Back on the lesson's own run: your keys are undone.",

	HintLabel:     "Hint %d/%d:",
	Invalid:       "The definition can't be run:",
	AllHold:       "Every scenario holds.",
	Solved:        "With this solution, every scenario holds.",
	IsNot:         "%s is %s, not %s",
	IsNotSo:       "%s is %s; wanted: %s",
	Effects:       "%s took effect for %s, not %s",
	EffectsAre:    "%s took effect for %s",
	LateWorkers:   "the worker of %s ends with no %s after it",
	InRun:         "in %s, %s",
	EditorTitle:   "Fix the definition",
	InvalidTitle:  "The definition can't be run",
	SolutionTitle: "One solution",
	RunsTitle:     "Runs",
	StandIn:       "No valid definition yet",
	Showing:       "In view: %s.",
	Wrote:         "Wrote %s. Each time you save it, it is tried.",
	Watching:      "Read %s, which was there already. Each time you save it, it is tried.",
	StartPasses:   "every scenario holds already, so there is nothing to fix",
	SolutionFails: "the solution fails %q: %s",
	Redrive:       "Redrive: %s",
	Shared:        "Their inputs: %s",
	Succeeded:     "succeeded",
	NoRuns:        "this step has no runs to list",

	NewRun:       "A new run: %s (%s)",
	PredictLabel: "Predict:",
	PressLabel:   "Press:",
	But:          "%s, but %s",
	Found:        "it is %s",
	DebuggerSaid: "The debugger said: %s",
	ClaimsHeld:   "%d of %d claims held.",
	NotBorneOut:  "The lesson's text is not borne out where a claim is marked ✗.",
	AsGiven:      "As given:",
	WithSolution: "With the solution:",
	StartFails:   "it needs a fix",

	Lessons:     "Lessons",
	LessonsHere: "Lessons here",
	HasMistake:  "has a mistake",
	NotMarked:   "The lesson could not be marked as done: %s",
}
