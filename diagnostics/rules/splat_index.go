package rules

import (
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"hcl-ls/analysis/edit"
	"hcl-ls/analysis/problem"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/value"
	"hcl-ls/diagnostics/form"
)

// splatIndex reports a key after a legacy splat, which applies to the list and not to its elements:
//
//	aws_subnet.all.*.tags["Name"]
var splatIndex = rule{legacySplat: checkSplatIndex}

// keyAfterSplat is the ["k"] in x.*.m["k"].
type keyAfterSplat struct {
	bracket syntax.Span
	// step is the text that reads the key from one element.
	step string
	// isWord says that it is no number, for any inputs.
	isWord bool
	// hasMore says that further steps follow in the same traversal.
	hasMore bool
}

func checkSplatIndex(l *linter, p form.Path) {
	if splat := p.Last().(*hclsyntax.SplatExpr); !p.IsFollowed() || splat.Each == splat.Item {
		return
	}
	member := cty.DynamicPseudoType
	if splat, ok := p.Splat(); ok {
		member = form.Likely(l.snapshot).Member(splat.Of, splat.Steps)
	}
	switch index := p.Up().Last().(type) {
	case *hclsyntax.RelativeTraversalExpr:
		if key, named := syntax.StepName(index.Traversal[0]); named && isWord(key) {
			bracket := p.Owner.Span(index.Traversal[0].SourceRange())
			reportSplatIndex(l, p, member, keyAfterSplat{bracket: bracket, step: form.KeyStep(key), isWord: true, hasMore: len(index.Traversal) > 1})
		}
	case *hclsyntax.IndexExpr:
		key := p.Up().Down(index.Key)
		bracket := p.Owner.Span(index.BracketRange)
		found := l.unexplainedAt(p.Owner, bracket.Start, problem.InvalidExpression)
		isRefused := found != nil && found.Finding.IndexIsNoNumber
		meansElements := member.IsMapType() && form.Likely(l.snapshot).Of(key) == cty.String
		if isRefused || meansElements {
			reportSplatIndex(l, p, member, keyAfterSplat{bracket: bracket, step: bracket.Text(), isWord: isConstantWord(key)})
		}
	}
}

// isWord reports whether a key can't be the index of a list, as "1" can.
func isWord(key string) bool {
	_, err := convert.Convert(cty.StringVal(key), cty.Number)
	return err != nil
}

func isConstantWord(key form.Path) bool {
	v, ok := key.Constant()
	if !ok || v.Type() != cty.String {
		return false
	}
	return !v.IsNull() && isWord(v.AsString())
}

// reportSplatIndex reports the splat at p, which reads a value of the type member from each element.
func reportSplatIndex(l *linter, p form.Path, member cty.Type, key keyAfterSplat) {
	r := l.unexplainedAt(p.Owner, key.bracket.Start, problem.InvalidExpression)
	if r == nil {
		r = l.add(p, problem.SplatIndex, problem.Warning, "")
	}
	at := key.bracket.File.Span(p.Span().Start, key.bracket.End)
	if member.IsPrimitiveType() || value.IsListSetOrTuple(member) {
		r.reword(problem.SplatIndex, at, "After .* an index applies to the list, which has no such key. Neither have its elements.")
		return
	}
	r.reword(problem.SplatIndex, at,
		"After .* an index applies to the list, not to each element, and a list has no such key. Write [*] in place of .*, so that it applies to each.")
	if key.isWord && !p.MayBeSkipped() {
		r.Remedy.Ground = Declarations
	}
	r.Remedy.Propose = func(*Request) []Fix {
		splat := p.Last().(*hclsyntax.SplatExpr)
		marker := edit.Replace(p.Owner.Span(splat.MarkerRange), "[*]")
		step := edit.Replace(key.bracket, key.step)
		if key.hasMore || p.Up().IsFollowed() {
			return []Fix{
				offer("Read the key, and what follows it, from each element", marker, step),
				offer("Read the key from each element, and what follows it from the list",
					edit.Insert(at.File, at.Start, "("), marker, edit.Replace(key.bracket, key.step+")")),
			}
		}
		fix := safe("Read the key from each element, with [*]", marker, step)
		if source := p.Down(splat.Source).Repeated(); source != nil && source.ForEach != nil {
			fix = fix.Risking("which does not go through the instances of a for_each")
		}
		return []Fix{fix}
	}
}
