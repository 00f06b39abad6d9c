package analysis

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/addrs"
	"hcl-ls/analysis/assume"
	"hcl-ls/analysis/compute"
	"hcl-ls/analysis/config"
	"hcl-ls/analysis/digest"
	"hcl-ls/analysis/value"
	"hcl-ls/analysis/workspace"
)

// Compare calls visit with the root instance of a plan that starts from what is deployed: the environment's state, or else its base,
// which it must then have. The plan has moves beside those of its moved blocks. Each instance of a resource says how it differs.
func (s *Snapshot) Compare(ctx context.Context, id workspace.EnvironmentID, moves compute.Moves, visit func(*Instance)) error {
	return newSession(ctx, s).run(func(se *session) {
		p := premise{start: fromApplied}
		if s.Environment(id).State != nil {
			p = premise{recalls: true}
		}
		top := se.plan(id, p)
		top.moves = slices.Concat(top.allMoves(), moves)
		visit(top)
		se.returnBases()
	})
}

// Deployed returns the root instance of the base, as it is applied. It returns nil if the plan starts from a state, or if the environment is new.
func (in *Instance) Deployed() *Instance {
	if in.tree.start != fromApplied {
		return nil
	}
	return in.tree.base()
}

// Counterpart returns the module instance as the base has it, under its address or one that it has been moved from, or nil.
func (in *Instance) Counterpart() *Instance {
	if in.counterpart != nil {
		return in.counterpart
	}
	for _, earlier := range in.allMoves().Earlier(in.Address) {
		in.counterpart = in.Deployed().At(earlier)
		if in.counterpart != nil {
			break
		}
	}
	return in.counterpart
}

// Later returns where the moved blocks take an instance that exists. The receiver is a root.
func (in *Instance) Later(address addrs.Address) addrs.Address {
	// A move may lead into a module that has further moves.
	for range MaxModuleDepth {
		owner, _ := in.Nearest(address)
		later := owner.allMoves().Later(address)
		if slices.Equal(later, address) {
			break
		}
		address = later
	}
	return address
}

// Nearest returns the innermost module instance that lies on the way to an address from this root, and the rest of the way.
func (in *Instance) Nearest(address addrs.Address) (owner *Instance, rest addrs.Address) {
	owner = in
	for len(address) > 1 && owner.At(address[:1]) != nil {
		owner = owner.At(address[:1])
		address = address[1:]
	}
	return owner, address
}

// DeclarationAt returns the block that an address from this instance names, whatever its keys, or nil if it can't be found.
func (in *Instance) DeclarationAt(address addrs.Address) *config.Node {
	n, _ := in.declarationAt(address)
	return n
}

// Gap says why the module of a call can't be evaluated, or is zero if it can.
func (in *Instance) Gap(call *config.Node) value.Reason {
	if call.Broken || in.cycles.holds(call) {
		return value.Broken
	}
	return in.called(call).gap
}

// KeysTerm returns a hash of all that decides which instances of a resource or a call exist, as far as their keys can't be seen.
func (in *Instance) KeysTerm(n *config.Node) digest.Hash {
	var hash digest.Hash
	if in.Parent != nil {
		hash = in.Parent.KeysTerm(in.Call)
	}
	if x := in.Expansion(n); x.Unseen != nil {
		hash = hash.Mix(x.KeysTerm())
	}
	return hash
}

// callTerm returns a hash of all that a module is given by its call.
func (in *Instance) callTerm(call *config.Node) digest.Hash {
	source := in.session.snapshot.SourceOf(call)
	hash := digest.Of(source.Address).Text(source.Version).Mix(value.TermOf(in.result(call).Value))
	if in.tree.start != applied && in.deferralOfCalls().or(in.dependsOn(call)).may != value.Whole {
		hash = hash.Text("its reads are put off")
	}
	arguments := slices.SortedFunc(slices.Values(call.Children), func(a, b *config.Node) int { return cmp.Compare(a.Name, b.Name) })
	for _, argument := range arguments {
		hash = hash.Text(argument.Name).Mix(value.TermOf(cty.TupleVal(in.Passed(argument))))
	}
	passed := passedProviders(call)
	for _, name := range slices.Sorted(maps.Keys(passed)) {
		hash = hash.Text(name).Text(passed[name])
	}
	return hash
}

