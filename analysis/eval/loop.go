package eval

import (
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/problem"
	"hcl-ls/analysis/value"
)

func (e *Evaluator) loop(x *hclsyntax.ForExpr) cty.Value {
	collection := e.Value(x.CollExpr)
	t := collection.Type()
	switch {
	case collection.IsNull():
		return e.fail(problem.InvalidExpression, x.CollExpr.Range(), "A for expression can't go through null.")
	case t.IsPrimitiveType():
		return e.fail(problem.TypeMismatch, x.CollExpr.Range(), "A for expression can't go through a %s.", value.Noun(t))
	}
	defer e.conceal(collection)()
	b := &entries{keyed: x.KeyExpr != nil, group: x.Group}
	if b.keyed {
		b.fields, b.groups = map[string]cty.Value{}, map[string][]cty.Value{}
	}
	n, filter := len(e.Problems), cty.True
	if t != cty.DynamicPseudoType && x.CondExpr != nil {
		filter = e.probeFilter(x)
	}
	if e.Failed(n) {
		return value.Blank(cty.DynamicPseudoType)
	}
	if !collection.IsKnown() {
		result := e.loopOverHole(x, b, collection)
		if t == cty.DynamicPseudoType && value.IsUnknown(collection) {
			// hcl drops the collection's marks here.
			return result
		}
		if value.IsUnknown(collection) {
			return value.Inherit(result, collection, filter)
		}
		return value.Inherit(result, collection)
	}
	for key, element := range value.Elements(collection) {
		e.iterate(x, b, key, element, true)
		if len(e.Problems) > n+maxLoopProblems {
			e.Problems = e.Problems[:n+maxLoopProblems]
		}
	}
	if len(b.unsure) > 0 {
		e.scan(cty.TupleVal(b.items), cty.ObjectVal(b.fields))
	}
	return value.Inherit(b.result(), collection)
}

// maxLoopProblems keeps a fault in a loop's body from being recorded for each element.
const maxLoopProblems = 16

// conceal hides the loop variables of a secret collection from messages and
// traces. They carry no marks, as in Terraform.
func (e *Evaluator) conceal(collection cty.Value) (reveal func()) {
	if !value.IsSecret(collection) {
		return func() {}
	}
	e.secretive++
	return func() { e.secretive-- }
}

func (e *Evaluator) bindLoop(x *hclsyntax.ForExpr, key, element cty.Value) (unbind func()) {
	unbind = e.Bind(x.ValVar, element)
	if x.KeyVar != "" {
		e.scope = append(e.scope, binding{x.KeyVar, key})
	}
	return unbind
}

// probeFilter runs the filter with unknown loop variables, as hcl does first, even for no elements.
func (e *Evaluator) probeFilter(x *hclsyntax.ForExpr) cty.Value {
	trace, risks := e.Trace, e.risks
	e.Trace = nil
	defer e.bindLoop(x, value.Blank(cty.DynamicPseudoType), value.Blank(cty.DynamicPseudoType))()
	include, _ := e.filter(x)
	e.Trace, e.risks = trace, risks
	return include
}

func (e *Evaluator) filter(x *hclsyntax.ForExpr) (cty.Value, bool) {
	if x.CondExpr == nil {
		return cty.True, true
	}
	include := e.Value(x.CondExpr)
	if include.IsNull() {
		e.fail(problem.InvalidExpression, x.CondExpr.Range(), "This condition is null. It must be true or false.")
		return include, false
	}
	return e.operand(x.CondExpr, include, cty.Bool)
}

// iterate runs the body for one element, which certainly exists if reached is set.
func (e *Evaluator) iterate(x *hclsyntax.ForExpr, b *entries, key, element cty.Value, reached bool) {
	defer e.bindLoop(x, key, element)()
	include, ok := e.filter(x)
	if !ok {
		b.unknown = b.unknown || reached
		return
	}
	b.note(include, reached)
	if include.IsKnown() && value.Bare(include).False() || value.IsUnknown(include) {
		if e.Trace != nil && !include.IsKnown() {
			e.aside(func() { e.entry(x, &entries{}, false) })
		}
		return
	}
	n := len(e.Problems)
	e.entry(x, b, reached && include.IsKnown())
	if !include.IsKnown() {
		e.Soften(n, "when "+e.text(x.CondExpr)+" is true")
	}
}

