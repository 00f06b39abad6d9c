package analysis

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/config"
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
	Target string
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
	return in.chain(nil, n, r, origin)
}

// ChainOf is like Chain for a reference to a declaration, or to one of its attributes.
func (in *Instance) ChainOf(n *config.Node, attr string, v cty.Value) []Step {
	s := value.Scan(v)
	origin, ok := s.Origins.Main(s.May)
	if !ok {
		return nil
	}
	return in.follow(nil, n, attr, origin)
}

func (in *Instance) chain(steps []Step, n *config.Node, r hcl.Range, origin value.Origin) []Step {
	if len(steps) >= maxSteps {
		return steps
	}
	var best *config.Ref
	var call *hcl.Range
	bestInside := false
	for _, s := range in.sightings(n) {
		inside := s.at.Filename == r.Filename && s.at.Overlaps(r)
		switch {
		case s.ref >= 0 && (best == nil || !bestInside && inside) && value.ComesFrom(s.value, origin):
			best, bestInside = &n.Refs[s.ref], inside
		case s.ref < 0 && call == nil && inside && value.ComesFrom(s.value, origin):
			call = &s.at
		}
	}
	if best != nil && n.Deps[best.Use] != nil && (bestInside || call == nil || origin.Dir != "") {
		target := n.Deps[best.Use]
		return in.follow(steps, target, n.Uses[best.Use].Narrowed(target.Decl).Attr, origin)
	}
	if n.Kind == config.Argument && n.Repeated() && origin.Dir != "" {
		return in.chain(steps, n.Parent, n.Parent.Range, origin)
	}
	if call != nil {
		r = *call
	}
	return append(steps, ending(n, r, origin))
}

// sighting is a reference, or else a function call, whose value holds an unknown.
type sighting struct {
	// ref is an index into the declaration's Refs, or -1.
	ref   int
	at    hcl.Range
	value cty.Value
}

// maxSightings bounds what is kept of a declaration with many instances or long loops.
const maxSightings = 4096

// sightings evaluates a declaration again, once for each result, to learn where its unknowns come from.
func (in *Instance) sightings(n *config.Node) []sighting {
	r := &result{base: n.Range}
	if n.Index >= 0 {
		r = in.result(n)
	}
	seen := r.sightings.Load()
	if seen == nil {
		seen = &[]sighting{}
		in.Trace(n, hcl.Range{}, false, func(_ string, x hclsyntax.Expression, at hcl.Range, v cty.Value) {
			s := sighting{-1, config.Rebase(at, n.Range, r.base), v}
			switch x := x.(type) {
			case *hclsyntax.ScopeTraversalExpr:
				if s.ref = n.RefIndex(x); s.ref < 0 || n.Refs[s.ref].Use < 0 || at != x.SrcRange {
					return
				}
			case *hclsyntax.FunctionCallExpr:
			default:
				return
			}
			if len(*seen) < maxSightings && (v.IsMarked() || !v.Type().IsPrimitiveType()) {
				*seen = append(*seen, s)
			}
		})
		r.sightings.Store(seen)
	}
	moved := slices.Clone(*seen)
	for i := range moved {
		moved[i].at = n.Rebase(moved[i].at, r.base)
	}
	return moved
}

func ending(n *config.Node, r hcl.Range, origin value.Origin) Step {
	return Step{At: n.Span(r), Node: n, Subject: origin.Name(), Note: "which " + origin.Reason.Clause()}
}

