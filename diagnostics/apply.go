package diagnostics

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"hcl-ls/analysis"
	"hcl-ls/analysis/edit"
	"hcl-ls/analysis/syntax"
)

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
		s = s.WithEdits(edit.Formatted(edits))
		for _, run := range edit.ByFile(edits) {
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
func (x *fixer) round(found []Diagnostic, writable func(path string) bool) ([]edit.Edit, map[string]int) {
	open, taken := map[string]bool{}, map[string][]bool{}
	blocked := func(at syntax.Span) bool {
		path := at.File.Path
		if taken[path] == nil {
			open[path], taken[path] = writable(path) && !at.File.Broken(), make([]bool, len(at.File.Text)+1)
		}
		return !open[path] || slices.Contains(taken[path][at.Start:max(at.End, at.Start+1)], true)
	}
	var edits []edit.Edit
	fixed := map[string]int{}
	for _, d := range found {
		if d.fixes == nil || blocked(d.At) {
			continue
		}
		fixes := x.answer(d)
		i := slices.IndexFunc(fixes, func(fix Fix) bool { return fix.Safe })
		if i < 0 || slices.ContainsFunc(fixes[i].Edits, func(e edit.Edit) bool { return blocked(e.At) }) {
			continue
		}
		// A fix inside another waits for the next round, since what is around it decides its parentheses.
		for _, e := range slices.Concat(fixes[i].Edits, []edit.Edit{{At: d.At}}) {
			for at := e.At.Start; at < max(e.At.End, e.At.Start+1); at++ {
				taken[e.At.File.Path][at] = true
			}
		}
		edits = append(edits, fixes[i].Edits...)
		fixed[fixes[i].Edits[0].At.File.Path]++
	}
	edit.Sort(edits)
	return edits, fixed
}
