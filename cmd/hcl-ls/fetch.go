package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"hcl-ls/analysis/fetch"
	"hcl-ls/analysis/value"
	"hcl-ls/diagnostics/report"
)

const fetchHelp = `Get the remote modules and provider schemas that the root modules under each path lack, into the user's cache.

This runs terraform or tofu in a scratch directory, with your credentials and mirrors, and then the providers that
it has downloaded. It needs no backend, and writes nothing into the repository.`

// userCache gives options their caches. Tests have their own.
var userCache = fetch.WithUserCache

func fetchCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "fetch [PATH...]", Short: "Get the remote modules and provider schemas that are missing", Long: fetchHelp}
	in := addInputs(cmd)
	var request fetch.Request
	cmd.Flags().StringVar(&request.Program, "program", "", "run `PATH` in place of terraform or tofu")
	cmd.Flags().BoolVar(&request.Refresh, "refresh", false, "also look for newer commits of refs, and newer versions within constraints")
	cmd.Flags().BoolVar(&request.NoRules, "no-rules", false, "get the providers' schemas, but do not mine their rules for values")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		out, notes := cmd.OutOrStdout(), cmd.ErrOrStderr()
		t, err := in.openTree(args, notes)
		if err != nil {
			return err
		}
		request.Roots = fetch.RootsOf(t.snapshot.Workspace, t.dirs)
		request.Started = func(name string, done, total int) {
			fmt.Fprintf(notes, "[%d/%d] %s\n", min(done+1, total), total, name)
		}
		// An interrupted run keeps what is complete, and clears up.
		ctx, release := catchSignals(cmd.Context())
		defer release()
		result, err := fetch.Run(ctx, t.snapshot.Workspace, request)
		for _, item := range result.Fetched {
			fmt.Fprintln(out, "fetched", item.Name)
		}
		for _, item := range result.Failed {
			fmt.Fprintf(notes, "failed  %s, for %s\n        %v\n", item.Name, value.Printable(report.Relative(item.NeededBy)), item.Err)
		}
		switch {
		case ctx.Err() != nil:
			return errors.New("interrupted; the next fetch goes on from here")
		case err != nil:
			return err
		}
		fmt.Fprintln(out, result.Summary())
		if len(result.Failed) > 0 {
			return errFailures
		}
		return t.unseen
	}
	return cmd
}
