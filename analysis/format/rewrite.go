package format

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"
)

// bodyKind tells apart the bodies to which different rules apply.
type bodyKind int

const (
	topLevel bodyKind = iota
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
func rewriteBody(src []byte, body *hclsyntax.Body, kind bodyKind) (edits []replacement) {
	for name, attribute := range body.Attributes {
		r := attribute.Expr.Range()
		_, isWrapped := attribute.Expr.(*hclsyntax.TemplateWrapExpr)
		var text string
		switch {
		case kind == inVariable && name == "type":
			text = legacyTypes[string(r.SliceBytes(src))]
		case isWrapped:
			text = unwrap(r.SliceBytes(src))
		}
		if text != "" {
			edits = append(edits, replacement{Start: r.Start.Byte, End: r.End.Byte, Text: text})
		}
	}
	for _, block := range body.Blocks {
		if len(block.Labels) > 0 {
			edits = append(edits, quoteLabels(block))
		}
		inner := elsewhere
		if kind == topLevel && block.Type == "variable" {
			inner = inVariable
		}
		edits = append(edits, rewriteBody(src, block.Body, inner)...)
	}
	return edits
}

// quoteLabels writes the labels anew. Like `terraform fmt`, it loses a comment that stands before one.
func quoteLabels(block *hclsyntax.Block) replacement {
	var text []byte
	for _, label := range block.Labels {
		text = append(text, ' ')
		text = append(text, hclwrite.TokensForValue(cty.StringVal(label)).Bytes()...)
	}
	lastLabel := block.LabelRanges[len(block.Labels)-1]
	return replacement{Start: block.TypeRange.End.Byte, End: lastLabel.End.Byte, Text: string(text)}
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
	first := tokens[0]
	last := tokens[len(tokens)-1]
	text := string(src[first.Range.Start.Byte:last.Range.End.Byte])
	bracketed := first.Type == hclsyntax.TokenOParen && last.Type == hclsyntax.TokenCParen
	if !bracketed && slices.ContainsFunc(tokens, isNewline) {
		// Outside brackets, a line break would end the argument.
		return "(" + text + ")"
	}
	return text
}

func isNewline(t hclsyntax.Token) bool {
	return t.Type == hclsyntax.TokenNewline
}

// hasHeredocSequence finds a ${ or %{ outside all quotes. `terraform fmt` does not unwrap a heredoc that has one.
func hasHeredocSequence(tokens hclsyntax.Tokens) bool {
	quotes := 0
	for _, t := range tokens {
		switch t.Type {
		case hclsyntax.TokenOQuote:
			quotes++
		case hclsyntax.TokenCQuote:
			quotes--
		case hclsyntax.TokenTemplateInterp, hclsyntax.TokenTemplateControl:
			if quotes == 0 {
				return true
			}
		}
	}
	return false
}
