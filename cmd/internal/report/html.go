package report

import (
	_ "embed" // the page's styles
	"fmt"
	"html"
	"io"
	"strings"

	"stepback/history/lists"
)

//go:embed page.css
var styles string

// A page is written without html/template, whose reflection keeps the linker from dropping the AWS SDK's unused code.
type page struct{ strings.Builder }

// put adds markup. It escapes every text that it fills in.
func (p *page) put(markup string, texts ...string) {
	escaped := lists.Map(texts, func(text string) any { return html.EscapeString(printableLines(text)) })
	fmt.Fprintf(p, markup+"\n", escaped...)
}

// HTML writes the report as one page, which has no script and loads nothing.
func (d *Document) HTML(w io.Writer) error {
	var p page
	p.put(`<!doctype html><html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">`)
	p.put(`<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">`)
	p.put(`<title>%s</title><style>`, d.Title)
	p.WriteString(styles)
	p.put(`</style></head><body><header>`)
	if d.Status.Word != "" {
		p.put(`<span class="pill %s">%s %s</span>`, d.Status.Class, d.Status.Glyph, d.Status.Word)
	}
	p.put(`<h1>%s</h1><p>%s</p><nav>`, d.Title, d.Lead)
	for i, b := range d.Blocks {
		if b.Section != "" {
			p.put(`<a href="#s%s">%s</a>`, fmt.Sprint(i), b.Section)
		}
	}
	p.put(`</nav></header><main>`)
	for i, b := range d.Blocks {
		p.block(b, i)
	}
	p.put(`</main></body></html>`)
	_, err := io.WriteString(w, p.String())
	return err
}

func (p *page) block(b Block, index int) {
	switch {
	case b.Part != "":
		p.put(`<h3>%s</h3>`, b.Part)
	case b.Section != "":
		p.put(`<h2 id="s%s">%s</h2>`, fmt.Sprint(index), b.Section)
	case b.Note != "":
		p.put(`<p class="note">%s</p>`, b.Note)
	case b.Cause != nil:
		p.cause(b.Cause)
	case b.Facts != nil:
		p.put(`<dl>`)
		for _, f := range b.Facts {
			p.put(`<dt>%s</dt><dd class="%s">%s</dd>`, f.Name, map[bool]string{true: "name"}[f.IsCode], f.Value)
		}
		p.put(`</dl>`)
	case b.Chain != nil:
		p.put(`<ol class="chain">`)
		for _, link := range b.Chain {
			p.put(`<li><b>%s</b> %s <small>event %s</small></li>`, link.Place, link.Why, fmt.Sprint(link.Event))
		}
		p.put(`</ol>`)
	case b.Code != nil:
		p.folded(b.Code.Title, func() { p.put(`<pre>%s</pre>`, b.Code.Text) })
	case b.Table != nil:
		p.folded(b.Table.Title, func() { p.table(b.Table) })
	case b.Graph != nil:
		p.put(`<figure><div>`)
		p.WriteString(b.Graph.SVG)
		p.put(`</div><figcaption><i class="succeeded">✓ succeeded</i> <i class="caught">! caught or retried</i> <i class="failed">✗ failed</i>`)
		p.put(`<i class="aborted">⊘ aborted</i> <i>A heavy line was taken, and a dashed one is a Catch.</i></figcaption></figure>`)
	default:
		p.put(`<p>%s</p>`, b.Paragraph)
	}
}

func (p *page) folded(title string, content func()) {
	if title != "" {
		p.put(`<details><summary>%s</summary>`, title)
		defer p.put(`</details>`)
	}
	content()
}

func (p *page) cause(c *Cause) {
	p.put(`<div class="callout"><p class="where">%s</p>`, c.Where)
	if c.Error+c.Message != "" {
		p.put(`<p class="said"><b>%s</b>%s</p>`, c.Error, c.Message)
	}
	if len(c.Stack) > 0 {
		p.block(Block{Code: &Code{Title: "Stack trace", Text: strings.Join(c.Stack, "\n")}}, 0)
	}
	p.put(`</div>`)
}

func (p *page) table(t *Table) {
	p.put(`<div class="table"><table><thead><tr>`)
	for i, name := range t.Head {
		p.put(`<th class="%s">%s</th>`, map[bool]string{true: "figure"}[t.Rows[0].Cells[i].Kind == Figure], name)
	}
	p.put(`</tr></thead>`)
	for _, row := range t.Rows {
		p.put(`<tbody><tr>`)
		for _, cell := range row.Cells {
			p.cell(cell)
		}
		p.put(`</tr>`)
		if row.Details != nil {
			p.put(`<tr><td class="more" colspan="%s">`, fmt.Sprint(len(t.Head)))
			p.folded("Details", func() {
				for _, code := range row.Details {
					p.put(`<h4>%s</h4><pre>%s</pre>`, code.Title, code.Text)
				}
			})
			p.put(`</td></tr>`)
		}
		p.put(`</tbody>`)
	}
	p.put(`</table></div>`)
}

func (p *page) cell(c Cell) {
	if bar := c.Bar; bar != nil {
		p.put(`<td class="track"><div><span class="%s" style="margin-left:%s%%;width:%s%%"></span></div></td>`, bar.Class, fmt.Sprintf("%.2f", bar.From), fmt.Sprintf("%.2f", bar.Length))
		return
	}
	p.put(`<td class="%s" style="--depth:%s">`, string(c.Kind), fmt.Sprint(c.Depth))
	if c.Mark.Glyph != "" {
		p.put(`<i class="%s" title="%s">%s</i>`, c.Mark.Class, c.Mark.Word, c.Mark.Glyph)
	}
	p.put(`%s <small>%s</small></td>`, c.Text, c.Aside)
}
