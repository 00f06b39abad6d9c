package main

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"hcl-ls/analysis/problem"
	"hcl-ls/analysis/vfs"
	"hcl-ls/diagnostics"
	"hcl-ls/diagnostics/report"
	"hcl-ls/internal/bug"
	"hcl-ls/internal/parallel"
)

func checkCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "check [PATH...]",
		Short: "Report what would make a plan fail, for everything under each path",
		Long:  "Report what would make a plan fail, for everything under each path.\n\nThe exit status is 0 with no errors, 1 with errors, and 2 if the check could not run.",
	}
	in, format := addInputs(cmd), addFormat(cmd, "text", "json", "sarif")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		t, err := in.openTree(args, cmd.ErrOrStderr())
		if err != nil {
			return err
		}
		ctx, done := showProgress(cmd.Context(), cmd.ErrOrStderr())
		s := t.snapshot
		found, err := t.check(ctx)
		done()
		// After an internal error the rest is still worth printing, and the exit status says what happened.
		if err != nil && !errors.Is(err, bug.ErrInternal) {
			return err
		}
		switch out := cmd.OutOrStdout(); *format {
		case "json":
			err = report.JSON(cmd.Context(), out, s, found)
		case "sarif":
			err = report.SARIF(out, found)
		default:
			err = report.Text(out, s, found)
		}
		if err = cmp.Or(err, t.unseen); err == nil && slices.ContainsFunc(found, func(d diagnostics.Diagnostic) bool { return d.Severity == problem.Error }) {
			return errFailures
		}
		return err
	}
	return cmd
}

// check returns the diagnostics under the paths, and the failures in the modules that these call.
func (t *tree) check(ctx context.Context) ([]diagnostics.Diagnostic, error) {
	reached := make([][]string, len(t.dirs))
	// A module that this fails on is met again by the check.
	_ = parallel.Each(t.dirs, func(i int, dir string) error {
		reached[i] = t.snapshot.Reach(dir)
		return nil
	})
	found, err := diagnostics.Check(ctx, t.snapshot, t.dirs, slices.Concat(reached...))
	// A path that names one file leaves out the lesser diagnostics of its neighbours, unless they say what was not checked.
	return slices.DeleteFunc(found, func(d diagnostics.Diagnostic) bool {
		file := d.At.File
		_, isNeighbour := slices.BinarySearch(t.dirs, file.Dir())
		isNamed := slices.ContainsFunc(t.paths, func(path string) bool { return vfs.Within(path, file.Path) })
		matters := d.Severity == problem.Error || d.Code.LeavesUnchecked() || d.Code == problem.Settings
		return isNeighbour && !isNamed && !matters
	}), err
}
