package main

import (
	"io"

	"github.com/spf13/cobra"

	"hcl-ls/analysis/plan"
	"hcl-ls/analysis/workspace"
	"hcl-ls/diagnostics/report"
)

func valuesCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "values [DIR]", Short: "Print the predicted plan of a root module", Args: cobra.MaximumNArgs(1)}
	in, format := addInputs(cmd), addFormat(cmd, "text", "json")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		s, dir, err := in.openModule(args, cmd.ErrOrStderr())
		if err != nil {
			return err
		}
		id := s.ShownAsRoot(dir)
		if err := checkVars(s, []workspace.EnvironmentID{id}); err != nil {
			return err
		}
		for _, fault := range s.Environment(id).Faults {
			note(cmd.ErrOrStderr(), fault.Err)
		}
		predicted, err := plan.Predict(cmd.Context(), s, id)
		if err != nil {
			return err
		}
		if *format == "json" {
			return report.WriteJSON(cmd.OutOrStdout(), predicted)
		}
		_, err = io.WriteString(cmd.OutOrStdout(), predicted.String())
		return err
	}
	return cmd
}
