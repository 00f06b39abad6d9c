package validate

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"hcl-ls/analysis/addrs"
	"hcl-ls/analysis/config"
	"hcl-ls/analysis/eval"
	"hcl-ls/analysis/problem"
	"hcl-ls/analysis/schema"
	"hcl-ls/analysis/syntax"
)

// checkTriggers reports what Terraform refuses in replace_triggered_by even if the resource has no instance.
func checkTriggers(e *eval.Evaluator, x hclsyntax.Expression) {
	list, isList := x.(*hclsyntax.TupleConsExpr)
	if !isList {
		e.Report(failure(problem.InvalidExpression, x.Range(), "replace_triggered_by is read as written, so it must be a list of references to resources."))
		return
	}
	for _, item := range list.Exprs {
		e.Report(triggerReferences(item))
	}
}

// triggerReferences returns the problem of an element of replace_triggered_by that refers to anything but one resource and its own key.
func triggerReferences(item hclsyntax.Expression) problem.Problem {
	resources := 0
	for _, traversal := range item.Variables() {
		switch target, _ := config.Target(traversal); {
		case target == "count.index" || target == "each.key":
		case isResourceAddress(target):
			resources++
		default:
			const message = "replace_triggered_by can refer only to resources, with count.index or each.key as a key. " +
				"To follow another value, make it the input of a terraform_data resource, and name that."
			return failure(problem.InvalidExpression, traversal.SourceRange(), message)
		}
	}
	if resources != 1 {
		return failure(problem.InvalidExpression, item.Range(), "Each element of replace_triggered_by must refer to one resource, with no quotes.")
	}
	return none
}

// isResourceAddress reports whether the target of a reference is a managed resource or a data source.
func isResourceAddress(target string) bool {
	root, _, _ := strings.Cut(target, ".")
	return target != "" && !config.IsBuiltin(target) && (root == "data" || schema.Referenced(root) == nil)
}

// Trigger is an element of replace_triggered_by.
type Trigger struct {
	Range  hcl.Range
	Target *config.Node
	// Key is the constant that picks an instance. OwnKey says that count.index or each.key does.
	Key    addrs.Key
	OwnKey bool
	// Attr is the attribute that it names, if any. InsideAttr says that it names only a part of that.
	Attr       string
	InsideAttr bool
}

// Triggers reads the replace_triggered_by of a resource. The problems are those that a plan meets only for an instance.
func Triggers(n *config.Node) (triggers []Trigger, problems []problem.Problem) {
	list, isList := n.Lifecycle("replace_triggered_by").(*hclsyntax.TupleConsExpr)
	if !isList {
		return nil, nil
	}
	for _, item := range list.Exprs {
		if triggerReferences(item).Severity != problem.Silent {
			continue
		}
		trigger, p := readTrigger(n.Module, item)
		if p.Severity != problem.Silent {
			problems = append(problems, p)
		} else if trigger.Target != nil {
			triggers = append(triggers, trigger)
		}
	}
	return triggers, problems
}

// readTrigger reads one element of a replace_triggered_by in m. Its Target is nil if that can't be told.
func readTrigger(m *config.Module, item hclsyntax.Expression) (Trigger, problem.Problem) {
	start, indexed := startOfPath(item)
	if start == nil {
		const message = "replace_triggered_by takes no splat, function or operator. Name a resource, one instance, or an attribute of one."
		return Trigger{}, failure(problem.InvalidExpression, item.Range(), message)
	}
	address, steps := config.Target(start)
	trigger := Trigger{Range: item.Range(), Target: m.Lookup(address)}
	if rest := stepsOf(item)[steps:]; slices.ContainsFunc(rest, isName) {
		i := slices.IndexFunc(rest, isName)
		trigger.Attr, _ = syntax.StepName(rest[i])
		trigger.InsideAttr = i+1 < len(rest)
	}
	switch target := trigger.Target; {
	case target == nil && !m.Incomplete:
		return Trigger{}, notDeclared(start[:steps].SourceRange(), address, m.AddressesNear(address))
	case target == nil || target.Broken:
		return Trigger{}, none
	case target.Mode != schema.Managed:
		const message = "A data source has no planned change to follow. Make its value the input of a terraform_data resource, and name that."
		return Trigger{}, failure(problem.InvalidExpression, item.Range(), message)
	case len(start) == steps:
		trigger.OwnKey = indexed
		return trigger, none
	}
	if index, keyed := start[steps].(hcl.TraverseIndex); keyed {
		trigger.Key = addrs.KeyOf(index.Key)
	} else if trigger.Target.Repeated() {
		name, _ := syntax.StepName(start[steps])
		return Trigger{}, failure(problem.MissingInstanceKey, item.Range(), missingKey(trigger.Target, name))
	}
	return trigger, none
}

// stepsOf returns all the steps of a path. A computed key has no value there.
func stepsOf(x hclsyntax.Expression) hcl.Traversal {
	switch x := x.(type) {
	case *hclsyntax.ScopeTraversalExpr:
		return x.Traversal
	case *hclsyntax.RelativeTraversalExpr:
		return slices.Concat(stepsOf(x.Source), x.Traversal)
	case *hclsyntax.IndexExpr:
		return append(slices.Clip(stepsOf(x.Collection)), hcl.TraverseIndex{})
	}
	return nil
}

func isName(step hcl.Traverser) bool {
	_, isAttr := step.(hcl.TraverseAttr)
	return isAttr
}

// startOfPath returns the steps of x up to its first computed key, and whether there is such a key.
// They are nil unless x has only names, and keys that are constants or plain references:
//
//	aws_instance.web[each.key].id
func startOfPath(x hclsyntax.Expression) (start hcl.Traversal, indexed bool) {
	switch x := x.(type) {
	case *hclsyntax.ScopeTraversalExpr:
		return x.Traversal, false
	case *hclsyntax.RelativeTraversalExpr:
		return startOfPath(x.Source)
	case *hclsyntax.IndexExpr:
		if _, isPlain := x.Key.(*hclsyntax.ScopeTraversalExpr); isPlain {
			start, _ = startOfPath(x.Collection)
		}
	}
	return start, true
}
