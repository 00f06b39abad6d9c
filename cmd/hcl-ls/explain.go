package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"hcl-ls/analysis/problem"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/value"
	"hcl-ls/diagnostics/report"
	"hcl-ls/hover"
)

func explainCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "explain EXPR [DIR]",
		Short:   "Say what is known of an expression in a module, and why",
		Example: "  hcl-ls explain 'length(local.subnet_ids)' modules/network\n  hcl-ls explain output.user_data",
		Args:    cobra.RangeArgs(1, 2),
	}
	in := addInputs(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		s, dir, err := in.openModule(args[1:], cmd.ErrOrStderr())
		if err != nil {
			return err
		}
		if err := checkChoices(s, s.Environments(dir)); err != nil {
			return err
		}
		card, problems, err := hover.Explain(cmd.Context(), s, dir, args[0])
		if err != nil {
			return err
		}
		for _, p := range problems {
			if p.Severity == problem.Error {
				fmt.Fprintf(cmd.OutOrStdout(), "error: %s [%s]\n", value.Printable(p.Message), p.Code)
				return errFailures
			}
		}
		_, err = fmt.Fprintln(cmd.OutOrStdout(), card.Render(hover.Format{Whole: true, Place: func(span syntax.Span) (string, string) {
			at := report.PlaceOf(span)
			return fmt.Sprintf("%s:%d", at.File, at.Line), ""
		}}))
		return err
	}
	return cmd
}
