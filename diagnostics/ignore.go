package diagnostics

import (
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"hcl-ls/analysis/problem"
	"hcl-ls/analysis/syntax"
)

const ignoreWord = "hcl-ls:ignore"

// IgnoreComment returns the comment that silences a code in the argument or block below it.
func IgnoreComment(code problem.Code) string { return "# " + ignoreWord + " " + string(code) }

var ignoreComment = regexp.MustCompile(`^(?:#|//|/\*)\s*` + ignoreWord + `\s+([a-z-]+(?:\s*,\s*[a-z-]+)*)`)

// ignore silences some codes in a part of a file.
type ignore struct {
	codes []string
	in    syntax.Span
}

func (d Diagnostic) silencedBy(i ignore) bool {
	return i.in.Holds(d.At.Start) && slices.Contains(i.codes, string(d.Code))
}

// ignores returns the ignore comments of a file.
func ignores(file *syntax.File) []ignore {
	if !strings.Contains(file.Text, ignoreWord) || file.IsJSON() {
		return nil
	}
	var found []ignore
	for _, chunk := range file.Chunks {
		if fault := chunk.Tree().Problem; !strings.Contains(chunk.Text, ignoreWord) || fault != nil && fault.Limit {
			continue
		}
		tokens, _ := hclsyntax.LexConfig([]byte(chunk.Text), "", hcl.InitialPos)
		for i, token := range tokens {
			match := ignoreComment.FindSubmatch(token.Bytes)
			if token.Type != hclsyntax.TokenComment || match == nil {
				continue
			}
			at := chunk.Offset + token.Range.Start.Byte
			in := file.Line(file.Position(at, syntax.Bytes).Line)
			if strings.Trim(file.Text[in.Start:at], " \t\ufeff") == "" {
				next := slices.IndexFunc(tokens[i:], func(t hclsyntax.Token) bool {
					return t.Type != hclsyntax.TokenComment && t.Type != hclsyntax.TokenNewline
				})
				in = itemAt(file, chunk.Offset+tokens[i+next].Range.Start.Byte)
			}
			found = append(found, ignore{strings.Split(strings.Join(strings.Fields(string(match[1])), ""), ","), in})
		}
	}
	return found
}

// itemAt returns the argument, block or object element that starts at an offset, or else that line.
func itemAt(file *syntax.File, offset int) syntax.Span {
	item := file.Line(file.Position(offset, syntax.Bytes).Line)
	chunk, _ := file.ChunkAt(offset)
	for _, node := range syntax.PathTo(chunk.Tree().Body, offset-chunk.Offset, offset-chunk.Offset) {
		if at := chunk.Span(file, node.Range()); at.Start == offset {
			item.End = max(item.End, at.End)
		}
		if object, ok := node.(*hclsyntax.ObjectConsExpr); ok {
			for _, element := range object.Items {
				if chunk.Span(file, element.KeyExpr.Range()).Start == offset {
					item.End = chunk.Span(file, element.ValueExpr.Range()).End
				}
			}
		}
	}
	return item
}
