package analysis

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/config"
	"hcl-ls/analysis/eval"
	"hcl-ls/analysis/schema"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/value"
)

// static returns the problems of references that need no values: they hold even inside try, or under count = 0.
func (in *Instance) static(n *config.Node) []eval.Problem {
	var problems []eval.Problem
	for i := range n.Refs {
		if ref := &n.Refs[i]; ref.Role != config.ForName || n.Kind == config.Import {
			p := in.checkReference(n, *ref)
			if ref.Dynamic && p.Severity == eval.Error {
				p.Severity, p.When = eval.Warning, eval.WhenExpanded
			}
			if p.Severity != eval.Silent {
				problems = append(problems, p)
			}
		}
	}
	if p := checkGone(n); p.Severity != eval.Silent {
		problems = append(problems, p)
	}
	if in.cycles.holds(n) && in.cycles[n.Index][0] == n.Index {
		problems = append(problems, eval.Problem{Code: eval.Cycle, Severity: eval.Error, Range: n.NameRange, Message: describeCycle(in.cycles.members(n))})
	}
	return problems
}

func describeCycle(cycle []*config.Node) string {
	const most = 6
	var names []string
	for _, n := range cycle[:min(len(cycle), most)] {
		if names = append(names, n.Title()); n.Kind == config.Argument {
			names[len(names)-1] = "the argument " + n.Name + " of " + n.Parent.Address
		}
	}
	if len(cycle) == 1 {
		return names[0] + " refers to itself."
	}
	if len(cycle) > most {
		names = append(names, fmt.Sprint(len(cycle)-most, " more"))
	}
	return "These need each other: " + strings.Join(names, ", ") + "."
}

// checkShape compares a declaration with the language's description of it.
func checkShape(e *eval.Evaluator, n *config.Node) {
	fail := func(code eval.Code, r hcl.Range, message string) {
		e.Report(eval.Problem{Code: code, Severity: eval.Error, Range: r, Message: message})
	}
	switch core := n.Core(); {
	case n.Kind == config.Other && n.Block == nil:
		fail(eval.Syntax, n.NameRange, "An argument can't stand outside a block. Values for variables go in a .tfvars file.")
	case n.Kind == config.Other && n.Name == "locals":
		fail(eval.LegacySyntax, n.NameRange, fmt.Sprintf("A local is an argument, not a block. Write %s = { … }.", n.Block.Type))
	case n.Block == nil || n.Kind == config.Validation:
	case core == nil:
		var types []string
		for _, known := range schema.ConfigFile.Blocks {
			types = append(types, known.Name)
		}
		e.Unheard(n.NameRange, "There is no block type "+n.Block.Type+".", n.Block.Type, types)
	default:
		e.CheckCore(n.Block, core)
	}
	if n.Block == nil || n.Kind == config.Validation || n.Kind == config.Other {
		return
	}
	if n.Name != "" && n.Kind != config.Provider && !syntax.IsIdentifier(n.Name) {
		fail(eval.Syntax, n.NameRange, "A name starts with a letter or an underscore, and holds only letters, digits, underscores and dashes.")
	}
	if forEach := n.Block.Body.Attributes["for_each"]; forEach != nil && n.Count != nil {
		fail(eval.InvalidArgument, forEach.NameRange, "A block can have count or for_each, but not both.")
	}
	if x := syntax.Argument(n.Block.Body, "depends_on"); x != nil && n.Core().Argument("depends_on") != nil {
		if tuple, ok := x.(*hclsyntax.TupleConsExpr); !ok || slices.ContainsFunc(tuple.Exprs, func(item hclsyntax.Expression) bool { return config.StaticTraversal(item) == nil }) {
			fail(eval.InvalidExpression, x.Range(), "depends_on must be a list of plain references.")
		}
	}
	if n.Kind == config.Variable && slices.Contains([]string{"source", "version", "providers", "count", "for_each", "lifecycle", "depends_on", "locals"}, n.Name) {
		fail(eval.InvalidArgument, n.NameRange, "A variable can't be called "+n.Name+": that name has a meaning in module calls.")
	}
	if n.Var != nil && n.Var.TypeErrors.HasErrors() {
		x := syntax.Argument(n.Block.Body, "type")
		if _, quoted := syntax.String(x); quoted {
			fail(eval.LegacySyntax, x.Range(), "A type in quotes went away after Terraform 0.14. Write it without them.")
		} else if diag := n.Var.TypeErrors[0]; diag.Subject != nil {
			fail(eval.InvalidExpression, *diag.Subject, eval.Sentence(diag.Detail))
		}
	}
}

