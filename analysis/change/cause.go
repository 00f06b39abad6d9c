package change

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis"
	"hcl-ls/analysis/addrs"
	"hcl-ls/analysis/advice"
	"hcl-ls/analysis/config"
	"hcl-ls/analysis/plan"
	"hcl-ls/analysis/resource"
	"hcl-ls/analysis/schema"
	"hcl-ls/analysis/scope"
	"hcl-ls/analysis/secret"
	"hcl-ls/analysis/value"
)

// This file words why an instance changes, and what leaves that in doubt.

// chainKey names the instances of a block that change for one reason: an argument, or "" for its keys.
type chainKey struct {
	in   *analysis.Instance
	n    *config.Node
	path string
}

// maxOwnChains is the number of instances of a block that each get a chain. The others share those.
const maxOwnChains = 50

// explain gives its cause to the change of o, which is an instance of the resource n.
func (l *lister) explain(c *Change, in *analysis.Instance, n *config.Node, o *resource.Object) {
	gravest, differs := o.Gravest()
	c.Differences = shown(in, n, o)
	switch {
	case c.Action == Move:
		return
	case !o.Exists() || c.Action == Delete:
		l.explainKeys(c, in, n)
		return
	case o.Prior != nil && o.Prior.Tainted:
		c.Cause = "it is tainted"
	case o.Triggered == value.Unknown:
		c.Cause = "replace_triggered_by is set off"
	case differs:
		c.Cause = Describe(c.Differences[0])
	case o.Triggered != 0:
		c.Cause = "replace_triggered_by may be set off"
	case o.Before != nil && o.Before.Type != o.Type:
		c.Cause = "it was a " + o.Before.Type
	default:
		c.Cause = "it can't be compared with the state"
	}
	c.Chain = l.chain(chainKey{in, n, gravest.Path}, func() []analysis.Step { return in.ChainToEdit(n, o) })
}

// chain returns what find gives, or what it gave for the last instance if many have changed for that reason.
func (l *lister) chain(key chainKey, find func() []analysis.Step) []analysis.Step {
	known := l.chains[key]
	if len(known) < maxOwnChains {
		known = append(known, find())
		l.chains[key] = known
	}
	return known[len(known)-1]
}

// shown returns the differences of an instance of the resource n, the gravest first, with all that looks like a secret hidden.
func shown(in *analysis.Instance, n *config.Node, o *resource.Object) []resource.Difference {
	differences := slices.Clone(o.Differences)
	slices.SortStableFunc(differences, func(a, b resource.Difference) int { return b.Gravity() - a.Gravity() })
	for i := range differences {
		d := &differences[i]
		if d.After == cty.NilVal {
			continue
		}
		level := plan.SecrecyOf(n, scope.SecretsUnder(in.Root, n), d.Names[0])
		d.Before = level.Hide(d.Before)
		d.After = level.Hide(d.After)
		if secret.IsSpelledIn(d.Before) || secret.IsSpelledIn(d.After) || value.ScanAll(d.Before, d.After).Secret() {
			d.Before = d.Before.Mark(value.Sensitive)
			d.After = d.After.Mark(value.Sensitive)
		}
	}
	return differences
}

// explainKeys gives its cause to the change of an instance of the resource n that may not have had its key.
func (l *lister) explainKeys(c *Change, in *analysis.Instance, n *config.Node) {
	for in.Parent != nil && in.Counterpart() == nil && l.top.Deployed() != nil {
		in, n = in.Parent, in.Call
	}
	before := in.Counterpart()
	_, old := in.EarlierBlock(n)
	switch {
	case l.plan.IsNew || before != nil && old == nil:
		c.Cause = n.Address + " is new"
		c.Chain = []analysis.Step{{At: n.Span(n.Block.DefRange()).Written(), Node: n, Subject: n.Address}}
		return
	case before == nil:
		c.Cause = "the state lacks it"
		return
	case c.Action == Create && c.Certain:
		c.Cause = n.Address + " gains this instance"
	default:
		for in.Parent != nil && in.Expansion(n).Unseen == nil && c.Address.HasUnseenKey() {
			in, n = in.Parent, in.Call
		}
		c.Cause = "the instances of " + n.Address + " may change"
	}
	c.Chain = l.chainToKeys(in, n, c.Address[len(in.Address)].Key)
}

func (l *lister) chainToKeys(in *analysis.Instance, n *config.Node, key addrs.Key) []analysis.Step {
	return l.chain(chainKey{in: in, n: n}, func() []analysis.Step { return in.ChainToKeys(n, key) })
}

