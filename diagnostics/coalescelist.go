package diagnostics

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/edit"
	"hcl-ls/analysis/problem"
	"hcl-ls/analysis/syntax"
)

// workaround is a coalescelist or a concat of optional resources, whose first element is taken.
type workaround struct {
	call    site
	sources []instances
	// fallback is the element for when no source has an instance. Its n is nil if there is none.
	fallback site
	// fallbacks is the last argument, which starts with fallback.
	fallbacks site
	firsts    []first
}

// first is an expression that takes the first element of a workaround.
type first struct {
	spot
	// members are all of its readers, if each reads one constant key.
	members []member
}

// member is an expression that reads one key of the first element.
type member struct {
	spot
	key string
	// otherwise is the default of a lookup, or cty.NilVal.
	otherwise cty.Value
}

// spot is the text that a rewrite replaces.
type spot struct {
	// reader is the expression that starts with that text.
	reader site
	at     syntax.Span
	tight  bool
}

func spotOf(p site) spot { return spot{p, p.span(), p.tight()} }

// headOf returns the spot of a use up to the end of its first step.
func headOf(u use) spot { return spot{u.site, u.head(), len(u.steps) > 1 || u.tight()} }

// firstOfLists looks at a call of coalescelist or concat.
func (l *linter) firstOfLists(p site) {
	w := &workaround{call: p}
	if call := p.call("coalescelist", "concat"); call == nil || !w.readArguments(call) {
		return
	}
	for _, u := range uses(p) {
		if f, ok := firstOf(u); ok {
			w.firsts = append(w.firsts, f)
		}
	}
	if len(w.firsts) == 0 {
		return
	}
	name := p.node().(*hclsyntax.FunctionCallExpr).Name
	d := l.add(p, problem.Coalescelist, problem.Hint, workaroundMessage(name, w.sources), w.fixes)
	d.ground = declarations
	for _, f := range w.firsts {
		spots := []spot{f.spot}
		for _, m := range f.members {
			spots = append(spots, m.spot)
		}
		for _, each := range spots {
			if within(each.at, d.At) {
				d.At = each.at
			} else if len(d.Related) < maxChains {
				d.Related = append(d.Related, Related{each.at, "read here"})
			}
		}
	}
}

func workaroundMessage(function string, sources []instances) string {
	name := sources[0].of.Address
	if len(sources) > 1 {
		name += " or " + sources[1].of.Address
	}
	if len(sources) > 2 {
		name += " or another"
	}
	return "This " + function + " only reaches into " + name + ", which may have no instance. Attribute syntax can say that directly."
}

// readArguments reports whether the arguments are splats, and perhaps a last list with the fallback.
func (w *workaround) readArguments(call *hclsyntax.FunctionCallExpr) bool {
	for i, arg := range call.Args {
		list := definition(nil, w.call.down(arg))
		if all, ok := list.instances(); ok {
			w.sources = append(w.sources, all)
			continue
		}
		most := len(list.text())
		if convert := list.call("tolist"); convert != nil && len(convert.Args) == 1 {
			// tolist would convert the first of several elements.
			list, most = list.down(convert.Args[0]).inner(), 1
		}
		tuple, ok := list.node().(*hclsyntax.TupleConsExpr)
		if !ok || i == 0 || i < len(call.Args)-1 || len(tuple.Exprs) == 0 || len(tuple.Exprs) > most || strings.Contains(list.text(), "<<") {
			return false
		}
		w.fallbacks = list
		w.fallback = list.down(tuple.Exprs[0])
	}
	return len(call.Args) > 1
}

// firstOf recognises l[0] and element(l, 0).
func firstOf(u use) (first, bool) {
	var f first
	var readers []use
	if len(u.steps) > 0 {
		if index, ok := u.steps[0].(hcl.TraverseIndex); !ok || !isNumber(index.Key, 0) {
			return f, false
		}
		if f.spot, readers = headOf(u), []use{{u.site, u.steps[1:]}}; len(u.steps) == 1 {
			readers = uses(u.site)
		}
	} else {
		call := u.argumentOf("element", 0)
		if call == nil || len(call.Args) != 2 {
			return f, false
		}
		if index, ok := syntax.Literal(call.Args[1]); !ok || !isNumber(index, 0) {
			return f, false
		}
		element := u.outer().up()
		f.spot, readers = spotOf(element), uses(element)
	}
	for _, reader := range readers {
		m, ok := memberOf(reader)
		if !ok {
			return first{spot: f.spot}, true
		}
		f.members = append(f.members, m)
	}
	return f, true
}

// memberOf recognises m.k, m["k"] and lookup(m, "k", d).
func memberOf(u use) (m member, ok bool) {
	if len(u.steps) > 0 {
		m.spot = headOf(u)
		m.key, ok = syntax.StepName(u.steps[0])
		return m, ok
	}
	call := u.argumentOf("lookup", 0)
	if call == nil || !slices.Contains([]int{2, 3}, len(call.Args)) {
		return m, false
	}
	lookup := u.outer().up()
	m.spot = spotOf(lookup)
	if m.key, ok = syntax.String(call.Args[1]); ok && len(call.Args) == 3 {
		m.otherwise, ok = syntax.Literal(call.Args[2])
	}
	return m, ok
}

// joinOfOne looks at join("", x.*.a). With several instances it really joins.
func (l *linter) joinOfOne(p site) {
	call := separated(p, "join", "")
	if call == nil {
		return
	}
	all, ok := p.down(call.Args[1]).instances()
	if !ok || !all.optional() {
		return
	}
	l.add(p, problem.Coalescelist, problem.Hint, workaroundMessage("join", []instances{all}), func(*fixer) []Fix {
		at, picks := spotOf(p), []string{all.pick("0"), `""`}
		return []Fix{
			{"Use a conditional, whose result may be null and is not converted to a string", false, []edit.Edit{at.conditional([]instances{all}, picks)}},
			{`Use try(…), whose result may be null, and which hides other errors`, false, []edit.Edit{at.try(picks)}},
			{`Use one(…), which gives null in place of ""`, false, []edit.Edit{edit.Replace(at.at, all.one(""))}},
		}
	})
}

func (i instances) optional() bool { return (&form{}).atMostOne(countOf(i.of)) }

func (i instances) one(step string) string { return "one(" + i.pick("*") + step + ")" }

// conditional writes the choice of the first result whose source has an instance, or else of the last.
func (s spot) conditional(sources []instances, results []string) edit.Edit {
	text := results[len(results)-1]
	for i := len(results) - 2; i >= 0; i-- {
		if i < len(results)-2 {
			text = "(" + text + ")"
		}
		text = "length(" + sources[i].of.Address + ") > 0 ? " + results[i] + " : " + text
	}
	if s.tight && len(results) > 1 {
		text = "(" + text + ")"
	}
	return edit.Replace(s.at, text)
}

func (s spot) try(results []string) edit.Edit {
	return edit.Replace(s.at, "try("+strings.Join(results, ", ")+")")
}