func (in *Instance) checkReference(n *config.Node, ref config.Ref) eval.Problem {
	root := ref.Expr.Traversal.RootName()
	p := eval.Problem{Code: eval.UndefinedReference, Severity: eval.Error, Range: ref.Range()}
	var target *config.Node
	if ref.Use >= 0 {
		target = n.Deps[ref.Use]
	} else {
		target = in.Module.Lookup(ref.Target)
	}
	switch {
	case n.File.IsJSON() && target == nil && strings.Contains(n.Text(n.Range), `"dynamic"`):
		// It may be the iterator of a block that looks like an argument.
		return eval.Problem{}
	case ref.Target == "" && slices.Contains([]string{"var", "local", "module", "data", "ephemeral", "count", "each", "path", "terraform"}, root):
		p.Message = root + " must be followed by a name, as in " + root + ".NAME."
		if ref.Steps > 2 {
			p.Message = root + " must be followed by a type and a name, as in " + root + ".TYPE.NAME."
		}
	case ref.Target == "" && !in.secrets(n).MayQuote(p.Range):
		p.Message = "This word is not declared. If it is meant as text, put it in quotes, and write ${ as $${."
	case ref.Target == "":
		p.Message = root + " is not declared. If it is meant as text, put it in quotes."
	case config.IsBuiltin(ref.Target):
		if p.Message = checkBuiltin(n, ref); p.Message == "" {
			return eval.Problem{}
		}
	case target != nil && target.Kind == config.Resource && !target.Broken:
		return in.checkResourceReference(ref, target)
	case target != nil:
		if target.Kind == config.Call && ref.Role == config.ForValue {
			return in.checkCallReference(n, ref, target)
		}
		return eval.Problem{}
	case in.Module.Incomplete || n.Kind == config.Import && ref.Role == config.ForName && root == "module":
		return eval.Problem{}
	default:
		p.Message, p.Name, p.Candidates = ref.Target+" is not declared.", ref.Target, in.Module.Addresses()
		if n.Kind == config.Import && ref.Role == config.ForName {
			p.Severity, p.When = eval.Warning, "unless it is run with -generate-config-out"
		}
	}
	return p
}

func checkBuiltin(n *config.Node, ref config.Ref) (fault string) {
	switch root := ref.Expr.Traversal.RootName(); {
	case slices.Contains(config.BuiltinValues, ref.Target):
	case root == "self":
		if !ref.Late {
			return "self exists only in provisioners, connections and postconditions."
		}
	case !slices.Contains([]string{"count.index", "each.key", "each.value"}, ref.Target):
		return "There is no " + ref.Target + "."
	case root == "count" && (n.Count == nil || ref.Counting):
		return "count.index exists only in the body of a block that has count."
	case root == "each" && (n.ForEach == nil || ref.Counting):
		return ref.Target + " exists only in the body of a block that has for_each."
	}
	return ""
}

func missingKey(ref config.Ref, target *config.Node, name string) eval.Problem {
	meta, key := "count", "[0]"
	if target.ForEach != nil {
		meta, key = "for_each", `["KEY"]`
	}
	return eval.Problem{Code: eval.MissingInstanceKey, Severity: eval.Error, Range: ref.Expr.Traversal[:ref.Steps+1].SourceRange(),
		Message: fmt.Sprintf("%s has %s, so it is not one object. Pick an instance, as in %s%s.%s.", target.Address, meta, target.Address, key, name)}
}

