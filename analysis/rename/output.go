package rename

import (
	"cmp"
	"context"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"hcl-ls/analysis/config"
	"hcl-ls/analysis/scope"
	"hcl-ls/analysis/syntax"
)

// renameOutput edits the reads that a [flow] finds. A search from the reads back to the output would
// miss those that need the name without spelling it, such as jsonencode(module.m).
func (n *renaming) renameOutput(ctx context.Context) error {
	own := n.node.Module
	unsure, err := n.unsureCalls(own)
	if err != nil {
		return err
	}
	f := newFlow(n, n.node)
	for _, call := range n.resolver.CallsOf(own) {
		f.addSource(call, object())
	}
	reads, err := f.run(ctx)
	if err != nil {
		return err
	}
	for _, call := range unsure {
		if err := n.checkUnsureReader(ctx, call); err != nil {
			return err
		}
	}
	for _, at := range reads {
		if err := n.replace(at); err != nil {
			return err
		}
	}
	if err := n.renameInTests(ctx); err != nil {
		return err
	}
	if err := n.checkStateReaders(ctx); err != nil {
		return err
	}
	if err := n.checkDependencies(); err != nil {
		return err
	}
	return n.checkComponents()
}

// checkUnsureReader refuses if the rename would matter to a call, should that lead to the module.
func (n *renaming) checkUnsureReader(ctx context.Context, call *config.Node) error {
	f := newFlow(n, nil)
	f.addSource(call, object())
	if reads, err := f.run(ctx); err != nil || len(reads) > 0 {
		return cmp.Or(ctx.Err(), n.unsureCall(call))
	}
	return nil
}

// renameInTests edits the output's declarations, and its uses in tests.
func (n *renaming) renameInTests(ctx context.Context) error {
	isLeftToFlow := func(o scope.Occurrence) bool { return o.File.Kind != syntax.Test && o.Role != scope.Declares }
	if err := n.checkCapture(ctx, isLeftToFlow); err != nil {
		return err
	}
	err := n.eachUse(ctx, func(o scope.Occurrence) error {
		if isLeftToFlow(o) {
			return nil
		}
		return n.replace(o.Span())
	})
	if err != nil {
		return err
	}
	for _, file := range n.resolver.TestsOf(n.resolver.Above(n.node.Module.Dir)) {
		for _, at := range n.resolver.TopOf(file).Blocks() {
			if err := n.renameOverride(at, at.Top); err != nil {
				return err
			}
		}
	}
	return nil
}

// renameOverride edits the key for the output in the override_module blocks at or under a block of a test.
func (n *renaming) renameOverride(at scope.Scope, block *hclsyntax.Block) error {
	if block.Body == nil {
		return nil
	}
	for _, nested := range block.Body.Blocks {
		if err := n.renameOverride(at, nested); err != nil {
			return err
		}
	}
	target := syntax.Argument(block.Body, "target")
	outputs, ok := syntax.Argument(block.Body, "outputs").(*hclsyntax.ObjectConsExpr)
	if block.Type != "override_module" || target == nil || !ok {
		return nil
	}
	m := n.resolver.ModuleOf(at)
	for i, name := range strings.Split(config.StaticName(target), ".") {
		if i%2 == 1 && m != nil {
			m = n.resolver.Callee(m.Lookup("module." + name))
		}
	}
	for _, item := range outputs.Items {
		if key, _ := syntax.KeyName(item.KeyExpr); key == n.old && m == n.node.Module {
			return n.replace(at.NameIn(item.KeyExpr.Range(), key))
		}
	}
	return nil
}
