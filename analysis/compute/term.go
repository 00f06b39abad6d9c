package compute

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/digest"
	"hcl-ls/analysis/eval"
	"hcl-ls/analysis/resource"
	"hcl-ls/analysis/schema"
	"hcl-ls/analysis/value"
	"hcl-ls/analysis/vfs"
	"hcl-ls/analysis/workspace"
)

// identify sets the identity of an instance whose action is decided, in a plan that is compared.
func (v *evaluation) identify(o *resource.Object) {
	switch {
	case !v.Identifies:
	case o.Mode == schema.Managed:
		o.Identity = v.inputs.Existing.Module.Child(o.Address.Name, o.Address.Key).Hash()
	default:
		// Two reads with equal arguments give the same, whatever their names.
		asked := digest.Of(o.Type).Mix(o.Config.Term()).Mix(o.WhereRead())
		o.Identity = asked.Int(int(v.inputs.Waits)).Bool(slices.ContainsFunc(o.PathsRead(), v.mayLeadToEdited))
	}
}

// mayLeadToEdited reports whether a path may name an edited file, or a directory above one.
func (v *evaluation) mayLeadToEdited(path cty.Value) bool {
	text := workspace.TextOf(path)
	return slices.ContainsFunc(v.Edited, func(edited eval.EditedFile) bool {
		return text == "" || vfs.Within(vfs.FromDir(v.inputs.Files.Root, text), edited.Path)
	})
}

// standingFor returns gap with the term of the value that it takes the place of, in a plan that is compared.
func (v *evaluation) standingFor(replaced, gap cty.Value) cty.Value {
	if !v.Identifies {
		return gap
	}
	return value.Identified(gap, value.TermOf(replaced).Text("gap"))
}
