package compute

import (
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/addrs"
	"hcl-ls/analysis/dialect"
	"hcl-ls/analysis/eval"
	"hcl-ls/analysis/problem"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/value"
)

func (v *evaluation) importBlock() {
	body := v.decl.Block.Body
	v.eachInstance(v.Expand(v.decl), func(eval.Instance) {
		if x := syntax.Argument(body, "id"); x != nil {
			v.importID(x)
		}
		if x := syntax.Argument(body, "identity"); x != nil {
			v.NeedKnown(problem.UnknownArgument, x, "The identity of an import", v.expression(x), value.Part|value.Unknown)
		}
		v.result.Imported = append(v.result.Imported, addrs.Parse(syntax.Argument(body, "to"), v.importKey))
	})
}

// importKey evaluates an instance key in the target of an import.
func (v *evaluation) importKey(x hclsyntax.Expression) cty.Value {
	key := v.expression(x)
	v.NeedKnown(problem.UnknownArgument, x, "The instance key of an import", key, value.Unknown)
	if !v.Validating && key.IsKnown() && addrs.KeyOf(key) == addrs.Unseen {
		v.Report(problem.Problem{Code: problem.TypeMismatch, Severity: problem.Error, Range: x.Range(), Message: "An instance key must be a string or a number, and not null."})
	}
	if value.IsSecret(key) {
		// Messages name the target.
		return cty.DynamicVal
	}
	return key
}

// importID evaluates the id of an import. Terraform does that only for an instance.
func (v *evaluation) importID(x hclsyntax.Expression) {
	const subject = "The id of an import"
	given := v.expression(x)
	if v.Validating || !v.NeedKnown(problem.UnknownArgument, x, subject, given, value.Part|value.Unknown) {
		return
	}
	refusal := func(reason string) problem.Problem {
		return problem.Problem{Code: problem.InvalidArgument, Severity: problem.Error, Range: x.Range(), Message: subject + reason}
	}
	const wayOut = " To import only sometimes, give the block a for_each that may be empty."
	id, err := eval.Convert(given, cty.String)
	switch {
	case err != nil:
		v.Mismatch(x.Range(), given, cty.String, subject, err)
	case id.IsNull():
		v.Report(refusal(" is null." + wayOut))
	case id.IsKnown() && value.Bare(id).AsString() == "":
		v.ReportOnlyIn(dialect.Terraform, refusal(" is empty."+wayOut))
	case id.HasMark(value.Sensitive) || id.HasMark(value.Ephemeral):
		v.ReportOnlyIn(dialect.OpenTofu, refusal(" can't be sensitive or ephemeral, because the plan shows it."))
	}
}
