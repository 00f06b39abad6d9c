package rename

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/edit"

	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/terragrunt"
	"hcl-ls/analysis/workspace"
)

// Terragrunt gives a module its inputs as TF_VAR_x, so one under an old name is ignored in silence.

// unitsOf returns the environments of the units that may run the module in dir.
func (w *inventory) unitsOf(dir string) []*workspace.Environment {
	return slices.DeleteFunc(slices.Clone(w.units), func(e *workspace.Environment) bool { return !w.runs(e.Root, dir) && !w.mayRun(e.Root, dir) })
}

// runs reports whether the files in dir are certainly a part of a unit's root module.
func (w *inventory) runs(root *workspace.Root, dir string) bool {
	return root.Dir == dir || root.HasModule() && !root.GuessesModule() && w.realPath(root.ModuleDir) == w.realPath(dir)
}

// unseenPart matches what a guess at a source has for a part that can't be told.
var unseenPart = regexp.MustCompile(`\$\{[^}]*\}`)

// mayRun reports whether a source that is remote, or can't be told, may lead to the module in dir.
func (w *inventory) mayRun(root *workspace.Root, dir string) bool {
	source := root.Unit.Source
	if !source.Unseen {
		return w.mayName(source.Address, dir)
	}
	return len(source.Guesses) == 0 || slices.ContainsFunc(source.Guesses, func(guess string) bool {
		guess = unseenPart.ReplaceAllLiteralString(guess, wildcard)
		return w.targetOf(root.Dir, guess) == w.realPath(dir) || w.mayName(guess, dir)
	})
}

// renameInputs edits the keys with which units set the variable, and refuses where one gets its name in any other way.
func (n *renaming) renameInputs() error {
	read := regexp.MustCompile(`\binputs(?:\.|\[")(` + regexp.QuoteMeta(n.old) + `)(?:$|[^\w-])`)
	for _, e := range n.unitsOf(n.node.Module.Dir) {
		if err := n.checkInputIsSpelt(e); err != nil {
			return err
		}
		for _, key := range e.Root.Unit.Inputs.Keys {
			if key.Name != n.old {
				continue
			}
			if err := n.renameKey(key); err != nil {
				return err
			}
		}
	}
	for _, e := range n.units {
		for _, file := range e.Root.Unit.Files {
			if at, ok := find(read, wholeOf(file)); ok {
				return n.errorAt(at, "Terragrunt reads the input %s; rename by hand", n.old)
			}
		}
	}
	isAtCursor := func(e edit.Edit) bool { return e.At.Same(n.cursor.Span()) }
	if n.cursor.File.Kind == syntax.Generic && !slices.ContainsFunc(n.edits, isAtCursor) {
		return n.errorAt(n.cursor.Span(), "the unit runs a release of the module, which a rename here would not change")
	}
	return nil
}

// checkInputIsSpelt refuses unless what a unit gives the variable, if anything, is under a key of its inputs:
//
//	inputs = yamldecode(file("settings.yaml"))
func (n *renaming) checkInputIsSpelt(e *workspace.Environment) error {
	inputs := e.Root.Unit.Inputs
	if input, taken := inputs.ByName[n.name]; taken {
		return n.alreadyUsed(input.At)
	}
	given, isGiven := inputs.ByName[n.old]
	isSpelt := isGiven && slices.ContainsFunc(inputs.Keys, func(key terragrunt.Key) bool { return key.Name == n.old && key.Value.Same(given.At) })
	switch {
	case isGiven && !isSpelt:
		return n.unspeltInput(given.At)
	case !isGiven && e.OtherInputs != nil:
		return n.unspeltInput(e.OtherInputs.At)
	}
	for _, flag := range e.Root.Unit.Flags {
		if flag.Name == n.old || flag.Name == n.name || flag.Unseen != cty.NilVal {
			return n.unspeltInput(flag.At)
		}
	}
	return nil
}

func (n *renaming) unspeltInput(at syntax.Span) error {
	return n.errorAt(at, "Terragrunt may get the input %s from a value or a flag; give it a key of its own in inputs, or rename by hand", n.old)
}

