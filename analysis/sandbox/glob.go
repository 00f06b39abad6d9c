package sandbox

import (
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"hcl-ls/analysis/eval"
	"hcl-ls/analysis/value"
)

// maxGlobDirs bounds the directories that one fileset walks.
const maxGlobDirs = 10_000

// MaxAlternatives bounds the patterns that the braces in one stand for. Each is tried in turn, and {a,b}{a,b}… doubles them.
const MaxAlternatives = 10_000

// HasTooManyAlternatives reports whether a pattern may be over [MaxAlternatives].
func HasTooManyAlternatives(pattern string) bool {
	count := 1
	for group := range strings.SplitSeq(pattern, "{") {
		count = min(count*(1+strings.Count(group, ",")), MaxAlternatives+1)
	}
	return count > MaxAlternatives
}

// Glob lists the regular files under dir that match a pattern, as slash paths from dir.
func (b Sandbox) Glob(dir, pattern string) ([]string, error) {
	if !doublestar.ValidatePattern(pattern) {
		return nil, doublestar.ErrBadPattern
	}
	if HasTooManyAlternatives(pattern) {
		return nil, &eval.FileError{Reason: value.Limit, Path: dir, Limit: fmt.Sprintf("%d alternatives in a pattern", MaxAlternatives)}
	}
	base, rest := doublestar.SplitPattern(filepath.ToSlash(filepath.Clean(pattern)))
	top, err := b.locate(filepath.Join(dir, base))
	if err != nil {
		return nil, err
	}
	t := &tree{sandbox: b, top: top}
	matches, err := doublestar.Glob(t, rest, doublestar.WithFilesOnly(), doublestar.WithFailOnIOErrors())
	if t.stop != 0 {
		return nil, &eval.FileError{Reason: t.stop, Path: dir, Limit: fmt.Sprintf("%d directories", maxGlobDirs)}
	}
	for i, match := range matches {
		matches[i] = filepath.ToSlash(filepath.Join(base, match))
	}
	return matches, err
}

// tree is an fs.FS that lets a glob list only the directories that may be read.
type tree struct {
	sandbox Sandbox
	top     string
	listed  int
	// stop says why the walk was ended, if it was.
	stop value.Reason
}

// Open is never called, since a glob needs only Stat and ReadDir.
func (*tree) Open(string) (fs.File, error) { return nil, fs.ErrInvalid }

func (t *tree) Stat(name string) (fs.FileInfo, error) {
	return t.sandbox.Files.Stat(filepath.Join(t.top, name))
}

func (t *tree) ReadDir(name string) ([]fs.DirEntry, error) {
	dir := filepath.Join(t.top, name)
	t.listed++
	if _, err := t.sandbox.locate(dir); err != nil {
		t.stop = value.Outside
	} else if t.listed > maxGlobDirs {
		t.stop = value.Limit
	}
	if t.stop != 0 {
		return nil, fs.ErrInvalid
	}
	return t.sandbox.Files.Directory(dir).Entries, nil
}
