package main

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"hcl-ls/analysis/value"

	"github.com/spf13/cobra"
)

// relative returns a path from the working directory, with forward slashes.
func relative(path string) string {
	if cwd, err := os.Getwd(); err == nil {
		if short, err := filepath.Rel(cwd, path); err == nil {
			path = short
		}
	}
	return filepath.ToSlash(path)
}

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

func writeJSON(out io.Writer, v any) error {
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(v)
}

// note prints what is wrong on one line.
func note(out io.Writer, fault error) {
	fmt.Fprintln(out, "hcl-ls:", value.Printable(strings.Join(strings.Fields(fault.Error()), " ")))
}
