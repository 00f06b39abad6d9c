package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/spf13/cobra"

	"hcl-ls/analysis"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/value"
	"hcl-ls/analysis/vfs"
	"hcl-ls/diagnostics/fix"
	"hcl-ls/diagnostics/report"
)

func fixCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "fix [PATH...]",
		Short: "Apply the fixes that can't change a plan, to everything under each path",
		Long: "Apply the fixes that can't change a plan, to everything under each path, until none is left.\n\n" +
			"A file with a syntax error is skipped. The exit status is 0 if it ran, and 2 if it could not.",
	}
	in := addInputs(cmd)
	diff := cmd.Flags().Bool("diff", false, "print the changes, and write nothing")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		t, err := in.openTree(args, cmd.ErrOrStderr())
		if err != nil {
			return err
		}
		rewrites, skipped, err := fixPaths(cmd.Context(), t.snapshot, t.paths, t.dirs)
		if err != nil {
			return err
		}
		for _, path := range slices.Sorted(maps.Keys(skipped)) {
			fmt.Fprintf(cmd.ErrOrStderr(), "%s: skipped, because %s\n", value.Printable(report.Relative(path)), skipped[path])
		}
		if *diff {
			return cmp.Or(report.Diff(cmd.OutOrStdout(), t.snapshot, rewrites), t.unseen)
		}
		return cmp.Or(writeFixes(cmd.Context(), cmd.OutOrStdout(), rewrites), t.unseen)
	}
	return cmd
}

// fixPaths returns one rewrite for each file that changes, however many links lead to it, and why others are skipped.
func fixPaths(ctx context.Context, s *analysis.Snapshot, paths, dirs []string) ([]fix.Rewrite, map[string]string, error) {
	skipped := map[string]string{}
	resolve := s.View().Resolve
	under := func(tops []string, path string) bool {
		return !s.Downloaded(path) && slices.ContainsFunc(tops, func(top string) bool { return vfs.Within(top, path) })
	}
	var resolved []string
	for _, path := range paths {
		resolved = append(resolved, resolve(path))
	}
	for _, dir := range dirs {
		for _, file := range s.Files(dir, syntax.Config) {
			switch {
			case !under(paths, file.Path):
			case !under(resolved, resolve(file.Path)):
				skipped[file.Path] = "it is a link to a file outside the given paths"
			case file.Err != nil:
				skipped[file.Path] = "it can't be read"
			case file.Broken():
				skipped[file.Path] = "it has a syntax error"
			}
		}
	}
	bulk, err := fix.All(ctx, s, dirs, func(path string) bool { return under(paths, path) && skipped[path] == "" })
	for _, path := range bulk.Disputed {
		skipped[path] = "modules share it through a link, and need different fixes"
	}
	return bulk.Rewrites, skipped, err
}

// writeFixes prints nothing until every file is written, since a closed pipe ends the process.
func writeFixes(ctx context.Context, out io.Writer, rewrites []fix.Rewrite) error {
	ctx, release := catchSignals(ctx)
	err := writeAll(ctx, rewrites, openInPlace)
	release()
	if err != nil {
		return err
	}
	total := 0
	for _, r := range rewrites {
		fmt.Fprintf(out, "%s: %d fixed\n", value.Printable(report.Relative(r.Before.Path)), r.Fixes)
		total += r.Fixes
	}
	_, err = fmt.Fprintf(out, "%d fixed, in %s\n", total, value.Count(len(rewrites), "file"))
	return err
}
