package syntax

import (
	"math/bits"
	"strings"

	"github.com/agext/levenshtein"
)

// maxCandidates keeps many misses among many names from taking quadratic time.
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
