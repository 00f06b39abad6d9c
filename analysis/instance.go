package analysis

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"hcl-ls/analysis/config"
	"hcl-ls/analysis/digest"
	"hcl-ls/analysis/eval"
	"hcl-ls/analysis/schema"
)

// A root may have this many module instances, nested this deeply.
const (
	MaxModuleInstances = 100_000
	MaxModuleDepth     = 32
)

// session is one goroutine's tree of module instances. Sessions share the memo and nothing else.
type session struct {
	ctx      context.Context
	snapshot *Snapshot
	roots    map[rootKey]*Instance
}

type rootKey struct {
	dir   string
	start Start
}

// Start is what an evaluation starts from.
type Start uint8

// The starts.
const (
	FromState Start = iota // the root's state, if it has one
	FromEmpty
	validating // nothing: every input is unknown, and no module is entered
)

// use runs work in a session. It returns the context's error if that ends first.
func (s *Snapshot) use(ctx context.Context, keep bool, work func(*session)) (err error) {
	var se *session
	if keep {
		se = s.idle.Swap(nil)
	}
	if se == nil {
		se = &session{snapshot: s, roots: map[rootKey]*Instance{}}
	}
	defer func() {
		switch stop := recover().(type) {
		case nil:
			if keep {
				s.idle.Store(se)
			}
		case eval.Cancelled:
			err = stop.Err
		default:
			panic(stop)
		}
	}()
	se.ctx = ctx
	work(se)
	return nil
}

// Instance is one instance of a module, with its inputs. It is valid only
// inside the callback that receives it.
type Instance struct {
	Module *config.Module
	Root   *Root
	// Parent and Call are nil for a root.
	Parent *Instance
	Call   *config.Node
	// Address is that of the instance, such as module.a["x"].module.b. A root's is empty.
	Address string

	session *session
	start   Start
	top     *Instance
	// index is the instance's place in the expansion of its call.
	index, depth int
	// key is the dotted path of call names.
	key string
	// when is the condition under which the instance exists, if it may not.
	when string
	// foreign says that the module was downloaded.
	foreign bool
	// env hashes what all of its declarations depend on.
	env    digest.Hash
	newer  bool
	cycles cycles

	results   []*result
	calls     map[*config.Node]*called
	providers map[string]*result
	schemas   map[string]Provider
	inherited *deferral
	moved     []move
	// descendants and imports are kept in the root.
	descendants int
	imports     map[string][]*config.Node
}

// knownTerraform stands for the newest language that we know.
var knownTerraform = &schema.Provider{Version: "1.15.5"}

func (se *session) root(dir string, start Start) *Instance {
	s, rootDir := se.snapshot, dir
	if start == validating {
		rootDir = s.Roots(dir)[0]
	}
	root := s.Root(rootDir)
	if start == FromState && root.state == nil {
		start = FromEmpty
	}
	key := rootKey{dir, start}
	if se.roots[key] == nil {
		in := &Instance{Module: s.Module(dir), Root: root, session: se, start: start}
		in.top = in
		se.roots[key] = in.init()
	}
	return se.roots[key]
}

func (in *Instance) init() *Instance {
	if err := in.session.ctx.Err(); err != nil {
		panic(eval.Cancelled{Err: err})
	}
	in.results, in.cycles = make([]*result, len(in.Module.Nodes)), in.session.snapshot.cyclesOf(in.Module)
	in.newer = in.session.snapshot.needsNewer(in.Module)
	in.env = digest.Of(in.Module.Dir).Bool(in.start == validating).Int(int(in.Root.Dialect)).Bool(in.Root.dialectAssumed).Bool(in.newer)
	return in
}

// needsNewer reports whether a module asks for a later Terraform than we know.
func (s *Snapshot) needsNewer(m *config.Module) bool {
	key := m.RequirementsHash().Text("newer")
	newer, ok := s.shared.memo.get(key).(bool)
	if !ok {
		later := func(version string) bool { return (&schema.Provider{Version: version}).Allowed(m.RequiredVersions()) }
		newer = !knownTerraform.Allowed(m.RequiredVersions()) && slices.ContainsFunc([]string{"1.15.99", "1.16.0", "1.16.99", "1.17.99", "1.99.0", "2.99.0"}, later)
		s.shared.memo.put(key, newer, entryBytes)
	}
	return newer
}

