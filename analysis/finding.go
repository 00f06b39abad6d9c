package analysis

import (
	"fmt"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/addrs"
	"hcl-ls/analysis/assume"
	"hcl-ls/analysis/compute"
	"hcl-ls/analysis/config"
	"hcl-ls/analysis/problem"
	"hcl-ls/analysis/resource"
	"hcl-ls/analysis/schema"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/validate"
	"hcl-ls/analysis/value"
	"hcl-ls/analysis/workspace"
)

// Finding is a problem at its place, in one module instance or in all.
type Finding struct {
	// Problem has its Range in the tree of Node.
	problem.Problem
	Node *config.Node
	// At lies in Node, or in a variable file that supplies it.
	At syntax.Span
	// Environment is nil for what holds in every instance.
	Environment *workspace.Environment
	// Instance is the address of the module instance.
	Instance addrs.Address
	// Chain leads to the causes.
	Chain []Step
	// Switches are the inputs of a unit that turn the problem on.
	Switches []Step
	// Generated is the name of the generated file that the problem is in, if it is. At is then in the text that generates that.
	Generated string
	// Targets are the resources to apply first, so that the unknown becomes known.
	Targets []addrs.Address
	// Template is the place in a template file, if that is where the problem is.
	Template syntax.Span
	// InDownloaded says that the problem is inside a downloaded module, at the first step of Chain.
	InDownloaded bool
	// OfCallee says that the called module refuses the call or the argument.
	OfCallee bool
	// OfCopy says that the problem would be an error, but rests on a copy of a module that init may not select.
	OfCopy bool
	// EmptyOnly says that the state prevents the problem.
	EmptyOnly bool
	// Assumes is what the finding rests on. One that has any is no error.
	Assumes []assume.Assumption

	// lowered says that it would be an error, but for what it assumes.
	lowered bool
	// ofWhole says that it takes a check of the whole module or plan to find it again.
	ofWhole bool
	// owner is the address of the module instance that Node is in. It differs from Instance for a finding in a downloaded module.
	owner addrs.Address
}

// Fails reports whether the plan fails, given what the finding assumes.
func (f *Finding) Fails() bool { return f.Severity == problem.Error || f.lowered }

// IsOfWhole reports whether [Snapshot.Check] may miss the finding, since it takes a look at the whole module or plan.
func (f *Finding) IsOfWhole() bool { return f.ofWhole }

// findings returns those of some declarations of the instance's module.
func (in *Instance) findings(nodes []*config.Node) []Finding {
	var found []Finding
	for _, n := range nodes {
		n = in.own(n)
		if !n.Broken && n.Module == in.Module {
			found = append(found, in.doubtingCopies(n, in.findingsIn(n))...)
		}
	}
	return found
}

func (in *Instance) findingsIn(n *config.Node) (found []Finding) {
	defer func() {
		if failure := recover(); failure != nil {
			found = []Finding{in.finding(n, compute.Crash(n.Decl, failure).Problems[0])}
			in.session.crashed = true
		}
	}()
	if in.validating() {
		found = in.staticFindings(n)
	}
	found = append(found, in.wiringFindings(n)...)
	found = append(found, in.placementFindings(n)...)
	static := found
	if p := in.callProblem(n); p.Severity != problem.Silent {
		// Terraform checks a call when it loads the module, so it fails even if this instance does not exist.
		f := in.finding(n, p)
		f.Severity = p.Severity
		f.When = ""
		f.OfCallee = true
		found = append(found, f)
	}
	for _, f := range in.evaluatedFindings(n) {
		covers := func(other Finding) bool { return other.Severity >= f.Severity && other.At.Overlaps(f.At) }
		if !slices.ContainsFunc(static, covers) {
			found = append(found, f)
		}
	}
	if in.validating() && n.Kind == config.Argument {
		return append(found, in.refusalsInValidation(n)...)
	}
	if in.validating() {
		return found
	}
	switch n.Kind {
	case config.Variable, config.Validation:
		return append(found, in.refusalsOfOwnValue(n)...)
	case config.Argument:
		return append(found, in.refusalsOfArgument(n)...)
	case config.Call:
		return append(found, in.findingsInDownloaded(n)...)
	case config.Resource:
		return append(found, in.resourceFindings(n)...)
	}
	return found
}

func (in *Instance) validationScope() validate.Scope {
	return validate.Scope{Providers: in.providers, Callee: func(call *config.Node) *config.Module { return in.called(call).module }}
}

// staticFindings returns those that need no values.
func (in *Instance) staticFindings(n *config.Node) []Finding {
	var found []Finding
	for _, p := range validate.Names(n, in.validationScope()) {
		found = append(found, in.finding(n, p))
	}
	if f, ok := in.cycleFinding(n); ok {
		found = append(found, f)
	}
	return append(found, in.waitsForCheck(n)...)
}

