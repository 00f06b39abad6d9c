package eval

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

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

// Failed reports whether an expression has failed since Problems had the length before.
func (e *Evaluator) Failed(before int) bool {
	return slices.ContainsFunc(e.Problems[before:], func(p problem.Problem) bool { return p.Aborts })
}

// Soften turns errors into warnings, because the plan meets them only under the
// condition when. It takes those since Problems had the length before.
func (e *Evaluator) Soften(before int, when string) {
	for i := before; i < len(e.Problems); i++ {
		p := &e.Problems[i]
		if p.Aborts {
			p.Aborts = false
			e.risks++
		}
		if p.Severity == problem.Error {
			p.Severity = problem.Warning
			p.When = when
		}
	}
}

// hides reports whether a message may not quote these values.
func (e *Evaluator) hides(values ...cty.Value) bool {
	return e.secretDepth > 0 || value.ScanAll(values...).Secret()
}

// detail returns a library's error as a sentence. Such errors quote their operands.
func (e *Evaluator) detail(err string, operands ...cty.Value) string {
	if e.hides(operands...) {
		return "The details are hidden, because a value is sensitive."
	}
	return problem.Sentence(err)
}

// explained returns one sentence that says what fails and, from a library's error, why:
//
//	coalesce fails: every value is null or an empty string.
func (e *Evaluator) explained(failure, err string, operands ...cty.Value) string {
	why := e.detail(err, operands...)
	if why == "" {
		return failure + "."
	}
	// A word such as JSON keeps its capital.
	if word, _, _ := strings.Cut(why, " "); word[1:] == strings.ToLower(word[1:]) && word[0] < utf8.RuneSelf {
		why = strings.ToLower(why[:1]) + why[1:]
	}
	return failure + ": " + why
}

// showKey returns a key as a message may quote it.
func (e *Evaluator) showKey(key cty.Value) string {
	if e.secretDepth > 0 {
		return value.Redacted
	}
	return value.Format(key, value.Brief)
}

// maxText is the length at which source text is cut in messages and previews.
const maxText = 60

// text returns the source of an expression, on one line.
func (e *Evaluator) text(x hclsyntax.Expression) string {
	r := x.Range()
	switch {
	case !e.mayQuote(x):
	case e.template != nil:
		source := e.template.text
		start := min(r.Start.Byte, len(source))
		end := min(r.End.Byte, len(source))
		return value.Clip(source[start:end], maxText)
	case e.Text != nil:
		return value.Clip(e.Text(r), maxText)
	}
	return "…"
}

func firstLine(err error) string {
	line, _, _ := strings.Cut(err.Error(), "\n")
	return line
}

// Mismatch reports at r that v can't be converted to the type want, which subject needs. err is that of [Convert].
func (e *Evaluator) Mismatch(r hcl.Range, v cty.Value, want cty.Type, subject string, err error) {
	if errors.Is(err, funcs.ErrLimit) {
		panic(overLimit(err.Error()))
	}
	message := e.explained(subject+" must be "+value.Clip(value.TypeName(want), maxText), err.Error(), v)
	switch {
	case !want.IsPrimitiveType():
	case v.Type() == cty.String:
		message = fmt.Sprintf("%s must be a %s, and this string does not spell one.", subject, value.Noun(want))
	default:
		message = fmt.Sprintf("%s must be a %s, and this is %s.", subject, value.Noun(want), value.WithArticle(value.Noun(v.Type())))
	}
	if e.secretDepth > 0 {
		v = v.Mark(value.Sensitive)
	}
	e.Report(problem.Problem{Code: problem.TypeMismatch, Severity: problem.Error, Range: r, Value: v, Want: want, Message: message})
}
