package analysis

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/assume"
	"hcl-ls/analysis/config"
	"hcl-ls/analysis/resource"
	"hcl-ls/analysis/secret"
	"hcl-ls/analysis/terragrunt"
	"hcl-ls/analysis/value"
	"hcl-ls/analysis/vfs"
	"hcl-ls/analysis/workspace"
)

// The outputs of another root are read from its state, so a plan knows them and the editor does not. An ordinary plan sees only
// their names. One under the premise that expects them sees what the other root is predicted to give, which no error rests on.

// outputsOf returns what a plan sees of the outputs of another root. unseen is the hole that stands for them all.
// It returns cty.NilVal if not even their names can be told.
func (se *session) outputsOf(id workspace.EnvironmentID, unseen value.Hole, p premise) cty.Value {
	s := se.snapshot
	if !s.HasModule(id.Dir) && !s.IsUnit(id.Dir) {
		return cty.NilVal
	}
	root := s.RootOf(id)
	se.noteReadsOf(root)
	if root.Top().Incomplete {
		return cty.NilVal
	}
	fields := map[string]cty.Value{}
	for _, output := range root.Top().All(config.Output) {
		origin := unseen.Origins[0]
		origin.Attr = output.Name
		fields[output.Name] = value.From(origin).New(cty.DynamicPseudoType)
		if p.expects {
			v := secret.Hide(output.Name, se.plan(id, premise{expects: true}).Value(output))
			fields[output.Name] = onceApplied(secret.OnlyConcealed(v), origin)
		}
	}
	if p.expects {
		// An output that is read, and that the root lacks, should not spoil the other inputs.
		for name, lacked := range unseen.Fields {
			fields[name] = cmp.Or(fields[name], lacked)
		}
		return cty.ObjectVal(fields)
	}
	unseen.Shape = value.Mapping
	unseen.Fields = fields
	// Other code than this may have other outputs.
	mayBeOther := func(a assume.Assumption) bool { return a.Kind == assume.UnitSource }
	if !slices.ContainsFunc(root.Assumes, mayBeOther) {
		unseen.Keys = append([]string{}, slices.Sorted(maps.Keys(fields))...)
	}
	return unseen.New(cty.DynamicPseudoType)
}

// noteReadsOf makes the session's findings depend on the files of another root.
func (se *session) noteReadsOf(root *workspace.Root) {
	files := vfs.NewRecorder(se.snapshot.View())
	files.Directory(root.ModuleDir)
	for _, file := range root.Top().Files {
		// Only the fact of reading matters here.
		_, _ = files.File(file.Path)
	}
	se.reads.Add(files.Reads())
	if root.Unit != nil {
		se.reads.Add(root.Unit.Reads)
	}
}

// onceApplied returns an output as it is in the state, where all of it is known. Its holes keep their types and their previews.
func onceApplied(v cty.Value, origin value.Origin) cty.Value {
	if h := value.HoleOf(v); !v.IsKnown() {
		return value.Hole{May: value.Whole, Shape: h.Shape, Origins: value.Origins{origin}, Label: h.Label, Pieces: h.Pieces}.On(v)
	}
	if !value.IsContainer(v) || v.IsWhollyKnown() {
		return v
	}
	return value.Map(v, func(_, element cty.Value) cty.Value { return onceApplied(element, origin) })
}

// withOtherRoot returns v, a part of a terraform_remote_state, with the outputs of the roots that it leads to.
func (in *Instance) withOtherRoot(n *config.Node, set *resource.Set, v cty.Value) cty.Value {
	if value.IsContainer(v) && !v.Type().IsSetType() {
		return value.Map(v, func(_, element cty.Value) cty.Value { return in.withOtherRoot(n, set, element) })
	}
	if v.IsKnown() || value.MayOf(v) != value.Whole {
		return v
	}
	read, _ := value.HoleOf(v).Origins.Find(value.Whole)
	o := set.Object(read.Key)
	if read.Address != n.Address || read.Attr != "outputs" || o == nil {
		return v
	}
	id, found := in.session.snapshot.RootBehind(o.Config.Arguments, in.Environment)
	// Defaults stand in for the outputs that the other root lacks.
	if defaults := o.Config.Arguments["defaults"]; !found || defaults != cty.NilVal && !defaults.IsNull() {
		return v
	}
	unseen := value.From(value.Origin{Reason: value.OtherRoot, Dir: id.Dir, Address: read.Name()})
	if outputs := in.session.outputsOf(id, unseen, in.tree.premise); outputs != cty.NilVal {
		return value.Inherit(outputs, v)
	}
	return v
}

