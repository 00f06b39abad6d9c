package diagnostics

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis"
	"hcl-ls/analysis/assume"
	"hcl-ls/analysis/config"
	"hcl-ls/analysis/problem"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/terragrunt"
	"hcl-ls/analysis/value"
	"hcl-ls/analysis/workspace"
)

// unitCheck finds the mistakes of one Terragrunt unit, in whichever of its files they are.
type unitCheck struct {
	snapshot    *analysis.Snapshot
	environment *workspace.Environment
	unit        *terragrunt.Unit
	found       []analysis.Finding
}

// findingsOfUnit returns those of a unit, apart from those of its plan. They are in no declaration.
func findingsOfUnit(ctx context.Context, s *analysis.Snapshot, id workspace.EnvironmentID) ([]analysis.Finding, error) {
	environment := s.Environment(id)
	c := &unitCheck{snapshot: s, environment: environment, unit: environment.Root.Unit}
	if c.unit == nil {
		return nil, nil
	}
	problems, err := s.UnitProblems(ctx, id)
	for _, p := range problems {
		c.report(p.Problem, p.At, p.Assumes...)
	}
	if environment.Root.MissesModule() {
		message := "There is no module in " + c.unit.Source.Address + "."
		c.report(problem.Problem{Code: problem.MissingFile, Severity: problem.Warning, Message: message}, c.unit.Source.At)
	}
	c.checkCycles()
	c.checkClashes()
	c.checkMissingInputs()
	c.checkUnusedInputs()
	c.checkTextInputs()
	return c.found, err
}

// report adds a finding. One that rests on an assumption is at most a warning.
func (c *unitCheck) report(p problem.Problem, at syntax.Span, assumes ...assume.Assumption) {
	if len(assumes) > 0 {
		p.Severity = min(p.Severity, problem.Warning)
	}
	c.found = append(c.found, analysis.Finding{Problem: p, At: at, Environment: c.environment, Assumes: assumes})
}

// checkCycles reports each dependency that leads back to the unit.
func (c *unitCheck) checkCycles() {
	for _, dependency := range c.unit.Dependencies {
		way := c.wayBack(dependency.Dir, map[string]bool{})
		if way == nil {
			continue
		}
		names := []string{c.environment.Root.Name()}
		for _, dir := range way {
			names = append(names, c.snapshot.Spell(dir))
		}
		message := "These units depend on each other, so Terragrunt has no order for them: " + strings.Join(names, " → ") + "."
		c.report(problem.Problem{Code: problem.Cycle, Severity: problem.Error, Message: message}, dependency.At, dependency.Assumes...)
	}
}

// wayBack returns the directories of the units from the one in dir to the one that is checked, or nil if no dependency leads there.
func (c *unitCheck) wayBack(dir string, seen map[string]bool) []string {
	s := c.snapshot
	if dir == c.environment.ID.Dir {
		return []string{dir}
	}
	if seen[dir] || !s.IsUnit(dir) {
		return nil
	}
	seen[dir] = true
	u := s.Unit(s.Counterpart(dir, c.environment.ID))
	for i := 0; u != nil && i < len(u.Dependencies); i++ {
		// One that is only assumed is reported in its own unit, with its assumption.
		if len(u.Dependencies[i].Assumes) > 0 {
			continue
		}
		if rest := c.wayBack(u.Dependencies[i].Dir, seen); rest != nil {
			return append([]string{dir}, rest...)
		}
	}
	return nil
}

