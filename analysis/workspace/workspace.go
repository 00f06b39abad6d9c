// Package workspace says what there is to plan: the modules, who calls whom,
// where each module came from, and the environments with their inputs.
//
// A [Workspace] is one unchanging version of all that. It is safe for concurrent
// use, and reads only what it is asked about. It evaluates no module, only
// constants, project files and Terragrunt units. It uses no network, and runs no program.
package workspace

import (
	"path/filepath"
	"slices"
	"sync"

	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/config"
	"hcl-ls/analysis/digest"
	"hcl-ls/analysis/project"
	"hcl-ls/analysis/secret"
	"hcl-ls/analysis/terragrunt"
	"hcl-ls/analysis/vfs"
	"hcl-ls/internal/lazy"
)

// Workspace is one version of the user's files and settings.
type Workspace struct {
	options Options
	files   *vfs.View
	// saved and lasting are shared with other versions, for as long as they hold.
	saved   *saved
	lasting *lasting

	modules      lazy.Map[string, *config.Module]
	withoutTofu  lazy.Map[string, *config.Module]
	users        lazy.Map[string, []string]
	callees      lazy.Map[string, *callees]
	reach        lazy.Map[string, []string]
	surfaces     lazy.Map[surfaceKey, digest.Hash]
	roots        lazy.Map[EnvironmentID, *Root]
	environments lazy.Map[EnvironmentID, *Environment]
	planning     lazy.Map[string, []EnvironmentID]
	graph        func() *graph

	// edited is by base, and the others by directory.
	edited          lazy.Map[*Base, []string]
	readersOfEdited lazy.Map[string, bool]
	climbs          lazy.Map[string, []string]

	evaluatedUnits lazy.Map[EnvironmentID, *terragrunt.Unit]
	// sensitiveInputs is by the path of a Terragrunt file.
	sensitiveInputs lazy.Map[string, secret.Inputs]
	// decoded holds the documents that units have decoded, since hundreds may read the same.
	decoded lazy.Map[digest.Hash, cty.Value]
}

// saved is what follows from the options and the files on disk. No unsaved text changes it, but that of a project file.
type saved struct {
	// workspace is the version that has no other unsaved text.
	workspace    *Workspace
	layout       func() *layout
	index        func() *index
	units        func() *units
	states       func() *states
	callers      func() *graph
	shelf        func() *shelf
	copies       lazy.Map[Source, *shared]
	users        lazy.Map[string, []string]
	localModules lazy.Map[localSource, string]
	repositories lazy.Map[string, string]
	projects     lazy.Map[string, *project.Project]
	// bundledSchemas and newestSchemas are by source and constraints, which are too slow to parse for each keystroke.
	bundledSchemas lazy.Map[string, Provider]
	newestSchemas  lazy.Map[string, Provider]
	// inSomeRoot says whether any root has a file that a setting names.
	inSomeRoot lazy.Map[selection, bool]

	// looseFiles, owners and rootsGiven say which module a variable file is for.
	looseFiles   func() *looseFiles
	rootsGiven   func() map[string][]string
	owners       lazy.Map[string, string]
	declarations lazy.Map[declaration, declared]
	// bases are by the directory of a repository, and the others by that of a module.
	definitions    lazy.Map[string, *definitions]
	unwritten      lazy.Map[string, string]
	privateInputs  lazy.Map[string, bool]
	ignoredSources lazy.Map[string, bool]
	bases          lazy.Map[string, *Base]
	// edited holds the files on disk that differ from those of a base.
	edited lazy.Map[*Base, []string]
}

// lasting is what follows from the options alone, or says itself when it is out of date.
type lasting struct {
	// bases holds the latest *Base of each repository.
	bases sync.Map
	// self is set if the workspace is that of a base, which is its own base.
	self *Base
}

// New returns the first version of a workspace. It reads nothing yet.
func New(options Options) *Workspace {
	return open(options, vfs.NewView(options.source(), options.Watch), &lasting{})
}

// open returns a workspace that takes nothing over from an earlier one but its arguments.
func open(options Options, files *vfs.View, l *lasting) *Workspace {
	unedited := &Workspace{options: options, files: files.Unedited(isProjectFile), lasting: l}
	unedited.saved = &saved{
		workspace:  unedited,
		layout:     sync.OnceValue(unedited.findLayout),
		units:      sync.OnceValue(unedited.findUnits),
		states:     sync.OnceValue(unedited.findStates),
		index:      sync.OnceValue(unedited.buildIndex),
		callers:    sync.OnceValue(func() *graph { return &graph{index: unedited.saved.index()} }),
		shelf:      sync.OnceValue(unedited.buildShelf),
		looseFiles: sync.OnceValue(unedited.findLooseFiles),
		rootsGiven: sync.OnceValue(unedited.findRootsGiven),
	}
	unedited.graph = sync.OnceValue(unedited.buildGraph)
	return unedited.withBuffers(files)
}

// withBuffers returns a workspace whose files differ only in the editor's text.
func (w *Workspace) withBuffers(files *vfs.View) *Workspace {
	next := &Workspace{options: w.options, files: files, saved: w.saved, lasting: w.lasting}
	next.graph = sync.OnceValue(next.buildGraph)
	return next
}

// WithText returns a workspace in which the editor holds that text for a file.
func (w *Workspace) WithText(path, text string) *Workspace {
	files := w.files.WithText(path, text)
	if isProjectFile(path) {
		return open(w.options, files, w.lasting)
	}
	return w.withBuffers(files)
}

func isProjectFile(path string) bool { return filepath.Base(path) == project.FileName }

// WithSaved returns a workspace in which the editor's text for a file has no unsaved edit.
func (w *Workspace) WithSaved(path string) *Workspace {
	files := w.files.WithSaved(path)
	if files.SameDisk(w.files) {
		return w.withBuffers(files)
	}
	return open(w.options, files, w.lasting)
}

// WithoutText returns a workspace in which a file is as on disk.
func (w *Workspace) WithoutText(path string) *Workspace {
	return open(w.options, w.files.WithoutText(path), w.lasting)
}

// WithChanges returns a workspace that reads these files or directories anew.
func (w *Workspace) WithChanges(paths ...string) *Workspace {
	spellings := slices.Clone(paths)
	for _, path := range paths {
		if spelt := w.underFolder(path); spelt != path {
			spellings = append(spellings, spelt)
		}
	}
	return open(w.options, w.files.WithChanges(spellings...), w.lasting)
}

// WithOptions returns a workspace with other settings. It reads the schemas and the caches anew.
func (w *Workspace) WithOptions(options Options) *Workspace {
	return open(options, w.files.WithChanges(append(options.cacheDirs(), options.SchemaFiles...)...), &lasting{})
}

// WithFS returns a workspace with the same settings over other files, such as another revision. It has no unsaved text.
func (w *Workspace) WithFS(source vfs.FS) *Workspace {
	return open(w.options, vfs.NewView(w.withCaches(source), nil), &lasting{})
}

// Afresh returns a workspace that reads every file anew, and has none watched. It is for one thorough look at everything.
func (w *Workspace) Afresh() *Workspace { return open(w.options, w.files.Afresh(), w.lasting) }

// Options returns the settings.
func (w *Workspace) Options() Options { return w.options }

// View returns the files.
func (w *Workspace) View() *vfs.View { return w.files }
