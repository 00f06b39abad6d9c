// Package analysis evaluates a workspace: its modules as their callers use them.
//
// A [Snapshot] is one unchanging version of the workspace. It is safe for
// concurrent use, and evaluates only what it is asked about. Each declaration's
// result is remembered under a hash of its text and of the values that it uses,
// so an edit costs only what it changed. Every cache is keyed by content, so
// any number of snapshots can be made from one, and share its results.
package analysis

import (
	"sync"
	"sync/atomic"

	"hcl-ls/analysis/edit"
	"hcl-ls/analysis/vfs"
	"hcl-ls/analysis/workspace"
	"hcl-ls/internal/lazy"
)

// Snapshot is one version of the workspace, which can be evaluated.
type Snapshot struct {
	*workspace.Workspace
	shared *shared

	// deltas holds how each module differs from that of the last round, by directory.
	deltas lazy.Map[string, *delta]
	// references holds which references are bad, for each module and set of providers.
	references lazy.Map[referenceKey, referenceTable]
	// idle is a session that no request is using. The next request goes on with its instances.
	idle atomic.Pointer[session]
}

// shared is what outlives snapshots.
type shared struct {
	memo memo
	// checked holds the latest *checked for each subject.
	checked sync.Map
	// idleBases holds the *session of a base that no comparison is using, by its planKey.
	idleBases sync.Map
	// last is the snapshot of the last round.
	last   atomic.Pointer[Snapshot]
	rounds atomic.Int64
}

// New returns the first snapshot of a workspace. It reads nothing yet.
func New(options workspace.Options) *Snapshot {
	return &Snapshot{Workspace: workspace.New(options), shared: &shared{}}
}

func (s *Snapshot) with(next *workspace.Workspace) *Snapshot {
	return &Snapshot{Workspace: next, shared: s.shared}
}

// WithText returns a snapshot in which the editor holds that text for a file.
func (s *Snapshot) WithText(path, text string) *Snapshot {
	return s.with(s.Workspace.WithText(path, text))
}

// WithEdits returns a snapshot in which the edited files have their new text, unsaved.
func (s *Snapshot) WithEdits(edits []edit.Edit) *Snapshot {
	for _, inFile := range edit.ByFile(edits) {
		file := inFile[0].At.File
		s = s.WithText(file.Path, edit.Apply(file.Span(0, len(file.Text)), inFile))
	}
	return s
}

// WithSaved returns a snapshot in which the editor's text for a file has no unsaved edit.
func (s *Snapshot) WithSaved(path string) *Snapshot { return s.with(s.Workspace.WithSaved(path)) }

// WithoutText returns a snapshot in which a file is as on disk.
func (s *Snapshot) WithoutText(path string) *Snapshot { return s.with(s.Workspace.WithoutText(path)) }

// WithChanges returns a snapshot that reads these files or directories anew.
func (s *Snapshot) WithChanges(paths ...string) *Snapshot {
	return s.with(s.Workspace.WithChanges(paths...))
}

// WithOptions returns a snapshot with other settings.
func (s *Snapshot) WithOptions(options workspace.Options) *Snapshot {
	return s.with(s.Workspace.WithOptions(options))
}

// WithFS returns a snapshot of other files, such as another revision, with the same settings and no unsaved text.
func (s *Snapshot) WithFS(source vfs.FS) *Snapshot { return s.with(s.Workspace.WithFS(source)) }

// Afresh returns a snapshot that reads every file anew, and has none watched. It is for one thorough look at everything.
func (s *Snapshot) Afresh() *Snapshot { return s.with(s.Workspace.Afresh()) }

// agingRounds is the number of rounds after which the memo starts a new generation.
const agingRounds = 32

// EndRound says that all open files have been checked. The next round starts
// from these findings, and what recent rounds did not use is forgotten.
func (s *Snapshot) EndRound() {
	s.shared.last.Store(s)
	if s.shared.rounds.Add(1)%agingRounds == 0 {
		s.shared.memo.age()
		s.shared.idleBases.Clear()
	}
}
