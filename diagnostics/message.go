package diagnostics

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"hcl-ls/analysis"
	"hcl-ls/analysis/addrs"
	"hcl-ls/analysis/assume"
	"hcl-ls/analysis/config"
	"hcl-ls/analysis/problem"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/value"
	"hcl-ls/analysis/workspace"
	"hcl-ls/diagnostics/rules"
)

// message composes the text of a diagnostic: what is wrong, where and when the plan fails, the way out, and what is assumed.
func message(r rules.Report, gist string, where reach) string {
	f := r.Finding
	if f == nil {
		return value.Printable(gist)
	}
	sentences := []string{gist, describeGenerated(f), describeFailure(f, where), describeSwitches(f)}
	if lacksKnownValue(f) {
		sentences = append(sentences, adviseOnUnknown(f)...)
	}
	return value.Printable(joinParts(append(sentences, assume.Sentences(where.assumes))...))
}

// gistOf says what is wrong.
func gistOf(r rules.Report) string {
	if r.Text != "" || r.Finding == nil {
		return r.Text
	}
	return describe(r.Finding)
}

// joinParts puts a space between the parts that are not empty.
func joinParts(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), " ")
}

// lacksKnownValue reports whether planning needs a value, and the finding's chain says why that is unknown.
func lacksKnownValue(f *analysis.Finding) bool { return f.Code.NeedsKnown() && len(f.Chain) > 0 }

// describe says what is wrong, where no rule does.
func describe(f *analysis.Finding) string {
	if lacksKnownValue(f) {
		return describeUnknown(f)
	}
	if f.Code == problem.DeferredRead && len(f.Chain) > 0 {
		return describeDeferredRead(f)
	}
	if guess := syntax.NearMiss(f.Name, f.Candidates); guess != "" {
		return f.Message + " Did you mean " + guess + "?"
	}
	return f.Message
}

// describeFailure says where and when the plan fails, or is empty if there is nothing to add.
func describeFailure(f *analysis.Finding, r reach) string {
	where := describeInstance(f, r.otherInstances)
	environments := describeEnvironments(r.environments)
	if len(r.ids) > 0 {
		environments = "in " + value.List(r.ids, maxNamedEnvironments)
	}
	switch {
	case f.When == "" && !f.Fails():
		if environments == "" {
			return ""
		}
		return "This holds " + environments + "."
	case f.When == "" && where == "" && environments == "":
		return ""
	case where != "" && environments != "":
		where += ","
	}
	failure := joinParts("The plan fails", where, environments, f.When) + "."
	if r.differs && f.Environment.ID.Name != "" {
		failure += " The details above are those of " + f.Environment.ID.Name + "."
	}
	return failure
}

func describeGenerated(f *analysis.Finding) string {
	if f.Generated == "" {
		return ""
	}
	return "It is in the generated " + f.Generated + "."
}

// describeSwitches names the inputs of a unit that turn a finding on, if any do.
func describeSwitches(f *analysis.Finding) string {
	var inputs []string
	for _, step := range f.Switches {
		inputs = append(inputs, step.Node.Name)
	}
	if len(inputs) == 0 {
		return ""
	}
	return "It is turned on by the input " + value.List(inputs, maxNamedInputs) + "."
}

// maxNamedEnvironments is the number of environments that a message names.
const maxNamedEnvironments = 4

// describeEnvironments names some environments, as in "in prod and staging". It is empty if none has a name.
func describeEnvironments(ids []workspace.EnvironmentID) string {
	if !slices.ContainsFunc(ids, func(id workspace.EnvironmentID) bool { return id.Name != "" }) {
		return ""
	}
	oneRoot := ids[0].Dir == ids[len(ids)-1].Dir
	var names []string
	for _, id := range ids {
		if oneRoot {
			names = append(names, cmp.Or(id.Name, "the plan with no flags"))
		} else {
			names = append(names, id.Spelt(filepath.Base(id.Dir)))
		}
	}
	return "in " + value.List(names, maxNamedEnvironments)
}

// describeInstance names the instance that a finding is in, or is empty for a root's only one.
func describeInstance(f *analysis.Finding, others int) string {
	address := f.Instance.String()
	if f.InDownloaded {
		address = f.Chain[0].Subject
	} else if f.Key != (addrs.Key{}) && f.Node.Address != "" {
		n := f.Node
		if n.Kind == config.Argument {
			n = n.Parent
		}
		address = f.Instance.Child(n.Title(), f.Key).String()
	}
	switch {
	case address == "":
		return ""
	case others > 0:
		return fmt.Sprintf("in %s and %s", address, value.Count(others, "other instance"))
	}
	return "in " + address
}
