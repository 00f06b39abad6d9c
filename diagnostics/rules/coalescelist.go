package rules

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis"
	"hcl-ls/analysis/config"
	"hcl-ls/analysis/edit"
	"hcl-ls/analysis/funcs"
	"hcl-ls/analysis/problem"
	"hcl-ls/analysis/schema"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/value"
	"hcl-ls/diagnostics/form"
)

// coalescelist reports the first element of some splats, which was how Terraform 0.11 reached into an optional resource:
//
//	element(coalescelist(aws_vpc.optional.*.id, [""]), 0)
//	lookup(concat(aws_vpc.optional.*.tags, [{}])[0], "Name", "")
var coalescelist = rule{functions: []string{"coalescelist", "concat"}, call: checkWorkaround}

// maxReaders is the number of readers that a report points to.
const maxReaders = 8

// workaround is a coalescelist or a concat of optional resources, whose first element is taken.
type workaround struct {
	call    form.Path
	sources []form.Splat
	// fallback is the element for when no source has an instance, and fallbacks the last argument, which starts with it.
	fallback, fallbacks form.Path
	firsts              []first
}

// first is an expression that takes the first element of a workaround.
type first struct {
	slot
	// members are all of its readers, if each reads one constant key.
	members []member
}

// member is an expression that reads one key of the first element.
type member struct {
	slot
	key string
	// otherwise is the default of a lookup, or cty.NilVal.
	otherwise cty.Value
}

// slot is the text that a fix replaces.
type slot struct {
	// reader is the expression that starts with that text.
	reader form.Path
	at     syntax.Span
	// tight says that a conditional there needs parentheses.
	tight bool
}

func slotOf(p form.Path) slot { return slot{reader: p, at: p.Span(), tight: p.IsTight()} }

// headOf returns the slot of a use up to the end of its first step.
func headOf(u form.Use) slot {
	return slot{reader: u.Path, at: u.Head(), tight: len(u.Steps) > 1 || u.IsTight()}
}

// Recognising the form.

func checkWorkaround(l *linter, p form.Path) {
	w, ok := workaroundAt(p)
	if !ok {
		return
	}
	function := p.Last().(*hclsyntax.FunctionCallExpr).Name
	r := l.add(p, problem.Coalescelist, problem.Hint, workaroundText(function, w.sources))
	r.Remedy = Remedy{Ground: Declarations, Propose: w.fixes}
	// The report grows over the readers that hold the call, and points to the others.
	for _, f := range w.firsts {
		readers := []syntax.Span{f.at}
		for _, m := range f.members {
			readers = append(readers, m.at)
		}
		for _, at := range readers {
			if at.Contains(r.At) {
				r.At = at
			} else if len(r.Related) < maxReaders {
				r.relate(at, "read here")
			}
		}
	}
}

func workaroundText(function string, sources []form.Splat) string {
	name := sources[0].Of.Address
	if len(sources) > 1 {
		name += " or " + sources[1].Of.Address
	}
	if len(sources) > 2 {
		name += " or another"
	}
	return "This " + function + " can be replaced by a conditional: all it does is read " + name + ", which may have no instance."
}

// workaroundAt returns false unless the arguments at p are splats, and perhaps a last list with the fallback.
func workaroundAt(p form.Path) (*workaround, bool) {
	call := p.Call("coalescelist", "concat")
	if call == nil || len(call.Args) < 2 {
		return nil, false
	}
	w := &workaround{call: p}
	for i, arg := range call.Args {
		list := p.Down(arg).ThroughLocals()
		if splat, ok := list.Splat(); ok {
			w.sources = append(w.sources, splat)
			continue
		}
		fallbacks, ok := fallbackList(list)
		if !ok || i < len(call.Args)-1 {
			return nil, false
		}
		w.fallbacks = fallbacks
		w.fallback = fallbacks.Down(fallbacks.Last().(*hclsyntax.TupleConsExpr).Exprs[0])
	}
	for _, u := range p.Uses() {
		if f, ok := firstOf(u); ok {
			w.firsts = append(w.firsts, f)
		}
	}
	return w, len(w.firsts) > 0
}

