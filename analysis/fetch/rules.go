package fetch

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/natefinch/atomic"

	"hcl-ls/analysis/constraint"
	"hcl-ls/analysis/dialect"
	"hcl-ls/analysis/mine"
	"hcl-ls/analysis/schema"
)

// localName is what [requiring] calls the first provider.
const localName = "p0"

// validator runs validate in an initialised scratch root, whose main.tf it keeps.
func (p program) validator(ctx context.Context, dir string) mine.Validator {
	// These save about half of the time. A provider logs each request in full, unless it is told not to.
	at := inScratch(dir, "GOGC=400", "TF_LOG_PROVIDER=off", "TF_LOG_SDK=off")
	return func(files map[string]string) ([]byte, error) {
		defer func() {
			for name := range files {
				_ = os.Remove(filepath.Join(dir, name))
			}
		}()
		for name, text := range files {
			if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
				return nil, err
			}
		}
		var out bytes.Buffer
		err := p.run(ctx, at, &out, "validate", "-json")
		// It exits with 1 when it has errors to tell of.
		if _, exited := errors.AsType[*exitError](err); exited && out.Len() > 0 {
			err = nil
		}
		return out.Bytes(), err
	}
}

// NewMiner installs a provider's version in dir, which must be empty, and returns a miner that asks it there.
func NewMiner(ctx context.Context, dir string, provider *schema.Provider) (*mine.Miner, error) {
	program, err := findProgram("", dialect.Terraform)
	if err != nil {
		return nil, err
	}
	if err := os.WriteFile(filepath.Join(dir, "main.tf"), requiring(map[string]string{provider.Source: provider.Version}), 0o600); err != nil {
		return nil, err
	}
	if err := program.run(ctx, inScratch(dir), io.Discard, "init", "-backend=false", "-input=false"); err != nil {
		return nil, err
	}
	return program.miner(ctx, dir, provider), nil
}

func (p program) miner(ctx context.Context, dir string, provider *schema.Provider) *mine.Miner {
	return &mine.Miner{Provider: provider, Name: localName, Validate: p.validator(ctx, dir), Answers: mine.Answers{}}
}

// maxWhole is the number of types up to which all of a provider is mined. Of a larger one, only the types in use are.
const maxWhole = 200

// typesToMine returns those whose rules should be beside the provider's schema, whose path is entry, and are not.
func typesToMine(provider *schema.Provider, entry string, used []constraint.Type) []constraint.Type {
	types := mine.AllTypes(provider)
	if len(types) > maxWhole {
		types = slices.DeleteFunc(types, func(t constraint.Type) bool { return !slices.Contains(used, t) })
	}
	return unminedAmong(types, provider, minedRules(entry))
}

// mineRules adds the rules of some types to those beside the schema whose path is entry.
func mineRules(miner *mine.Miner, entry string, types []constraint.Type) error {
	rules, err := miner.Mine(types)
	if err != nil {
		return fmt.Errorf("its schema is in the cache, but its rules could not be mined: %w", err)
	}
	if err := atomic.WriteFile(constraint.CacheEntry(entry), bytes.NewReader(minedRules(entry).BytesWith(rules))); err != nil {
		return fmt.Errorf("cannot write to the schema cache: %w", err)
	}
	return nil
}

// minedRules returns those beside the schema whose path is entry. It returns nil if they are absent or damaged.
func minedRules(entry string) *constraint.Pack {
	data, _ := os.ReadFile(constraint.CacheEntry(entry))
	pack, _ := constraint.ParsePack(data)
	return pack
}

// unminedAmong returns those of some types that the provider has, and whose rules are neither in mined nor embedded.
func unminedAmong(types []constraint.Type, provider *schema.Provider, mined *constraint.Pack) []constraint.Type {
	bundled := constraint.Bundled(provider.Source, provider.Version)
	return slices.DeleteFunc(slices.Clone(types), func(t constraint.Type) bool {
		return provider.Resource(t.Mode, t.Name) == nil || mined.Has(t) || bundled.Has(t)
	})
}
