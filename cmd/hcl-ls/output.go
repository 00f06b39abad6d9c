package main

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"hcl-ls/analysis/value"

	"github.com/spf13/cobra"
)

// addFormat adds --format, whose default is the first choice.
func addFormat(cmd *cobra.Command, choices ...string) *string {
	format := cmd.Flags().String("format", choices[0], "the form of the output: "+strings.Join(choices, ", "))
	_ = cmd.RegisterFlagCompletionFunc("format", cobra.FixedCompletions(choices, cobra.ShellCompDirectiveNoFileComp))
	cmd.PreRunE = func(*cobra.Command, []string) error {
		if !slices.Contains(choices, *format) {
			return fmt.Errorf("--format must be one of %s", strings.Join(choices, ", "))
		}
		return nil
	}
	return format
}

// note prints what is wrong on one line.
func note(out io.Writer, fault error) {
	fmt.Fprintln(out, "hcl-ls:", value.Printable(strings.Join(strings.Fields(fault.Error()), " ")))
}
