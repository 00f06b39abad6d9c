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

// changedOnDisk has paths read anew, unless that could change nothing.
func (s *server) changedOnDisk(paths []string) {
	files := s.current().snapshot.View()
	paths = slices.DeleteFunc(paths, func(path string) bool {
		if path == "" || vfs.HasElement(filepath.Dir(path), ".git") {
			return true
		}
		// Its buffer hides an open configuration file, so saving one is no news. It is read again when it is closed.
		return syntax.KindOf(path) == syntax.Config && !files.Misses(path)
	})
	if len(paths) > 0 {
		s.update(func(v *view) { v.snapshot = v.snapshot.WithChanges(paths...) })
	}
}
