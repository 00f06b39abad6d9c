package diagnostics

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"hcl-ls/analysis/config"
	"hcl-ls/analysis/edit"
	"hcl-ls/analysis/eval"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/value"
)

const splatIndexMessage = "After .* an index applies to the list, not to each element, and a list has no such key. Write [*] in place of .*, so that it applies to each."

// oldSplat looks at the index that follows x.*.m.
func (l *linter) oldSplat(p site) {
	splat := p.node().(*hclsyntax.SplatExpr)
	if !p.followed() || splat.Each == splat.Item {
		return
	}
	member := cty.DynamicPseudoType
	if all, ok := p.instances(); ok {
		member = (&form{s: l.s}).memberType(all.of, all.steps)
	}
	switch index := p.up().node().(type) {
	case *hclsyntax.RelativeTraversalExpr:
		key, named := syntax.StepName(index.Traversal[0])
		if _, err := convert.Convert(cty.StringVal(key), cty.Number); named && err != nil {
			bracket := p.n.Span(index.Traversal[0].SourceRange())
			l.splatIndex(p, bracket, keyStep(key), member, len(index.Traversal) > 1, !mayBeSkipped(p))
		}
	case *hclsyntax.IndexExpr:
		key, bracket := p.up().down(index.Key), p.n.Span(index.BracketRange)
		d := l.claim(p.n, bracket.Start, eval.InvalidExpression)
		if isCountIndex(key) {
			l.ownInstance(p.up(), p)
		} else if d != nil && strings.Contains(d.Message, "a number is required") || member.IsMapType() && typeOf(l.s, key) == cty.String {
			l.splatIndex(p, bracket, bracket.Text(), member, false, false)
		}
	}
}

// splatIndex reports the splat at p, whose index is meant as step. Certain says that no plan gets past it.
func (l *linter) splatIndex(p site, bracket syntax.Span, step string, member cty.Type, more, certain bool) {
	splat := p.node().(*hclsyntax.SplatExpr)
	at := bracket.File.Span(p.span().Start, bracket.End)
	d := l.claim(p.n, bracket.Start, eval.InvalidExpression)
	if d == nil {
		d = l.add(p, SplatIndex, eval.Warning, "", nil)
	}
	if d.reword(SplatIndex, at, splatIndexMessage); member.IsPrimitiveType() || value.IsSequence(member) {
		d.reword(SplatIndex, at, "After .* an index applies to the list, which has no such key. Neither have its elements.")
		return
	}
	source := p.down(splat.Source).repeated()
	safe := (certain || d.Severity == eval.Error) && (source == nil || source.Count != nil)
	d.fixes = func(*fixer) []Fix {
		marker := edit.Replace(p.n.Span(splat.MarkerRange), "[*]")
		if !more && !p.up().followed() {
			return []Fix{{"Read the key from each element, with [*]", safe, []edit.Edit{marker, edit.Replace(bracket, step)}}}
		}
		return []Fix{
			{"Read the key, and what follows it, from each element", false, []edit.Edit{marker, edit.Replace(bracket, step)}},
			{"Read the key from each element, and what follows it from the list", false, []edit.Edit{edit.Insert(at.File, at.Start, "("), marker, edit.Replace(bracket, step+")")}},
		}
	}
}

// mayBeSkipped reports whether a plan can pass although the expression fails.
func mayBeSkipped(p site) bool {
	return p.inCall("try", "can") || slices.ContainsFunc(p.path, func(node hclsyntax.Node) bool {
		switch x := node.(type) {
		case *hclsyntax.BinaryOpExpr:
			return x.Op == hclsyntax.OpLogicalAnd || x.Op == hclsyntax.OpLogicalOr
		case *hclsyntax.ConditionalExpr:
			return true
		}
		return false
	})
}

func isCountIndex(p site) bool {
	x, ok := p.expr().(*hclsyntax.ScopeTraversalExpr)
	return ok && len(x.Traversal) == 2 && p.n.RefOf(x) != nil && p.n.RefOf(x).Target == "count.index" && p.n.Count != nil
}

// elementOfSplat looks at element(x.*.a, count.index), which wraps round unless the counts are equal.
func (l *linter) elementOfSplat(p site) {
	call := p.call("element")
	if call == nil || len(call.Args) != 2 || !isCountIndex(p.down(call.Args[1])) {
		return
	}
	if all, ok := p.down(call.Args[0]).instances(); ok && all.old && sameCount(p.n, all.of) {
		l.ownInstance(p, p.down(call.Args[0]))
	}
}

// sameCount reports whether a block has as many instances as another, for all inputs.
func sameCount(n, other *config.Node) bool {
	if n.Kind == config.Argument {
		n = n.Parent
	}
	count := countOf(n).inner()
	if call := count.call("length"); call != nil && len(call.Args) == 1 {
		list := count.down(call.Args[0])
		if all, ok := list.instances(); ok && all.of == other || list.repeated() == other {
			return true
		}
	}
	return slices.Equal(words(count.text()), words(countOf(other).inner().text()))
}

// words returns the tokens of an expression, without line ends and comments.
func words(text string) []string {
	var all []string
	tokens, _ := hclsyntax.LexExpression([]byte(text), "", hcl.InitialPos)
	for _, token := range tokens {
		if token.Type != hclsyntax.TokenNewline && token.Type != hclsyntax.TokenComment {
			all = append(all, string(token.Bytes))
		}
	}
	return all
}

// ownInstance reports an expression that takes the element count.index of a splat.
func (l *linter) ownInstance(p, splat site) {
	if all, ok := splat.instances(); ok && all.of != p.n {
		text := all.pick("count.index")
		l.add(p, eval.LegacySyntax, eval.Hint, "This reads every instance to use one. Write "+text+".",
			only("Write "+text, true, func() []edit.Edit { return []edit.Edit{edit.Replace(p.span(), text)} }))
	}
}
