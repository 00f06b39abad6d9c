package schema

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/natefinch/atomic"
	"github.com/zeebo/xxh3"
)

// Cache keeps the packed schemas of the user's own providers, with their
// descriptions, one file for each build. Processes may share it.
type Cache struct {
	Dir string // if empty, the cache holds nothing
}

// UserCache returns the cache in the user's cache directory.
func UserCache() Cache {
	dir, err := os.UserCacheDir()
	if err != nil {
		return Cache{}
	}
	return Cache{filepath.Join(dir, "hcl-ls", "schemas")}
}

// path is a hash, so that no text of a lock file can lead out of the cache.
func (c Cache) path(source string, l Locked) string {
	key := append([]string{magic, source, l.Version}, slices.Sorted(slices.Values(l.Hashes))...)
	return filepath.Join(c.Dir, fmt.Sprintf("%x.pack", xxh3.HashString128(strings.Join(key, "\x00")).Bytes()))
}

// An entry is a checksum, then a pack of one provider.
const checksumSize = 16

func entryOf(p *Provider) []byte {
	pack := (&packer{descriptions: true}).pack([]*Provider{p}, nil)
	sum := xxh3.Hash128(pack).Bytes()
	return append(sum[:], pack...)
}

func providerIn(entry []byte) *Provider {
	if len(entry) < checksumSize || [checksumSize]byte(entry) != xxh3.Hash128(entry[checksumSize:]).Bytes() {
		return nil
	}
	providers := unpack(string(entry[checksumSize:]))
	if len(providers) != 1 {
		return nil
	}
	return providers[0]
}

// Get returns the schema of a locked provider, or nil if its entry is absent or
// damaged. Each call reads the entry again, so keep the result.
func (c Cache) Get(source string, l Locked) *Provider {
	if c.Dir == "" {
		return nil
	}
	entry, err := os.ReadFile(c.path(Normalize(source), l))
	if err != nil {
		return nil
	}
	return providerIn(entry)
}

// Load asks program, which is terraform or tofu, for the schemas of the
// providers in the lock file of rootDir. It caches them and returns them,
// sorted by source.
//
// That runs the provider binaries under rootDir: call it only at the user's request.
func (c Cache) Load(ctx context.Context, program, rootDir string) ([]*Provider, error) {
	if c.Dir == "" {
		return nil, errors.New("there is no cache directory for schemas: set HOME or XDG_CACHE_HOME")
	}
	text, err := os.ReadFile(filepath.Join(rootDir, LockFile))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s is not initialised, as it has no %s: run `%s init` there", rootDir, LockFile, program)
	}
	if err != nil {
		return nil, err
	}
	installed, err := runForSchemas(ctx, program, rootDir)
	if err != nil {
		return nil, err
	}
	if err := os.MkdirAll(c.Dir, 0o700); err != nil {
		return nil, fmt.Errorf("cannot create the schema cache: %w", err)
	}
	lock := ParseLock(text)
	var providers []*Provider
	for _, p := range installed {
		locked, ok := lock[p.Source]
		if !ok {
			continue
		}
		p.Version = locked.Version
		entry := entryOf(p)
		if err := atomic.WriteFile(c.path(p.Source, locked), bytes.NewReader(entry)); err != nil {
			return nil, fmt.Errorf("cannot write to the schema cache: %w", err)
		}
		// The packed form lets go of the JSON, which is ten times its size.
		providers = append(providers, providerIn(entry))
	}
	return providers, nil
}

func runForSchemas(ctx context.Context, program, rootDir string) ([]*Provider, error) {
	path, err := exec.LookPath(program)
	if err == nil {
		// A relative path would otherwise name a file under rootDir.
		path, err = filepath.Abs(path)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot find the program %q: install it, or give its path", program)
	}
	cmd := exec.CommandContext(ctx, path, "providers", "schema", "-json", "-no-color")
	cmd.Dir = rootDir
	cmd.WaitDelay = time.Second // a provider that outlives it may hold the pipes open
	out, err := cmd.Output()
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if err != nil {
		return nil, fmt.Errorf("`%s providers schema` failed in %s with %q: check that `%[1]s init` succeeds there",
			program, rootDir, failure(err))
	}
	providers, err := Parse(out)
	if err != nil {
		return nil, fmt.Errorf("cannot read what %s printed: %w", program, err)
	}
	return providers, nil
}

// failure returns the summary of the program's first error. The details may
// quote the configuration, and with it a secret.
func failure(err error) string {
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		if _, rest, ok := strings.Cut(string(exit.Stderr), "Error: "); ok {
			summary, _, _ := strings.Cut(rest, "\n")
			return strings.TrimSpace(summary)
		}
	}
	return err.Error()
}
