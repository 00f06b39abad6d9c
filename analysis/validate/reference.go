package validate

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"hcl-ls/analysis/config"
	"hcl-ls/analysis/problem"
)

// Reference returns the problem of one reference in a declaration. Its severity is Silent if there is none.
func Reference(n *config.Node, ref config.Ref, scope Scope) problem.Problem {
	switch target := n.TargetOf(ref); {
	case target == nil:
		return undeclared(n, ref, scope)
	case isOutOfScope(n, target):
		return failure(problem.UndefinedReference, ref.Range(), ref.Target+" is in a check block, and only that block can read it. Move it to the top level.")
	case target.Kind == config.Resource && !target.Broken:
		return resourceReference(ref, target, scope.Providers[target.ProviderName])
	}
	return none
}

// undeclared returns the problem of a reference that no declaration answers to.
func undeclared(n *config.Node, ref config.Ref, scope Scope) problem.Problem {
	importTarget := n.Kind == config.Import && ref.Role == config.ForName
	switch {
	case slices.Contains(config.BuiltinValues, ref.Target):
		return none
	case n.File.IsJSON() && strings.Contains(n.Text(n.Range), `"dynamic"`):
		// It may be the iterator of a block that looks like an argument.
		return none
	case ref.Target == "":
		return failure(problem.UndefinedReference, ref.Range(), tooShort(n, ref, scope))
	case config.IsBuiltin(ref.Target):
		if fault := misplacedBuiltin(n, ref); fault != "" {
			return failure(problem.UndefinedReference, ref.Range(), fault)
		}
		return none
	case n.Module.Incomplete, importTarget && ref.Expr.Traversal.RootName() == "module":
		return none
	}
	p := notDeclared(ref.Range(), ref.Target, n.Module.AddressesNear(ref.Target))
	if importTarget {
		p.Severity = problem.Warning
		p.When = "unless it is run with -generate-config-out"
	}
	return p
}

// notDeclared returns the problem of a name at r that is none of the candidates.
func notDeclared(r hcl.Range, name string, candidates []string) problem.Problem {
	p := failure(problem.UndefinedReference, r, name+" is not declared.")
	p.Name = name
	p.Candidates = candidates
	return p
}

// namespaces are the first names that need another after them.
var namespaces = []string{"var", "local", "module", "data", "ephemeral", "count", "each", "path", "terraform"}

// tooShort words the problem of a reference that has too few steps to name anything.
func tooShort(n *config.Node, ref config.Ref, scope Scope) string {
	root := ref.Expr.Traversal.RootName()
	switch {
	case !slices.Contains(namespaces, root):
		if !scope.secrets(n).MayQuote(ref.Range()) {
			return "This word is not declared. If it is meant as text, put it in quotes, and write ${ as $${."
		}
		return root + " is not declared. If it is meant as text, put it in quotes."
	case ref.Steps > 2:
		return root + " must be followed by a type and a name, as in " + root + ".TYPE.NAME."
	}
	return root + " must be followed by a name, as in " + root + ".NAME."
}

// misplacedBuiltin words the problem of self, count or each where it does not exist, or returns "".
func misplacedBuiltin(n *config.Node, ref config.Ref) string {
	switch ref.Target {
	case "self":
		if !ref.Late {
			return "self exists only in provisioners, connections and postconditions."
		}
	case "count.index":
		if n.Count == nil || ref.Counting {
			return "count.index exists only in the body of a block that has count."
		}
	case "each.key", "each.value":
		if n.ForEach == nil || ref.Counting {
			return ref.Target + " exists only in the body of a block that has for_each."
		}
	default:
		return "There is no " + ref.Target + "."
	}
	return ""
}
