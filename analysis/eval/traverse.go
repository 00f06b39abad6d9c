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

// lookUp returns the value that a reference starts with, and how many of its steps that takes.
func (e *Evaluator) lookUp(x *hclsyntax.ScopeTraversalExpr) (v cty.Value, steps int) {
	name := x.Traversal.RootName()
	floor := 0
	if e.template != nil {
		floor = e.template.floor
	}
	for i := len(e.scope) - 1; i >= floor; i-- {
		if e.scope[i].name == name {
			e.outermostRead = min(e.outermostRead, i)
			return e.scope[i].value, 1
		}
	}
	switch {
	case e.template != nil:
		return e.templateVariable(name), 1
	case e.constant:
		return e.fail(problem.InvalidExpression, x.SrcRange, "Only constants are allowed here, not references."), len(x.Traversal)
	}
	return e.Resolve(x)
}

// traverse takes steps, which are the last of x, from v.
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
	if value.ShapeOf(of) == value.Sequence && isUntyped(of) && !value.MayBeUnknown(of) {
		// hcl would let any attribute of an untyped unknown pass: module.counted.id
		return e.fail(problem.InvalidExpression, r, "This is a list, so it has no attributes. Pick an element first.")
	}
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

// ofHole labels result, which hcl took under key from the collection of. One of those two is a hole.
func (e *Evaluator) ofHole(of, key, result cty.Value, r hcl.Range) cty.Value {
	element := e.elementOfHole(of, key, result, r)
	if e.Identifies {
		return value.Accessed(element, of, key)
	}
	return element
}

// elementOfHole is [Evaluator.ofHole] with no terms.
func (e *Evaluator) elementOfHole(of, key, result cty.Value, r hcl.Range) cty.Value {
	isName := key.IsKnown() && key.Type() == cty.String
	var origins value.Origins
	if !of.IsKnown() {
		origins = value.HoleOf(of).Origins
		if isName {
			e.checkLaterKey(value.HoleOf(of), key, r)
		}
	}
	if !key.IsKnown() {
		origins = value.HoleOf(key).Origins.With(origins)
	}
	may := unknownIfAny(of, key)
	if may == value.Unknown {
		// Whatever is taken from an unknown is unrefined, so only its type is in doubt.
		exact := !isUntyped(result) || !inexact(of) && !inexact(key)
		if !exact || planMayKnow(key) {
			e.risks++
		}
		h := value.Hole{May: may, Exact: exact, Origins: origins, Label: e.accessLabel(of, key)}
		return value.Inherit(h.On(result), of)
	}
	// Only the type of an object promises that a key is there.
	cannotFail := isName && of.Type().IsObjectType() && value.NotNull(of)
	if !cannotFail && !hasFirst(of, key) {
		e.risks++
	}
	var element cty.Value
	if isName {
		element = value.At(of, value.Bare(key).AsString())
	} else {
		element = e.anyElement(of)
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

// checkLaterKey warns of a key that an unknown map is known to lack once it is applied:
//
//	aws_cloudformation_stack.new.outputs["Typo"]
//	dependency.network.outputs.typo
func (e *Evaluator) checkLaterKey(of *value.Hole, key cty.Value, r hcl.Range) {
	name := value.Bare(key).AsString()
	if of.Keys == nil || slices.Contains(of.Keys, name) || e.hides(key) {
		return
	}
	message := fmt.Sprintf("The stack's template has no output %q. The plan passes, but the apply fails.", name)
	if _, ok := of.Origins.InOtherRoot(); ok {
		message = fmt.Sprintf("The other root has no output %q, so this fails once that is applied as it is written.", name)
	}
	e.Report(problem.Problem{Code: problem.UnknownKey, Severity: problem.Warning, Range: r, Name: name, Candidates: of.Keys, Message: message})
}

// narrow gives an unknown element the type t that its collection implies, further origins, and a name if it has none.
func narrow(element cty.Value, t cty.Type, origins value.Origins, name string) cty.Value {
	if converted, err := Convert(element, t); err == nil && !converted.IsKnown() {
		element = converted
	}
	h := *value.HoleOf(element)
	h.Origins = h.Origins.With(origins)
	if h.Label == "" {
		h.Label = name
	}
	return h.On(element)
}

// minRemembered is the size from which a collection is quicker to hash than to join.
const minRemembered = 1 << 10

// anyElement is [value.Elem], and charges for its walk. Hundreds of declarations may ask for the same:
//
//	local.accounts[var.environment].instance_type
func (e *Evaluator) anyElement(v cty.Value) cty.Value {
	if !v.IsKnown() {
		return value.Elem(v)
	}
	hash, summary := value.Hash(v)
	if e.Admit(summary).Size < minRemembered || e.Remember == nil {
		return value.Elem(v)
	}
	return e.Remember(hash.Text("any element"), summary.Size, func() cty.Value { return value.Elem(v) })
}

// maxLabel keeps the names in previews readable.
const maxLabel = 160

// accessLabel returns the name in previews of the element under key, or "".
func (e *Evaluator) accessLabel(of, key cty.Value) string {
	if of.IsKnown() || !key.IsKnown() || e.hides(key) {
		return ""
	}
	base := value.HoleOf(of).Label
	bare := value.Bare(key)
	if base == "" || len(base) > maxLabel {
		return ""
	}
	if bare.Type() == cty.String && syntax.IsIdentifier(bare.AsString()) {
		return base + "." + bare.AsString()
	}
	return base + "[" + value.Format(bare, value.Brief) + "]"
}

// failAccess reports that hcl can take nothing under key from the value of. diag is its own error.
func (e *Evaluator) failAccess(of, key cty.Value, r hcl.Range, diag *hcl.Diagnostic) cty.Value {
	p := problem.Problem{Code: problem.InvalidExpression, Severity: problem.Error, Range: r, Value: of, Message: e.detail(diag.Detail, key)}
	p.IndexIsNoNumber = refusesAsIndex(of, key)
	switch {
	case of.IsNull() || !isPresent(key):
		// hcl's own words will do.
	case value.ShapeOf(of) == value.Mapping && key.Type().IsPrimitiveType():
		p.Code = problem.UnknownKey
		p.Message = fmt.Sprintf("This %s has no key %s.", value.Noun(of.Type()), e.showKey(key))
		if key.Type() == cty.String && !e.hides(key) && !value.IsSecret(of) {
			p.Name = value.Bare(key).AsString()
			p.Candidates = keysOf(of)
		}
		if of.Type().IsObjectType() && of.HasMark(value.Loose) {
			p.Severity = problem.Warning
			p.When = "unless the provider's version differs from the bundled schema's"
			e.Report(p)
			e.risks++
			return value.Gap(value.NoSchema, "the key "+e.showKey(key))
		}
	case isSequence(of) && key.Type() == cty.Number:
		p.Code = problem.UnknownKey
		p.Message = noElement(of, e.showKey(key))
	}
	e.Report(p)
	return value.Blank(cty.DynamicPseudoType)
}

// noElement words an index that is out of range. The length of a secret list is secret too.
func noElement(list cty.Value, index string) string {
	switch length := value.Bare(list).LengthInt(); {
	case value.IsSecret(list):
		return fmt.Sprintf("This list has no element %s.", index)
	case length == 0:
		return fmt.Sprintf("This list is empty, so it has no element %s.", index)
	default:
		return fmt.Sprintf("This list has no element %s: its last is %d.", index, length-1)
	}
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
