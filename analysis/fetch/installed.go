package fetch

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"hcl-ls/analysis/schema"
	"hcl-ls/analysis/workspace"
)

// LoadSchemas puts the schemas and the rules of a root's installed providers in the cache, and returns the source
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

	in := installation{root, lockText, program, newScratch(w.Options())}
	defer in.scratch.remove()
	installed, err := program.schemas(ctx, place{dir: dir})
	if exit, failed := errors.AsType[*exitError](err); failed {
		installed, err = in.schemasWithoutBackend(ctx)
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
	// Mining is slow, so all the schemas come first.
	for _, p := range installed {
		if locked, ok := lock[p.Source]; ok {
			if err := in.mine(ctx, p, filepath.Join(cache.Dir, schema.InstalledEntry(p.Source, locked))); err != nil {
				return nil, fmt.Errorf("%s: %w", p.Source, err)
			}
		}
	}
	return loaded, nil
}

// schemasWithoutBackend runs a root's providers from a scratch root. In the root
// itself the program reads the state first, which needs a backend that is initialised, and credentials.
func (in installation) schemasWithoutBackend(ctx context.Context) ([]*schema.Provider, error) {
	dir, err := in.scratchRootWith(ctx, schema.LockedAddresses(in.lockText))
	if err != nil {
		return nil, err
	}
	return in.program.schemas(ctx, inScratch(dir))
}

// mine puts the rules of an installed provider beside its schema, whose path is entry.
func (in installation) mine(ctx context.Context, provider *schema.Provider, entry string) error {
	used, _ := in.root.UsedTypes(provider.Source)
	types := typesToMine(provider, entry, used)
	if len(types) == 0 {
		return nil
	}
	isOther := func(address string) bool { return schema.Normalize(address) != provider.Source }
	dir, err := in.scratchRootWith(ctx, slices.DeleteFunc(schema.LockedAddresses(in.lockText), isOther))
	if err != nil {
		return err
	}
	return mineRules(in.program.miner(ctx, dir, provider), entry, types)
}

// An installation is a root in which init has run.
type installation struct {
	root     *workspace.Root
	lockText []byte
	program  program
	scratch  *scratch
}

// scratchRootWith returns a scratch root that has the installed providers with some addresses.
func (in installation) scratchRootWith(ctx context.Context, addresses []string) (string, error) {
	required := map[string]string{}
	for _, address := range addresses {
		required[address] = ""
	}
	dir, err := in.scratch.newRoot(requiring(required))
	if err != nil {
		return "", err
	}
	if err := os.WriteFile(filepath.Join(dir, schema.LockFile), in.lockText, 0o600); err != nil {
		return "", err
	}
	// With -plugin-dir, init looks nowhere else.
	plugins := "-plugin-dir=" + filepath.Join(in.root.DataDir(), "providers")
	return dir, in.program.run(ctx, inScratch(dir), io.Discard, "init", "-backend=false", "-input=false", plugins)
}
