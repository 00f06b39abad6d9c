package server

import (
	"path/filepath"
	"slices"

	"go.lsp.dev/protocol"

	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/vfs"
)

func (s *server) didChangeWatchedFiles(params *protocol.DidChangeWatchedFilesParams) {
	paths := convertEach(params.Changes, func(change protocol.FileEvent) string { return speltPath(change.URI) })
	s.changedOnDisk(paths)
}

// isGitDir reports whether dir is one of git's own.
func isGitDir(dir string) bool { return vfs.HasElement(dir, ".git") }

// changedOnDisk has paths read anew, unless that could change nothing.
func (s *server) changedOnDisk(paths []string) {
	snapshot := s.current().snapshot
	inGit := func(path string) bool { return isGitDir(filepath.Dir(path)) }
	baseMoved := slices.ContainsFunc(paths, inGit) && snapshot.BaseMayHaveMoved()
	paths = slices.DeleteFunc(paths, func(path string) bool {
		if path == "" || inGit(path) {
			return true
		}
		// Its buffer hides an open configuration file, so saving one is no news. It is read again when it is closed.
		return syntax.KindOf(path) == syntax.Config && !snapshot.View().Misses(path)
	})
	// A log that grows would else restart the check for ever.
	paths = snapshot.View().Noticed(paths)
	if len(paths) > 0 || baseMoved {
		s.update(func(v *view) { v.snapshot = v.snapshot.WithChanges(paths...) })
	}
}
