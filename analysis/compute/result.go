package compute

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/addrs"
	"hcl-ls/analysis/config"
	"hcl-ls/analysis/digest"
	"hcl-ls/analysis/eval"
	"hcl-ls/analysis/problem"
	"hcl-ls/analysis/resource"
	"hcl-ls/analysis/value"
	"hcl-ls/analysis/vfs"
)

// Result is what evaluating a declaration gives. It is immutable. The fields that a check reads of every result come first.
type Result struct {
	// Hashed is what a reference gives. A resource, an argument and an import have one only if they are not evaluated.
	Hashed
	// Set is that of a resource.
	Set *resource.Set
	// Reads is what the evaluation has learnt of files.
	Reads vfs.Reads
	// OverLimit says that a limit has ended the evaluation, so nothing in the declaration has a value.
	OverLimit bool
	// Crashed says that a fault in hcl-ls has spoilt the evaluation.
	Crashed bool
	// Problems have their ranges in the declaration that was evaluated, whose own range is Base.
	Problems []problem.Problem
	// SupplyProblems belong to whatever supplies a variable: an argument, or a variable file.
	SupplyProblems []problem.Problem
	Base           hcl.Range

	Expansion    *eval.Expansion // of a module call or a provider block
	Passed       []Hashed        // of an argument, for each instance of its call
	ProviderView *ProviderView   // of a provider block: the parts that bear on its resources
	ProviderKeys []ProviderKey   // of a resource or a module call
	Imported     []addrs.Address // of an import

	// Bytes is roughly the memory that the result holds.
	Bytes int
}

// Hashed is a value with its digest.
type Hashed struct {
	Value cty.Value
	Hash  digest.Hash
}

// HashedOf returns a small value with its digest.
func HashedOf(v cty.Value) Hashed {
	hash, _ := value.Hash(v)
	return Hashed{v, hash}
}

// EntryBytes is roughly what the smallest result takes, and valueBytes what each byte of a value's size adds.
const (
	EntryBytes = 400
	valueBytes = 6
)

// Unevaluated returns the result of a declaration that is not evaluated, for that reason.
func Unevaluated(d *config.Decl, reason value.Reason) Result {
	return Result{Hashed: HashedOf(value.Gap(reason, d.Title())), Base: d.Range, Bytes: EntryBytes}
}

// IsUnevaluated reports whether a result of a resource, an argument or an import lacks the fields of its kind.
func (r *Result) IsUnevaluated() bool { return r.Value != cty.NilVal }
