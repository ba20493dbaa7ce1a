package report

import (
	"fmt"
	"html"
	"io"
	"strings"
	"unicode"

	"stepback/history/lists"
	"stepback/history/payload"
)

// Markdown writes the report as GitHub and GitLab read it.
func (d *Document) Markdown(w io.Writer) error {
	parts := append([]string{"# " + plain(d.Title), plain(d.Lead)}, lists.Map(d.Blocks, markdownOf)...)
	_, err := io.WriteString(w, strings.Join(parts, "\n\n")+"\n")
	return err
}

func markdownOf(b Block) string {
	switch {
	case b.Part != "":
		return "### " + plain(b.Part)
	case b.Section != "":
		return "## " + plain(b.Section)
	case b.Note != "":
		return "> " + plain(b.Note)
	case b.Cause != nil:
		return markdownCause(b.Cause)
	case b.Facts != nil:
		return strings.Join(lists.Map(b.Facts, func(f Fact) string {
			if f.IsCode {
				return "- **" + f.Name + ":** " + span(f.Value)
			}
			return "- **" + f.Name + ":** " + plain(f.Value)
		}), "\n")
	case b.Chain != nil:
		var lines []string
		for i, link := range b.Chain {
			lines = append(lines, fmt.Sprintf("%d. %s %s (event %d)", i+1, plain(link.Place), plain(link.Why), link.Event))
		}
		return strings.Join(lines, "\n")
	case b.Code != nil:
		return folded(b.Code.Title, fenced(b.Code.Language, b.Code.Text))
	case b.Table != nil:
		return folded(b.Table.Title, markdownTable(b.Table))
	case b.Graph != nil:
		return fenced("mermaid", b.Graph.Mermaid)
	}
	return plain(b.Paragraph)
}

func markdownCause(c *Cause) string {
	text := "**" + plain(c.Where) + "**"
	if said := strings.Trim(c.Error+": "+c.Message, ": "); said != "" {
		text += "\n\n" + fenced("text", said)
	}
	if len(c.Stack) > 0 {
		text += "\n\n" + folded("Stack trace", fenced("text", strings.Join(c.Stack, "\n")))
	}
	return text
}

func markdownTable(t *Table) string {
	line := func(cells []string) string { return "| " + strings.Join(cells, " | ") + " |" }
	var rule []string
	for _, cell := range t.Rows[0].Cells {
		rule = append(rule, map[bool]string{false: "---", true: "--:"}[cell.Kind == Figure])
	}
	lines := []string{line(t.Head), line(rule)}
	for _, row := range t.Rows {
		lines = append(lines, line(lists.Map(row.Cells, markdownCell)))
	}
	return strings.Join(lines, "\n")
}

func markdownCell(c Cell) string {
	if c.Bar != nil {
		const cells = 20
		from := min(int(c.Bar.From*cells/100), cells-1)
		length := min(max(int(c.Bar.Length*cells/100+0.5), 1), cells-from)
		return span(strings.Repeat("·", from) + strings.Repeat("█", length) + strings.Repeat("·", cells-from-length))
	}
	text := plain(c.Text)
	if c.Kind == Name && c.Text != "" && !strings.Contains(c.Text, `\|`) { // in a table, no code span can hold those two
		text = strings.ReplaceAll(span(c.Text), "|", `\|`)
	}
	if text != "" && c.Aside != "" {
		text += " (" + plain(c.Aside) + ")"
	} else {
		text += plain(c.Aside)
	}
	return strings.Repeat("&emsp;", c.Depth) + strings.TrimSpace(c.Mark.Glyph+" "+text)
}

func folded(title, content string) string {
	if title == "" {
		return content
	}
	return "<details><summary>" + html.EscapeString(payload.Printable(title)) + "</summary>\n\n" + content + "\n\n</details>"
}

// backticks are more in a row than the text has, and at least so many.
func backticks(text string, least int) string {
	fence := strings.Repeat("`", least)
	for strings.Contains(text, fence) {
		fence += "`"
	}
	return fence
}

func fenced(language, text string) string {
	fence := backticks(text, 3)
	return fence + language + "\n" + printableLines(text) + "\n" + fence
}

func printableLines(text string) string {
	lines := strings.Split(strings.TrimRight(strings.NewReplacer("\r\n", "\n", "\t", "    ").Replace(text), "\n"), "\n")
	return strings.Join(lists.Map(lines, payload.Printable), "\n")
}

func span(text string) string {
	fence := backticks(text, 1)
	if text = payload.Printable(text); len(fence) > 1 {
		text = " " + text + " "
	}
	return fence + text + fence
}

// plain escapes text for one line. A word that a site would turn into a link or a mention, which no backslash prevents, is set as code. So is a path.
func plain(text string) string {
	words := strings.Fields(payload.Printable(text))
	for i, word := range words {
		if lower := strings.ToLower(word); strings.Contains(lower, "://") || strings.Contains(lower, "www.") || strings.Contains(word, "@") || strings.HasPrefix(word, "$.") {
			if words[i] = span(word); !strings.Contains(word, "|") {
				continue
			}
			word = strings.NewReplacer("://", ":\u2060//", "@", "@\u2060", ".", "\u2060.").Replace(word)
		}
		words[i] = escaped(word, i == 0)
	}
	return strings.Join(words, " ")
}

func escaped(word string, first bool) string {
	var out strings.Builder
	runes := []rune(word)
	inWord := func(i int) bool {
		return 0 <= i && i < len(runes) && (unicode.IsLetter(runes[i]) || unicode.IsDigit(runes[i]))
	}
	for i, r := range runes {
		startsList := first && (i == 0 && strings.ContainsRune("+-=", r) || i == len(runes)-1 && strings.ContainsRune(".)", r) && strings.Trim(word, "0123456789.)") == "")
		if strings.ContainsRune("\\`*[]<>&|~$#", r) || r == '_' && (!inWord(i-1) || !inWord(i+1)) || startsList {
			out.WriteByte('\\')
		}
		out.WriteRune(r)
	}
	return out.String()
}
