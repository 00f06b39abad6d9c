package syntax

import (
	"cmp"
	"math/bits"
	"slices"
	"strings"

	"github.com/agext/levenshtein"
)

// maxCandidates bounds the cost of one search. [Names.Near] stays far below it.
const maxCandidates = 4000

// NearMiss returns the candidate that name is most likely a typo of, or "".
func NearMiss(name string, candidates []string) string {
	if len(candidates) > maxCandidates {
		return ""
	}
	best := ""
	// Two slips turn any short name into any other.
	limit := min(2, len(name)/2)
	lower := strings.ToLower(name)
	letters := lettersOf(lower)
	for _, candidate := range candidates {
		if candidate == name || max(len(candidate)-len(name), len(name)-len(candidate)) > limit {
			continue
		}
		other := strings.ToLower(candidate)
		if bits.OnesCount64(letters^lettersOf(other)) > 2*limit {
			continue
		}
		distance := levenshtein.Distance(lower, other, nil)
		winsTie := best == "" || candidate < best
		if distance < limit || distance == limit && winsTie {
			best = candidate
			limit = distance
		}
	}
	return best
}

// lettersOf flips one bit for each character, so that a slip changes at most two.
func lettersOf(text string) (set uint64) {
	for _, r := range text {
		set ^= 1 << (r % 61)
	}
	return set
}

// Names is a list of candidates for [NearMiss] that many misses can share, each at a cost that does not grow with it.
type Names struct {
	// few holds a short list, which is quicker to search whole than to sort.
	few []string
	// byStart holds a long list, sorted. byEnd has the same names, sorted as if they were spelt backwards.
	byStart, byEnd []string
}

// NewNames takes over a list.
func NewNames(names []string) Names {
	const maxFew = 512
	if len(names) <= maxFew {
		return Names{few: names}
	}
	byEnd := slices.Clone(names)
	slices.Sort(names)
	slices.SortFunc(byEnd, compareEnds)
	return Names{byStart: names, byEnd: byEnd}
}

// Near returns the candidates for a name. Of a long list, they are those that start or end most like it,
// since a slip leaves one end as it was. The caller must not change them.
func (n Names) Near(name string) []string {
	if n.byStart == nil {
		return n.few
	}
	return slices.Concat(neighbours(n.byStart, name, strings.Compare), neighbours(n.byEnd, name, compareEnds))
}

// neighbours returns the part of a sorted list around the place of name.
func neighbours(sorted []string, name string, compare func(a, b string) int) []string {
	const eachSide = 32
	at, _ := slices.BinarySearchFunc(sorted, name, compare)
	return sorted[max(at-eachSide, 0):min(at+eachSide, len(sorted))]
}

// compareEnds compares two texts from their last bytes to their first.
func compareEnds(a, b string) int {
	for i := 1; i <= min(len(a), len(b)); i++ {
		if order := cmp.Compare(a[len(a)-i], b[len(b)-i]); order != 0 {
			return order
		}
	}
	return cmp.Compare(len(a), len(b))
}
