package analysis

import "path/filepath"

// Readable reports whether a path exists, and the module in dir may read it.
func (s *Snapshot) Readable(dir, path string) bool {
	return s.mayRead(path, dir) && (s.buffers[path] != nil || s.has(filepath.Dir(path), filepath.Base(path)))
}
