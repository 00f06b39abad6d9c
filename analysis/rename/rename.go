// Package rename changes a name in all the places that use it, or refuses.
//
// An accepted rename leaves every planned value as it was, for all inputs. That
// is argued from the text: each place that may mean the name is either edited,
// or is the reason for a refusal. It covers the whole workspace, skipped and
// hidden directories included. As a last guard, the roots that reach an edited
// file are evaluated before and after.
//
// A refusal names a place and a way out, and quotes no value. A formatted file
// stays formatted, and any other gets only the rename.
package rename

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"hcl-ls/analysis"
	"hcl-ls/analysis/config"
	"hcl-ls/analysis/edit"
	"hcl-ls/analysis/scope"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/terragrunt"
	"hcl-ls/analysis/value"
)

// renaming is one request.
type renaming struct {
	*inventory
	cursor    scope.Occurrence
	old, name string
	symbols   []scope.Symbol
	// node is set for a declaration of a module.
	node *config.Node
	// template is set for a variable of a template. The symbols are then the keys that supply it.
	template *syntax.File

	edits []edit.Edit
}

// kinds are the declarations that can be renamed.
var kinds = []config.Kind{config.Variable, config.Local, config.Output, config.Resource, config.Call}

var errNoName = errors.New("only a variable, local, output, resource, data source, module call, loop variable or template variable can be renamed")

// Prepare returns the name at an offset, or the reason why it can't be renamed.
func Prepare(s *analysis.Snapshot, file *syntax.File, offset int) (syntax.Span, error) {
	n, err := start(newInventory(s, file), file, offset)
	if err != nil {
		return syntax.Span{}, err
	}
	return n.cursor.Span(), nil
}

// Edits returns the edits that give the thing at an offset a new name, sorted,
// or the reason why that would not be safe. A resource or a module call gets a
// moved block, so that its objects are kept.
func Edits(ctx context.Context, s *analysis.Snapshot, file *syntax.File, offset int, name string) ([]edit.Edit, error) {
	// Directories with no HCL are not watched, so what is known of them may be old.
	w := newInventory(s.Afresh(), file)
	if err := w.survey(ctx); err != nil {
		return nil, err
	}
	n, err := start(w, file, offset)
	if err != nil || name == n.old {
		return nil, err
	}
	if !hclsyntax.ValidIdentifier(name) {
		return nil, errors.New("a name starts with a letter or an underscore, and holds only letters, digits, underscores and dashes")
	}
	n.name = name
	if err := n.collectEdits(ctx); err != nil {
		return nil, err
	}
	edit.Sort(n.edits)
	// One place may have been found in several ways.
	n.edits = slices.CompactFunc(n.edits, func(a, b edit.Edit) bool {
		return a.At.File.Path == b.At.File.Path && a.At.Start == b.At.Start && a.Text == b.Text
	})
	if err := n.checkEditedFiles(); err != nil {
		return nil, err
	}
	if err := n.comparePlans(ctx); err != nil {
		return nil, err
	}
	return edit.Formatted(n.edits), nil
}

// start finds what is at an offset, and refuses what no new name could make safe.
func start(w *inventory, file *syntax.File, offset int) (*renaming, error) {
	cursor, ok := w.resolver.NameAt(file, offset)
	if !ok {
		return nil, errNoName
	}
	n := &renaming{inventory: w, cursor: cursor, old: cursor.Name, symbols: w.resolver.Symbols(cursor)}
	shown := value.Clip(n.old, 60)
	if len(n.symbols) == 0 {
		// The name may be a key of a secret, so it is not quoted.
		return nil, errors.New("no declaration of this name was found")
	}
	first := n.symbols[0]
	n.node = first.Node
	switch {
	case w.snapshot.Downloaded(first.Name.File.Path) || w.snapshot.Downloaded(file.Path):
		return nil, fmt.Errorf("%s is in a downloaded module, which the next init would overwrite", shown)
	case !slices.Contains(w.folders, w.snapshot.Folder(first.Name.File.Dir())):
		return nil, fmt.Errorf("%s is declared outside the workspace, so its other users can't be found", shown)
	case first.Loop != nil:
		return n, nil
	case n.node == nil:
		return n, n.findTemplate()
	case n.node.File.Generator != nil:
		return nil, fmt.Errorf("%s is declared in a file that Terragrunt generates; rename by hand", shown)
	case n.node.File.Kind == syntax.Generic && filepath.Base(n.node.File.Path) != terragrunt.UnitFile:
		return nil, errors.New("only loop variables, and the locals of a Terragrunt unit's own file, can be renamed outside Terraform's files")
	case !slices.Contains(kinds, n.node.Kind):
		return nil, errNoName
	case len(n.symbols) > 1:
		return nil, n.ambiguous(cursor.Span())
	}
	return n, nil
}

func (n *renaming) collectEdits(ctx context.Context) error {
	switch {
	case n.template != nil:
		return n.renameTemplateVariable(ctx)
	case n.node == nil:
		return n.renameLoopVariable(ctx)
	}
	if other := n.node.Module.Lookup(n.newAddress()); other != nil {
		return fmt.Errorf("%s is already declared at %s", other.Title(), n.place(other.Span(other.NameRange)))
	}
	if n.node.File.Kind == syntax.Generic {
		return n.renameUnitLocal(ctx)
	}
	if err := cmp.Or(n.checkReadable(n.node.Module.Dir), n.checkAddedFiles()); err != nil {
		return err
	}
	switch n.node.Kind {
	case config.Variable:
		return n.renameVariable(ctx)
	case config.Output:
		return n.renameOutput(ctx)
	case config.Resource, config.Call:
		return n.renameAddress(ctx)
	}
	if err := n.checkCapture(ctx, nil); err != nil {
		return err
	}
	return n.replaceUses(ctx)
}

// newAddress returns the address that the declaration will have.
func (n *renaming) newAddress() string {
	return n.node.Address[:len(n.node.Address)-len(n.node.Name)] + n.name
}
