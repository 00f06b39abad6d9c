package analysis

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"hcl-ls/analysis/config"
	"hcl-ls/analysis/dialect"
	"hcl-ls/analysis/digest"
	"hcl-ls/analysis/problem"
	"hcl-ls/analysis/release"
	"hcl-ls/analysis/value"
	"hcl-ls/analysis/wiring"
	"hcl-ls/analysis/workspace"
)

// versions is what the version constraints of all the modules under a root come to.
type versions struct {
	// newest is the newest release that required_version allows.
	newest release.Minor
	// conflicts word the sets of constraints that nothing meets.
	conflicts []string
}

func (s *Snapshot) versionsOf(root *workspace.Root) *versions {
	key := digest.Of("versions").Int(int(root.Dialect))
	for _, m := range root.Modules() {
		key = key.Mix(m.RequirementsHash())
	}
	return remembered(&s.shared.memo, key, func() *versions { return s.findVersions(root) })
}

func (s *Snapshot) findVersions(root *workspace.Root) *versions {
	var ofProgram []string
	ofProviders := map[string][]string{}
	for _, m := range root.Modules() {
		ofProgram = append(ofProgram, m.RequiredVersions()...)
		for name := range m.RequiredProviders() {
			required := m.Requirement(name)
			ofProviders[required.Source] = append(ofProviders[required.Source], required.Constraints...)
		}
	}
	newest, ok := release.Newest(ofProgram)
	v := &versions{newest: newest}
	if !ok {
		v.conflicts = append(v.conflicts, describeConflict(root.Dialect.String(), ofProgram))
	}
	if root.Dialect == dialect.OpenTofu && newest < release.FirstOpenTofu {
		// The constraint is meant for Terraform, and says nothing of OpenTofu's language.
		v.newest = release.Any
	}
	for _, source := range slices.Sorted(maps.Keys(ofProviders)) {
		if s.contradict(ofProviders[source]) {
			v.conflicts = append(v.conflicts, describeConflict(source, ofProviders[source]))
		}
	}
	return v
}

// contradict is [wiring.Contradict], which is slow. Most roots of a repository have the same constraints.
func (s *Snapshot) contradict(constraints []string) bool {
	distinct := slices.Compact(slices.Sorted(slices.Values(constraints)))
	key := digest.Of("contradict").Text(strings.Join(distinct, "\n"))
	return remembered(&s.shared.memo, key, func() bool { return wiring.Contradict(distinct) })
}

// maxNamedConstraints is the number of constraints that a message quotes.
const maxNamedConstraints = 6

func describeConflict(subject string, constraints []string) string {
	var quoted []string
	for _, constraint := range slices.Compact(slices.Sorted(slices.Values(constraints))) {
		quoted = append(quoted, strconv.Quote(constraint))
	}
	const format = "No version of %s meets all that this module and those under it require: %s. Loosen one."
	return fmt.Sprintf(format, subject, value.List(quoted, maxNamedConstraints))
}

// versionConflicts returns the constraints under a root instance that nothing meets. place is the declaration that stands for the root.
func (in *Instance) versionConflicts(place *config.Node) []Finding {
	var found []Finding
	if conflicts := in.session.snapshot.versionsOf(in.Root).conflicts; len(conflicts) > 0 {
		p := problem.Problem{Code: problem.InvalidArgument, Severity: problem.Error, Range: place.NameRange, Message: strings.Join(conflicts, " ")}
		for _, call := range in.Root.RemoteCalls() {
			if call.Callee.Assumes != "" {
				p.Severity = problem.Warning
				p.When = call.Callee.Assumes
			}
		}
		found = append(found, in.finding(place, p))
	}
	return found
}
