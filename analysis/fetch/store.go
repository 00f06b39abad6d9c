package fetch

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"hcl-ls/analysis/workspace"
)

// moduleStore writes to the cache of modules.
type moduleStore struct {
	dir string
	// replaces says that a package without a version takes the place of its earlier copy.
	replaces bool
	// seen holds the [versionOf] each download of this run.
	seen map[string]bool
}

// versionOf identifies a version of a source's package.
func versionOf(source workspace.Source, version string) string {
	return source.PackageID() + " " + version
}

// add moves a download into the cache. It returns false if that has it already.
func (s *moduleStore) add(d download) (bool, error) {
	if s.seen[versionOf(d.source, d.version)] {
		return false, nil
	}
	s.seen[versionOf(d.source, d.version)] = true
	entry := workspace.NewCacheEntry(d.source, d.version, time.Now())
	earlier := s.earlier(entry)
	mayDiffer := s.replaces && d.version == ""
	if len(earlier) > 0 && !mayDiffer && isWhole(earlier[len(earlier)-1]) {
		return false, nil
	}

	prepared, err := prepare(d)
	if err != nil {
		return false, err
	}
	if err := os.MkdirAll(s.dir, 0o700); err != nil {
		return false, err
	}
	if err := os.Rename(prepared, filepath.Join(s.dir, entry.Name())); err != nil {
		return false, err
	}
	// Readers prefer the later entry, so one that is only half removed does no harm.
	for _, dir := range s.earlier(entry) {
		_ = os.RemoveAll(dir)
	}
	return true, nil
}

// earlier returns the directories of the earlier entries for the same version of the same package.
func (s *moduleStore) earlier(than workspace.CacheEntry) []string {
	listed, _ := os.ReadDir(s.dir)
	var dirs []string
	for _, dir := range listed {
		entry, ok := workspace.ParseCacheEntry(dir.Name())
		isSame := ok && entry.PackageID == than.PackageID && entry.Version == than.Version
		if isSame && entry.Stamp < than.Stamp {
			dirs = append(dirs, filepath.Join(s.dir, dir.Name()))
		}
	}
	return dirs
}

// isWhole is false for an entry that something has cleaned out.
func isWhole(entry string) bool {
	record, _ := os.ReadFile(filepath.Join(entry, workspace.CacheRecordFile))
	code, _ := os.ReadDir(filepath.Join(entry, workspace.CacheCodeDir))
	return json.Valid(record) && len(code) > 0
}

// prepare makes an entry of a download, beside it, and returns its directory.
func prepare(d download) (string, error) {
	record := workspace.CacheRecord{Subdir: d.packageDir[len(d.top):]}
	if d.version == "" {
		refs, _ := os.ReadFile(filepath.Join(d.top, ".git", "packed-refs"))
		record.Moves = d.source.Moves(string(refs))
	}
	encoded, err := json.Marshal(record)
	if err != nil {
		return "", err
	}
	dir, err := os.MkdirTemp(filepath.Dir(d.top), ".entry")
	if err != nil {
		return "", err
	}
	code := filepath.Join(dir, workspace.CacheCodeDir)
	if err := os.Rename(d.top, code); err != nil {
		return "", err
	}
	return dir, errors.Join(seal(code), os.WriteFile(filepath.Join(dir, workspace.CacheRecordFile), encoded, 0o444))
}

// seal removes git's data, which has the address with its credentials, and makes the files read-only, so that editors say so.
// It follows no link. For a source that is a directory on this machine, code itself is one, to the user's own files.
func seal(code string) error {
	return filepath.WalkDir(code, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.Name() == ".git" && entry.IsDir():
			if err := os.RemoveAll(path); err != nil {
				return err
			}
			return fs.SkipDir
		case entry.Type().IsRegular():
			return os.Chmod(path, 0o444)
		}
		return nil
	})
}
