package diagnostics

import (
	"fmt"
	"slices"
	"strings"

	"hcl-ls/analysis"
	"hcl-ls/analysis/addrs"
	"hcl-ls/analysis/config"
	"hcl-ls/analysis/problem"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/value"
)

// message words a finding that that many other instances share: the thing, the cause, when, and the way out.
func message(f *analysis.Finding, others int) string {
	sentences := []string{f.Message}
	unknown := f.Code.NeedsKnown() && len(f.Chain) > 0
	switch {
	case unknown:
		sentences[0] = needs(f)
	case f.Code == problem.DeferredRead:
		sentences[0] = deferredRead(f)
	default:
		if guess := syntax.NearMiss(f.Name, f.Candidates); guess != "" {
			sentences = append(sentences, "Did you mean "+guess+"?")
		}
	}
	if where := where(f, others); f.When != "" {
		sentences = append(sentences, strings.Join(strings.Fields("The plan fails "+where+" "+f.When), " ")+".")
	} else if where != "" && f.Severity == problem.Error {
		sentences = append(sentences, "The plan fails "+where+".")
	}
	if unknown {
		sentences = append(sentences, waysOut(f)...)
	}
	return value.Printable(strings.Join(sentences, " "))
}

// where names the instance that a finding is in.
func where(f *analysis.Finding, others int) string {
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

// needs says what planning needs and lacks.
func needs(f *analysis.Finding) string {
	chain := f.Chain
	if f.InDownloaded && len(chain) > 1 {
		chain = chain[1:]
	}
	origin, _ := value.Scan(f.Value).Origins.Find(value.Unknown)
	verb := "is"
	if f.Severity < problem.Error && !f.EmptyOnly && strings.HasPrefix(f.When, "depending") {
		verb = "may be"
	}
	text := fmt.Sprintf("%s needs %s, which %s known only after apply", f.Name, chain[0].Subject, verb)
	if origin.Name() != chain[0].Subject {
		text += " (from " + origin.Name() + ")"
	}
	if i := slices.IndexFunc(chain, func(step analysis.Step) bool { return step.DependsOn }); i >= 0 {
		text += ", because the depends_on of " + chain[i].Subject + " puts off the read"
	}
	return text + "."
}

func waysOut(f *analysis.Finding) []string {
	way := map[problem.Code]string{
		problem.UnknownCount:    "Use a separate bool",
		problem.UnknownForEach:  "Use keys that the configuration gives",
		problem.UnknownArgument: "Use a value that the configuration gives",
	}[f.Code]
	if slices.ContainsFunc(f.Chain, func(step analysis.Step) bool { return step.DependsOn }) {
		way = "Remove or narrow that depends_on"
	}
	if way == "" {
		return nil
	}
	if len(f.Targets) == 0 {
		return []string{way + "."}
	}
	way += ", or apply"
	for _, address := range f.Targets {
		target := address.String()
		if way += " -target="; strings.ContainsAny(target, `["`) {
			target = "'" + strings.ReplaceAll(target, "'", `'\''`) + "'"
		}
		way += target
	}
	if way += " first."; f.Environment.StateFile == "" && f.Severity == problem.Error {
		return []string{way, "Not a first apply? Select a state (--state, stateFile)."}
	}
	return []string{way}
}

func deferredRead(f *analysis.Finding) string {
	text := strings.TrimSuffix(f.Message, ".")
	if len(f.Chain) == 0 {
		return f.Message
	}
	first, last := f.Chain[0], f.Chain[len(f.Chain)-1]
	switch {
	case first.DependsOn:
		return fmt.Sprintf("%s, because the depends_on of %s waits for %s.", text, first.Subject, last.Subject)
	case first.Node == f.Node && first.Object != "" && len(f.Chain) == 2:
		return fmt.Sprintf("%s, because it depends on %s, which is yet to be created. A known value that arrives through a local does not put it off.", text, last.Subject)
	}
	return fmt.Sprintf("%s, because it needs %s, which is known only then.", text, first.Subject)
}
