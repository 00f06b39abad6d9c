package ide

import (
	"fmt"
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"hcl-ls/analysis/syntax"
)

// findTemplate makes this the renaming of a template's variable. Each call
// must spell out the key and render this template alone: a key that anything
// else may read has to stay.
func (n *renaming) findTemplate() error {
	if n.at.file.Kind == syntax.Plain && isRoot(n.at.word) {
		n.template = n.at.file
	} else if n.at.file.Kind == syntax.Config {
		for _, call := range n.renderingsIn(n.at.module) {
			if key, ok := call.key(n.old); ok && key.Name.File.Path == n.at.file.Path && key.Name.Start == n.at.span().Start {
				if files := n.files(n.at.module, call.paths); len(files) > 0 && files[0].Kind == syntax.Plain {
					n.template = files[0]
				}
			}
		}
	}
	if n.template == nil || len(n.renderingsOf(n.template)) == 0 {
		return errNoName
	}
	n.symbols = nil
	for _, call := range n.renderingsOf(n.template) {
		at := call.span(call.variables.Range())
		key, ok := call.key(n.old)
		if !ok {
			return fmt.Errorf("the call at %s does not spell out that variable", at)
		}
		if !slices.Equal(call.paths, []string{n.template.Path}) {
			return fmt.Errorf("the call at %s may also render another template", at)
		}
		n.symbols = append(n.symbols, symbol{Target: key})
	}
	return nil
}

// key returns the key of a variable that is written in the call itself.
func (call rendering) key(name string) (Target, bool) {
	if object, ok := syntax.Unwrap(call.variables).(*hclsyntax.ObjectConsExpr); ok {
		for _, item := range object.Items {
			if key, _ := syntax.KeyName(item.KeyExpr); key == name {
				return call.target(name, item.KeyExpr.Range(), item.KeyExpr.Range()), true
			}
		}
	}
	return Target{}, false
}

func (n *renaming) templateClash(name string) error {
	for _, call := range n.renderingsOf(n.template) {
		if key, ok := call.key(name); ok {
			return fmt.Errorf("%s is already used at %s", name, key.Name)
		}
	}
	for _, part := range parts(n.template) {
		for _, w := range pageOf(n.template, part).words {
			if w.name == name && (w.role == binds || isRoot(&w)) {
				return fmt.Errorf("%s is already used at %s", name, n.template.Span(w.start, w.end))
			}
		}
	}
	return nil
}
