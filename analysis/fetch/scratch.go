package fetch

import (
	"fmt"
	"os"
	"path/filepath"
	"time"

	"hcl-ls/analysis/workspace"
)

// scratch is one run's working space. It lies beside the cache, so that a download gets there by a rename.
type scratch struct {
	// parent is shared by all runs. dir is empty until it is needed.
	parent, dir string
}

func newScratch(options workspace.Options) *scratch {
	return &scratch{parent: filepath.Join(filepath.Dir(options.Cache.Dir), ".scratch")}
}

// newDir returns an empty directory.
func (s *scratch) newDir() (string, error) {
	if s.dir == "" {
		s.removeAbandoned()
		dir, err := makeTemp(s.parent)
		if err != nil {
			return "", err
		}
		s.dir = dir
	}
	return makeTemp(s.dir)
}

func makeTemp(parent string) (string, error) {
	if err := os.MkdirAll(parent, 0o700); err != nil {
		return "", fmt.Errorf("cannot write to the cache: %w", err)
	}
	return os.MkdirTemp(parent, "")
}

// newRoot returns a root module with some text.
func (s *scratch) newRoot(text []byte) (string, error) {
	dir, err := s.newDir()
	if err != nil {
		return "", err
	}
	return dir, os.WriteFile(filepath.Join(dir, "main.tf"), text, 0o600)
}

// abandonedAfter is far longer than a live run leaves its directory untouched.
const abandonedAfter = 24 * time.Hour

// removeAbandoned clears up after runs that were killed.
func (s *scratch) removeAbandoned() {
	entries, _ := os.ReadDir(s.parent)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > abandonedAfter {
			_ = os.RemoveAll(filepath.Join(s.parent, entry.Name()))
		}
	}
}

func (s *scratch) remove() {
	if s.dir != "" {
		_ = os.RemoveAll(s.dir)
	}
}
