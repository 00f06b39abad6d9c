package diagnostics

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"hcl-ls/analysis"
	"hcl-ls/analysis/addrs"
	"hcl-ls/analysis/config"
	"hcl-ls/analysis/problem"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/value"
	"hcl-ls/diagnostics/rules"
)

// message composes the text of a diagnostic: what is wrong, where and when the plan fails, and the way out.
// Others is the number of further instances that fail in the same way: 2 gives "… and 2 other instances".
func message(r rules.Report, others int) string {
	f := r.Finding
	if f == nil {
		return value.Printable(r.Text)
	}
	sentences := []string{cmp.Or(r.Text, describe(f)), describeFailure(f, others)}
	if lacksKnownValue(f) {
		sentences = append(sentences, adviseOnUnknown(f)...)
	}
	return value.Printable(joinParts(sentences...))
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
func describeFailure(f *analysis.Finding, others int) string {
	where := describeInstance(f, others)
	if f.When == "" && (where == "" || f.Severity != problem.Error) {
		return ""
	}
	return joinParts("The plan fails", where, f.When) + "."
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
