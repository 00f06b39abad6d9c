package change

import (
	"cmp"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis"
	"hcl-ls/analysis/addrs"
	"hcl-ls/analysis/config"
	"hcl-ls/analysis/dialect"
	"hcl-ls/analysis/eval"
	"hcl-ls/analysis/resource"
	"hcl-ls/analysis/schema"
	"hcl-ls/analysis/state"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/value"
)

// detail is how much a listing says of each change.
type detail uint8

const (
	actionsOnly detail = iota
	withCauses
)

// A lister goes through the instances that are planned, and then through those that are deployed and have not been met.
type lister struct {
	snapshot *analysis.Snapshot
	plan     *Plan
	detail   detail
	top      *analysis.Instance
	// claimed holds the addresses, in the state or the base, of the instances that live on.
	claimed map[string]bool
	// hidden are the blocks under which nothing is listed.
	hidden []addrs.Address
	chains map[chainKey][][]analysis.Step

	// lost are the deployed instances that are certainly destroyed, and made those that are certainly created or changed.
	lost []deployed
	made []planned
	// protected are the destructions under prevent_destroy, and strays the moves to blocks that are not declared.
	protected, strays []Hazard
}

// deployed is an instance that exists. It has either an entry in the state or an object in the base.
type deployed struct {
	// later is where the moved blocks take it from address.
	address, later addrs.Address
	prior          *state.Instance
	before         *resource.Object
	action         Action
}

// planned is an instance in the plan.
type planned struct {
	address addrs.Address
	object  *resource.Object
	// blocks are those that the steps of the address name.
	blocks []*config.Node
}

func (l *lister) run(top *analysis.Instance) {
	l.top = top
	environment := top.Environment
	if environment.State != nil {
		l.plan.StateFile = environment.StateFile
	} else {
		l.plan.Commit = l.snapshot.Base(l.plan.ID.Dir).Commit
		l.plan.IsNew = top.Deployed() == nil
	}
	l.plan.Assumes = top.AssumedOfInputs()
	if l.addUnseenRoot() {
		return
	}
	top.Walk(func(in *analysis.Instance) bool {
		for _, n := range in.Module.Nodes {
			switch {
			case n.Kind == config.Call:
				l.addCall(in, n)
			case isManaged(n):
				l.addResource(in, n)
			}
		}
		return true
	})
	l.addFromState(environment.State)
	if before := top.Deployed(); before != nil {
		before.Walk(l.addFromBase)
	}
}

func isManaged(n *config.Node) bool { return n.Kind == config.Resource && n.Mode == schema.Managed }

func (l *lister) addResource(in *analysis.Instance, n *config.Node) {
	if l.addUnexpanded(in, n) {
		return
	}
	for _, o := range in.Resource(n).Objects {
		address := in.Address.Child(n.Address, o.Address.Key)
		if o.Exists() {
			l.claimed[o.From.String()] = true
		}
		if l.isUnseen(address) || l.addUnseenObject(in, n, o) {
			continue
		}
		c, changes := l.changeOf(in, n, o)
		if !changes {
			continue
		}
		if l.detail == withCauses {
			l.explain(&c, in, n, o)
		}
		l.plan.Changes = append(l.plan.Changes, c)
		if c.Certain && c.Action != Move {
			l.made = append(l.made, planned{address, o, blocksTo(in, n)})
		}
		if c.Certain && c.Action == Replace {
			l.lost = append(l.lost, deployed{address: o.From, later: address, prior: o.Prior, before: o.Before, action: Replace})
		}
		l.checkProtection(&c, n)
	}
}

// blocksTo returns the calls that lead to a module instance, and then its declaration n.
func blocksTo(in *analysis.Instance, n *config.Node) []*config.Node {
	if in.Parent == nil {
		return []*config.Node{n}
	}
	return append(blocksTo(in.Parent, in.Call), n)
}

// changeOf returns what happens to a planned instance of the resource n. It returns false if nothing does.
func (l *lister) changeOf(in *analysis.Instance, n *config.Node, o *resource.Object) (Change, bool) {
	c := Change{Address: in.Address.Child(n.Address, o.Address.Key), Certain: true}
	if o.Exists() && !slices.Equal(o.From, c.Address) {
		c.Previous = o.From
	}
	switch {
	case !o.Exists() && o.Action == resource.Change && !c.Address.HasUnseenKey():
		c.Action = Replace
		c.doubt("which instances are deployed can't be seen, so this may be one of them")
	case !o.Exists():
		c.Action = Create
	case l.mayLoseKeys(in, n, o):
		c.Action = Delete
		c.doubt("its keys may not be what they were, and they depend on " + whyUnexpanded(in, n))
	case o.IsReplaced():
		c.Action = Replace
	case o.Action == resource.Change:
		c.Action = Replace
		c.doubt(doubtAbout(o))
	case o.Action == resource.Update:
		c.Action = Update
		if !o.Differs {
			c.doubt(doubtAbout(o))
		}
	case c.Previous != nil:
		c.Action = Move
	default:
		return c, false
	}
	if c.Certain && c.Address.HasUnseenKey() {
		c.doubt("its instances depend on " + whyUnexpanded(in, n))
	}
	c.Triggered = o.Triggered != 0
	c.CreatesFirst = c.Action == Replace && isSet(n, "create_before_destroy")
	return c, true
}

func (c *Change) doubt(reason string) {
	c.Certain = false
	c.Doubt = reason
}

