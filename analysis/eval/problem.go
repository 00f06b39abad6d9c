package eval

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/addrs"
	"hcl-ls/analysis/funcs"
	"hcl-ls/analysis/value"
)

// Code names a kind of problem. Users write codes in ignore comments.
type Code string

// The codes that evaluation gives.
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
	InvalidExpression     Code = "invalid-expression"
	Cycle                 Code = "cycle"
	FailedCondition       Code = "failed-condition"
	Syntax                Code = "syntax"
	MissingFile           Code = "missing-file"
	Deprecated            Code = "deprecated"
	Limit                 Code = "limit"
	Unreadable            Code = "unreadable"
	InternalError         Code = "internal-error"
)

// NeedsKnown reports whether the code is for a value that planning needs, and that is known only after apply.
func (c Code) NeedsKnown() bool {
	return slices.Contains([]Code{UnknownCount, UnknownForEach, UnknownArgument, UnknownProviderConfig}, c)
}

// LeavesUnchecked reports whether the code is for something that hcl-ls has not looked at.
func (c Code) LeavesUnchecked() bool { return c == Limit || c == Unreadable || c == InternalError }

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
	// Name is the name or key that was not found, and Candidates those that exist.
	Name       string
	Candidates []string
	// Missing lists the required arguments that the block at Range lacks.
	Missing []string
	// Value is the value at fault, if any. For a type mismatch, Want is the type that it should have.
	Value cty.Value
	Want  cty.Type
	// Key is that of the first instance that has the problem.
	Key addrs.Key
	// Inner is the place in a template file, when Range is the call that renders it.
	Inner hcl.Range

	// aborts says that the expression has no value, so that try moves on.
	aborts bool
}

// Report adds a problem.
func (e *Evaluator) Report(p Problem) {
	if p.Severity == Silent {
		return
	}
	e.spend(1)
	p.aborts = p.aborts || p.Severity == Error
	e.Problems = append(e.Problems, p)
}

// fail reports an error and returns the value that hcl gives a failed expression.
func (e *Evaluator) fail(code Code, r hcl.Range, format string, args ...any) cty.Value {
	e.Report(Problem{Code: code, Severity: Error, Range: r, Message: fmt.Sprintf(format, args...)})
	return value.Blank(cty.DynamicPseudoType)
}

// Failed reports whether an expression has failed since there were n problems.
func (e *Evaluator) Failed(n int) bool {
	return slices.ContainsFunc(e.Problems[n:], func(p Problem) bool { return p.aborts })
}

// Soften turns the errors since there were n problems into warnings, because
// the plan meets them only when the condition holds.
func (e *Evaluator) Soften(n int, when string) {
	for i := n; i < len(e.Problems); i++ {
		p := &e.Problems[i]
		if p.aborts {
			p.aborts = false
			e.risks++
		}
		if p.Severity == Error {
			p.Severity, p.When = Warning, when
		}
	}
}

// aside evaluates something that the plan does not, for its value or its trace alone.
func (e *Evaluator) aside(evaluate func()) {
	n, risks := len(e.Problems), e.risks
	evaluate()
	e.Problems, e.risks = e.Problems[:n], risks
}

// hides reports whether a message may not quote these values.
func (e *Evaluator) hides(values ...cty.Value) bool {
	return e.secretive > 0 || value.ScanAll(values...).Secret()
}

// detail returns a library's error as a sentence. Such errors quote their operands.
func (e *Evaluator) detail(err string, operands ...cty.Value) string {
	if e.hides(operands...) {
		return "The details are hidden, because a value is sensitive."
	}
	return Sentence(err)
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

// FileError says that a file's content is not available to the editor.
type FileError struct {
	Reason value.Reason
	Path   string
}

func (f *FileError) Error() string { return f.Path + " " + f.Reason.Clause() }

// Mismatch reports that a value can't be converted to the type that subject needs.
func (e *Evaluator) Mismatch(r hcl.Range, v cty.Value, want cty.Type, subject string, err error) {
	if errors.Is(err, funcs.ErrLimit) {
		panic(overLimit(err.Error()))
	}
	message := fmt.Sprintf("%s must be %s. %s", subject, value.Clip(value.TypeName(want), maxText), e.detail(err.Error(), v))
	if want.IsPrimitiveType() && !v.Type().IsPrimitiveType() {
		message = fmt.Sprintf("%s must be a %s, and this is %s.", subject, value.Noun(want), value.WithArticle(value.Noun(v.Type())))
	}
	if e.secretive > 0 {
		v = v.Mark(value.Sensitive)
	}
	e.Report(Problem{Code: TypeMismatch, Severity: Error, Range: r, Value: v, Want: want, Message: message})
}
