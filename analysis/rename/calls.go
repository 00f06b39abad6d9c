package rename

import (
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"hcl-ls/analysis/config"
	"hcl-ls/analysis/scope"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/workspace"
)

// callSite is a module block, as far as it can be read without the rest of its module.
type callSite struct {
	// at is the block's type, or the syntax error that hides the block.
	at syntax.Span
	// address is empty if there is a syntax error.
	address string
	// source has a wildcard for each part that is computed or can't be read.
	source string
	// target is the real path that source names, if it is a path.
	target string
}

// wildcard stands for any text.
const wildcard = "\x00"

var (
	moduleHeader = regexp.MustCompile(`(?m)^\W*module\b|"module"`)
	sourceLine   = regexp.MustCompile(`\bsource"?\s*[=:]\s*"([^"$\n]*)"`)
)

func (w *inventory) callSites(file *syntax.File) []callSite {
	var sites []callSite
	add := func(at syntax.Span, address, source string) {
		sites = append(sites, callSite{at, address, source, w.targetOf(file.Dir(), source)})
	}
	for part := range scope.Parts(file) {
		if !strings.Contains(part.Text(), "module") || !moduleHeader.MatchString(part.Text()) {
			continue
		}
		if at, broken := part.SyntaxError(); broken {
			matches := sourceLine.FindAllStringSubmatch(part.Text(), -1)
			for _, match := range matches {
				add(at, "", match[1])
			}
			if len(matches) == 0 {
				add(at, "", wildcard)
			}
			continue
		}
		at := scope.Scope{File: file, Offset: part.Start}
		for _, block := range part.Tree().(*hclsyntax.Body).Blocks {
			if source := syntax.Argument(block.Body, "source"); source != nil && block.Type == "module" {
				add(at.SpanOf(block.TypeRange), "module."+strings.Join(block.Labels, "."), pattern(source))
			}
		}
	}
	return sites
}

// pattern returns the text of a string, with a wildcard for each part that is computed.
func pattern(x hclsyntax.Expression) string {
	if text, ok := syntax.String(x); ok {
		return text
	}
	template, ok := x.(*hclsyntax.TemplateExpr)
	if !ok {
		return wildcard
	}
	var text strings.Builder
	for _, part := range template.Parts {
		text.WriteString(pattern(part))
	}
	return text.String()
}

// targetOf returns the real path that a source names from a directory, or "" if it is no plain path.
func (w *inventory) targetOf(dir, source string) string {
	source = strings.TrimPrefix(source, "file://")
	switch {
	case strings.Contains(source, wildcard):
		return ""
	case workspace.IsLocal(source):
		return w.realPath(filepath.Join(dir, strings.ReplaceAll(source, `\`, "/")))
	case filepath.IsAbs(source):
		return w.realPath(filepath.Clean(source))
	}
	return ""
}

// pinnedRef matches a query that selects a version or a commit, as opposed to a branch.
var pinnedRef = regexp.MustCompile(`\b(ref|rev|version)=([^&]*\d\.\d|v?\d|[0-9a-f]{7})`)

// mayName reports whether a source that is no plain path may lead to the module in dir, now or after the next push.
//
//	source = "${local.modules}/vpc"
//	source = "git::https://example.com/this-repository//modules/vpc?ref=main"
func (w *inventory) mayName(source, dir string) bool {
	address, query, _ := strings.Cut(source, "?")
	address = strings.TrimRight(address, "/")
	if pinnedRef.MatchString(query) {
		return false
	}
	if i := strings.LastIndex(address, wildcard); i >= 0 {
		tail := address[i+1:]
		if strings.Contains(tail, "/") {
			last := path.Base(tail)
			return last == filepath.Base(dir) || workspace.IsLocal(last)
		}
		return strings.HasSuffix(dir, tail)
	}
	host, _, _ := strings.Cut(address, "/")
	i := strings.LastIndex(address, "//")
	hasSubdirectory := i > 0 && address[i-1] != ':'
	// A registry serves only what has been released.
	isRepository := strings.Contains(host, ":") || host == "github.com" || host == "bitbucket.org"
	if !isRepository {
		return false
	}
	repository := workspace.Repository(dir)
	if !hasSubdirectory {
		return dir == repository && strings.TrimSuffix(path.Base(address), ".git") == filepath.Base(dir)
	}
	return filepath.Join(repository, address[i+2:]) == dir || filepath.Join(w.snapshot.Folder(dir), address[i+2:]) == dir
}

// unsureCalls returns the calls that may lead to a module, though the resolver
// does not follow them there. It refuses if a syntax error may hide one that matters.
func (n *renaming) unsureCalls(m *config.Module) ([]*config.Node, error) {
	target := n.realPath(m.Dir)
	var calls []*config.Node
	for _, site := range n.calls {
		dir := site.at.File.Dir()
		mayCall := site.target == target || site.target == "" && n.mayName(site.source, m.Dir)
		switch {
		case !mayCall || dir == m.Dir:
		case site.address == "":
			if n.mentions(dir, n.old) || n.mentions(dir, n.name) {
				return nil, n.unparsed(site.at)
			}
		default:
			call := n.snapshot.Module(dir).Lookup(site.address)
			// An override or a .tofu file may give the call another source than this one.
			if call != nil && (!workspace.IsLocal(site.source) || n.resolver.Callee(call) != m) {
				calls = append(calls, call)
			}
		}
	}
	return calls, n.checkReadable(n.resolver.Callers(m.Dir)...)
}
