package vfs

import (
	"crypto"
	"io/fs"
	"maps"
	"slices"

	"hcl-ls/analysis/digest"
	"hcl-ls/analysis/syntax"
)

// Reads is what some work has learnt of files: a hash of the answer to each question.
// The work's result is good in any view that gives the same answers.
type Reads map[question]digest.Hash

type question struct {
	verb verb
	path string
	// algorithm is that of a digest.
	algorithm crypto.Hash
}

type verb uint8

const (
	resolving verb = iota
	reading
	typing
	listing
	digesting
)

// HoldIn reports whether a view gives the same answers.
func (r Reads) HoldIn(v *View) bool {
	for q, answer := range r {
		if q.answerIn(v) != answer {
			return false
		}
	}
	return true
}

// Among returns those of some files that have been read, or whose directories have been listed.
func (r Reads) Among(paths []string) []string {
	return slices.DeleteFunc(slices.Clone(paths), func(path string) bool {
		for q := range r {
			if q.verb != resolving && q.path == path || q.verb == listing && Within(q.path, path) {
				return false
			}
		}
		return true
	})
}

// Add takes in the reads of other work on the same view.
func (r *Reads) Add(more Reads) {
	if *r == nil && len(more) > 0 {
		*r = Reads{}
	}
	maps.Copy(*r, more)
}

func (q question) answerIn(v *View) digest.Hash {
	switch q.verb {
	case resolving:
		return digest.Of(v.Resolve(q.path))
	case reading:
		file, err := v.File(q.path)
		if err != nil {
			return hashOfError(err)
		}
		return file.Hash
	case typing:
		mode, err := v.mode(q.path)
		return hashOfError(err).Int(int(mode))
	case digesting:
		sum, err := v.Digest(q.path, q.algorithm)
		return hashOfError(err).Text(string(sum))
	}
	listed := v.Directory(q.path)
	return Derive(listed, digest.Hash{}, func() listingHash {
		hash := hashOfError(listed.Err)
		for _, entry := range listed.Entries {
			hash = hash.Text(entry.Name()).Int(int(entry.Type()))
		}
		return listingHash{hash}
	}).Hash
}

type listingHash struct{ digest.Hash }

func hashOfError(err error) digest.Hash {
	if err == nil {
		return digest.Hash{}
	}
	return digest.Of("error").Text(err.Error())
}

// Recorder reads from a view, and notes what it has read. It serves one goroutine.
type Recorder struct {
	view  *View
	reads Reads
}

// NewRecorder returns a recorder that has read nothing.
func NewRecorder(v *View) *Recorder { return &Recorder{view: v} }

// Reads returns what has been read.
func (r *Recorder) Reads() Reads { return r.reads }

func (r *Recorder) note(q question) {
	if r.reads == nil {
		r.reads = Reads{}
	}
	if _, noted := r.reads[q]; !noted {
		r.reads[q] = q.answerIn(r.view)
	}
}

// Resolve is [View.Resolve].
func (r *Recorder) Resolve(path string) string {
	r.note(question{verb: resolving, path: path})
	return r.view.Resolve(path)
}

// File is [View.File].
func (r *Recorder) File(path string) (*syntax.File, error) {
	r.note(question{verb: reading, path: path})
	return r.view.File(path)
}

// Type returns the type bits of what a path leads to: none for a regular file.
func (r *Recorder) Type(path string) (fs.FileMode, error) {
	r.note(question{verb: typing, path: path})
	return r.view.mode(path)
}

// Stat is [View.Stat]. Only the type of the file counts as read.
func (r *Recorder) Stat(path string) (fs.FileInfo, error) {
	r.note(question{verb: typing, path: path})
	return r.view.Stat(path)
}

// Directory is [View.Directory].
func (r *Recorder) Directory(path string) *Directory {
	r.note(question{verb: listing, path: path})
	return r.view.Directory(path)
}

// Digest is [View.Digest].
func (r *Recorder) Digest(path string, algorithm crypto.Hash) ([]byte, error) {
	r.note(question{verb: digesting, path: path, algorithm: algorithm})
	return r.view.Digest(path, algorithm)
}
