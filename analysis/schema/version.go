package schema

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/go-version"
)

// Allows reports whether every constraint allows a version number.
// A malformed constraint allows none, and only an empty one allows a version that is not known.
func Allows(constraints []string, number string) bool {
	v, _ := version.NewVersion(number)
	for _, constraint := range constraints {
		if strings.TrimSpace(constraint) == "" {
			continue
		}
		for term := range strings.SplitSeq(constraint, ",") {
			term = strings.TrimSpace(term)
			// To Terraform, "~> 5" keeps a provider below 6. go-version gives it no upper bound.
			if strings.HasPrefix(term, "~>") && !strings.Contains(term, ".") {
				term += ".0"
			}
			c, err := version.NewConstraint(term)
			if err != nil || v == nil || !c.Check(v) {
				return false
			}
		}
	}
	return true
}

// AllowedVersions returns those of some versions that every constraint allows, the highest first.
// A prerelease is selected only by name.
func AllowedVersions(versions, constraints []string) []string {
	var allowed version.Collection
	for _, text := range versions {
		v, err := version.NewVersion(text)
		if err != nil || v.Prerelease() != "" && !strings.Contains(strings.Join(constraints, ","), text) {
			continue
		}
		if Allows(constraints, text) {
			allowed = append(allowed, v)
		}
	}
	slices.SortFunc(allowed, func(a, b *version.Version) int { return b.Compare(a) })
	texts := make([]string, len(allowed))
	for i, v := range allowed {
		texts[i] = v.Original()
	}
	return texts
}

// Major returns the first number of the provider's version, as text.
func (p *Provider) Major() string { return majorOf(p.Version) }

func majorOf(number string) string {
	major, _, _ := strings.Cut(number, ".")
	return major
}

var versionInConstraint = regexp.MustCompile(`0*(\d+)(?:\.(\d+))?[\w.-]*`)

// allowsMajor reports whether some constraints allow any version with that first number.
// If they do, they allow the first, one that they name, or the last patch of one that they name.
func allowsMajor(constraints []string, major string) bool {
	candidates := []string{major + ".0.0"}
	for _, named := range versionInConstraint.FindAllStringSubmatch(strings.Join(constraints, ","), -1) {
		if named[1] == major {
			candidates = append(candidates, named[0], fmt.Sprintf("%s.%s.9999", major, cmp.Or(named[2], "0")))
		}
	}
	return slices.ContainsFunc(candidates, func(v string) bool { return Allows(constraints, v) })
}