// fallbackList returns the brackets in [x, …] or tolist([x]), if x can be copied.
func fallbackList(list form.Path) (form.Path, bool) {
	argument, converted := list.OnlyArgument("tolist")
	if converted {
		list = argument.Inner()
	}
	tuple, ok := list.Last().(*hclsyntax.TupleConsExpr)
	if !ok || len(tuple.Exprs) == 0 || strings.Contains(list.Text(), "<<") {
		return form.Path{}, false
	}
	// tolist([1, "a"]) converts its first element.
	return list, !converted || len(tuple.Exprs) == 1
}

func (w *workaround) hasFallback() bool { return w.fallback.Owner != nil }

// firstOf recognises l[0] and element(l, 0), where u is a use of l.
func firstOf(u form.Use) (first, bool) {
	var f first
	var readers []form.Use
	switch {
	case !takesFirst(u):
		return f, false
	case len(u.Steps) == 0:
		element := u.Outer().Up()
		f.slot = slotOf(element)
		readers = element.Uses()
	case len(u.Steps) == 1:
		f.slot = headOf(u)
		readers = u.Uses()
	default:
		f.slot = headOf(u)
		readers = []form.Use{{Path: u.Path, Steps: u.Steps[1:]}}
	}
	for _, reader := range readers {
		m, ok := memberOf(reader)
		if !ok {
			return first{slot: f.slot}, true
		}
		f.members = append(f.members, m)
	}
	return f, true
}

func takesFirst(u form.Use) bool {
	if len(u.Steps) > 0 {
		index, ok := u.Steps[0].(hcl.TraverseIndex)
		return ok && form.IsNumber(index.Key, 0)
	}
	call := u.ArgumentOf("element", 0)
	if call == nil || len(call.Args) != 2 {
		return false
	}
	index, ok := syntax.Literal(call.Args[1])
	return ok && form.IsNumber(index, 0)
}

// memberOf recognises m.k, m["k"] and lookup(m, "k", d), where u is a use of m.
func memberOf(u form.Use) (member, bool) {
	if len(u.Steps) > 0 {
		key, ok := syntax.StepName(u.Steps[0])
		return member{slot: headOf(u), key: key}, ok
	}
	call := u.ArgumentOf("lookup", 0)
	if call == nil || len(call.Args) < 2 || len(call.Args) > 3 {
		return member{}, false
	}
	key, ok := syntax.String(call.Args[1])
	m := member{slot: slotOf(u.Outer().Up()), key: key}
	if ok && len(call.Args) == 3 {
		m.otherwise, ok = syntax.Literal(call.Args[2])
	}
	return m, ok
}

// Choosing what each reader becomes.

// choice is what one reader of a workaround becomes.
type choice struct {
	slot
	// step reads a key, after what the splats read. With otherwise, it is a lookup of key.
	step, key, otherwise string
	// fallback is the text of the last result, if there is one.
	fallback string
	// keepsTypes says that a conditional converts none of its results.
	keepsTypes bool
	// keyType is the type of what step reads.
	keyType cty.Type
}

func (c choice) converts() bool     { return !c.keepsTypes }
func (c choice) mayBeSkipped() bool { return c.reader.MayBeSkipped() }

// choices returns a choice for each member, where that can be exact, and else for the first element itself.
func (w *workaround) choices(s *analysis.Snapshot) []choice {
	var choices []choice
	for _, f := range w.firsts {
		var members []choice
		for _, m := range f.members {
			members = append(members, w.memberChoice(s, m))
		}
		if len(members) > 0 && !slices.ContainsFunc(members, choice.converts) {
			choices = append(choices, members...)
		} else {
			choices = append(choices, w.elementChoice(s, f))
		}
	}
	return choices
}

func (w *workaround) elementChoice(s *analysis.Snapshot, f first) choice {
	c := choice{slot: f.slot}
	t := w.elementType(s)
	if !w.hasFallback() {
		c.keepsTypes = !t.HasDynamicTypes()
		return c
	}
	c.fallback = w.fallback.Operand()
	if v, ok := w.fallback.Constant(); ok {
		// An untyped null converts nothing, but two sources may convert each other.
		c.keepsTypes = absorbs(t, v) || v.Type() == cty.DynamicPseudoType && len(w.sources) == 1
	}
	return c
}

