package schema

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/go-version"
	"github.com/natefinch/atomic"
	"github.com/zeebo/xxh3"
)

// Cache keeps the packed schemas of the user's own providers, with their
// descriptions, one file for each. Processes may share it.
type Cache struct {
	Dir string // if empty, the cache holds nothing
}

const entrySuffix = ".pack"

// InstalledEntry returns the name of the entry for a provider that is installed in a root. Its binary may be the
// repository's own, so the entry serves only lock files with the same hashes.
//
// The name is a hash, so that no text of a lock file can lead out of the cache.
func InstalledEntry(source string, l Locked) string {
	key := append([]string{magic, Normalize(source), l.Version}, slices.Sorted(slices.Values(l.Hashes))...)
	return fmt.Sprintf("%x", xxh3.HashString128(strings.Join(key, "\x00")).Bytes()) + entrySuffix
}

// FetchedEntry returns the name of the entry for a version that came from the provider's registry or the user's mirror.
// It serves every root. The name is "" if number is no version.
func FetchedEntry(source, number string) string {
	parsed, err := version.NewVersion(number)
	if err != nil {
		return ""
	}
	return fetchedPrefix(source) + parsed.String() + entrySuffix
}

func fetchedPrefix(source string) string {
	sum := sha256.Sum256([]byte(magic + Normalize(source)))
	return hex.EncodeToString(sum[:12]) + "_"
}

// FetchedVersions returns the versions of a provider that are among the names of some entries.
func FetchedVersions(source string, names []string) []string {
	if len(names) == 0 {
		return nil
	}
	prefix := fetchedPrefix(source)
	var versions []string
	for _, name := range names {
		if strings.HasPrefix(name, prefix) && strings.HasSuffix(name, entrySuffix) {
			versions = append(versions, name[len(prefix):len(name)-len(entrySuffix)])
		}
	}
	return versions
}

// An entry is a checksum, then a pack of one provider.
const checksumSize = 16

func entryOf(p *Provider) []byte {
	pack := (&packer{descriptions: true}).pack([]*Provider{p}, nil)
	sum := xxh3.Hash128(pack).Bytes()
	return append(sum[:], pack...)
}

var errDamaged = errors.New("the entry is damaged")

// ParseEntry returns the schema in an entry.
func ParseEntry(entry []byte) (*Provider, error) {
	if len(entry) < checksumSize || [checksumSize]byte(entry) != xxh3.Hash128(entry[checksumSize:]).Bytes() {
		return nil, errDamaged
	}
	providers := unpack(string(entry[checksumSize:]))
	if len(providers) != 1 {
		return nil, errDamaged
	}
	return providers[0], nil
}

// Put writes the entry with some name. A reader sees all of it or none.
func (c Cache) Put(name string, p *Provider) error {
	if err := os.MkdirAll(c.Dir, 0o700); err != nil {
		return fmt.Errorf("cannot create the schema cache: %w", err)
	}
	if err := atomic.WriteFile(filepath.Join(c.Dir, name), bytes.NewReader(entryOf(p))); err != nil {
		return fmt.Errorf("cannot write to the schema cache: %w", err)
	}
	return nil
}
