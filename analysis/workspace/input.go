package workspace

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/assume"
	"hcl-ls/analysis/config"
	"hcl-ls/analysis/digest"
	"hcl-ls/analysis/eval"
	"hcl-ls/analysis/problem"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/value"
)

// Input is what an environment gives a root variable. It has an Expr, or a Value, or else only a Text.
type Input struct {
	// Expr is the expression in a variable file.
	Expr hclsyntax.Expression
	// Value may hold holes, for what the plan is given and the editor can't see.
	Value cty.Value
	// Text is as -var takes it: the variable's type decides whether it is parsed.
	Text string
	// At is where it is written. It has no file for a value from the settings.
	At syntax.Span
	// FromUnit says that Value is among the inputs of a Terragrunt unit.
	FromUnit bool
	// Guessed says that it is in a file that was only found by its name, or else that it rests on Assumes.
	Guessed bool
	Assumes []assume.Assumption
	// Hash covers the value.
	Hash digest.Hash
}

func inputOfExpression(expr hclsyntax.Expression, at syntax.Span) Input {
	return Input{Expr: expr, At: at, Hash: digest.Of("expression").Text(at.Text()).Bool(at.File.IsJSON())}
}

func inputOfValue(v cty.Value) Input {
	hash, _ := value.Hash(v)
	return Input{Value: v, Hash: hash}
}

func inputOfText(text string) Input { return Input{Text: text, Hash: digest.Of("text").Text(text)} }

// Untyped evaluates the input where its variable is not known. Text stays text.
func (i Input) Untyped() cty.Value {
	switch {
	case i.Value != cty.NilVal:
		return i.Value
	case i.Expr != nil:
		v, _ := eval.Constant(i.Expr)
		return v
	}
	return cty.StringVal(i.Text)
}

// ValueFor evaluates the input for a variable, and does not yet convert it.
func (i Input) ValueFor(variable *config.Decl) (cty.Value, *problem.Problem) {
	switch {
	case i.FromUnit:
		return i.throughEnvironment(variable)
	case i.Value != cty.NilVal:
		return i.Value, nil
	case i.Expr != nil:
		return eval.Constant(i.Expr)
	case TakesText(variable):
		return cty.StringVal(i.Text), nil
	}
	expr, fault := syntax.ParseExpression(i.Text, "")
	if fault != nil {
		message := "The value given for " + variable.Address + " is not a valid expression."
		return value.Gap(value.Broken, variable.Address), &problem.Problem{Code: problem.Syntax, Severity: problem.Error, Message: message}
	}
	return eval.Constant(expr)
}

// TakesText reports whether Terraform leaves the text of a -var or of an environment variable unparsed for a variable.
func TakesText(variable *config.Decl) bool {
	return variable.Var.Type.IsPrimitiveType() || variable.Block.Body.Attributes["type"] == nil
}

func hashOfInputs(inputs map[string]Input) (hash digest.Hash) {
	for _, name := range slices.Sorted(maps.Keys(inputs)) {
		hash = hash.Text(name).Mix(inputs[name].Hash)
	}
	return hash
}

// IsAutomatic reports whether Terraform loads a variable file without being asked.
func IsAutomatic(path string) bool {
	return isDefaultVarFile(path) || strings.HasSuffix(strings.TrimSuffix(path, ".json"), ".auto.tfvars")
}

func isDefaultVarFile(path string) bool {
	return strings.TrimSuffix(filepath.Base(path), ".json") == "terraform.tfvars"
}

// automaticAmong returns terraform.tfvars, and then the *.auto.tfvars files, of some variable files that are in order.
func automaticAmong(files []*syntax.File) []*syntax.File {
	var defaults, automatic []*syntax.File
	for _, file := range files {
		if isDefaultVarFile(file.Path) {
			defaults = append(defaults, file)
		} else if IsAutomatic(file.Path) {
			automatic = append(automatic, file)
		}
	}
	return append(defaults, automatic...)
}

