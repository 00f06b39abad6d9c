package eval

import (
	"fmt"
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/problem"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/value"
)

func (e *Evaluator) reference(x *hclsyntax.ScopeTraversalExpr) cty.Value {
	v, steps := e.lookUp(x)
	if e.Trace != nil && steps < len(x.Traversal) {
		e.trace(x, x.Traversal[:steps].SourceRange(), v)
	}
	return e.traverse(x, v, x.Traversal[min(steps, len(x.Traversal)):])
}

func (e *Evaluator) lookUp(x *hclsyntax.ScopeTraversalExpr) (cty.Value, int) {
	name, floor := x.Traversal.RootName(), 0
	if e.template != nil {
		floor = e.template.floor
	}
	for i := len(e.scope) - 1; i >= floor; i-- {
		if e.scope[i].name == name {
			return e.scope[i].value, 1
		}
	}
	switch {
	case e.template != nil:
		return e.template.variable(name), 1
	case e.constant:
		return e.fail(problem.InvalidExpression, x.SrcRange, "Only constants are allowed here, not references."), len(x.Traversal)
	}
	return e.Resolve(x)
}

func (e *Evaluator) traverse(x hclsyntax.Expression, v cty.Value, steps hcl.Traversal) cty.Value {
	for i, step := range steps {
		switch s := step.(type) {
		case hcl.TraverseAttr:
			v = e.attribute(v, s.Name, s.SrcRange)
		case hcl.TraverseIndex:
			v = e.index(v, checkNumber(s.Key), s.SrcRange)
		}
		if e.Trace != nil && i+1 < len(steps) {
			e.trace(x, hcl.RangeBetween(x.Range(), step.SourceRange()), v)
		}
	}
	return v
}

func (e *Evaluator) attribute(of cty.Value, name string, r hcl.Range) cty.Value {
	if field, ok := value.Field(of, name); ok {
		return value.Inherit(field, of)
	}
	key := cty.StringVal(name)
	result, diags := hcl.GetAttr(value.Bare(of), name, &r)
	if diags.HasErrors() {
		return e.failAccess(of, key, r, diags[0])
	}
	return e.ofHole(of, key, result, r)
}

func (e *Evaluator) index(of, key cty.Value, r hcl.Range) cty.Value {
	result, diags := hcl.Index(value.Bare(of), value.Bare(key), &r)
	if diags.HasErrors() {
		return e.failAccess(of, key, r, diags[0])
	}
	if !of.Type().IsObjectType() {
		// hcl drops the marks of a key into an object, and Terraform with it.
		result = value.Inherit(result, key)
	}
	if of.IsKnown() && key.IsKnown() {
		return value.Inherit(result, of)
	}
	return e.ofHole(of, key, result, r)
}

// ofHole labels the result of an access in which the collection or the key is unknown.
func (e *Evaluator) ofHole(of, key, result cty.Value, r hcl.Range) cty.Value {
	name, named := "", key.IsKnown() && key.Type() == cty.String
	if named {
		name = value.Bare(key).AsString()
	}
	h, origins := value.HoleOf(of), value.Origins(nil)
	if !of.IsKnown() {
		origins = h.Origins
		if named && h.Keys != nil && !slices.Contains(h.Keys, name) && !e.hides(key) {
			e.Report(problem.Problem{Code: problem.UnknownKey, Severity: problem.Warning, Range: r, Name: name, Candidates: h.Keys,
				Message: fmt.Sprintf("The stack's template has no output %q. The plan passes, but the apply fails.", name)})
		}
	}
	if !key.IsKnown() {
		origins = value.HoleOf(key).Origins.With(origins)
	}
	may := unknownIfAny(of, key)
	if may == value.Unknown {
		// Whatever is taken from an unknown is unrefined, so only its type is in doubt.
		exact := result.Type() != cty.DynamicPseudoType || !inexact(of) && !inexact(key)
		hole := value.Hole{May: may, Exact: exact, Origins: origins, Label: e.accessLabel(of, key)}
		if !exact || inexact(key) && value.HoleOf(key).May != value.Unknown {
			e.risks++
		}
		return value.Inherit(hole.On(result), of)
	}
	if !named || !of.Type().IsObjectType() || !value.NotNull(of) {
		e.risks++
	}
	var element cty.Value
	if named {
		element = value.At(of, name)
	} else {
		element = e.elem(of)
	}
	switch {
	case element == cty.NilVal:
		element = value.Hole{May: value.Whole, Origins: origins}.On(result)
	case !element.IsKnown():
		element = narrow(element, result.Type(), origins, e.accessLabel(of, key))
	}
	if may.Has(value.Unknown) {
		element = value.OrUnknown(element, result.Type(), origins)
	}
	return value.Inherit(element, of, result)
}

