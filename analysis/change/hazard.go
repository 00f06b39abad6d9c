package change

import (
	"context"
	"regexp"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/addrs"
	"hcl-ls/analysis/compute"
	"hcl-ls/analysis/config"
	"hcl-ls/analysis/resource"
	"hcl-ls/analysis/schema"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/value"
)

// HazardKind says why a destruction looks unintended.
type HazardKind uint8

// The kinds.
const (
	Readdressed HazardKind = iota // its equal is created at another address
	Shifted                       // its equal is now at another index of count
	Stray                         // a moved block takes it to a block that is not declared
	Protected                     // prevent_destroy refuses it
	Unprotected                   // it had prevent_destroy, which went with its block
)

// Hazard is a certain destruction that looks unintended.
type Hazard struct {
	Kind HazardKind
	// From is the instance that is destroyed, and Action how. To is where its equal is, or where it is moved.
	From, To addrs.Address
	// Via is where the moved blocks that are there take it, on its way to To.
	Via addrs.Address
	// Meant is where the equal of a stray instance is, if it has one.
	Meant  addrs.Address
	Action Action
	// At is where to report it. Node is the declaration there, if any.
	At   syntax.Span
	Node *config.Node
	// Blocks are those that the steps of To name, if that is where its equal is.
	Blocks []*config.Node
}

// checkProtection notes a change that destroys what prevent_destroy protects. n is the instance's block, or nil if that is gone.
func (l *lister) checkProtection(c *Change, n *config.Node) {
	if !c.Certain || !c.Action.Destroys() {
		return
	}
	h := Hazard{Kind: Protected, From: c.Deployed(), Action: c.Action}
	switch before := l.top.Deployed(); {
	case isSet(n, "prevent_destroy"):
		h.Node = n
		h.At = n.Span(n.Lifecycle("prevent_destroy").Range())
	case n == nil && before != nil && isSet(before.DeclarationAt(c.Address), "prevent_destroy"):
		h.Kind = Unprotected
		h.At = c.Edit()
	}
	if h.At.File != nil && l.snapshot.Downloaded(h.At.File.Path) {
		h.Node = l.top.Module.Lookup(c.Address[0].Name)
		h.At = c.Edit()
	}
	if h.At.File != nil {
		l.protected = append(l.protected, h)
	}
}

// checkTarget notes an instance that is destroyed because the moves take it to later, whose block is not declared.
func (l *lister) checkTarget(address, later addrs.Address) {
	if block := l.movedBlockFor(address); block != nil && l.top.DeclarationAt(later) == nil {
		at := block.Span(syntax.Argument(block.Block.Body, "to").Range())
		l.strays = append(l.strays, Hazard{Kind: Stray, From: address, To: later, At: at, Node: block})
	}
}

// movedBlockFor returns a moved block of the user's that takes a deployed instance to a block that is not declared, or nil.
func (l *lister) movedBlockFor(address addrs.Address) *config.Node {
	owner, _ := l.top.Nearest(address)
	for ; owner != nil; owner = owner.Parent {
		for _, block := range owner.Module.All(config.Moved) {
			from := addrs.Parse(syntax.Argument(block.Block.Body, "from"), nil)
			to := addrs.Parse(syntax.Argument(block.Block.Body, "to"), nil)
			if from == nil || to == nil || l.snapshot.Downloaded(block.File.Path) {
				continue
			}
			if _, applies := address.Moved(owner.Address.Join(from), owner.Address.Join(to)); applies && owner.DeclarationAt(to) == nil {
				return block
			}
		}
	}
	return nil
}

// maxRounds bounds how often the plan is made again with the moves that have been found.
const maxRounds = 12

// hazards returns those of the listed plan.
//
// A subnet that is renamed along with its VPC has no equal at first, since the new VPC's id is unknown.
// So the plan is made again with the moves that have been found, until no more turn up.
func (l *lister) hazards(ctx context.Context) ([]Hazard, error) {
	var found []Hazard
	var moves compute.Moves
	latest := l
	for range maxRounds {
		more := latest.readdressed()
		if len(more) == 0 {
			break
		}
		for _, h := range more {
			moves = append(moves, compute.Move{From: h.From, To: h.To})
		}
		found = append(found, more...)
		var err error
		if latest, err = list(ctx, l.snapshot, l.plan.ID, moves, actionsOnly); err != nil {
			return nil, err
		}
	}
	for _, stray := range l.strays {
		// Where its equal is known, that is where the block should lead.
		i := slices.IndexFunc(found, func(h Hazard) bool { return slices.Equal(h.From, stray.From) })
		if i >= 0 {
			stray.Meant = found[i].To
			found = slices.Delete(found, i, i+1)
		}
		found = append(found, stray)
	}
	// What is moved keeps its protection.
	protected := slices.DeleteFunc(l.protected, func(p Hazard) bool {
		return p.Kind == Unprotected && slices.ContainsFunc(found, func(h Hazard) bool { return slices.Equal(h.From, p.From) })
	})
	return slices.Concat(found, latest.shifted(), protected), nil
}