// RootsBehind returns the environments whose states a terraform_remote_state reads, in the first instances of its module.
func (s *Snapshot) RootsBehind(n *config.Node) []workspace.EnvironmentID {
	var ids []workspace.EnvironmentID
	left := maxReaders
	// With no context to end, it can't fail.
	_ = s.Visit(context.Background(), n.Module.Dir, func(in *Instance) bool {
		set := in.Resource(n)
		for i := 0; set != nil && i < len(set.Objects); i++ {
			if id, found := s.RootBehind(set.Objects[i].Config.Arguments, in.Environment); found && !slices.Contains(ids, id) {
				ids = append(ids, id)
			}
		}
		left--
		return left > 0
	})
	return ids
}

// maxReaders is the number of module instances that RootsBehind looks at.
const maxReaders = 8

// unitOptions returns how to evaluate a unit so that its dependencies lead to the other units.
func (se *session) unitOptions(id workspace.EnvironmentID, p premise) terragrunt.Options {
	options := se.snapshot.UnitOptions(id)
	// The root has its generated files already.
	options.SkipsGenerated = true
	if p.isCompared() {
		// The plan reads what the other units have applied, which this edit has not changed yet.
		options.Identifies = true
		return options
	}
	options.Outputs = func(dir string, unseen value.Hole) cty.Value {
		return se.outputsOf(se.snapshot.Counterpart(dir, id), unseen, p)
	}
	return options
}

// expectedInput returns what a unit gives a variable under the plan's premise: once its dependencies are applied, or with terms on its holes.
// given is what the environment has for it.
func (in *Instance) expectedInput(name string, given *workspace.Input) *workspace.Input {
	t := in.tree
	if given == nil || !given.FromUnit || given.Value.IsWhollyKnown() || t.expects && !NeedsOtherRoot(given.Value) {
		return given
	}
	if t.expectedInputs == nil {
		// Units may depend on each other in a circle.
		t.expectedInputs = map[string]terragrunt.Input{}
		if u := terragrunt.Evaluate(in.session.unitOptions(in.Environment.ID, t.premise)); u != nil {
			t.expectedInputs = u.Inputs.ByName
		}
	}
	if expected, ok := t.expectedInputs[name]; ok {
		return new(workspace.InputOfUnit(expected))
	}
	return given
}

// NeedsOtherRoot reports whether some of a value comes from the outputs of another root.
func NeedsOtherRoot(v cty.Value) bool {
	for h := range cty.ValueMarksOfTypeDeep[*value.Hole](v) {
		if _, ok := h.Origins.InOtherRoot(); ok {
			return true
		}
	}
	return false
}

// ExpectedOf returns what v is once the other roots that it needs are applied as they are written, or cty.NilVal if it needs none.
// valueIn gives v in this instance under any premise, or cty.NilVal.
func (in *Instance) ExpectedOf(v cty.Value, valueIn func(*Instance) cty.Value) cty.Value {
	if !NeedsOtherRoot(v) {
		return cty.NilVal
	}
	if other := in.under(premise{start: in.tree.start, expects: true}); other != nil {
		return valueIn(other)
	}
	return cty.NilVal
}

// StepToOutput returns the step from a value that is read from another root to that root's output. It returns false for any other origin.
func (s *Snapshot) StepToOutput(origin value.Origin) (Step, bool) {
	if origin.Reason != value.OtherRoot || origin.Dir == "" {
		return Step{}, false
	}
	output := s.Root(origin.Dir).Top().Output(origin.Attr)
	if output == nil {
		return Step{}, false
	}
	return Step{At: output.Span(output.NameRange).Written(), Node: output, Subject: output.Title(), Note: "an output of", Object: s.Spell(origin.Dir)}, true
}
