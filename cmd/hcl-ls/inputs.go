package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"hcl-ls/analysis"
	"hcl-ls/analysis/config"
	"hcl-ls/analysis/project"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/vfs"
	"hcl-ls/analysis/workspace"
)

// inputs are the flags that every command takes.
type inputs struct {
	varFiles, schemas, readPaths []string
	// vars are in the order of the flags.
	vars                         []varFlag
	state, dialect               string
	environment, workspace, base string
}

// varFlag is one --var.
type varFlag struct {
	assignment string
	// filesBefore counts the --var-file flags that came before it.
	filesBefore int
}

func addInputs(cmd *cobra.Command) *inputs {
	in := &inputs{}
	flags := cmd.Flags()
	flags.StringArrayVar(&in.varFiles, "var-file", nil, "take values of root variables from `FILE` (repeatable)")
	flags.Func("var", "give a root variable a value, as `NAME=VALUE` (repeatable; of --var and --var-file, the last wins)", func(text string) error {
		in.vars = append(in.vars, varFlag{text, len(in.varFiles)})
		return nil
	})
	flags.StringArrayVar(&in.schemas, "schema", nil, "take exact schemas from `FILE`, the output of terraform providers schema -json (repeatable)")
	flags.StringVar(&in.state, "state", "", "start from the state in `FILE`, or from terraform show -json of a state or a plan")
	flags.StringVar(&in.environment, "env", "", "use only the environment `NAME`; hcl-ls environments lists them")
	flags.StringVar(&in.workspace, "workspace", "", "set terraform.workspace to `NAME`")
	flags.StringVar(&in.base, "base", "", "take the git revision `REV` to be deployed (default: the merge base with the default branch)")
	flags.StringVar(&in.dialect, "dialect", "", "the `NAME` of the language where the files don't tell: terraform or opentofu")
	flags.StringArrayVar(&in.readPaths, "read-path", nil, "let configurations read files under `DIR` too (repeatable)")
	return in
}

func (in *inputs) options() (workspace.Options, error) {
	options := userCache(workspace.Options{
		Dialect:           in.dialect,
		Vars:              map[string]workspace.Var{},
		Pins:              workspace.Pins{Environment: in.environment},
		Workspace:         in.workspace,
		Base:              in.base,
		SelectedWorkspace: os.Getenv("TF_WORKSPACE"),
		DataDir:           os.Getenv("TF_DATA_DIR"),
	})
	if in.dialect != "" && !slices.Contains(project.Dialects, in.dialect) {
		return options, errors.New("--dialect must be terraform or opentofu")
	}
	for _, given := range in.vars {
		name, text, ok := strings.Cut(given.assignment, "=")
		if !ok {
			// The argument may be a secret that lost its name.
			return options, errors.New("--var must be NAME=VALUE")
		}
		options.Vars[name] = workspace.Var{Text: text, FilesAfter: len(in.varFiles) - given.filesBefore}
	}

	named := &namedFiles{piped: map[string][]byte{}}
	options.VarFiles = named.addAll(in.varFiles)
	options.SchemaFiles = named.addAll(in.schemas)
	options.ReadPaths = named.addAll(in.readPaths)
	if in.state != "" {
		options.StateFile = named.add(in.state)
	}
	if len(named.piped) > 0 {
		options.FS = vfs.Overlay{Base: vfs.Disk, Files: named.piped}
	}
	return options, named.err
}

// namedFiles collects the files that flags name.
type namedFiles struct {
	// piped holds the content of those that can be read only once, as in --state <(terraform state pull).
	piped map[string][]byte
	// err is the first failure.
	err error
}

func (n *namedFiles) addAll(paths []string) []string {
	var all []string
	for _, path := range paths {
		all = append(all, n.add(path))
	}
	return all
}

// add returns the absolute form of a path.
func (n *namedFiles) add(path string) string {
	absolute, info, err := existing(path)
	isPipe := err == nil && info.Mode()&(fs.ModeNamedPipe|fs.ModeSocket) != 0
	if isPipe && n.piped[absolute] == nil {
		n.piped[absolute], err = readPipe(absolute)
	}
	n.err = cmp.Or(n.err, err)
	return absolute
}

func readPipe(path string) ([]byte, error) {
	pipe, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer pipe.Close()
	// One byte over the limit is enough to have it refused.
	content, err := io.ReadAll(io.LimitReader(pipe, vfs.MaxDocument+1))
	if err == nil && len(content) == 0 {
		// An empty file is a valid state, but here it means that the other command failed.
		err = fmt.Errorf("%s: nothing came through the pipe", path)
	}
	return content, err
}

// existing returns the absolute form of a path that must exist, and what is there.
func existing(path string) (string, fs.FileInfo, error) {
	info, err := os.Stat(path)
	if ofPath, ok := errors.AsType[*fs.PathError](err); ok {
		return "", nil, fmt.Errorf("%s: %w", path, ofPath.Err)
	}
	absolute, err := filepath.Abs(path)
	return absolute, info, err
}

// checkChoices refuses a flag that fits none of some environments.
func checkChoices(s *analysis.Snapshot, environments []workspace.EnvironmentID) error {
	name := s.Options().Pins.Environment
	if name == "" || slices.ContainsFunc(environments, func(id workspace.EnvironmentID) bool { return id.Name == name }) {
		return checkVars(s, environments)
	}
	if names := namesOf(environments); len(names) > 0 {
		return fmt.Errorf("--env: there is no environment %s, only %s", name, strings.Join(names, ", "))
	}
	return fmt.Errorf("--env: there is no environment %s; declare it in %s", name, project.FileName)
}

// namesOf returns the different names that some environments have, in order.
func namesOf(environments []workspace.EnvironmentID) []string {
	var names []string
	for _, id := range environments {
		if id.Name != "" {
			names = append(names, id.Name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// checkVars refuses a --var that none of some environments has a variable for, as Terraform does.
func checkVars(s *analysis.Snapshot, environments []workspace.EnvironmentID) error {
	for _, name := range slices.Sorted(maps.Keys(s.Options().Vars)) {
		var declared []string
		mayBeDeclared := false
		for _, id := range environments {
			root := s.RootOf(id).Top()
			declared = append(declared, root.Names(config.Variable)...)
			mayBeDeclared = mayBeDeclared || root.Incomplete || root.Variable(name) != nil
		}
		if mayBeDeclared {
			continue
		}
		if guess := syntax.NearMiss(name, declared); guess != "" {
			return fmt.Errorf("--var: no root module has a variable %s; did you mean %s?", name, guess)
		}
		return fmt.Errorf("--var: no root module has a variable %s", name)
	}
	return nil
}