func (w *workaround) memberChoice(s *analysis.Snapshot, m member) choice {
	t := w.elementType(s, hcl.TraverseAttr{Name: m.key})
	c := choice{slot: m.slot, step: form.KeyStep(m.key), key: form.Quote(m.key), keyType: t}
	if !w.hasFallback() || !t.IsPrimitiveType() {
		return c
	}
	fallback, ok := w.fallback.Constant()
	if !ok || !value.IsContainer(fallback) || value.ShapeOf(fallback) != value.Mapping {
		return c
	}
	v, held := value.Field(fallback, m.key)
	if m.otherwise != cty.NilVal {
		// lookup converts its default to the type of a map's elements.
		converts := fallback.Type().IsMapType() && fallback.LengthInt() > 0 && fallback.Type().ElementType() != t
		if m.otherwise.Type() != t || converts || !w.elementType(s).IsMapType() {
			return c
		}
		c.otherwise = form.Literal(m.otherwise)
		if !held {
			v = m.otherwise
			held = true
		}
	}
	c.keepsTypes = held && v.Type() == t && !v.IsNull()
	if c.keepsTypes {
		c.fallback = form.Literal(v)
	}
	return c
}

// absorbs reports whether a conditional leaves a value of the type t as it is, when its other result is the constant other.
// The constant itself is never converted: when it is chosen, the other result fails and has no type.
func absorbs(t cty.Type, other cty.Value) bool {
	if t.HasDynamicTypes() || other.Type() == cty.DynamicPseudoType {
		return !t.HasDynamicTypes()
	}
	common := funcs.Unify([]cty.Type{t, other.Type()})
	return common != cty.NilType && common.Equals(t)
}

// elementType returns the type that some more steps lead to in every source, or dynamic.
func (w *workaround) elementType(s *analysis.Snapshot, more ...hcl.Traverser) cty.Type {
	var common cty.Type
	for i, source := range w.sources {
		t := form.Proven(s).Member(source.Of, slices.Concat(source.Steps, more))
		if i > 0 && !t.Equals(common) {
			return cty.DynamicPseudoType
		}
		common = t
	}
	return common
}

// Writing the fixes.

func (w *workaround) fixes(q *Request) []Fix {
	s := q.Snapshot
	choices := w.choices(s)
	rewritten := func(rewrite func(choice) edit.Edit) []edit.Edit {
		var edits []edit.Edit
		for _, c := range choices {
			edits = append(edits, rewrite(c))
		}
		return form.RemovingDeadLocals(s, w.call.Owner.Module, edits)
	}
	conditional := func(c choice) edit.Edit { return c.conditional(w.sources, w.results(c, choice.byLookup)) }
	try := func(c choice) edit.Edit { return c.try(w.results(c, choice.byStep)) }
	one := func(c choice) edit.Edit { return c.one(w.sources[0], c.step) }

	best := safe("Use a conditional", rewritten(conditional)...).Risking(w.risk(s, choices))
	if best.Safe && w.tryIsExact(s, choices) {
		best = safe("Read the key inside try(…)", rewritten(w.typedTry)...)
	}
	if q.SafeOnly {
		return []Fix{best}
	}
	fixes := []Fix{best, offer("Use try(…), which hides other errors and makes a partly known value unknown", rewritten(try)...)}
	if len(w.sources) == 1 && w.sources[0].IsOptional() {
		fixes = append(fixes, offer("Use one(…), which gives null in place of the default", rewritten(one)...))
	}
	return fixes
}

// results returns what read makes of the first instance of each source, and then the fallback.
func (w *workaround) results(c choice, read func(c choice, instance string) string) []string {
	var results []string
	for _, source := range w.sources {
		results = append(results, read(c, source.Pick("0")))
	}
	if c.fallback != "" {
		results = append(results, c.fallback)
	}
	return results
}

func (c choice) byStep(instance string) string { return instance + c.step }

func (c choice) byLookup(instance string) string {
	if c.otherwise == "" {
		return c.byStep(instance)
	}
	return "lookup(" + instance + ", " + c.key + ", " + c.otherwise + ")"
}

// conditional writes the choice of the first result whose source has an instance, or else of the last.
func (s slot) conditional(sources []form.Splat, results []string) edit.Edit {
	text := results[len(results)-1]
	for i := len(results) - 2; i >= 0; i-- {
		if i < len(results)-2 {
			text = "(" + text + ")"
		}
		text = "length(" + sources[i].Of.Address + ") > 0 ? " + results[i] + " : " + text
	}
	if s.tight && len(results) > 1 {
		text = "(" + text + ")"
	}
	return edit.Replace(s.at, text)
}

func (s slot) try(results []string) edit.Edit {
	return edit.Replace(s.at, "try("+strings.Join(results, ", ")+")")
}

