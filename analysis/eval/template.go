package eval

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/problem"
	"hcl-ls/analysis/secret"
	"hcl-ls/analysis/value"
)

// maxPrefix is how much of a string's start hcl lets the plan know.
const maxPrefix = 128

// interpolate evaluates a string with expressions in it. The plan knows how an unknown one starts:
//
//	startswith("vpc-${aws_vpc.new.id}", "vpc-") # true
func (e *Evaluator) interpolate(x *hclsyntax.TemplateExpr) cty.Value {
	if x.IsStringLiteral() {
		if literal := x.Parts[0].(*hclsyntax.LiteralValueExpr); literal.Val.Type() == cty.String {
			return literal.Val
		}
	}
	before := len(e.Problems)
	parts := make([]cty.Value, 0, len(x.Parts))
	for _, part := range x.Parts {
		v, ok := e.textOfPart(part)
		if ok {
			parts = append(parts, v)
		}
	}
	result, prefix := e.concatenate(parts)
	if result.IsKnown() {
		return result
	}
	refined := cty.UnknownVal(cty.String).Refine().NotNull()
	if prefix != "" && !e.Failed(before) {
		refined = refined.StringPrefix(prefix[:min(len(prefix), maxPrefix)])
	}
	return value.Inherit(value.HoleOf(result).On(refined.NewValue()), result)
}

// textOfPart evaluates one part of a string. In a template file, which fails as a whole, one that fails stays as a hole that says so:
//
//	port: ${error: prot}
func (e *Evaluator) textOfPart(part hclsyntax.Expression) (cty.Value, bool) {
	before := len(e.Problems)
	v, ok := e.asText(part, e.Value(part))
	if e.template == nil || !e.Failed(before) && !e.lacksVariableOf(part) {
		return v, ok
	}
	if ok && !v.IsKnown() && value.HoleOf(v).Pieces != nil {
		// It is an if or a for, and has the mark inside.
		return v, ok
	}
	name := "error"
	if reference, ok := part.(*hclsyntax.ScopeTraversalExpr); ok && (len(reference.Traversal) == 1 || secret.IsReference(part)) {
		name += ": " + e.text(part)
	}
	return value.Inherit(failedText([]value.Piece{{Kind: value.Slot, Text: name}}), v), true
}

// lacksVariableOf reports whether a part of the template that is being rendered uses a variable that it is not given.
func (e *Evaluator) lacksVariableOf(part hclsyntax.Expression) bool {
	if len(e.template.lacks) == 0 {
		return false
	}
	return slices.ContainsFunc(part.Variables(), func(t hcl.Traversal) bool { return e.template.lacks[t.RootName()] })
}

// failedText returns the blank of a text that has failed, with a preview.
func failedText(pieces []value.Piece) cty.Value {
	return value.Hole{May: value.Unknown, Exact: true, Pieces: pieces}.New(cty.DynamicPseudoType)
}

// asText converts v, the value of x, to a string unless it is unknown, or reports that it can't.
func (e *Evaluator) asText(x hclsyntax.Expression, v cty.Value) (cty.Value, bool) {
	switch {
	case v.IsNull():
		e.fail(problem.InvalidExpression, x.Range(), "This is null, so it can't be put in a string.")
		return v, false
	case !v.IsKnown():
		if !v.Type().IsPrimitiveType() || !value.NotNull(v) {
			e.riskUnless(v, cty.String)
		}
		return v, true
	}
	text, err := Convert(v, cty.String)
	if err != nil {
		e.Mismatch(x.Range(), v, cty.String, "A value in a template", err)
	}
	return text, err == nil
}

// concatenate joins strings and unknowns. If the result is unknown, it also returns the text before the first unknown.
func (e *Evaluator) concatenate(parts []cty.Value) (result cty.Value, prefix string) {
	s := e.scan(parts...)
	var text strings.Builder
	firstHole := cty.NilVal
	for _, part := range parts {
		if !part.IsKnown() {
			firstHole = part
			break
		}
		text.WriteString(value.Bare(part).AsString())
	}
	if !s.Holes {
		return value.Inherit(cty.StringVal(text.String()), parts...), ""
	}
	// The plan's prefix is ours only if it lacks the first part that we lack.
	h := value.Hole{May: unknownIfAny(parts...), Exact: value.IsUnknown(firstHole), Origins: s.Origins}
	if e.makesPreviews() {
		for _, part := range parts {
			h.Pieces = append(h.Pieces, piecesOf(part)...)
		}
	}
	e.spend(len(h.Pieces))
	return secret.Reveal(value.Inherit(h.New(cty.String), parts...)), text.String()
}

// repeatText evaluates %{ for }.
func (e *Evaluator) repeatText(x *hclsyntax.TemplateJoinExpr) cty.Value {
	tuple := e.Value(x.Tuple)
	if tuple.IsKnown() {
		var parts []cty.Value
		for _, element := range value.Elements(tuple) {
			v, ok := e.asText(x.Tuple, element)
			if ok {
				parts = append(parts, v)
			}
		}
		result, _ := e.concatenate(parts)
		if !result.IsKnown() {
			h := *value.HoleOf(result)
			h.Exact = h.May == value.Unknown
			result = h.On(result)
		}
		return value.Inherit(result, tuple)
	}
	source := value.HoleOf(tuple)
	h := value.Hole{May: textOf(source.May), Origins: source.Origins}
	h.Exact = h.May == value.Unknown
	result := value.Inherit(cty.UnknownVal(cty.String), tuple)
	if loop, ok := x.Tuple.(*hclsyntax.ForExpr); ok && source.Elem != cty.NilVal {
		names := strings.TrimPrefix(loop.KeyVar+", "+loop.ValVar, ", ")
		h.Pieces = append(h.Pieces, directive("for "+names+" in "+e.text(loop.CollExpr)))
		h.Pieces = append(h.Pieces, value.PiecesOf(source.Elem)...)
		h.Pieces = append(h.Pieces, directive("endfor"))
		result = value.Inherit(result, source.Elem)
	}
	return h.On(result)
}