// follow continues a chain at a declaration.
func (in *Instance) follow(steps []Step, n *config.Node, attr string, origin value.Origin) []Step {
	if origin.Address == n.Title() && origin.Reason.May() == value.Any && origin.Attr == "" {
		return append(steps, ending(n, n.NameRange, origin))
	}
	switch n.Kind {
	case config.Variable:
		argument := in.supply(n).argument
		if argument == nil {
			return append(steps, ending(n, n.NameRange, origin))
		}
		steps = append(steps, Step{At: argument.Span(argument.Range), Node: argument, Subject: n.Address, Note: "passed by", Object: in.Name()})
		return in.Parent.chain(steps, argument, argument.Expr.Range(), origin)
	case config.Call:
		for _, child := range in.called(n).children {
			for _, output := range child.Module.All(config.Output) {
				if (attr == "" || attr == output.Name) && output.Expr != nil && value.ComesFrom(child.result(output).value, origin) {
					steps = append(steps, Step{At: output.Span(output.Expr.Range()), Node: output, Subject: n.Address + "." + output.Name, Note: "an output"})
					return child.chain(steps, output, output.Expr.Range(), origin)
				}
			}
		}
		return in.chain(steps, n, n.Range, origin)
	case config.Resource:
		return in.followResource(steps, n, attr, origin)
	case config.Local:
		steps = append(steps, Step{At: n.Span(n.Range), Node: n, Subject: n.Address})
	}
	return in.chain(steps, n, n.Range, origin)
}

func (in *Instance) followResource(steps []Step, n *config.Node, attr string, origin value.Origin) []Step {
	if origin.Dir != in.Module.Dir || keyless(origin.Address) != n.Address {
		r := n.Range
		if argument := n.Block.Body.Attributes[attr]; argument != nil {
			r = argument.SrcRange
			steps = append(steps, Step{At: n.Span(r), Node: n, Subject: n.Address + "." + attr, Note: "as configured"})
		}
		return in.chain(steps, n, r, origin)
	}
	last := ending(n, n.Block.DefRange(), origin)
	if n.Mode == schema.Managed {
		last.Target = in.Qualify(n.Address)
	}
	steps = append(steps, last)
	if origin.Reason == value.Deferred || origin.Reason == value.MaybeDeferred {
		return in.deferralChain(steps, n)
	}
	return steps
}

// deferralChain says what puts off a read.
func (in *Instance) deferralChain(steps []Step, n *config.Node) []Step {
	d, set := in.deferral(n), in.result(n).set
	if set != nil {
		if i := slices.IndexFunc(set.Objects, func(o *resource.Object) bool { return o.Config.May != value.Whole }); i >= 0 {
			c := set.Objects[i].Config
			if origin, ok := c.Origins.Main(c.May); ok && (!c.May.Has(value.Whole) || d.pending == nil) {
				return in.chain(steps, n, n.Range, origin)
			}
		}
	}
	if d.pending == nil {
		return steps
	}
	step := Step{At: d.holder.Span(d.at), Node: d.holder, Subject: d.holder.Title(), Object: d.holder.Text(d.at), DependsOn: d.how == byDependsOn}
	switch d.how {
	case byReference:
		step.Note = "whose block names"
	case byDependsOn:
		step.Note = "whose depends_on names"
	case byCondition:
		step.Note, step.Object = "which waits for all that it depends on because of its", d.holder.Text(d.at)
	}
	last := Step{At: d.pending.Span(d.pending.Block.DefRange()), Node: d.pending, Subject: d.pending.Address, Note: "which is yet to be created"}
	if d.may != value.Unknown {
		last.Note = "which may have changes"
	} else {
		last.Target = d.address
	}
	return append(steps, step, last)
}

// maxTargets bounds the chains that are followed for one finding.
const maxTargets = 8

// targets returns the resources that the unknowns in an expression come from.
func (in *Instance) targets(n *config.Node, r hcl.Range) []string {
	var origins []value.Origin
	for _, s := range in.sightings(n) {
		if s.ref < 0 || !s.at.Overlaps(r) {
			continue
		}
		for h := range cty.ValueMarksOfTypeDeep[*value.Hole](s.value) {
			origin, ok := h.Origins.Find(value.Unknown)
			same := func(other value.Origin) bool {
				return other.Dir == origin.Dir && keyless(other.Address) == keyless(origin.Address)
			}
			if ok && len(origins) < maxTargets && !slices.ContainsFunc(origins, same) {
				origins = append(origins, origin)
			}
		}
	}
	var targets []string
	for _, origin := range origins {
		chain := in.chain(nil, n, r, origin)
		if target := chain[len(chain)-1].Target; target != "" && !strings.Contains(target, "[*]") && !slices.Contains(targets, target) {
			targets = append(targets, target)
		}
	}
	slices.Sort(targets)
	return targets
}
