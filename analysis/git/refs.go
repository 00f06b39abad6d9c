package git

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
)

var errNoRef = errors.New("no such reference")

// maxSymbolicRefs bounds a chain of references that name each other, which may be a circle. Git has the same bound.
const maxSymbolicRefs = 5

// defaultBranches returns the references that may be the default branch. The first that exists is.
// A remote's main comes before the local one, which may be behind it, or have commits that nobody has deployed.
func (r *repository) defaultBranches() []string {
	remotes := []string{"origin"}
	for _, remote := range r.config.Section("remote").Subsections {
		if remote.Name != "origin" {
			remotes = append(remotes, remote.Name)
		}
	}
	var names []string
	for _, remote := range remotes {
		for _, branch := range []string{"HEAD", "main", "master"} {
			names = append(names, "refs/remotes/"+remote+"/"+branch)
		}
	}
	return append(names, "refs/heads/main", "refs/heads/master")
}

// ref returns the object that a reference leads to. name is a full one: HEAD or refs/heads/main.
func (r *repository) ref(name string) (plumbing.Hash, error) {
	names, text, err := r.followRef(name)
	last := names[len(names)-1]
	if errors.Is(err, fs.ErrNotExist) {
		text, err = r.packedRef(last)
	}
	if err != nil {
		return plumbing.ZeroHash, err
	}
	// FETCH_HEAD has more after the id.
	id, _, _ := strings.Cut(text, "\t")
	if !plumbing.IsHash(id) {
		return plumbing.ZeroHash, fmt.Errorf("the reference %s is damaged", last)
	}
	return plumbing.NewHash(id), nil
}

// followRef reads the file of a reference, and of those that it names in turn. It returns
// their names, starting with name, and the text of the last one, or why that can't be read.
func (r *repository) followRef(name string) (names []string, text string, err error) {
	for range maxSymbolicRefs {
		names = append(names, name)
		if !isRefName(name) {
			return names, "", errNoRef
		}
		text, err = readText(r.refFile(name))
		target, symbolic := strings.CutPrefix(text, "ref:")
		if !symbolic {
			break
		}
		name = strings.TrimSpace(target)
	}
	return names, text, err
}

// isRefName reports whether name can be that of a reference. One such as refs/../../x would lead to some other file.
func isRefName(name string) bool { return filepath.IsLocal(name) && !strings.Contains(name, "..") }

// refFile returns the file that holds a reference unless it is packed. Each work tree has its own HEAD.
func (r *repository) refFile(name string) string {
	if strings.HasPrefix(name, "refs/") {
		return filepath.Join(r.commonDir, name)
	}
	return filepath.Join(r.gitDir, name)
}

func (r *repository) packedRef(name string) (string, error) {
	packed, err := r.packedRefs()
	if err != nil {
		return "", err
	}
	id, found := packed[name]
	if !found {
		return "", errNoRef
	}
	return id, nil
}

func (r *repository) readPackedRefs() (map[string]string, error) {
	text, err := readText(filepath.Join(r.commonDir, "packed-refs"))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	packed := map[string]string{}
	for line := range strings.Lines(text) {
		id, name, _ := strings.Cut(strings.TrimSpace(line), " ")
		if strings.HasPrefix(name, "refs/") {
			packed[name] = id
		}
	}
	return packed, nil
}