// EarlierBlock returns the resource or the call that the base has for one of this instance, and the instance that has it, or nils.
func (in *Instance) EarlierBlock(n *config.Node) (*Instance, *config.Node) {
	for _, earlier := range in.allMoves().Earlier(in.AddressOf(n)) {
		if owner := in.Deployed().At(earlier[:len(earlier)-1]); owner != nil && owner.Module.Lookup(earlier.Last().Name) != nil {
			return owner, owner.Module.Lookup(earlier.Last().Name)
		}
	}
	return nil, nil
}

// IsCalledAsBefore reports whether a module that can't be seen, here or in the base, certainly gets the same from its call as there.
func (in *Instance) IsCalledAsBefore(call *config.Node) bool {
	call = in.own(call)
	if known, isKnown := in.calledAsBefore[call]; isKnown {
		return known
	}
	if in.calledAsBefore == nil {
		in.calledAsBefore = map[*config.Node]bool{}
	}
	// An argument may need the call's own outputs.
	in.calledAsBefore[call] = true
	owner, old := in.EarlierBlock(call)
	in.calledAsBefore[call] = old != nil && owner.Gap(old) == in.Gap(call) && owner.callTerm(old) == in.callTerm(call) && !in.isEdited(call)
	return in.calledAsBefore[call]
}

// isEdited reports whether a call leads to a local module that has an edited file.
func (in *Instance) isEdited(call *config.Node) bool {
	dir, isLocal := in.session.snapshot.LocalDir(call)
	return isLocal && in.session.snapshot.IsTouched(workspace.EnvironmentID{Dir: dir})
}

// unseenOutputs returns what a reference gives to a call whose module can't be evaluated.
// In a plan that is compared, it gives what it gave in the base for as long as it is called in the same way.
func (in *Instance) unseenOutputs(call *config.Node, gap value.Reason) compute.Hashed {
	outputs := unevaluated(call, gap).Hashed
	if !in.tree.isCompared() {
		return outputs
	}
	identity := in.AddressOf(call).Hash()
	if in.tree.start == fromApplied {
		identity = identity.Text("changed")
		if in.IsCalledAsBefore(call) {
			if owner, old := in.EarlierBlock(call); old != nil {
				identity = owner.AddressOf(old).Hash()
			}
		}
	}
	return compute.HashedOf(value.Identified(outputs.Value, identity))
}

// editedDocuments returns the edited files that are no configuration, in a plan that is compared with its base.
func (in *Instance) editedDocuments() []string {
	if in.tree.start != fromApplied {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(in.session.snapshot.Edited(in.Root.Dir)), config.IsSource)
}

// IsConfiguredAsBefore reports whether a provider block of the instance certainly has the settings that it has in the base.
func (in *Instance) IsConfiguredAsBefore(block *config.Node) bool {
	old := in.earlier(block)
	if old == nil {
		return false
	}
	now := in.result(block).ProviderView
	before := in.Counterpart().result(old).ProviderView
	if now == nil || before == nil {
		return now == before
	}
	return now.Account == before.Account && value.TermOf(now.Settings) == value.TermOf(before.Settings)
}

// InputTerms returns the term of each input of a root instance, by name. That of any others is under "".
func (in *Instance) InputTerms() map[string]digest.Hash {
	terms := map[string]digest.Hash{}
	for name, input := range in.Environment.Inputs {
		terms[name] = value.TermOf(in.expectedInput(name, &input).Untyped())
	}
	if others := in.Environment.OtherInputs; others != nil {
		terms[""] = value.TermOf(others.Untyped())
	}
	return terms
}

// AssumedOfInputs returns what the environment of a root instance only assumes of its inputs.
func (in *Instance) AssumedOfInputs() []assume.Assumption {
	var addresses []string
	for _, variable := range in.Module.All(config.Variable) {
		if in.isAssumed(variable) {
			addresses = append(addresses, variable.Address)
		}
	}
	if in.Environment.Assumes.Workspace {
		addresses = append(addresses, workspaceAddress)
	}
	if len(addresses) == 0 {
		return in.Root.Assumes
	}
	return append(assumptionsAbout(in.Environment, addresses), in.Root.Assumes...)
}
