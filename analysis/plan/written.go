package plan

import (
	"maps"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/eval"
	"hcl-ls/analysis/value"
)

// isWritten reports whether a body sets an argument, or has blocks of a type.
func isWritten(body *eval.Config, name string) bool {
	if v, ok := body.Arguments[name]; ok && !v.IsNull() {
		return true
	}
	blocks := body.Blocks[name]
	return blocks != nil && (len(blocks.Items) > 0 || blocks.Unseen != nil)
}

// onlyWritten returns v, which is what some nested blocks are shown as, without the members that they leave to the provider. blocks may be nil.
func onlyWritten(v cty.Value, blocks *eval.Blocks) cty.Value {
	if blocks == nil || !value.IsContainer(v) || value.IsSecret(v) {
		return v
	}
	switch {
	case v.Type().IsObjectType() && slices.Equal(blocks.Labels, []string{""}):
		// A label would make it a map of blocks.
		return onlyWrittenIn(v, blocks.Items[0])
	case v.Type().IsTupleType() && v.Type().Length() == len(blocks.Items):
		var items []cty.Value
		for _, item := range value.Elements(v) {
			items = append(items, onlyWrittenIn(item, blocks.Items[len(items)]))
		}
		return cty.TupleVal(items)
	}
	return v
}

// onlyWrittenIn is [onlyWritten] for one block.
func onlyWrittenIn(block cty.Value, body *eval.Config) cty.Value {
	if !value.IsContainer(block) || !block.Type().IsObjectType() || value.IsSecret(block) {
		return block
	}
	fields := maps.Clone(value.Fields(block))
	for name, field := range fields {
		if isWritten(body, name) && !isEmpty(field) {
			fields[name] = onlyWritten(field, body.Blocks[name])
		} else {
			delete(fields, name)
		}
	}
	return cty.ObjectVal(fields)
}

// isEmpty reports whether v is null, or has no element. That a secret has none is not shown.
func isEmpty(v cty.Value) bool {
	return v.IsNull() || value.IsContainer(v) && !value.Scan(v).Secret() && value.Bare(v).LengthInt() == 0
}
