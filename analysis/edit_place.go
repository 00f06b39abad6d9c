package analysis

import (
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"
	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/addrs"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/value"
)

// editIn returns the line in some text that differs from the old text. It returns false if only white space does.
// Of several, it takes the one whose change spells out the most clues. An old span may have no file.
func editIn(spans, old []syntax.Span, clues []string) (syntax.Span, bool) {
	if slices.EqualFunc(spans, old, func(a, b syntax.Span) bool { return b.File != nil && a.Text() == b.Text() }) {
		return syntax.Span{}, false
	}
	lines := linesIn(spans)
	now := squeezed(lines)
	before := squeezed(linesIn(old))
	if len(lines) == 0 || strings.Join(now, "") == strings.Join(before, "") {
		return syntax.Span{}, false
	}
	if len(lines) == 1 {
		return lines[0], true
	}
	cluesIn := func(texts ...string) int {
		text := strings.Join(texts, "\n")
		return len(slices.DeleteFunc(slices.Clone(clues), func(clue string) bool { return !strings.Contains(text, clue) }))
	}
	cluesOf := func(d lcs.Diff) int {
		return cluesIn(slices.Concat(before[d.Start:d.End], now[d.ReplStart:d.ReplEnd])...)
	}
	best := slices.MaxFunc(lcs.DiffLines(before, now), func(a, b lcs.Diff) int { return cluesOf(a) - cluesOf(b) })
	at := best.ReplStart
	for i := at; i < best.ReplEnd; i++ {
		if cluesIn(now[i]) > cluesIn(now[at]) {
			at = i
		}
	}
	return lines[min(at, len(lines)-1)], true
}

// squeezed returns the texts of some lines without their white space.
func squeezed(lines []syntax.Span) []string {
	texts := make([]string, len(lines))
	for i, line := range lines {
		texts[i] = withoutSpace(line.Text())
	}
	return texts
}

func withoutSpace(text string) string { return strings.Join(strings.Fields(text), "") }

// cluesTo returns the texts by which to find where some values are written, or the key of an instance. A value may be cty.NilVal.
func cluesTo(key addrs.Key, values ...cty.Value) []string {
	var clues []string
	if key.IsString() {
		clues = append(clues, strings.Trim(key.String(), `["]`))
	}
	for _, v := range values {
		if v != cty.NilVal && v.IsKnown() && v.Type().IsPrimitiveType() {
			clues = append(clues, withoutSpace(value.Spelling(v)))
		}
	}
	return slices.DeleteFunc(clues, func(clue string) bool { return clue == "" })
}

// linesIn returns the parts of some spans that lie on each line, without the white space around them. It leaves out blanks and comments.
func linesIn(spans []syntax.Span) []syntax.Span {
	var lines []syntax.Span
	for _, span := range spans {
		if span.File == nil {
			continue
		}
		at := span.Start
		for line := range strings.Lines(span.Text()) {
			text := strings.TrimSpace(line)
			isComment := span.File.Kind != syntax.Plain && (strings.HasPrefix(text, "# ") || strings.HasPrefix(text, "// "))
			if text != "" && !isComment {
				start := at + strings.Index(line, text)
				lines = append(lines, span.File.Span(start, start+len(text)))
			}
			at += len(line)
		}
	}
	return lines
}

// PlaceOfGone returns the line that now stands where the base has some text that is gone. It returns false if its file is gone too.
func (in *Instance) PlaceOfGone(old syntax.Span) (syntax.Span, bool) {
	file := in.session.snapshot.File(old.File.Path)
	if file == nil || file.Text == "" {
		return syntax.Span{}, false
	}
	lines := linesIn([]syntax.Span{file.Span(0, len(file.Text))})
	if len(lines) == 0 {
		return file.Span(0, 0), true
	}
	oldLines := linesIn([]syntax.Span{old.File.Span(0, len(old.File.Text))})
	first := slices.IndexFunc(oldLines, func(line syntax.Span) bool { return line.End > old.Start })
	// at is where that line would be if nothing else had changed since the last difference before it.
	at := first
	for _, d := range lcs.DiffLines(squeezed(oldLines), squeezed(lines)) {
		if d.Start <= first {
			at = d.ReplStart + min(first-d.Start, d.ReplEnd-d.ReplStart) + max(first-d.End, 0)
		}
	}
	return lines[min(max(at, 0), len(lines)-1)], true
}
