package fetch

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"hcl-ls/analysis/dialect"
)

// program is the user's Terraform or OpenTofu.
type program struct {
	// path is absolute: a relative one would name a file under the directory that it runs in.
	path string
}

// findProgram returns the chosen program, or else that of a dialect. If only the other is installed, it does as well.
func findProgram(chosen string, d dialect.Dialect) (program, error) {
	names := []string{"terraform", "tofu"}
	if d == dialect.OpenTofu {
		slices.Reverse(names)
	}
	if chosen != "" {
		names = []string{chosen}
	}
	for _, name := range names {
		if path, err := exec.LookPath(name); err == nil {
			path, err = filepath.Abs(path)
			return program{path}, err
		}
	}
	return program{}, fmt.Errorf("cannot find the program %q: install it, or give its path", names[0])
}

func (p program) name() string { return filepath.Base(p.path) }

// place is where a program runs.
type place struct {
	dir string
	// env is all of its environment.
	env []string
}

// exitError is the failure of a program that ran.
type exitError struct {
	cause  error
	stderr string
}

func (e *exitError) Error() string { return e.summary() }

// stopDelay is the time that a program gets to end its own children, once it is told to stop.
const stopDelay = 2 * time.Second

// run returns the context's error if that ends first, and else an [*exitError] if the program fails.
func (p program) run(ctx context.Context, at place, stdout io.Writer, args ...string) error {
	var stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, p.path, append(args, "-no-color")...)
	cmd.Dir = at.dir
	cmd.Env = at.env
	cmd.Stdout = stdout
	cmd.Stderr = &stderr
	cmd.Cancel = func() error {
		if cmd.Process.Signal(os.Interrupt) != nil {
			return cmd.Process.Kill()
		}
		return nil
	}
	cmd.WaitDelay = stopDelay
	err := cmd.Run()
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	// A child that outlives the program, such as a shared ssh connection, may hold the pipes open.
	case err == nil || errors.Is(err, exec.ErrWaitDelay):
		return nil
	}
	return &exitError{err, stderr.String()}
}

// notInScratch are the prefixes of the variables that speak of the user's own root or repository, or that would add to the output.
// A git hook has GIT_DIR and GIT_INDEX_FILE, which would make the checkout of a module write into the repository.
var notInScratch = []string{
	"TF_DATA_DIR=", "TF_WORKSPACE=", "TF_CLI_ARGS", "TF_LOG", "TF_ENCRYPTION=", "PWD=",
	"GIT_DIR=", "GIT_WORK_TREE=", "GIT_INDEX_FILE=", "GIT_COMMON_DIR=", "GIT_OBJECT_DIRECTORY=", "GIT_PREFIX=",
}

// pathVariables may hold a path from the user's working directory.
var pathVariables = []string{"TF_CLI_CONFIG_FILE", "TF_PLUGIN_CACHE_DIR"}

// inScratch returns a scratch root as a place. extra are further variables, which the user's own outrank.
func inScratch(dir string, extra ...string) place {
	// Nobody would see git ask for a password.
	env := append([]string{"GIT_TERMINAL_PROMPT=0", "CHECKPOINT_DISABLE=1"}, extra...)
	for _, variable := range os.Environ() {
		if slices.ContainsFunc(notInScratch, func(prefix string) bool { return strings.HasPrefix(variable, prefix) }) {
			continue
		}
		if name, path, _ := strings.Cut(variable, "="); path != "" && slices.Contains(pathVariables, name) {
			absolute, _ := filepath.Abs(path)
			variable = name + "=" + absolute
		}
		env = append(env, variable)
	}
	return place{dir, append(env, "PWD="+dir)}
}
