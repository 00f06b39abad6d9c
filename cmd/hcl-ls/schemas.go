package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"hcl-ls/analysis/fetch"
	"hcl-ls/analysis/value"
)

func schemasCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "schemas [DIR]",
		Short: "Load the schemas of a root module's installed providers",
		Long:  "Load the schemas of a root module's installed providers into the cache.\n\nThis runs terraform or tofu, and with it the provider binaries in the root's .terraform directory.\nIt downloads nothing. For a root that is not initialised, use hcl-ls fetch.",
		Args:  cobra.MaximumNArgs(1),
	}
	in := addInputs(cmd)
	program := cmd.Flags().String("program", "", "run `PATH` in place of terraform or tofu")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		s, dir, err := in.openModule(args, cmd.ErrOrStderr())
		if err != nil {
			return err
		}
		// An interrupted run clears up.
		ctx, release := catchSignals(cmd.Context())
		defer release()
		providers, err := fetch.LoadSchemas(ctx, s.Workspace, dir, *program)
		for _, provider := range providers {
			fmt.Fprintln(cmd.OutOrStdout(), value.Printable(provider))
		}
		return err
	}
	return cmd
}
