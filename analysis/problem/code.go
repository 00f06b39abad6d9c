package problem

import "slices"

// Code names a kind of problem. Users write codes in ignore comments.
type Code string

// The codes. docs/diagnostics.md has a section for each.
const (
	UnknownCount          Code = "unknown-count"
	UnknownForEach        Code = "unknown-for-each"
	UnknownArgument       Code = "unknown-argument"
	UnknownProviderConfig Code = "unknown-provider-config"
	SensitiveForEach      Code = "sensitive-for-each"
	DeferredRead          Code = "deferred-read"
	MissingInstanceKey    Code = "missing-instance-key"
	LegacySyntax          Code = "legacy-syntax"
	UnknownKey            Code = "unknown-key"
	TypeMismatch          Code = "type-mismatch"
	UndefinedReference    Code = "undefined-reference"
	InvalidArgument       Code = "invalid-argument"
	InvalidValue          Code = "invalid-value"
	InvalidExpression     Code = "invalid-expression"
	Cycle                 Code = "cycle"
	FailedCondition       Code = "failed-condition"
	Syntax                Code = "syntax"
	MissingFile           Code = "missing-file"
	Deprecated            Code = "deprecated"
	Limit                 Code = "limit"
	Unreadable            Code = "unreadable"
	InternalError         Code = "internal-error"
	Unused                Code = "unused"
	Settings              Code = "settings"
	SplatIndex            Code = "splat-index"
	Coalescelist          Code = "coalescelist"
	NestedList            Code = "nested-list"
	BareKey               Code = "bare-key"
	DroppedKey            Code = "dropped-key"
	JoinSplit             Code = "join-split"
	UnintendedDestroy     Code = "unintended-destroy"
	Destroys              Code = "destroys"
)

// NeedsKnown reports whether the code is for a value that planning needs, and that is known only after apply.
func (c Code) NeedsKnown() bool {
	return slices.Contains([]Code{UnknownCount, UnknownForEach, UnknownArgument, UnknownProviderConfig}, c)
}

// LeavesUnchecked reports whether the code is for something that hcl-ls has not looked at.
func (c Code) LeavesUnchecked() bool { return c == Limit || c == Unreadable || c == InternalError }
