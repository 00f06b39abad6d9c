package rename

import (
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
	if n.at.File.Kind == syntax.Plain && n.at.StartsReference() {
		n.template = n.at.File
	} else if n.at.File.Kind == syntax.Config {
		for _, call := range n.RenderingsIn(n.at.Module) {
			if key, ok := keyOf(call, n.old); ok && key.Name.File.Path == n.at.File.Path && key.Name.Start == n.at.Span().Start {
				if files := n.Files(n.at.Module, call.Paths); len(files) > 0 && files[0].Kind == syntax.Plain {
					n.template = files[0]
				}
			}
		}
	}
	if n.template == nil || len(n.RenderingsOf(n.template)) == 0 {
		return errNoName
	}
	n.symbols = nil
	for _, call := range n.RenderingsOf(n.template) {
		at := call.SpanOf(call.Variables.Range())
		key, ok := keyOf(call, n.old)
		if !ok {
			return fmt.Errorf("the call at %s does not spell out that variable", at)
		}
		if !slices.Equal(call.Paths, []string{n.template.Path}) {
			return fmt.Errorf("the call at %s may also render another template", at)
		}
		n.symbols = append(n.symbols, scope.Symbol{Target: key})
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

func (n *renaming) templateClash(name string) error {
	for _, call := range n.RenderingsOf(n.template) {
		if key, ok := keyOf(call, name); ok {
			return fmt.Errorf("%s is already used at %s", name, key.Name)
		}
	}
	for part := range scope.Parts(n.template) {
		for _, w := range part.Words() {
			if w.Name == name && (w.Role == scope.Binds || w.StartsReference()) {
				return fmt.Errorf("%s is already used at %s", name, n.template.Span(w.Start, w.End))
			}
		}
	}
	return nil
}