// varFilePaths returns the variable files that an environment selects, in the order in which they apply.
// A pin outranks all else. The user's own files outrank the project file's var_files, and come after those of the definition.
func (w *Workspace) varFilePaths(e *Environment, d *definition) []string {
	root := e.ID.Dir
	if pinned, isPinned := w.options.Pins.VarFiles[e.ID]; isPinned {
		return w.locateAll(e, w.userSelections(root, pinned...))
	}
	if len(w.options.VarFiles) > 0 {
		return slices.Concat(d.varFiles, w.locateAll(e, w.userSelections(root, w.options.VarFiles...)))
	}
	return slices.Concat(w.locateAll(e, w.projectSelections(root, "var_files", w.Project(root).VarFiles...)), d.varFiles)
}

// varFile reads a file as a variable file, whatever its name.
func (w *Workspace) varFile(path string) (*syntax.File, error) {
	file, err := w.files.File(path)
	if err != nil {
		return nil, fileError(path, err)
	}
	return file.As(syntax.Variables), nil
}

func (w *Workspace) loadInputs(e *Environment, d *definition) {
	e.Inputs = map[string]Input{}
	if e.Root.Unit != nil {
		w.loadUnitInputs(e)
	} else {
		e.takeAutomaticFiles(w.Files(e.Root.Dir, syntax.Variables))
	}

	paths := w.varFilePaths(e, d)
	// The files of the user's flags come last, and their single values may lie between them.
	ownStart := len(paths) - min(len(paths), len(w.options.VarFiles))
	for _, path := range paths[:ownStart] {
		w.takePath(e, path)
	}
	e.Assumes.Inputs = d.origin == Found && len(d.varFiles) > 0 && w.isGuessed(e.ID)
	for name, input := range e.Inputs {
		if e.Assumes.Inputs && input.At.File != nil && slices.Contains(d.varFiles, input.At.File.Path) {
			input.Guessed = true
			e.Inputs[name] = input
		}
	}
	for name, v := range d.vars {
		input := inputOfValue(v)
		input.At = d.varsAt
		e.Inputs[name] = input
	}
	for i, path := range paths[ownStart:] {
		e.takeVars(w.options.Vars, len(paths)-ownStart-i)
		w.takePath(e, path)
	}
	e.takeVars(w.options.Vars, 0)
}

// takeAutomaticFiles takes in those of a root's variable files that Terraform loads unasked.
func (e *Environment) takeAutomaticFiles(files []*syntax.File) {
	e.AutomaticVarFiles = automaticAmong(files)
	for _, file := range e.AutomaticVarFiles {
		e.takeFile(e.Root.Top(), file)
	}
}

func (w *Workspace) takePath(e *Environment, path string) {
	file, err := w.varFile(path)
	if err != nil {
		e.Faults = append(e.Faults, unusable(syntax.Span{}, err))
		return
	}
	e.SelectedVarFiles = append(e.SelectedVarFiles, file)
	e.takeFile(e.Root.Top(), file)
}

// takeVars takes the single values that come before the last filesLeft variable files, and after the others.
func (e *Environment) takeVars(vars map[string]Var, filesLeft int) {
	for name, v := range vars {
		_, given := e.Inputs[name]
		// A pin may leave fewer files than followed the value.
		if v.FilesAfter == filesLeft || v.FilesAfter > filesLeft && !given {
			e.Inputs[name] = inputOfText(v.Text)
		}
	}
}

func (e *Environment) takeFile(root *config.Module, file *syntax.File) {
	for _, chunk := range file.Chunks {
		tree := chunk.Tree()
		if tree.Problem == nil {
			for name, attr := range tree.Body.Attributes {
				e.Inputs[name] = inputOfExpression(attr.Expr, chunk.Span(file, attr.Expr.Range()))
			}
			continue
		}
		// Any variable may be set in the text that can't be read. In UTF-16, its name would not be found.
		anyName := file.Err != nil || strings.Contains(chunk.Text, "\x00")
		for _, name := range root.Names(config.Variable) {
			if anyName || strings.Contains(chunk.Text, name) {
				e.Inputs[name] = inputOfValue(value.Gap(value.Broken, "the variable file"))
			}
		}
	}
}
