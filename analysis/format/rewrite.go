package format

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"
)

// place is where a body stands, as far as the rules care.
type place int

const (
	topLevel place = iota
	inVariable
	elsewhere
)

// legacyTypes are the only spellings of a variable's type that change.
var legacyTypes = map[string]string{
	`"string"`: "string",
	`"list"`:   "list(string)",
	`"map"`:    "map(string)",
	"list":     "list(any)",
	"map":      "map(any)",
	"set":      "set(any)",
}

// rewriteBody returns, in no order, the changes that go beyond whitespace.
func rewriteBody(src []byte, body *hclsyntax.Body, at place) (edits []Edit) {
	for name, attribute := range body.Attributes {
		r := attribute.Expr.Range()
		var text string
		if at == inVariable && name == "type" {
			text = legacyTypes[string(r.SliceBytes(src))]
		} else if _, ok := attribute.Expr.(*hclsyntax.TemplateWrapExpr); ok {
			text = unwrap(r.SliceBytes(src))
		}
		if text != "" {
			edits = append(edits, Edit{r.Start.Byte, r.End.Byte, text})
		}
	}
	for _, block := range body.Blocks {
		if len(block.Labels) > 0 {
			edits = append(edits, quoteLabels(block))
		}
		inner := elsewhere
		if at == topLevel && block.Type == "variable" {
			inner = inVariable
		}
		edits = append(edits, rewriteBody(src, block.Body, inner)...)
	}
	return edits
}

// quoteLabels writes the labels anew. Like `terraform fmt`, it loses a comment that stands before one.
func quoteLabels(block *hclsyntax.Block) Edit {
	var text []byte
	for _, label := range block.Labels {
		text = append(text, ' ')
		text = append(text, hclwrite.TokensForValue(cty.StringVal(label)).Bytes()...)
	}
	return Edit{block.TypeRange.End.Byte, block.LabelRanges[len(block.Labels)-1].End.Byte, string(text)}
}

// unwrap returns the x of "${x}", or "" if it stays as it is.
func unwrap(src []byte) string {
	tokens, _ := hclsyntax.LexExpression(src, "", hcl.InitialPos)
	if tokens[0].Type != hclsyntax.TokenOQuote {
		return ""
	}
	// Before x are " and ${. After it are }, " and the end of input.
	tokens = tokens[2 : len(tokens)-3]
	for isNewline(tokens[0]) {
		tokens = tokens[1:]
	}
	for isNewline(tokens[len(tokens)-1]) {
		tokens = tokens[:len(tokens)-1]
	}
	if hasHeredocSequence(tokens) {
		return ""
	}
	first, last := tokens[0], tokens[len(tokens)-1]
	text := string(src[first.Range.Start.Byte:last.Range.End.Byte])
	bracketed := first.Type == hclsyntax.TokenOParen && last.Type == hclsyntax.TokenCParen
	if !bracketed && slices.ContainsFunc(tokens, isNewline) {
		return "(" + text + ")"
	}
	return text
}

func isNewline(t hclsyntax.Token) bool {
	return t.Type == hclsyntax.TokenNewline
}

// hasHeredocSequence finds a ${ or %{ outside all quotes.
func hasHeredocSequence(tokens hclsyntax.Tokens) bool {
	quotes := 0
	for _, t := range tokens {
		switch {
		case t.Type == hclsyntax.TokenOQuote:
			quotes++
		case t.Type == hclsyntax.TokenCQuote:
			quotes--
		case quotes == 0 && (t.Type == hclsyntax.TokenTemplateInterp || t.Type == hclsyntax.TokenTemplateControl):
			return true
		}
	}
	return false
}
