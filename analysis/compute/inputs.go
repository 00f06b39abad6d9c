// Package compute evaluates one declaration in one module instance.
//
// An evaluation sees nothing but its [Inputs], and [Inputs.Key] covers all of
// them. So a [Result] is good wherever the key is the same, and the files that
// it read are: in another instance, another environment or another snapshot.
package compute

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/config"
	"hcl-ls/analysis/dialect"
	"hcl-ls/analysis/digest"
	"hcl-ls/analysis/eval"
	"hcl-ls/analysis/problem"
	"hcl-ls/analysis/release"
	"hcl-ls/analysis/sandbox"
	"hcl-ls/analysis/secret"
	"hcl-ls/analysis/value"
	"hcl-ls/analysis/workspace"
)

// Inputs is all that the evaluation of a declaration can see. A field that its kind has no use for stays zero.
type Inputs struct {
	Decl *config.Decl
	// Dir is the directory of its module, for the origins of holes. Validation needs none, so copies of a block share its result.
	Dir      string
	Language Language
	// Validating says that every input is unknown, as in the first pass of a plan.
	Validating bool

	// Uses is a digest of what each of the declaration's Uses gives, in order.
	Uses digest.Hash
	// BadReferences are those that validation refuses.
	BadReferences []BadReference
	// Files is set if the declaration calls a function that reads files.
	Files *sandbox.Scope

	// FunctionProviders are the providers whose functions the declaration calls.
	FunctionProviders []eval.Provider

	// InRoot says that an output is one of a root module.
	InRoot bool
	// Supply is that of a variable.
	Supply Supply
	// Call is the result of the module call that an argument belongs to.
	Call *Result
	// Secrecy is that of the variable which an argument sets.
	Secrecy secret.Level
	// Provider is that of a resource or a provider block.
	Provider workspace.Provider
	// ProviderBlock is the result of a resource's provider block, if that bears on its plan.
	ProviderBlock *Result
	// Waits says whether a read is put off by what it depends on: Whole if not, Unknown if so, both if that depends.
	Waits value.May
	// DoubtsArguments is that of the instances of a resource. See [resource.Object].
	DoubtsArguments bool
	// Identifies and Edited are as in [eval.Evaluator]. Edited is set only where Files is.
	Identifies bool
	Edited     []eval.EditedFile
	// Existing is set for a managed resource that may not be new, and for a read whose result may be taken from the state.
	Existing *Existing
}

// Language is the program that plans a module.
type Language struct {
	Dialect dialect.Dialect
	// DialectAssumed says that nothing has chosen between Terraform and OpenTofu.
	DialectAssumed bool
	// Newer says that the module needs a later version than we know.
	Newer bool
	// Newest is the newest release that required_version allows, in all modules of the root.
	Newest release.Minor
}

// BadReference is a reference that has an error.
type BadReference struct {
	// Index is its place in the declaration's Refs.
	Index int
	// Problem is to be reported if the reference is evaluated. It is nil if validation has reported it.
	Problem *problem.Problem
}

// Operands gives what the key covers only by a digest, because it is slow to build.
type Operands struct {
	// Source returns the text of a range of the declaration.
	Source func(hcl.Range) string
	// Use returns the value of one of the declaration's Uses.
	Use func(i int) cty.Value
	// Remember may be nil, and changes no result.
	Remember eval.Remember
}

// Key returns a digest of the inputs.
func (in *Inputs) Key() digest.Hash {
	// A round makes a key for each declaration in each instance, so what is small shares a step.
	key := in.Decl.Hash.Text(in.Dir).Mix(in.Uses).Mix(in.Supply.hash()).Mix(in.Provider.Hash)
	key = key.Flags(in.Language.DialectAssumed, in.Language.Newer, in.Validating, in.InRoot, in.DoubtsArguments)
	key = key.Int(int(in.Language.Newest)<<16 | int(in.Language.Dialect)<<8 | int(in.Waits))
	for _, provider := range in.FunctionProviders {
		key = key.Bool(provider.Required).Mix(provider.Hash)
	}
	for _, bad := range in.BadReferences {
		key = key.Mix(bad.hash())
	}
	if in.Files != nil {
		key = key.Mix(in.Files.Hash())
	}
	if in.Identifies {
		key = key.Text("terms")
	}
	for _, file := range in.Edited {
		key = key.Text(file.Path).Bool(file.IsNew).Bool(file.IsGone)
	}
	if in.Call != nil {
		key = key.Mix(in.Call.Hash).Int(int(in.Secrecy))
	}
	if in.ProviderBlock != nil {
		key = key.Mix(in.ProviderBlock.Hash)
	}
	if in.Existing != nil {
		key = key.Mix(in.Existing.hash())
	}
	return key
}

func (bad BadReference) hash() digest.Hash {
	hash := digest.Hash{}.Int(bad.Index)
	if bad.Problem == nil {
		return hash
	}
	hash = hash.Text(bad.Problem.Message)
	for _, candidate := range bad.Problem.Candidates {
		hash = hash.Text(candidate)
	}
	return hash
}
