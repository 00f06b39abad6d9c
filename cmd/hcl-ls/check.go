package main

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"hcl-ls/analysis/change"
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
		Long: "Report what would make a plan fail, for everything under each path.\n\n" +
			"The exit status is 1 if there is an error, or with --fail-on warning a warning.\n" +
			"It is 2 if the check could not run, and otherwise 0.",
	}
	in := addInputs(cmd)
	format := addFormat(cmd, "text", "json", "sarif")
	failOn := addFailOn(cmd)
	var text report.TextOptions
	cmd.Flags().BoolVar(&text.Hints, "hints", false, "list the hints, which text otherwise only counts")
	onlyNew := cmd.Flags().Bool("only-new", false, "leave out the findings that the base has too")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		t, err := in.openTree(args, cmd.ErrOrStderr())
		if err != nil {
			return err
		}
		ctx, done := showProgress(cmd.Context(), cmd.ErrOrStderr())
		found, err := t.check(ctx, failOn)
		done()
		if err == nil && *onlyNew {
			found, err = t.onlyNew(cmd.Context(), failOn, found, cmd.ErrOrStderr())
		}
		// After an internal error the rest is still worth printing, and the exit status says what happened.
		if err != nil && !errors.Is(err, bug.ErrInternal) {
			return err
		}
		switch out := cmd.OutOrStdout(); *format {
		case "json":
			err = report.JSON(cmd.Context(), out, t.snapshot, found)
		case "sarif":
			err = report.SARIF(out, t.snapshot, found)
		default:
			err = report.Text(out, t.snapshot, found, text)
		}
		if err := cmp.Or(err, t.unseen); err != nil {
			return err
		}
		if slices.ContainsFunc(found, failOn.isMetBy) {
			return errFailures
		}
		return nil
	}
	return cmd
}

// threshold is the value of --fail-on: the least severity that gives exit status 1.
type threshold struct{ problem.Severity }

func addFailOn(cmd *cobra.Command) *threshold {
	t := &threshold{problem.Error}
	cmd.Flags().Var(t, "fail-on", "the least severity that gives exit status 1: error, warning")
	_ = cmd.RegisterFlagCompletionFunc("fail-on", cobra.FixedCompletions([]string{"error", "warning"}, cobra.ShellCompDirectiveNoFileComp))
	return t
}

func (t *threshold) Type() string { return "severity" }

func (t *threshold) Set(name string) error {
	for _, severity := range []problem.Severity{problem.Error, problem.Warning} {
		if name == severity.String() {
			t.Severity = severity
			return nil
		}
	}
	return errors.New("it must be error or warning")
}

func (t *threshold) isMetBy(d diagnostics.Diagnostic) bool { return d.Severity >= t.Severity }

// check returns the diagnostics under the paths, and the failures in the modules that these call.
func (t *tree) check(ctx context.Context, failOn *threshold) ([]diagnostics.Diagnostic, error) {
	reached := make([][]string, len(t.dirs))
	// A module that this fails on is met again by the check.
	_ = parallel.Each(t.dirs, func(i int, dir string) error {
		reached[i] = t.snapshot.Reach(dir)
		return nil
	})
	found, err := diagnostics.Check(ctx, t.snapshot, t.dirs, slices.Concat(reached...))
	plans, changeErr := change.PredictAll(ctx, t.snapshot, t.snapshot.EnvironmentsPlanning(t.dirs))
	err = cmp.Or(err, changeErr)
	found = append(found, diagnostics.Destructions(t.snapshot, plans)...)
	diagnostics.Sort(found)
	// A path that names one file leaves out the diagnostics of its neighbours, unless they fail the check or say what was not checked.
	return slices.DeleteFunc(found, func(d diagnostics.Diagnostic) bool {
		file := d.At.File
		_, isNeighbour := slices.BinarySearch(t.dirs, file.Dir())
		isNamed := slices.ContainsFunc(t.paths, func(path string) bool { return vfs.Within(path, file.Path) })
		matters := failOn.isMetBy(d) || d.Code.LeavesUnchecked() || d.Code == problem.Settings
		return isNeighbour && !isNamed && !matters
	}), err
}
