package git

import (
	"io/fs"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/format/gitignore"

	"hcl-ls/analysis/config"
	"hcl-ls/analysis/vfs"
)

// IgnoredSources returns the lines of the .gitignore files from top down to dir which suggest that
// something writes a configuration file into dir before a plan: generated.tf, _gen*.tf.json or *.tf.
//
// A line must spell the extension, and match a file rather than a directory above it. It is left out if it
// names only override or backend files, which declare no names, or if the file that it names is there.
func IgnoredSources(files *vfs.View, top, dir string) []string {
	if !vfs.Within(top, dir) {
		return nil
	}
	names := splitNames(dir[len(top):])
	rules := readIgnoreRules(files, top, names)
	var lines []string
	for _, rule := range rules {
		example := exampleName(rule.glob)
		if !MayDeclareNames(example) || !rule.matches(names, example) || !isIgnored(rules, names, example) {
			continue
		}
		isWritten := func(file fs.DirEntry) bool {
			return config.IsSource(file.Name()) && rule.matches(names, file.Name()) && isIgnored(rules, names, file.Name())
		}
		// Any file matches *.tf, so finding one does not show that the missing one has come.
		namesAnyFile := strings.HasPrefix(example, wildcardText+".t")
		if !namesAnyFile && slices.ContainsFunc(files.Directory(dir).Entries, isWritten) {
			continue
		}
		if !rule.negated && !slices.Contains(lines, rule.line) {
			lines = append(lines, rule.line)
		}
	}
	return lines
}

// IgnoresInputs reports whether a .gitignore file from top down to dir names a variable file that Terraform
// would load there unasked: secrets.auto.tfvars or terraform.tfvars. Nearly every repository has *.tfvars, which says nothing.
func IgnoresInputs(files *vfs.View, top, dir string) bool {
	if !vfs.Within(top, dir) {
		return false
	}
	names := splitNames(dir[len(top):])
	rules := readIgnoreRules(files, top, names)
	return slices.ContainsFunc(rules, func(rule ignoreRule) bool {
		example := exampleName(rule.glob)
		stem := strings.TrimSuffix(example, ".json")
		isAutomatic := stem == "terraform.tfvars" || strings.HasSuffix(stem, ".auto.tfvars")
		return isAutomatic && isIgnored(rules, names, example)
	})
}

// Ignores reports whether the .gitignore files from top down ignore a file, or a directory above it. The file need not exist.
func Ignores(files *vfs.View, top, file string) bool {
	if !vfs.Within(top, file) || top == file {
		return false
	}
	names := splitNames(file[len(top):])
	var patterns []gitignore.Pattern
	for _, rule := range readIgnoreRules(files, top, names[:len(names)-1]) {
		patterns = append(patterns, rule.pattern)
	}
	const isDir = false
	return gitignore.NewMatcher(patterns).Match(names, isDir)
}

// ignoreRule is one line of a .gitignore file.
type ignoreRule struct {
	line    string
	pattern gitignore.Pattern
	// glob is the last part of the line, which a file's own name must match.
	glob    string
	negated bool
}

// readIgnoreRules returns the rules for the directory that names lead to from top. A later rule outranks an earlier one.
func readIgnoreRules(files *vfs.View, top string, names []string) []ignoreRule {
	var rules []ignoreRule
	for depth := range len(names) + 1 {
		domain := names[:depth]
		ignoreFile := filepath.Join(top, filepath.Join(domain...), ".gitignore")
		file, err := files.File(ignoreFile)
		// Git does not follow a .gitignore that is a link.
		if err != nil || slices.Contains(files.Directory(filepath.Dir(ignoreFile)).Links, ignoreFile) {
			continue
		}
		for line := range strings.Lines(strings.TrimPrefix(file.Text, "\uFEFF")) {
			line = strings.TrimRight(line, " \r\n")
			if line == "" || line[0] == '#' {
				continue
			}
			rules = append(rules, parseIgnoreRule(line, domain))
		}
	}
	return rules
}

// parseIgnoreRule parses a line of the .gitignore in the directory that the names in domain lead to.
func parseIgnoreRule(line string, domain []string) ignoreRule {
	// Git writes [!a] where Go writes [^a].
	text := strings.ReplaceAll(line, "[!", "[^")
	pattern, negated := strings.CutPrefix(text, "!")
	glob := pattern[strings.LastIndexByte(pattern, '/')+1:]
	return ignoreRule{line: line, pattern: gitignore.ParsePattern(text, domain), glob: glob, negated: negated}
}

// matches reports whether the rule speaks of the file name itself, in the directory that the names in dir lead to.
func (r ignoreRule) matches(dir []string, name string) bool {
	const isDir = false
	matchesName, _ := path.Match(r.glob, name)
	return matchesName && r.pattern.Match(append(slices.Clip(dir), name), isDir) != gitignore.NoMatch
}

// isIgnored reports whether the last of the rules that match a file ignores it.
func isIgnored(rules []ignoreRule, dir []string, name string) bool {
	for _, rule := range slices.Backward(rules) {
		if rule.matches(dir, name) {
			return !rule.negated
		}
	}
	return false
}

// wildcardText stands for a wildcard in the name that [exampleName] makes up. It is part of no word, and of no real name.
const wildcardText = "%"

var globSyntax = regexp.MustCompile(`\*+|\?|\[[^]]+\]|\\.`)

// exampleName returns a name that glob matches: "[0-9]-*.tf*" gives "0-%.tf".
func exampleName(glob string) string {
	return globSyntax.ReplaceAllStringFunc(strings.TrimRight(glob, "*"), func(wildcard string) string {
		if wildcard[0] != '[' && wildcard[0] != '\\' {
			return wildcardText
		}
		for char := '!'; char <= '~'; char++ {
			if matched, _ := path.Match(wildcard, string(char)); matched {
				return string(char)
			}
		}
		return wildcard[1:]
	})
}

// MayDeclareNames reports whether a file of that name is configuration, and neither an override nor a backend file.
func MayDeclareNames(name string) bool {
	// Whoever writes *override.tf means *_override.tf.
	isOverride := config.IsOverride(strings.ReplaceAll(name, wildcardText, "_"))
	return config.IsSource(name) && !isOverride && !isBackendFile(name)
}

// backendFileWords are the words in names of files that hold only a backend block, such as backend_config.tf.json.
// Any other word suggests resources: backend_service.tf.
var backendFileWords = []string{
	"backend", "backends", "config", "remote", "local", "state", "s3", "gcs", "azurerm",
	"auto", "gen", "generated", "terraform", "terragrunt", "tf", "tofu", "json",
}

func isBackendFile(name string) bool {
	words := strings.FieldsFunc(name, func(r rune) bool { return strings.ContainsRune("._-"+wildcardText, r) })
	isOtherWord := func(word string) bool { return !slices.Contains(backendFileWords, word) }
	return strings.Contains(name, "backend") && !slices.ContainsFunc(words, isOtherWord)
}
