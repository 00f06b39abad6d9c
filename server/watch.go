package server

import (
	"errors"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/fsnotify/fsnotify"
	"go.lsp.dev/protocol"

	"hcl-ls/analysis"
	"hcl-ls/analysis/syntax"
)

func (s *server) didChangeWatchedFiles(params *protocol.DidChangeWatchedFilesParams) {
	paths := make([]string, len(params.Changes))
	for i, change := range params.Changes {
		paths[i] = pathOf(change.URI)
	}
	s.changedOnDisk(paths)
}

func (s *server) changedOnDisk(paths []string) {
	snapshot := s.current().snapshot
	paths = slices.DeleteFunc(paths, func(path string) bool {
		// An open configuration file is read again when it is closed.
		open := snapshot.Buffer(path)
		return path == "" || open != nil && open.Kind == syntax.Config || strings.Contains(filepath.ToSlash(path), "/.git/")
	})
	if len(paths) > 0 {
		s.update("", func(v *view) { v.snapshot = v.snapshot.WithChanges(paths...) })
	}
}

// gather is how long changes on disk are collected: a checkout makes thousands.
const gather = 40 * time.Millisecond

// watcher notices changes in the directories that have been read, for a client that does not.
type watcher struct {
	server *server

	mu      sync.Mutex
	events  *fsnotify.Watcher
	watched map[string]bool
	closed  bool
}

func newWatcher(s *server) *watcher { return &watcher{server: s, watched: map[string]bool{}} }

// add watches a directory or, until it exists, the nearest one above it.
func (w *watcher) add(dir string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.events == nil && !w.closed {
		var err error
		if w.events, err = fsnotify.NewWatcher(); err != nil {
			w.closed = true
			w.server.warn(errors.New("changes on disk are not noticed: " + err.Error()))
			return
		}
		go w.run()
	}
	for !w.closed && !w.watched[dir] {
		err := w.events.Add(dir)
		if w.watched[dir] = err == nil; !errors.Is(err, fs.ErrNotExist) || filepath.Dir(dir) == dir {
			return
		}
		dir = filepath.Dir(dir)
	}
}

func (w *watcher) run() {
	var paths []string
	var due <-chan time.Time
	for {
		select {
		case event, ok := <-w.events.Events:
			if !ok {
				return
			}
			if event.Op == fsnotify.Chmod {
				continue
			}
			if event.Has(fsnotify.Remove) || event.Has(fsnotify.Rename) {
				w.forget(event.Name)
			}
			paths = append(paths, event.Name)
		case _, ok := <-w.events.Errors:
			if !ok {
				return
			}
			// Events were lost, so anything may have changed.
			paths = append(paths, w.events.WatchList()...)
		case <-due:
			w.server.changedOnDisk(paths)
			paths, due = nil, nil
		}
		if due == nil && len(paths) > 0 {
			due = time.After(gather)
		}
	}
}

// forget lets a directory that is gone, and those under it, be watched again.
func (w *watcher) forget(path string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.watched[path] {
		maps.DeleteFunc(w.watched, func(dir string, _ bool) bool { return analysis.Within(path, dir) })
	}
}

func (w *watcher) close() {
	w.mu.Lock()
	events := w.events
	w.closed = true
	w.mu.Unlock()
	if events != nil {
		_ = events.Close()
	}
}
