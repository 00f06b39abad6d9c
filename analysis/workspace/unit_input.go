package workspace

import (
	"fmt"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/config"
	"hcl-ls/analysis/funcs"
	"hcl-ls/analysis/problem"
	"hcl-ls/analysis/secret"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/terragrunt"
	"hcl-ls/analysis/value"
	"hcl-ls/analysis/vfs"
)

// InputOfUnit returns what a variable gets from one of the inputs of a unit.
func InputOfUnit(given terragrunt.Input) Input {
	// Terraform gets plain text, so it does not know that a value is sensitive.
	input := inputOfValue(secret.OnlyConcealed(given.Value))
	input.FromUnit = true
	input.Hash = input.Hash.Text("unit")
	input.At = given.At
	input.Assumes = given.Assumes
	input.Guessed = len(given.Assumes) > 0
	return input
}

// loadUnitInputs gives the environment of a unit all that Terragrunt passes, from the weakest to the strongest.
func (w *Workspace) loadUnitInputs(e *Environment) {
	u := e.Root.Unit
	for name, given := range u.Inputs.ByName {
		e.Inputs[name] = InputOfUnit(given)
		e.Assumes.EnvDefaults = e.Assumes.EnvDefaults || len(given.Assumes) > 0
	}
	if u.Inputs.More.Value != cty.NilVal {
		e.OtherInputs = new(InputOfUnit(u.Inputs.More))
	}
	for variable, text := range w.UnitOptions(e.ID).Env {
		if name, ok := strings.CutPrefix(variable, terragrunt.InputPrefix); ok {
			input := inputOfText(text)
			input.At = e.DeclaredAt
			e.Inputs[name] = input
		}
	}
	e.takeAutomaticFiles(e.Root.workingFiles(syntax.Variables))
	if title := e.Root.UnseenWriter(syntax.Variables); title != "" {
		e.doubtAllInputs(terragrunt.Input{Value: value.Gap(value.RunContext, title), At: u.File.Line(0)})
	}
	for _, flag := range u.Flags {
		w.takeFlag(e, flag)
	}
}

// doubtAllInputs takes in something that may give any variable any value.
func (e *Environment) doubtAllInputs(unseen terragrunt.Input) {
	e.OtherInputs = new(InputOfUnit(unseen))
	for name := range e.Inputs {
		e.Inputs[name] = *e.OtherInputs
	}
}

func (w *Workspace) takeFlag(e *Environment, flag terragrunt.Flag) {
	if flag.Unseen != cty.NilVal {
		e.doubtAllInputs(terragrunt.Input{Value: flag.Unseen, At: flag.At})
		return
	}
	if flag.IsSecret {
		// Terraform reads the text of a flag as it reads that of an input.
		e.Inputs[flag.Name] = InputOfUnit(terragrunt.Input{Value: cty.StringVal(flag.Text).Mark(value.Concealed), At: flag.At})
		return
	}
	if flag.Path == "" {
		input := inputOfText(flag.Text)
		input.At = flag.At
		e.Inputs[flag.Name] = input
		return
	}
	path := w.fileOfFlag(e.Root, flag)
	name := flag.Shown
	switch {
	case !vfs.Confined(w.files, path, w.UnitOptions(e.ID).Readable):
		e.doubtAllInputs(terragrunt.Input{Value: value.Gap(value.Outside, name), At: flag.At})
	case w.files.Exists(path):
		w.takePath(e, path)
	case !flag.Optional:
		e.Faults = append(e.Faults, Fault{flag.At, "Terraform fails unless something writes " + name + " first."})
		e.doubtAllInputs(terragrunt.Input{Value: value.Gap(value.MissingFile, name), At: flag.At})
	}
}

// filesOfFlags returns the paths of the variable files that Terragrunt passes in an environment.
func (w *Workspace) filesOfFlags(id EnvironmentID) []string {
	if !w.IsUnit(id.Dir) || w.Unit(id) == nil {
		return nil
	}
	var paths []string
	for _, flag := range w.Unit(id).Flags {
		if flag.Path != "" {
			paths = append(paths, w.fileOfFlag(w.RootOf(id), flag))
		}
	}
	return paths
}

// fileOfFlag returns the absolute path of a variable file. A relative one is among the unit's files, or else among the module's.
func (w *Workspace) fileOfFlag(r *Root, flag terragrunt.Flag) string {
	if path := vfs.FromDir(r.Dir, flag.Path); flag.Optional || w.files.Exists(path) {
		return path
	}
	return vfs.FromDir(r.ModuleDir, flag.Path)
}

// throughEnvironment returns what a variable gets from an input of a unit. Terragrunt passes a string as it is and all else as
// JSON, in an environment variable, and Terraform parses that only for a variable whose type is written and is not primitive:
//
//	inputs = { zones = ["a"] }  # variable "zones" {} gets the text ["a"]
func (i Input) throughEnvironment(variable *config.Decl) (cty.Value, *problem.Problem) {
	v := i.Value
	switch {
	case v.IsNull():
		return value.Inherit(cty.NullVal(cty.DynamicPseudoType), v), nil
	case v.Type() == cty.String && v.IsKnown():
		parsed, fault := inputOfText(value.Bare(v).AsString()).ValueFor(variable)
		if fault != nil {
			const message = "Terragrunt passes a string as it is, and Terraform parses it, since the type of %s is not string. Pass the value itself, or jsonencode() of it."
			fault = &problem.Problem{Code: problem.TypeMismatch, Severity: problem.Error, Message: fmt.Sprintf(message, variable.Address)}
		}
		return value.Inherit(parsed, v), fault
	case v.Type() == cty.String && TakesText(variable):
		return v, nil
	case v.Type() == cty.String:
		return untypedHole(v), nil
	case !TakesText(variable):
		return asJSON(v), nil
	case !v.IsWhollyKnown():
		return untypedHole(v), nil
	}
	text, err := funcs.Find("jsonencode").Call(nil, []cty.Value{value.Strip(v)})
	if err != nil {
		return value.Gap(value.Broken, variable.Address), nil
	}
	return text, nil
}

// untypedHole returns a hole of any type that has the causes and the secrecy of v.
func untypedHole(v cty.Value) cty.Value {
	if v.Type() == cty.DynamicPseudoType {
		return v
	}
	s := value.Scan(v)
	return s.MarkSecrets(value.Hole{May: s.May, Origins: s.Origins}.New(cty.DynamicPseudoType))
}

// asJSON returns a value as it is once it has been written as JSON and read again: with tuples and objects only.
func asJSON(v cty.Value) cty.Value {
	switch {
	case v.IsNull():
		return value.Inherit(cty.NullVal(cty.DynamicPseudoType), v)
	case !value.IsContainer(v):
		return v
	case value.ShapeOf(v) == value.Mapping:
		fields := value.Fields(v)
		for key, field := range fields {
			fields[key] = asJSON(field)
		}
		return value.Inherit(cty.ObjectVal(fields), v)
	case v.Type().IsSetType() && !v.IsWhollyKnown():
		return untypedHole(v)
	}
	var items []cty.Value
	for _, element := range value.Elements(v) {
		items = append(items, asJSON(element))
	}
	return value.Inherit(cty.TupleVal(items), v)
}
