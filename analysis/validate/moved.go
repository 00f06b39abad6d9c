package validate

import (
	"hcl-ls/analysis/addrs"
	"hcl-ls/analysis/config"
	"hcl-ls/analysis/dialect"
	"hcl-ls/analysis/eval"
	"hcl-ls/analysis/problem"
	"hcl-ls/analysis/syntax"
)

// checkMoved reports the addresses of a moved block that no move can have.
func checkMoved(e *eval.Evaluator, d *config.Decl) {
	from := constantAddress(e, d, "from")
	to := constantAddress(e, d, "to")
	if from == nil || to == nil {
		return
	}
	for _, ref := range d.Refs {
		// OpenTofu takes these for resources.
		if root := ref.Expr.Traversal.RootName(); root == "var" || root == "local" {
			e.ReportOnlyIn(dialect.Terraform, failure(problem.InvalidExpression, ref.Expr.Range(), "An address is read as written, so it can't use a variable or a local."))
		}
	}
	if from.Last().IsCall() != to.Last().IsCall() {
		const message = "from and to must both be resources, or both be modules. To move a resource into a module, write module.NAME.TYPE.NAME."
		e.Report(failure(problem.InvalidArgument, syntax.Argument(d.Block.Body, "to").Range(), message))
	}
}

// constantAddress returns the address in an argument of a moved or a removed block. If there is none, it reports that and returns nil.
func constantAddress(e *eval.Evaluator, d *config.Decl, name string) addrs.Address {
	x := syntax.Argument(d.Block.Body, name)
	if x == nil {
		return nil
	}
	address := addrs.Parse(x, nil)
	if address == nil || address.HasUnseenKey() {
		message := name + ` must be the address of a resource or a module, such as module.app.aws_instance.web["a"]: with no quotes, no attribute and no computed key.`
		e.Report(failure(problem.InvalidExpression, x.Range(), message))
		return nil
	}
	return address
}

// checkRemoved reports the address and the provisioners that a removed block can't have.
func checkRemoved(e *eval.Evaluator, d *config.Decl) {
	from := constantAddress(e, d, "from")
	if from == nil {
		return
	}
	r := syntax.Argument(d.Block.Body, "from").Range()
	switch last := from.Last(); {
	case from.HasKey():
		e.Report(failure(problem.InvalidArgument, r, "A removed block applies to all instances, so its address takes no key. Write "+from.Keyless().String()+"."))
	case !last.IsCall() && !last.IsManaged():
		e.Report(failure(problem.InvalidArgument, r, "Only a managed resource or a module can be removed. Delete this block, since nothing is left to destroy."))
	}
	for _, provisioner := range d.Nested("provisioner") {
		if from.Last().IsCall() {
			e.Report(failure(problem.InvalidArgument, provisioner.DefRange(), "A provisioner runs for a resource, and this removes a module. Give the resource a removed block of its own."))
		} else if !runsAtDestroy(provisioner) {
			e.Report(failure(problem.InvalidArgument, provisioner.DefRange(), "A provisioner in a removed block needs when = destroy."))
		}
	}
	checkDestroyTime(e, d)
}

// StillDeclared returns the problem of a removed block whose address names target, which is nil if it is gone.
func StillDeclared(removed, target *config.Node) problem.Problem {
	x := syntax.Argument(removed.Block.Body, "from")
	from := addrs.Parse(x, nil)
	if target == nil || from.HasKey() {
		return none
	}
	return failure(problem.InvalidArgument, x.Range(), from.String()+" is still declared, so it can't be removed.")
}
