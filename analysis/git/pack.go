package git

import (
	"bytes"
	"errors"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/format/packfile"

	"hcl-ls/analysis/vfs"
)

// maxDeltas bounds a chain of deltas, which in a damaged pack may be a circle. Git writes none longer.
const maxDeltas = 4095

// pack is a file of many objects, most of which are deltas against another.
//
// It follows the deltas itself. go-git's Packfile would load and invert the whole index first, and recurse without a bound.
type pack struct {
	// stem is the path without .pack or .idx.
	stem string
}

// offset returns where in the pack an object starts.
func (p *pack) offset(id plumbing.Hash) (int64, error) {
	file, err := openRegular(p.stem + ".idx")
	if err != nil {
		return 0, err
	}
	defer file.Close()
	index, err := readPackIndex(file)
	if err != nil {
		return 0, err
	}
	return index.offset(id)
}

func (p *pack) read(id plumbing.Hash, recent *recentObjects) (object, error) {
	offset, err := p.offset(id)
	if err != nil {
		return object{}, err
	}
	file, err := openRegular(p.stem + ".pack")
	if err != nil {
		return object{}, err
	}
	defer file.Close()
	return p.readAt(packfile.NewScanner(file), offset, recent, maxDeltas)
}

// readAt returns the object that starts at offset. deltasLeft is the number of deltas that it may be made of.
func (p *pack) readAt(scanner *packfile.Scanner, offset int64, recent *recentObjects, deltasLeft int) (object, error) {
	key := objectKey{pack: p, offset: offset}
	if found, ok := recent.objects[key]; ok {
		return found, nil
	}
	header, err := scanner.SeekObjectHeader(offset)
	switch {
	case err != nil:
		return object{}, err
	case header.Length > maxObject:
		return object{}, vfs.ErrTooLarge
	case deltasLeft < 0:
		return object{}, errors.New("a chain of deltas has no end")
	}
	var data bytes.Buffer
	if _, _, err := scanner.NextObject(&data); err != nil {
		return object{}, err
	}
	found := object{header.Type, data.Bytes()}
	if header.Type.IsDelta() {
		baseOffset, err := p.baseOffset(header)
		if err != nil {
			return object{}, err
		}
		base, err := p.readAt(scanner, baseOffset, recent, deltasLeft-1)
		if err != nil {
			return object{}, err
		}
		patched, err := packfile.PatchDelta(base.data, data.Bytes())
		if err != nil {
			return object{}, err
		}
		found = object{base.kind, patched}
	}
	recent.add(key, found)
	return found, nil
}

// baseOffset returns where the object starts that a delta applies to.
func (p *pack) baseOffset(delta *packfile.ObjectHeader) (int64, error) {
	if delta.Type == plumbing.REFDeltaObject {
		return p.offset(delta.Reference)
	}
	return delta.OffsetReference, nil
}

// withPrefix returns the ids in the pack that start with prefix, which has at least two hex digits.
func (p *pack) withPrefix(prefix string) []plumbing.Hash {
	file, err := openRegular(p.stem + ".idx")
	if err != nil {
		return nil
	}
	defer file.Close()
	index, err := readPackIndex(file)
	if err != nil {
		return nil
	}
	return index.withPrefix(prefix)
}

// maxRecent is the number of bytes that [recentObjects] holds before it starts again.
const maxRecent = 8 << 20

// recentObjects keeps what was last read, since many deltas have the same base. The zero value is empty.
type recentObjects struct {
	objects map[objectKey]object
	size    int
}

// objectKey is the id of an object that has been checked, or else a place in a pack.
type objectKey struct {
	id     plumbing.Hash
	pack   *pack
	offset int64
}

func (r *recentObjects) add(key objectKey, found object) {
	size := cap(found.data)
	if size > maxRecent {
		return
	}
	if r.objects == nil || r.size+size > maxRecent {
		*r = recentObjects{objects: map[objectKey]object{}}
	}
	r.objects[key] = found
	r.size += size
}
