package analysis

import (
	"slices"

	"github.com/hashicorp/hcl/v2"

	"hcl-ls/analysis/addrs"
	"hcl-ls/analysis/config"
	"hcl-ls/analysis/resource"
	"hcl-ls/analysis/schema"
	"hcl-ls/analysis/value"
)

// deferral is whether a read waits for a managed resource, apart from any unknown in its configuration.
type deferral struct {
	// may is Whole if it does not, Unknown if it does, and both if that depends.
	may value.May
	// pending is the resource that it waits for.
	pending *config.Node
	address addrs.Address
	// change is what the plan certainly does to it, to follow "which".
	change string
	// holder has the reference, at that range, that leads there.
	holder *config.Node
	at     hcl.Range
	how    waiting
}

// waiting is why a read waits for a resource.
type waiting uint8

const (
	byReference waiting = iota // bucket = aws_s3_bucket.new.bucket, even though that value is known
	byDependsOn                // depends_on = [module.network]
	byCondition                // with a precondition or a postcondition, all that it depends on counts, through locals too
)

var noDeferral = deferral{may: value.Whole}

// or returns the surer of two deferrals.
func (d deferral) or(other deferral) deferral {
	if d.may == value.Unknown || other.may == value.Whole || d.may == other.may {
		return d
	}
	return other
}

// through returns the deferral as that of the reference at a range of holder.
func (d deferral) through(holder *config.Node, at hcl.Range, how waiting) deferral {
	d.holder = holder
	d.at = at
	d.how = how
	return d
}

// deferral applies Terraform's rules to a data source or an ephemeral resource.
func (in *Instance) deferral(n *config.Node) deferral {
	if n.Mode != schema.Data || in.tree.start == applied {
		return noDeferral
	}
	d := in.deferralOfCalls().or(in.dependsOn(n))
	for _, ref := range n.Refs {
		if target := n.TargetOf(ref); ref.Role == config.ForValue && isManaged(target) {
			d = d.or(in.pending(target).through(n, ref.Range(), byReference))
		}
	}
	conditions := append(n.Nested("precondition"), n.Nested("postcondition")...)
	if len(conditions) > 0 && d.may != value.Unknown {
		d = d.or(upstream{}.above(in, n).through(n, conditions[0].TypeRange, byCondition))
	}
	return d
}

// mayWaitForNew reports whether the read n, with the instances in set, is put off by a depends_on in some plans from empty state only.
// The resource that it waits for may have no instance, or may be imported.
func (in *Instance) mayWaitForNew(n *config.Node, set *resource.Set) bool {
	mayBeDeferred := func(o *resource.Object) bool { return o.Action == resource.MaybeDefer }
	if in.tree.start != fromEmpty || !slices.ContainsFunc(set.Objects, mayBeDeferred) {
		return false
	}
	d := in.deferral(n)
	return d.how == byDependsOn && isManaged(d.pending)
}

func isResource(n *config.Node) bool { return n != nil && n.Kind == config.Resource }

func isManaged(n *config.Node) bool { return isResource(n) && n.Mode == schema.Managed }

// deferralOfCalls is that from the depends_on of the enclosing module calls.
func (in *Instance) deferralOfCalls() deferral {
	if in.Parent == nil {
		return noDeferral
	}
	if in.inheritedDeferral == nil {
		// A depends_on may lead back here.
		in.inheritedDeferral = &noDeferral
		d := in.Parent.deferralOfCalls().or(in.Parent.dependsOn(in.Call))
		in.inheritedDeferral = &d
	}
	return *in.inheritedDeferral
}

// dependsOn applies the depends_on of a read or of a module call. Naming another read puts nothing off.
func (in *Instance) dependsOn(n *config.Node) deferral {
	d := noDeferral
	for _, ref := range n.Refs {
		target := n.TargetOf(ref)
		if ref.Role != config.ForOrder || target == nil || d.may == value.Unknown {
			continue
		}
		switch {
		case isManaged(target):
			d = d.or(in.pending(target).through(n, ref.Expr.SrcRange, byDependsOn))
		case target.Kind != config.Resource:
			d = d.or(upstream{}.of(in, target, ref.Output()).through(n, ref.Expr.SrcRange, byDependsOn))
		}
	}
	return d
}

// pending says whether a managed resource has a change.
func (in *Instance) pending(n *config.Node) deferral {
	maybe := deferral{may: value.Whole | value.Unknown, pending: n}
	set := in.Resource(n)
	if set == nil {
		return maybe
	}
	sure := func(change string) deferral {
		return deferral{may: value.Unknown, pending: n, address: in.AddressOf(n), change: change}
	}
	d := noDeferral
	for _, o := range set.Objects {
		switch {
		case set.Unseen != nil && o.Action != resource.Keep && !set.NonEmpty:
			d = maybe
		case o.IsReplaced():
			return sure("the plan replaces")
		case o.Differs:
			return sure("the plan changes")
		case o.Action == resource.Create && set.NonEmpty:
			return sure("is yet to be created")
		case o.Action != resource.Keep:
			d = maybe
		}
	}
	switch {
	case set.Shrinks == value.Unknown:
		return sure("loses an instance")
	case set.Shrinks.Has(value.Unknown):
		return maybe
	}
	return d
}

// upstream searches Terraform's graph for a managed resource with a change. It holds what it has seen.
type upstream map[upstreamKey]bool

type upstreamKey struct {
	in     *Instance
	n      *config.Node
	output string
}

// of searches a declaration and all that it needs. For a module call, output narrows that to one output.
func (u upstream) of(in *Instance, n *config.Node, output string) deferral {
	if n.Kind != config.Call {
		output = ""
	}
	key := upstreamKey{in, n, output}
	if u[key] {
		return noDeferral
	}
	u[key] = true
	d := noDeferral
	switch {
	case isManaged(n):
		d = in.pending(n)
	case n.Kind == config.Call:
		d = u.inside(in, n, output)
	case n.Kind == config.Variable && in.Parent != nil:
		if argument := in.Call.Argument(n.Name); argument != nil {
			d = u.above(in.Parent, argument)
		}
	}
	if d.may == value.Unknown {
		return d
	}
	return d.or(u.above(in, n))
}

// above searches what a declaration needs.
func (u upstream) above(in *Instance, n *config.Node) deferral {
	d := noDeferral
	for _, ref := range n.Refs {
		if target := n.TargetOf(ref); target != nil && ref.Role != config.ForName && d.may != value.Unknown {
			d = d.or(u.of(in, target, ref.Output()))
		}
	}
	return d
}

// inside searches the module of a call: all of it, or only what one output needs.
func (u upstream) inside(in *Instance, call *config.Node, output string) deferral {
	c := in.called(call)
	d := noDeferral
	if c.gap != 0 && !in.IsCalledAsBefore(call) {
		d = deferral{may: value.Whole | value.Unknown, pending: call}
	}
	var nodes []*config.Node
	if c.module != nil && c.module.Output(output) != nil {
		nodes = []*config.Node{c.module.Output(output)}
	} else {
		for _, argument := range call.Children {
			d = d.or(u.above(in, argument))
		}
		if c.module != nil {
			nodes = c.module.Nodes
		}
	}
	for _, child := range c.children {
		for i := 0; i < len(nodes) && d.may != value.Unknown; i++ {
			inner := u.of(child, nodes[i], "")
			if !c.expansion.NonEmpty {
				inner.may |= value.Whole
			}
			d = d.or(inner)
		}
	}
	return d
}
