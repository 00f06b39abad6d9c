// Package release knows which releases of Terraform and OpenTofu brought the parts of the language, and which a required_version allows.
//
// Only the newest release that is allowed matters: what that lacks, every plan lacks.
package release

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/go-version"
)

// Minor is a release without its patch number. 105 is 1.5.
type Minor int

// Any stands for the newest release where nothing that hcl-ls knows is ruled out.
const Any Minor = 0

// Other marks: the first release of OpenTofu, the newest that any table names, and a release that does not exist.
const (
	FirstOpenTofu Minor = 106
	latest        Minor = 115
	Never         Minor = 9999
)

func (m Minor) String() string { return fmt.Sprintf("%d.%d", m/100, m%100) }

// IsConstraint reports whether a text is a valid required_version.
func IsConstraint(text string) bool {
	_, err := version.NewConstraint(text)
	return err == nil
}

// Newest returns the newest release that all of some values of required_version allow. It returns false if they allow none.
// It passes over a malformed one, and one that names a prerelease.
func Newest(required []string) (Minor, bool) {
	var constraints version.Constraints
	for _, text := range required {
		if parsed, err := version.NewConstraint(text); err == nil && !strings.Contains(text, "-") {
			constraints = append(constraints, parsed...)
		}
	}
	newest := Minor(-1)
	for _, sample := range Samples(required) {
		if v, err := version.NewVersion(sample); err == nil && constraints.Check(v) {
			newest = max(newest, Minor(100*v.Segments()[0]+min(v.Segments()[1], 99)))
		}
	}
	if newest < 0 || newest >= latest {
		return Any, newest >= 0
	}
	return newest, true
}

var numbers = regexp.MustCompile(`\d+(\.\d+){0,2}`)

// Samples returns versions at and around the edges of some constraints. If any version meets them all, one of the newest minor release that does is among these.
func Samples(constraints []string) []string {
	samples := []string{"999.0.0"}
	for _, text := range numbers.FindAllString(strings.Join(constraints, ","), -1) {
		v, err := version.NewVersion(text)
		if err != nil {
			continue
		}
		major, minor, patch := v.Segments()[0], v.Segments()[1], v.Segments()[2]
		for _, near := range [][3]int{
			{major, minor, patch}, {major, minor, patch + 1}, {major, minor, patch - 1},
			{major, minor - 1, 999}, {major, 999, 0}, {major - 1, 999, 0},
		} {
			if slices.Min(near[:]) >= 0 {
				samples = append(samples, fmt.Sprintf("%d.%d.%d", near[0], near[1], near[2]))
			}
		}
	}
	return samples
}
