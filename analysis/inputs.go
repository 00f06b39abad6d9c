package analysis

import (
	"sync/atomic"

	"hcl-ls/analysis/compute"
	"hcl-ls/analysis/config"
	"hcl-ls/analysis/digest"
	"hcl-ls/analysis/eval"
	"hcl-ls/analysis/problem"
	"hcl-ls/analysis/resource"
	"hcl-ls/analysis/schema"
	"hcl-ls/analysis/secret"
	"hcl-ls/analysis/validate"
	"hcl-ls/analysis/value"
	"hcl-ls/analysis/workspace"
)

// inputsOf gathers all that the evaluation of a declaration may see. That evaluates what the declaration uses.
func (in *Instance) inputsOf(n *config.Node) compute.Inputs {
	inputs := compute.Inputs{
		Decl: n.Decl, Language: in.language, Validating: in.validating(),
		Uses: in.hashOfUses(n), BadReferences: in.badReferences(n),
	}
	if !inputs.Validating {
		inputs.Dir = in.Module.Dir
	}
	inputs.FunctionProviders = in.functionProviders(n)
	inputs.Identifies = in.tree.isCompared()
	if n.ReadsFiles || inputs.Identifies && n.Mode == schema.Data && resource.ReadsPaths(n.Type) {
		inputs.Files = in.fileScope()
		for _, path := range in.editedDocuments() {
			s := in.session.snapshot
			inputs.Edited = append(inputs.Edited, eval.EditedFile{Path: path, IsNew: s.IsAdded(path), IsGone: s.IsDeleted(path)})
		}
	}
	switch n.Kind {
	case config.Variable:
		inputs.Supply = in.supply(n)
	case config.Argument:
		inputs.Call = &in.result(n.Parent).Result
		inputs.Secrecy = secret.OfArgument(n.Decl, in.called(n.Parent).module)
	case config.Output:
		inputs.InRoot = in.Parent == nil
	case config.Provider:
		inputs.Provider = in.providers[n.ProviderName]
	case config.Resource:
		inputs.Provider = in.providers[n.ProviderName]
		if in.validating() {
			break
		}
		inputs.ProviderBlock = in.providerBlockFor(n)
		inputs.DoubtsArguments = in.tree.doubt == doubtArguments
		if n.Mode == schema.Managed {
			inputs.Existing = in.existing(n)
			break
		}
		inputs.Waits = in.deferral(n).may
		if in.tree.recalls {
			inputs.Existing = &compute.Existing{Module: in.Address, State: in.Environment.State, StateHash: in.Environment.StateHash}
		}
	}
	return inputs
}

func (in *Instance) hashOfUses(n *config.Node) (hash digest.Hash) {
	for i, use := range n.Uses {
		if target := n.Deps[i]; target != nil {
			hash = hash.Mix(in.hashOf(target, use.Narrowed(target.Decl)))
		} else {
			hash = hash.Mix(compute.HashedOf(in.builtin(use.Target)).Hash)
		}
	}
	return hash
}

// referenceKey covers all that decides which references of a module's declarations are bad.
type referenceKey struct {
	module    *config.Module
	providers digest.Hash
}

// referenceTable holds the bad references of a module's declarations, by Index. Its instances share it, and fill it in on demand.
type referenceTable []atomic.Pointer[[]compute.BadReference]

func (in *Instance) badReferences(n *config.Node) []compute.BadReference {
	if len(n.Refs) == 0 {
		return nil
	}
	if n.IsAdopted() || n.Module != in.Module {
		return in.findBadReferences(n)
	}
	if in.references == nil {
		key := referenceKey{in.Module, in.providers.Hash(in.Module)}
		in.references = in.session.snapshot.references.Get(key, func() referenceTable { return make(referenceTable, len(in.Module.Nodes)) })
	}
	found := in.references[n.Index].Load()
	if found == nil {
		found = new(in.findBadReferences(n))
		in.references[n.Index].Store(found)
	}
	return *found
}

func (in *Instance) findBadReferences(n *config.Node) []compute.BadReference {
	var all []compute.BadReference
	for i := range n.Refs {
		ref := &n.Refs[i]
		if ref.Use >= 0 && n.Deps[ref.Use] != nil && !isResource(n.Deps[ref.Use]) {
			continue
		}
		p := validate.Reference(n, *ref, in.validationScope())
		if p.Severity != problem.Error {
			continue
		}
		bad := compute.BadReference{Index: i}
		// In a dynamic block validation only warns, and it is evaluation that finds out whether the plan gets there.
		if ref.Dynamic {
			bad.Problem = new(p)
		}
		all = append(all, bad)
	}
	return all
}

// argumentFor returns the argument by which the caller gives a variable its value, or nil.
func (in *Instance) argumentFor(variable *config.Node) *config.Node {
	if in.Parent == nil {
		return nil
	}
	return in.arguments[variable.Name]
}

// inputFor returns what the environment gives a variable of its root, or nil.
func (in *Instance) inputFor(variable *config.Node) *workspace.Input {
	if in.Parent != nil || in.validating() {
		return nil
	}
	input := in.Environment.InputFor(variable.Name)
	if in.tree.expects || in.tree.isCompared() {
		return in.expectedInput(variable.Name, input)
	}
	return input
}

func (in *Instance) supply(variable *config.Node) compute.Supply {
	if in.Parent == nil && in.doubtsVariable(variable) {
		return compute.Supply{InRoot: true, Open: true}
	}
	if in.Parent == nil {
		return compute.Supply{InRoot: true, Input: in.inputFor(variable)}
	}
	argument := in.argumentFor(variable)
	switch {
	case argument == nil && in.Call.Broken:
		// The argument may be in the text that can't be read.
		return compute.Supply{Passed: unevaluated(in.Call, value.Broken).Hashed}
	case argument == nil:
		return compute.Supply{}
	}
	r := in.Parent.result(argument)
	if in.index < len(r.Passed) {
		return compute.Supply{Passed: r.Passed[in.index]}
	}
	return compute.Supply{Passed: r.Hashed}
}

// providerBlockFor returns the result of a resource's provider block, if that bears on its plan.
func (in *Instance) providerBlockFor(n *config.Node) *compute.Result {
	isCompared := in.tree.isCompared()
	if n.Mode != schema.Managed && !resource.ReadsSettings(n.Type) && !isCompared {
		return nil
	}
	owner, block := in.providerBlock(n.ProviderName)
	if block == nil || !resource.NeedsProvider(n.Type) && !resource.HasSettings(block.Decl) && !isCompared {
		return nil
	}
	return &owner.result(block).Result
}

// providerBlock follows a provider's name up through the module calls that pass it on. It returns nils if no block configures it.
func (in *Instance) providerBlock(name string) (owner *Instance, block *config.Node) {
	if block := in.Module.ProviderBlock(name); block != nil && !in.isPassed(block) {
		return in, block
	}
	if in.Parent == nil {
		return nil, nil
	}
	// This runs for each resource, and most calls leave it to inheritance.
	if in.Call.Block.Body.Attributes["providers"] != nil {
		if outer, isPassed := passedProviders(in.Call)[name]; isPassed {
			name = outer
		}
	}
	return in.Parent.providerBlock(name)
}
