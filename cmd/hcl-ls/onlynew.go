package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	gitrepo "hcl-ls/analysis/git"
	"hcl-ls/analysis/problem"
	"hcl-ls/analysis/workspace"
	"hcl-ls/diagnostics"
	"hcl-ls/diagnostics/report"
)

// onlyNew returns those of found that a check of the base does not give. Where there is no base all are new, and stderr says so.
func (t *tree) onlyNew(ctx context.Context, failOn *threshold, found []diagnostics.Diagnostic, stderr io.Writer) ([]diagnostics.Diagnostic, error) {
	// The paths may lie in several repositories.
	var bases []*workspace.Base
	dirs := map[*workspace.Base][]string{}
	for _, dir := range t.dirs {
		base := t.snapshot.Base(dir)
		if dirs[base] == nil {
			bases = append(bases, base)
		}
		dirs[base] = append(dirs[base], dir)
	}
	old := map[string]diagnostics.Diagnostic{}
	for _, base := range bases {
		if base.Err != nil {
			note(stderr, fmt.Errorf("every finding in %s counts as new: %w", report.Relative(dirs[base][0]), base.Err))
			continue
		}
		isChosen := t.snapshot.Options().Base != ""
		// The base is then HEAD, and the check would pass whatever the branch does.
		if !isChosen && gitrepo.LacksDefaultBranch(dirs[base][0]) {
			note(stderr, errors.New("every finding counts as new, since this clone lacks the default branch; fetch that, or pass --base"))
			continue
		}
		if !isChosen && t.snapshot.BaseIsHead(dirs[base][0]) {
			note(stderr, errors.New("the base is HEAD, so only uncommitted changes count as new; to compare with another commit, pass --base"))
		}
		before := &tree{snapshot: t.snapshot.OfBase(base), paths: t.paths, dirs: dirs[base]}
		foundBefore, err := before.check(ctx, failOn)
		if err != nil {
			return nil, err
		}
		noteUnread(stderr, base)
		for i, fingerprint := range report.Fingerprints(before.snapshot, foundBefore) {
			old[fingerprint] = foundBefore[i]
		}
	}
	var fresh []diagnostics.Diagnostic
	for i, fingerprint := range report.Fingerprints(t.snapshot, found) {
		if before, wasThere := old[fingerprint]; !wasThere || isWorse(found[i], before) {
			fresh = append(fresh, found[i])
		}
	}
	return fresh, nil
}

// isWorse reports whether a finding has become graver, or now fails the plan of a further environment.
func isWorse(now, before diagnostics.Diagnostic) bool {
	isFurther := func(id workspace.EnvironmentID) bool { return !slices.Contains(before.Environments, id) }
	return now.Severity > before.Severity || now.Severity == problem.Error && slices.ContainsFunc(now.Environments, isFurther)
}
