// Package git reads a revision of a repository, as files.
//
// It runs nothing, writes nothing and uses no network, so what a shallow or
// partial clone lacks stays missing. It holds no file open between calls, and
// goes on working when git repacks. A damaged repository gives errors.
//
// Of go-git it uses only the decoders of file formats. As of version 5.19, its
// higher layers can't keep those promises, and are slow where an editor waits:
//
//   - Its Repository refuses a sparse checkout, for an extension that it does not
//     know, and misses the objects of `git clone --shared`. It links in HTTP, TLS
//     and OpenPGP, which add 8 MB.
//   - Its filesystem storage can reach those objects, but took 30 s for 1,200 files
//     that take 0.1 s here. It loses its packs when git repacks. A damaged pack whose
//     deltas form a circle overflows the stack, which no recover can catch.
//   - Its MergeBase reads the whole history: 2 s for 50,000 commits, against 0.02 s here.
package git

import (
	"errors"
	"fmt"
	"slices"

	"github.com/go-git/go-git/v5/plumbing"
)

// ErrNoBase is wrapped by the error that says why no revision can be taken to be deployed.
var ErrNoBase = errors.New("no git base")

// ErrUnknownRevision is wrapped by the error for a revision that the user named, and that the repository lacks.
var ErrUnknownRevision = errors.New("unknown revision")

// Base returns the revision rev of the repository that holds dir, which is an absolute path.
//
// If rev is empty, it is the merge base of HEAD with the default branch, or HEAD if there is no such
// branch or they share no history. Each error wraps either [ErrNoBase] or [ErrUnknownRevision].
func Base(dir, rev string) (*Revision, error) {
	revision, err := openBase(dir, rev)
	if err != nil && !errors.Is(err, ErrUnknownRevision) {
		return nil, fmt.Errorf("%w: %w", ErrNoBase, err)
	}
	return revision, err
}

// LacksDefaultBranch reports whether the repository that holds dir is a clone without the default branch, as CI often makes it.
func LacksDefaultBranch(dir string) bool {
	repo, err := findRepository(dir)
	if err != nil || len(repo.config.Section("remote").Subsections) == 0 {
		return false
	}
	return !slices.ContainsFunc(repo.defaultBranches(), func(name string) bool {
		_, err := repo.ref(name)
		return err == nil
	})
}

func openBase(dir, rev string) (*Revision, error) {
	repo, err := findRepository(dir)
	if err != nil {
		return nil, err
	}
	if err := repo.checkFormat(); err != nil {
		return nil, err
	}
	objects := newStore(repo.objectDirs())
	var base *commit
	if rev == "" {
		base, err = defaultBase(repo, objects)
	} else {
		base, err = namedCommit(repo, objects, rev)
	}
	if err != nil {
		return nil, err
	}
	return newRevision(repo, objects, base)
}

func defaultBase(repo *repository, objects *store) (*commit, error) {
	id, err := repo.ref("HEAD")
	if errors.Is(err, errNoRef) {
		return nil, errors.New("the branch has no commit yet")
	}
	if err != nil {
		return nil, err
	}
	head, err := objects.commit(id)
	if err != nil {
		return nil, fmt.Errorf("HEAD: %w", err)
	}
	for _, name := range repo.defaultBranches() {
		id, err := repo.ref(name)
		if errors.Is(err, errNoRef) {
			continue
		}
		if err != nil {
			return nil, err
		}
		base, err := forkPoint(objects, head, id)
		if err != nil {
			return nil, fmt.Errorf("the merge base of HEAD and %s is out of reach: %w", plumbing.ReferenceName(name).Short(), err)
		}
		return base, nil
	}
	return head, nil
}

// forkPoint returns the merge base of head with the commit branch, or head if they share no history.
func forkPoint(objects *store, head *commit, branch plumbing.Hash) (*commit, error) {
	tip, err := objects.commit(branch)
	if err != nil {
		return nil, err
	}
	base, err := mergeBase(objects, head, tip)
	if errors.Is(err, errUnrelated) {
		return head, nil
	}
	return base, err
}