// renameKey edits a key, unless a unit that shares its file may mean another variable by either name.
func (n *renaming) renameKey(key terragrunt.Key) error {
	isKey := func(other terragrunt.Key) bool { return other.At.Same(key.At) }
	for _, e := range n.units {
		root := e.Root
		if !slices.ContainsFunc(root.Unit.Inputs.Keys, isKey) || n.runs(root, n.node.Module.Dir) {
			continue
		}
		if root.MayTake(n.old) || root.MayTake(n.name) {
			return n.errorAt(key.At, "the unit %s may pass %s to another module, or to another version of this one; rename by hand", n.relative(root.Dir), n.old)
		}
	}
	at := key.At
	if strings.HasPrefix(at.Text(), `"`) {
		at = at.File.Span(at.Start+1, at.End-1)
	}
	return n.replace(at)
}

// checkAddedFiles refuses if a file that a unit puts in one module with the declaration has its old address, or its new one.
func (n *renaming) checkAddedFiles() error {
	dir := n.node.Module.Dir
	for _, e := range n.unitsOf(dir) {
		top := e.Root.Top()
		files := slices.DeleteFunc(slices.Clone(top.Files), func(file *syntax.File) bool { return file.Generator == nil && file.Dir() == dir })
		if e.Root.UnseenWriter(syntax.Config) != "" {
			files = append(files, e.Root.Unit.Files...)
		}
		if other := top.Lookup(n.newAddress()); other != nil {
			return n.alreadyUsed(other.Span(other.NameRange).Written())
		}
		for _, file := range files {
			if at, ok := find(wordPattern(n.node.Address), wholeOf(file)); ok {
				return n.errorAt(at.Written(), "Terragrunt puts a use of %s into the module; rename by hand", n.node.Address)
			}
			if at, ok := find(wordPattern(n.newAddress()), wholeOf(file)); ok {
				return n.alreadyUsed(at.Written())
			}
		}
	}
	return nil
}

// wholeLocals matches a use of all the locals of a Terragrunt file, which makes their names a part of a value.
var wholeLocals = regexp.MustCompile(`(?:^|[^\w."/-])(local)\s*(?:$|[^\w\s."-])`)

// renameUnitLocal renames a local of a unit's own file. Those of a shared file are often merged whole into inputs.
func (n *renaming) renameUnitLocal(ctx context.Context) error {
	file := n.node.File
	for _, e := range n.units {
		if u := e.Root.Unit; u.Uses(file.Path) && u.File.Path != file.Path {
			return n.errorAt(n.symbols[0].Name, "the unit %s uses this file, and may read %s by its name; rename by hand", n.relative(e.Root.Dir), n.old)
		}
	}
	if at, ok := find(wholeLocals, wholeOf(file)); ok {
		return n.errorAt(at, "all the locals are used as one value; rename by hand")
	}
	if at, ok := find(wordPattern(n.newAddress()), wholeOf(file)); ok {
		return n.alreadyUsed(at)
	}
	return n.replaceUses(ctx)
}

// checkDependencies refuses to rename an output that a unit may read from another, by name or with all the rest:
//
//	inputs = dependency.vpc.outputs
func (n *renaming) checkDependencies() error {
	units := n.unitsOf(n.node.Module.Dir)
	if len(units) == 0 {
		return nil
	}
	for _, e := range n.units {
		for _, file := range e.Root.Unit.Files {
			for _, match := range dependencyOutputs.FindAllStringSubmatchIndex(file.Text, -1) {
				dependency := file.Text[match[2]:match[3]]
				output := strings.Trim(file.Text[match[4]:match[5]], `.["`)
				isAffected := output == "" || output == n.old || output == n.name
				if isAffected && n.mayDependOn(e.Root.Unit, dependency, units) {
					return n.stateReader(file.Span(match[0], match[1]))
				}
			}
		}
	}
	return nil
}

// dependencyOutputs matches the name of a dependency, and the step that picks one of its outputs, if there is one.
var dependencyOutputs = regexp.MustCompile(`\bdependency\.([\w-]+)\.outputs\b((?:\.[\w-]+|\["[\w-]+")?)`)

// mayDependOn reports whether the dependency of that name in a unit may be one of some others.
func (w *inventory) mayDependOn(u *terragrunt.Unit, name string, others []*workspace.Environment) bool {
	i := slices.IndexFunc(u.Dependencies, func(d terragrunt.Dependency) bool { return d.Name == name })
	return i < 0 || len(u.Dependencies[i].Assumes) > 0 || slices.ContainsFunc(others, func(e *workspace.Environment) bool {
		return w.realPath(e.Root.Dir) == w.realPath(u.Dependencies[i].Dir)
	})
}
