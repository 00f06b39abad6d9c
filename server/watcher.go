package server

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"sync"
	"syscall"
	"time"

	"github.com/fsnotify/fsnotify"

	"hcl-ls/analysis/vfs"
)

// gatherTime is how long changes on disk are collected: a checkout makes thousands.
const gatherTime = 40 * time.Millisecond

// watcher notices changes in the directories that are in use. A client's own events are no
// substitute: they stop at its folders, and some clients promise them and send none.
type watcher struct {
	server *server

	mu      sync.Mutex
	events  *fsnotify.Watcher
	watched map[string]bool
	closed  bool
	// clientWatches are the folders that are left to a client whose events can be relied on.
	clientWatches []string
	// ranOut says that the user has been told that the system has no watches left.
	ranOut bool
}

func newWatcher(s *server) *watcher { return &watcher{server: s, watched: map[string]bool{}} }

// leaveToClient spares the watches inside the folders of v, if its client vouches for those.
// On Windows a watch keeps a directory from being renamed, and on macOS it takes a descriptor for each file.
func (w *watcher) leaveToClient(v *view) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if v.client.watchesFiles && v.client.declares("watchesWorkspaceFolders") {
		w.clientWatches = v.snapshot.Options().Folders
	}
}

// add watches a directory or, until it exists, the nearest one above it.
func (w *watcher) add(dir string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	holdsDir := func(folder string) bool { return vfs.Within(folder, dir) }
	// Editors are often set to leave .git out of their events.
	leftToClient := slices.ContainsFunc(w.clientWatches, holdsDir) && !isGitDir(dir)
	if w.closed || leftToClient {
		return
	}
	if w.events == nil {
		if err := w.start(); err != nil {
			w.closed = true
			w.server.warn(fmt.Errorf("files can't be watched, so changes on disk may go unnoticed: %w", err))
			return
		}
	}
	for ; !w.watched[dir]; dir = filepath.Dir(dir) {
		err := w.events.Add(dir)
		switch {
		case err == nil:
			w.watched[dir] = true
			return
		case errors.Is(err, syscall.ENOSPC), errors.Is(err, syscall.EMFILE):
			w.warnOfLimit(dir)
			return
		case !errors.Is(err, fs.ErrNotExist) || filepath.Dir(dir) == dir:
			return
		}
	}
}

// start asks the system for a source of events, and reads it.
func (w *watcher) start() error {
	events, err := fsnotify.NewWatcher()
	if err != nil {
		return err
	}
	w.events = events
	go w.run()
	return nil
}

func (w *watcher) warnOfLimit(dir string) {
	if !w.ranOut {
		w.ranOut = true
		w.server.warn(fmt.Errorf("the system has no file watches left, so changes on disk may go unnoticed in %s and elsewhere. "+
			"Raise its limit (on Linux, fs.inotify.max_user_watches), or open a smaller folder", dir))
	}
}

// run passes on the changed paths in batches, until the watcher is closed.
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
			paths = nil
			due = nil
		}
		if due == nil && len(paths) > 0 {
			due = time.After(gatherTime)
		}
	}
}

// forget lets a directory that is gone, and those under it, be watched again.
func (w *watcher) forget(path string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.watched[path] {
		maps.DeleteFunc(w.watched, func(dir string, _ bool) bool { return vfs.Within(path, dir) })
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
