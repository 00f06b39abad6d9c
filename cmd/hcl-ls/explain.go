package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"hcl-ls/analysis/problem"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/value"
	"hcl-ls/diagnostics/report"
	"hcl-ls/hover"
)

func explainCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "explain EXPR [DIR | TERRAGRUNT-FILE]",
		Short:   "Say what is known of an expression in a module, and why",
		Example: "  hcl-ls explain 'length(local.subnet_ids)' modules/network\n  hcl-ls explain output.user_data",
		Args:    cobra.RangeArgs(1, 2),
	}
	in := addInputs(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		card, failures, err := explain(cmd, in, args[0], args[1:])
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

// explain evaluates an expression in the module or the Terragrunt file at the one path, if there is one.
func explain(cmd *cobra.Command, in *inputs, expression string, paths []string) (*hover.Card, []problem.Problem, error) {
	if len(paths) > 0 && syntax.KindOf(paths[0]) == syntax.Generic {
		s, paths, err := in.open(paths)
		if err != nil {
			return nil, nil, err
		}
		if file := s.File(paths[0]); file != nil && s.IsTerragrunt(file) {
			return hover.ExplainInUnit(cmd.Context(), s, file, expression)
		}
	}
	s, dir, err := in.openModule(paths, cmd.ErrOrStderr())
	if err != nil {
		return nil, nil, err
	}
	if err := checkChoices(s, s.Environments(dir)); err != nil {
		return nil, nil, err
	}
	return hover.Explain(cmd.Context(), s, dir, expression)
}

func placeInText(at syntax.Span) (text, link string) { return report.Line(at), "" }
