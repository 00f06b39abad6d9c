package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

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
		card, failures, err := hover.Explain(cmd.Context(), s, dir, args[0])
		if err != nil {
			return err
		}
		var lines []string
		if card != nil {
			lines = append(lines, card.Render(hover.Format{Whole: true, Place: placeInText}))
		}
		for _, p := range failures {
			lines = append(lines, fmt.Sprintf("error: %s [%s]", value.Printable(p.Message), p.Code))
		}
		_, err = fmt.Fprintln(cmd.OutOrStdout(), strings.Join(lines, "\n\n"))
		if err == nil && len(failures) > 0 {
			return errFailures
		}
		return err
	}
	return cmd
}

func placeInText(at syntax.Span) (text, link string) { return report.Line(at), "" }
