package change

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis"
	"hcl-ls/analysis/addrs"
	"hcl-ls/analysis/advice"
	"hcl-ls/analysis/config"
	"hcl-ls/analysis/digest"
	"hcl-ls/analysis/resource"
	"hcl-ls/analysis/value"
	"hcl-ls/analysis/workspace"
)

// This file names the blocks of whose changes nothing can be said.

// addUnseen names a block, once. Nothing under it is listed after that.
func (l *lister) addUnseen(block addrs.Address, reason string) {
	if !l.isUnseen(block) {
		l.hidden = append(l.hidden, block)
		l.note(block.String(), reason)
	}
}

// note names something, once, and hides nothing.
func (l *lister) note(subject, reason string) {
	if !slices.ContainsFunc(l.plan.Unseen, func(u Unseen) bool { return u.Address == subject }) {
		l.plan.Unseen = append(l.plan.Unseen, Unseen{Address: subject, Reason: reason})
	}
}

// isUnseen reports whether an address lies at or under a block that can't be seen.
func (l *lister) isUnseen(address addrs.Address) bool {
	return slices.ContainsFunc(l.hidden, func(block addrs.Address) bool { return len(block) <= len(address) && block.Overlaps(address) })
}

// WholeRoot stands in Unseen for all of an environment.
const WholeRoot = "*"

// addUnseenRoot reports whether nothing can be said of the whole environment, and notes that unless it is as it was.
func (l *lister) addUnseenRoot() bool {
	root := l.top.Root
	before := l.top.Deployed()
	if root.Unit != nil && before != nil {
		for _, path := range l.snapshot.EditedUnread(root.Unit) {
			l.note("inputs", "they may be read from "+filepath.Base(path)+", which has changed; the unit's path to it is not known here, or it is encrypted")
		}
	}
	switch {
	case l.top.Environment.StateUnreadable:
		l.note(WholeRoot, "its state can't be read")
	case root.HasModule() && (before == nil || before.Root.HasModule()):
		l.noteOtherCode()
		return false
	case before == nil:
		l.note(WholeRoot, "the unit's module is not here; "+advice.Fetch)
	case !hasSameSource(root, before.Root):
		l.note(WholeRoot, otherSource)
	case len(changedInputs(before, l.top)) > 0:
		names := value.List(changedInputs(before, l.top), maxNamedInputs)
		l.note(WholeRoot, "the unit changes "+names+", and its module is not here; "+advice.Fetch)
	}
	return true
}

const (
	maxNamedInputs = 5
	otherSource    = "the unit's source has changed, and is not here; " + advice.Fetch
)