func (e *Evaluator) entry(x *hclsyntax.ForExpr, b *entries, reached bool) {
	n, key := len(e.Problems), cty.NilVal
	if x.KeyExpr != nil {
		var ok bool
		if key, ok = e.key(x.KeyExpr); !ok {
			b.unknown = b.unknown || reached
			return
		}
		if b.note(key, reached); value.IsUnknown(key) {
			if e.Trace != nil {
				e.aside(func() { e.Value(x.ValExpr) })
			}
			return
		}
		if !x.Group && (!key.IsKnown() || !reached) {
			e.risks++
		}
	}
	v := e.Value(x.ValExpr)
	if !reached && e.Failed(n) {
		return
	}
	if !reached || !key.IsKnown() {
		e.scan(v)
	}
	if !b.add(key, v, !reached) {
		shown := value.Format(key, value.Brief)
		if e.secretive > 0 {
			shown = value.Redacted
		}
		e.fail(problem.InvalidExpression, x.KeyExpr.Range(), "Two elements give the key %s. Put ... after the value to group them.", shown)
	}
}

// loopOverHole runs the body once, for an element that stands for all.
func (e *Evaluator) loopOverHole(x *hclsyntax.ForExpr, b *entries, collection cty.Value) cty.Value {
	h := value.HoleOf(collection)
	key, element := standIn(collection, x.KeyVar, x.ValVar)
	if h.May == value.Unknown {
		result := value.Hole{May: value.Unknown, Exact: true, Origins: h.Origins}
		if e.Trace != nil || !e.Validating {
			e.aside(func() {
				defer e.bindLoop(x, key, element)()
				e.filter(x)
				if x.KeyExpr != nil {
					e.Value(x.KeyExpr)
				}
				if body := e.Value(x.ValExpr); body.Type() == cty.String && !e.hides(body) {
					result.Elem = body
				}
			})
		}
		return result.New(cty.DynamicPseudoType)
	}
	if !value.NotNull(collection) {
		e.risks++
	}
	n := len(e.Problems)
	// A collection that holds an unknown is not empty.
	filled := !h.May.Has(value.Whole) && x.CondExpr == nil
	b.origins = h.Origins
	e.iterate(x, b, key, element, false)
	e.Soften(n, "unless "+e.text(x.CollExpr)+" is empty")
	result := b.result()
	if result.IsKnown() {
		// No element passes the filter, or none has a known key.
		if b.doubt == 0 && !h.May.Has(value.Unknown) {
			return result
		}
		result = value.Inherit(value.Hole{May: value.Whole | b.doubt, Shape: value.ShapeOf(result), Origins: b.origins}.New(cty.DynamicPseudoType), result)
	}
	hole := *value.HoleOf(result)
	if filled && (len(b.unsure) == 0 || !value.MayOf(b.unsure[0].value).Has(value.Whole) || keepsElement(x)) && hole.May != value.Whole {
		hole.May &^= value.Whole
	}
	hole.May |= h.May & value.Unknown
	return hole.On(result)
}

// keepsElement reports whether each value that a loop makes is its element.
func keepsElement(x *hclsyntax.ForExpr) bool {
	traversal, ok := x.ValExpr.(*hclsyntax.ScopeTraversalExpr)
	return ok && len(traversal.Traversal) == 1 && traversal.Traversal.RootName() == x.ValVar
}

// standIn returns a key and an element that stand for any of a hole's.
func standIn(collection cty.Value, keyName, elementName string) (key, element cty.Value) {
	h, t := value.HoleOf(collection), collection.Type()
	named := func(v cty.Value, name string) cty.Value {
		if v.IsKnown() || value.HoleOf(v).Label != "" || value.HoleOf(v).Pieces != nil {
			return v
		}
		hole := *value.HoleOf(v)
		hole.Label = name
		return hole.On(v)
	}
	hole := value.Hole{May: value.Whole, Origins: h.Origins}
	if h.May == value.Unknown {
		hole.May = value.Unknown
	}
	if element = value.Elem(collection); element == cty.NilVal {
		if element = hole.New(cty.DynamicPseudoType); t.IsCollectionType() {
			element = hole.New(t.ElementType())
		}
	}
	element = named(element, elementName)
	switch {
	case t.IsSetType():
		return element, element
	case value.ShapeOf(collection) == value.Sequence:
		key = hole.On(cty.UnknownVal(cty.Number).RefineNotNull())
	case value.ShapeOf(collection) == value.Mapping:
		key = hole.On(cty.UnknownVal(cty.String).RefineNotNull())
	default:
		// If it is a set, the key is the element.
		if h.May.Has(value.Part) {
			hole.May |= value.MayOf(element)
		}
		key = hole.New(cty.DynamicPseudoType)
	}
	return named(key, keyName), element
}
