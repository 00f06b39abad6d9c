package diagnostics

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclwrite"

	"hcl-ls/analysis"
	"hcl-ls/analysis/format"
	"hcl-ls/analysis/syntax"
)

// Apply returns the snapshot after some edits, which are in order and don't overlap.
func Apply(s *analysis.Snapshot, edits []Edit) *analysis.Snapshot {
	for _, run := range runs(edits, Edit.path) {
		file := run[0].At.File
		s = s.WithText(file.Path, splice(file.Span(0, len(file.Text)), run))
	}
	return s
}

// runs cuts edits wherever their key changes.
func runs[K comparable](edits []Edit, key func(Edit) K) [][]Edit {
	var all [][]Edit
	for start, i := 0, 1; i <= len(edits); i++ {
		if i == len(edits) || key(edits[i]) != key(edits[start]) {
			all, start = append(all, edits[start:i]), i
		}
	}
	return all
}

func (e Edit) path() string { return e.At.File.Path }

// chunk returns the chunk that an edit starts in.
func (e Edit) chunk() syntax.Span {
	if chunk, ok := e.At.File.ChunkAt(e.At.Start); ok {
		return e.At.File.Span(chunk.Offset, chunk.Offset+len(chunk.Text))
	}
	return e.At
}

// chunkOf returns the chunk of some edits that start in the same one, as far as they reach.
func chunkOf(run []Edit) syntax.Span {
	chunk := run[0].chunk()
	chunk.End = max(chunk.End, run[len(run)-1].At.End)
	return chunk
}

// splice returns the text of a span after the edits inside it.
func splice(in syntax.Span, edits []Edit) string {
	var out strings.Builder
	for _, e := range edits {
		out.WriteString(in.File.Text[in.Start:e.At.Start])
		out.WriteString(e.Text)
		in.Start = e.At.End
	}
	return out.String() + in.Text()
}

// Formatted returns edits with the same effect that also keep a formatted file formatted.
func Formatted(edits []Edit) []Edit {
	var out []Edit
	for _, inFile := range runs(edits, Edit.path) {
		out = append(out, formattedIn(inFile[0].At.File, inFile)...)
	}
	return out
}

func formattedIn(file *syntax.File, edits []Edit) []Edit {
	var out []Edit
	moved := false
	for _, run := range runs(edits, Edit.chunk) {
		chunk := chunkOf(run)
		edited := splice(chunk, run)
		if aligned := align(edited); aligned != edited {
			moved, run = true, nil
			for _, e := range format.Edits([]byte(chunk.Text()), []byte(aligned)) {
				run = append(run, Edit{file.Span(chunk.Start+e.Start, chunk.Start+e.End), e.Text})
			}
		}
		out = append(out, run...)
	}
	// Laying out the whole file is the slow part, and is seldom needed.
	if !moved || file.Broken() || align(file.Text) != file.Text {
		return edits
	}
	return out
}

func align(text string) string {
	body := strings.TrimPrefix(text, byteOrderMark)
	return text[:len(text)-len(body)] + string(hclwrite.Format([]byte(body)))
}

// Rewrite is what the safe fixes make of a file.
type Rewrite struct {
	Before *syntax.File
	After  string
	// Fixes is the number of diagnostics that were fixed in it.
	Fixes int
}

// maxRounds is far above the depth to which real fixes nest.
const maxRounds = 100

// FixAll applies the safe fixes in the modules of some directories, until none
// is left, and returns the files that change, by path. A fix is left out if it
// touches a file that has a syntax error, or that writable refuses.
func FixAll(ctx context.Context, s *analysis.Snapshot, dirs []string, writable func(path string) bool) ([]Rewrite, error) {
	rewrites := map[string]Rewrite{}
	for range maxRounds {
		found, err := Check(ctx, s, dirs, nil)
		if err != nil {
			return nil, err
		}
		edits, fixed := (&fixer{ctx, s, true}).round(found, writable)
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if len(edits) == 0 {
			all := slices.DeleteFunc(slices.Collect(maps.Values(rewrites)), func(r Rewrite) bool { return r.After == r.Before.Text })
			slices.SortFunc(all, func(a, b Rewrite) int { return strings.Compare(a.Before.Path, b.Before.Path) })
			return all, nil
		}
		s = Apply(s, Formatted(edits))
		for _, run := range runs(edits, Edit.path) {
			path := run[0].At.File.Path
			r, after := rewrites[path], s.File(path)
			if after.Broken() {
				return nil, fmt.Errorf("a fix would break the syntax of %s, so nothing is changed; this is a bug in hcl-ls", path)
			}
			if r.Before == nil {
				r.Before = run[0].At.File
			}
			rewrites[path] = Rewrite{r.Before, after.Text, r.Fixes + fixed[path]}
		}
	}
	return nil, fmt.Errorf("fixes are still left after %d rounds, so nothing is changed", maxRounds)
}

// round returns the edits of the safe fixes that don't meet, in order, and the number of those fixes by path.
func (x *fixer) round(found []Diagnostic, writable func(path string) bool) ([]Edit, map[string]int) {
	open, taken := map[string]bool{}, map[string][]bool{}
	blocked := func(at syntax.Span) bool {
		path := at.File.Path
		if taken[path] == nil {
			open[path], taken[path] = writable(path) && !at.File.Broken(), make([]bool, len(at.File.Text)+1)
		}
		return !open[path] || slices.Contains(taken[path][at.Start:max(at.End, at.Start+1)], true)
	}
	var edits []Edit
	fixed := map[string]int{}
	for _, d := range found {
		if d.fixes == nil || blocked(d.At) {
			continue
		}
		fixes := x.answer(d)
		i := slices.IndexFunc(fixes, func(fix Fix) bool { return fix.Safe })
		if i < 0 || slices.ContainsFunc(fixes[i].Edits, func(e Edit) bool { return blocked(e.At) }) {
			continue
		}
		// A fix inside another waits for the next round, since what is around it decides its parentheses.
		for _, e := range slices.Concat(fixes[i].Edits, []Edit{{At: d.At}}) {
			for at := e.At.Start; at < max(e.At.End, e.At.Start+1); at++ {
				taken[e.At.File.Path][at] = true
			}
		}
		edits = append(edits, fixes[i].Edits...)
		fixed[fixes[i].Edits[0].At.File.Path]++
	}
	sortEdits(edits)
	return edits, fixed
}