func (s slot) one(source form.Splat, step string) edit.Edit {
	return edit.Replace(s.at, "one("+source.Pick("*")+step+")")
}

// typedTry writes a lookup in the only source as a call of try. The conversion
// gives an unknown its type back, which decides what flatten and == can tell.
func (w *workaround) typedTry(c choice) edit.Edit {
	read := c.byStep(w.sources[0].Pick("0"))
	return edit.Replace(c.at, "to"+c.keyType.FriendlyName()+"(try("+read+", "+c.otherwise+"))")
}

// Proving a fix safe.

// risk returns what a conditional in the place of each choice may change, for some inputs.
func (w *workaround) risk(s *analysis.Snapshot, choices []choice) Risk {
	anyChoice := func(test func(choice) bool) bool { return slices.ContainsFunc(choices, test) }
	lacksSchema := func(source form.Splat) bool { return form.HasSchema(source.Of) && !form.HasExactSchema(s, source.Of) }
	// An instance that is not chosen can make a splat fail, and not a conditional.
	mayFailBeyondFirst := slices.ContainsFunc(w.sources, form.Splat.MayFail)
	switch {
	case w.hasFallback() && !w.fallbacks.IsConstant():
		// Any variable may be given a sensitive value, and a conditional takes that on even from the result that it does not choose.
		return "which is sensitive whenever the default is"
	case anyChoice(choice.converts) && slices.ContainsFunc(w.sources, lacksSchema):
		return "which may convert its results to one type, depending on the provider version"
	case anyChoice(choice.converts):
		return "which converts its results to one type"
	case w.mixesSecrets(s):
		return "which may change what is sensitive"
	case mayFailBeyondFirst && (w.call.MayBeSkipped() || anyChoice(choice.mayBeSkipped)):
		return riskCaught
	case anyChoice(w.defersRead):
		return "which may put off the read of a data source until apply"
	case anyChoice(w.isShadowed):
		return "in which a loop variable hides a name"
	}
	return NoRisk
}

// defersRead reports whether a choice gives a data source its first direct
// reference to a resource. It then waits for the resource's changes, which it
// does not when it reads through a local.
func (w *workaround) defersRead(c choice) bool {
	reader := c.reader.Owner
	if reader.Kind != config.Resource || reader.Mode == schema.Managed {
		return false
	}
	return slices.ContainsFunc(w.sources, func(source form.Splat) bool { return !slices.Contains(reader.Deps, source.Of) })
}

// isShadowed reports whether a source's address means something else where a choice is written:
//
//	[for data in var.items : local.ids[0]]   # local.ids reads data.aws_vpc.main
func (w *workaround) isShadowed(c choice) bool {
	bound := slices.Concat(c.reader.LoopVariables(), c.reader.Iterators())
	return slices.ContainsFunc(w.sources, func(source form.Splat) bool {
		root, _, _ := strings.Cut(source.Of.Address, ".")
		return slices.Contains(bound, root)
	})
}

// mixesSecrets reports whether a conditional could be sensitive where the workaround is not, or the reverse.
// A conditional is sensitive if the first instance of any source is.
func (w *workaround) mixesSecrets(s *analysis.Snapshot) bool {
	if w.call.Call("concat") != nil {
		// concat keeps each element's own sensitivity, so the sources that may go unchosen must have none.
		return slices.ContainsFunc(w.sources[1:], func(source form.Splat) bool { return !source.NeverSensitive(s) })
	}
	// coalescelist makes all of its result sensitive if any part of any instance is.
	return slices.ContainsFunc(w.sources, func(source form.Splat) bool {
		return !source.NeverSensitive(s) && !source.SensitiveAsFirst(s)
	})
}

// tryIsExact reports whether try(x[0].m.k, d) catches just what the workaround and
// its lookups do: no instance, and no such key. So m must be a map that only the
// provider sets, since an input could make it null, and try drops the sensitivity of an unknown.
func (w *workaround) tryIsExact(s *analysis.Snapshot, choices []choice) bool {
	source := w.sources[0]
	if len(w.sources) > 1 || source.MayFail() || !source.NeverSensitive(s) {
		return false
	}
	if attr := source.Attribute(s); attr.Optional || attr.Required {
		return false
	}
	return !slices.ContainsFunc(choices, func(c choice) bool {
		return c.otherwise == "" || c.otherwise != c.fallback || c.mayBeSkipped()
	})
}
