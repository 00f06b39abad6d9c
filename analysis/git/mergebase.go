package git

import (
	"errors"
	"fmt"
	"slices"
	"sort"

	"github.com/go-git/go-git/v5/plumbing"
)

var errUnrelated = errors.New("the commits share no history")

const (
	// maxCommits is the number of commits after which a search gives up.
	maxCommits = 100_000
	// maxClockSkew is how many seconds older than its parent a commit is allowed to seem.
	maxClockSkew = 7 * 24 * 60 * 60
)

// mergeBase returns the newest common ancestor of two commits that is not an ancestor of another such.
func mergeBase(objects *store, left, right *commit) (*commit, error) {
	common, err := commonAncestors(objects, left, right)
	if err != nil {
		return nil, err
	}
	// With equal or wrong times, a commit may have been found before its descendant.
	best := common[0]
	for _, other := range common[1:] {
		shared, _ := commonAncestors(objects, best, other)
		if slices.Contains(shared, best) {
			best = other
		}
	}
	return best, nil
}

// marks say how a commit was reached.
type marks uint8

const (
	fromLeft marks = 1 << iota
	fromRight
	// superseded marks the ancestors of a common ancestor.
	superseded
)

// search walks back from two commits at once, newest first, as git does. So it reads little that is older than their fork.
type search struct {
	objects *store
	commits map[plumbing.Hash]*commit
	marks   map[*commit]marks
	// queue holds the commits whose parents have yet to get their marks. The newest is last.
	queue []*commit
	// oldest gives the time of the oldest commit that was reached, for fromLeft and for fromRight.
	oldest map[marks]int64
	// gap is the error for a parent that this clone lacks, if there was one.
	gap error
}

// commonAncestors returns at least one common ancestor, newest first. The merge bases are among them.
func commonAncestors(objects *store, left, right *commit) ([]*commit, error) {
	if left.id == right.id {
		return []*commit{left}, nil
	}
	s := &search{
		objects: objects,
		commits: map[plumbing.Hash]*commit{left.id: left, right.id: right},
		marks:   map[*commit]marks{},
		oldest:  map[marks]int64{fromLeft: left.time, fromRight: right.time},
	}
	s.mark(left, fromLeft)
	s.mark(right, fromRight)
	var common []*commit
	for s.mayMeet(fromLeft) && s.mayMeet(fromRight) {
		if len(s.commits) > maxCommits {
			return nil, fmt.Errorf("it is more than %d commits away", maxCommits)
		}
		c := s.queue[len(s.queue)-1]
		s.queue = s.queue[:len(s.queue)-1]
		inherited := s.marks[c]
		if inherited == fromLeft|fromRight {
			common = append(common, c)
			inherited |= superseded
		}
		if err := s.markParents(c, inherited); err != nil {
			return nil, err
		}
	}
	common = slices.DeleteFunc(common, func(c *commit) bool { return s.marks[c]&superseded != 0 })
	switch {
	case len(common) > 0:
		return common, nil
	case s.gap != nil:
		return nil, s.gap
	}
	return nil, errUnrelated
}

// mayMeet reports whether a queued commit may still lead to a new common ancestor, as far as side can tell.
// If the history of side has ended, as that of an orphan branch soon does, nothing older than its end can.
func (s *search) mayMeet(side marks) bool {
	return slices.ContainsFunc(s.queue, func(c *commit) bool {
		if s.marks[c]&superseded != 0 {
			return false
		}
		return s.marks[c]&side != 0 || c.time >= s.oldest[side]-maxClockSkew
	})
}

func (s *search) markParents(c *commit, inherited marks) error {
	for _, id := range c.parents {
		if s.commits[id] == nil {
			parent, err := s.objects.commit(id)
			if errors.Is(err, errMissing) {
				s.gap = err
				continue
			}
			if err != nil {
				return err
			}
			s.commits[id] = parent
		}
		s.mark(s.commits[id], inherited)
	}
	return nil
}

// mark adds marks to a commit, and queues it if any of them is new.
func (s *search) mark(c *commit, added marks) {
	if s.marks[c]&added == added {
		return
	}
	s.marks[c] |= added
	for side, time := range s.oldest {
		if added&side != 0 {
			s.oldest[side] = min(time, c.time)
		}
	}
	if !slices.Contains(s.queue, c) {
		// Among commits of the same second, the first to come is the first to go.
		at := sort.Search(len(s.queue), func(i int) bool { return s.queue[i].time >= c.time })
		s.queue = slices.Insert(s.queue, at, c)
	}
}
