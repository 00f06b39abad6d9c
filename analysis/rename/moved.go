package rename

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"hcl-ls/analysis/config"
	"hcl-ls/analysis/edit"
	"hcl-ls/analysis/schema"
	"hcl-ls/analysis/scope"
	"hcl-ls/analysis/syntax"
)

// renameAddress renames a resource, a data source or a module call.
func (n *renaming) renameAddress(ctx context.Context) error {
	back := n.moveFromNewName()
	isBack := func(o scope.Occurrence) bool {
		return back != nil && o.File.Path == back.File.Path && o.Top == back.Block
	}
	if err := n.checkCapture(ctx, isBack); err != nil {
		return err
	}
	if err := n.checkUnsureAddresses(); err != nil {
		return err
	}
	var declarations []syntax.Span
	err := n.eachUse(ctx, func(o scope.Occurrence) error {
		// Moves are history. Terraform applies them first, and the new one continues them.
		if o.TopType() == "moved" && o.File.Kind == syntax.Config {
			return nil
		}
		if o.Role == scope.Declares && stem(o.File.Path) == stem(n.node.File.Path) {
			declarations = append(declarations, o.SpanOf(o.Top.Range()))
		}
		return n.replace(o.Span())
	})
	switch {
	case err != nil:
		return err
	case n.node.Kind == config.Resource && n.node.Mode != schema.Managed:
		return nil
	case back != nil:
		// A second move would make a cycle, so this one is turned round.
		n.edits = append(n.edits,
			edit.Replace(back.Span(syntax.Argument(back.Block.Body, "from").Range()), n.node.Address),
			edit.Replace(back.Span(syntax.Argument(back.Block.Body, "to").Range()), n.newAddress()))
		return nil
	}
	for _, declaration := range declarations {
		if err := n.addMove(declaration); err != nil {
			return err
		}
	}
	return nil
}

// stem returns a path without .tf or .tofu. Where both files exist, Terraform
// reads one and OpenTofu the other, so each needs its own moved block.
func stem(path string) string {
	path = strings.TrimSuffix(path, ".json")
	return strings.TrimSuffix(path, filepath.Ext(path))
}

// moveFromNewName returns the moved block that led from the new name to the old one, or nil.
func (n *renaming) moveFromNewName() *config.Node {
	for _, move := range n.node.Module.All(config.Moved) {
		spells := func(argument, address string) bool {
			x := syntax.Argument(move.Block.Body, argument)
			return x != nil && move.Text(x.Range()) == address
		}
		if spells("from", n.newAddress()) && spells("to", n.node.Address) {
			return move
		}
	}
	return nil
}

// addMove puts a moved block after a declaration, or in another file if that is JSON.
func (n *renaming) addMove(declaration syntax.Span) error {
	after := declaration
	if after.File.IsJSON() {
		files := n.node.Module.Files
		i := slices.IndexFunc(files, func(file *syntax.File) bool { return !file.IsJSON() && !strings.HasSuffix(stem(file.Path), "override") })
		if i < 0 {
			return n.errorAt(declaration, "the module has no .tf file to hold the moved block; add an empty one")
		}
		end := len(strings.TrimRight(files[i].Text, "\r\n"))
		after = files[i].Span(end, end)
	}
	block := "\n\nmoved {\n  from = " + n.node.Address + "\n  to   = " + n.newAddress() + "\n}"
	n.edits = append(n.edits, edit.AfterLine(after, block))
	return nil
}

// checkUnsureAddresses refuses if an address that the resolver does not follow may mean the declaration.
func (n *renaming) checkUnsureAddresses() error {
	word := wordPattern(n.node.Address)
	for _, dir := range n.resolver.Above(n.node.Module.Dir) {
		unsure, err := n.unsureCalls(n.snapshot.Module(dir))
		if err != nil {
			return err
		}
		for _, call := range unsure {
			for _, block := range slices.Concat(call.Module.All(config.Import), call.Module.All(config.Removed)) {
				if text := block.Text(block.Range); strings.Contains(text, call.Address) && word.MatchString(text) {
					return n.unsureCall(call)
				}
			}
		}
	}
	for _, file := range n.files(syntax.Generic) {
		isMock := strings.HasSuffix(file.Path, ".tfmock.hcl")
		if !isMock || !slices.Contains(n.resolver.Above(n.node.Module.Dir), n.home(file.Dir())) {
			continue
		}
		if at, ok := find(word, wholeOf(file)); ok {
			return n.errorAt(at, "a mock may override %s; change it to %s there first", n.node.Address, n.newAddress())
		}
	}
	return nil
}
