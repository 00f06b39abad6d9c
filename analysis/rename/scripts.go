package rename

import (
	"path/filepath"
	"regexp"
	"strings"

	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/vfs"
)

// scriptNames match the files in which commands and their environment are written.
var scriptNames = regexp.MustCompile(`(?i)\.(sh|bash|zsh|ps1|bat|cmd|mk|ya?ml|toml|env|envrc)$|^\.env\b|^(GNU)?makefile$|^(just|jenkins|docker|earth)file$`)

// maxScript is the size of the largest script that is searched.
const maxScript = 1 << 20

// scripts returns the files that may run Terraform in the module in own: all but those in another root's directory.
func (w *inventory) scripts(own string) []*syntax.File {
	var files []*syntax.File
	for _, dir := range w.dirs {
		if home := w.home(dir); home != "" && !vfs.Within(home, own) {
			continue
		}
		for _, entry := range w.snapshot.List(dir) {
			if !entry.Type().IsRegular() || !scriptNames.MatchString(entry.Name()) {
				continue
			}
			if info, err := entry.Info(); err != nil || info.Size() > maxScript {
				continue
			}
			if file := w.snapshot.File(filepath.Join(dir, entry.Name())); file != nil {
				files = append(files, file)
			}
		}
	}
	return files
}

// checkScripts refuses if a script may set a root's variable. Terraform ignores TF_VAR_x in silence where x is not declared.
// A script that already has the new name has been prepared for the rename, unless another root takes that name.
func (n *renaming) checkScripts() error {
	own := n.node.Module.Dir
	if !n.isRoot(own) {
		return nil
	}
	old := commandPattern(n.old)
	fresh := commandPattern(n.name)
	for _, file := range n.scripts(own) {
		if !strings.Contains(file.Text, "TF_VAR_") && !strings.Contains(file.Text, "-var") {
			continue
		}
		if at, ok := find(old, wholeOf(file)); ok {
			return n.errorAt(at, "a script or an environment sets %s; change it to %s there first, or rename by hand if it is for another root", n.old, n.name)
		}
		if at, ok := find(fresh, wholeOf(file)); ok && len(n.rootsDeclaring(n.name)) > 0 {
			return n.alreadyUsed(at)
		}
	}
	return nil
}

// commandPattern matches TF_VAR_name and -var name=, outside comments.
func commandPattern(name string) *regexp.Regexp {
	name = regexp.QuoteMeta(name)
	return regexp.MustCompile(`(?m)^[ \t]*(?:[^#\s].*?)?(TF_VAR_` + name + `(?:$|[^\w-])|-var[ =]+["'\\]*` + name + `=)`)
}
