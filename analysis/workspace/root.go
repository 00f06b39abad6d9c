package workspace

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"hcl-ls/analysis/config"
	"hcl-ls/analysis/dialect"
	"hcl-ls/analysis/digest"
	"hcl-ls/analysis/schema"
	"hcl-ls/internal/lazy"
)

// Root is a root module, with what terraform init settles for all of its
// environments: the program, the providers and the downloaded modules.
type Root struct {
	Dir     string
	Dialect dialect.Dialect
	// DialectAssumed says that nothing has chosen between Terraform and OpenTofu.
	DialectAssumed bool

	workspace *Workspace
	lock      schema.Lock
	// installed gives the copies of modules by the dotted path of call names. manifestHash is zero if there are none.
	installed    map[string]installed
	manifestHash digest.Hash
	// providers is by source and constraints.
	providers   lazy.Map[string, Provider]
	providersOf lazy.Map[*config.Module, Providers]
}

// lockFile is what is kept of a dependency lock file.
type lockFile struct {
	lock     schema.Lock
	isEmpty  bool
	openTofu bool
}

func parseLockFile(data []byte) (lockFile, error) {
	return lockFile{schema.ParseLock(data), len(data) == 0, strings.Contains(string(data), "opentofu.org/")}, nil
}

// Root returns the module in a directory as a root.
func (w *Workspace) Root(dir string) *Root {
	return w.roots.Get(dir, func() *Root {
		r := &Root{Dir: dir, workspace: w}
		locked := lockFile{isEmpty: true}
		if w.holds(dir, schema.LockFile) {
			if read, err := decode(w, filepath.Join(dir, schema.LockFile), parseLockFile); err == nil {
				locked = read.Value
			}
		}
		r.lock = locked.lock

		switch chosen := w.chosenDialect(dir); {
		case chosen == "opentofu":
			r.Dialect = dialect.OpenTofu
		case chosen != "":
		case w.Module(dir).OpenTofu || locked.openTofu:
			r.Dialect = dialect.OpenTofu
		default:
			r.DialectAssumed = locked.isEmpty
		}
		r.loadInstalled()
		return r
	})
}

func (r *Root) loadInstalled() {
	if r.workspace.files.Directory(r.Dir).Entry(dataDir) == nil {
		return
	}
	read, err := decode(r.workspace, filepath.Join(r.Dir, dataDir, "modules", "modules.json"), parseManifest)
	if err != nil {
		// As with no manifest, the calls say to run terraform init.
		return
	}
	r.manifestHash = read.Hash.Text(r.Dir)
	r.installed = make(map[string]installed, len(read.Value.Modules))
	for _, module := range read.Value.Modules {
		if filepath.IsAbs(module.Dir) {
			module.Dir = filepath.Clean(module.Dir)
		} else {
			module.Dir = filepath.Join(r.Dir, module.Dir)
		}
		r.installed[module.Key] = module
	}
}

// CalleeAt returns the module that a call refers to, or nil if it is not here.
// callerKey is the dotted path of call names from the root to the module that has the call.
func (r *Root) CalleeAt(callerKey string, call *config.Node) *config.Module {
	if dir, local := r.workspace.LocalDir(call); local {
		return r.workspace.moduleIn(dir)
	}
	module, ok := r.installed[CallKey(callerKey, call)]
	if !ok || !module.serves(call) {
		return nil
	}
	return r.workspace.moduleIn(module.Dir)
}

// CallKey returns the dotted path of call names that leads to the module of a call: "network.subnets".
func CallKey(callerKey string, call *config.Node) string {
	if callerKey == "" {
		return call.Name
	}
	return callerKey + "." + call.Name
}

// Callee is like [Root.CalleeAt], for any of the places from which the root calls the module that has the call.
func (r *Root) Callee(call *config.Node) *config.Module {
	dir := call.Module.Dir
	if dir == r.Dir || IsLocal(call.Source) {
		return r.CalleeAt("", call)
	}
	callerKey := ""
	for key, module := range r.installed {
		if module.Dir == dir && (callerKey == "" || key < callerKey) {
			callerKey = key
		}
	}
	if callerKey == "" {
		return nil
	}
	return r.CalleeAt(callerKey, call)
}

// Callee returns the module that a call refers to in the environment that is shown, or nil if it is not here.
func (w *Workspace) Callee(call *config.Node) *config.Module {
	if dir, local := w.LocalDir(call); local {
		return w.moduleIn(dir)
	}
	return w.ShownRoot(call.Module.Dir).Callee(call)
}

// Hash covers all that a plan of the root depends on, apart from an environment and the text of the modules in its reach.
func (r *Root) Hash() digest.Hash {
	w := r.workspace
	hash := r.manifestHash
	reach := w.Reach(r.Dir)
	for _, dir := range reach {
		hash = hash.Mix(w.calleesOf(dir).hash).Mix(r.toolsHash(w.Module(dir)))
	}
	var copies []string
	for _, key := range slices.Sorted(maps.Keys(r.installed)) {
		if dir := r.installed[key].Dir; !slices.Contains(reach, dir) {
			copies = append(copies, w.Reach(dir)...)
		}
	}
	for _, dir := range distinct(copies) {
		m := w.Module(dir)
		hash = hash.Mix(m.Hash).Mix(w.calleesOf(dir).hash).Mix(r.toolsHash(m))
	}
	return hash
}

// ValidationHash covers all that validating a module under this root depends on, apart from the module's own text.
// It is the same for most roots, which then share the work.
func (r *Root) ValidationHash(m *config.Module) digest.Hash {
	return r.toolsHash(m).Mix(r.CalleesHash(m))
}

// toolsHash covers the program and the providers with which the root plans a module.
func (r *Root) toolsHash(m *config.Module) digest.Hash {
	hash := digest.Hash{}.Int(int(r.Dialect)).Bool(r.DialectAssumed)
	providers := r.Providers(m)
	for _, name := range m.UsedProviders() {
		hash = hash.Mix(providers[name].Hash)
	}
	return hash
}

type surfaceKey struct {
	dir      string
	manifest digest.Hash
}

// CalleesHash changes with what a module can see of the modules under it without evaluating them.
func (r *Root) CalleesHash(m *config.Module) digest.Hash {
	return r.workspace.surfaces.Get(surfaceKey{m.Dir, r.manifestHash}, func() (hash digest.Hash) {
		places := map[string]int{r.workspace.files.Resolve(m.Dir): 0}
		for queue := []*config.Module{m}; len(queue) > 0; queue = queue[1:] {
			for _, call := range queue[0].Calls {
				callee := r.Callee(call)
				if callee == nil {
					hash = hash.Int(-1)
					continue
				}
				target := r.workspace.files.Resolve(callee.Dir)
				if _, seen := places[target]; !seen {
					places[target] = len(places)
					queue = append(queue, callee)
					hash = hash.Mix(callee.Surface())
				}
				hash = hash.Int(places[target])
			}
		}
		return hash
	})
}