// readdressed pairs deleted instances with created ones that are their equals, or that would only be updated if they were moved there.
func (l *lister) readdressed() []Hazard {
	var found []Hazard
	m := l.matcher(func(d deployed) bool { return d.action == Delete })
	isTaken := make([]bool, len(l.made))
	for _, fits := range []func(planned, deployed) bool{isEqual, isUpdatedInPlace} {
		for i, p := range l.made {
			if isTaken[i] || p.object.Exists() {
				continue
			}
			if d, ok := m.take(p, fits); ok {
				isTaken[i] = true
				found = append(found, l.hazardOf(Readdressed, d, p))
			}
		}
	}
	return found
}

// shifted finds the destroyed instances whose equals are now at other indexes of the same block.
func (l *lister) shifted() []Hazard {
	var found []Hazard
	m := l.matcher(func(deployed) bool { return true })
	// No deployed instance has a value that is known only after apply.
	isAwaited := func(d resource.Difference) bool {
		return d.Replaces() && d.After != cty.NilVal && value.IsUnknown(d.After)
	}
	for _, p := range l.made {
		if slices.ContainsFunc(p.object.Differences, isAwaited) {
			continue
		}
		d, ok := m.take(p, func(p planned, d deployed) bool {
			i := firstDifference(p.address, d.later)
			isOtherIndex := i < len(p.address) && slices.Equal(p.address.Keyless(), d.later.Keyless()) && p.blocks[i].Count != nil
			return isOtherIndex && (isEqual(p, d) || takesOver(p, d))
		})
		if ok {
			found = append(found, l.hazardOf(Shifted, d, p))
		}
	}
	return found
}

// hazardOf places a pair at the outermost block in which their addresses differ, or at the call above that if it is not the user's.
func (l *lister) hazardOf(kind HazardKind, d deployed, p planned) Hazard {
	i := min(firstDifference(p.address, d.later), len(p.blocks)-1)
	for i > 0 && l.snapshot.Downloaded(p.blocks[i].File.Path) {
		i--
	}
	n := p.blocks[i]
	h := Hazard{Kind: kind, From: d.address, Via: d.later, To: p.address, Action: d.action, At: n.Span(n.Block.DefRange()), Node: n, Blocks: p.blocks}
	if kind == Shifted && n.Count != nil {
		h.At = n.Span(n.Count.Range())
	}
	return h
}

// firstDifference counts the steps that two addresses start with.
func firstDifference(a, b addrs.Address) int {
	i := 0
	for i < min(len(a), len(b)) && a[i] == b[i] {
		i++
	}
	return i
}

// ifMoved returns a planned instance as it would be if a deployed one were moved to it.
func ifMoved(p planned, d deployed) *resource.Object {
	return p.object.IfMovedFrom(d.prior, d.before, resource.IgnoredBy(p.blocks[len(p.blocks)-1].Lifecycle("ignore_changes")))
}

func isEqual(p planned, d deployed) bool {
	// What a state holds for a value that can't be seen may well be that value.
	tellsApart := func(diff resource.Difference) bool {
		isUnseen := d.prior != nil && !diff.Sure && diff.After != cty.NilVal && !diff.After.IsWhollyKnown()
		return !diff.InProvider && !isUnseen
	}
	canBeCompared := d.before != nil || p.object.Schema != nil
	return canBeCompared && !slices.ContainsFunc(ifMoved(p, d).Differences, tellsApart)
}

// takesOver reports whether each value that has a planned instance replaced is one that a deployed instance has. The rest may follow the index:
//
//	cidr_block        = var.cidrs[count.index] # shifts
//	availability_zone = var.zones[count.index] # stays
func takesOver(p planned, d deployed) bool {
	others := ifMoved(p, d).Differences
	isOwn := func(own resource.Difference) bool {
		return own.Replaces() && slices.ContainsFunc(others, func(other resource.Difference) bool { return other.Path == own.Path })
	}
	isNamed := func(own resource.Difference) bool {
		return own.Replaces() && own.After != cty.NilVal && own.After.Type() == cty.String
	}
	return p.object.IsReplaced() && slices.ContainsFunc(p.object.Differences, isNamed) && !slices.ContainsFunc(p.object.Differences, isOwn)
}

// naming matches the arguments that name an object.
var naming = regexp.MustCompile(`^(name|bucket|(cluster_)?identifier|(function|cluster|domain)_name)$`)

// isUpdatedInPlace reports whether two instances agree in all that forces replacement, and something says that they are one object.
// That is their name, or else their block if only its module or its kind of key has changed.
func isUpdatedInPlace(p planned, d deployed) bool {
	o := ifMoved(p, d)
	if o.Action != resource.Update {
		return false
	}
	now := p.address.Last()
	before := d.address.Last()
	isSameBlock := now == before || now.Name == before.Name && now.Key.IsString() != before.Key.IsString()
	for name, v := range o.Config.Arguments {
		attr := o.Schema.Attribute(name)
		if attr != nil && attr.Replacement == schema.Replaces && !v.IsNull() && (isSameBlock || naming.MatchString(name)) {
			return true
		}
	}
	return false
}
