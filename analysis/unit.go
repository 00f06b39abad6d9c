package analysis

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"

	"hcl-ls/analysis/addrs"
	"hcl-ls/analysis/config"
	"hcl-ls/analysis/problem"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/terragrunt"
	"hcl-ls/analysis/value"
	"hcl-ls/analysis/workspace"
)

// UnitsFor returns the environments under which a Terragrunt file is shown. One that no unit uses is evaluated alone, in its directory.
func (s *Snapshot) UnitsFor(file *syntax.File) []workspace.EnvironmentID {
	if units := s.UnitsUsing(file.Path); len(units) > 0 {
		return units
	}
	return []workspace.EnvironmentID{{Dir: file.Dir()}}
}

// VisitUnit calls visit with two evaluations of a Terragrunt file, under one of [Snapshot.UnitsFor]. In seen, the outputs
// of dependencies have their names. In expected, they are what the other units are predicted to give.
// Both are for display, and hide what is under the names of sensitive inputs.
func (s *Snapshot) VisitUnit(ctx context.Context, id workspace.EnvironmentID, file *syntax.File, visit func(seen, expected *terragrunt.Evaluation)) error {
	return s.inKeptSession(ctx, func(se *session) {
		open := func(p premise) *terragrunt.Evaluation {
			options := se.unitOptions(id, p)
			if len(s.UnitsUsing(file.Path)) == 0 {
				options.Path = file.Path
			}
			options.Sensitive = s.SensitiveInputs(file.Path)
			return terragrunt.Open(options)
		}
		if seen := open(premise{}); seen != nil {
			visit(seen, open(premise{expects: true}))
		}
	})
}

// UnitProblems returns the mistakes in the Terragrunt files of a unit, with the outputs that its dependencies lack.
func (s *Snapshot) UnitProblems(ctx context.Context, id workspace.EnvironmentID) (problems []terragrunt.Problem, err error) {
	u := s.Unit(id)
	if !slices.ContainsFunc(u.Dependencies, func(d terragrunt.Dependency) bool { return d.Name != "" }) {
		return u.Problems, nil
	}
	err = newSession(ctx, s).run(func(se *session) { problems = terragrunt.Evaluate(se.unitOptions(id, premise{})).Problems })
	return problems, err
}

// CheckInputs returns what the variables of a root module refuse of an environment's inputs.
func (s *Snapshot) CheckInputs(ctx context.Context, id workspace.EnvironmentID) (found []Finding, err error) {
	err = s.inKeptSession(ctx, func(se *session) {
		se.hurried = true
		in := se.plan(id, premise{})
		for _, variable := range in.Module.All(config.Variable) {
			if _, given := in.Environment.Inputs[variable.Name]; given {
				found = append(found, in.findings(append([]*config.Node{variable}, variable.Children...))...)
			}
		}
		found = se.weigh(in.Root, found)
	})
	return found, err
}

// ExpectedRefusals returns what the variables of a unit's module would refuse of the outputs that its dependencies are predicted to have.
func (s *Snapshot) ExpectedRefusals(ctx context.Context, id workspace.EnvironmentID) (found []Finding, err error) {
	// Units share their dependencies, which the kept session has planned for the last one.
	err = s.inKeptSession(ctx, func(se *session) {
		in := se.plan(id, premise{expects: true})
		for _, variable := range in.Module.All(config.Variable) {
			if given := in.Environment.InputFor(variable.Name); given != nil && given.FromUnit && NeedsOtherRoot(given.Value) {
				found = append(found, in.refusalsOfOwnValue(variable)...)
			}
		}
	})
	for i := range found {
		found[i].Severity = problem.Warning
		found[i].When = "once its dependencies are applied as they are written"
		found[i] = found[i].written()
	}
	return found, err
}

// own returns a declaration as the instance's module has it. The root module of a unit has
// more files than the directory that the editor shows. If a file of the unit replaces the declaration's, it returns that as it is.
func (in *Instance) own(n *config.Node) *config.Node {
	m := in.Module
	switch {
	case n.Module == m:
		return n
	case n.IsAdopted():
		return m.Adopt(n.Decl, n.File)
	case n.Address != "":
		return cmp.Or(m.Lookup(n.Address), n)
	}
	if i := slices.IndexFunc(m.Nodes, func(other *config.Node) bool { return other.Decl == n.Decl }); i >= 0 {
		return m.Nodes[i]
	}
	return n
}

