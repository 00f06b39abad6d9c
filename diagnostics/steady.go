package diagnostics

import (
	"slices"

	"hcl-ls/analysis/config"
	"hcl-ls/analysis/syntax"
)

// steadied returns the drafted diagnostics of a file in the module m, with what only the full check has found
// in the same declarations before the edit. Without that, an error or a part of its text would go with each key, and come back after a pause.
// instances is the most that the draft has evaluated. With none, it can judge nothing that a plan has found.
func steadied(drafted, outdated []Diagnostic, m *config.Module, file *syntax.File, instances int) []Diagnostic {
	for _, old := range outdated {
		isBeyondDraft := old.Finding.IsOfWhole() || instances == 0 && old.Finding.Environment != nil
		if old.findings < 2 && !isBeyondDraft {
			continue
		}
		at := Followed(old.At, file)
		i := slices.IndexFunc(drafted, func(d Diagnostic) bool { return d.Code == old.Code && d.At.Overlaps(at) })
		if i >= 0 {
			drafted[i].keepReach(old)
		} else if n := m.NodeAt(file.Path, at.Start); isBeyondDraft && n != nil && n.Title() == old.Node.Title() {
			old.At = at
			old.Node = n
			drafted = append(drafted, old)
		}
	}
	return drafted
}

// keepReach gives d the message of an earlier diagnostic that says the same of more instances.
func (d *Diagnostic) keepReach(old Diagnostic) {
	if d.gist == old.gist && d.Severity == old.Severity && d.findings < old.findings {
		d.Message = old.Message
		d.Environments = old.Environments
		d.Assumes = old.Assumes
		d.findings = old.findings
	}
}

// Followed returns where a span is in a later version of its file. An end that lies in the edited text goes to that end of the edit.
func Followed(at syntax.Span, file *syntax.File) syntax.Span {
	old := at.File.Text
	shorter := min(len(old), len(file.Text))
	prefix := 0
	for prefix < shorter && old[prefix] == file.Text[prefix] {
		prefix++
	}
	suffix := 0
	for suffix < shorter-prefix && old[len(old)-1-suffix] == file.Text[len(file.Text)-1-suffix] {
		suffix++
	}
	follow := func(offset, ifEdited int) int {
		switch {
		case offset >= len(old)-suffix:
			return offset + len(file.Text) - len(old)
		case offset <= prefix:
			return offset
		}
		return ifEdited
	}
	return file.Span(follow(at.Start, prefix), follow(at.End, len(file.Text)-suffix))
}
