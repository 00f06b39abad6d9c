package docs

import (
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"hcl-ls/analysis/schema"
)

var repository = os.DirFS("..")

var (
	fencedCode = regexp.MustCompile("(?ms)^```.*?^```")
	codeSpan   = regexp.MustCompile("`[^`\n]*`")
	heading    = regexp.MustCompile(`(?m)^#+ (.*)$`)
	// link matches [text](target), and the pictures in HTML. A target with a colon is on the web.
	link = regexp.MustCompile(`(?:\]\(|src="|srcset=")([^:)"]+)[)"]`)
	// notInAnchor matches what a heading loses in its anchor.
	notInAnchor = regexp.MustCompile(`[^\pL\pN _-]`)
)

// prose returns a page without its blocks of code.
func prose(t *testing.T, page string) string {
	t.Helper()
	text, err := fs.ReadFile(repository, page)
	if err != nil {
		t.Fatal(err)
	}
	return fencedCode.ReplaceAllString(string(text), "")
}

// links returns the targets of a page's links, with paths from the top of the repository.
func links(t *testing.T, page string) []string {
	t.Helper()
	var targets []string
	for _, match := range link.FindAllStringSubmatch(codeSpan.ReplaceAllString(prose(t, page), ""), -1) {
		if strings.HasPrefix(match[1], "#") {
			targets = append(targets, page+match[1])
		} else {
			targets = append(targets, path.Join(path.Dir(page), match[1]))
		}
	}
	return targets
}

// exists reports whether target is a file, or a heading such as docs/settings.md#the-project-file.
func exists(t *testing.T, target string) bool {
	t.Helper()
	file, anchor, _ := strings.Cut(target, "#")
	if _, err := fs.Stat(repository, file); err != nil {
		return false
	}
	return anchor == "" || slices.ContainsFunc(heading.FindAllStringSubmatch(prose(t, file), -1), func(match []string) bool {
		return strings.ReplaceAll(notInAnchor.ReplaceAllString(strings.ToLower(match[1]), ""), " ", "-") == anchor
	})
}

func glob(t *testing.T, pattern string) []string {
	t.Helper()
	names, err := fs.Glob(repository, pattern)
	if err != nil || len(names) == 0 {
		t.Fatalf("nothing matches %s: %v", pattern, err)
	}
	return names
}

func TestLinks(t *testing.T) {
	var linked []string
	for _, page := range slices.Concat(glob(t, "*.md"), glob(t, "docs/*.md"), glob(t, "testdata/*/README.md")) {
		for _, target := range links(t, page) {
			if !exists(t, target) {
				t.Errorf("%s links to %s, which does not exist", page, target)
			}
			linked = append(linked, target)
		}
	}
	for _, picture := range glob(t, "docs/images/*") {
		if !slices.Contains(linked, picture) {
			t.Errorf("no page shows %s", picture)
		}
	}
}

func TestReadmeListsEveryPage(t *testing.T) {
	listed := links(t, "README.md")
	for _, page := range glob(t, "docs/*.md") {
		if !slices.Contains(listed, page) {
			t.Errorf("README.md has no link to %s", page)
		}
	}
}

func TestReleasedLinksStillWork(t *testing.T) {
	for target := range strings.FieldsSeq(`accuracy.md architecture.md diagnostics.md#fixes editors.md features.md limits.md
		performance.md releasing.md schemas.md#probed-facts settings.md#settings`) {
		if !exists(t, "docs/"+target) {
			t.Errorf("0.1.0 links to docs/%s, which does not exist", target)
		}
	}
}

// TestNotice checks that each bundled provider has a row with its version and its licence text. scripts/release runs it.
func TestNotice(t *testing.T) {
	notice := prose(t, "NOTICE.md")
	for _, p := range schema.AllBundled() {
		row := regexp.MustCompile(`(?m)^\| ` + p.Source + ` \|[^|]* ` + regexp.QuoteMeta(p.Version) + `[, ].*\]\(third-party-licenses/`)
		if p.Source != schema.Builtin && !row.MatchString(notice) {
			t.Errorf("NOTICE.md has no licence for %s %s", p.Source, p.Version)
		}
	}
	for _, target := range links(t, "NOTICE.md") {
		if !exists(t, target) {
			t.Errorf("%s is missing", target)
		}
	}
}
