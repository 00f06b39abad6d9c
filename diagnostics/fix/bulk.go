package fix

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"hcl-ls/analysis"
	"hcl-ls/analysis/edit"
	"hcl-ls/analysis/syntax"
	"hcl-ls/diagnostics"
	"hcl-ls/diagnostics/rules"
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

// All applies the safe fixes in the modules of some directories, until none
// is left. A fix is left out if it touches a file that has a syntax error, or
// that writable refuses. A linked file changes only if every module of the
// workspace that reads it comes to the same text.
func All(ctx context.Context, s *analysis.Snapshot, dirs []string, writable func(path string) bool) (Bulk, error) {
	rewrites, err := fixInRounds(ctx, s, dirs, writable)
	if err != nil {
		return Bulk{}, err
	}
	groups := linkedNames(s, dirs, rewrites)
	if len(groups) == 0 {
		return Bulk{Rewrites: rewrites}, nil
	}
	bulk, err := fixLinked(ctx, s, dirs, rewrites, groups)
	bulk.Disputed = slices.DeleteFunc(bulk.Disputed, func(path string) bool { return !writable(path) })
	return bulk, err
}

// fixInRounds is [All] with each name taken as a file of its own.
func fixInRounds(ctx context.Context, s *analysis.Snapshot, dirs []string, writable func(path string) bool) ([]Rewrite, error) {
	rewrites := map[string]Rewrite{}
	for range maxRounds {
		found, err := diagnostics.Check(ctx, s, dirs, nil)
		if err != nil {
			return nil, err
		}
		r := &round{writable: writable, taken: map[string][]bool{}, fixes: map[string]int{}}
		request := &rules.Request{Context: ctx, Snapshot: s, SafeOnly: true}
		for _, d := range found {
			r.add(request, d)
		}
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if len(r.edits) == 0 {
			return changed(rewrites), nil
		}
		edit.Sort(r.edits)
		s = s.WithEdits(edit.Formatted(r.edits))
		for _, inFile := range edit.ByFile(r.edits) {
			before := inFile[0].At.File
			after := s.File(before.Path)
			if after.Broken() {
				return nil, fmt.Errorf("a fix would break the syntax of %s, so nothing is changed; this is a bug in hcl-ls", before.Path)
			}
			earlier := rewrites[before.Path]
			rewrites[before.Path] = Rewrite{Before: cmp.Or(earlier.Before, before), After: after.Text, Fixes: earlier.Fixes + r.fixes[before.Path]}
		}
	}
	return nil, fmt.Errorf("fixes are still left after %d rounds, so nothing is changed", maxRounds)
}

// changed returns the rewrites that end in another text, by path.
func changed(rewrites map[string]Rewrite) []Rewrite {
	all := slices.DeleteFunc(slices.Collect(maps.Values(rewrites)), func(r Rewrite) bool { return r.After == r.Before.Text })
	slices.SortFunc(all, func(a, b Rewrite) int { return strings.Compare(a.Before.Path, b.Before.Path) })
	return all
}

// round gathers safe fixes that don't meet, so that they can be applied at once.
type round struct {
	writable func(path string) bool
	// taken marks the bytes of each file that a fix has claimed. It is nil for a file that may not change.
	taken map[string][]bool
	edits []edit.Edit
	// fixes counts the fixes by path.
	fixes map[string]int
}

// add takes the safe fix of a diagnostic, if it has one that meets no other.
func (r *round) add(q *rules.Request, d diagnostics.Diagnostic) {
	if d.Remedy.Propose == nil || r.isBlocked(d.At) {
		return
	}
	fixes := answers(q, d)
	i := slices.IndexFunc(fixes, func(fix rules.Fix) bool { return fix.Safe })
	if i < 0 {
		return
	}
	edits := fixes[i].Edits
	if slices.ContainsFunc(edits, func(e edit.Edit) bool { return r.isBlocked(e.At) }) {
		return
	}
	// A fix inside this one waits for the next round, since what is around it decides its parentheses.
	r.take(d.At)
	for _, e := range edits {
		r.take(e.At)
	}
	r.edits = append(r.edits, edits...)
	r.fixes[edits[0].At.File.Path]++
}

// marks returns the part of taken that a span covers, or nil if its file may not change. An insertion covers one byte.
func (r *round) marks(at syntax.Span) []bool {
	file := at.File
	taken, seen := r.taken[file.Path]
	if !seen && r.writable(file.Path) && !file.Broken() {
		taken = make([]bool, len(file.Text)+1)
	}
	r.taken[file.Path] = taken
	if taken == nil {
		return nil
	}
	return taken[at.Start:max(at.End, at.Start+1)]
}

func (r *round) isBlocked(at syntax.Span) bool {
	marks := r.marks(at)
	return marks == nil || slices.Contains(marks, true)
}

func (r *round) take(at syntax.Span) {
	marks := r.marks(at)
	for i := range marks {
		marks[i] = true
	}
}
