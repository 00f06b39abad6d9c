package report

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/mitchellh/go-wordwrap"

	"hcl-ls/analysis"
	"hcl-ls/analysis/digest"
	"hcl-ls/analysis/problem"
	"hcl-ls/analysis/scope"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/value"
	"hcl-ls/diagnostics"
	"hcl-ls/diagnostics/rules"
)

// lineWidth is the number of columns that text keeps to. Only a path or a name that is longer goes beyond it, since it must stay whole.
const lineWidth = 100

// maxListed is the number of places that a list names before it counts the rest.
const maxListed = 4

// TextOptions choose what [Text] lists.
type TextOptions struct {
	// Hints lists the hints, which are otherwise only counted.
	Hints bool
}

// Text prints diagnostics for people, and then their numbers. Errors come last, where a terminal or a log ends.
// A mistake in a file that is linked or copied is printed and counted once.
func Text(w io.Writer, s *analysis.Snapshot, found []diagnostics.Diagnostic, options TextOptions) error {
	p := printer{out: bufio.NewWriter(w), quoter: scope.NewQuoter(s)}
	counts := map[problem.Severity]int{}
	unlisted := map[problem.Code]int{}
	var listed []repeats
	for _, group := range gatherRepeats(found, func(file *syntax.File) digest.Hash { return file.Hash }) {
		d := group[0]
		counts[d.Severity]++
		// That something was not checked is never hidden, since silence would pass for a clean result.
		if d.Severity == problem.Hint && !options.Hints && !d.Code.LeavesUnchecked() {
			unlisted[d.Code]++
		} else {
			listed = append(listed, group)
		}
	}
	slices.SortStableFunc(listed, func(a, b repeats) int { return cmp.Compare(a[0].Severity, b[0].Severity) })
	entries := p.fold(listed)
	for i, e := range entries {
		p.entry(e)
		// Hints follow each other closely.
		if i == len(entries)-1 || entries[i+1].repeats[0].Severity != problem.Hint {
			p.line("")
		}
	}
	if len(unlisted) > 0 {
		p.paragraph("", "", "Add --hints to list "+tally(unlisted)+".")
	}
	errors := value.Count(counts[problem.Error], "error")
	warnings := value.Count(counts[problem.Warning], "warning")
	hints := value.Count(counts[problem.Hint], "hint")
	p.line(errors + ", " + warnings + ", " + hints)
	return p.out.Flush()
}

// entry is what is printed of one mistake.
type entry struct {
	repeats repeats
	// again are the further places in the same file that have the same message and causes.
	again []syntax.Span
}

// fold makes one entry of the groups that would print the same but for their line, as each use of an undeclared name does.
func (p printer) fold(groups []repeats) []entry {
	var entries []entry
	indexes := map[string]int{}
	for _, group := range groups {
		d := group[0]
		// A place that can't be quoted does not stand for one that can.
		parts := []string{string(d.Code), d.Severity.String(), d.Message, strconv.FormatBool(p.mayQuote(d.At))}
		for _, each := range group {
			parts = append(parts, each.At.File.Path)
		}
		for _, r := range d.Related {
			parts = append(parts, r.Message, lineOf(r.At))
		}
		key := strings.Join(parts, "\x00")
		if i, seen := indexes[key]; seen {
			entries[i].again = append(entries[i].again, d.At)
		} else {
			indexes[key] = len(entries)
			entries = append(entries, entry{repeats: group})
		}
	}
	return entries
}

// tally returns "3 unused, 1 deprecated", with the most frequent code first.
func tally(counts map[problem.Code]int) string {
	codes := slices.SortedFunc(maps.Keys(counts), func(a, b problem.Code) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) })
	var parts []string
	for _, code := range codes {
		parts = append(parts, fmt.Sprintf("%d %s", counts[code], code))
	}
	return strings.Join(parts, ", ")
}

// printer lays out text. An error in writing shows when out is flushed.
type printer struct {
	out    *bufio.Writer
	quoter *scope.Quoter
}

// mayQuote reports whether the line that a span starts in spells out no secret.
func (p printer) mayQuote(at syntax.Span) bool {
	return p.quoter.MayQuote(at.File, at.File.Position(at.Start, syntax.Bytes).Line)
}

func (p printer) line(text string) { fmt.Fprintln(p.out, text) }

// paragraph wraps a text. Its first line starts with lead, and the others with indent, which is as wide.
func (p printer) paragraph(lead, indent, text string) {
	wrapped := wordwrap.WrapString(text, uint(lineWidth-len(lead)))
	p.line(lead + strings.ReplaceAll(wrapped, "\n", "\n"+indent))
}

// list prints the first few places, one to a line so that each can be clicked.
func (p printer) list(indent string, places []string) {
	// A line that counts one place could as well name it.
	if len(places) > maxListed {
		rest := len(places) - (maxListed - 1)
		places = append(places[:maxListed-1:maxListed-1], fmt.Sprintf("and %d more, which --format json lists", rest))
	}
	for _, place := range places {
		p.line(indent + place)
	}
}

func (p printer) entry(e entry) {
	d := e.repeats[0]
	at := PlaceOf(d.At)
	// Terminals and editors know the form path:line:column: severity.
	head := fmt.Sprintf("%s:%d: %s:", lineOf(d.At), at.Column, d.Severity)
	code := "[" + string(d.Code) + "]"
	if whole := head + " " + d.Message + " " + code; fits(whole) {
		p.line(whole)
	} else {
		p.line(head + " " + code)
		p.paragraph("  ", "  ", d.Message)
	}
	if d.Severity != problem.Hint {
		if p.mayQuote(d.At) {
			p.excerpt(d.At, at.Line)
		}
		p.causes(d.Related)
	}
	if len(e.again) > 0 {
		p.line("  The same at " + value.Count(len(e.again), "more place") + ":")
		// Each of them needs its own edit, so none is left out.
		for _, at := range e.again {
			p.line(fmt.Sprintf("     %s:%d", lineOf(at), PlaceOf(at).Column))
		}
	}
	if others := e.repeats[1:]; len(others) > 0 {
		p.line("  The same in " + value.Count(len(others), "other file") + " with this text:")
		var places []string
		for _, other := range others {
			places = append(places, lineOf(other.At))
		}
		p.list("     ", places)
	}
}

// causes numbers the related places. Those with the same words, as when many roots call a module alike, share a number.
func (p printer) causes(related []rules.Related) {
	var messages []string
	places := map[string][]string{}
	for _, r := range related {
		if places[r.Message] == nil {
			messages = append(messages, r.Message)
		}
		if place := lineOf(r.At); !slices.Contains(places[r.Message], place) {
			places[r.Message] = append(places[r.Message], place)
		}
	}
	for i, message := range messages {
		number := fmt.Sprintf("  %d. ", i+1)
		if whole := number + message + " — " + places[message][0]; len(places[message]) == 1 && fits(whole) {
			p.line(whole)
			continue
		}
		indent := strings.Repeat(" ", len(number))
		p.paragraph(number, indent, message)
		p.list(indent, places[message])
	}
}

func fits(line string) bool { return utf8.RuneCountInString(line) <= lineWidth }

// lineOf returns [Line] in a form that is fit for a terminal.
func lineOf(at syntax.Span) string { return value.Printable(Line(at)) }
