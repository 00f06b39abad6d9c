// Package problem describes what is wrong in a declaration: its code, how sure it is, and its details.
//
// Whatever logic needs to know of a problem is in a typed field. Nothing reads a message.
package problem

import (
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/addrs"
)

// Severity says how sure a failure is.
type Severity uint8

// The severities, from the weakest. Silent problems are not reported.
const (
	Silent Severity = iota
	Hint
	Warning
	Error
)

func (s Severity) String() string { return [...]string{"off", "hint", "warning", "error"}[s] }

// Problem is something wrong in a declaration. An Error fails the plan, if the
// module instance exists.
type Problem struct {
	Code     Code
	Severity Severity
	Range    hcl.Range
	// Message is one or more sentences. It never shows a secret.
	Message string
	// When is the condition under which a would-be error happens, to follow "fails".
	When string
	// Name is the name or key that was not found, and Candidates those that exist and that it may be meant for.
	Name       string
	Candidates []string
	// Missing lists the required arguments that the block at Range lacks.
	Missing []string
	// Value is the value at fault, if any. For a type mismatch, Want is the type that it should have.
	Value cty.Value
	Want  cty.Type
	// MayBeKnown says that the value that planning needs is unknown in only some of the plans that may happen.
	MayBeKnown bool
	// IndexIsNoNumber says that a list refuses its index, as in list["name"].
	IndexIsNoNumber bool
	// InexactSchema says that it would be an error, but the plan may have another version of the provider.
	InexactSchema bool
	// ProviderName is the local name of that provider, unless it is the declaration's own.
	ProviderName string
	// WhileLoading says that Terraform meets it when it reads the module, even in a block that it never evaluates.
	WhileLoading bool
	// Undeclared says that a further file in the module could declare what is missing.
	Undeclared bool
	// Key is that of the first instance that has the problem.
	Key addrs.Key
	// Inner is the place in a template file, when Range is the call that renders it.
	Inner hcl.Range

	// Aborts says that the expression has no value, so that try moves on.
	Aborts bool
}

// Internal returns the problem of something that a fault in hcl-ls has left unchecked.
func Internal(r hcl.Range) Problem {
	const message = "This is not checked, because of an internal error in hcl-ls. Its log has the details. Please report it."
	return Problem{Code: InternalError, Severity: Warning, Range: r, Message: message}
}

// maxSentence cuts errors that quote a whole document.
const maxSentence = 400

// Sentence returns a text on one line, with a capital and a full stop.
func Sentence(text string) string {
	text = strings.Join(strings.Fields(text), " ")
	if len(text) > maxSentence {
		text = strings.ToValidUTF8(text[:maxSentence], "") + "…"
	}
	if text == "" {
		return ""
	}
	if first := text[0]; 'a' <= first && first <= 'z' {
		text = string(first-'a'+'A') + text[1:]
	}
	if !strings.ContainsAny(text[len(text)-1:], ".?!") {
		text += "."
	}
	return text
}
