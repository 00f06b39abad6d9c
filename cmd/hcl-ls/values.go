package main

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"hcl-ls/analysis/plan"
	"hcl-ls/analysis/value"
)

func valuesCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "values [DIR]", Short: "Print the predicted plan of a root module", Args: cobra.MaximumNArgs(1)}
	in, format := addInputs(cmd), addFormat(cmd, "text", "json")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		s, dir, err := in.openModule(args)
		if err != nil {
			return err
		}
		for name := range s.Options().Vars {
			if m := s.Module(dir); m.Variable(name) == nil && !m.Incomplete {
				return fmt.Errorf("--var: the module has no variable %s", name)
			}
		}
		for _, fault := range s.Root(dir).Faults {
			fmt.Fprintln(cmd.ErrOrStderr(), "hcl-ls:", value.Printable(fault.Error()))
		}
		predicted, err := plan.Predict(cmd.Context(), s, dir)
		if err != nil {
			return err
		}
		if *format == "json" {
			return writeJSON(cmd.OutOrStdout(), predicted)
		}
		_, err = io.WriteString(cmd.OutOrStdout(), predicted.String())
		return err
	}
	return cmd
}
