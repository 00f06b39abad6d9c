package eval

import (
	"errors"
	"fmt"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/funcs"
	"hcl-ls/analysis/problem"
	"hcl-ls/analysis/value"
)

// Report adds a problem.
func (e *Evaluator) Report(p problem.Problem) {
	if p.Severity == problem.Silent {
		return
	}
	e.spend(1)
	p.Aborts = p.Aborts || p.Severity == problem.Error
	e.Problems = append(e.Problems, p)
}

// fail reports an error and returns the value that hcl gives a failed expression.
func (e *Evaluator) fail(code problem.Code, r hcl.Range, format string, args ...any) cty.Value {
	e.Report(problem.Problem{Code: code, Severity: problem.Error, Range: r, Message: fmt.Sprintf(format, args...)})
	return value.Blank(cty.DynamicPseudoType)
}

// Failed reports whether an expression has failed since there were n problems.
func (e *Evaluator) Failed(n int) bool {
	return slices.ContainsFunc(e.Problems[n:], func(p problem.Problem) bool { return p.Aborts })
}

// Soften turns the errors since there were n problems into warnings, because
// the plan meets them only when the condition holds.
func (e *Evaluator) Soften(n int, when string) {
	for i := n; i < len(e.Problems); i++ {
		p := &e.Problems[i]
		if p.Aborts {
			p.Aborts = false
			e.risks++
		}
		if p.Severity == problem.Error {
			p.Severity, p.When = problem.Warning, when
		}
	}
}

// aside evaluates something that the plan does not, for its value or its trace alone.
func (e *Evaluator) aside(evaluate func()) {
	n, risks := len(e.Problems), e.risks
	evaluate()
	e.Problems, e.risks = e.Problems[:n], risks
}

// IsEmpty reports whether x is certainly a collection with no element. It reports no problem of x.
func (e *Evaluator) IsEmpty(x hclsyntax.Expression) (empty bool) {
	e.aside(func() { empty = isEmpty(e.Value(x), true) })
	return empty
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
	return problem.Sentence(err)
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
	e.Report(problem.Problem{Code: problem.TypeMismatch, Severity: problem.Error, Range: r, Value: v, Want: want, Message: message})
}
