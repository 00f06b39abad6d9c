package workspace

import (
	"cmp"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/config"
	"hcl-ls/analysis/digest"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/value"
	"hcl-ls/analysis/vfs"
	"hcl-ls/internal/parallel"
)

// stateSettings gives the settings of each type of backend that say which state is meant. The last is the most telling.
var stateSettings = map[string][]string{
	"s3": {"bucket", "key"}, "gcs": {"bucket", "prefix"}, "azurerm": {"storage_account_name", "container_name", "key"},
	"oss": {"bucket", "prefix", "key"}, "cos": {"bucket", "prefix", "key"}, "oci": {"namespace", "bucket", "key"},
	"consul": {"path"}, "http": {"address"}, "kubernetes": {"namespace", "secret_suffix"},
	"remote": {"organization", "workspaces"}, "local": {"path"},
}

// statePlace is where a state is kept.
type statePlace struct {
	// key is the type of the backend and its most telling setting. It is empty if that can't be seen.
	key string
	// around holds the other settings, such as the bucket. One that can't be seen is empty.
	around []string
}

// placeOfState returns the place that some settings of a backend give. A relative path starts from dir.
func placeOfState(backend, dir string, setting func(name string) string) statePlace {
	names := stateSettings[backend]
	if names == nil {
		return statePlace{}
	}
	var place statePlace
	for _, name := range names[:len(names)-1] {
		place.around = append(place.around, setting(name))
	}
	last := setting(names[len(names)-1])
	if last != "" && backend == "local" {
		last = vfs.FromDir(dir, last)
	}
	if last != "" {
		place.key = backend + " " + last
	}
	return place
}

// placeInValues is placeOfState for an object with the attributes backend and config.
func placeInValues(state cty.Value, dir string) statePlace {
	textAt := func(path ...string) string {
		v := state
		for _, name := range path {
			field, ok := value.Field(v, name)
			if !ok {
				return ""
			}
			v = field
		}
		return TextOf(v)
	}
	return placeOfState(textAt("backend"), dir, func(name string) string {
		return cmp.Or(textAt("config", name), textAt("config", name, "name"))
	})
}

// place returns where a backend block keeps the state of the root in dir.
func (b Backend) place(dir string) statePlace {
	if !b.isRemote() {
		return placeOfState("local", dir, func(name string) string { return cmp.Or(b.setting(name), DefaultStateFile) })
	}
	// A cloud block has no label, and its state is read through the remote backend.
	backend := cmp.Or(strings.Join(b.Block.Labels, " "), "remote")
	return placeOfState(backend, dir, func(name string) string {
		if name == "workspaces" {
			return b.namedWorkspace()
		}
		return b.setting(name)
	})
}

// KeepsStateLike reports whether the root keeps its state where another version of it does, as far as either shows.
func (r *Root) KeepsStateLike(other *Root) bool {
	here, there := r.statePlace(), other.statePlace()
	return here.key == there.key && slices.Equal(here.around, there.around)
}

// namesState reports whether the code says which remote state the root has, and does not leave that to init.
func (r *Root) namesState() bool {
	key := r.statePlace().key
	return key != "" && !strings.HasPrefix(key, "local ")
}

func (r *Root) statePlace() statePlace {
	if r.Unit != nil && r.Unit.RemoteState != cty.NilVal {
		return placeInValues(r.Unit.RemoteState, r.Dir)
	}
	// A local state is moved along with its root.
	return BackendOf(r.Top()).place("")
}

// mayBe reports whether two places with the same key are the same. A bucket that is given only to init can't be seen,
// and then the key has to say more than terraform.tfstate does.
func (p statePlace) mayBe(other statePlace) bool {
	isTelling := !strings.HasSuffix(p.key, " "+DefaultStateFile)
	return slices.EqualFunc(p.around, other.around, func(a, b string) bool {
		if a == "" || b == "" {
			return isTelling
		}
		return a == b
	})
}

// states says where the roots on disk keep their states.
type states struct {
	byKey map[string][]keptState
	hash  digest.Hash
}

