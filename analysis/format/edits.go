package format

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/aymanbagabas/go-udiff/lcs"
)

// Edit replaces the bytes from Start up to End with Text.
type Edit struct {
	Start, End int
	Text       string
}

// Edits returns the changes that turn src into formatted. They are sorted,
// don't overlap, and never split a rune or a CRLF pair.
//
// A general diff gives up after some dozens of changes and replaces the rest
// whole, which loses the editor's cursor and marks. Formatting may change every
// line but hardly ever a word, so lines are paired first and compared one by one.
func Edits(src, formatted []byte) []Edit {
	before := slices.Collect(strings.Lines(string(src)))
	after := slices.Collect(strings.Lines(string(formatted)))
	var d differ
	i, j := 0, 0
	// The formatter joins lines but splits none, so with equal counts they pair in order.
	if len(before) != len(after) {
		for _, hunk := range lcs.DiffLines(words(before), words(after)) {
			d.lines(before[i:hunk.Start], after[j:hunk.ReplStart])
			d.lines(before[hunk.Start:hunk.End], after[hunk.ReplStart:hunk.ReplEnd])
			i, j = hunk.End, hunk.ReplEnd
		}
	}
	d.lines(before[i:], after[j:])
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

// differ collects edits while it moves through the source.
type differ struct {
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
func (d *differ) text(a, b string) {
	if a == b {
		d.offset += len(a)
		return
	}
	for a != "" || b != "" {
		restA, restB := strings.TrimLeft(a, " \t"), strings.TrimLeft(b, " \t")
		next := firstUnit(restA)
		if next != firstUnit(restB) {
			d.diff(a, b)
			return
		}
		d.blanks(a[:len(a)-len(restA)], b[:len(b)-len(restB)])
		d.offset += len(next)
		a, b = restA[len(next):], restB[len(next):]
	}
}

func (d *differ) blanks(a, b string) {
	for a != "" && b != "" && a[0] == b[0] {
		a, b = a[1:], b[1:]
		d.offset++
	}
	kept := 0
	for a != "" && b != "" && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
		kept++
	}
	d.replace(a, b)
	d.offset += kept
}

func (d *differ) diff(a, b string) {
	before, after := units(a), units(b)
	end, done := d.offset+len(a), 0
	for _, hunk := range lcs.DiffLines(before, after) {
		d.offset += len(strings.Join(before[done:hunk.Start], ""))
		d.replace(strings.Join(before[hunk.Start:hunk.End], ""), strings.Join(after[hunk.ReplStart:hunk.ReplEnd], ""))
		done = hunk.End
	}
	d.offset = end
}

func (d *differ) replace(old, text string) {
	if old != text {
		d.edits = append(d.edits, Edit{d.offset, d.offset + len(old), text})
	}
	d.offset += len(old)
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
		all, s = append(all, unit), s[len(unit):]
	}
	return all
}