// hasFilesOf reports whether the instance's module has the files in a directory.
func (in *Instance) hasFilesOf(dir string) bool {
	return in.Module.Dir == dir || in.Parent == nil && in.Root.Dir == dir
}

// followInput continues a chain at a variable of a unit's module, into the inputs of the unit. It returns false if those don't have the origin.
func (in *Instance) followInput(steps []Step, variable *config.Node, origin value.Origin) ([]Step, bool) {
	input := in.inputFor(variable)
	if input == nil || !input.FromUnit || !value.ComesFrom(input.Value, origin) {
		return steps, false
	}
	steps = append(steps, in.setByUnit(variable, input))
	last := ending(variable, variable.NameRange, origin)
	last.At = cmp.Or(in.Root.Unit.Origins[origin], input.At)
	return append(steps, last), true
}

func (in *Instance) setByUnit(variable *config.Node, input *workspace.Input) Step {
	return Step{At: input.At, Node: variable, Subject: variable.Address, Note: "an input of", Object: in.Root.Name()}
}

// switchesOf returns the inputs of a unit without which a value that planning needs would not certainly be unknown:
//
//	count = var.own_key ? length(aws_kms_key.new.id) : 0
func (se *session) switchesOf(f Finding) []Step {
	if f.Environment == nil || f.Environment.Root.Unit == nil || !f.Code.NeedsKnown() {
		return nil
	}
	top := se.plan(f.Environment.ID, premise{})
	in := top.find(f.owner)
	if in == nil || !se.holdsUnder(premise{}, f) {
		return nil
	}
	suspects := in.inputsBehind(in.Module.Nodes[f.Node.Index], func(root *Instance, n *config.Node) string {
		if _, given := f.Environment.Inputs[n.Name]; given && root.Parent == nil && n.Kind == config.Variable {
			return n.Address
		}
		return ""
	})
	var steps []Step
	for _, address := range suspects[:min(len(suspects), maxSuspects)] {
		variable := top.Module.Lookup(address)
		input := top.inputFor(variable)
		if input.At.File != nil && !se.holdsUnder(premise{doubt: doubt(address)}, f) {
			step := top.setByUnit(variable, input)
			step.Note = "which turns this on, an input of"
			steps = append(steps, step)
		}
	}
	return steps
}

// findingsInDownloadedTop returns the failures of a unit whose module is downloaded.
func (in *Instance) findingsInDownloadedTop() []Finding {
	var found []Finding
	in.Walk(func(inner *Instance) bool {
		for _, f := range inner.findings(inner.Module.Nodes) {
			if concernsCaller(f) {
				f.InDownloaded = in.session.snapshot.Downloaded(f.At.Written().File.Path)
				found = append(found, f)
			}
		}
		return true
	})
	return found
}

// movedToUnit returns a weighed finding in the downloaded module of a unit as one of the unit's own file.
// The user can't edit that module, so it is placed at the input that turns it on, or else at the source.
func (f Finding) movedToUnit(u *terragrunt.Unit) Finding {
	inside := Step{At: f.At, Node: f.Node, Subject: f.Instance.Child(f.Node.Title(), addrs.Key{}).String(), Note: "where it fails"}
	f.At = u.Source.At
	if len(f.Switches) > 0 {
		f.At = f.Switches[0].At
	}
	f.Chain = append([]Step{inside}, f.Chain...)
	return f
}

// written returns a finding with its places in generated files moved to the text that generates them.
func (f Finding) written() Finding {
	f.Chain = written(f.Chain)
	if f.At.File.Generator != nil {
		f.Generated = filepath.Base(f.At.File.Path)
		f.At = f.At.Written()
	}
	return f
}

func written(steps []Step) []Step {
	if !slices.ContainsFunc(steps, func(step Step) bool { return step.At.File != nil && step.At.File.Generator != nil }) {
		return steps
	}
	steps = slices.Clone(steps)
	for i := range steps {
		steps[i].At = steps[i].At.Written()
	}
	return steps
}

// isInUnseenText reports whether a finding is in a generated file that has holes. The real text differs, so it says nothing.
func (f *Finding) isInUnseenText() bool {
	return f.At.File.Generator != nil && strings.Contains(f.At.File.Text, config.Unseen)
}
