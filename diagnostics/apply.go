package diagnostics

import (
	"context"
	"fmt"
	"maps"
	"path/filepath"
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

// Bulk is what all safe fixes come to.
type Bulk struct {
	// Rewrites has one entry for each file that changes, however many links lead to it, by path.
	Rewrites []Rewrite
	// Disputed are the files that stay as they are, because modules share them through a link and need different fixes.
	Disputed []string
}

// FixAll applies the safe fixes in the modules of some directories, until none
// is left. A fix is left out if it touches a file that has a syntax error, or
// that writable refuses. A linked file changes only if every module of the
// workspace that reads it comes to the same text.
func FixAll(ctx context.Context, s *analysis.Snapshot, dirs []string, writable func(path string) bool) (Bulk, error) {
	rewrites, err := fixInRounds(ctx, s, dirs, writable)
	groups := linkedNames(s, dirs, rewrites)
	if err != nil || len(groups) == 0 {
		return Bulk{Rewrites: rewrites}, err
	}
	// A file that had no fix so far gets none below, where its links would go unseen.
	open := map[string]bool{}
	for _, r := range rewrites {
		open[r.Before.Path] = true
	}
	// further holds each name but the one under which its file is written.
	further := map[string]bool{}
	for _, names := range groups {
		written := s.File(names[slices.IndexFunc(names, func(name string) bool { return open[name] })])
		for _, name := range names {
			open[name] = true
			further[name] = name != written.Path
			dirs = append(slices.Clip(dirs), filepath.Dir(name))
			// With a text of its own, a name no longer follows the edits of the others.
			s = s.WithText(name, written.Text)
		}
	}
	var disputed []string
	for {
		rewrites, err := fixInRounds(ctx, s, dirs, func(path string) bool { return open[path] })
		if err != nil {
			return Bulk{}, err
		}
		differing := differingNames(groups, rewrites)
		if len(differing) == 0 {
			rewrites = slices.DeleteFunc(rewrites, func(r Rewrite) bool { return further[r.Before.Path] })
			return Bulk{rewrites, slices.DeleteFunc(disputed, func(path string) bool { return !writable(path) })}, nil
		}
		for _, name := range differing {
			open[name] = false
		}
		disputed = append(disputed, differing...)
	}
}

// differingNames returns the names of the groups whose members don't all come to the same text.
func differingNames(groups [][]string, rewrites []Rewrite) []string {
	after := map[string]string{}
	for _, r := range rewrites {
		after[r.Before.Path] = r.After
	}
	var differing []string
	for _, names := range groups {
		if slices.ContainsFunc(names, func(name string) bool { return after[name] != after[names[0]] }) {
			differing = append(differing, names...)
		}
	}
	return differing
}

// fixInRounds is [FixAll] with each name taken as a file of its own.
func fixInRounds(ctx context.Context, s *analysis.Snapshot, dirs []string, writable func(path string) bool) ([]Rewrite, error) {
	rewrites := map[string]Rewrite{}
	for range maxRounds {
		found, err := Check(ctx, s, dirs, nil)
		if err != nil {
			return nil, err
		}
		x := newFixer(ctx, s)
		x.safeOnly = true
		edits, fixed := x.round(found, writable)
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
