package git

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/format/index"
)

// stagedFiles is git's index: its record of the files in the work tree that it has hashed.
type stagedFiles struct {
	// file describes the index as it was read. It is nil if there is none.
	file fs.FileInfo
	// byPath is by the paths without links.
	byPath map[string]staged
	// samples gives a file with content for each extension.
	samples map[string]staged
}

// staged is one file in the index. The zero value stands for one that is not there.
type staged struct {
	id plumbing.Hash
	// size and modified are those of the file in the work tree. Both are zero if git has not seen it with that content.
	size     int64
	modified time.Time
	// isLeftOut says that a sparse checkout lacks it. It may then be a whole directory.
	isLeftOut bool
}

// index returns the index as it is now. One that can't be read is empty.
func (r *Revision) index() *stagedFiles {
	path := filepath.Join(r.gitDir, "index")
	info, err := os.Stat(path)
	if err != nil {
		return &stagedFiles{}
	}
	r.indexMu.Lock()
	defer r.indexMu.Unlock()
	if last := r.lastIndex; last == nil || last.file.Size() != info.Size() || !last.file.ModTime().Equal(info.ModTime()) {
		r.lastIndex = &stagedFiles{file: info, byPath: map[string]staged{}, samples: map[string]staged{}}
		r.lastIndex.add(r.realTop, readIndex(path))
	}
	return r.lastIndex
}

func readIndex(path string) []*index.Entry {
	file, err := openRegular(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	var decoded index.Index
	err = index.NewDecoder(file).Decode(&decoded)
	// These come after the last entry. A sparse index has an extension of its own, and feature.manyFiles leaves out the checksum.
	if err != nil && !errors.Is(err, index.ErrUnknownExtension) && !errors.Is(err, index.ErrInvalidChecksum) {
		return nil
	}
	return decoded.Entries
}

func (x *stagedFiles) add(top string, entries []*index.Entry) {
	for _, e := range entries {
		file := staged{id: e.Hash, size: int64(e.Size), modified: e.ModifiedAt, isLeftOut: e.SkipWorktree}
		x.byPath[filepath.Join(top, filepath.FromSlash(e.Name))] = file
		if file.size > 0 && !file.isLeftOut {
			x.samples[filepath.Ext(e.Name)] = file
		}
	}
}

// vouchesFor reports whether a file is still as git has hashed it. One that was written in the same instant as the index may not be.
func (x *stagedFiles) vouchesFor(file staged, info fs.FileInfo) bool {
	return file.size == info.Size() && file.modified.Equal(info.ModTime()) && info.ModTime().Before(x.file.ModTime())
}
