package syntax

import (
	"strings"

	"github.com/agext/levenshtein"
)

// NearMiss returns the candidate that name is most likely a typo of, or "".
func NearMiss(name string, candidates []string) string {
	// Two slips turn any short name into any other.
	best, limit := "", min(2, len(name)/2)
	lower := strings.ToLower(name)
	for _, candidate := range candidates {
		if candidate == name || max(len(candidate)-len(name), len(name)-len(candidate)) > limit {
			continue
		}
		distance := levenshtein.Distance(lower, strings.ToLower(candidate), nil)
		if distance < limit || distance == limit && (best == "" || candidate < best) {
			best, limit = candidate, distance
		}
	}
	return best
}
