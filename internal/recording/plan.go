// Package recording runs the real Terraform for a test, and keeps its plan as a text that a person can read:
//
//	aws_vpc.main
//	  arn, id = ?
//	  cidr_block = "10.0.0.0/16"
//	data.aws_iam_policy_document.read (deferred)
//	  statement = [{"resources":[?]}]
//	outputs
//	  sensitive password = "swordfish"
//
// A value is JSON, with ? for an unknown. Providers get dummy credentials and a local mock, never the
// caller's environment. The package imports nothing of the analysis, which it is there to judge.
package recording

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Outputs is the address under which a [Plan] has the outputs of the root module.
const Outputs = "outputs"

const (
	unknownText     = "?"
	deferredSuffix  = " (deferred)"
	sensitivePrefix = "sensitive "
	// lineWidth is where a list of names goes on to a further line.
	lineWidth = 110
)

// Plan holds the resource instances that exist after apply, by address, and the [Outputs].
type Plan map[string]Instance

// Instance is a resource instance.
type Instance struct {
	// Facts are the top-level attributes and block types, by name.
	Facts map[string]Fact
	// Deferred says that a data source is not read until apply.
	Deferred bool
}

// Fact is what the plan holds for an attribute or an output.
type Fact struct {
	// Text is JSON, with ? for each unknown.
	Text string
	// Sensitive says that some part is.
	Sensitive bool
}

// Unknown reports whether the whole value is known only after apply.
func (f Fact) Unknown() bool { return f.Text == unknownText }

// Value returns the value as encoding/json decodes it, if it is wholly known.
func (f Fact) Value() (v any, known bool) {
	err := json.Unmarshal([]byte(f.Text), &v)
	return v, err == nil
}

// String returns the text that [Parse] reads. Names with equal facts share a line.
func (p Plan) String() string {
	var out strings.Builder
	for _, address := range slices.Sorted(maps.Keys(p)) {
		out.WriteString(address)
		if p[address].Deferred {
			out.WriteString(deferredSuffix)
		}
		out.WriteString("\n")
		writeFacts(&out, p[address].Facts)
	}
	return out.String()
}

func writeFacts(out *strings.Builder, facts map[string]Fact) {
	var distinct []Fact
	names := map[Fact][]string{}
	for _, name := range slices.Sorted(maps.Keys(facts)) {
		fact := facts[name]
		if names[fact] == nil {
			distinct = append(distinct, fact)
		}
		names[fact] = append(names[fact], name)
	}
	for _, fact := range distinct {
		prefix := ""
		if fact.Sensitive {
			prefix = sensitivePrefix
		}
		for _, list := range Wrap(names[fact]) {
			fmt.Fprintf(out, "  %s%s = %s\n", prefix, list, fact.Text)
		}
	}
}

// Wrap joins names with commas, in as many lines as they need.
func Wrap(names []string) []string {
	var lines []string
	for _, name := range names {
		last := len(lines) - 1
		if last < 0 || len(lines[last])+len(name) > lineWidth {
			lines = append(lines, name)
		} else {
			lines[last] += ", " + name
		}
	}
	return lines
}

// Parse reads what [Plan.String] wrote.
func Parse(text string) (Plan, error) {
	plan := Plan{}
	var facts map[string]Fact
	for line := range strings.Lines(text) {
		entry, indented := strings.CutPrefix(strings.TrimRight(line, "\r\n"), "  ")
		if !indented {
			address, deferred := strings.CutSuffix(entry, deferredSuffix)
			facts = map[string]Fact{}
			plan[address] = Instance{Facts: facts, Deferred: deferred}
			continue
		}
		names, value, ok := strings.Cut(entry, " = ")
		if !ok || facts == nil {
			return nil, fmt.Errorf("not a fact of an instance: %q", line)
		}
		names, sensitive := strings.CutPrefix(names, sensitivePrefix)
		for name := range strings.SplitSeq(names, ", ") {
			facts[name] = Fact{Text: value, Sensitive: sensitive}
		}
	}
	return plan, nil
}
