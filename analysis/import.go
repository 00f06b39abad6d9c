package analysis

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"hcl-ls/analysis/addrs"
	"hcl-ls/analysis/config"
	"hcl-ls/analysis/dialect"
	"hcl-ls/analysis/digest"
	"hcl-ls/analysis/problem"
	"hcl-ls/analysis/syntax"
)

// importProblem compares an import block with the instances that the configuration has, and with the other imports.
func (in *Instance) importProblem(n *config.Node) problem.Problem {
	to := addressIn(n, "to")
	if to == nil || !to.Last().IsManaged() {
		return problem.Problem{}
	}
	p := problem.Problem{Code: problem.InvalidArgument, Severity: problem.Error, Range: syntax.Argument(n.Block.Body, "to").Range()}
	if in.Parent != nil {
		if in.language.Dialect != dialect.OpenTofu {
			return problem.Problem{}
		}
		p.Message = "OpenTofu takes imports only in the root module. Move this block there."
		return p
	}
	switch target, sure := in.declarationAt(to); {
	case target != nil:
	case sure && len(to) > 1:
		return in.undeclaredTarget(to, p.Range)
	default:
		// In the root module, validation has warned that the block must be generated.
		return problem.Problem{}
	}
	for _, address := range in.result(n).Imported {
		if found, steps := in.presenceOf(address); found == absent {
			p.Message = in.describeAbsence(address[:steps]) + " An import needs an instance to import into."
			return p
		}
	}
	if address := in.importedTwice(n); address != nil {
		p.Message = address.String() + " is already imported, and can take only one object."
		return p
	}
	return problem.Problem{}
}

// undeclaredTarget returns the problem, at r, of an import into a module that lacks the resource, or is not declared itself.
func (in *Instance) undeclaredTarget(to addrs.Address, r hcl.Range) problem.Problem {
	p := problem.Problem{Code: problem.UndefinedReference, Severity: problem.Error, Range: r}
	m := in.Module
	for i, step := range to {
		n := m.Lookup(step.Name)
		if n == nil {
			p.Message = to[:i+1].Keyless().String() + " is not declared, so nothing can be imported into it."
			p.Name = step.Name
			p.Candidates = m.AddressesNear(step.Name)
			break
		}
		m = in.Root.Callee(n)
	}
	return p
}

// importedTwice returns an instance that the import block n names again, or nil.
// Terraform compares only addresses that are written out. OpenTofu also compares computed ones.
func (in *Instance) importedTwice(n *config.Node) addrs.Address {
	target := addressIn(n, "to")
	seen := map[digest.Hash]bool{}
	for _, block := range in.tree.importsByTarget()[target.Keyless().Hash()] {
		_, writtenOut := syntax.Argument(block.Block.Body, "to").(*hclsyntax.ScopeTraversalExpr)
		if in.language.Dialect == dialect.Terraform && (!writtenOut || block.ForEach != nil) {
			continue
		}
		for _, address := range in.result(block).Imported {
			if block == n && seen[address.Hash()] && !address.HasUnseenKey() {
				return address
			}
			seen[address.Hash()] = true
		}
		if block == n {
			break
		}
	}
	return nil
}
