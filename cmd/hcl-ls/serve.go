package main

import (
	"errors"
	"os"

	"github.com/spf13/cobra"

	"hcl-ls/server"
)

func serveCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "serve", Short: "Speak the Language Server Protocol on standard input and output", Args: cobra.NoArgs}
	in := addInputs(cmd)
	cmd.Flags().Bool("stdio", true, "has no effect; some clients add it")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		options, err := in.options()
		if err != nil {
			return err
		}
		err = server.Serve(cmd.Context(), os.Stdin, os.Stdout, options)
		if errors.Is(err, server.ErrNoShutdown) {
			return errFailures
		}
		return err
	}
	return cmd
}
