package analysis

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/addrs"
	"hcl-ls/analysis/config"
	"hcl-ls/analysis/eval"
	"hcl-ls/analysis/resource"
	"hcl-ls/analysis/schema"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/value"
)

// Step is one link in a chain of causes. It reads as Subject, a comma, Note, Object.
type Step struct {
	At syntax.Span
	// Node is the declaration that At lies in.
	Node *config.Node
	// Subject and Object are code. Object may be empty.
	Subject, Note, Object string
	// DependsOn says that At is an element of a depends_on that puts off a read.
	DependsOn bool
	// Target is the full address of the managed resource that the chain ends at, if it does.
	Target addrs.Address
}

func (s Step) String() string {
	if s.Note == "" {
		return s.Subject
	}
	return strings.TrimSpace(s.Subject + ", " + s.Note + " " + s.Object)
}

// maxSteps cuts a chain of causes.
const maxSteps = 64

// Chain leads from the expression at a range of a declaration, which has the
// value v, to the origin of what the editor lacks. Values hold no positions: at
// each step it evaluates again, and follows the reference that has the same origin.
func (in *Instance) Chain(n *config.Node, r hcl.Range, v cty.Value) []Step {
	s := value.Scan(v)
	origin, ok := s.Origins.Main(s.May)
	if !ok {
		return nil
	}
	return in.finish(in.chain(nil, in.own(n), r, origin), origin)
}

// ChainOf is like Chain for a reference to a declaration, or to one of its attributes.
func (in *Instance) ChainOf(n *config.Node, attr string, v cty.Value) []Step {
	s := value.Scan(v)
	origin, ok := s.Origins.Main(s.May)
	if !ok {
		return nil
	}
	return in.finish(in.follow(nil, in.own(n), attr, origin), origin)
}

// finish makes a chain fit to be shown. One that ends at an output of another root goes on to that.
func (in *Instance) finish(steps []Step, origin value.Origin) []Step {
	if step, ok := in.session.snapshot.StepToOutput(origin); ok {
		steps = append(steps, step)
	}
	return written(steps)
}

// chain appends the steps from the expression at a range of a declaration to an origin.
func (in *Instance) chain(steps []Step, n *config.Node, r hcl.Range, origin value.Origin) []Step {
	if len(steps) >= maxSteps {
		return steps
	}
	l := in.leadsTo(origin, n, r)
	// An origin with no directory is a function, as in timestamp(), and the call in the range is nearer than a reference outside.
	preferCall := l.call != nil && !l.refInside && origin.Dir == ""
	if l.ref != nil && n.TargetOf(*l.ref) != nil && !preferCall {
		target := n.TargetOf(*l.ref)
		return in.follow(steps, target, n.Uses[l.ref.Use].Narrowed(target.Decl).Attr, origin)
	}
	if n.Kind == config.Argument && n.Repeated() && origin.Dir != "" {
		// It has come through each.value.
		return in.chain(steps, n.Parent, n.Parent.Range, origin)
	}
	if l.call != nil {
		r = *l.call
	}
	return append(steps, ending(n, r, origin))
}

// leads are the carriers of one origin in a declaration.
type leads struct {
	// ref is the first reference inside the range, or else the first anywhere: a loop may bring the value in from outside.
	ref       *config.Ref
	refInside bool
	// call is the first function call inside the range.
	call *hcl.Range
}

func (in *Instance) leadsTo(origin value.Origin, n *config.Node, r hcl.Range) leads {
	var l leads
	for c := range in.carriers(n) {
		inside := c.at.Filename == r.Filename && c.at.Overlaps(r)
		if c.isReference() {
			better := l.ref == nil || inside && !l.refInside
			if better && value.ComesFrom(c.value, origin) {
				l.ref = &n.Refs[c.ref]
				l.refInside = inside
			}
		} else if l.call == nil && inside && value.ComesFrom(c.value, origin) {
			l.call = &c.at
		}
		if l.refInside && n.TargetOf(*l.ref) != nil {
			break
		}
	}
	return l
}

func ending(n *config.Node, r hcl.Range, origin value.Origin) Step {
	return Step{At: n.Span(r), Node: n, Subject: origin.Name(), Note: "which " + origin.Reason.Clause()}
}

// follow continues a chain at a declaration. attr is the attribute or the output that was read of it, if that is known.
func (in *Instance) follow(steps []Step, n *config.Node, attr string, origin value.Origin) []Step {
	if origin.Name() == n.Title() && origin.Reason.May() == value.Any {
		// The declaration itself is not evaluated.
		return append(steps, ending(n, n.NameRange, origin))
	}
	switch n.Kind {
	case config.Variable:
		if throughUnit, ok := in.followInput(steps, n, origin); ok {
			return throughUnit
		}
		argument := in.argumentFor(n)
		if argument == nil {
			return append(steps, ending(n, n.NameRange, origin))
		}
		return in.Parent.chain(append(steps, in.passedBy(n, argument)), argument, argument.Expr.Range(), origin)
	case config.Call:
		return in.followCall(steps, n, attr, origin)
	case config.Resource:
		return in.followResource(steps, n, attr, origin)
	case config.Local:
		steps = append(steps, Step{At: n.Span(n.Range), Node: n, Subject: n.Address})
	}
	return in.chain(steps, n, n.Range, origin)
}

