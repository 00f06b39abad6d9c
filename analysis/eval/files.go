package eval

import (
	"path"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/funcs"
	"hcl-ls/analysis/problem"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/value"
)

// Files is what expressions may read. Its errors are [*FileError] or plain faults.
type Files interface {
	funcs.Files
	Template(path string) (*syntax.File, error)
	// MayHold reports whether a file of the workspace may lie under a directory that a configuration names.
	MayHold(dir, file string) bool
}

// FileError says that a file's content is not available to the editor.
type FileError struct {
	Reason value.Reason
	Path   string
	// Limit names the one that is passed, if that is the reason: "16 MiB".
	Limit string
}

func (f *FileError) Error() string { return f.Path + " " + f.Reason.Clause() }

// withoutFile returns the value of a call of f that could not read its file.
func (e *Evaluator) withoutFile(x *hclsyntax.FunctionCallExpr, f *funcs.Func, args []cty.Value, unavailable *FileError) cty.Value {
	name := path.Clean(unavailable.Path)
	if e.hides(args[0]) {
		name = "the file"
	}
	switch unavailable.Reason {
	case value.MissingFile:
		e.Report(problem.Problem{
			Code: problem.MissingFile, Severity: problem.Warning, Range: argumentRange(x, 0), Aborts: true, Name: name,
			Message: "The plan fails unless a build step writes " + name + " first.",
		})
	case value.Limit:
		panic(overLimit(name + " is over the limit of " + unavailable.Limit))
	}
	e.risks++
	s := value.ScanAll(args...)
	h := value.From(value.Origin{Reason: unavailable.Reason, Address: name})
	h.Label = ""
	h.Origins = h.Origins.With(s.Origins)
	if s.May != value.Whole {
		h.May |= value.Unknown
	}
	t := f.Returns()
	if f.Form == funcs.FormTemplateFile {
		// Only a template that is one interpolation gives anything else.
		t = cty.String
	}
	return s.MarkSecrets(h.New(t))
}
