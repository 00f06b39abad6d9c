package rename

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"hcl-ls/analysis/config"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/vfs"
	"hcl-ls/analysis/workspace"
)

// stateAttributes gives, for the data sources that read another root's state, the attributes that hold its outputs.
var stateAttributes = map[string][]string{
	"terraform_remote_state": {"outputs"},
	"tfe_outputs":            {"values", "nonsensitive_values"},
}

// checkStateReaders refuses to rename a root's output that another root may read from the state.
// No edit can help: the state has the old name until this root is applied, and the new one after.
func (n *renaming) checkStateReaders(ctx context.Context) error {
	own := n.node.Module
	if !n.isRoot(own.Dir) && len(n.unitsOf(own.Dir)) == 0 {
		return nil
	}
	f := newFlow(n, nil)
	for _, dir := range n.modules {
		for dataType, attributes := range stateAttributes {
			if !n.mentions(dir, dataType) {
				continue
			}
			fields := map[string]*shape{}
			for _, name := range attributes {
				fields[name] = object()
			}
			for _, data := range n.snapshot.Module(dir).All(config.Resource) {
				if data.Type == dataType && n.mayReadState(data, own) {
					f.addSource(data, mapping(fields, nil))
				}
			}
		}
	}
	reads, err := f.run(ctx)
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case len(reads) > 0:
		return n.stateReader(reads[0])
	case err != nil:
		return fmt.Errorf("another root may read these outputs from the state: %w", err)
	}
	return nil
}

func (n *renaming) stateReader(at syntax.Span) error {
	return n.errorAt(at, "%s may be read from this root's state; add an output %s beside it, apply, change the reader, and then remove %[1]s", n.old, n.name)
}

// locators are the arguments of backends that must be the same for two states to be.
var locators = []string{"bucket", "prefix", "storage_account_name", "container_name", "organization", "address", "secret_suffix", "schema_name"}

// mayReadState reports whether a data source may read the state of a root. It is false only if literal settings differ.
func (w *inventory) mayReadState(data *config.Node, root *config.Module) bool {
	readType := "remote"
	if data.Type == "terraform_remote_state" {
		readType, _ = syntax.String(syntax.Argument(data.Block.Body, "backend"))
	}
	backend := workspace.BackendOf(root).Block
	if path, ok := syntax.String(configOf(data, "path")); ok && readType == "local" {
		return w.mayBeLocalState(data, path, root)
	}
	if backend == nil || backend.Body == nil {
		// Terragrunt or a script may supply any backend.
		return true
	}
	if ownType := cmp.Or(strings.Join(backend.Labels, ""), "remote"); readType != "" && readType != ownType {
		return false
	}
	own := func(name string) (string, bool) { return syntax.String(syntax.Argument(backend.Body, name)) }
	for _, name := range locators {
		read, isRead := syntax.String(configOf(data, name))
		if written, ok := own(name); ok && isRead && strings.Trim(read, "/") != strings.Trim(written, "/") {
			return false
		}
	}
	read, isRead := syntax.String(configOf(data, "key"))
	key, ok := own("key")
	if !ok || !isRead {
		return true
	}
	// The state of a workspace lies at prefix/workspace/key in S3, and at keyenv:workspace in Azure.
	prefix, hasPrefix := own("workspace_key_prefix")
	if !hasPrefix && backend.Body.Attributes["workspace_key_prefix"] == nil {
		prefix = "env:/"
	}
	return strings.HasPrefix(read, key) || strings.HasPrefix(read, prefix) && strings.HasSuffix(read, "/"+key)
}

// mayBeLocalState reports whether the path that a data source reads may be the state of a root.
func (w *inventory) mayBeLocalState(data *config.Node, path string, root *config.Module) bool {
	if !w.isRoot(data.Module.Dir) {
		// The path starts from whichever root calls the module.
		return true
	}
	if backend := workspace.BackendOf(root).Block; backend != nil {
		return slices.Equal(backend.Labels, []string{"local"})
	}
	home := w.home(filepath.Dir(vfs.FromDir(data.Module.Dir, path)))
	return home == root.Dir || home == ""
}

// configOf returns a setting in the config of a terraform_remote_state, or nil.
func configOf(data *config.Node, name string) hclsyntax.Expression {
	if settings, ok := syntax.Argument(data.Block.Body, "config").(*hclsyntax.ObjectConsExpr); ok {
		for _, item := range settings.Items {
			if key, _ := syntax.KeyName(item.KeyExpr); key == name {
				return item.ValueExpr
			}
		}
	}
	return nil
}
