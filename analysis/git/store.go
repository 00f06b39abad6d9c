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

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/format/objfile"

	"hcl-ls/analysis/vfs"
	"hcl-ls/internal/bug"
)

// errMissing is the error for an object that is not here. It is no [fs.ErrNotExist]: the revision does have the file.
var errMissing = errors.New("it is not in this clone, which may be shallow, partial or damaged")

// maxObject is the size of the largest object that is read.
const maxObject = vfs.MaxDocument

// object is a commit, a tree, a blob or a tag. Its data is shared, and never changed.
type object struct {
	kind plumbing.ObjectType
	data []byte
}

// store reads the objects of a repository. It is safe for concurrent use.
type store struct {
	dirs []string

	mu sync.Mutex
	// packs are those that dirs held when they were last listed.
	packs  []*pack
	recent recentObjects
}

func newStore(dirs []string) *store { return &store{dirs: dirs} }

// read returns an object, and checks that it has the content that id promises.
func (s *store) read(id plumbing.Hash) (object, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	// A file is read twice: for its size, and then for its content.
	if found, ok := s.recent.objects[objectKey{id: id}]; ok {
		return found, nil
	}
	var found object
	err := bug.Guard("reading a git object", func() (err error) {
		found, err = s.find(id)
		return err
	})
	if err == nil && plumbing.ComputeHash(found.kind, found.data) != id {
		err = errors.New("it is damaged")
	}
	if err != nil {
		return object{}, fmt.Errorf("git object %s: %w", id, err)
	}
	s.recent.add(objectKey{id: id}, found)
	return found, nil
}

// find looks for an object in the packs that are known, then in a file of its own, then in the packs that git has made since.
func (s *store) find(id plumbing.Hash) (object, error) {
	if found, err := s.findPacked(id); err == nil {
		return found, nil
	}
	found, looseErr := s.findLoose(id)
	if looseErr == nil {
		return found, nil
	}
	s.listPacks()
	found, err := s.findPacked(id)
	if errors.Is(err, errMissing) {
		return object{}, looseErr
	}
	return found, err
}

func (s *store) findPacked(id plumbing.Hash) (object, error) {
	failure := errMissing
	for _, p := range s.packs {
		found, err := p.read(id, &s.recent)
		if err == nil {
			return found, nil
		}
		if !errors.Is(err, errMissing) && !errors.Is(err, fs.ErrNotExist) {
			failure = fmt.Errorf("%s.pack: %w", p.stem, err)
		}
	}
	return object{}, failure
}

func (s *store) findLoose(id plumbing.Hash) (object, error) {
	name := id.String()
	for _, dir := range s.dirs {
		found, err := readLoose(filepath.Join(dir, name[:2], name[2:]))
		if !errors.Is(err, fs.ErrNotExist) {
			return found, err
		}
	}
	return object{}, errMissing
}

func readLoose(path string) (object, error) {
	file, err := openRegular(path)
	if err != nil {
		return object{}, err
	}
	defer file.Close()
	reader, err := objfile.NewReader(file)
	if err != nil {
		return object{}, err
	}
	defer reader.Close()
	kind, size, err := reader.Header()
	if err != nil {
		return object{}, err
	}
	if size > maxObject {
		return object{}, vfs.ErrTooLarge
	}
	data, err := io.ReadAll(io.LimitReader(reader, size))
	return object{kind, data}, err
}

// listPacks brings s.packs up to date, and keeps those that s.recent may have objects of.
func (s *store) listPacks() {
	known := map[string]*pack{}
	for _, p := range s.packs {
		known[p.stem] = p
	}
	s.packs = nil
	for _, dir := range s.dirs {
		entries, _ := os.ReadDir(filepath.Join(dir, "pack"))
		for _, entry := range entries {
			stem, isIndex := strings.CutSuffix(filepath.Join(dir, "pack", entry.Name()), ".idx")
			if !isIndex {
				continue
			}
			if known[stem] == nil {
				known[stem] = &pack{stem}
			}
			s.packs = append(s.packs, known[stem])
		}
	}
}

// commitsWithPrefix returns the commits and tags whose ids start with prefix, which has at least two hex digits.
func (s *store) commitsWithPrefix(prefix string) []plumbing.Hash {
	return slices.DeleteFunc(s.withPrefix(prefix), func(id plumbing.Hash) bool {
		_, err := s.commit(id)
		return errors.Is(err, errNotCommit)
	})
}

func (s *store) withPrefix(prefix string) []plumbing.Hash {
	s.mu.Lock()
	defer s.mu.Unlock()
	var ids []plumbing.Hash
	for _, dir := range s.dirs {
		entries, _ := os.ReadDir(filepath.Join(dir, prefix[:2]))
		for _, entry := range entries {
			name := prefix[:2] + entry.Name()
			if plumbing.IsHash(name) && strings.HasPrefix(name, prefix) {
				ids = append(ids, plumbing.NewHash(name))
			}
		}
	}
	s.listPacks()
	for _, p := range s.packs {
		ids = append(ids, p.withPrefix(prefix)...)
	}
	plumbing.HashesSort(ids)
	return slices.Compact(ids)
}
