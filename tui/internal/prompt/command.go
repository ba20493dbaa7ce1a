package prompt

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/width"

	"stepback/history/lists"
	"stepback/history/phrase"
	"stepback/runtime/spell"
)

// Command is something to type after a colon.
type Command struct {
	Name, Usage, Help string // an optional argument is in brackets
	Key               string // if it only does what a key does
	Run               func(argument string) error
	Complete          Completer // or nil
	WhileMoving       bool      // it does not pause the run
	NeedsChildren     bool      // those that are still on AWS are loaded first
}

// Synopsis is the command with its usage: ":save FILE".
func (c *Command) Synopsis() string { return strings.TrimSpace(":" + c.Name + " " + c.Usage) }

// About is the command's help, with its key if it has one.
func (c *Command) About() string {
	if c.Key == "" {
		return c.Help
	}
	return c.Help + " (key: " + c.Key + ")"
}

// Commands drive completion, the help and the manual. An abbreviation means the first that begins so.
type Commands []Command

// Names are those of all the commands.
func (table Commands) Names() []string {
	return lists.Map(table, func(c Command) string { return c.Name })
}

// matching are the commands whose names begin with some text or, if none does, whose name and help hold all its words.
func (table Commands) matching(text string) Commands {
	text = strings.ToLower(text)
	if found := slices.DeleteFunc(slices.Clone(table), func(c Command) bool { return !strings.HasPrefix(c.Name, text) }); len(found) > 0 {
		return found
	}
	return slices.DeleteFunc(slices.Clone(table), func(c Command) bool { return !phrase.HasWords(c.Name+" "+c.Help, strings.Fields(text)) })
}

// Narrowed is a line with its command's name, and the blank after it, in ASCII, if a Japanese keyboard typed them full-width.
func Narrowed(line string) string {
	end := strings.IndexFunc(line, unicode.IsSpace)
	if end < 0 {
		return width.Fold.String(line)
	}
	return width.Fold.String(line[:end]) + " " + strings.TrimLeftFunc(line[end:], unicode.IsSpace)
}

// Find is the command of exactly this name, or the action that these words spell. It is nil if there is neither.
func (table Commands) Find(words string) *Command {
	if at := slices.Index(table.Names(), words); at >= 0 {
		return &table[at]
	}
	return table.action(words)
}

// action is the action that a whole line spells in words, such as "step over" or "next mark", or nil.
func (table Commands) action(line string) *Command {
	name := strings.TrimPrefix(strings.Join(strings.Fields(strings.ToLower(line)), "-"), "step-")
	if at := slices.IndexFunc(table, func(c Command) bool { return c.Key != "" && c.Name == name }); at >= 0 {
		return &table[at]
	}
	return nil
}

// Parse splits a line into its command and its argument.
func (table Commands) Parse(line string) (*Command, string, error) {
	if c := table.action(line); c != nil {
		return c, "", nil
	}
	name, argument, _ := strings.Cut(line, " ")
	c, err := table.named(name)
	if argument = strings.TrimSpace(argument); err == nil && (argument == "" && c.Usage != "" && c.Usage[0] != '[' || argument != "" && c.Usage == "") {
		err = fmt.Errorf("usage: %s", c.Synopsis())
	}
	return c, argument, err
}

// named is the command of that name, or the first whose name begins so.
func (table Commands) named(name string) (*Command, error) {
	at := slices.IndexFunc(table, func(c Command) bool { return strings.HasPrefix(c.Name, name) })
	if name == "w" { // as in vi
		return table.named("save")
	}
	if at >= 0 && name != "" {
		return &table[at], nil
	}
	const leastWord = 3 // anything shorter is in some command's help by chance
	near := spell.Nearest(name, table.Names())
	if found := table.matching(name); near == "" && len(name) >= leastWord && len(found) > 0 {
		near = found[0].Name
	}
	if near != "" {
		return nil, fmt.Errorf("there is no command :%s; did you mean :%s?", name, near)
	}
	return nil, fmt.Errorf("there is no command :%s; tab lists them", name)
}

// Completion is a word to offer, and the whole line once it is taken.
type Completion struct {
	Word, Line string
	About      string // of a command
}

// Completer offers ends for a command's argument. It gives the part that stays, and the words that may follow it.
type Completer func(argument string) (kept string, words []string)

// Words is a Completer that offers whole arguments from some lists.
func Words(lists ...func() []string) Completer {
	return func(string) (_ string, words []string) {
		for _, list := range lists {
			words = append(words, list()...)
		}
		return "", words
	}
}

// Complete is what tab offers for a line.
func (table Commands) Complete(line string) (found []Completion) {
	name, argument, named := strings.Cut(line, " ")
	c, err := table.named(name)
	if !named || err != nil || c.Key != "" && argument != "" {
		return lists.Map(table.matching(line), func(c Command) Completion { return Completion{c.Name, c.Name + " ", c.About()} })
	}
	if c.Complete == nil {
		return nil
	}
	kept, words := c.Complete(argument)
	typed := strings.ToLower(argument[len(kept):])
	// Words that contain the typed text are offered only if none begins with it.
	for _, begins := range [...]bool{true, false} {
		for _, word := range words {
			if at := strings.Index(strings.TrimPrefix(strings.ToLower(word), `"`), strings.TrimPrefix(typed, `"`)); at >= 0 && (at == 0) == begins {
				found = append(found, Completion{Word: word, Line: name + " " + kept + word})
			}
		}
		if len(found) > 0 {
			break
		}
	}
	return found
}
