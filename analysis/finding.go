package analysis

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/config"
	"hcl-ls/analysis/eval"
	"hcl-ls/analysis/resource"
	"hcl-ls/analysis/schema"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/value"
)

// Finding is a problem at its place, in one module instance or in all.
type Finding struct {
	// Problem has its Range in the tree of Node.
	eval.Problem
	Node *config.Node
	// At lies in Node, or in a variable file that supplies it.
	At syntax.Span
	// Root is nil for what holds in every instance.
	Root *Root
	// Instance is the address of the module instance.
	Instance string
	// Chain leads to the causes.
	Chain []Step
	// Targets are the resources to apply first, so that the unknown becomes known.
	Targets []string
	// Template is the place in a template file, if that is where the problem is.
	Template syntax.Span
	// Foreign says that the problem is inside a downloaded module, at the first step of Chain.
	Foreign bool
	// EmptyOnly says that the state prevents the problem.
	EmptyOnly bool
}

func (in *Instance) findings(nodes []*config.Node) []Finding {
	var found []Finding
	for _, n := range nodes {
		if !n.Broken {
			found = in.appendFindings(found, n)
		}
	}
	return found
}

func (in *Instance) appendFindings(found []Finding, n *config.Node) []Finding {
	first := len(found)
	if in.start == validating {
		for _, p := range in.static(n) {
			f := in.finding(n, p)
			if p.Code == eval.Cycle {
				members := in.cycles.members(n)
				for _, member := range members[1:min(len(members), maxSteps)] {
					f.Chain = append(f.Chain, Step{At: member.Span(member.NameRange), Node: member, Subject: member.Title(), Note: "part of the cycle"})
				}
			}
			found = append(found, f)
		}
	}
	static := len(found)
	if n.Kind == config.Call || n.Kind == config.Argument {
		if p := in.checkCall(n); p.Severity != eval.Silent {
			f := in.finding(n, p)
			f.Severity, f.When = p.Severity, ""
			found = append(found, f)
		}
	}
	r := in.result(n)
	for _, p := range r.problems {
		if p.Severity == eval.Error && in.start != validating && in.blocked(n, map[*config.Node]bool{}) {
			continue
		}
		p.Range = n.Rebase(p.Range, r.base)
		if f := in.finding(n, p); !slices.ContainsFunc(found[first:static], func(other Finding) bool { return other.Severity >= f.Severity && other.At.Overlaps(f.At) }) {
			found = append(found, f)
		}
	}
	if in.start == validating {
		return found
	}
	switch n.Kind {
	case config.Variable, config.Validation:
		return in.appendUnsupplied(found, n, r)
	case config.Argument:
		return in.appendRefused(found, n)
	case config.Call:
		return in.appendForeign(found, n)
	case config.Resource:
		if p := in.checkAlias(n); p.Severity != eval.Silent {
			found = append(found, in.finding(n, p))
		}
		return in.appendDeferred(found, n, r)
	}
	return found
}

// blocked reports whether the plan never gets to a declaration, because one that it needs fails first.
func (in *Instance) blocked(n *config.Node, seen map[*config.Node]bool) (blocked bool) {
	n.Edges(func(*config.Node, string) []*config.Node { return nil }, func(dep *config.Node) {
		if blocked || seen[dep] || dep == n.Parent && n.Kind == config.Validation {
			return
		}
		seen[dep] = true
		blocked = slices.ContainsFunc(in.result(dep).problems, func(p eval.Problem) bool { return p.Severity == eval.Error }) || in.blocked(dep, seen)
	})
	return blocked
}

// chained are the codes whose findings lead to the origin of an unknown.
var chained = []eval.Code{eval.UnknownCount, eval.UnknownForEach, eval.UnknownArgument, eval.UnknownProviderConfig}

func (in *Instance) finding(n *config.Node, p eval.Problem) Finding {
	f := Finding{Problem: p, Node: n, At: n.Span(p.Range), Instance: in.Address}
	if p.Inner.Filename != "" {
		if file := in.session.snapshot.File(p.Inner.Filename); file != nil {
			f.Template = file.Span(p.Inner.Start.Byte, p.Inner.End.Byte)
		}
	}
	if in.start == validating {
		return f
	}
	if f.Root = in.Root; in.when != "" && f.Severity == eval.Error {
		f.Severity, f.When = eval.Warning, in.when
	}
	if slices.Contains(chained, p.Code) && p.Value != cty.NilVal {
		if origin, ok := value.Scan(p.Value).Origins.Find(value.Unknown); ok {
			f.Chain, f.Targets = in.chain(nil, n, p.Range, origin), in.targets(n, p.Range)
		}
	} else if in.Parent != nil && f.Severity >= eval.Warning {
		f.Chain = in.suppliers(n, p.Range)
	}
	return f
}

