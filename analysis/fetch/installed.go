package fetch

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"hcl-ls/analysis/schema"
	"hcl-ls/analysis/workspace"
)

// LoadSchemas puts the schemas of a root's installed providers in the cache, and returns the source
// and version of each. chosen is run in place of terraform or tofu, unless it is empty.
//
// It downloads nothing, but runs the provider binaries under the root.
func LoadSchemas(ctx context.Context, w *workspace.Workspace, dir, chosen string) ([]string, error) {
	cache := w.Options().Cache
	if cache.Dir == "" {
		return nil, errNoCache
	}
	root := w.Root(dir)
	lockText, err := os.ReadFile(filepath.Join(dir, schema.LockFile))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s is not initialised, as it has no %s: run `hcl-ls fetch`, or `init` there", dir, schema.LockFile)
	}
	if err != nil {
		return nil, err
	}
	program, err := findProgram(chosen, root.Dialect)
	if err != nil {
		return nil, err
	}

	installed, err := program.schemas(ctx, place{dir: dir})
	if exit, failed := errors.AsType[*exitError](err); failed {
		installed, err = schemasWithoutBackend(ctx, program, w, root, lockText)
		if err != nil && ctx.Err() == nil {
			const format = "`%s providers schema` failed in %s with %q: check that `%[1]s init -backend=false` succeeds there, or run `hcl-ls fetch`"
			err = fmt.Errorf(format, program.name(), dir, exit.summary())
		}
	}
	if err != nil {
		return nil, err
	}

	lock := schema.ParseLock(lockText)
	var loaded []string
	for _, p := range installed {
		locked, ok := lock[p.Source]
		if !ok {
			continue
		}
		p.Version = locked.Version
		if err := cache.Put(schema.InstalledEntry(p.Source, locked), p); err != nil {
			return nil, err
		}
		loaded = append(loaded, p.Source+" "+p.Version)
	}
	return loaded, nil
}

// schemasWithoutBackend runs a root's providers from a scratch root. In the root
// itself the program reads the state first, which needs a backend that is initialised, and credentials.
func schemasWithoutBackend(ctx context.Context, program program, w *workspace.Workspace, root *workspace.Root, lockText []byte) ([]*schema.Provider, error) {
	required := map[string]string{}
	for _, address := range schema.LockedAddresses(lockText) {
		required[address] = ""
	}
	scratch := newScratch(w.Options())
	defer scratch.remove()
	dir, err := scratch.newRoot(requiring(required))
	if err != nil {
		return nil, err
	}
	if err := os.WriteFile(filepath.Join(dir, schema.LockFile), lockText, 0o600); err != nil {
		return nil, err
	}
	// With -plugin-dir, init looks nowhere else.
	plugins := "-plugin-dir=" + filepath.Join(root.DataDir(), "providers")
	if err := program.run(ctx, inScratch(dir), io.Discard, "init", "-backend=false", "-input=false", plugins); err != nil {
		return nil, err
	}
	return program.schemas(ctx, inScratch(dir))
}
