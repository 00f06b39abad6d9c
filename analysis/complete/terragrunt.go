package complete

import (
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/eval"
	"hcl-ls/analysis/funcs"
	"hcl-ls/analysis/scope"
	"hcl-ls/analysis/terragrunt"
)

// inUnits calls offer with the evaluation of the cursor's Terragrunt file under one unit after another, until it says that it found something.
func (r *request) inUnits(offer func(*evaluation) (found bool)) {
	units := r.snapshot.UnitsFor(r.file)
	sensitive := r.snapshot.SensitiveInputs(r.file.Path)
	found := false
	for i := 0; i < min(len(units), maxInstances) && !found; i++ {
		// It fails only if the context ends, which At reports.
		_ = r.snapshot.VisitUnit(r.ctx, units[i], r.file, func(seen, _ *terragrunt.Evaluation) {
			found = seen.EvaluatorIn(r.file.Path) != nil && offer(&evaluation{request: r, unit: seen, sensitive: sensitive})
		})
	}
}

// evaluator returns one that sees the names of the module instance, or of the Terragrunt file.
func (e *evaluation) evaluator() *eval.Evaluator {
	if e.unit != nil {
		return e.unit.EvaluatorIn(e.file.Path)
	}
	return e.in.Evaluator()
}

// inInputs reports whether the cursor is in the inputs of a Terragrunt file.
func (r *request) inInputs() bool {
	return r.isTerragrunt && len(r.blocks) == 0 && r.line.name() == "inputs"
}

// inputFields returns the variables of the modules that the first units of the cursor's file run.
// One that gets its value from another file is not required here.
func (r *request) inputFields() []field {
	var fields []field
	units := r.snapshot.UnitsUsing(r.file.Path)
	for _, id := range units[:min(len(units), maxInstances)] {
		environment := r.snapshot.Environment(id)
		for _, f := range (body{Body: scope.Body{Inputs: environment.Root.Top()}}).fields() {
			_, isGiven := environment.Inputs[f.name]
			if f.isRequired() && (isGiven || len(units) > 1) {
				f.rank = usual
			}
			if !slices.ContainsFunc(fields, func(other field) bool { return other.name == f.name }) {
				fields = append(fields, f)
			}
		}
	}
	return fields
}

// inputsType returns the type of an object that sets all of the inputFields.
func (r *request) inputsType() cty.Type {
	types := map[string]cty.Type{}
	for _, f := range r.inputFields() {
		types[f.name] = f.typ
	}
	return cty.Object(types)
}

// pathsInTerragrunt offers what the string at the cursor may hold, if that is a path. It reports whether it is.
func (r *request) pathsInTerragrunt(at frame, function string) bool {
	name := r.line.name()
	isWhole := len(r.frames) == 2
	switch {
	case len(at.before) > 0:
		return false
	case isWhole && (name == "source" || name == "config_path") || name == "paths" && r.within("dependencies"):
		r.entries(r.file.Dir(), at.start+1, onlyDirectories)
	case isWhole && name == "path" && r.within("include"), strings.HasPrefix(function, "read_"), funcs.Find(function).TakesFile():
		r.entries(r.file.Dir(), at.start+1, allEntries)
	default:
		return false
	}
	return true
}
