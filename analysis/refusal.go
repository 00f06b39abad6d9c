package analysis

import (
	"hcl-ls/analysis/config"
)

// refusals returns the problems with the value that a variable is given. n is
// the variable or its validation, whose rule is the cause of each.
func (in *Instance) refusals(n *config.Node) []Finding { return in.refusalsBy(n, in.result(n)) }

// refusalsBy is [Instance.refusals], given the result of n.
func (in *Instance) refusalsBy(n *config.Node, r *result) []Finding {
	var found []Finding
	for _, p := range r.SupplyProblems {
		if n.Kind == config.Variable {
			p.Range = n.NameRange
		} else {
			p.Range = n.Rebase(p.Range, r.Base)
		}
		f := in.finding(n, p)
		f.Chain = []Step{{At: f.At, Node: n, Subject: n.Title(), Note: "which has this rule"}}
		found = append(found, f)
	}
	return found
}

// refusalsOfOwnValue returns the refusals of a value that no caller has passed: a default, or an environment's input.
func (in *Instance) refusalsOfOwnValue(n *config.Node) []Finding {
	variable := n
	if n.Kind == config.Validation {
		variable = n.Parent
	}
	if len(in.result(n).SupplyProblems) == 0 || in.argumentFor(variable) != nil {
		return nil
	}
	found := in.refusals(n)
	written, inFile := in.Supplier(variable)
	for i := range found {
		switch f := &found[i]; {
		case inFile:
			f.At = written
		case in.Parent != nil:
			f.Chain = in.suppliers(n, f.Range)
		default:
			f.Chain = nil
		}
	}
	return found
}

// refusalsOfArgument returns the refusals of an argument by the module that it is passed to.
func (in *Instance) refusalsOfArgument(argument *config.Node) []Finding {
	c := in.called(argument.Parent)
	if len(c.children) == 0 {
		return nil
	}
	variable := c.module.Variable(argument.Name)
	if variable == nil {
		return nil
	}
	var found []Finding
	for _, child := range c.children {
		found = append(found, child.refusals(variable)...)
		for _, rules := range variable.Children {
			found = append(found, child.refusals(rules)...)
		}
	}
	return atArgument(found, in, argument)
}

// atArgument moves refusals to the argument, in the instance in, that supplies the value.
func atArgument(found []Finding, in *Instance, argument *config.Node) []Finding {
	for i := range found {
		f := &found[i]
		f.Node = argument
		f.OfCallee = true
		f.Range = argument.Expr.Range()
		f.At = argument.Span(f.Range)
		f.Instance = in.Address
		f.owner = in.Address
	}
	return found
}
