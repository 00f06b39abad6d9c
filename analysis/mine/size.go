package mine

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"

	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/constraint"
	"hcl-ls/internal/lazy"
)

// mayLimitSize reports whether the provider may bound the field's elements in a way that the schema does not show.
func (f field) mayLimitSize() bool {
	if f.IsBlock() {
		// The plugin framework puts no limits in a schema.
		return !f.body.Legacy && !f.Nested.Nesting.IsSingle() && f.Nested.Max == 0
	}
	return f.scalar() != cty.NilType && (f.Attribute.Type.IsListType() || f.Attribute.Type.IsSetType())
}

var (
	leastElements = lazy.Regexp(`(?:requires|must contain at least) (\d+) (?:item minimum|elements)`)
	mostElements  = lazy.Regexp(`(?:supports|must contain at most|and at most) (\d+) (?:item maximum|elements)`)
)

// manyElements is more than most lists are limited to. maxElements bounds what is tested.
const (
	manyElements = 21
	maxElements  = 200
)

// findSize returns the bounds on the number of a field's elements or blocks.
func findSize(a *asker, s *site, f field) constraint.Bounds {
	path := s.pathOf(f.Name)
	sized := func(n int) trial {
		t := trial{site: s, set: map[string]string{path: ""}, blocks: map[string]int{path: n}}
		switch {
		case !f.IsBlock() && n == 0:
			t.set[path] = "[]"
		case !f.IsBlock():
			t.set[path] = fmt.Sprintf("range(%d)", n)
		}
		return t
	}
	tries := []int{0, manyElements}
	if f.IsBlock() {
		tries = []int{2}
	}
	companions := a.companionsOf(sized(tries[0]))
	isOfOther := func(c Complaint) bool { return !s.mayConcern(c, f.Name) }
	// limitsAt returns the limit that the provider states for each of some sizes, or -1.
	limitsAt := func(wording *regexp.Regexp, sizes ...int) []int {
		var trials []trial
		for _, n := range sizes {
			trials = append(trials, sized(n).with(companions))
		}
		var limits []int
		for _, complaints := range a.askExactly(trials...) {
			limits = append(limits, statedLimit(wording, slices.DeleteFunc(slices.Clone(complaints), isOfOther)))
		}
		return limits
	}
	var size constraint.Bounds
	// The provider must state a limit just outside it, and not at it.
	least := slices.Max(limitsAt(leastElements(), tries...))
	if least > 0 && !f.IsBlock() && slices.Equal(limitsAt(leastElements(), least-1, least), []int{least, -1}) {
		size.Min = new(float64(least))
	}
	most := slices.Max(limitsAt(mostElements(), tries...))
	if most > 0 && slices.Equal(limitsAt(mostElements(), most, most+1), []int{-1, most}) {
		size.Max = new(float64(most))
	}
	if a.failed {
		return constraint.Bounds{}
	}
	return size
}

// statedLimit returns the number in the first complaint that has some wording, or -1.
func statedLimit(wording *regexp.Regexp, complaints []Complaint) int {
	for _, c := range complaints {
		if match := wording.FindStringSubmatch(c.Message); match != nil {
			if n, err := strconv.Atoi(match[1]); err == nil && n <= maxElements {
				return n
			}
		}
	}
	return -1
}
