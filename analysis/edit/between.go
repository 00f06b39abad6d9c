package edit

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"hcl-ls/analysis/syntax"

	"github.com/aymanbagabas/go-udiff/lcs"
)

// Between returns small edits that turn the text of a span into another. They
// are sorted, don't overlap, and never split a rune or a CRLF pair.
//
// A general diff gives up after some dozens of changes and replaces the rest
// whole, which loses the editor's cursor and marks. Formatting may change every
// line but hardly ever a word, so lines are paired first and compared one by one.
func Between(at syntax.Span, text string) []Edit {
	if at.Text() == text {
		return nil
	}
	before := slices.Collect(strings.Lines(at.Text()))
	after := slices.Collect(strings.Lines(text))
	d := differ{file: at.File, offset: at.Start}
	// done is the last hunk, after which the lines are still to be compared.
	var done lcs.Diff
	// The formatter joins lines but splits none, so with equal counts they pair in order.
	if len(before) != len(after) {
		for _, hunk := range lcs.DiffLines(words(before), words(after)) {
			d.lines(before[done.End:hunk.Start], after[done.ReplEnd:hunk.ReplStart])
			d.lines(before[hunk.Start:hunk.End], after[hunk.ReplStart:hunk.ReplEnd])
			done = hunk
		}
	}
	d.lines(before[done.End:], after[done.ReplEnd:])
	return d.edits
}

// words reduces each line to what formatting leaves alone.
func words(lines []string) []string {
	keys := make([]string, len(lines))
	for i, line := range lines {
		keys[i] = strings.Map(func(r rune) rune {
			if unicode.IsLetter(r) || unicode.IsDigit(r) {
				return r
			}
			return -1
		}, line)
	}
	return keys
}

// A differ collects edits while it moves through the source. Each of its methods
// takes the next part of the source as before, and moves offset past that part.
type differ struct {
	file   *syntax.File
	offset int
	edits  []Edit
}

func (d *differ) lines(before, after []string) {
	if len(before) != len(after) {
		d.text(strings.Join(before, ""), strings.Join(after, ""))
		return
	}
	for i := range before {
		d.text(before[i], after[i])
	}
}

// text walks both sides in step for as long as only blanks differ.
func (d *differ) text(before, after string) {
	if before == after {
		d.offset += len(before)
		return
	}
	for before != "" || after != "" {
		oldBlanks, oldRest := cutBlanks(before)
		newBlanks, newRest := cutBlanks(after)
		next := firstUnit(oldRest)
		if next != firstUnit(newRest) {
			d.diff(before, after)
			return
		}
		d.blanks(oldBlanks, newBlanks)
		d.offset += len(next)
		before = oldRest[len(next):]
		after = newRest[len(next):]
	}
}

// cutBlanks splits text after its leading spaces and tabs.
func cutBlanks(text string) (blanks, rest string) {
	rest = strings.TrimLeft(text, " \t")
	return text[:len(text)-len(rest)], rest
}

// blanks replaces one run of blanks by another, and leaves alone what they share at either end.
func (d *differ) blanks(before, after string) {
	shorter := min(len(before), len(after))
	prefix := 0
	for prefix < shorter && before[prefix] == after[prefix] {
		prefix++
	}
	suffix := 0
	for prefix+suffix < shorter && before[len(before)-1-suffix] == after[len(after)-1-suffix] {
		suffix++
	}
	d.offset += prefix
	d.replace(before[prefix:len(before)-suffix], after[prefix:len(after)-suffix])
	d.offset += suffix
}

// diff compares texts that differ in more than blanks, such as "${x}" and x.
func (d *differ) diff(before, after string) {
	oldUnits := units(before)
	newUnits := units(after)
	end := d.offset + len(before)
	done := 0
	for _, hunk := range lcs.DiffLines(oldUnits, newUnits) {
		kept := strings.Join(oldUnits[done:hunk.Start], "")
		removed := strings.Join(oldUnits[hunk.Start:hunk.End], "")
		added := strings.Join(newUnits[hunk.ReplStart:hunk.ReplEnd], "")
		d.offset += len(kept)
		d.replace(removed, added)
		done = hunk.End
	}
	d.offset = end
}

func (d *differ) replace(before, after string) {
	if before != after {
		d.edits = append(d.edits, Replace(d.file.Span(d.offset, d.offset+len(before)), after))
	}
	d.offset += len(before)
}

// firstUnit returns what an edit must not split: a CRLF pair or a rune.
func firstUnit(s string) string {
	if strings.HasPrefix(s, "\r\n") {
		return s[:2]
	}
	_, size := utf8.DecodeRuneInString(s)
	return s[:size]
}

func units(s string) []string {
	all := make([]string, 0, len(s))
	for s != "" {
		unit := firstUnit(s)
		all = append(all, unit)
		s = s[len(unit):]
	}
	return all
}
