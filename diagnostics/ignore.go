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
		fault := chunk.Tree().Problem
		isOverLimit := fault != nil && fault.Limit
		if strings.Contains(chunk.Text, ignoreWord) && !isOverLimit {
			found = append(found, ignoresIn(file, chunk)...)
		}
	}
	return found
}

// ignoresIn returns the ignore comments of a chunk. One covers its own line or, on a line by itself, the item that follows:
//
//	# hcl-ls:ignore unused, deprecated
//	variable "team" {}
func ignoresIn(file *syntax.File, chunk syntax.FileChunk) []ignore {
	isCode := func(token hclsyntax.Token) bool {
		return token.Type != hclsyntax.TokenComment && token.Type != hclsyntax.TokenNewline
	}
	var found []ignore
	tokens, _ := hclsyntax.LexConfig([]byte(chunk.Text), "", hcl.InitialPos)
	for i, token := range tokens {
		match := ignoreComment.FindSubmatch(token.Bytes)
		if token.Type != hclsyntax.TokenComment || match == nil {
			continue
		}
		start := chunk.Offset + token.Range.Start.Byte
		covered := file.Line(file.Position(start, syntax.Bytes).Line)
		if strings.Trim(file.Text[covered.Start:start], " \t\ufeff") == "" {
			next := tokens[i+slices.IndexFunc(tokens[i:], isCode)]
			covered = itemAt(file, chunk.Offset+next.Range.Start.Byte)
		}
		codes := strings.Fields(strings.ReplaceAll(string(match[1]), ",", " "))
		found = append(found, ignore{codes: codes, in: covered})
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
