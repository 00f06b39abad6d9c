package change

import (
	"slices"
	"strings"

	"hcl-ls/analysis/addrs"
)

// maxComparisons bounds the pairs of instances that one search for equals tries.
const maxComparisons = 50_000

// A matcher gives out deployed instances, each once, to the planned ones that they fit.
type matcher struct {
	// byType holds those that are left, in the order of the plan.
	byType map[string][]deployed
	tried  int
}

// matcher returns one for those of the lost instances that are wanted.
func (l *lister) matcher(wanted func(deployed) bool) *matcher {
	m := &matcher{byType: map[string][]deployed{}}
	if len(l.made) == 0 {
		// Nothing will be looked for.
		return m
	}
	for _, d := range l.lost {
		if wanted(d) {
			m.byType[typeOf(d.address)] = append(m.byType[typeOf(d.address)], d)
		}
	}
	return m
}

func typeOf(address addrs.Address) string {
	resourceType, _, _ := strings.Cut(address.Last().Name, ".")
	return resourceType
}

// take returns an instance that fits p. Of several, it prefers one that has its name and its key.
func (m *matcher) take(p planned, fits func(planned, deployed) bool) (deployed, bool) {
	left := m.byType[typeOf(p.address)]
	last := p.address.Last()
	for _, isNear := range []func(addrs.Step) bool{
		func(other addrs.Step) bool { return other == last },
		func(other addrs.Step) bool { return (other.Name == last.Name) != (other.Key == last.Key) },
		func(other addrs.Step) bool { return other.Name != last.Name && other.Key != last.Key },
	} {
		for i, d := range left {
			if m.tried >= maxComparisons || !isNear(d.address.Last()) {
				continue
			}
			m.tried++
			if fits(p, d) {
				m.byType[typeOf(p.address)] = slices.Delete(left, i, i+1)
				return d, true
			}
		}
	}
	return deployed{}, false
}
