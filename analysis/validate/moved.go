package validate

import (
	"hcl-ls/analysis/addrs"
	"hcl-ls/analysis/config"
	"hcl-ls/analysis/problem"
	"hcl-ls/analysis/syntax"
)

// stillDeclared returns the problem of a moved or a removed block whose old address is still in use.
func stillDeclared(n *config.Node) problem.Problem {
	if n.Kind != config.Moved && n.Kind != config.Removed {
		return none
	}
	x := syntax.Argument(n.Block.Body, "from")
	from := addrs.Parse(x, nil)
	to := addrs.Parse(syntax.Argument(n.Block.Body, "to"), nil)
	// With an instance key on either side, only that instance has to be gone:
	//
	//	from = aws_instance.web
	//	to   = aws_instance.web[0]
	if len(from) != 1 || from.HasKey() || to.HasKey() {
		return none
	}
	if n.Module.Lookup(from[0].Name) == nil {
		return none
	}
	return failure(problem.InvalidArgument, x.Range(), from[0].Name+" is still declared, so it can't be "+n.Block.Type+".")
}
