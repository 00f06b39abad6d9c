package eval

import (
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/problem"
	"hcl-ls/analysis/value"
)

// loop evaluates a for expression.
func (e *Evaluator) loop(x *hclsyntax.ForExpr) cty.Value {
	collection := e.Value(x.CollExpr)
	switch t := collection.Type(); {
	case collection.IsNull():
		return e.fail(problem.InvalidExpression, x.CollExpr.Range(), "A for expression can't go through null.")
	case t.IsPrimitiveType():
		return e.fail(problem.TypeMismatch, x.CollExpr.Range(), "A for expression can't go through a %s.", value.Noun(t))
	}
	defer e.enterSecret(collection)()
	before := len(e.Problems)
	filter := cty.True
	if !isUntyped(collection) && x.CondExpr != nil {
		filter = e.probeFilter(x)
	}
	switch {
	case e.Failed(before):
		return value.Blank(cty.DynamicPseudoType)
	case value.IsUnknown(collection) && isUntyped(collection):
		// hcl drops the collection's marks here.
		return e.loopOverUnknown(x, collection)
	case value.IsUnknown(collection):
		return value.Inherit(e.loopOverUnknown(x, collection), collection, filter)
	case !collection.IsKnown():
		return value.Inherit(e.loopOverHole(x, collection), collection)
	}
	b := entriesOf(x)
	for key, element := range value.Elements(collection) {
		e.iterate(x, b, key, element, certain)
		if len(e.Problems) > before+maxLoopProblems {
			e.Problems = e.Problems[:before+maxLoopProblems]
		}
	}
	if len(b.unsure) > 0 {
		// Making the hole walks all the entries, so they must be within the limits.
		e.scan(cty.TupleVal(b.items), cty.ObjectVal(b.fields))
	}
	return value.Inherit(b.result(), collection)
}

func entriesOf(x *hclsyntax.ForExpr) *entries {
	b := &entries{keyed: x.KeyExpr != nil, grouped: x.Group}
	if b.keyed {
		b.fields = map[string]cty.Value{}
		b.groups = map[string][]cty.Value{}
	}
	return b
}

// maxLoopProblems keeps a fault in a loop's body from being recorded for each element.
const maxLoopProblems = 16

func (e *Evaluator) bindLoop(x *hclsyntax.ForExpr, key, element cty.Value) (unbind func()) {
	unbind = e.Bind(x.ValVar, element)
	if x.KeyVar != "" {
		e.scope = append(e.scope, binding{x.KeyVar, key})
	}
	return unbind
}

// probeFilter runs the filter with unknown loop variables, as hcl does first. So this fails, though it has no element:
//
//	[for name in [] : name if "yes"]
func (e *Evaluator) probeFilter(x *hclsyntax.ForExpr) cty.Value {
	trace := e.Trace
	risks := e.risks
	e.Trace = nil
	defer e.bindLoop(x, value.Blank(cty.DynamicPseudoType), value.Blank(cty.DynamicPseudoType))()
	include, _ := e.filter(x)
	e.Trace = trace
	e.risks = risks
	return include
}

// filter evaluates the if clause, and reports whether it has a value.
func (e *Evaluator) filter(x *hclsyntax.ForExpr) (cty.Value, bool) {
	if x.CondExpr == nil {
		return cty.True, true
	}
	return e.truth(x.CondExpr, e.Value(x.CondExpr))
}

// iterate runs the filter and the body for one element, and puts the entry in b.
func (e *Evaluator) iterate(x *hclsyntax.ForExpr, b *entries, key, element cty.Value, p presence) {
	defer e.bindLoop(x, key, element)()
	include, ok := e.filter(x)
	if !ok {
		b.spoil(p)
		return
	}
	b.note(include, p)
	switch {
	case value.IsUnknown(include):
		// The plan skips the body, but a hover should still find its values.
		if e.Trace != nil {
			e.aside(func() { e.entry(x, &entries{}, possible) })
		}
	case !include.IsKnown():
		before := len(e.Problems)
		e.entry(x, b, possible)
		e.Soften(before, "when "+e.text(x.CondExpr)+" is true")
	case value.Bare(include).True():
		e.entry(x, b, p)
	}
}

// entry evaluates the key and the value for the element that is bound, and puts them in b.
func (e *Evaluator) entry(x *hclsyntax.ForExpr, b *entries, p presence) {
	before := len(e.Problems)
	key := cty.NilVal
	isUnsure := p == possible
	if x.KeyExpr != nil {
		var ok bool
		key, ok = e.key(x.KeyExpr)
		if !ok {
			b.spoil(p)
			return
		}
		b.note(key, p)
		if value.IsUnknown(key) {
			e.traceOnly(x.ValExpr)
			return
		}
		isUnsure = isUnsure || !key.IsKnown()
		if isUnsure && !x.Group {
			// Two elements may turn out to give one key.
			e.risks++
		}
	}
	v := e.Value(x.ValExpr)
	if p == possible && e.Failed(before) {
		// A plan that passes does not have this entry.
		return
	}
	if isUnsure {
		e.scan(v)
	}
	duplicate := b.add(key, v, p)
	if duplicate {
		e.fail(problem.InvalidExpression, x.KeyExpr.Range(), "Two elements give the key %s. Put ... after the value to group them.", e.showKey(key))
	}
}

