package rules

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/problem"
	"hcl-ls/analysis/value"
	"hcl-ls/diagnostics/form"
)

// missingArguments answers a block that lacks required arguments:
//
//	resource "aws_subnet" "a" {}   # vpc_id = ""
var missingArguments = rule{codes: []problem.Code{problem.InvalidArgument}, explain: explainMissingArguments}

func explainMissingArguments(_ *linter, r *Report, p form.Path) bool {
	block, ok := p.Last().(*hclsyntax.Block)
	missing := r.Finding.Missing
	if !ok || len(missing) == 0 || !form.IsDotted(strings.Join(missing, ".")) {
		return false
	}
	r.Remedy.Propose = func(q *Request) []Fix {
		var arguments, blocks []string
		body := p.Describe(q.Snapshot).Block
		for _, name := range missing {
			if body != nil && body.Block(name) != nil {
				blocks = append(blocks, name+" {}")
			} else {
				arguments = append(arguments, name+" = "+placeholder(p.ArgumentType(q.Snapshot, name)))
			}
		}
		edits := form.AppendLines(p.Owner, block, slices.Concat(arguments, blocks)...)
		return []Fix{offer("Add "+strings.Join(missing, ", ")+", to be filled in", edits...)}
	}
	return true
}

// placeholder returns the source of an empty value of a type.
func placeholder(t cty.Type) string {
	switch {
	case t == cty.String:
		return `""`
	case t == cty.Number:
		return "0"
	case t == cty.Bool:
		return "false"
	case value.IsListSetOrTuple(t):
		return "[]"
	case t.IsMapType() || t.IsObjectType():
		return "{}"
	}
	return "null"
}
