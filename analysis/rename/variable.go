package rename

import (
	"context"
	"fmt"
	"slices"

	"hcl-ls/analysis/schema"
	"hcl-ls/analysis/scope"
	"hcl-ls/analysis/syntax"
)

// reservedNames can't be those of variables, besides the arguments of a module block.
var reservedNames = []string{"lifecycle", "locals", "provider", "_"}

func (n *renaming) renameVariable(ctx context.Context) error {
	if schema.ConfigFile.Block("module").Argument(n.name) != nil || slices.Contains(reservedNames, n.name) {
		return fmt.Errorf("a variable can't be called %s: that name has a meaning in module calls", n.name)
	}
	unsure, err := n.unsureCalls(n.node.Module)
	if err != nil {
		return err
	}
	for _, call := range unsure {
		if call.Argument(n.old) != nil || call.Argument(n.name) != nil {
			return n.unsureCall(call)
		}
	}
	// The resolver guesses the module of a variable file, and that of some units, which is not enough here.
	isInput := func(o scope.Occurrence) bool { return o.File.Kind == syntax.Variables || o.File.Kind == syntax.Generic }
	if err := n.checkCapture(ctx, isInput); err != nil {
		return err
	}
	err = n.eachUse(ctx, func(o scope.Occurrence) error {
		if isInput(o) {
			return nil
		}
		return n.replace(o.Span())
	})
	if err != nil {
		return err
	}
	if err := n.checkTestVariables(); err != nil {
		return err
	}
	if err := n.renameInVariableFiles(); err != nil {
		return err
	}
	if err := n.renameInputs(); err != nil {
		return err
	}
	if err := n.checkComponents(); err != nil {
		return err
	}
	if err := n.checkSettings(); err != nil {
		return err
	}
	return n.checkScripts()
}

// checkTestVariables refuses to give the new name to a variable that a test sets for all its runs,
// if the module of another run has a variable of that name.
func (n *renaming) checkTestVariables() error {
	for _, e := range n.edits {
		if e.At.File.Kind != syntax.Test {
			continue
		}
		o, ok := n.resolver.At(e.At.File, e.At.Start)
		if !ok || !o.SetsVariable() {
			continue
		}
		for _, m := range n.resolver.Receivers(o.Scope) {
			if m != nil && m.Variable(n.name) != nil {
				return n.errorAt(e.At, "%s would also set the variable of that name in %s; choose another name", n.name, n.relative(m.Dir))
			}
		}
	}
	return nil
}

// checkSettings refuses if the user's settings or the project file, which no edit reaches, give the variable a value.
func (n *renaming) checkSettings() error {
	environments := n.snapshot.EnvironmentsOf(n.node.Module.Dir)
	for _, e := range n.unitsOf(n.node.Module.Dir) {
		environments = append(slices.Clip(environments), e.ID)
	}
	for _, name := range []string{n.old, n.name} {
		if _, set := n.snapshot.Options().Vars[name]; set && n.isRoot(n.node.Module.Dir) {
			return fmt.Errorf("the vars setting gives %s a value; take it out of the setting, rename, and put it back as %s", name, n.name)
		}
		for _, id := range environments {
			if at, set := n.snapshot.DeclaredVar(id, name); set {
				return n.errorAt(at, "an environment gives %s a value, maybe in other roots too; rename by hand", name)
			}
		}
	}
	return nil
}

// rootsDeclaring returns the roots that have a variable of that name.
func (w *inventory) rootsDeclaring(name string) []string {
	var roots []string
	for _, dir := range w.modules {
		if w.mentions(dir, name) && w.snapshot.Module(dir).Variable(name) != nil && w.isRoot(dir) {
			roots = append(roots, dir)
		}
	}
	return roots
}