// loopOverUnknown evaluates a loop over a collection that the plan does not know, and
// so does not go through. The body is run only for hovers, and for the preview of a string.
func (e *Evaluator) loopOverUnknown(x *hclsyntax.ForExpr, collection cty.Value) cty.Value {
	result := exactUnknown(value.HoleOf(collection).Origins)
	if e.Trace != nil || !e.Validating {
		key, element := e.standIn(collection, x.KeyVar, x.ValVar)
		e.aside(func() {
			defer e.bindLoop(x, key, element)()
			e.filter(x)
			if x.KeyExpr != nil {
				e.Value(x.KeyExpr)
			}
			body := e.Value(x.ValExpr)
			if body.Type() == cty.String && !e.hides(body) {
				result.Elem = body
			}
		})
	}
	return result.New(cty.DynamicPseudoType)
}

// loopOverHole evaluates a loop over a collection that the plan may know. The body runs once, for an element that stands for all.
func (e *Evaluator) loopOverHole(x *hclsyntax.ForExpr, collection cty.Value) cty.Value {
	source := value.HoleOf(collection)
	if !value.NotNull(collection) {
		e.risks++
	}
	b := entriesOf(x)
	b.origins = source.Origins.OfKeys(source.May)
	key, element := e.standIn(collection, x.KeyVar, x.ValVar)
	before := len(e.Problems)
	e.iterate(x, b, key, element, possible)
	e.Soften(before, "unless "+e.text(x.CollExpr)+" is empty")
	result := b.result()
	if result.IsKnown() {
		// No element passes the filter, or none has a known key.
		if b.doubt == 0 && !source.May.Has(value.Unknown) {
			return result
		}
		emptyOrUnknown := value.Hole{May: value.Whole | b.doubt, Shape: value.ShapeOf(result), Origins: b.origins}
		result = value.Inherit(emptyOrUnknown.New(cty.DynamicPseudoType), result)
	}
	h := *value.HoleOf(result)
	// A collection that holds an unknown is not empty, so this is never wholly known:
	//
	//	[for id in concat(var.ids, [aws_vpc.new.id]) : id]
	hasEntry := !source.May.Has(value.Whole) && x.CondExpr == nil
	if hasEntry && h.May != value.Whole {
		holdsUnknown := len(b.unsure) == 0 || !value.MayOf(b.unsure[0].value).Has(value.Whole) || keepsElement(x)
		if holdsUnknown {
			h.May &^= value.Whole
		}
	}
	h.May |= source.May & value.Unknown
	if _, hasCause := h.Origins.Find(value.Unknown); !hasCause && h.May != value.Whole {
		h.Origins = h.Origins.With(source.Origins)
	}
	return h.On(result)
}

// keepsElement reports whether each value that a loop makes is its element.
func keepsElement(x *hclsyntax.ForExpr) bool {
	traversal, ok := x.ValExpr.(*hclsyntax.ScopeTraversalExpr)
	return ok && len(traversal.Traversal) == 1 && traversal.Traversal.RootName() == x.ValVar
}

// standIn returns a key and an element that stand for any of those of collection, which is a hole. Previews call them by these names.
func (e *Evaluator) standIn(collection cty.Value, keyName, elementName string) (key, element cty.Value) {
	source := value.HoleOf(collection)
	t := collection.Type()
	h := value.Hole{May: value.Whole, Origins: source.Origins}
	if source.May == value.Unknown {
		h.May = value.Unknown
	}
	element = value.Elem(collection)
	if element == cty.NilVal {
		elementType := cty.DynamicPseudoType
		if t.IsCollectionType() {
			elementType = t.ElementType()
		}
		element = h.New(elementType)
	}
	element = e.standingFor("element", collection, withName(element, elementName))
	if value.ShapeOf(collection) != value.AnyShape {
		h.Origins = source.Origins.OfKeys(source.May)
	}
	switch {
	case t.IsSetType():
		return element, element
	case value.ShapeOf(collection) == value.Sequence:
		key = h.On(unknownNotNull(cty.Number))
	case value.ShapeOf(collection) == value.Mapping:
		key = h.On(unknownNotNull(cty.String))
	default:
		// If it is a set, the key is the element.
		if source.May.Has(value.Part) {
			h.May |= value.MayOf(element)
		}
		key = h.New(cty.DynamicPseudoType)
	}
	return e.standingFor("key", collection, withName(key, keyName)), element
}

// withName gives a name to a hole that has neither a name nor a preview.
func withName(v cty.Value, name string) cty.Value {
	if v.IsKnown() {
		return v
	}
	h := *value.HoleOf(v)
	if h.Label != "" || h.Pieces != nil {
		return v
	}
	h.Label = name
	return h.On(v)
}
