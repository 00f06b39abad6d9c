package scope

import (
	"slices"

	"hcl-ls/analysis/config"
)

// AddCaller makes known that the module in the directory caller calls the one in callee.
// The snapshot leaves some callers out, such as those that the project file skips.
func (r *Resolver) AddCaller(callee, caller string) {
	if caller != callee {
		r.callers[callee] = append(r.callers[callee], caller)
	}
}

// AddRenderer makes known that the module in dir may render templates, like [Resolver.AddCaller].
func (r *Resolver) AddRenderer(dir string) { r.renderers = append(r.renderers, dir) }

// Callers returns the directories of the modules that call the one in dir, in order.
func (r *Resolver) Callers(dir string) []string {
	callers := slices.Concat(r.snapshot.Callers(dir), r.callers[dir])
	slices.Sort(callers)
	return slices.Compact(callers)
}

// CallsOf returns the calls of a module.
func (r *Resolver) CallsOf(m *config.Module) []*config.Node {
	var calls []*config.Node
	for _, dir := range r.Callers(m.Dir) {
		for _, call := range r.snapshot.Module(dir).Calls {
			if r.Callee(call) == m {
				calls = append(calls, call)
			}
		}
	}
	return calls
}

// Above returns the directories of some modules and of all that reach them.
func (r *Resolver) Above(dirs ...string) []string {
	dirs = slices.Clone(dirs)
	seen := map[string]bool{}
	for _, dir := range dirs {
		seen[dir] = true
	}
	for i := 0; i < len(dirs); i++ {
		callers := r.Callers(dirs[i])
		if r.snapshot.Downloaded(dirs[i]) {
			callers = r.snapshot.Reach(r.snapshot.ShownRoot(dirs[i]).Dir)
		}
		for _, caller := range callers {
			if !seen[caller] {
				seen[caller] = true
				dirs = append(dirs, caller)
			}
		}
	}
	return dirs
}