// checkClashes reports the names that the unit adds to a module which has them already.
func (c *unitCheck) checkClashes() {
	root := c.environment.Root
	for _, clash := range root.Top().Clashes {
		if clash.First == nil {
			continue
		}
		added := clash.At
		other := clash.First.Span(clash.First.NameRange)
		if isModulesOwn := added.File.Generator == nil && added.File.Dir() == root.ModuleDir; isModulesOwn {
			added, other = other, added
		}
		// The files of one directory are checked as a module.
		isInOneDir := added.File.Generator == nil && other.File.Generator == nil && added.File.Dir() == other.File.Dir()
		if !isInOneDir && !terragrunt.HasOnlyNames(added.File) && !terragrunt.HasOnlyNames(other.File) {
			message := clash.Title + " is also declared at " + other.Written().String() + ", and the unit puts both in one module."
			c.report(problem.Problem{Code: problem.InvalidArgument, Severity: problem.Error, Message: message}, added.Written(), root.Assumes...)
		}
	}
}

// checkMissingInputs only warns, since a pipeline may well give the value.
func (c *unitCheck) checkMissingInputs() {
	var missing []string
	for _, variable := range c.environment.Root.Top().Required {
		if !variable.Broken && c.environment.InputFor(variable.Name) == nil {
			missing = append(missing, variable.Name)
		}
	}
	if len(missing) == 0 {
		return
	}
	p := problem.Problem{Code: problem.InvalidArgument, Severity: problem.Warning}
	p.Message = "The module needs a value for " + value.List(missing, maxNamedInputs) + ", which the inputs lack."
	c.report(p, c.placeOfInputs(), append([]assume.Assumption{{Kind: assume.NoOtherInputs}}, c.environment.Root.Assumes...)...)
}

// maxNamedInputs is the number of missing inputs that a message names.
const maxNamedInputs = 12

// placeOfInputs returns the name of the unit's own inputs, or else its first line of code.
func (c *unitCheck) placeOfInputs() syntax.Span {
	file := c.unit.File
	at := file.Line(0)
	for _, chunk := range slices.Backward(file.Chunks) {
		body := chunk.Tree().Body
		if inputs := body.Attributes["inputs"]; inputs != nil {
			return chunk.Span(file, inputs.NameRange)
		}
		if len(body.Blocks) > 0 {
			at = chunk.Span(file, body.Blocks[0].DefRange())
		}
	}
	return at
}

// checkUnusedInputs reports the keys that no variable takes. One in a shared file is there for all of its units, so any may take it.
func (c *unitCheck) checkUnusedInputs() {
	root := c.environment.Root
	for _, key := range c.unit.Inputs.Keys {
		if root.MayTake(key.Name) || c.snapshot.IsInputUsedElsewhere(key.At.File.Path, key.Name) {
			continue
		}
		p := problem.Problem{Code: problem.InvalidArgument, Severity: problem.Warning, Name: key.Name, Candidates: root.Top().VariablesNear(key.Name)}
		p.Message = "The module has no variable " + key.Name + ", so this input is not used."
		if key.At.File.Path == c.unit.File.Path {
			c.report(p, key.At, root.Assumes...)
			continue
		}
		// It holds in no single environment.
		p.Message = "No module of a unit that includes this file has a variable " + key.Name + ", so this input is not used."
		c.found = append(c.found, analysis.Finding{Problem: p, At: key.At, Assumes: root.Assumes})
	}
}

// checkTextInputs reports the collections that a variable gets as text. Terraform refuses none of them.
func (c *unitCheck) checkTextInputs() {
	for _, variable := range c.environment.Root.Top().All(config.Variable) {
		input := c.environment.Inputs[variable.Name]
		isCollection := input.FromUnit && value.IsContainer(input.Value)
		if !isCollection || variable.Broken || !workspace.TakesText(variable.Decl) {
			continue
		}
		format := "%s has no type, so it gets this %s as JSON text. Give it one."
		switch variable.Var.Type {
		case cty.String:
			format = "%s is a string, so it gets this %s as JSON text. If that is meant, say so with jsonencode()."
		case cty.Number, cty.Bool:
			// The plan refuses that.
			continue
		}
		message := fmt.Sprintf(format, variable.Address, value.Noun(input.Value.Type()))
		c.report(problem.Problem{Code: problem.TypeMismatch, Severity: problem.Warning, Message: message}, input.At, c.environment.Root.Assumes...)
	}
}
