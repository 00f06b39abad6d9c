package terragrunt

import (
	"cmp"
	"path/filepath"
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/assume"
	"hcl-ls/analysis/problem"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/value"
)

// Input is a value that a unit gives the variable of its name.
type Input struct {
	Value cty.Value
	// At is its expression, or that of the map which brings it in.
	At syntax.Span
	// Assumes is what the value rests on.
	Assumes []assume.Assumption
}

// Key is a name that is written in the inputs.
type Key struct {
	Name string
	// At is the place of the name, and Value that of its expression.
	At, Value syntax.Span
}

// Inputs are those of a unit.
type Inputs struct {
	ByName map[string]Input
	// More, unless its Value is cty.NilVal, stands for inputs whose names can't be seen.
	More Input
	// Keys also has those that another file overrides.
	Keys []Key
}

// inputs returns the merged inputs of the configuration.
func (c *configuration) inputs() Inputs {
	merged := c.own.inputs()
	for _, i := range slices.Backward(c.openIncludes()) {
		switch {
		case i.strategy == noMerge:
		case i.included == nil:
			merged = merged.over(Inputs{More: Input{Value: i.gap, At: i.header()}}, i.strategy)
		default:
			merged = merged.over(i.included.inputs(), i.strategy)
		}
	}
	return merged
}

// inputs returns the document's own.
func (d *document) inputs() Inputs {
	a := d.top.argument("inputs")
	switch {
	case !a.isSet() && d.file.Broken():
		return Inputs{More: Input{Value: value.Gap(value.Broken, filepath.Base(d.file.Path)), At: d.file.Span(0, 0)}}
	case !a.isSet():
		return Inputs{}
	case value.HoleOf(a.value()) == value.HoleOf(inProgress):
		return Inputs{More: Input{Value: inProgress, At: a.at()}}
	case a.value().IsKnown() && !a.value().IsNull() && value.ShapeOf(a.value()) != value.Mapping:
		d.configuration.fail(problem.TypeMismatch, a.at(), "inputs must be a map or an object.")
	}
	return a.inputsIn(a.Expr)
}

// inputsIn returns those in a part of the inputs argument. It takes a merge apart, so as to know where each input is written,
// and which are certainly there when one of the maps can't be seen:
//
//	inputs = merge(jsondecode(run_cmd("./settings")), { size = 2 })
func (a argument) inputsIn(x hclsyntax.Expression) Inputs {
	if call, ok := syntax.Unwrap(x).(*hclsyntax.FunctionCallExpr); ok && call.Name == "merge" && !call.ExpandFinal {
		var merged Inputs
		for _, layer := range call.Args {
			merged = a.inputsIn(layer).over(merged, shallow)
		}
		return merged
	}
	v := a.value()
	if x != a.Expr {
		v = a.part(x)
	}
	at := a.spanOf(x.Range())
	in := Inputs{ByName: map[string]Input{}}
	if !v.IsKnown() {
		in.More = Input{Value: unseenLike(v), At: at}
	} else if value.ShapeOf(v) == value.Mapping {
		for name, field := range value.Fields(v) {
			in.ByName[name] = Input{Value: value.Inherit(field, v), At: at}
		}
	}
	object, ok := syntax.Unwrap(x).(*hclsyntax.ObjectConsExpr)
	if !ok {
		return in
	}
	for _, item := range object.Items {
		name, _ := syntax.KeyName(item.KeyExpr)
		if input, given := in.ByName[name]; given {
			input.At = a.spanOf(item.ValueExpr.Range())
			in.ByName[name] = input
			in.Keys = append(in.Keys, Key{name, a.spanOf(item.KeyExpr.Range()), input.At})
		}
	}
	return in
}

// over returns the inputs merged into those under them, which lose.
func (in Inputs) over(under Inputs, how strategy) Inputs {
	merged := Inputs{ByName: map[string]Input{}, More: in.More, Keys: slices.Concat(under.Keys, in.Keys)}
	if in.More.Value == cty.NilVal {
		merged.More = under.More
	}
	for name, input := range under.ByName {
		if in.More.Value != cty.NilVal {
			input = Input{Value: unseenLike(in.More.Value, input.Value), At: in.More.At}
		}
		merged.ByName[name] = input
	}
	for name, input := range in.ByName {
		if how == deep {
			input.Value = mergeDeeply(cmp.Or(under.ByName[name].Value, under.More.Value), input.Value)
		}
		merged.ByName[name] = input
	}
	return merged
}

// object returns the inputs as one value.
func (in Inputs) object() cty.Value {
	fields := make(map[string]cty.Value, len(in.ByName))
	for name, input := range in.ByName {
		fields[name] = input.Value
	}
	if in.More.Value == cty.NilVal {
		return cty.ObjectVal(fields)
	}
	h := *value.HoleOf(unseenLike(in.More.Value))
	h.Shape = value.Mapping
	h.Fields = fields
	return value.Inherit(h.New(cty.DynamicPseudoType), in.More.Value)
}
