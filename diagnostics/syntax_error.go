package diagnostics

import (
	"errors"
	"io/fs"

	"hcl-ls/analysis/problem"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/value"
	"hcl-ls/analysis/vfs"
)

// maxSyntaxErrors keeps a file that is no HCL at all from filling the list.
const maxSyntaxErrors = 100

func syntaxErrors(file *syntax.File) []Diagnostic {
	var found []Diagnostic
	for _, chunk := range file.Chunks {
		if fault := chunk.Tree().Problem; fault != nil && len(found) < maxSyntaxErrors {
			found = append(found, syntaxError(file, chunk.Offset, fault))
		}
	}
	return found
}

func syntaxError(file *syntax.File, offset int, fault *syntax.Problem) Diagnostic {
	d := Diagnostic{Code: problem.Syntax, Severity: problem.Error, At: file.Span(offset+fault.Start, offset+fault.End), Message: problem.Sentence(value.Printable(fault.Message))}
	switch {
	case errors.Is(file.Err, fs.ErrPermission):
		d.Code = problem.Unreadable
	case file.Err != nil && !errors.Is(file.Err, vfs.ErrTooLarge):
		d.Code = problem.Unreadable
		d.Severity = problem.Warning
	case fault.Limit:
		d.Code = problem.Limit
		d.Severity = problem.Warning
	}
	// An error at a line's end would otherwise be shown on the next line too.
	if line := file.Line(file.Position(d.At.Start, syntax.Bytes).Line); d.At.End > line.End {
		d.At = file.Span(min(d.At.Start, max(line.Start, line.End-1)), line.End)
	}
	return d
}
