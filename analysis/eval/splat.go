package eval

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/problem"
	"hcl-ls/analysis/value"
)

// splat remembers a splat of a plain reference: element(x[*].id, count.index) would else take quadratic time.
func (e *Evaluator) splat(x *hclsyntax.SplatExpr) cty.Value {
	if v, ok := e.splats[x]; ok {
		return v
	}
	n, risks := len(e.Problems), e.risks
	v := e.spread(x)
	source, plain := x.Source.(*hclsyntax.ScopeTraversalExpr)
	each, _ := x.Each.(*hclsyntax.RelativeTraversalExpr)
	if !plain || each == nil || each.Source != x.Item || e.Trace != nil || e.template != nil || len(e.Problems) > n || e.risks > risks {
		return v
	}
	if !slices.ContainsFunc(e.scope, func(b binding) bool { return b.name == source.Traversal.RootName() }) {
		if e.splats == nil {
			e.splats = map[*hclsyntax.SplatExpr]cty.Value{}
		}
		e.splats[x] = v
	}
	return v
}

func (e *Evaluator) spread(x *hclsyntax.SplatExpr) cty.Value {
	n := len(e.Problems)
	source := e.Value(x.Source)
	t := source.Type()
	sequence := t.IsTupleType() || t.IsListType() || t.IsSetType()
	switch {
	case e.Failed(n):
		return value.Blank(cty.DynamicPseudoType)
	case source.IsNull() && sequence:
		return e.fail(problem.InvalidExpression, x.Source.Range(), "A splat can't be applied to a null list.")
	case source.IsNull():
		return value.Inherit(cty.EmptyTupleVal, source)
	case !sequence && value.NotNull(source):
		return value.Inherit(cty.TupleVal([]cty.Value{e.each(x, source)}), source)
	case !source.IsKnown():
		return value.Inherit(e.splatHole(x, source, sequence), source)
	case value.Bare(source).LengthInt() == 0 && !t.IsTupleType():
		return value.Inherit(cty.ListValEmpty(e.each(x, value.Blank(t.ElementType())).Type()), source)
	}
	result := value.Map(source, func(_, item cty.Value) cty.Value { return e.each(x, item) })
	if e.Failed(n) {
		return value.Blank(cty.DynamicPseudoType)
	}
	return result
}

// each evaluates what follows a splat for one element.
func (e *Evaluator) each(x *hclsyntax.SplatExpr, item cty.Value) cty.Value {
	outer := e.item
	e.item = item
	v := e.Value(x.Each)
	e.item = outer
	return v
}

func (e *Evaluator) splatHole(x *hclsyntax.SplatExpr, source cty.Value, sequence bool) cty.Value {
	h, t := value.HoleOf(source), source.Type()
	result := cty.DynamicVal
	switch {
	case t.IsTupleType():
		types := make([]cty.Type, t.Length())
		for i, element := range t.TupleElementTypes() {
			types[i] = e.each(x, value.Blank(element)).Type()
		}
		result = cty.UnknownVal(cty.Tuple(types)).RefineNotNull()
	case sequence:
		r := value.Bare(source).Range()
		result = cty.UnknownVal(cty.List(e.each(x, value.Blank(t.ElementType())).Type())).Refine().NotNull().
			CollectionLengthLowerBound(r.LengthLowerBound()).CollectionLengthUpperBound(r.LengthUpperBound()).NewValue()
	case t != cty.DynamicPseudoType:
		e.each(x, source)
	}
	if h.May == value.Unknown && !h.Exact && !sequence {
		// The plan may know that it is not null, and wrap it in a list.
		return value.Hole{May: value.Part | value.Unknown, Origins: h.Origins}.On(result)
	}
	if h.May == value.Unknown {
		return value.Label(result, value.Hole{May: h.May, Exact: h.Exact, Origins: h.Origins})
	}
	item := value.Elem(source)
	if !sequence && h.Shape != value.Sequence {
		// It is wrapped in a list, unless it turns out to be one.
		if item = source; t == cty.DynamicPseudoType && h.Shape == value.AnyShape {
			item = value.Join(source, value.Elem(source), nil)
		}
	}
	if !value.NotNull(source) {
		e.risks++
	}
	n := len(e.Problems)
	element := e.each(x, item)
	if e.Failed(n) {
		element = cty.NilVal
		e.Soften(n, "unless "+e.text(x.Source)+" is empty")
	}
	hole := collectionOf(element, h, value.Sequence)
	if !sequence && h.May.Has(value.Unknown) {
		hole.May |= value.Part
	}
	if result.IsKnown() {
		result = cty.UnknownVal(result.Type()).RefineNotNull()
	}
	if result.Type().HasDynamicTypes() {
		result = cty.DynamicVal
	}
	return hole.On(result)
}

// collectionOf returns the hole of a collection that has one such element for
// each element of a hole. It may be empty, unless the source holds an unknown.
func collectionOf(element cty.Value, source *value.Hole, shape value.Shape) value.Hole {
	h := value.Hole{May: value.Whole, Shape: shape, Elem: element, Origins: source.Origins}
	if element != cty.NilVal {
		s := value.Scan(element)
		h.May, h.Origins = value.Whole.With(s.May), s.Origins.With(h.Origins)
	}
	if source.May.Has(value.Whole) {
		h.May |= value.Whole
	}
	h.May |= source.May & value.Unknown
	return h
}

// maxText is the length at which source text is cut in messages and previews.
const maxText = 60

// text returns the source of an expression, on one line.
func (e *Evaluator) text(x hclsyntax.Expression) string {
	r := x.Range()
	switch {
	case !e.mayQuote(x):
	case e.template != nil:
		return value.Clip(e.template.text[min(r.Start.Byte, len(e.template.text)):min(r.End.Byte, len(e.template.text))], maxText)
	case e.Text != nil:
		return value.Clip(e.Text(r), maxText)
	}
	return "…"
}
