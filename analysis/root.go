package analysis

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"hcl-ls/analysis/config"
	"hcl-ls/analysis/digest"
	"hcl-ls/analysis/funcs"
	"hcl-ls/analysis/schema"
	"hcl-ls/analysis/state"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/value"
)

// Root is a root module with all that a plan of it starts from.
type Root struct {
	Dir string
	// VarFiles are in the order in which they apply. The first Automatic of them are those that Terraform loads unasked.
	VarFiles  []*syntax.File
	Automatic int
	// StateFile is empty if the plan starts from empty state.
	StateFile string
	// Faults say which of the files that were asked for can't be used.
	Faults []error

	Dialect funcs.Dialect

	snapshot       *Snapshot
	dialectAssumed bool
	inputs         map[string]input
	state          *state.State
	stateHash      digest.Hash
	// installed gives the directories of module calls, by their dotted path of names.
	installed map[string]string
	lock      schema.Lock
	// schemaHash changes with whatever decides the providers' schemas.
	schemaHash digest.Hash
	providers  lazy[Provider]
}

// Root returns the root module in a directory.
func (s *Snapshot) Root(dir string) *Root {
	return s.roots.get(dir, func() *Root {
		r := &Root{Dir: dir, snapshot: s}
		r.loadVariables()
		r.loadState()
		r.loadInstalled()
		lock := r.loadLock()
		module := s.Module(dir)
		dialect := s.dialect(dir)
		if dialect == "opentofu" || dialect == "" && (module.OpenTofu || strings.Contains(lock, "opentofu.org/")) {
			r.Dialect = funcs.OpenTofu
		}
		r.dialectAssumed = dialect == "" && r.Dialect == funcs.Terraform && lock == ""
		r.schemaHash = digest.Of(lock).Int(s.generation).Mix(module.RequirementsHash()).Mix(s.givenSchemas().hash)
		return r
	})
}

// locate finds the files that settings name. Those that a project file names must be ones that the repository may read.
func (r *Root) locate(pinned []string, isPinned bool, set, shared []string) []string {
	s := r.snapshot
	paths, base, trusted := set, s.Folder(r.Dir), true
	if isPinned {
		paths = pinned
	} else if len(set) == 0 {
		paths, base, trusted = shared, s.Project(r.Dir).Dir, false
	}
	var found []string
	for _, path := range paths {
		if path == "" {
			continue
		}
		absolute := filepath.Clean(path)
		if !filepath.IsAbs(path) {
			if absolute = filepath.Join(r.Dir, path); !s.exists(absolute) {
				absolute = filepath.Join(base, path)
			}
		}
		switch {
		case !trusted && !s.mayRead(absolute, r.Dir):
			r.Faults = append(r.Faults, fmt.Errorf("%s is outside the workspace, so the project file can't select it", path))
		case filepath.IsAbs(path) || s.exists(absolute):
			found = append(found, absolute)
		case r.Dir == base:
			r.Faults = append(r.Faults, fmt.Errorf("%s does not exist", path))
		}
	}
	return found
}

func (s *Snapshot) exists(path string) bool {
	name := filepath.Base(path)
	return s.buffers[path] != nil || slices.ContainsFunc(s.disk.list(filepath.Dir(path)), func(entry fs.DirEntry) bool { return entry.Name() == name })
}

// maxDocument is the size of the largest state or schema file that is read.
const maxDocument = 512 << 20

type parsed[T any] struct {
	value T
	hash  digest.Hash
	err   error
}

// parse reads a file that is not HCL, once for each version on disk.
func parse[T any](d *disk, path string, decode func([]byte) (T, error)) parsed[T] {
	var zero T
	return d.parsed.get(filepath.Join(path, fmt.Sprintf("%T", zero)), func() any {
		var p parsed[T]
		data, err := d.read(path, maxDocument)
		if err == nil {
			p.hash = digest.Of(string(data))
			p.value, err = decode(data)
		}
		if err != nil {
			p.err = fileError(path, err)
		}
		return p
	}).(parsed[T])
}

func fileError(path string, err error) error {
	var ofPath *fs.PathError
	if errors.As(err, &ofPath) {
		err = ofPath.Err
	}
	return fmt.Errorf("%s: %w", value.Printable(path), err)
}

// DefaultStateFile is the state that Terraform keeps in a root's directory.
const DefaultStateFile = "terraform.tfstate"

