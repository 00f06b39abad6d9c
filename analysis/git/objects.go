package git

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"
)

var errNotCommit = errors.New("it is not a commit")

// commit is what the search for a base needs of a commit.
type commit struct {
	id, tree plumbing.Hash
	parents  []plumbing.Hash
	// time is when it was committed, in seconds.
	time int64
}

// commit returns the commit with that id, or the one that the tag with that id leads to.
func (s *store) commit(id plumbing.Hash) (*commit, error) {
	found, err := s.read(id)
	if err != nil {
		return nil, err
	}
	if found.kind != plumbing.CommitObject && found.kind != plumbing.TagObject {
		return nil, errNotCommit
	}
	c := &commit{id: id}
	header, _, _ := bytes.Cut(found.data, []byte("\n\n"))
	for line := range strings.SplitSeq(string(header), "\n") {
		key, value, _ := strings.Cut(line, " ")
		switch key {
		case "object":
			if found.kind == plumbing.TagObject {
				return s.commit(plumbing.NewHash(value))
			}
		case "tree":
			c.tree = plumbing.NewHash(value)
		case "parent":
			c.parents = append(c.parents, plumbing.NewHash(value))
		case "committer":
			c.time = signatureTime(value)
		}
	}
	return c, nil
}

// signatureTime returns the seconds in "Ada <ada@example.com> 1700000000 +0100", or 0.
func signatureTime(signature string) int64 {
	afterAddress := signature[strings.LastIndexByte(signature, '>')+1:]
	digits, _, _ := strings.Cut(strings.TrimSpace(afterAddress), " ")
	seconds, _ := strconv.ParseInt(digits, 10, 64)
	return seconds
}

// entry is a file, a link or a directory in a tree.
type entry struct {
	name string
	mode fs.FileMode
	id   plumbing.Hash
}

func (e entry) isSubmodule() bool { return e.mode == fs.ModeIrregular }

// entryNamed looks for a name in the entries of a tree.
func entryNamed(entries []entry, name string) (entry, bool) {
	i, found := slices.BinarySearchFunc(entries, name, func(e entry, name string) int { return strings.Compare(e.name, name) })
	if !found {
		return entry{}, false
	}
	return entries[i], true
}

// tree returns the entries of a tree, sorted by name.
func (s *store) tree(id plumbing.Hash) ([]entry, error) {
	found, err := s.read(id)
	if err != nil {
		return nil, err
	}
	var entries []entry
	// Each entry is "MODE NAME", a zero byte, and the bytes of an id.
	for data := found.data; len(data) > 0; {
		header, rest, _ := bytes.Cut(data, []byte{0})
		digits, name, _ := strings.Cut(string(header), " ")
		mode, err := filemode.New(digits)
		if err != nil || len(rest) < len(id) {
			return nil, fmt.Errorf("git object %s: it is not a tree", id)
		}
		data = rest[len(id):]
		if isFileName(name) {
			entries = append(entries, entry{name, fileMode(mode), plumbing.Hash(rest)})
		}
	}
	// Git sorts a directory as if its name ended in a slash.
	slices.SortFunc(entries, func(a, b entry) int { return strings.Compare(a.name, b.name) })
	return entries, nil
}

// isFileName reports whether name can be that of a file in a directory, unlike ".." or "a/b".
func isFileName(name string) bool {
	return name != "." && filepath.IsLocal(name) && filepath.Base(name) == name
}

func fileMode(mode filemode.FileMode) fs.FileMode {
	switch mode {
	case filemode.Dir:
		return fs.ModeDir | 0o555
	case filemode.Submodule:
		return fs.ModeIrregular
	case filemode.Symlink:
		return fs.ModeSymlink | 0o444
	}
	return 0o444
}