// explainLoss gives its cause to the change of an instance that the plan lacks. later is where the moves take it.
// n is the removed block that names it, or else the block that lacks it, or nil if that is not declared.
func (l *lister) explainLoss(c *Change, later addrs.Address, n *config.Node) {
	owner, rest := l.top.Nearest(later)
	name := rest[0].Name
	switch {
	case n != nil && n.Kind == config.Removed:
		c.Cause = "a removed block names it"
		c.Chain = []analysis.Step{{At: n.Span(n.Block.DefRange()), Node: n, Subject: "removed"}}
	case n != nil && owner.Resource(n).Object(rest[0].Key) != nil && !slices.Equal(later, c.Address) && c.Certain:
		c.Cause = "it can't be moved to " + later.String() + ", which exists"
	case n != nil:
		c.Cause = name + " no longer has this instance"
		if !c.Certain {
			c.Cause = "the instances of " + name + " may change"
		}
		c.Chain = l.chainToKeys(owner, n, rest[0].Key)
	case !slices.Equal(later, c.Address) && l.movedBlockFor(c.Address) != nil:
		c.Cause = "it is moved to " + later.String() + ", and " + name + " is not declared"
		block := l.movedBlockFor(c.Address)
		c.Chain = []analysis.Step{{At: block.Span(block.Block.DefRange()), Node: block, Subject: "moved"}}
	default:
		c.Cause = name + " is no longer declared"
		c.Chain = placeOfGone(owner, name)
	}
}

// placeOfGone returns a chain to where a module instance had a block in the base, if that place is still there.
func placeOfGone(owner *analysis.Instance, name string) []analysis.Step {
	before := owner.Counterpart()
	if before == nil || before.Module.Lookup(name) == nil {
		return nil
	}
	old := before.Module.Lookup(name)
	if owner.Parent != nil && before.Module.Dir != owner.Module.Dir {
		return []analysis.Step{{At: owner.Call.Span(owner.Call.Block.DefRange()), Node: owner.Call, Subject: owner.Call.Address, Note: "which has another source"}}
	}
	if at, isThere := owner.PlaceOfGone(old.Span(old.Range)); isThere {
		return []analysis.Step{{At: at, Subject: name, Note: "which was here"}}
	}
	return nil
}

// Describe words a difference as a clause: engine goes from "mysql" to "postgres".
func Describe(d resource.Difference) string {
	verb := "changes"
	if !d.Sure {
		verb = "may change"
	}
	switch {
	case d.After != cty.NilVal && !value.MayOf(d.After).Has(value.Whole):
		return d.Path + " is known only after apply"
	case d.After == cty.NilVal || value.IsSecret(d.After):
		return d.Path + " " + verb
	}
	path, before, after := narrowed(d.Path, d.Before, d.After)
	switch from, to := value.Format(before, value.Brief), value.Format(after, value.Brief); {
	case from == to || !isReadable(after) || !isReadable(before) && !after.IsNull():
		return path + " " + verb
	case d.Sure:
		return fmt.Sprintf("%s goes from %s to %s", path, from, to)
	default:
		return fmt.Sprintf("%s is written as %s, and was %s", path, to, from)
	}
}

// narrowed returns the one element in which two maps differ, or else the values themselves.
func narrowed(path string, before, after cty.Value) (string, cty.Value, cty.Value) {
	if value.ShapeOf(after) != value.Mapping || !before.IsKnown() || !after.IsKnown() {
		return path, before, after
	}
	olds := value.Fields(before)
	news := value.Fields(after)
	elementOf := func(fields map[string]cty.Value, key string) cty.Value {
		return cmp.Or(fields[key], cty.NullVal(cty.DynamicPseudoType))
	}
	keys := slices.Compact(slices.Sorted(slices.Values(slices.AppendSeq(slices.Collect(maps.Keys(olds)), maps.Keys(news)))))
	keys = slices.DeleteFunc(keys, func(key string) bool { return value.TermOf(elementOf(olds, key)) == value.TermOf(elementOf(news, key)) })
	if len(keys) != 1 {
		return path, before, after
	}
	return narrowed(path+addrs.StringKey(keys[0]).String(), elementOf(olds, keys[0]), elementOf(news, keys[0]))
}

// isReadable reports whether a value is short, and tells more than that it can't be seen.
func isReadable(v cty.Value) bool {
	_, hasPreview := value.Preview(v)
	return (v.IsWhollyKnown() || hasPreview) && len(value.Format(v, value.Style{Lines: 1, Size: 2 * value.Brief.Size})) <= value.Brief.Size
}

// doubtAbout says what decides the change of an instance that exists.
func doubtAbout(o *resource.Object) string {
	d, differs := o.Gravest()
	switch {
	case o.Triggered != 0 && (!differs || d.Replacement == schema.InPlace):
		return "what its replace_triggered_by names may change"
	case o.Schema == nil:
		return o.Type + " has no schema here; " + advice.Fetch
	case !differs:
		return "the provider decides what becomes of it"
	case d.Sure && !o.SchemaInUse && o.Schema.Attribute("id") != nil && o.Schema.Attribute("id").Unset == schema.Unprobed:
		return "hcl-ls does not know which arguments of " + o.Type + " force replacement"
	case d.Sure:
		return "only some changes of " + d.Path + " force replacement, or hcl-ls does not know which do"
	case d.After == cty.NilVal:
		return "the plan may have the same " + d.Path + " blocks as before"
	case !d.After.IsWhollyKnown():
		return d.Path + " depends on " + value.Scan(d.After).Cause()
	case !d.Before.IsWhollyKnown():
		return "what " + d.Path + " is now can't be seen"
	}
	return "the provider may take both values of " + d.Path + " for the same"
}