// changedInputs returns the names of the inputs that two root instances may not have alike.
func changedInputs(before, after *analysis.Instance) []string {
	olds := before.InputTerms()
	news := after.InputTerms()
	var names []string
	for _, terms := range []map[string]digest.Hash{olds, news} {
		for name := range terms {
			if olds[name] != news[name] {
				names = append(names, cmp.Or(name, "inputs that can't be seen"))
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// hasSameSource reports whether two versions of a root ask for the same module, or may.
func hasSameSource(a, b *workspace.Root) bool {
	if a.Unit == nil || b.Unit == nil {
		return a.Unit == b.Unit
	}
	return a.Unit.Source.Address == b.Unit.Source.Address && slices.Equal(a.Unit.Source.Guesses, b.Unit.Source.Guesses)
}

// noteOtherCode names what may make the plan run other code than the base's, though both are evaluated alike.
func (l *lister) noteOtherCode() {
	root := l.top.Root
	before := l.top.Deployed()
	if before == nil {
		return
	}
	if root.GuessesModule() && !hasSameSource(root, before.Root) {
		l.note(WholeRoot, otherSource)
	}
	if !root.KeepsStateLike(before.Root) {
		l.note("backend", "it names another state, and all that is said here holds only once the old one has been migrated")
	}
}

// noteProvider names the provider of an instance of the resource n, if it is not the one that has applied it.
func (l *lister) noteProvider(in *analysis.Instance, n *config.Node, o *resource.Object) {
	if o.Before.Account != o.Account {
		l.note("provider."+n.ProviderName, "it is configured otherwise, and in another account or cluster it would not find its resources")
	}
	before := l.top.Deployed().At(o.From[:len(o.From)-1])
	old, _, _ := strings.Cut(before.Root.Provider(before.Module, n.ProviderName).Version(), ".")
	major, _, _ := strings.Cut(in.Root.Provider(in.Module, n.ProviderName).Version(), ".")
	if old != "" && major != "" && old != major && o.Before.Provider == o.Provider {
		l.note(`provider["`+o.Provider+`"]`, "it goes from version "+old+" to "+major+", which may plan the same code otherwise")
	}
}

// addUnexpanded names a resource or a call whose instances can't be listed because of an error, and reports whether it has one.
// A count that fails just as in the base is taken to give the same instances.
func (l *lister) addUnexpanded(in *analysis.Instance, n *config.Node) bool {
	isEvaluated := n.Kind == config.Call || in.Resource(n) != nil
	if isEvaluated && !fails(in, n) {
		return false
	}
	before, old := in.EarlierBlock(n)
	switch {
	case old != nil && isEvaluated && fails(before, old):
		return false
	case old != nil && !isEvaluated && old.Hash == n.Hash && value.TermOf(before.Value(old)) == value.TermOf(in.Value(n)):
		l.hidden = append(l.hidden, in.AddressOf(n))
	default:
		l.addUnseen(in.AddressOf(n), dependence(n, in.WhyUnexpanded(n)))
	}
	return true
}

// dependence says that a block depends on something, unless that is its own error.
func dependence(n *config.Node, cause string) string {
	if cause == value.Scan(value.Gap(value.Broken, n.Title())).Cause() {
		return "it has an error"
	}
	return "it depends on " + cause
}

// addCall names a module call whose resources can't be compared.
func (l *lister) addCall(in *analysis.Instance, call *config.Node) {
	address := in.AddressOf(call)
	switch gap := in.Gap(call); {
	case l.addUnexpanded(in, call):
	case gap == 0:
		if owner, old := in.EarlierBlock(call); old != nil && owner.Gap(old) != 0 {
			l.addUnseen(address, "the base's version of it "+owner.Gap(old).Clause())
		}
	case in.IsCalledAsBefore(call) && !l.providersDiffer():
		l.hidden = append(l.hidden, address)
	case len(in.Expansion(call).Instances) > 0 || l.top.Deployed() != nil:
		l.addUnseen(address, "it "+gap.Clause())
	}
}

// providersDiffer reports whether a provider block of the root has other settings than in the base, which any module may inherit.
func (l *lister) providersDiffer() bool {
	return slices.ContainsFunc(l.top.Module.All(config.Provider), func(block *config.Node) bool { return !l.top.IsConfiguredAsBefore(block) })
}

// addUnseenCallOfBase names a call of the base whose module can't be seen, if the work tree has lost it.
func (l *lister) addUnseenCallOfBase(before *analysis.Instance, call *config.Node) {
	if len(before.Expansion(call).Instances) == 0 {
		return
	}
	address := before.AddressOf(call)
	later := l.top.Later(address)
	switch {
	case l.isUnseen(later):
	case l.removalOf(later) != nil && forgets(l.removalOf(later), l.top.Root.Dialect):
		l.addUnseen(address, "all in it is forgotten, and it "+before.Gap(call).Clause())
	default:
		c := Change{Address: address, Action: Delete}
		c.doubt("what is in it can't be seen, as it " + before.Gap(call).Clause())
		l.explainLoss(&c, later, l.top.DeclarationAt(later))
		l.plan.Changes = append(l.plan.Changes, c)
		l.addUnseen(address, "it "+before.Gap(call).Clause())
	}
}

// addUnseenBlockOfBase names a resource that can't be evaluated in the base.
func (l *lister) addUnseenBlockOfBase(before *analysis.Instance, n *config.Node) {
	if !l.isUnseen(l.top.Later(before.AddressOf(n))) {
		l.note(before.AddressOf(n).String(), "in the base, it depends on "+before.WhyUnexpanded(n))
	}
}

// addUnseenObject names an instance of the resource n if it can't be compared, and reports whether it has.
func (l *lister) addUnseenObject(in *analysis.Instance, n *config.Node, o *resource.Object) bool {
	address := in.Address.Child(n.Address, o.Address.Key)
	if o.Before != nil {
		l.noteProvider(in, n, o)
	}
	if o.Action == resource.Import {
		l.note(address.String(), "it is imported, and may then be updated or replaced to match its configuration")
		return true
	}
	// Half-typed code should not read as a destruction.
	for _, d := range o.Differences {
		for _, v := range []cty.Value{d.After, d.Before} {
			if v != cty.NilVal && !o.IsReplaced() && slices.ContainsFunc(value.Scan(v).Origins, isFault) {
				l.note(address.String(), d.Path+" depends on "+value.Scan(v).Cause())
				return true
			}
		}
	}
	return false
}
