package validate

import (
	"hcl-ls/analysis/addrs"
	"hcl-ls/analysis/config"
	"hcl-ls/analysis/dialect"
	"hcl-ls/analysis/eval"
	"hcl-ls/analysis/problem"
	"hcl-ls/analysis/syntax"
)

// checkImport reports a target that nothing can be imported into, and arguments that need that target.
func checkImport(e *eval.Evaluator, d *config.Decl) {
	x := syntax.Argument(d.Block.Body, "to")
	if x == nil {
		return
	}
	to := addrs.Parse(x, nil)
	switch {
	case to == nil:
		const message = `to must be the address of a resource, such as module.app.aws_instance.web["a"]: with no quotes and no attribute.`
		e.Report(failure(problem.InvalidExpression, x.Range(), message))
		return
	case !to.Last().IsManaged():
		e.Report(failure(problem.InvalidArgument, x.Range(), "Only a managed resource can be imported, and "+to.Last().Name+" is none."))
		return
	}
	for _, ref := range d.Refs {
		if len(to) > 1 || ref.Target != to[0].Name || ref.Role != config.ForValue {
			continue
		}
		p := failure(problem.Cycle, ref.Range(), "An import can't read its own target, "+ref.Target+". Take the value from a local or a variable that both use.")
		if ref.Counting {
			e.ReportOnlyIn(dialect.Terraform, p)
		} else {
			e.Report(p)
		}
	}
}

// checkImportProvider reports the provider argument of an import, unless it only repeats that of the target, or there is no target yet.
func checkImportProvider(e *eval.Evaluator, n *config.Node) {
	attr := n.Block.Body.Attributes["provider"]
	to := addrs.Parse(syntax.Argument(n.Block.Body, "to"), nil)
	if attr == nil || to == nil {
		return
	}
	switch target := n.Module.Lookup(to[0].Name); {
	case to[0].IsCall():
		e.Report(failure(problem.InvalidArgument, attr.NameRange, "An import into a module takes no provider. Remove it, and pass the provider in the module call."))
	case target == nil || target.Broken:
	case config.StaticName(syntax.Argument(target.Block.Body, "provider")) != config.StaticName(attr.Expr):
		e.Report(failure(problem.InvalidArgument, attr.NameRange, "An import uses the provider of its target. Remove this, and set provider in "+target.Address+"."))
	}
}
