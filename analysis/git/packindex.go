package git

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"sort"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
)

// An index of version 2 has a header, and then these tables. All but the first and the last have a row for each object, by id.
//
//	fanout         for each first byte, the number of ids that start with it or a lower one
//	ids
//	checksums
//	offsets        a set top bit says that the other bits are a row of the next table
//	large offsets
const (
	indexHeader     = "\xfftOc\x00\x00\x00\x02"
	idsStart        = int64(len(indexHeader)) + 256*4
	idSize          = int64(len(plumbing.ZeroHash))
	checksumSize    = 4
	offsetSize      = 4
	largeOffsetSize = 8
	isLargeOffset   = 1 << 31
)

// packIndex says where the objects of a pack start. It is searched on disk, since that of a long history takes many megabytes.
type packIndex struct {
	file   io.ReaderAt
	fanout [256]uint32
}

func readPackIndex(file io.ReaderAt) (*packIndex, error) {
	start := make([]byte, idsStart)
	if _, err := file.ReadAt(start, 0); err != nil {
		return nil, err
	}
	fanout, isKnown := bytes.CutPrefix(start, []byte(indexHeader))
	if !isKnown {
		return nil, errors.New("its index is not of version 2")
	}
	x := &packIndex{file: file}
	_, err := binary.Decode(fanout, binary.BigEndian, x.fanout[:])
	return x, err
}

// id returns the id in a row, or the zero id if the file is cut short.
func (x *packIndex) id(row int64) plumbing.Hash {
	var id plumbing.Hash
	if _, err := x.file.ReadAt(id[:], idsStart+row*idSize); err != nil {
		return plumbing.ZeroHash
	}
	return id
}

// search returns the first row whose id is not less than id, and the end of the rows whose ids have the same first byte.
func (x *packIndex) search(id plumbing.Hash) (row, end int64) {
	var start int64
	if id[0] > 0 {
		start = int64(x.fanout[id[0]-1])
	}
	end = int64(x.fanout[id[0]])
	before := sort.Search(int(end-start), func(i int) bool {
		other := x.id(start + int64(i))
		return bytes.Compare(other[:], id[:]) >= 0
	})
	return start + int64(before), end
}

// offset returns where in the pack an object starts.
func (x *packIndex) offset(id plumbing.Hash) (int64, error) {
	row, end := x.search(id)
	if row >= end || x.id(row) != id {
		return 0, errMissing
	}
	rows := int64(x.fanout[255])
	offsets := idsStart + rows*(idSize+checksumSize)
	var small uint32
	if err := x.readNumber(offsets+row*offsetSize, &small); err != nil || small < isLargeOffset {
		return int64(small), err
	}
	var large int64
	err := x.readNumber(offsets+rows*offsetSize+int64(small-isLargeOffset)*largeOffsetSize, &large)
	return large, err
}

func (x *packIndex) readNumber(at int64, number any) error {
	return binary.Read(io.NewSectionReader(x.file, at, largeOffsetSize), binary.BigEndian, number)
}

// withPrefix returns the ids that start with prefix, which has at least two hex digits.
func (x *packIndex) withPrefix(prefix string) []plumbing.Hash {
	var ids []plumbing.Hash
	// NewHash takes only whole bytes, and fills the rest with zeros.
	for row, end := x.search(plumbing.NewHash(prefix + "0")); row < end; row++ {
		id := x.id(row)
		if id.IsZero() || !strings.HasPrefix(id.String(), prefix) {
			break
		}
		ids = append(ids, id)
	}
	return ids
}
