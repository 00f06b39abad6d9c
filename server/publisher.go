package server

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"hcl-ls/analysis/problem"
	"hcl-ls/analysis/syntax"
	"hcl-ls/diagnostics"
	"hcl-ls/internal/bug"
)

// pause is how long the user must stop typing before the other files are checked. The edited file does not wait.
const pause = 50 * time.Millisecond

// publisher keeps the client's diagnostics up to date, on one goroutine.
type publisher struct {
	server *server
	wake   chan struct{}

	mu     sync.Mutex
	next   *view
	edited map[string]bool
	cancel context.CancelFunc
	// reports holds what each file has now. One with no diagnostics is kept only while it is open.
	reports map[string]*report
	// drafted is the sequence of the last view whose edited files are in reports.
	drafted int
	// changed is closed, and replaced, whenever reports or drafted change.
	changed chan struct{}
	// pulled holds the files that the client has pulled one by one, and not had in a workspace report since they were closed.
	pulled map[string]bool

	// The rest belongs to the goroutine.
	loaded    map[string]bool
	optionsOf *settings
	// outsideSeen is the count of outside changes that the client has been told to refresh for.
	outsideSeen int
	// warnedOfBug keeps a fault that comes with every key from showing each time.
	warnedOfBug bool
}

func newPublisher(s *server) *publisher {
	return &publisher{server: s, wake: make(chan struct{}, 1), edited: map[string]bool{}, reports: map[string]*report{}, pulled: map[string]bool{}, changed: make(chan struct{}), loaded: map[string]bool{}}
}

// schedule ends the work on older views.
func (p *publisher) schedule(v *view, edited string) {
	p.mu.Lock()
	if p.next = v; edited != "" {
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
	v, edited := p.next, slices.Sorted(maps.Keys(p.edited))
	p.next, p.cancel = nil, cancel
	p.mu.Unlock()
	if v == nil {
		return
	}
	typing := false
	for _, path := range edited {
		p.guard("checking an edited file", func() error {
			drafted, err := p.draft(ctx, v, path)
			typing = typing || drafted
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
		case <-time.After(pause):
		}
	}
	p.guard("checking the open files", func() error { return p.complete(ctx, v) })
	if ctx.Err() == nil {
		// Whatever went wrong, no pull may wait for ever.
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

// draft reports on an edited configuration file. It returns false if that must be followed by a full check at once.
func (p *publisher) draft(ctx context.Context, v *view, path string) (bool, error) {
	file := v.snapshot.Buffer(path)
	p.mu.Lock()
	last := or(p.reports[path])
	p.mu.Unlock()
	if file == nil || file.Kind != syntax.Config {
		return false, nil
	}
	// A file that was just opened first gets what needs no instance.
	typed, instances := last.module != nil, 0
	if typed {
		instances = diagnostics.DraftInstances
	}
	found, err := diagnostics.Draft(ctx, v.snapshot, file, last.module, last.found, instances)
	if err != nil || !typed && len(last.found) >= len(found) {
		return false, err
	}
	r := &report{found: found}
	if typed {
		r.module = v.snapshot.Module(file.Dir())
	}
	p.set(ctx, v, path, r)
	return typed, nil
}

// complete reports on all that the open files bear on. After an internal error it still reports the rest.
func (p *publisher) complete(ctx context.Context, v *view) error {
	s := v.snapshot
	ctx, done := p.server.progress(ctx, v)
	defer done()
	found, err := diagnostics.CheckOpen(ctx, s)
	if ctx.Err() != nil {
		return ctx.Err()
	}
	reports := map[string]*report{}
	for _, file := range s.Buffers() {
		if reports[file.Path] = (&report{}); file.Kind == syntax.Config {
			reports[file.Path].module = s.Module(file.Dir())
		}
	}
	for _, d := range found {
		// Hints are seen only in an open file.
		if path := d.At.File.Path; d.Severity > problem.Hint || s.Buffer(path) != nil {
			reports[path] = or(reports[path])
			reports[path].found = append(reports[path].found, d)
		}
	}
	p.mu.Lock()
	for path := range p.reports {
		reports[path] = or(reports[path])
	}
	p.mu.Unlock()
	stale := false
	for _, path := range slices.Sorted(maps.Keys(reports)) {
		stale = p.set(ctx, v, path, reports[path]) || stale
	}
	p.advance(v)
	s.EndRound()
	p.refresh(v, stale)
	if v.settings.LoadSchemas {
		p.loadSchemas(v)
	}
	return err
}
