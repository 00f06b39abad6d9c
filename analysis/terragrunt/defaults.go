package terragrunt

import (
	"cmp"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/assume"
	"hcl-ls/analysis/digest"
	"hcl-ls/analysis/value"
)

// maxNamedDefaults is the number of calls of get_env that one assumption names.
const maxNamedDefaults = 3

// noteDefaults marks what rests on the defaults of some calls of get_env. open is the unit as it is evaluated without them.
func (u *Unit) noteDefaults(open *Unit, calls []string) {
	assumesAll := assumptionAbout(calls)
	for name, input := range u.Inputs.ByName {
		input.Assumes = restingOn(input.Value, cmp.Or(open.Inputs.ByName[name].Value, open.Inputs.More.Value, cty.DynamicVal), calls)
		u.Inputs.ByName[name] = input
	}
	for i, p := range u.Problems {
		isSame := func(other Problem) bool {
			return other.Code == p.Code && other.Severity == p.Severity && other.At.Same(p.At)
		}
		if !slices.ContainsFunc(open.Problems, isSame) {
			u.Problems[i].Assumes = assumesAll
		}
	}
	for i, d := range u.Dependencies {
		if !slices.ContainsFunc(open.Dependencies, func(other Dependency) bool { return other.Dir == d.Dir }) {
			u.Dependencies[i].Assumes = assumesAll
		}
	}
	sameFlag := func(a, b Flag) bool { return a.Name == b.Name && a.Text == b.Text && a.Path == b.Path }
	mayHaveMore := u.Inputs.More.Value == cty.NilVal && open.Inputs.More.Value != cty.NilVal
	if mayHaveMore || u.Source.Address != open.Source.Address || !slices.EqualFunc(u.Flags, open.Flags, sameFlag) {
		u.Assumes = append(u.Assumes, assumesAll...)
	}
	// Terraform checks the text of a module whatever its inputs, so no default may get into that.
	u.Generated = open.Generated
	u.Writers = open.Writers
	u.Reads.Add(open.Reads)
}

// restingOn returns what v assumes, given its value without the defaults of some calls of get_env.
func restingOn(v, open cty.Value, calls []string) []assume.Assumption {
	if hashOf(v) == hashOf(open) {
		return nil
	}
	// A hole keeps only its first origin.
	if origin, _ := value.Scan(open).Origins.Find(value.Whole); slices.Contains(calls, origin.Address) {
		calls = []string{origin.Address}
	}
	return assumptionAbout(calls)
}

func assumptionAbout(calls []string) []assume.Assumption {
	return []assume.Assumption{{Kind: assume.EnvDefault, Subject: value.List(calls, maxNamedDefaults)}}
}

func hashOf(v cty.Value) digest.Hash {
	hash, _ := value.Hash(v)
	return hash
}
