package rename

import (
	"context"
	"fmt"
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"hcl-ls/analysis/scope"
	"hcl-ls/analysis/syntax"
)

// findTemplate makes this the renaming of a template's variable. Each call
// must spell out the key and render this template alone: a key that anything
// else may read has to stay.
func (n *renaming) findTemplate() error {
	n.template = n.templateAtCursor()
	if n.template == nil || len(n.resolver.RenderingsOf(n.template)) == 0 {
		return errNoName
	}
	n.symbols = nil
	for _, call := range n.resolver.RenderingsOf(n.template) {
		at := call.SpanOf(call.Variables.Range())
		key, ok := keyOf(call, n.old)
		if !ok {
			return n.errorAt(at, "the call does not spell out %s; write it as a key there first", n.old)
		}
		if !slices.Equal(call.Paths, []string{n.template.Path}) {
			return n.errorAt(at, "the call may also render another template; rename by hand")
		}
		n.symbols = append(n.symbols, scope.Symbol{Target: key})
	}
	return nil
}

// templateAtCursor returns the template whose variable the cursor is on, in the template or in a call. It may return nil.
func (n *renaming) templateAtCursor() *syntax.File {
	at := n.cursor
	if at.File.Kind == syntax.Plain && at.StartsReference() {
		return at.File
	}
	if at.File.Kind != syntax.Config {
		return nil
	}
	for _, call := range n.resolver.RenderingsIn(at.Module) {
		if key, ok := keyOf(call, n.old); !ok || !(scope.Symbol{Target: key}).NamedAt(at.Span()) {
			continue
		}
		if files := n.resolver.Files(at.Module, call.Paths); len(files) > 0 && files[0].Kind == syntax.Plain {
			return files[0]
		}
	}
	return nil
}

// keyOf returns the key of a variable that is written in the call itself.
func keyOf(call scope.Rendering, name string) (scope.Target, bool) {
	if object, ok := syntax.Unwrap(call.Variables).(*hclsyntax.ObjectConsExpr); ok {
		for _, item := range object.Items {
			if key, _ := syntax.KeyName(item.KeyExpr); key == name {
				return call.Target(name, item.KeyExpr.Range(), item.KeyExpr.Range()), true
			}
		}
	}
	return scope.Target{}, false
}

func (n *renaming) renameTemplateVariable(ctx context.Context) error {
	if slices.Contains(keywords, n.name) {
		return fmt.Errorf("%s is a keyword", n.name)
	}
	for _, call := range n.resolver.RenderingsOf(n.template) {
		if key, ok := keyOf(call, n.name); ok {
			return n.alreadyUsed(key.Name)
		}
	}
	for part := range scope.Parts(n.template) {
		for _, w := range part.Words() {
			if w.Name == n.name && (w.Role == scope.Binds || w.StartsReference()) {
				return n.alreadyUsed(part.SpanOf(&w))
			}
		}
	}
	return n.replaceUses(ctx)
}