// path returns path.module: the module's directory, from the root's.
func (in *Instance) path() string {
	relative, err := filepath.Rel(in.Root.Dir, in.Module.Dir)
	if err != nil {
		return filepath.ToSlash(in.Module.Dir)
	}
	return filepath.ToSlash(relative)
}

// Name returns the last step of the address, which is how its parent refers to it.
func (in *Instance) Name() string {
	if in.Parent == nil {
		return ""
	}
	return strings.TrimPrefix(strings.TrimPrefix(in.Address, in.Parent.Address), ".")
}

// Qualify returns the full address of something in the instance.
func (in *Instance) Qualify(address string) string {
	if in.Address == "" {
		return address
	}
	return in.Address + "." + address
}

// Visit calls visit for the instances of the module in dir, as its callers use
// it, until visit returns false. Pins narrow the instances. If the callers
// make none, it visits the module as a root of its own.
func (s *Snapshot) Visit(ctx context.Context, dir string, visit func(*Instance) bool) error {
	return s.use(ctx, true, func(se *session) {
		pin, visited := s.options.Pins.Instance, false
		for _, pinned := range []bool{true, false} {
			if visited || pinned && pin == "" {
				continue
			}
			se.instances(dir, FromState, func(in *Instance) bool {
				if pinned && in.Address != pin {
					return true
				}
				visited = true
				return visit(in)
			})
		}
		if !visited {
			visit(se.root(dir, FromState))
		}
	})
}

// VisitRoot calls visit with a directory's module as a root, whether or not it has callers.
func (s *Snapshot) VisitRoot(ctx context.Context, dir string, visit func(*Instance)) error {
	return s.use(ctx, true, func(se *session) { visit(se.root(dir, FromState)) })
}

// instances yields the instances of one module, and expands no call that does not lead to it.
func (se *session) instances(dir string, start Start, yield func(*Instance) bool) {
	above, installed := se.snapshot.callGraph().ancestry(dir).dirs, IsInstalled(dir)
	var descend func(*Instance) bool
	descend = func(in *Instance) bool {
		if in.Module.Dir == dir {
			return yield(in)
		}
		for _, call := range in.Module.Calls {
			if callee, _ := localDir(in.Module.Dir, call.Source); !installed && !above[callee] {
				continue
			}
			for _, child := range in.called(call).children {
				if !descend(child) {
					return false
				}
			}
		}
		return true
	}
	for _, root := range se.snapshot.Roots(dir) {
		if !descend(se.root(root, start)) {
			return
		}
	}
}

// Walk calls visit for the instance and all below it, until visit returns false for one, whose children it then skips.
func (in *Instance) Walk(visit func(*Instance) bool) {
	if !visit(in) {
		return
	}
	for _, call := range in.Module.Calls {
		for _, child := range in.called(call).children {
			child.Walk(visit)
		}
	}
}

// WithoutState returns the same instance in a plan from empty state. It returns nil if there is no state, or no such instance.
func (in *Instance) WithoutState() *Instance {
	if in.start != FromState {
		return nil
	}
	if in.Parent == nil {
		return in.session.root(in.Module.Dir, FromEmpty)
	}
	if parent := in.Parent.WithoutState(); parent != nil {
		for _, child := range parent.called(in.Call).children {
			if child.Address == in.Address {
				return child
			}
		}
	}
	return nil
}

// keyless returns an address without its instance keys.
func keyless(address string) string {
	var out strings.Builder
	quoted, keyed := false, false
	for i := 0; i < len(address); i++ {
		switch c := address[i]; {
		case quoted && c == '\\':
			i++
		case c == '"':
			quoted = !quoted
		case quoted:
		case c == '[' || c == ']':
			keyed = c == '['
		case !keyed:
			out.WriteByte(c)
		}
	}
	return out.String()
}

// VisitAll is like Visit, but heeds no pinned instance, and visits nothing if the callers make no instance.
func (s *Snapshot) VisitAll(ctx context.Context, dir string, visit func(*Instance) bool) error {
	return s.use(ctx, true, func(se *session) { se.instances(dir, FromState, visit) })
}
