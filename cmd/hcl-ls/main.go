// Command hcl-ls is a language server and a checker for Terraform and OpenTofu
// that evaluates HCL, and tells what a plan will know.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"hcl-ls/internal/bug"
	"hcl-ls/internal/version"
)

// errFailures ends a command that has printed errors in the user's files.
var errFailures = errors.New("the configuration has errors")

func main() { os.Exit(run(context.Background(), os.Args[1:], os.Stdout, os.Stderr)) }

// run returns the exit status: 0 for no errors, 1 for errors, 2 if the command could not run.
func run(ctx context.Context, args []string, stdout, stderr io.Writer) int {
	root := &cobra.Command{
		Use:           "hcl-ls",
		Short:         "Tells what terraform plan will know, and what will make it fail",
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	addVersionFlag(root)
	root.AddCommand(serveCommand(), checkCommand(), explainCommand(), valuesCommand(), diffCommand(), environmentsCommand(), fixCommand(), fetchCommand(), schemasCommand())
	root.SetArgs(args)
	root.SetOut(stdout)
	root.SetErr(stderr)
	bugs := bug.Count()
	err := bug.Guard("running the command", func() error { return root.ExecuteContext(ctx) })
	if bug.Count() > bugs {
		err = fmt.Errorf("the result is not complete, because of %w", bug.ErrInternal)
	}
	switch {
	case err == nil:
		return 0
	case errors.Is(err, errFailures):
		return 1
	default:
		note(stderr, err)
		return 2
	}
}

// addVersionFlag stands in for cobra's own flag, which is worded by a template. Any use of
// text/template makes the linker keep every exported method, and the binary 4 MB larger.
func addVersionFlag(root *cobra.Command) {
	wanted := root.Flags().BoolP("version", "v", false, "version for hcl-ls")
	root.RunE = func(cmd *cobra.Command, _ []string) error {
		if !*wanted {
			return cmd.Help()
		}
		_, err := fmt.Fprintln(cmd.OutOrStdout(), "hcl-ls", version.Number)
		return err
	}
}

// catchSignals makes the signals that would end the process cancel a context, until release is called.
func catchSignals(ctx context.Context) (_ context.Context, release func()) {
	return signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
}
