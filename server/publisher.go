package server

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"go.lsp.dev/protocol"

	"hcl-ls/analysis/digest"
	"hcl-ls/analysis/git"
	"hcl-ls/analysis/syntax"
	"hcl-ls/diagnostics"
	"hcl-ls/internal/bug"
)

// typingPause is how long the user must stop typing before the other files are checked. The edited file does not wait.
// It is just longer than a held key takes to repeat.
const typingPause = 35 * time.Millisecond

// draftTime is how long a draft may evaluate instances.
const draftTime = 8 * time.Millisecond

// noInstances asks a draft for only what holds for all inputs.
const noInstances = 0

// publisher keeps the client's diagnostics up to date. It checks one view at a time, on one goroutine.
type publisher struct {
	server *server
	// wake tells the goroutine that next has been set.
	wake chan struct{}

	mu sync.Mutex
	// next is the latest view, until its round starts.
	next *view
	// edited holds the files that have had no report since their last edit.
	edited map[string]bool
	// cancel ends the round that is running.
	cancel context.CancelFunc
	// reports holds what each file has now. One with no diagnostics is kept only while it is open.
	reports map[string]*report
	// destructions holds what the last comparison with what is deployed has found, by path. It is shown along with reports.
	destructions map[string][]diagnostics.Diagnostic
	// drafted is the sequence of the last view whose edited files are in reports.
	drafted int
	// changed is closed, and replaced, to wake the pulls that wait for reports or drafted.
	changed chan struct{}
	// pulled holds the files that the client has pulled one by one, and not had in a workspace report since they were closed.
	pulled map[string]bool

	// The rest belongs to the goroutine.

	// schemasTried holds the roots whose providers have been run, with or without success.
	schemasTried map[string]bool
	// settingsSeen and outsideSeen are the settings, and the count of outside changes, that the client has been told to refresh for.
	settingsSeen *settings
	outsideSeen  int
	// harmless covers what the last comparison has seen, if that has found no destruction. Typing a comment then needs no other.
	harmless digest.Hash
	// baseWarnedOf is the setting base, once the user has been told that it names no revision.
	baseWarnedOf string
	// warnedOfBug keeps a fault that comes with every key from showing each time.
	warnedOfBug bool
}

func newPublisher(s *server) *publisher {
	return &publisher{
		server:       s,
		wake:         make(chan struct{}, 1),
		edited:       map[string]bool{},
		reports:      map[string]*report{},
		changed:      make(chan struct{}),
		pulled:       map[string]bool{},
		schemasTried: map[string]bool{},
	}
}

// schedule has v checked, and ends the work on older views. edited is the path of the file that was edited, or "".
func (p *publisher) schedule(v *view, edited string) {
	p.mu.Lock()
	p.next = v
	if edited != "" {
		p.edited[edited] = true
	}
	if p.cancel != nil {
		p.cancel()
	}
	p.mu.Unlock()
	select {
	case p.wake <- struct{}{}:
	default:
	}
}

func (p *publisher) run() {
	for {
		select {
		case <-p.server.ctx.Done():
			return
		case <-p.wake:
			p.round()
		}
	}
}

// round checks the latest view: first the edited files, then everything that open files bear on.
func (p *publisher) round() {
	ctx, cancel := context.WithCancel(p.server.ctx)
	defer cancel()
	p.mu.Lock()
	v := p.next
	edited := slices.Sorted(maps.Keys(p.edited))
	p.next = nil
	p.cancel = cancel
	p.mu.Unlock()
	if v == nil {
		return
	}
	typing := false
	for _, path := range edited {
		p.guard("checking an edited file", func() error {
			typed, err := p.draft(ctx, v, path)
			typing = typing || typed
			return err
		})
		if ctx.Err() != nil {
			return
		}
	}
	if typing {
		p.advance(v)
		select {
		case <-ctx.Done():
			return
		case <-time.After(typingPause):
		}
	}
	p.guard("checking the open files", func() error { return p.checkAll(ctx, v) })
	if ctx.Err() == nil {
		// Whatever went wrong, no pull may wait for ever.
		p.advance(v)
		p.guard("comparing with what is deployed", func() error { return p.compare(ctx, v) })
		p.advance(v)
	}
}

