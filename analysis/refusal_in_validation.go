package analysis

import (
	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/compute"
	"hcl-ls/analysis/config"
	"hcl-ls/analysis/dialect"
	"hcl-ls/analysis/value"
)

// refusalsInValidation returns the refusals of an argument that hold for all inputs. Terraform
// validates each call once, so these fail even under count = 0:
//
//	module "network" {
//	  count = 0
//	  zones = "a" # the variable is a list
//	}
func (in *Instance) refusalsInValidation(argument *config.Node) []Finding {
	callee := in.called(argument.Parent).module
	passed := in.result(argument).Passed
	if callee == nil || len(passed) == 0 {
		return nil
	}
	variable := callee.Variable(argument.Name)
	summary := value.Scan(passed[0].Value)
	// While it validates, OpenTofu does not know the types in a resource.
	isUntyped := in.language.Dialect == dialect.OpenTofu && config.PlannedBehind(argument) != nil
	if variable == nil || variable.Broken || summary.Inexact || isUntyped {
		return nil
	}
	supplied := in.evaluateApart(variable, compute.Inputs{Supply: compute.Supply{Passed: passed[0]}}, cty.NilVal)
	found := in.refusalsBy(variable, supplied)
	for _, rules := range variable.Children {
		if len(found) == 0 && !summary.Holes && !rules.ReadsFiles {
			found = in.refusalsBy(rules, in.evaluateApart(rules, compute.Inputs{Uses: supplied.Hash.Text("apart")}, supplied.Value))
		}
	}
	return atArgument(found, in, argument)
}

// evaluateApart evaluates a variable of a called module, or its validation, in no instance.
// The validation sees own as the variable's value, and all else as unknown.
func (in *Instance) evaluateApart(n *config.Node, inputs compute.Inputs, own cty.Value) *result {
	inputs.Decl = n.Decl
	inputs.Dir = n.Module.Dir
	inputs.Language = in.language
	s := in.session.snapshot
	key := inputs.Key()
	if r, ok := s.shared.memo.get(key).(*result); ok {
		return r
	}
	operands := compute.Operands{Source: n.Text, Use: func(i int) cty.Value {
		if n.Deps[i] == n.Parent {
			return own
		}
		return value.Blank(cty.DynamicPseudoType)
	}}
	r := &result{Result: compute.Evaluate(in.session.ctx, inputs, operands, s.View(), nil)}
	s.shared.memo.put(key, r, r.Bytes)
	return r
}
