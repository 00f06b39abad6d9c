package git

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/go-git/go-git/v5/plumbing/format/config"

	"hcl-ls/analysis/vfs"
)

// repository is where the parts of one work tree's repository lie.
type repository struct {
	// top is the top of the work tree, without links.
	top string
	// spelledTop is top as the caller's path spells it, which may be through links.
	spelledTop string
	// gitDir holds HEAD. commonDir holds the branches and objects. They differ after `git worktree add`.
	gitDir, commonDir string

	config *config.Config
	// packedRefs gives the text of the object id for each name in the file packed-refs.
	packedRefs func() (map[string]string, error)
}

// findRepository returns the innermost repository that holds dir, which need not exist.
func findRepository(dir string) (*repository, error) {
	for _, top := range ancestors(withoutLinks(dir)) {
		gitDir, err := gitDirOf(top)
		if err != nil {
			return nil, err
		}
		if gitDir != "" {
			return newRepository(top, spelling(top, dir), gitDir), nil
		}
	}
	return nil, fmt.Errorf("%s is not in a git repository", dir)
}

func newRepository(top, spelledTop, gitDir string) *repository {
	r := &repository{top: top, spelledTop: spelledTop, gitDir: gitDir, commonDir: gitDir, config: config.New()}
	if common, err := readText(filepath.Join(gitDir, "commondir")); err == nil {
		r.commonDir = pathFrom(gitDir, common)
	}
	if text, err := readText(filepath.Join(r.commonDir, "config")); err == nil {
		// Git allows more than the decoder does. What comes before an error is kept, and nothing in it is required.
		_ = config.NewDecoder(strings.NewReader(text)).Decode(r.config)
	}
	r.packedRefs = sync.OnceValues(r.readPackedRefs)
	return r
}

// gitDirOf returns the git directory of the work tree whose top is dir, or "" if dir is no such top.
func gitDirOf(dir string) (string, error) {
	dotGit := filepath.Join(dir, ".git")
	if exists(filepath.Join(dotGit, "HEAD")) {
		return withoutLinks(dotGit), nil
	}
	// In a submodule or an added work tree, .git is a file: "gitdir: ../.git/modules/network".
	text, _ := readText(dotGit)
	target, isPointer := strings.CutPrefix(text, "gitdir: ")
	if !isPointer {
		return "", nil
	}
	gitDir := pathFrom(dir, target)
	if !exists(filepath.Join(gitDir, "HEAD")) {
		return "", fmt.Errorf("%s names a repository that is not there", dotGit)
	}
	return gitDir, nil
}

// checkFormat refuses the extensions that change how references and objects are stored. No other matters to a reader.
func (r *repository) checkFormat() error {
	extensions := r.config.Section("extensions")
	if format := extensions.Option("objectformat"); format != "" && format != "sha1" {
		return fmt.Errorf("the repository's object format, %s, is not supported", format)
	}
	if storage := extensions.Option("refstorage"); storage != "" && storage != "files" {
		return fmt.Errorf("the repository's reference storage, %s, is not supported", storage)
	}
	return nil
}

// objectDirs returns the repository's own directory of objects, then its alternates, and theirs.
func (r *repository) objectDirs() []string {
	dirs := []string{pathFrom(r.commonDir, "objects")}
	for i := 0; i < len(dirs); i++ {
		alternates, _ := readText(filepath.Join(dirs[i], "info", "alternates"))
		for line := range strings.Lines(alternates) {
			dir := pathFrom(dirs[i], strings.TrimSpace(line))
			if exists(dir) && !slices.Contains(dirs, dir) {
				dirs = append(dirs, dir)
			}
		}
	}
	return dirs
}

// spelling returns the ancestor of dir that leads to top, or top if dir enters the work tree further down.
func spelling(top, dir string) string {
	for _, ancestor := range slices.Backward(ancestors(dir)) {
		if withoutLinks(ancestor) == top {
			return ancestor
		}
	}
	return top
}

// ancestors returns dir, its parent, and so on up to the root.
func ancestors(dir string) []string {
	all := []string{dir}
	for dir != filepath.Dir(dir) {
		dir = filepath.Dir(dir)
		all = append(all, dir)
	}
	return all
}

// withoutLinks resolves the links in path, as far as it exists.
func withoutLinks(path string) string {
	for _, ancestor := range ancestors(path) {
		if target, err := filepath.EvalSymlinks(ancestor); err == nil {
			return filepath.Join(target, path[len(ancestor):])
		}
	}
	return path
}

// pathFrom returns where path leads, which is either absolute or relative to dir.
func pathFrom(dir, path string) string { return withoutLinks(vfs.FromDir(dir, path)) }

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// openRegular opens a regular file. Opening any other kind, such as a pipe, might never return.
// A directory counts as missing: refs/heads/fix is one if there is a branch fix/typo.
func openRegular(path string) (*os.File, error) {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrPermission):
		return nil, err
	case err != nil || info.IsDir():
		return nil, fs.ErrNotExist
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s: %w", path, vfs.ErrNotRegular)
	}
	return os.Open(path)
}

func readRegular(path string) ([]byte, error) {
	file, err := openRegular(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, vfs.MaxDocument))
}

// readText returns the content of one of git's text files, without the space around it.
func readText(path string) (string, error) {
	data, err := readRegular(path)
	return strings.TrimSpace(string(data)), err
}