// suppliers returns the arguments that feed the expression at a range, or else the call.
func (in *Instance) suppliers(n *config.Node, r hcl.Range) []Step {
	var steps []Step
	path := n.PathTo(r)
	for _, outer := range slices.Backward(path) {
		for _, ref := range n.Refs {
			variable := in.Module.Lookup(ref.Target)
			if variable == nil || variable.Kind != config.Variable || !outer.Range().Overlaps(ref.Expr.SrcRange) || outer == n.Syntax() && n.Block != nil {
				continue
			}
			if argument := in.supply(variable).argument; argument != nil && !slices.ContainsFunc(steps, func(s Step) bool { return s.Node == argument }) {
				steps = append(steps, Step{At: argument.Span(argument.Range), Node: argument, Subject: variable.Address, Note: "passed by", Object: in.Name()})
			}
		}
		if len(steps) > 0 {
			return steps
		}
	}
	return []Step{{At: in.Call.Span(in.Call.Block.DefRange()), Node: in.Call, Subject: in.Address, Note: "the instance that this happens in"}}
}

// refusals returns the problems with the value that a variable is given, with the variable's own rule as their cause.
func (in *Instance) refusals(n *config.Node, r *result) []Finding {
	var found []Finding
	for _, p := range r.inputProblems {
		if p.Range = n.Rebase(p.Range, r.base); n.Kind == config.Variable {
			p.Range = n.NameRange
		}
		f := in.finding(n, p)
		f.Chain = []Step{{At: f.At, Node: n, Subject: n.Title(), Note: "which has this rule"}}
		found = append(found, f)
	}
	return found
}

// appendUnsupplied adds the refusals of a value from a default or a variable file.
func (in *Instance) appendUnsupplied(found []Finding, n *config.Node, r *result) []Finding {
	if len(r.inputProblems) == 0 {
		return found
	}
	variable := n
	if n.Kind == config.Validation {
		variable = n.Parent
	}
	from := in.supply(variable)
	if from.argument != nil {
		return found
	}
	for _, f := range in.refusals(n, r) {
		if from.input != nil && from.input.expr != nil {
			f.At = from.input.at
		} else if f.Chain = nil; in.Parent != nil {
			f.Chain = in.suppliers(n, f.Range)
		}
		found = append(found, f)
	}
	return found
}

// appendRefused adds the refusals of an argument by the module that it is passed to.
func (in *Instance) appendRefused(found []Finding, argument *config.Node) []Finding {
	c := in.called(argument.Parent)
	if len(c.children) == 0 {
		return found
	}
	variable := c.module.Variable(argument.Name)
	if variable == nil {
		return found
	}
	for _, child := range c.children {
		for i := -1; i < len(variable.Children); i++ {
			n := variable
			if i >= 0 {
				n = variable.Children[i]
			}
			for _, f := range child.refusals(n, child.result(n)) {
				f.Node, f.Range, f.At, f.Instance = argument, argument.Expr.Range(), argument.Span(argument.Expr.Range()), in.Address
				found = append(found, f)
			}
		}
	}
	return found
}

// appendForeign adds the failures inside a downloaded module, at the argument that leads to them or else at its call.
func (in *Instance) appendForeign(found []Finding, call *config.Node) []Finding {
	for _, child := range in.called(call).children {
		if !child.foreign || in.foreign {
			break
		}
		child.Walk(func(inner *Instance) bool {
			for _, f := range inner.findings(inner.Module.Nodes) {
				unchecked := f.Code == eval.Limit || f.Code == eval.InternalError
				mayFail := f.Severity == eval.Warning && slices.Contains(chained, f.Code)
				if f.Severity < eval.Error && !mayFail && !unchecked {
					continue
				}
				inside := Step{At: f.At, Node: f.Node, Subject: inner.Qualify(f.Node.Title()), Note: "where it fails"}
				f.Node, f.Range = call, call.Block.DefRange()
				f.At = call.Span(f.Range)
				if i := slices.IndexFunc(f.Chain, func(step Step) bool { return step.Node.Parent == call || step.Node == call && step.DependsOn }); i >= 0 {
					f.At = f.Chain[i].At
				}
				f.Chain, f.Foreign = append([]Step{inside}, f.Chain...), true
				found = append(found, f)
			}
			return true
		})
	}
	return found
}

func (in *Instance) appendDeferred(found []Finding, n *config.Node, r *result) []Finding {
	deferred := func(o *resource.Object) bool { return o.Action == resource.Defer }
	if n.Mode != schema.Data || in.foreign || r.set == nil || !slices.ContainsFunc(r.set.Objects, deferred) {
		return found
	}
	f := in.finding(n, eval.Problem{Code: eval.DeferredRead, Severity: eval.Hint, Range: n.Block.DefRange(), Message: n.Address + " is not read until apply."})
	f.Chain = in.deferralChain(nil, n)
	return append(found, f)
}
