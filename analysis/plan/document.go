package plan

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"hcl-ls/analysis"
	"hcl-ls/analysis/advice"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/value"
	"hcl-ls/analysis/workspace"
)

// Document is a plan as an editor shows it: a summary, then the inputs, the instances by module, and the outputs.
type Document struct {
	// File has the text. The spans in Outline, and each link's From, lie in it.
	File    *syntax.File
	Outline []Section
	Links   []Link
}

// Section is an entry of the outline.
type Section struct {
	Name     string
	At       syntax.Span
	Children []Section
}

// Link leads from the document to the source.
type Link struct{ From, To syntax.Span }

// Options say what a document holds.
type Options struct {
	// All adds the attributes that only the provider sets.
	All bool
	// Errors are why the plan fails, and Warnings why it may.
	Errors, Warnings []Failure
	Advice           advice.Wording
}

// Failure is a diagnostic of the plan.
type Failure struct {
	At      syntax.Span
	Message string
}

// Describe evaluates an environment, and writes its document.
func Describe(ctx context.Context, s *analysis.Snapshot, id workspace.EnvironmentID, options Options) (*Document, error) {
	p := newPlan(nil)
	p.onlyWritten = !options.All
	if err := p.predict(ctx, s, id); err != nil {
		return nil, err
	}
	w := &documentWriter{Options: options, snapshot: s, plan: p, environment: s.Environment(id)}
	w.section("Summary", w.summary)
	w.facts("inputs", p.Inputs)
	w.instances()
	w.facts("outputs", p.Outputs)
	return w.finish(), nil
}

// documentWriter writes a document. Its spans have no file until it is finished.
type documentWriter struct {
	Options
	snapshot    *analysis.Snapshot
	plan        *Plan
	environment *workspace.Environment

	text strings.Builder
	// outline holds the sections at the depth that is being written.
	outline []Section
	links   []Link
}

func (w *documentWriter) finish() *Document {
	file := &syntax.File{Text: strings.TrimSuffix(w.text.String(), "\n")}
	for i := range w.links {
		w.links[i].From.File = file
	}
	placeIn(file, w.outline)
	return &Document{File: file, Outline: w.outline, Links: w.links}
}

func placeIn(file *syntax.File, sections []Section) {
	for i := range sections {
		sections[i].At.File = file
		placeIn(file, sections[i].Children)
	}
}

// section puts what write writes in the outline. That ends with an empty line.
func (w *documentWriter) section(name string, write func()) {
	around := w.outline
	w.outline = nil
	start := w.text.Len()
	write()
	at := syntax.Span{Start: start, End: w.text.Len() - len("\n\n")}
	w.outline = append(around, Section{Name: value.Printable(name), At: at, Children: w.outline})
}

// oneLine keeps a name or a message from ending the comment that it is in.
func oneLine(text string) string { return strings.ReplaceAll(value.Printable(text), "\n", " ") }

func (w *documentWriter) write(text string) { w.text.WriteString(text) }

// link writes a text that leads to a place, which may be zero.
func (w *documentWriter) link(text string, to syntax.Span) {
	start := w.text.Len()
	w.write(oneLine(text))
	if to.File != nil {
		w.links = append(w.links, Link{From: syntax.Span{Start: start, End: w.text.Len()}, To: to.Written()})
	}
}

// commentWidth is where the text of a comment is wrapped. The plan has half a window.
const commentWidth = 66

// comment writes a text on as many lines as it takes, each indented by that many steps.
func (w *documentWriter) comment(depth int, text string) {
	prefix := "#" + strings.Repeat("  ", depth)
	line := prefix
	for word := range strings.FieldsSeq(w.Advice.Reword(oneLine(text))) {
		if len(line)+len(word) >= commentWidth && line != prefix {
			w.write(line + "\n")
			line = prefix
		}
		line += " " + word
	}
	w.write(line + "\n")
}

// facts writes the inputs or the outputs, if there are any.
func (w *documentWriter) facts(title string, facts map[string]Fact) {
	if len(facts) > 0 {
		w.section(title, func() { w.block(title, syntax.Span{}, facts) })
	}
}

// block writes some facts under a title, which leads to source.
func (w *documentWriter) block(title string, source syntax.Span, facts map[string]Fact) {
	w.link(title, source)
	if len(facts) == 0 {
		w.write(" {}\n\n")
		return
	}
	w.write(" {\n")
	width := widthOf(facts)
	for _, name := range slices.Sorted(maps.Keys(facts)) {
		f := facts[name]
		f.Reason = w.Advice.Reword(f.Reason)
		w.write("  ")
		w.link(name, f.source)
		fmt.Fprintf(&w.text, "%*s = %s\n", width-len(name), "", f.text(title+"."+name))
	}
	w.write("}\n\n")
}

// instances writes the blocks of the root module, and then those of each module instance in a section of its own.
func (w *documentWriter) instances() {
	for _, m := range w.plan.modules {
		switch {
		case len(m.blocks) == 0:
		case m.address == "":
			w.blocksOf(m)
		default:
			w.section(m.address, func() {
				w.write("# ")
				w.link(m.address, m.call)
				w.write("\n\n")
				w.blocksOf(m)
			})
		}
	}
}

func (w *documentWriter) blocksOf(m *module) {
	for _, b := range m.blocks {
		w.section(strings.TrimPrefix(b.address, m.address+"."), func() {
			reason, isUnexpanded := w.plan.UnexpandedReasons[b.address]
			if !isUnexpanded {
				w.block(b.address, b.source, withoutEmpty(w.plan.Resources[b.address]))
				return
			}
			w.write("# ")
			w.link(b.address, b.source)
			w.write("\n")
			w.comment(1, "Its instances can't be seen here. They depend on "+reason+".")
			w.write("\n")
		})
	}
}
