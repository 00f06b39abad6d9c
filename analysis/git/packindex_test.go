package git

import (
	"bytes"
	"errors"
	"slices"
	"testing"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/format/idxfile"
)

func TestPackIndex(t *testing.T) {
	offsets := map[string]int64{"0001": 12, "ab10": 40, "ab2001": 5 << 32, "ab2f": 1 << 31, "ab30": 90, "ffff": 77}
	var writer idxfile.Writer
	for id, offset := range offsets {
		writer.Add(plumbing.NewHash(id), uint64(offset), 0)
	}
	var file bytes.Buffer
	footerErr := writer.OnFooter(plumbing.ZeroHash)
	written, indexErr := writer.Index()
	_, encodeErr := idxfile.NewEncoder(&file).Encode(written)
	index, readErr := readPackIndex(bytes.NewReader(file.Bytes()))
	if err := errors.Join(footerErr, indexErr, encodeErr, readErr); err != nil {
		t.Fatal(err)
	}

	for id, want := range offsets {
		if got, err := index.offset(plumbing.NewHash(id)); got != want || err != nil {
			t.Errorf("the offset of %s is %d, %v; want %d", id, got, err, want)
		}
	}
	for _, id := range []string{"0000", "50", "ab11", "abff"} {
		if _, err := index.offset(plumbing.NewHash(id)); !errors.Is(err, errMissing) {
			t.Errorf("the offset of %s gives %v; want it missing", id, err)
		}
	}
	want := []plumbing.Hash{plumbing.NewHash("ab2001"), plumbing.NewHash("ab2f")}
	if got := index.withPrefix("ab2"); !slices.Equal(got, want) {
		t.Errorf("ab2 gives %v; want %v", got, want)
	}
}