func (in *Instance) checkResourceReference(ref config.Ref, target *config.Node) eval.Problem {
	rest := ref.Expr.Traversal[ref.Steps:]
	if len(rest) == 0 || ref.Role != config.ForValue {
		return eval.Problem{}
	}
	_, keyed := rest[0].(hcl.TraverseIndex)
	name, _ := syntax.StepName(rest[0])
	switch {
	case !keyed && name == "count":
		return eval.Problem{Code: eval.LegacySyntax, Severity: eval.Error, Range: ref.Expr.Traversal[:ref.Steps+1].SourceRange(),
			Message: fmt.Sprintf("A resource has no attribute count since Terraform 0.12. Write length(%s).", target.Address)}
	case !keyed && target.Repeated():
		return missingKey(ref, target, name)
	case keyed && !target.Repeated():
		return eval.Problem{Code: eval.InvalidExpression, Severity: eval.Error, Range: rest[0].SourceRange(),
			Message: target.Address + " has neither count nor for_each, so it takes no instance key."}
	case keyed:
		rest = rest[1:]
	}
	provider := in.schemaOf(target)
	block := provider.Resource(target.Mode, target.Type)
	if len(rest) == 0 || block == nil {
		return eval.Problem{}
	}
	name, ok := syntax.StepName(rest[0])
	attr := block.Attribute(name)
	p := eval.Problem{Code: eval.UndefinedReference, Severity: provider.Severity, Range: rest[0].SourceRange(), Name: name}
	switch {
	case !ok || block.Block(name) != nil:
	case attr == nil:
		p.Message = target.Type + " has no attribute " + value.Printable(name) + "."
		for _, other := range block.Attributes {
			p.Candidates = append(p.Candidates, other.Name)
		}
		return p
	case attr.Deprecated:
		p.Code, p.Severity, p.Name, p.Message = eval.Deprecated, min(eval.Hint, p.Severity), "", name+" is deprecated."
		return p
	case len(rest) > 1 && attr.Type != cty.DynamicPseudoType:
		if _, diags := rest[1:].TraverseRel(cty.UnknownVal(attr.Type)); diags.HasErrors() {
			p.Code, p.Name, p.Range, p.Message = eval.InvalidExpression, "", *diags[0].Subject, diags[0].Detail
			return p
		}
	}
	return eval.Problem{}
}

// checkCallReference warns of a deprecated output. Evaluation finds the other faults, which try can catch.
func (in *Instance) checkCallReference(n *config.Node, ref config.Ref, call *config.Node) eval.Problem {
	if module := in.called(call).module; module != nil && ref.Use >= 0 {
		if output := module.Output(n.Uses[ref.Use].Narrowed(call.Decl).Attr); output != nil && output.Var.Deprecated != "" {
			return eval.Problem{Code: eval.Deprecated, Severity: eval.Warning, Range: ref.Expr.SrcRange, Message: output.Name + " is deprecated. " + eval.Sentence(output.Var.Deprecated)}
		}
	}
	return eval.Problem{}
}

// checkCall compares a module call, or one of its arguments, with the module's variables.
func (in *Instance) checkCall(n *config.Node) eval.Problem {
	call := n
	if n.Kind == config.Argument {
		call = n.Parent
	}
	c := in.called(call)
	source := syntax.Argument(call.Block.Body, "source")
	_, local := localDir(in.Module.Dir, call.Source)
	switch {
	case n == call && c.module == nil && local:
		return eval.Problem{Code: eval.MissingFile, Severity: eval.Warning, Range: source.Range(), Message: "There is no module in " + value.Printable(call.Source) + "."}
	case n == call && c.gap == value.Broken:
		return eval.Problem{Code: eval.Cycle, Severity: eval.Error, Range: source.Range(), Message: "This calls a module that it lies in, so the calls never end."}
	case n == call && c.gap == value.Limit:
		return eval.Problem{Code: eval.Limit, Severity: eval.Warning, Range: n.NameRange,
			Message: fmt.Sprintf("This is not evaluated: its root is over the limit of %d module instances, or %d levels of them.", MaxModuleInstances, MaxModuleDepth)}
	case c.module == nil || c.module.Incomplete:
		return eval.Problem{}
	case n == call:
		var missing []string
		for _, variable := range c.module.Required {
			if !variable.Broken && call.Argument(variable.Name) == nil && len(call.Nested(variable.Name)) == 0 {
				missing = append(missing, variable.Name)
			}
		}
		return eval.Missing(call.Block.DefRange(), call.Address, missing)
	}
	variable := c.module.Variable(n.Name)
	if variable == nil {
		return eval.Problem{Code: eval.InvalidArgument, Severity: eval.Error, Range: n.NameRange, Name: n.Name, Candidates: c.module.Names(config.Variable),
			Message: call.Address + " has no variable " + n.Name + "."}
	}
	if variable.Var.Deprecated != "" {
		return eval.Problem{Code: eval.Deprecated, Severity: eval.Warning, Range: n.NameRange, Message: n.Name + " is deprecated. " + eval.Sentence(variable.Var.Deprecated)}
	}
	return eval.Problem{}
}
