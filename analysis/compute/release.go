package compute

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"hcl-ls/analysis/config"
	"hcl-ls/analysis/funcs"
	"hcl-ls/analysis/problem"
	"hcl-ls/analysis/release"
	"hcl-ls/analysis/syntax"
)

// checkRelease reports the parts of the declaration that are newer than required_version allows. They fail even if nothing evaluates them.
func (v *evaluation) checkRelease() {
	d := v.decl
	if d.Kind == config.Settings {
		v.checkRequiredVersion()
	}
	if v.Newest == release.Any {
		return
	}
	if d.Block != nil && d.Kind != config.Validation && !v.checkMembers(d.Block, d.Block.Type) {
		return
	}
	need := func(since release.Since, r hcl.Range, subject string) {
		v.NeedRelease(since, problem.InvalidExpression, r, subject)
	}
	switch {
	case d.Kind == config.Variable && d.Var.Defaults != nil:
		need(release.AttributeDefaults, syntax.Argument(d.Block.Body, "type").Range(), "A default in optional")
	case d.Kind == config.Resource && d.Type == "terraform_data":
		v.NeedRelease(release.TerraformData, problem.InvalidArgument, d.Block.LabelRanges[0], d.Type)
	}
	for _, ref := range d.Refs {
		isIn := func(name string) bool {
			x := syntax.Argument(d.Block.Body, name)
			return x != nil && x.Range().Overlaps(ref.Expr.SrcRange)
		}
		switch r := ref.Range(); {
		case ref.Target == "terraform.applying":
			need(release.Ephemeral, r, ref.Target)
		case d.Kind == config.Validation && ref.Target != d.Title():
			need(release.OpenValidation, r, "A validation that reads more than its own variable")
		case d.Kind == config.Import && isIn("id"):
			need(release.ComputedImportID, r, "A reference in the id of an import")
		case d.Kind == config.Call && isIn("source"):
			need(release.ComputedSource, r, "A reference in a module's source")
		}
	}
	// The calls in a block's arguments and validations are those of other declarations, which do not list them.
	syntax.Walk(d.Syntax(), func(path []hclsyntax.Node) {
		call, ok := path[len(path)-1].(*hclsyntax.FunctionCallExpr)
		if ok && strings.Contains(call.Name, "::") && slices.Contains(d.Functions, funcs.Name(call.Name)) {
			need(release.Namespaces, call.NameRange, "A function with :: in its name")
		}
	})
}

// checkMembers checks a block, which path leads to, and all in it. It returns false if the block itself is too new.
func (v *evaluation) checkMembers(block *hclsyntax.Block, path string) bool {
	if since, ok := release.Members[path]; ok && v.NeedRelease(since, problem.InvalidArgument, block.TypeRange, "This "+block.Type+" block") {
		return false
	}
	for _, attr := range syntax.Attributes(block.Body) {
		// In a call, lifecycle = … would be an input.
		if since, ok := release.Members[path+"."+attr.Name]; ok && v.decl.Kind != config.Call {
			v.NeedRelease(since, problem.InvalidArgument, attr.NameRange, "The argument "+attr.Name)
		}
	}
	for _, nested := range block.Body.Blocks {
		v.checkMembers(nested, path+"."+nested.Type)
	}
	return true
}

func (v *evaluation) checkRequiredVersion() {
	x := syntax.Argument(v.decl.Block.Body, "required_version")
	if text, ok := syntax.String(x); ok && !release.IsConstraint(text) {
		const message = `This is no version constraint. Write versions after =, !=, >, >=, <, <= or ~>, with commas between them: ">= 1.5, < 2.0".`
		v.Report(problem.Problem{Code: problem.InvalidArgument, Severity: problem.Error, Range: x.Range(), Message: message})
	}
}