// guard runs work, and tells the user if a fault in hcl-ls has left something unchecked.
func (p *publisher) guard(during string, work func() error) {
	if err := bug.Guard(during, work); errors.Is(err, bug.ErrInternal) && !p.warnedOfBug {
		p.warnedOfBug = true
		p.server.warn(fmt.Errorf("some diagnostics are missing, because of %w", bug.ErrInternal))
	}
}

// draft quickly reports on the edited file at path, if it is configuration or Terragrunt's.
// typed says that the user has typed in it and has a report, so that the full check may wait for a pause.
func (p *publisher) draft(ctx context.Context, v *view, path string) (typed bool, err error) {
	file := v.snapshot.Buffer(path)
	if file == nil || file.Kind != syntax.Config && !v.snapshot.IsTerragrunt(file) {
		return false, nil
	}
	p.mu.Lock()
	last := orZero(p.reports[path])
	p.mu.Unlock()
	if !last.isWhole {
		return false, p.draftOpened(ctx, v, file, last)
	}
	found, err := draftInTime(ctx, v, file, last)
	if err != nil {
		return false, err
	}
	p.setReport(ctx, v, path, &report{found: found, module: v.versionOf(file), isWhole: true})
	return true, nil
}

// draftInTime returns the draft of a file. If the instances take too long, as when the edit feeds
// thousands, it has only what holds for all inputs, and the rest waits for the pause.
func draftInTime(ctx context.Context, v *view, file *syntax.File, last *report) ([]diagnostics.Diagnostic, error) {
	if file.Kind == syntax.Config {
		// Parsing has to be done either way, so the time starts after it.
		v.versionOf(file)
		brief, cancel := context.WithTimeout(ctx, draftTime)
		defer cancel()
		found, err := diagnostics.Draft(brief, v.snapshot, file, last.module, last.found, diagnostics.DraftInstances)
		if !errors.Is(err, context.DeadlineExceeded) {
			return found, err
		}
	}
	return diagnostics.Draft(ctx, v.snapshot, file, last.module, last.found, noInstances)
}

// draftOpened reports what needs no instance in a file that was just opened, if that is more than its last report has.
func (p *publisher) draftOpened(ctx context.Context, v *view, file *syntax.File, last *report) error {
	found, err := diagnostics.Draft(ctx, v.snapshot, file, last.module, last.found, noInstances)
	if err == nil && len(found) > len(last.found) {
		p.setReport(ctx, v, file.Path, &report{found: found})
	}
	return err
}

// checkAll reports on all that the open files bear on. After an internal error it still reports the rest.
func (p *publisher) checkAll(ctx context.Context, v *view) error {
	ctx, done := p.server.showProgress(ctx, v)
	defer done()
	found, err := diagnostics.CheckOpen(ctx, v.snapshot)
	if ctx.Err() != nil {
		return ctx.Err()
	}
	stale := p.setReports(ctx, v, v.reportsOf(found))
	p.advance(v)
	v.snapshot.EndRound()
	if stale {
		p.server.ask(protocol.MethodWorkspaceDiagnosticRefresh, nil)
	}
	p.warnOfBase(v)
	p.refresh(v)
	if v.settings.LoadSchemas {
		p.loadMissingSchemas(v)
	}
	return err
}

// warnOfBase tells the user, once, if the repository of an open file lacks the revision that the setting base names.
func (p *publisher) warnOfBase(v *view) {
	if v.settings.Base == p.baseWarnedOf {
		return
	}
	p.baseWarnedOf = ""
	if v.settings.Base == "" {
		return
	}
	for _, file := range v.snapshot.Buffers() {
		if err := v.snapshot.Base(v.shownFor(file).Dir).Err; errors.Is(err, git.ErrUnknownRevision) {
			p.baseWarnedOf = v.settings.Base
			p.server.warn(fmt.Errorf("the setting base can't be used, so what is deployed is not known: %w", err))
			return
		}
	}
}
