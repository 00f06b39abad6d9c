package main

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"hcl-ls/analysis"
	"hcl-ls/analysis/project"
	"hcl-ls/analysis/schema"
)

// inputs are the flags that every command takes.
type inputs struct {
	varFiles, vars, schemas, readPaths []string
	state, dialect                     string
}

func addInputs(cmd *cobra.Command) *inputs {
	in, flags := &inputs{}, cmd.Flags()
	flags.StringArrayVar(&in.varFiles, "var-file", nil, "take values of root variables from `FILE` (repeatable)")
	flags.StringArrayVar(&in.vars, "var", nil, "give a root variable a value, as `NAME=VALUE` (repeatable)")
	flags.StringArrayVar(&in.schemas, "schema", nil, "take exact schemas from `FILE`, the output of terraform providers schema -json (repeatable)")
	flags.StringVar(&in.state, "state", "", "start from the state in `FILE`, or from terraform show -json of a state or a plan")
	flags.StringVar(&in.dialect, "dialect", "", "the `NAME` of the language where the files don't tell: terraform or opentofu")
	flags.StringArrayVar(&in.readPaths, "read-path", nil, "let configurations read files under `DIR` too (repeatable)")
	return in
}

// absolute returns the absolute forms of paths that must exist.
func absolute(paths ...string) ([]string, error) {
	out := make([]string, len(paths))
	for i, path := range paths {
		var ofPath *fs.PathError
		if _, err := os.Stat(path); errors.As(err, &ofPath) {
			return nil, fmt.Errorf("%s: %w", path, ofPath.Err)
		}
		var err error
		if out[i], err = filepath.Abs(path); err != nil {
			return nil, err
		}
	}
	return out, nil
}

func (in *inputs) options() (analysis.Options, error) {
	options := analysis.Options{Dialect: in.dialect, Vars: map[string]string{}, Cache: schema.UserCache()}
	if in.dialect != "" && !slices.Contains(project.Dialects, in.dialect) {
		return options, errors.New("--dialect must be terraform or opentofu")
	}
	for _, assignment := range in.vars {
		name, text, ok := strings.Cut(assignment, "=")
		if options.Vars[name] = text; !ok {
			// The argument may be a secret that lost its name.
			return options, errors.New("--var must be NAME=VALUE")
		}
	}
	var faults [4]error
	options.VarFiles, faults[0] = absolute(in.varFiles...)
	options.SchemaFiles, faults[1] = absolute(in.schemas...)
	options.ReadPaths, faults[2] = absolute(in.readPaths...)
	if in.state != "" {
		options.StateFile, faults[3] = filepath.Abs(in.state)
	}
	return options, cmp.Or(faults[:]...)
}

// open returns a snapshot whose workspace is the git repository of each path, and the absolute paths.
func (in *inputs) open(paths []string) (*analysis.Snapshot, []string, error) {
	// A command is soon over, so it trades memory for time.
	debug.SetGCPercent(400)
	if len(paths) == 0 {
		paths = []string{"."}
	}
	options, err := in.options()
	if err == nil {
		paths, err = absolute(paths...)
	}
	if err != nil {
		return nil, nil, err
	}
	for _, path := range paths {
		if folder := analysis.Repository(dirOf(path)); !slices.Contains(options.Folders, folder) {
			options.Folders = append(options.Folders, folder)
		}
	}
	s := analysis.New(options)
	return s, paths, s.OptionFault()
}

// openModule is like open, for the one directory of a module.
func (in *inputs) openModule(args []string) (*analysis.Snapshot, string, error) {
	s, paths, err := in.open(args)
	if err != nil {
		return nil, "", err
	}
	dir := dirOf(paths[0])
	if len(s.Module(dir).Files) == 0 {
		return nil, "", fmt.Errorf("%s holds no .tf file", relative(dir))
	}
	return s, dir, nil
}

func dirOf(path string) string {
	if info, err := os.Stat(path); err == nil && !info.IsDir() {
		return filepath.Dir(path)
	}
	return path
}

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
