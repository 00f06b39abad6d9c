package workspace

import (
	"slices"
	"strings"

	"hcl-ls/analysis/config"
	"hcl-ls/analysis/digest"
	"hcl-ls/analysis/schema"
)

// tree is all the modules that a root plans, as far as the text of the calls shows.
type tree struct {
	modules []*config.Module
	remote  []RemoteCall
	// hash covers which copy each call gets.
	hash digest.Hash
}

// RemoteCall is a call of a module that has to be downloaded.
type RemoteCall struct {
	// File is the path of the file that has the call, or the source of the unit.
	File   string
	Source Source
	Callee Callee
}

// IsMissing reports whether a download would bring the call's module.
func (c RemoteCall) IsMissing() bool {
	return !c.Source.Unknown && c.Callee == Callee{}
}

// Lacks reports whether a fetch would bring what a declaration needs: the module of a call, or the schema of a resource or a provider block.
func (r *Root) Lacks(n *config.Node) bool {
	if n.Kind == config.Call {
		source := r.workspace.SourceOf(n)
		return !IsLocal(source.Address) && RemoteCall{Source: source, Callee: r.AnyCallee(n)}.IsMissing()
	}
	return n.ProviderName != "" && r.Provider(n.Module, n.ProviderName).Match == schema.NotInUse
}

// Modules returns the root module, and all under it that are here. The caller must not change the list.
func (r *Root) Modules() []*config.Module { return r.tree().modules }

// RemoteCalls returns the calls of remote modules in the root and in all modules under it that are here.
// The caller must not change the list.
func (r *Root) RemoteCalls() []RemoteCall { return r.tree().remote }

func (t *tree) has(dir string) bool {
	return slices.ContainsFunc(t.modules, func(m *config.Module) bool { return m.Dir == dir })
}

func (r *Root) buildTree() *tree {
	w := r.workspace
	t := &tree{}
	// A module's calls lead to the same places under every key that the manifest does not list.
	type place struct{ target, key string }
	visited := map[place]bool{}
	added := map[*config.Module]bool{}
	var visit func(m *config.Module, key string)
	visit = func(m *config.Module, key string) {
		if key != "" && !r.listedKeys[key] {
			key = unlisted
		}
		// Links in downloaded code are kept, and one can give a directory endless names.
		here := place{w.files.Resolve(m.Dir), key}
		if visited[here] {
			return
		}
		visited[here] = true
		if !added[m] {
			added[m] = true
			t.modules = append(t.modules, m)
		}
		for _, call := range m.Calls {
			source := w.SourceOf(call)
			callee := r.CalleeAt(key, call)
			if !IsLocal(source.Address) {
				t.addRemote(RemoteCall{call.File.Path, source, callee})
			}
			if callee.Module != nil {
				visit(callee.Module, CallKey(key, call))
			}
		}
	}
	if m := r.unitModule; m.remote.Address != "" && !isPath(strings.TrimPrefix(m.remote.Address, "git::")) {
		var callee Callee
		if m.copy != nil {
			callee = Callee{Module: r.moduleIn(m.copy.dir), Copy: Copy{Dir: m.copy.top}, Assumes: m.copy.assumes}
		}
		t.addRemote(RemoteCall{r.Unit.Source.At.File.Path, m.remote, callee})
	}
	visit(r.Top(), "")
	return t
}

func (t *tree) addRemote(call RemoteCall) {
	t.remote = append(t.remote, call)
	if call.Callee.Module != nil {
		t.hash = t.hash.Text(call.Callee.Module.Dir).Text(call.Callee.Assumes)
	}
}
