package main

import (
	"context"
	"encoding/json"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"hcl-ls/analysis"
	"hcl-ls/analysis/eval"
	"hcl-ls/diagnostics"
)

func checkCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "check [PATH...]",
		Short: "Report what would make a plan fail, for everything under each path",
		Long:  "Report what would make a plan fail, for everything under each path.\n\nThe exit status is 0 with no errors, 1 with errors, and 2 if the check could not run.",
	}
	in, format := addInputs(cmd), addFormat(cmd, "text", "json", "sarif")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		s, paths, err := in.open(args)
		if err != nil {
			return err
		}
		ctx, done := showProgress(cmd.Context(), cmd.ErrOrStderr())
		found, err := checkPaths(ctx, s, paths)
		done()
		if err != nil {
			return err
		}
		switch out := cmd.OutOrStdout(); *format {
		case "json":
			err = writeJSON(out, jsonReport(cmd.Context(), s, found))
		case "sarif":
			err = writeJSON(out, sarifReport(found))
		default:
			err = writeText(out, s, found)
		}
		if err == nil && slices.ContainsFunc(found, func(d diagnostics.Diagnostic) bool { return d.Severity == eval.Error }) {
			return errFailures
		}
		return err
	}
	return cmd
}

// checkPaths returns the diagnostics under some paths, and the failures in the modules that these call.
func checkPaths(ctx context.Context, s *analysis.Snapshot, paths []string) ([]diagnostics.Diagnostic, error) {
	focus := focusOf(s, paths)
	reached := make([][]string, len(focus))
	_ = analysis.Each(focus, func(i int, dir string) error {
		reached[i] = s.Reach(dir)
		return nil
	})
	found, err := diagnostics.Check(ctx, s, focus, slices.Concat(reached...))
	return slices.DeleteFunc(found, func(d diagnostics.Diagnostic) bool {
		// A path that names one file leaves out the lesser diagnostics of its neighbours.
		file := d.At.File
		_, focused := slices.BinarySearch(focus, file.Dir())
		return d.Severity < eval.Error && focused && !slices.ContainsFunc(paths, func(path string) bool { return analysis.Within(path, file.Path) })
	}), err
}

func writeJSON(out io.Writer, v any) error {
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(v)
}