// isSet reports whether the lifecycle of a resource turns a flag on. n may be nil.
func isSet(n *config.Node, flag string) bool { return flagOf(n, flag).RawEquals(cty.True) }

// flagOf returns an argument of a block's lifecycle as a bool, or null. n may be nil.
func flagOf(n *config.Node, flag string) cty.Value {
	if n != nil && n.Lifecycle(flag) != nil {
		constant, _ := n.Lifecycle(flag).Value(nil)
		if v, err := eval.Convert(constant, cty.Bool); err == nil {
			return v
		}
	}
	return cty.NullVal(cty.Bool)
}

// mayLoseKeys reports whether o stands for instances that can't be seen, which may not be the deployed ones.
func (l *lister) mayLoseKeys(in *analysis.Instance, n *config.Node, o *resource.Object) bool {
	if o.Before == nil || !o.From.HasUnseenKey() {
		return false
	}
	before := l.top.Deployed().At(o.From[:len(o.From)-1])
	return before.KeysTerm(before.Module.Lookup(o.From.Last().Name)) != in.KeysTerm(n)
}

// whyUnexpanded says what the keys of a block depend on, or those of the nearest call above it whose keys can't be seen.
func whyUnexpanded(in *analysis.Instance, n *config.Node) string {
	if why := in.WhyUnexpanded(n); why != "" || in.Parent == nil {
		return why
	}
	return whyUnexpanded(in.Parent, in.Call)
}

// fails reports whether the count or for_each of a block fails in the plan.
func fails(in *analysis.Instance, n *config.Node) bool {
	unseen := in.Expansion(n).Unseen
	return unseen != nil && slices.ContainsFunc(unseen.Origins, isFault)
}

func isFault(origin value.Origin) bool { return origin.Reason == value.Broken }

// addFromState lists the instances of a state, which may be nil, that have not been claimed.
func (l *lister) addFromState(s *state.State) {
	if s == nil {
		return
	}
	for _, text := range s.Addresses() {
		if l.claimed[text] {
			continue
		}
		if address := addrs.ParseText(text); address != nil && address.Last().IsManaged() {
			l.addUnclaimed(deployed{address: address, prior: s.Instance(text)})
		}
	}
}

// addFromBase lists the instances in a module instance of the base that have not been claimed.
func (l *lister) addFromBase(before *analysis.Instance) bool {
	for _, n := range before.Module.Nodes {
		if n.Kind == config.Call && before.Gap(n) != 0 {
			l.addUnseenCallOfBase(before, n)
		}
		if !isManaged(n) {
			continue
		}
		set := before.Resource(n)
		if set == nil {
			l.addUnseenBlockOfBase(before, n)
			continue
		}
		for _, o := range set.Objects {
			if address := before.Address.Child(n.Address, o.Address.Key); !l.claimed[address.String()] {
				l.addUnclaimed(deployed{address: address, before: o})
			}
		}
	}
	return true
}

// addUnclaimed lists a deployed instance that no planned one has been matched with.
func (l *lister) addUnclaimed(d deployed) {
	later := l.top.Later(d.address)
	if l.isUnseen(later) {
		return
	}
	c := Change{Address: d.address, Action: Delete, Certain: true}
	owner, rest := l.top.Nearest(later)
	n := owner.Module.Lookup(rest[0].Name)
	switch {
	case n == nil && owner.Module.Incomplete:
		l.addUnseen(owner.Address.Child(rest[0].Name, addrs.Key{}), "it may be declared in text that has an error")
		return
	case n != nil && owner.WhyUnexpanded(n) != "":
		c.doubt("the instances of " + n.Address + " depend on " + owner.WhyUnexpanded(n))
	case owner.Address.HasUnseenKey() && n != nil, d.address.HasUnseenKey():
		c.doubt("which instances are deployed can't be seen")
	}
	removal := l.removalOf(later)
	if removal != nil && forgets(removal, l.top.Root.Dialect) {
		c.Action = Forget
	}
	if l.detail == withCauses {
		l.explainLoss(&c, later, cmp.Or(removal, n))
	}
	l.plan.Changes = append(l.plan.Changes, c)
	if c.Action == Delete && c.Certain && removal == nil {
		d.action = Delete
		d.later = later
		l.lost = append(l.lost, d)
		l.checkTarget(d.address, later)
	}
	if removal == nil {
		l.checkProtection(&c, l.top.DeclarationAt(later))
	}
}

// removalOf returns the removed block that names an instance, or a module around it, or nil.
func (l *lister) removalOf(address addrs.Address) *config.Node {
	for depth := range address {
		m := l.top.Module
		if depth > 0 {
			call := l.top.DeclarationAt(address[:depth])
			if call == nil || l.top.Root.Callee(call) == nil {
				break
			}
			m = l.top.Root.Callee(call)
		}
		for _, block := range m.All(config.Removed) {
			from := addrs.Parse(syntax.Argument(block.Block.Body, "from"), nil)
			if len(from) > 0 && len(from) <= len(address)-depth && from.Overlaps(address[depth:]) {
				return block
			}
		}
	}
	return nil
}

// forgets reports whether a removed block keeps its objects. Where it does not say, OpenTofu does, and Terraform does not.
func forgets(removal *config.Node, program dialect.Dialect) bool {
	destroy := flagOf(removal, "destroy")
	return destroy.RawEquals(cty.False) || destroy.IsNull() && program == dialect.OpenTofu
}
