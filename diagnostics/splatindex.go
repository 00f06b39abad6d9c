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
	"hcl-ls/analysis/problem"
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
		if key, named := syntax.StepName(index.Traversal[0]); named && isWord(key) {
			bracket := p.n.Span(index.Traversal[0].SourceRange())
			l.splatIndex(p, member, keyAfterSplat{bracket: bracket, step: keyStep(key), word: true, more: len(index.Traversal) > 1})
		}
	case *hclsyntax.IndexExpr:
		key := p.up().down(index.Key)
		if isCountIndex(key) {
			l.ownInstance(p.up(), p)
			return
		}
		bracket := p.n.Span(index.BracketRange)
		v, known := constant(key)
		word := known && v.Type() == cty.String && !v.IsNull() && isWord(v.AsString())
		d := l.claim(p.n, bracket.Start, problem.InvalidExpression)
		refused := d != nil && strings.Contains(d.Message, "a number is required")
		if refused || member.IsMapType() && typeOf(l.s, key) == cty.String {
			l.splatIndex(p, member, keyAfterSplat{bracket: bracket, step: bracket.Text(), word: word})
		}
	}
}

// isWord reports whether a key can't be the index of a list, as "1" can.
func isWord(key string) bool {
	_, err := convert.Convert(cty.StringVal(key), cty.Number)
	return err != nil
}

// keyAfterSplat is the ["k"] in x.*.m["k"].
type keyAfterSplat struct {
	bracket syntax.Span
	// step is the text that reads the key from one element.
	step string
	// word says that it is no number, for any inputs.
	word bool
	// more says that further steps follow in the same traversal.
	more bool
}

// splatIndex reports the splat at p, which reads a member of that type from each element.
func (l *linter) splatIndex(p site, member cty.Type, key keyAfterSplat) {
	splat := p.node().(*hclsyntax.SplatExpr)
	at := key.bracket.File.Span(p.span().Start, key.bracket.End)
	d := l.claim(p.n, key.bracket.Start, problem.InvalidExpression)
	if d == nil {
		d = l.add(p, problem.SplatIndex, problem.Warning, "", nil)
	}
	if member.IsPrimitiveType() || value.IsListSetOrTuple(member) {
		d.reword(problem.SplatIndex, at, "After .* an index applies to the list, which has no such key. Neither have its elements.")
		return
	}
	d.reword(problem.SplatIndex, at, splatIndexMessage)
	if key.word && !mayBeSkipped(p) {
		d.ground = declarations
	}
	d.fixes = func(*fixer) []Fix {
		marker := edit.Replace(p.n.Span(splat.MarkerRange), "[*]")
		inEach := []edit.Edit{marker, edit.Replace(key.bracket, key.step)}
		if key.more || p.up().followed() {
			enclosed := []edit.Edit{edit.Insert(at.File, at.Start, "("), marker, edit.Replace(key.bracket, key.step+")")}
			return []Fix{
				{"Read the key, and what follows it, from each element", false, inEach},
				{"Read the key from each element, and what follows it from the list", false, enclosed},
			}
		}
		fix := Fix{"Read the key from each element, with [*]", true, inEach}
		if source := p.down(splat.Source).repeated(); source != nil && source.ForEach != nil {
			fix = fix.unless("which does not go through the instances of a for_each")
		}
		return []Fix{fix}
	}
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
	all, ok := splat.instances()
	if !ok || all.of == p.n {
		return
	}
	text := all.pick("count.index")
	fix := Fix{"Write " + text, true, []edit.Edit{edit.Replace(p.span(), text)}}
	// In try(x.*.tags.Name[count.index], ""), one instance without the key gives "" to all.
	if all.mayFail() && mayBeSkipped(p) {
		fix = fix.unless(riskCaught)
	}
	d := l.add(p, problem.LegacySyntax, problem.Hint, "This reads every instance to use one. Write "+text+".", func(*fixer) []Fix { return []Fix{fix} })
	d.ground = declarations
}
