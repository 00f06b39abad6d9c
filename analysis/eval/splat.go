package eval

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/problem"
	"hcl-ls/analysis/value"
)

// splat remembers a splat that is the same in every instance. Otherwise this would take quadratic time:
//
//	element(aws_subnet.all[*].id, count.index)
func (e *Evaluator) splat(x *hclsyntax.SplatExpr) cty.Value {
	if v, ok := e.splats[x]; ok {
		return v
	}
	before := len(e.Problems)
	risks := e.risks
	firstOperand := len(e.operands)
	v := e.identified(x, e.applySplat(x), firstOperand)
	isClean := len(e.Problems) <= before && e.risks <= risks
	if isClean && e.Trace == nil && e.isInvariant(x) {
		if e.splats == nil {
			e.splats = map[*hclsyntax.SplatExpr]cty.Value{}
		}
		e.splats[x] = v
	}
	return v
}

// isInvariant reports whether a splat takes fixed steps from a reference, and so uses no name that is bound here.
func (e *Evaluator) isInvariant(x *hclsyntax.SplatExpr) bool {
	source, isReference := x.Source.(*hclsyntax.ScopeTraversalExpr)
	if !isReference || e.template != nil {
		return false
	}
	each, isTraversal := x.Each.(*hclsyntax.RelativeTraversalExpr)
	if !isTraversal || each.Source != x.Item {
		return false
	}
	return !slices.ContainsFunc(e.scope, func(b binding) bool { return b.name == source.Traversal.RootName() })
}

func (e *Evaluator) applySplat(x *hclsyntax.SplatExpr) cty.Value {
	before := len(e.Problems)
	source := e.Value(x.Source)
	t := source.Type()
	isList := value.IsListSetOrTuple(t)
	switch {
	case e.Failed(before):
		return value.Blank(cty.DynamicPseudoType)
	case source.IsNull() && isList:
		return e.fail(problem.InvalidExpression, x.Source.Range(), "A splat can't be applied to a null list.")
	case source.IsNull():
		// null[*] is [].
		return value.Inherit(cty.EmptyTupleVal, source)
	case !isList && value.NotNull(source):
		// "a"[*] is ["a"].
		return value.Inherit(cty.TupleVal([]cty.Value{e.each(x, source)}), source)
	case !source.IsKnown():
		return value.Inherit(e.splatHole(x, source), source)
	case isEmptyCollection(source) && !t.IsTupleType():
		return value.Inherit(cty.ListValEmpty(e.typeOfEach(x, t.ElementType())), source)
	}
	result := value.Map(source, func(_, item cty.Value) cty.Value { return e.each(x, item) })
	if e.Failed(before) {
		return e.failedSplat(x, source)
	}
	return result
}

// failedSplat returns what hcl gives for a splat whose steps fail on an element of source. That is still a list, so this is a type error:
//
//	false ? aws_eip.all[*].id[0] : ""
func (e *Evaluator) failedSplat(x *hclsyntax.SplatExpr, source cty.Value) cty.Value {
	t := cty.DynamicPseudoType
	if !source.HasMark(value.Loose) {
		e.aside(func() { t = e.splatUnknown(x, cty.UnknownVal(source.Type())).Type() })
	}
	return value.Blank(t)
}

// each evaluates what follows a splat for one element.
func (e *Evaluator) each(x *hclsyntax.SplatExpr, item cty.Value) cty.Value {
	outer := e.item
	e.item = item
	v := e.Value(x.Each)
	e.item = outer
	return v
}

// typeOfEach returns the type that a splat makes of an element of type t.
func (e *Evaluator) typeOfEach(x *hclsyntax.SplatExpr, t cty.Type) cty.Type {
	return e.each(x, value.Blank(t)).Type()
}

// splatUnknown returns what hcl gives for a splat of an unknown source, with no hole yet.
func (e *Evaluator) splatUnknown(x *hclsyntax.SplatExpr, source cty.Value) cty.Value {
	switch t := source.Type(); {
	case t.IsTupleType():
		types := make([]cty.Type, t.Length())
		for i, element := range t.TupleElementTypes() {
			types[i] = e.typeOfEach(x, element)
		}
		return unknownNotNull(cty.Tuple(types))
	case t.IsListType() || t.IsSetType():
		bounds := value.Bare(source).Range()
		list := cty.UnknownVal(cty.List(e.typeOfEach(x, t.ElementType())))
		return list.Refine().NotNull().
			CollectionLengthLowerBound(bounds.LengthLowerBound()).
			CollectionLengthUpperBound(bounds.LengthUpperBound()).
			NewValue()
	case t != cty.DynamicPseudoType:
		// hcl still finds a wrong attribute.
		e.each(x, source)
	}
	return cty.DynamicVal
}

// splatHole evaluates a splat whose source is a hole.
func (e *Evaluator) splatHole(x *hclsyntax.SplatExpr, source cty.Value) cty.Value {
	from := value.HoleOf(source)
	isList := value.IsListSetOrTuple(source.Type())
	result := e.splatUnknown(x, source)
	if from.May == value.Unknown {
		if !from.Exact && !isList {
			// The plan may know that it is not null, and wrap it in a list.
			return value.Hole{May: value.Part | value.Unknown, Origins: from.Origins}.On(result)
		}
		return value.Label(result, value.Hole{May: from.May, Exact: from.Exact, Origins: from.Origins})
	}
	var item cty.Value
	switch {
	case isList || from.Shape == value.Sequence:
		item = value.Elem(source)
	case isShapeless(source):
		// It is wrapped in a list, unless it turns out to be one: var.untyped[*].name
		item = value.Join(source, value.Elem(source), nil)
	default:
		item = source
	}
	// A hole that has only a shape was built as a list, such as the instances of a resource.
	isBuilt := isUntyped(source) && from.Shape == value.Sequence
	if !value.NotNull(source) && !isBuilt {
		e.risks++
	}
	before := len(e.Problems)
	element := e.each(x, e.standingFor("element", source, item))
	if e.Failed(before) {
		element = cty.NilVal
		e.Soften(before, "unless "+e.text(x.Source)+" is empty")
	}
	h := collectionOf(element, from, value.Sequence)
	if !isList && from.May.Has(value.Unknown) {
		// An unknown that is not null is wrapped too.
		h.May |= value.Part
	}
	switch {
	case result.Type().HasDynamicTypes():
		result = cty.DynamicVal
	case result.IsKnown():
		result = unknownNotNull(result.Type())
	}
	return h.On(result)
}