type keptState struct {
	statePlace
	// root has a name only for a unit, whose environments may differ in their remote_state.
	root EnvironmentID
}

func (w *Workspace) findStates() *states {
	roots := w.saved.index().roots()
	kept := make([][]keptState, len(roots))
	// A root that this fails on is read by no other.
	_ = parallel.Each(roots, func(i int, dir string) error {
		kept[i] = w.statesOf(dir)
		return nil
	})
	all := &states{byKey: map[string][]keptState{}}
	for _, state := range slices.Concat(kept...) {
		if state.key != "" {
			all.byKey[state.key] = append(all.byKey[state.key], state)
			all.hash = all.hash.Text(state.key).Text(strings.Join(state.around, " ")).Text(state.root.Spelt(state.root.Dir))
		}
	}
	return all
}

func (w *Workspace) statesOf(dir string) []keptState {
	if !w.IsUnit(dir) {
		// Only the blocks that may hold a backend are parsed.
		files := w.Files(dir, syntax.Config)
		for i, file := range files {
			files[i] = file.Mentioning("backend", "cloud {")
		}
		return []keptState{{BackendOf(config.NewModule(dir, files, w.readerOf(dir))).place(dir), EnvironmentID{Dir: dir}}}
	}
	var kept []keptState
	for _, id := range w.EnvironmentsOf(dir) {
		if u := w.Unit(id); u != nil && u.RemoteState != cty.NilVal {
			kept = append(kept, keptState{placeInValues(u.RemoteState, dir), id})
		} else if block := BackendOf(w.RootOf(id).Top()); block.isRemote() {
			kept = append(kept, keptState{block.place(dir), id})
		}
	}
	return kept
}

// RootBehind returns the environment whose state a terraform_remote_state reads, given its arguments and the environment that it is in.
// It returns false unless just one root of the workspace keeps its state there.
func (w *Workspace) RootBehind(arguments map[string]cty.Value, reader *Environment) (EnvironmentID, bool) {
	wanted := placeInValues(cty.ObjectVal(arguments), reader.Root.Dir)
	if wanted.key == "" {
		return EnvironmentID{}, false
	}
	matches := slices.DeleteFunc(slices.Clone(w.saved.states().byKey[wanted.key]), func(state keptState) bool { return !state.mayBe(wanted) })
	if len(matches) == 0 || matches[0].root.Dir != matches[len(matches)-1].root.Dir {
		return EnvironmentID{}, false
	}
	if len(matches) == 1 && matches[0].root.Name != "" {
		return matches[0].root, true
	}
	dir := matches[0].root.Dir
	if workspace := TextOf(arguments["workspace"]); workspace != "" {
		for _, id := range w.EnvironmentsOf(dir) {
			if w.Environment(id).Workspace == workspace {
				return id, true
			}
		}
		return EnvironmentID{Dir: dir}, true
	}
	return w.Counterpart(dir, reader.ID), true
}

// Counterpart returns the environment of the root in dir that goes with one of another root: that of the same name, or else the one with none.
func (w *Workspace) Counterpart(dir string, other EnvironmentID) EnvironmentID {
	all := w.EnvironmentsOf(dir)
	switch id := (EnvironmentID{dir, other.Name}); {
	case slices.Contains(all, id):
		return id
	case len(all) == 1:
		return all[0]
	}
	return EnvironmentID{Dir: dir}
}

// RemoteStateType is that of the data source which reads the outputs of another root.
const RemoteStateType = "terraform_remote_state"

// statesHash covers which roots the terraform_remote_state blocks under the root can lead to.
func (r *Root) statesHash() digest.Hash {
	readsState := func(m *config.Module) bool {
		return slices.Contains(m.UsedProviders(), "terraform") && slices.ContainsFunc(m.Nodes, func(n *config.Node) bool { return n.Type == RemoteStateType })
	}
	if !slices.ContainsFunc(r.tree().modules, readsState) {
		return digest.Hash{}
	}
	if base := r.workspace.lasting.self; base != nil {
		// That spares reading every file of the revision.
		return digest.Of(base.Commit)
	}
	return r.workspace.saved.states().hash
}
