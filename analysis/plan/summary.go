package plan

import (
	"fmt"
	"path/filepath"
	"strconv"

	"hcl-ls/analysis/advice"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/value"
)

// maxFailures is the number of errors, and of warnings, that the summary lists. maxNames is that of the variables.
const (
	maxFailures = 5
	maxNames    = 6
)

// summary writes what is planned with which inputs, whether that fails, and how much there is.
func (w *documentWriter) summary() {
	id := w.environment.ID
	w.comment(0, "Predicted plan of "+id.Spelt(w.snapshot.Spell(id.Dir)))
	w.write("#\n")
	w.inputs()
	w.write("#\n")
	w.verdict()
	w.write("#\n")
	w.counts()
	for _, clause := range w.plan.assumptions() {
		w.comment(0, "Some values assume "+clause+".")
	}
	w.write("\n")
}

// nameOf returns the path of a file from the root's directory.
func (w *documentWriter) nameOf(path string) string {
	if relative, err := filepath.Rel(w.environment.ID.Dir, path); err == nil {
		return filepath.ToSlash(relative)
	}
	return path
}

func (w *documentWriter) inputs() {
	e := w.environment
	files := e.VarFiles()
	if e.Root.Unit != nil {
		files = append([]*syntax.File{e.Root.Unit.File}, files...)
	}
	if len(files) == 0 {
		w.comment(0, "Inputs: no variable file")
	}
	for _, file := range files {
		w.write("# Inputs: ")
		w.link(w.nameOf(file.Path), file.Span(0, 0))
		w.write("\n")
	}
	if len(w.plan.unset) > 0 {
		w.comment(0, "No value here for: "+value.List(w.plan.unset, maxNames))
	}
	if e.Workspace != "" && e.Workspace != "default" {
		w.comment(0, "Workspace: "+strconv.Quote(e.Workspace))
	}
	switch {
	case e.StateUnreadable:
		w.comment(0, "State: can't be read")
	case e.StateFile != "":
		w.comment(0, "State: "+w.nameOf(e.StateFile))
	default:
		w.comment(0, "State: empty")
	}
}

func (w *documentWriter) verdict() {
	if len(w.Errors) > 0 {
		w.comment(0, "The plan FAILS, with "+value.Count(len(w.Errors), "error")+":")
		w.failures(w.Errors)
	}
	if len(w.Warnings) > 0 {
		w.comment(0, "The plan may fail, with "+value.Count(len(w.Warnings), "warning")+":")
		w.failures(w.Warnings)
	}
	if len(w.Errors)+len(w.Warnings) == 0 {
		w.comment(0, "Nothing was found that makes the plan fail.")
	}
	if w.plan.lacksModule {
		w.comment(0, "The unit's module is not here. If its source is remote, "+advice.Fetch+".")
	}
}

func (w *documentWriter) failures(all []Failure) {
	for _, f := range all[:min(len(all), maxFailures)] {
		line := f.At.File.Position(f.At.Start, syntax.Bytes).Line + 1
		w.write("#   ")
		w.link(fmt.Sprintf("%s:%d", w.nameOf(f.At.File.Path), line), f.At)
		w.write("\n")
		w.comment(2, f.Message)
	}
	if len(all) > maxFailures {
		w.comment(1, fmt.Sprintf("… and %d more", len(all)-maxFailures))
	}
}

func (w *documentWriter) counts() {
	p := w.plan
	resources := value.Count(p.counts.resources, "resource")
	if w.environment.State != nil {
		resources += fmt.Sprintf(" (%d new, %d replaced)", p.counts.added, p.counts.replaced)
	}
	w.comment(0, fmt.Sprintf("%s, %s, %s.", resources, value.Count(p.counts.reads, "data source"), value.Count(len(p.Outputs), "output")))
	if len(p.Unexpanded) > 0 {
		w.comment(0, "Not counted: "+value.Count(len(p.Unexpanded), "block")+" whose instances can't be seen here.")
	}
	if !w.All {
		w.comment(0, "What only the provider sets is left out.")
	}
}
