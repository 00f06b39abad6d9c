package main

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"hcl-ls/analysis"
	"hcl-ls/analysis/assume"
	"hcl-ls/analysis/config"
	"hcl-ls/analysis/value"
	"hcl-ls/analysis/workspace"
	"hcl-ls/diagnostics/report"
	"hcl-ls/internal/parallel"
)

func environmentsCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "environments [PATH...]", Short: "List the ways in which the root modules under each path are planned"}
	in := addInputs(cmd)
	format := addFormat(cmd, "text", "json")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		t, err := in.openTree(args, cmd.ErrOrStderr())
		if err != nil {
			return err
		}
		noteProjectFaults(cmd.ErrOrStderr(), t.snapshot, t.dirs...)
		ids := t.snapshot.EnvironmentsPlanning(t.dirs)
		listed := make([]listedEnvironment, len(ids))
		err = parallel.Each(ids, func(i int, id workspace.EnvironmentID) error {
			listed[i] = listEnvironment(t.snapshot.Environment(id))
			return nil
		})
		if err != nil {
			return err
		}
		if *format == "json" {
			return cmp.Or(report.WriteJSON(cmd.OutOrStdout(), map[string]any{"environments": listed}), t.unseen)
		}
		return cmp.Or(writeEnvironments(cmd.OutOrStdout(), listed), t.unseen)
	}
	return cmd
}

// noteProjectFaults names the project files of some directories that have a mistake, since that may be why an environment is missing.
func noteProjectFaults(notes io.Writer, s *analysis.Snapshot, dirs ...string) {
	seen := map[string]bool{}
	for _, dir := range dirs {
		file := s.Project(dir).File
		if file == nil || seen[file.Path] {
			continue
		}
		seen[file.Path] = true
		if file.Broken() || len(s.ProjectFaults(file)) > 0 {
			note(notes, fmt.Errorf("%s has a mistake, which hcl-ls check shows", report.Relative(file.Path)))
		}
	}
}

// listedEnvironment says where each input of an environment comes from. It holds no value. Paths are from the working directory.
type listedEnvironment struct {
	ID     string `json:"id"`
	Root   string `json:"root"`
	Name   string `json:"name"`
	Origin string `json:"origin"`
	// Module is that of a Terragrunt unit. It is "not here" if that has not been fetched.
	Module     string   `json:"module,omitempty"`
	DeclaredAt string   `json:"declared_at,omitempty"`
	Workspace  string   `json:"workspace,omitempty"`
	State      string   `json:"state,omitempty"`
	VarFiles   []string `json:"var_files"`
	// Inputs gives the place of the value that wins for each variable, and Missing the required variables that have none.
	Inputs  map[string]string `json:"inputs"`
	Missing []string          `json:"missing"`
	Assumes []string          `json:"assumes"`
	Faults  []string          `json:"faults,omitempty"`
}

func listEnvironment(e *workspace.Environment) listedEnvironment {
	root := report.Relative(e.ID.Dir)
	l := listedEnvironment{
		ID: e.ID.Spelt(root), Root: root, Name: e.ID.Name, Origin: e.Origin.String(), Workspace: e.Workspace,
		VarFiles: []string{}, Inputs: map[string]string{}, Missing: []string{}, Assumes: []string{},
	}
	if e.DeclaredAt.File != nil {
		l.DeclaredAt = report.Line(e.DeclaredAt)
	}
	switch {
	case !e.Root.HasModule():
		l.Module = "not here"
	case e.Root.Unit != nil:
		l.Module = report.Relative(e.Root.ModuleDir)
	}
	if e.StateFile != "" {
		l.State = report.Relative(e.StateFile)
	}
	for _, file := range e.VarFiles() {
		l.VarFiles = append(l.VarFiles, report.Relative(file.Path))
	}
	for _, variable := range e.Root.Top().All(config.Variable) {
		switch input, given := e.Inputs[variable.Name]; {
		case given && input.At.File != nil:
			l.Inputs[variable.Name] = report.Line(input.At)
		case given:
			l.Inputs[variable.Name] = "--var"
		case variable.Required() && e.OtherInputs == nil:
			l.Missing = append(l.Missing, variable.Name)
		}
	}
	for assumption, holds := range map[string]bool{
		"empty state": e.Assumes.EmptyState, "defaults": e.Assumes.Defaults, "these variable files": e.Assumes.Inputs, "this workspace": e.Assumes.Workspace,
		"the defaults of get_env": e.Assumes.EnvDefaults,
	} {
		if holds {
			l.Assumes = append(l.Assumes, assumption)
		}
	}
	slices.Sort(l.Assumes)
	l.Assumes = append(l.Assumes, assume.Clauses(e.Root.Assumes)...)
	for _, fault := range e.Faults {
		l.Faults = append(l.Faults, fault.Message)
	}
	return l
}

// maxListedValues is the number of single values that the text names for an environment. A unit may have hundreds.
const maxListedValues = 8

func writeEnvironments(w io.Writer, listed []listedEnvironment) error {
	out := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	row := func(label, text string) {
		if text != "" {
			fmt.Fprintf(out, "  %s\t%s\n", label, value.Printable(text))
		}
	}
	for _, l := range listed {
		origin := map[string]string{"implied": "with no flags", "found": "found by its files", "declared": "declared at " + l.DeclaredAt}[l.Origin]
		if l.Module != "" && l.DeclaredAt == "" {
			origin = "a Terragrunt unit"
		}
		fmt.Fprintf(out, "%s (%s)\n", value.Printable(l.ID), value.Printable(origin))
		row("module", l.Module)
		for _, path := range l.VarFiles {
			row("variables", path)
		}
		var single []string
		for _, name := range slices.Sorted(maps.Keys(l.Inputs)) {
			if place := l.Inputs[name]; !slices.ContainsFunc(l.VarFiles, func(path string) bool { return strings.HasPrefix(place, path+":") }) {
				single = append(single, name+" ("+place+")")
			}
		}
		row("values", value.List(single, maxListedValues))
		row("workspace", l.Workspace)
		row("state", l.State)
		row("no value for", strings.Join(l.Missing, ", "))
		row("assumes", strings.Join(l.Assumes, ", "))
		for _, fault := range l.Faults {
			row("fault", fault)
		}
	}
	fmt.Fprintln(out, value.Count(len(listed), "environment"))
	return out.Flush()
}