// passedBy returns the step from a variable to the argument that gives it its value.
func (in *Instance) passedBy(variable, argument *config.Node) Step {
	return Step{At: argument.Span(argument.Range), Node: argument, Subject: variable.Address, Note: "passed by", Object: in.Name()}
}

func (in *Instance) followCall(steps []Step, call *config.Node, name string, origin value.Origin) []Step {
	for _, child := range in.Children(call) {
		for _, output := range child.Module.All(config.Output) {
			wanted := name == "" || name == output.Name
			if wanted && output.Expr != nil && value.ComesFrom(child.result(output).Value, origin) {
				step := Step{At: output.Span(output.Expr.Range()), Node: output, Subject: call.Address + "." + output.Name, Note: "an output"}
				return child.chain(append(steps, step), output, output.Expr.Range(), origin)
			}
		}
	}
	return in.chain(steps, call, call.Range, origin)
}

func (in *Instance) followResource(steps []Step, n *config.Node, attr string, origin value.Origin) []Step {
	if origin.Dir != in.Module.Dir || origin.Address != n.Address {
		r := n.Range
		if argument := n.Block.Body.Attributes[attr]; argument != nil {
			r = argument.SrcRange
			steps = append(steps, Step{At: n.Span(r), Node: n, Subject: n.Address + "." + attr, Note: in.noteOnArgument(n, attr)})
		}
		return in.chain(steps, n, r, origin)
	}
	last := ending(n, n.Block.DefRange(), origin)
	if n.Mode == schema.Managed {
		last.Target = in.AddressOf(n)
	}
	if o := in.Resource(n).Object(origin.Key); o != nil && o.ReplacedBy != "" {
		last.Note += ", because of"
		last.Object = o.ReplacedBy
	}
	steps = append(steps, last)
	if origin.Reason == value.Deferred || origin.Reason == value.MaybeDeferred {
		return in.deferralChain(steps, n)
	}
	return steps
}

// noteOnArgument says what a reference to an argument of a resource gives.
func (in *Instance) noteOnArgument(n *config.Node, name string) string {
	collapses := func(o *resource.Object) bool { return o.Collapses(name) }
	if set := in.Resource(n); set != nil && slices.ContainsFunc(set.Objects, collapses) {
		return "all of which the provider makes unknown, because one element is"
	}
	return "as configured"
}

// deferralChain appends the steps that say what puts off a read.
func (in *Instance) deferralChain(steps []Step, n *config.Node) []Step {
	d := in.deferral(n)
	if configuration := in.firstUnknownConfig(n); configuration != nil {
		origin, ok := configuration.Origins.Main(configuration.May)
		certain := !configuration.May.Has(value.Whole)
		if ok && (certain || d.pending == nil) {
			return in.chain(steps, n, n.Range, origin)
		}
	}
	if d.pending == nil {
		return steps
	}
	wait := Step{
		At: d.holder.Span(d.at), Node: d.holder, DependsOn: d.how == byDependsOn,
		Subject: d.holder.Title(), Note: waitingNotes[d.how], Object: d.holder.Text(d.at),
	}
	last := Step{At: d.pending.Span(d.pending.Block.DefRange()), Node: d.pending, Subject: d.pending.Address, Note: "which may have changes"}
	if d.may == value.Unknown {
		last.Note = "which " + d.change
		last.Target = d.address
	}
	return append(steps, wait, last)
}

var waitingNotes = [...]string{
	byReference: "whose block names",
	byDependsOn: "whose depends_on names",
	byCondition: "which waits for all that it depends on because of its",
}

// firstUnknownConfig returns the configuration of the first instance of a resource that may hold an unknown, or nil.
func (in *Instance) firstUnknownConfig(n *config.Node) *eval.Config {
	set := in.Resource(n)
	if set == nil {
		return nil
	}
	for _, o := range set.Objects {
		if o.Config.May != value.Whole {
			return o.Config
		}
	}
	return nil
}

// suppliers returns the arguments that feed the expression at a range, or the nearest one around it, or else the call.
func (in *Instance) suppliers(n *config.Node, r hcl.Range) []Step {
	for _, outer := range slices.Backward(n.PathTo(r)) {
		if n.Block != nil && outer == n.Syntax() {
			break
		}
		if steps := in.suppliersWithin(n, outer.Range()); len(steps) > 0 {
			return steps
		}
	}
	return []Step{{At: in.Call.Span(in.Call.Block.DefRange()), Node: in.Call, Subject: in.Address.String(), Note: "the instance that this happens in"}}
}

func (in *Instance) suppliersWithin(n *config.Node, r hcl.Range) []Step {
	var steps []Step
	for _, ref := range n.Refs {
		variable := n.TargetOf(ref)
		if variable == nil || variable.Kind != config.Variable || !r.Overlaps(ref.Expr.SrcRange) {
			continue
		}
		argument := in.argumentFor(variable)
		if argument != nil && !slices.ContainsFunc(steps, func(step Step) bool { return step.Node == argument }) {
			steps = append(steps, in.passedBy(variable, argument))
		}
	}
	return steps
}
