package ide

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"hcl-ls/analysis"
	"hcl-ls/analysis/config"
	"hcl-ls/analysis/schema"
	"hcl-ls/analysis/scope"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/workspace"
)

// Link leads from a span to a file or to a page. One of Path and URL is set.
type Link struct {
	syntax.Span
	Path, URL string
}

// Links returns the links of a file: to the modules that it calls, to the files that it reads, and to docs.
func Links(s *analysis.Snapshot, file *syntax.File) []Link {
	r := scope.NewResolver(s)
	at := r.TopOf(file)
	var links []Link
	for part := range scope.Parts(file) {
		links = append(links, fileLinks(s, r, at, part)...)
	}
	if file.Kind == syntax.Config {
		links = append(links, docsLinks(s, at.Module, file)...)
	}
	slices.SortFunc(links, func(a, b Link) int { return a.Start - b.Start })
	return links
}

// fileLinks returns the links that lead from a part to files. at is the scope at the top of its file.
func fileLinks(s *analysis.Snapshot, r *scope.Resolver, at scope.Scope, part scope.Part) []Link {
	body, ok := part.Tree().(*hclsyntax.Body)
	if !ok || at.Module == nil {
		return nil
	}
	var links []Link
	if s.IsTerragrunt(at.File) {
		for _, link := range s.LinksIn(at.File) {
			isFirst := !slices.ContainsFunc(links, func(other Link) bool { return other.Overlaps(link.At) })
			if isFirst && part.Contains(link.At) {
				links = append(links, Link{Span: unquoted(link.At), Path: link.Path})
			}
		}
		return links
	}
	at.Offset = part.Start
	for _, block := range body.Blocks {
		at.Top = block
		switch {
		case block.Body == nil:
		case block.Type == "module" && at.File.Kind == syntax.Config:
			call := at.Module.Lookup("module." + strings.Join(block.Labels, "."))
			links = append(links, moduleLink(at, block, r.Callee(call))...)
		case block.Type == "run" && at.File.Kind == syntax.Test:
			for _, nested := range block.Body.Blocks {
				if nested.Type == "module" && nested.Body != nil {
					links = append(links, moduleLink(at, nested, r.ModuleOf(at))...)
				}
			}
		}
	}
	isReadable := func(path string) bool { return s.Readable(at.Module.Dir, path) }
	for _, read := range r.FileReads(at, part) {
		if i := slices.IndexFunc(read.Paths, isReadable); i >= 0 {
			links = append(links, Link{Span: unquoted(read.Argument), Path: read.Paths[i]})
		}
	}
	return links
}

// moduleLink leads to a file of the module, since few editors can open a directory.
func moduleLink(at scope.Scope, call *hclsyntax.Block, callee *config.Module) []Link {
	source := syntax.Argument(call.Body, "source")
	if source == nil || callee == nil || len(callee.Files) == 0 {
		return nil
	}
	main := slices.IndexFunc(callee.Files, func(file *syntax.File) bool { return strings.HasPrefix(filepath.Base(file.Path), "main.") })
	return []Link{{Span: unquoted(at.SpanOf(source.Range())), Path: callee.Files[max(0, main)].Path}}
}

func unquoted(span syntax.Span) syntax.Span {
	text := span.Text()
	if len(text) > 1 && strings.HasPrefix(text, `"`) && strings.HasSuffix(text, `"`) {
		return span.File.Span(span.Start+1, span.End-1)
	}
	return span
}

// docsLinks returns the links from a file of a module to the pages of its providers, resource types and modules.
func docsLinks(s *analysis.Snapshot, m *config.Module, file *syntax.File) []Link {
	var links []Link
	add := func(n *config.Node, r hcl.Range, url string) {
		if at := unquoted(n.Span(r)); url != "" && at.File.Path == file.Path {
			links = append(links, Link{Span: at, URL: url})
		}
	}
	providers := map[string]workspace.Provider{}
	docs := func(name string, mode schema.Mode, resourceType string) string {
		provider, ok := providers[name]
		if !ok {
			provider = s.Provider(m, name)
			providers[name] = provider
		}
		return DocsURL(provider.Source, provider.Version(), mode, resourceType)
	}
	for _, n := range m.Nodes {
		switch {
		case n.File.Path != file.Path:
		case n.Kind == config.Resource:
			add(n, n.Block.LabelRanges[0], docs(n.ProviderName, n.Mode, n.Type))
		case n.Kind == config.Provider:
			add(n, n.NameRange, docs(n.Name, schema.Managed, ""))
		case n.Kind == config.Call && n.Source != "" && s.Callee(n) == nil:
			add(n, syntax.Argument(n.Block.Body, "source").Range(), moduleURL(n.Source))
		case n.Kind == config.Settings:
			for _, block := range n.Nested("required_providers") {
				for name, attr := range block.Body.Attributes {
					add(n, attr.NameRange, docs(name, schema.Managed, ""))
				}
			}
		}
	}
	return links
}
