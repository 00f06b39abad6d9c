// Package edit describes changes to the text of files, and applies them.
//
// A list of edits refers to the text as it was before any of them. Every
// function that takes a list needs it in the order that [Sort] gives, with no
// overlap.
package edit

import (
	"cmp"
	"slices"
	"strings"

	"hcl-ls/analysis/syntax"
)

// Edit replaces a span by a text.
type Edit struct {
	At   syntax.Span
	Text string
}

// Replace returns the edit that puts text in the place of a span.
func Replace(at syntax.Span, text string) Edit { return Edit{at, text} }

// Insert returns the edit that adds text at an offset.
func Insert(file *syntax.File, offset int, text string) Edit {
	return Edit{file.Span(offset, offset), text}
}

// Around replaces what outer holds before and after inner, which lies inside it.
func Around(outer, inner syntax.Span, before, after string) []Edit {
	return []Edit{
		Replace(outer.File.Span(outer.Start, inner.Start), before),
		Replace(outer.File.Span(inner.End, outer.End), after),
	}
}

// Wrap adds text before and after a span.
func Wrap(at syntax.Span, before, after string) []Edit { return Around(at, at, before, after) }

// Sort orders edits by file and place. Insertions at one offset keep their order.
func Sort(edits []Edit) {
	slices.SortStableFunc(edits, func(a, b Edit) int {
		return cmp.Or(cmp.Compare(a.At.File.Path, b.At.File.Path), a.At.Start-b.At.Start, a.At.End-b.At.End)
	})
}

// Overlap reports whether two of the sorted edits replace the same text.
func Overlap(edits []Edit) bool {
	for i := 1; i < len(edits); i++ {
		first := edits[i-1].At
		second := edits[i].At
		if first.File.Path == second.File.Path && second.Start < first.End {
			return true
		}
	}
	return false
}

// ByFile returns the edits of each file that has any.
func ByFile(edits []Edit) [][]Edit {
	return groupBy(edits, func(e Edit) string { return e.At.File.Path })
}

// groupBy cuts edits wherever their key changes.
func groupBy[K comparable](edits []Edit, key func(Edit) K) [][]Edit {
	var groups [][]Edit
	start := 0
	for i := 1; i <= len(edits); i++ {
		if i == len(edits) || key(edits[i]) != key(edits[start]) {
			groups = append(groups, edits[start:i])
			start = i
		}
	}
	return groups
}

// Apply returns the text of a span after some edits, which all lie inside it.
func Apply(in syntax.Span, edits []Edit) string {
	var out strings.Builder
	for _, e := range edits {
		out.WriteString(in.File.Text[in.Start:e.At.Start])
		out.WriteString(e.Text)
		in.Start = e.At.End
	}
	return out.String() + in.Text()
}