// narrow gives an unknown element the type that its collection implies, and a name.
func narrow(element cty.Value, t cty.Type, origins value.Origins, name string) cty.Value {
	if converted, err := Convert(element, t); err == nil && !converted.IsKnown() {
		element = converted
	}
	h := *value.HoleOf(element)
	if h.Origins = h.Origins.With(origins); h.Label == "" {
		h.Label = name
	}
	return h.On(element)
}

func (e *Evaluator) elem(v cty.Value) cty.Value {
	if v.IsKnown() {
		e.scan(v)
	}
	return value.Elem(v)
}

// maxLabel keeps the names in previews readable.
const maxLabel = 160

func (e *Evaluator) accessLabel(of, key cty.Value) string {
	if of.IsKnown() || !key.IsKnown() || e.hides(key) {
		return ""
	}
	base, bare := value.HoleOf(of).Label, value.Bare(key)
	if base == "" || len(base) > maxLabel {
		return ""
	}
	if bare.Type() == cty.String && syntax.IsIdentifier(bare.AsString()) {
		return base + "." + bare.AsString()
	}
	return base + "[" + value.Format(bare, value.Brief) + "]"
}

func (e *Evaluator) failAccess(of, key cty.Value, r hcl.Range, diag *hcl.Diagnostic) cty.Value {
	p := problem.Problem{Code: problem.InvalidExpression, Severity: problem.Error, Range: r, Value: of, Message: e.detail(diag.Detail, key)}
	p.IndexIsNoNumber = refusesAsIndex(of, key)
	if of.IsNull() || key.IsNull() || !key.IsKnown() {
		e.Report(p)
		return value.Blank(cty.DynamicPseudoType)
	}
	shown := value.Format(key, value.Brief)
	if e.secretive > 0 {
		shown = value.Redacted
	}
	t := of.Type()
	switch {
	case value.ShapeOf(of) == value.Mapping && key.Type().IsPrimitiveType():
		p.Code, p.Message = problem.UnknownKey, fmt.Sprintf("This %s has no key %s.", value.Noun(t), shown)
		if key.Type() == cty.String && !e.hides(key) && !value.IsSecret(of) {
			p.Name, p.Candidates = value.Bare(key).AsString(), keysOf(of)
		}
		if t.IsObjectType() && of.HasMark(value.Loose) {
			p.Severity, p.When = problem.Warning, "unless the provider's version differs from the bundled schema's"
			e.Report(p)
			e.risks++
			return value.Gap(value.NoSchema, "the key "+shown)
		}
	case value.ShapeOf(of) == value.Sequence && key.Type() == cty.Number && of.IsKnown():
		p.Code, p.Message = problem.UnknownKey, fmt.Sprintf("This list has no element %s.", shown)
		if n := value.Bare(of).LengthInt(); n == 0 && !value.IsSecret(of) {
			p.Message = fmt.Sprintf("This list is empty, so it has no element %s.", shown)
		} else if !value.IsSecret(of) {
			p.Message = fmt.Sprintf("This list has no element %s: its last is %d.", shown, n-1)
		}
	}
	e.Report(p)
	return value.Blank(cty.DynamicPseudoType)
}

func keysOf(v cty.Value) []string {
	if v.Type().IsObjectType() {
		return slices.Sorted(maps.Keys(v.Type().AttributeTypes()))
	}
	return slices.Sorted(maps.Keys(value.Fields(v)))
}

// refusesAsIndex reports whether of is a list or a tuple, and key can't be converted to a number.
func refusesAsIndex(of, key cty.Value) bool {
	isList := of.Type().IsListType() || of.Type().IsTupleType()
	if !isList || of.IsNull() || key.IsNull() {
		return false
	}
	_, err := Convert(key, cty.Number)
	return err != nil
}
