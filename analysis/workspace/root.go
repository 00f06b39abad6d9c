package workspace

import (
	"sync"

	"hcl-ls/analysis/assume"
	"hcl-ls/analysis/config"
	"hcl-ls/analysis/dialect"
	"hcl-ls/analysis/digest"
	"hcl-ls/analysis/schema"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/terragrunt"
	"hcl-ls/internal/lazy"
)

// Root is a root module, with what terraform init settles for all of its
// environments: the program, the providers and the downloaded modules.
type Root struct {
	// Dir is that of the root module, or of the Terragrunt unit. ModuleDir is that of the module, which for a unit may lie elsewhere.
	Dir, ModuleDir string
	// Unit is nil unless Terragrunt runs the root. Assumes is what all of a unit's plan rests on.
	Unit    *terragrunt.Unit
	Assumes []assume.Assumption

	Dialect dialect.Dialect
	// DialectAssumed says that nothing has chosen between Terraform and OpenTofu.
	DialectAssumed bool

	workspace *Workspace
	lock      schema.Lock
	// unitModule and composed are set for a unit.
	unitModule unitModule
	composed   func() *config.Module
	// installed gives the root's own copies by the dotted path of call names. manifestHash is zero if there are none.
	installed    map[string]installed
	manifestHash digest.Hash
	// keys gives the first key for each directory in the manifest. listedKeys holds its keys, and those that lead to them.
	keys       map[string]string
	listedKeys map[string]bool
	tree       func() *tree
	// constraints gives what all the modules in the tree ask of each provider, by source.
	constraints func() map[string][]string
	// providers is by source and constraints.
	providers   lazy.Map[string, Provider]
	providersOf lazy.Map[*config.Module, Providers]
}

// Root returns the module or the unit in a directory as a root.
func (w *Workspace) Root(dir string) *Root {
	if w.IsUnit(dir) {
		return w.RootOf(w.ShownAsRoot(dir))
	}
	return w.RootOf(EnvironmentID{Dir: dir})
}

// RootOf returns the root of an environment. Those of one directory share it, unless that is a unit: its source and its generated files may differ.
func (w *Workspace) RootOf(id EnvironmentID) *Root {
	dir := id.Dir
	if id.Name != "" && !w.IsUnit(dir) {
		id.Name = ""
	}
	return w.roots.Get(id, func() *Root {
		r := &Root{Dir: dir, ModuleDir: dir, workspace: w, lock: w.lockFileOf(dir).lock}
		if w.IsUnit(dir) && w.Unit(id) != nil {
			r.takeUnit(w.Unit(id))
			r.composed = sync.OnceValue(r.compose)
		}
		r.tree = sync.OnceValue(r.buildTree)
		r.constraints = sync.OnceValue(r.gatherConstraints)
		r.decideDialect()
		r.loadInstalled()
		return r
	})
}

// Name returns the root's directory as messages spell it.
func (r *Root) Name() string { return r.workspace.Spell(r.Dir) }

// Shares reports whether another root reaches the module in dir too.
func (r *Root) Shares(dir string) bool {
	return dir != r.Dir && len(r.workspace.Roots(dir)) > 1
}

// Hash covers all that a plan of the root depends on, apart from an environment and the text of the modules in its reach.
func (r *Root) Hash() digest.Hash {
	w := r.workspace
	hash := r.manifestHash.Mix(r.tree().hash).Text(w.dataDirName()).Mix(r.statesHash())
	inReach := map[*config.Module]bool{}
	for _, dir := range w.Reach(r.Dir) {
		inReach[w.Module(dir)] = true
		hash = hash.Mix(w.calleesOf(dir).hash).Mix(r.toolsHash(w.Module(dir)))
	}
	for _, m := range r.tree().modules {
		if !inReach[m] {
			hash = hash.Mix(m.Hash).Mix(w.calleesOf(m.Dir).hash).Mix(r.toolsHash(m))
		}
	}
	return hash
}

// ValidationHash covers all that validating a module under this root depends on, apart from the text in its directory.
// It is the same for most roots, which then share the work.
func (r *Root) ValidationHash(m *config.Module) digest.Hash {
	hash := r.toolsHash(m).Mix(r.CalleesHash(m))
	if r.Unit != nil && m == r.Top() {
		hash = hash.Text(r.UnseenWriter(syntax.Config))
	}
	if m != r.workspace.Module(m.Dir) {
		hash = hash.Mix(m.Hash)
	}
	return hash
}

// toolsHash covers the program and the providers with which the root plans a module.
func (r *Root) toolsHash(m *config.Module) digest.Hash {
	return r.Providers(m).Hash(m).Int(int(r.Dialect)).Bool(r.DialectAssumed)
}

type surfaceKey struct {
	module   *config.Module
	manifest digest.Hash
	dialect  dialect.Dialect
}

// CalleesHash changes with what a module can see of the modules under it without evaluating them.
func (r *Root) CalleesHash(m *config.Module) digest.Hash {
	return r.workspace.surfaces.Get(surfaceKey{m, r.manifestHash, r.Dialect}, func() (hash digest.Hash) {
		places := map[string]int{r.workspace.files.Resolve(m.Dir): 0}
		for queue := []*config.Module{m}; len(queue) > 0; queue = queue[1:] {
			for _, call := range queue[0].Calls {
				found := r.AnyCallee(call)
				callee := found.Module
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
				hash = hash.Int(places[target]).Text(found.Assumes)
			}
		}
		return hash
	})
}
