// Package assume names what hcl-ls takes for granted where a repository does not say how it is planned.
//
// A finding that rests on an assumption is no error. Each kind is worded here,
// once, for diagnostics, hovers and the predicted plan.
package assume

import (
	"slices"
	"strings"

	"hcl-ls/analysis/advice"
)

// Kind is a kind of assumption.
type Kind uint8

// The kinds.
const (
	// EmptyState says that the root's real state is in a backend, and none is selected.
	EmptyState Kind = iota
	// FirstApply is like EmptyState, where the base shows that the resources are not new.
	FirstApply
	// BaseApplied says that what is deployed is just what the base declares.
	BaseApplied
	// Default says that variables have their defaults, though the root's real inputs are elsewhere.
	Default
	// FoundInputs says that the environment was found by the names of its files.
	FoundInputs
	// Workspace says that terraform.workspace is the environment's name.
	Workspace
	// AllFiles says that no configuration file is missing, though git ignores some names.
	AllFiles
	// ProviderVersion says that the plan uses the version of a provider whose schema is at hand.
	ProviderVersion
	// Kept says that a provider plans some arguments as they are written, though no probe has shown that.
	Kept
	// EnvDefault says that Terragrunt's get_env gives its default.
	EnvDefault
	// UnitSource says that a unit's source, which is remote or can't be evaluated, is a module of the workspace.
	UnitSource
	// NothingGenerated says that what Terragrunt writes into the module, and that can't be evaluated, does not matter.
	NothingGenerated
	// NoUnit says that a module is planned as it is, though units generate files for the modules beside it.
	NoUnit
	// NoOtherInputs says that a unit is given nothing from outside the repository.
	NoOtherInputs
	// NotExcluded says that a unit is planned, though its exclude block leaves it out of runs of many units.
	NotExcluded
)

// Assumption is one thing that is taken for granted.
type Assumption struct {
	Kind Kind
	// Subject is what it is about: variables, files, a workspace, a pattern of .gitignore, a provider with its version.
	Subject string
}

// wording has "%" for the subject. A clause follows "This assumes", and a remedy says how to settle it.
var wording = [...]struct{ clause, remedy string }{
	EmptyState:      {"an empty state, though the root has a backend", "To settle that, " + advice.SelectState + "."},
	FirstApply:      {"a first apply", "The base already has the resource, so this holds only for a new deployment. To be sure, " + advice.SelectState + "."},
	BaseApplied:     {"that the base, %, is applied", "To be sure, " + advice.SelectState + "."},
	Default:         {"the default of %", "To settle that, declare an environment in .hcl-ls.hcl, or " + advice.SelectVarFile + "."},
	FoundInputs:     {"that the root is planned with %", "To settle that, declare the environment in .hcl-ls.hcl, or " + advice.SelectEnvironment + "."},
	Workspace:       {"that terraform.workspace is %", "To settle that, set workspace in .hcl-ls.hcl, or " + advice.SetWorkspace + "."},
	AllFiles:        {"that nothing writes a file named %, which git ignores", "To settle that, generate the file."},
	Kept:            {"that the provider plans % as written", "To settle that, refer to its value directly."},
	ProviderVersion: {"that the plan uses %", "To settle that, commit a lock file and " + advice.Fetch + "."},

	EnvDefault:       {"the default of %", "To settle that, set env in an environments block of .hcl-ls.hcl."},
	UnitSource:       {"that the unit's source is %, as it is here", "To settle that, " + advice.Fetch + ", or set what the source needs in env in .hcl-ls.hcl."},
	NothingGenerated: {"that % does not write it", "hcl-ls can't evaluate all of that block."},
	NoUnit:           {"that it is planned with no Terragrunt unit, unlike the modules beside it", "To settle that, give it a unit, or skip it in .hcl-ls.hcl."},
	NoOtherInputs:    {"that no flag or TF_VAR_ variable gives it", "To settle that, set vars in an environments block of .hcl-ls.hcl."},
	NotExcluded:      {"that the unit is planned in spite of its exclude block", "A run of all units leaves it out."},
}

// Clause returns the words that follow "This assumes".
func (a Assumption) Clause() string {
	return strings.Replace(wording[a.Kind].clause, "%", a.Subject, 1)
}

// OfEach returns some assumptions in words that fit every environment of their root, each once.
func OfEach(all []Assumption) []Assumption {
	var general []Assumption
	for _, a := range all {
		switch a.Kind {
		case UnitSource:
			if slices.ContainsFunc(all, func(other Assumption) bool { return other.Kind == UnitSource && other != a }) {
				a.Subject = "its module in this repository"
			}
		case FoundInputs:
			a.Subject = "the variable files that each environment was found by"
		case Workspace:
			a.Subject = "each environment's name"
		}
		if !slices.Contains(general, a) {
			general = append(general, a)
		}
	}
	return general
}

// Sentences words some assumptions, and how to settle the first. It returns "" for none.
func Sentences(all []Assumption) string {
	if len(all) == 0 {
		return ""
	}
	return "This assumes " + strings.Join(Clauses(all), ", and ") + ". " + wording[all[0].Kind].remedy
}

// Clauses returns the clause of each assumption.
func Clauses(all []Assumption) []string {
	var clauses []string
	for _, a := range all {
		clauses = append(clauses, a.Clause())
	}
	return clauses
}
