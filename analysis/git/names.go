package git

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
)

// namedCommit returns the commit that a user means by rev: a reference or a whole
// or shortened id, then any steps to ancestors, as in origin/main~2 or HEAD^2.
func namedCommit(repo *repository, objects *store, rev string) (*commit, error) {
	parts := regexp.MustCompile(`^([^~^]+)((?:[~^]\d{0,6})*)(?:\^\{(?:commit)?\})?$`).FindStringSubmatch(rev)
	if parts == nil {
		return nil, fmt.Errorf("%w %q: give a branch, a tag or a commit, which ~N and ^N may follow", ErrUnknownRevision, rev)
	}
	id, err := namedObject(repo, objects, parts[1])
	if err != nil {
		return nil, err
	}
	c, err := objects.commit(id)
	if errors.Is(err, errNotCommit) {
		return nil, fmt.Errorf("%w %q: %w", ErrUnknownRevision, rev, err)
	}
	if err != nil {
		return nil, err
	}
	for _, parent := range parentSteps(parts[2]) {
		if parent >= len(c.parents) {
			return nil, fmt.Errorf("%w %q: commit %s has no such parent", ErrUnknownRevision, rev, c.id)
		}
		c, err = objects.commit(c.parents[parent])
		if err != nil {
			return nil, err
		}
	}
	return c, nil
}

// parentSteps returns the index of the parent to take at each step of suffix: "~2^2" gives 0, 0, 1.
func parentSteps(suffix string) []int {
	var steps []int
	for _, step := range regexp.MustCompile(`[~^]\d*`).FindAllString(suffix, -1) {
		number, err := strconv.Atoi(step[1:])
		if err != nil {
			number = 1
		}
		if step[0] == '~' {
			steps = append(steps, make([]int, number)...)
		} else if number > 0 {
			steps = append(steps, number-1)
		}
	}
	return steps
}

// minShortID is the length of the shortest object id that git takes.
const minShortID = 4

// namedObject returns the object that a short or full name of a reference, or the start of an id, stands for.
func namedObject(repo *repository, objects *store, name string) (plumbing.Hash, error) {
	if name == "@" {
		name = "HEAD"
	}
	for _, rule := range plumbing.RefRevParseRules {
		full := fmt.Sprintf(rule, name)
		// A branch may be called config or index, like files that lie beside HEAD.
		if !strings.HasPrefix(full, "refs/") && !strings.HasSuffix(full, "HEAD") {
			continue
		}
		if id, err := repo.ref(full); !errors.Is(err, errNoRef) {
			return id, err
		}
	}
	var ids []plumbing.Hash
	prefix := strings.ToLower(name)
	if len(prefix) >= minShortID && strings.Trim(prefix, "0123456789abcdef") == "" {
		ids = objects.commitsWithPrefix(prefix)
	}
	switch len(ids) {
	case 0:
		return plumbing.ZeroHash, fmt.Errorf("%w %q: this clone has no such branch, tag or commit", ErrUnknownRevision, name)
	case 1:
		return ids[0], nil
	}
	return plumbing.ZeroHash, fmt.Errorf("%w %q: %d commits start so; give more digits", ErrUnknownRevision, name, len(ids))
}
