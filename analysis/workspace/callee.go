package workspace

import (
	"path/filepath"
	"strings"

	"hcl-ls/analysis/config"
	"hcl-ls/analysis/vfs"
)

// Callee is what a module call leads to.
type Callee struct {
	// Module is nil if it is not here.
	Module *config.Module
	// Copy is the download that holds the module. It is zero for a local source.
	Copy Copy
	// Assumes is empty if the plan has this very code. Otherwise init may get other code, and
	// this is the condition under which it does not, to follow "fails": "if init selects version 1.2.0 of …".
	Assumes string
}

// Copy is a downloaded package.
type Copy struct {
	// Dir is where it is, and Place where the plan has it: .terraform/modules/KEY.
	Dir, Place string
}

// PathOf returns where the plan has a directory of the copy. It returns false if dir lies elsewhere.
func (c Copy) PathOf(dir string) (string, bool) {
	if c.Dir == "" || !vfs.Within(c.Dir, dir) {
		return "", false
	}
	return filepath.ToSlash(filepath.Join(c.Place, dir[len(c.Dir):])), true
}

// CalleeAt returns what a call leads to. callerKey is the dotted path of call names from the root to the module that
// has the call.
//
// A remote module is the root's own copy if that still matches, else one under another root, else one in the cache.
func (r *Root) CalleeAt(callerKey string, call *config.Node) Callee {
	source := r.workspace.SourceOf(call)
	if IsLocal(source.Address) {
		return Callee{Module: r.moduleIn(r.workspace.localDir(localSource{call.Module.Dir, source.Address}))}
	}
	key := CallKey(callerKey, call)
	if own, ok := r.installed[key]; ok && own.serves(source) && r.hasInstalledCallsOf(call.Module.Dir) {
		if m := r.moduleIn(own.Dir); m != nil {
			return Callee{Module: m, Copy: Copy{filepath.Join(r.DataDir(), modulesDir, key), r.placeOf(key)}}
		}
	}
	found := r.workspace.sharedCopy(source)
	if found == nil {
		return Callee{}
	}
	return Callee{Module: r.moduleIn(found.dir), Copy: Copy{found.top, r.placeOf(key)}, Assumes: found.assumes}
}

func (r *Root) placeOf(key string) string {
	return filepath.Join(r.workspace.dataDirName(), modulesDir, key)
}

// hasInstalledCallsOf reports whether the root's manifest speaks for the calls of the module in dir.
// It does not for a copy from elsewhere: when init replaces a module, it selects those under it anew.
func (r *Root) hasInstalledCallsOf(dir string) bool {
	_, listed := r.keys[dir]
	return listed || vfs.Within(r.DataDir(), dir) || !r.workspace.Downloaded(dir) || dir == r.Dir
}

// CallKey returns the dotted path of call names that leads to the module of a call: "network.subnets".
func CallKey(callerKey string, call *config.Node) string {
	if callerKey == "" {
		return call.Name
	}
	return callerKey + "." + call.Name
}

// unlisted stands for any key that no key in the manifest starts with.
const unlisted = "?"

// AnyCallee is like [Root.CalleeAt], for any of the places from which the root calls the module that has the call.
func (r *Root) AnyCallee(call *config.Node) Callee {
	callerKey, listed := r.keys[call.Module.Dir]
	if !listed {
		callerKey = unlisted
	}
	return r.CalleeAt(callerKey, call)
}

// Callee returns the module of [Root.AnyCallee].
func (r *Root) Callee(call *config.Node) *config.Module { return r.AnyCallee(call).Module }

// Callee returns the module that a call refers to in the environment that is shown, or nil if it is not here.
func (w *Workspace) Callee(call *config.Node) *config.Module {
	if dir, local := w.LocalDir(call); local {
		return w.moduleIn(dir)
	}
	return w.ShownRoot(call.Module.Dir).Callee(call)
}

func (r *Root) loadInstalled() {
	r.keys = map[string]string{r.ModuleDir: ""}
	read := r.workspace.manifestOf(r.Dir)
	if len(read.Value.Modules) == 0 {
		return
	}
	r.manifestHash = read.Hash.Text(r.Dir)
	r.installed = make(map[string]installed, len(read.Value.Modules))
	r.listedKeys = map[string]bool{}
	for _, module := range read.Value.Modules {
		module.Dir = vfs.FromDir(r.Dir, module.Dir)
		r.installed[module.Key] = module
		if first, ok := r.keys[module.Dir]; !ok || module.Key < first {
			r.keys[module.Dir] = module.Key
		}
		for key := module.Key; key != ""; key = key[:max(0, strings.LastIndex(key, "."))] {
			r.listedKeys[key] = true
		}
	}
}