// callProblem compares a module call, or one of its arguments, with the module that it leads to.
func (in *Instance) callProblem(n *config.Node) problem.Problem {
	if n.Kind == config.Argument {
		return validate.Argument(n, in.called(n.Parent).module)
	}
	if n.Kind != config.Call {
		return problem.Problem{}
	}
	c := in.called(n)
	switch c.gap {
	case value.Broken:
		source := syntax.Argument(n.Block.Body, "source")
		return problem.Problem{
			Code: problem.Cycle, Severity: problem.Error, Range: source.Range(),
			Message: "This calls a module that it lies in, so the calls never end.",
		}
	case value.Limit:
		const format = "This is not evaluated: its root is over the limit of %d module instances, or %d levels of them."
		return problem.Problem{Code: problem.Limit, Severity: problem.Warning, Range: n.NameRange, Message: fmt.Sprintf(format, MaxModuleInstances, MaxModuleDepth)}
	}
	return validate.Call(n, c.module)
}

// evaluatedFindings returns the problems that evaluating a declaration has met.
func (in *Instance) evaluatedFindings(n *config.Node) []Finding {
	var found []Finding
	r := in.result(n)
	for _, p := range r.Problems {
		if p.Severity == problem.Error && !in.validating() && in.isBlocked(n, map[*config.Node]bool{}) {
			continue
		}
		p.Range = n.Rebase(p.Range, r.Base)
		found = append(found, in.finding(n, p))
	}
	return found
}

// isBlocked reports whether the plan never gets to a declaration, because one that it needs fails first.
func (in *Instance) isBlocked(n *config.Node, seen map[*config.Node]bool) bool {
	isError := func(p problem.Problem) bool { return p.Severity == problem.Error }
	ofWholeCalls := func(call *config.Node, output string) []*config.Node {
		if output == "" {
			return call.Children
		}
		return nil
	}
	blocked := false
	n.Edges(ofWholeCalls, func(needed *config.Node) {
		ownVariable := n.Kind == config.Validation && needed == n.Parent
		if blocked || seen[needed] || ownVariable {
			return
		}
		seen[needed] = true
		blocked = slices.ContainsFunc(in.result(needed).Problems, isError) || in.isBlocked(needed, seen)
	})
	return blocked
}

func (in *Instance) resourceFindings(n *config.Node) []Finding {
	var found []Finding
	if p := in.siblingCycle(n); p.Severity != problem.Silent {
		found = append(found, in.finding(n, p))
	}
	if n.Mode != schema.Data || in.downloaded {
		return found
	}
	deferred := func(o *resource.Object) bool { return o.Action == resource.Defer }
	set := in.Resource(n)
	if set != nil && in.mayWaitForNew(n, set) {
		message := n.Address + " may not be read until apply: it waits for " + in.deferral(n).pending.Address + ", which is new in some plans."
		found = append(found, in.finding(n, problem.Problem{Code: problem.DeferredRead, Severity: problem.Hint, Range: n.Block.DefRange(), Message: message}))
	}
	if set != nil && slices.ContainsFunc(set.Objects, deferred) {
		message := n.Address + " is not read until apply."
		f := in.finding(n, problem.Problem{Code: problem.DeferredRead, Severity: problem.Hint, Range: n.Block.DefRange(), Message: message})
		f.Chain = in.deferralChain(nil, n)
		found = append(found, f)
	}
	return found
}

// finding puts a problem of a declaration at its place in this instance, with its causes.
func (in *Instance) finding(n *config.Node, p problem.Problem) Finding {
	f := Finding{Problem: p, Node: n, At: n.Span(p.Range), Environment: in.Environment, Instance: in.Address, owner: in.Address}
	if p.Inner.Filename != "" {
		if file := in.session.snapshot.File(p.Inner.Filename); file != nil {
			f.Template = file.Span(p.Inner.Start.Byte, p.Inner.End.Byte)
		}
	}
	if in.validating() {
		return f
	}
	if in.when != "" && f.Severity == problem.Error {
		f.Severity = problem.Warning
		f.When = in.when
	}
	if p.Code.NeedsKnown() && p.Value != cty.NilVal {
		if origin, ok := value.Scan(p.Value).Origins.Find(value.Unknown); ok {
			f.Chain = in.chain(nil, n, p.Range, origin)
			f.Targets = in.targets(n, p.Range)
		}
	} else if p.Code == problem.InvalidValue {
		f.Chain = in.causesOfValue(n, p.Range)
	} else if in.Parent != nil && f.Severity >= problem.Warning {
		f.Chain = in.suppliers(n, p.Range)
	}
	return f
}
