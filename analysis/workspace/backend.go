package workspace

import (
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/config"
	"hcl-ls/analysis/syntax"
)

// Backend is a backend or a cloud block. The zero value stands for none.
type Backend struct {
	// Node is the terraform block that holds it.
	Node  *config.Node
	Block *hclsyntax.Block
}

// BackendOf returns a module's backend. That of an override file, which comes last, wins.
func BackendOf(m *config.Module) Backend {
	var b Backend
	for _, n := range m.All(config.Settings) {
		for _, block := range append(n.Nested("backend"), n.Nested("cloud")...) {
			b = Backend{n, block}
		}
	}
	return b
}

// isRemote reports whether the state is kept anywhere but in files beside the root.
func (b Backend) isRemote() bool {
	return b.Block != nil && (len(b.Block.Labels) == 0 || b.Block.Labels[0] != "local")
}

// setting returns an argument of the block that is a plain string, or "".
func (b Backend) setting(name string) string {
	if b.Block == nil {
		return ""
	}
	text, _ := syntax.String(syntax.Argument(b.Block.Body, name))
	return text
}

// words returns the text of the block without its layout.
func (b Backend) words() string {
	if b.Block == nil {
		return ""
	}
	return strings.Join(strings.Fields(b.Node.Text(b.Block.Range())), " ")
}

// onlyWorkspace returns the name in cloud { workspaces { name = "app" } }, or "".
func (b Backend) onlyWorkspace() string {
	if b.Block == nil || b.Block.Type != "cloud" {
		return ""
	}
	return b.namedWorkspace()
}

// namedWorkspace returns the name in the block's workspaces block, or "".
func (b Backend) namedWorkspace() string {
	for _, block := range b.Block.Body.Blocks {
		if name, ok := syntax.String(syntax.Argument(block.Body, "name")); ok && block.Type == "workspaces" {
			return name
		}
	}
	return ""
}

// hasBackend reports whether the root's state may be kept by a backend.
func (r *Root) hasBackend() bool {
	hasRemoteState := r.Unit != nil && r.Unit.RemoteState != cty.NilVal
	return hasRemoteState || BackendOf(r.Top()).Block != nil || r.UnseenWriter(syntax.Config) != ""
}
