package load

import (
	"cmp"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

func (m *module) position(r hcl.Range) position {
	return position{in: cmp.Or(m.files[r.Filename], m.files[m.path]), offset: r.Start.Byte}
}

func (m *module) parseConfig(doc *document) *hclsyntax.Body {
	m.checkTokens(doc, hclsyntax.LexConfig)
	file, diagnostics := hclsyntax.ParseConfig([]byte(doc.text), doc.path, hcl.InitialPos)
	m.check(diagnostics)
	return file.Body.(*hclsyntax.Body)
}

func (m *module) parseTemplate(name string, doc *document) hclsyntax.Expression {
	m.checkTokens(doc, hclsyntax.LexTemplate)
	template, diagnostics := hclsyntax.ParseTemplate([]byte(doc.text), name, hcl.InitialPos)
	m.check(diagnostics)
	return template
}

func (m *module) check(diagnostics hcl.Diagnostics) {
	for _, d := range diagnostics {
		if err, ours := d.Extra.(failure); ours {
			m.fail(err.err)
		}
		if d.Severity == hcl.DiagError {
			at := m.position(*cmp.Or(d.Subject, &hcl.Range{}))
			detail, _, _ := strings.Cut(d.Detail, "\ngoroutine ") // cty adds a stack trace where a result is not a number
			m.fail(at.problem("invalid Terraform: "+d.Summary+". "+strings.Join(strings.Fields(detail), " "), ""))
		}
	}
}

// HCL recurses through chains of operators and directives, and takes quadratic time over long ones.
const (
	maxTokens    = 200000
	maxOperators = 5000
	maxJoining   = 3e9
)

// checkTokens refuses what would overflow or stall HCL's parser, which has no limits of its own.
func (m *module) checkTokens(doc *document, lex func([]byte, string, hcl.Pos) (hclsyntax.Tokens, hcl.Diagnostics)) {
	m.checkSize(doc, "Terraform", maxTerraform)
	m.spend(nodeCost / 4 * len(doc.text))                        // for the tokens
	tokens, _ := lex([]byte(doc.text), doc.path, hcl.InitialPos) // the parser reports the same mistakes
	if len(tokens) > maxTokens {
		m.failLimit("it has more than %d tokens", maxTokens)
	}
	if joiningCost(tokens) > maxJoining {
		m.failLimit("a heredoc or a template is too long for HCL's parser, which takes about %d lines", 10000)
	}
	depth, operators := 0, 0
	for _, token := range tokens {
		switch token.Type {
		case hclsyntax.TokenOBrace, hclsyntax.TokenOBrack, hclsyntax.TokenOParen, hclsyntax.TokenTemplateInterp:
			depth++
		case hclsyntax.TokenTemplateControl:
			depth, operators = depth+1, operators+1
		case hclsyntax.TokenCBrace, hclsyntax.TokenCBrack, hclsyntax.TokenCParen, hclsyntax.TokenTemplateSeqEnd:
			depth = max(depth-1, 0)
		case hclsyntax.TokenBang, hclsyntax.TokenMinus, hclsyntax.TokenQuestion, hclsyntax.TokenStar, hclsyntax.TokenPlus,
			hclsyntax.TokenSlash, hclsyntax.TokenPercent, hclsyntax.TokenAnd, hclsyntax.TokenOr:
			operators++
		case hclsyntax.TokenNumberLit:
			if _, exponent, _ := strings.Cut(strings.ToLower(string(token.Bytes)), "e"); len(token.Bytes) > 400 || len(exponent) > len("+999") {
				m.failLimit("a number has more than %d digits", 400)
			}
		}
		if depth > maxDepth {
			m.failTooDeep()
		}
		if operators > maxOperators {
			m.failLimit("it has more than %d operators", maxOperators)
		}
	}
}

// joiningCost is how many bytes HCL copies as it joins the lines of templates, one at a time.
func joiningCost(tokens hclsyntax.Tokens) (cost int64) {
	const partSize = 16
	var joined, parts int64
	for _, token := range tokens {
		switch token.Type {
		case hclsyntax.TokenStringLit:
			joined, parts = joined+int64(len(token.Bytes)), parts+1
			cost += joined + parts*partSize
		case hclsyntax.TokenOHeredoc:
			joined, parts = 0, 0
		default:
			joined = 0
		}
	}
	return cost
}
