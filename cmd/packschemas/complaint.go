package main

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

// A complaint is one of Terraform's errors, with the path of the line that it points at.
type complaint struct {
	path, message string
}

func complaintOf(d diagnostic, path string) complaint {
	return complaint{path: path, message: strings.Join(strings.Fields(d.Summary+": "+d.Detail), " ")}
}

var crashed = regexp.MustCompile(`^(Request cancelled|Plugin did not respond|Plugin error):`)

// crash reports whether the error only says that the provider is gone.
func (c complaint) crash() bool { return crashed.MatchString(c.message) }

// duringPlan reports whether the provider was planning this very trial when it failed.
func (c complaint) duringPlan() bool { return strings.Contains(c.message, "PlanResourceChange") }

var (
	// indexStep is [0], .0 or [Value("x")].
	indexStep = regexp.MustCompile(`\[Value\(.*?\)\]|\[[^\]]*\]|\.\d+\b`)
	// parentStep is a name, and the < with which the plugin framework goes back up from it.
	parentStep = regexp.MustCompile(`\w+\.<\.?`)
)

// pathsIn turns lists such as `a.0.b,c[0].d.<.e` into paths. An empty list stands for self.
func pathsIn(lists []string, self string) []string {
	var paths []string
	for _, list := range lists {
		for path := range strings.SplitSeq(indexStep.ReplaceAllString(list, ""), ",") {
			for parentStep.MatchString(path) {
				path = parentStep.ReplaceAllString(path, "")
			}
			paths = append(paths, cmp.Or(strings.TrimSpace(path), self))
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}
