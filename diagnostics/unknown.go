package diagnostics

import (
	"fmt"
	"slices"
	"strings"

	"hcl-ls/analysis"
	"hcl-ls/analysis/advice"
	"hcl-ls/analysis/problem"
	"hcl-ls/analysis/value"
)

// describeUnknown says what planning needs, and where its unknown value comes from.
func describeUnknown(f *analysis.Finding) string {
	chain := f.Chain
	if f.InDownloaded && len(chain) > 1 {
		chain = chain[1:]
	}
	verb := "is"
	if f.MayBeKnown && !f.EmptyOnly {
		verb = "may be"
	}
	text := fmt.Sprintf("%s needs %s, which %s known only after apply", f.Name, chain[0].Subject, verb)
	if origin, _ := value.Scan(f.Value).Origins.Find(value.Unknown); origin.Name() != chain[0].Subject {
		text += " (from " + origin.Name() + ")"
	}
	if i := slices.IndexFunc(chain, isDependsOn); i >= 0 {
		text += ", because the depends_on of " + chain[i].Subject + " puts off the read"
	}
	return text + "."
}

func isDependsOn(step analysis.Step) bool { return step.DependsOn }

// waysOut gives the usual cure for each kind of value that planning needs.
var waysOut = map[problem.Code]string{
	problem.UnknownCount:    "Use a separate bool",
	problem.UnknownForEach:  "Use keys that the configuration gives",
	problem.UnknownArgument: "Use a value that the configuration gives",
}

// adviseOnUnknown returns the sentences that say how to make a value known while planning.
func adviseOnUnknown(f *analysis.Finding) []string {
	way := waysOut[f.Code]
	if slices.ContainsFunc(f.Chain, isDependsOn) {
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
		way += " -target=" + quoteForShell(address.String())
	}
	sentences := []string{way + " first."}
	switch {
	case f.Severity != problem.Error:
	case f.Environment.Assumes.EmptyState:
		sentences = append(sentences, "The base does not have it yet, or this edit changes it.")
	case f.Environment.StateFile == "":
		sentences = append(sentences, "If this is not a first apply, "+advice.SelectState+".")
	}
	return sentences
}

// quoteForShell quotes an address that has an instance key.
func quoteForShell(address string) string {
	if !strings.ContainsAny(address, `["`) {
		return address
	}
	return "'" + strings.ReplaceAll(address, "'", `'\''`) + "'"
}

// describeDeferredRead says why a data source is not read while planning. The finding must have a chain.
func describeDeferredRead(f *analysis.Finding) string {
	first := f.Chain[0]
	last := f.Chain[len(f.Chain)-1]
	refersToResource := first.Node == f.Node && first.Object != "" && len(f.Chain) == 2
	text := f.Node.Address + " is not read until apply, because "
	switch {
	case first.DependsOn:
		return text + "the depends_on of " + first.Subject + " waits for " + last.Subject + "."
	case refersToResource:
		return text + "it depends on " + last.String() + ". A known value that arrives through a local does not put it off."
	}
	return text + "it needs " + first.Subject + ", which is known only then."
}
