package report

import (
	"strings"

	"hcl-ls/analysis/problem"
	"hcl-ls/analysis/syntax"
	"hcl-ls/diagnostics"
)

// repeats are the diagnostics of one mistake in the several names or copies of a file. The first stands for all.
type repeats []diagnostics.Diagnostic

// gatherRepeats groups the diagnostics that say the same of the same place, in files for which identify gives the same key.
func gatherRepeats[K comparable](found []diagnostics.Diagnostic, identify func(*syntax.File) K) []repeats {
	type mistake struct {
		file       K
		start, end int
		code       problem.Code
		severity   problem.Severity
		gist       string
	}
	var groups []repeats
	indexes := map[mistake]int{}
	for _, d := range found {
		key := mistake{identify(d.At.File), d.At.Start, d.At.End, d.Code, d.Severity, gist(d)}
		if i, seen := indexes[key]; seen {
			groups[i] = append(groups[i], d)
		} else {
			indexes[key] = len(groups)
			groups = append(groups, repeats{d})
		}
	}
	return groups
}

// gist is what a diagnostic says is wrong, and its last cause, without the instances and environments that it holds in.
func gist(d diagnostics.Diagnostic) string {
	f := d.Finding
	if f == nil {
		return d.Message
	}
	parts := []string{f.Message, f.When}
	if len(f.Chain) > 0 {
		parts = append(parts, f.Chain[len(f.Chain)-1].Subject)
	}
	return strings.Join(parts, "\n")
}
