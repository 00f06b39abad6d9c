package git

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"

	"github.com/go-git/go-git/v5/plumbing"
)

var errFiltered = errors.New("git stores it through a filter, such as LFS or git-crypt, which hcl-ls does not run")

// A conversion is what git does to a blob when it writes the file into the work tree.
//
// The settings that decide it are spread over the machine, and a filter is a program. But the index shows the outcome:
// it has the size of each file, beside the id of its blob.
type conversion uint8

const (
	verbatim conversion = iota
	// toCRLF is core.autocrlf, or eol=crlf in .gitattributes.
	toCRLF
	filtered
)

func (r *Revision) conversionOf(file staged) conversion {
	if file.size == 0 {
		return verbatim
	}
	blob, err := r.objects.read(file.id)
	growth := file.size - int64(len(blob.data))
	switch {
	case err != nil || growth == 0:
		return verbatim
	case growth > 0 && growth <= int64(bytes.Count(blob.data, []byte("\n"))):
		return toCRLF
	}
	return filtered
}

// checkedOut returns what a checkout of a blob would write to a path without links. The blob itself would seem edited:
//
//	triggers_replace = filemd5("run.sh") # CRLF in the work tree, and LF in the blob
func (r *Revision) checkedOut(path string, id plumbing.Hash) ([]byte, error) {
	blob, err := r.objects.read(id)
	if err != nil {
		return nil, err
	}
	index := r.index()
	file := index.byPath[path]
	converted := r.conversionOf(file)
	// A file that has been renamed or deleted is no longer in the index.
	if file.size == 0 && r.conversionOf(index.samples[filepath.Ext(path)]) == toCRLF {
		converted = toCRLF
	}
	if converted == verbatim {
		return blob.data, nil
	}
	if info, err := os.Lstat(path); err == nil && file.id == id && index.vouchesFor(file, info) {
		return readRegular(path)
	}
	switch {
	case converted == filtered:
		return nil, errFiltered
	case bytes.ContainsAny(blob.data, "\r\x00"):
		// Git converts neither a binary file nor one that was committed with CRLF.
		return blob.data, nil
	}
	return bytes.ReplaceAll(blob.data, []byte("\n"), []byte("\r\n")), nil
}
