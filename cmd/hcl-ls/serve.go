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
	cmd.Flags().String("clientProcessId", "", "has no effect, as the server ends with its input; some clients add it")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		options, err := in.options()
		if err != nil {
			return err
		}
		// An editor keeps the server all day, so its heap may grow only by a third between collections.
		limitGrowth(30, 48<<20)
		err = server.Serve(cmd.Context(), os.Stdin, os.Stdout, options)
		if errors.Is(err, server.ErrNoShutdown) {
			return errFailures
		}
		return err
	}
	return cmd
}