func (r *Root) loadState() {
	s := r.snapshot
	pinned, isPinned := s.options.Pins.StateFile[r.Dir]
	var set []string
	if s.options.StateFile != "" {
		set = []string{s.options.StateFile}
	}
	paths := r.locate([]string{pinned}, isPinned, set, []string{s.Project(r.Dir).State})
	if len(paths) == 0 && !isPinned && s.has(r.Dir, DefaultStateFile) {
		paths = []string{filepath.Join(r.Dir, DefaultStateFile)}
	}
	if len(paths) == 0 {
		return
	}
	read := parse(s.disk, paths[0], state.Parse)
	if read.err != nil {
		r.Faults = append(r.Faults, &StateError{read.err})
		return
	}
	if r.StateFile = paths[0]; !read.value.Empty() {
		r.state, r.stateHash = read.value, read.hash
	}
}

// StateError is the fault of a state that can't be read. What exists is then not known.
type StateError struct{ error }

func (r *Root) stateUnreadable() bool {
	return slices.ContainsFunc(r.Faults, func(err error) bool { return errors.As(err, new(*StateError)) })
}

func (r *Root) loadInstalled() {
	if !r.snapshot.exists(filepath.Join(r.Dir, ".terraform")) {
		return
	}
	path := filepath.Join(r.Dir, ".terraform", "modules", "modules.json")
	r.installed = parse(r.snapshot.disk, path, func(data []byte) (map[string]string, error) {
		var manifest struct {
			Modules []struct{ Key, Source, Dir string }
		}
		err := json.Unmarshal(data, &manifest)
		dirs := map[string]string{}
		for _, module := range manifest.Modules {
			if dirs[module.Key] = filepath.Clean(module.Dir); !filepath.IsAbs(module.Dir) {
				dirs[module.Key] = filepath.Join(r.Dir, module.Dir)
			}
		}
		return dirs, err
	}).value
}

func (r *Root) loadLock() (text string) {
	const name = ".terraform.lock.hcl"
	if !r.snapshot.has(r.Dir, name) {
		return ""
	}
	type lockFile struct {
		text string
		lock schema.Lock
	}
	read := parse(r.snapshot.disk, filepath.Join(r.Dir, name), func(data []byte) (lockFile, error) {
		return lockFile{string(data), schema.ParseLock(data)}, nil
	})
	r.lock = read.value.lock
	return read.value.text
}

// callee returns the module that a call refers to, or nil. Key is the dotted path of call names from the root.
func (r *Root) callee(call *config.Node, key string) *config.Module {
	dir, ok := localDir(call.Module.Dir, call.Source)
	if !ok {
		if dir, ok = r.installed[key]; !ok {
			return nil
		}
	}
	if module := r.snapshot.Module(dir); len(module.Files) > 0 || len(r.snapshot.disk.list(dir)) > 0 {
		return module
	}
	return nil
}

// Callee returns the module that a call refers to, or nil if it is not here.
func (s *Snapshot) Callee(call *config.Node) *config.Module {
	if _, local := localDir(call.Module.Dir, call.Source); local {
		return (&Root{snapshot: s}).callee(call, "")
	}
	root := s.Root(s.Roots(call.Module.Dir)[0])
	if root.Dir == call.Module.Dir {
		return root.callee(call, call.Name)
	}
	best := ""
	for key, dir := range root.installed {
		if dir == call.Module.Dir && (best == "" || key < best) {
			best = key
		}
	}
	if best == "" {
		return nil
	}
	return root.callee(call, best+"."+call.Name)
}

// OptionFault says which file that the options name by an absolute path can't be used, or is nil.
func (s *Snapshot) OptionFault() error {
	for _, path := range s.options.VarFiles {
		if !filepath.IsAbs(path) {
			continue
		}
		file := s.File(path)
		if file == nil {
			return fileError(path, s.disk.file(path).err)
		}
		for _, chunk := range file.As(syntax.Variables).Chunks {
			if problem := chunk.Tree().Problem; problem != nil {
				return fmt.Errorf("%s: %s", file.Span(chunk.Offset+problem.Start, chunk.Offset+problem.End), problem.Message)
			}
		}
	}
	if path := s.options.StateFile; filepath.IsAbs(path) {
		if err := parse(s.disk, path, state.Parse).err; err != nil {
			return err
		}
	}
	return s.givenSchemas().err
}
