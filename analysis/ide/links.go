package ide

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"hcl-ls/analysis"
	"hcl-ls/analysis/config"
	"hcl-ls/analysis/eval"
	"hcl-ls/analysis/schema"
	"hcl-ls/analysis/syntax"
)

// Link leads from a span to a file or to a page. One of Path and URL is set.
type Link struct {
	syntax.Span
	Path, URL string
}

// Links returns the links of a file: to the modules that it calls, to the files that it reads, and to docs.
func Links(s *analysis.Snapshot, file *syntax.File) []Link {
	r := newResolver(s)
	at := r.scope(file)
	var links []Link
	for _, chunk := range file.Chunks {
		links = append(links, r.links(at, chunk)...)
	}
	if file.Kind == syntax.Config {
		links = append(links, docsLinks(s, at.module, file)...)
	}
	slices.SortFunc(links, func(a, b Link) int { return a.Start - b.Start })
	return links
}

// links returns those that lead from a chunk to files.
func (r *resolver) links(at scope, chunk syntax.Placed) []Link {
	if at.module == nil {
		return nil
	}
	var links []Link
	for _, block := range chunk.Tree().Body.Blocks {
		in := at.in(chunk, block, nil)
		if block.Type == "module" && block.Body != nil && at.file.Kind == syntax.Config {
			links = append(links, moduleLink(in, block, r.callee(lookup(at.module, "module."+strings.Join(block.Labels, "."))))...)
		}
		if block.Type == "run" && block.Body != nil && at.file.Kind == syntax.Test {
			for _, nested := range block.Body.Blocks {
				if nested.Type == "module" && nested.Body != nil {
					links = append(links, moduleLink(in, nested, r.moduleOf(in))...)
				}
			}
		}
	}
	for _, reader := range pageOf(at.file, chunk).readers {
		in, x := at.in(chunk, reader.top, reader.loops), reader.call.Args[0]
		spelt := r.spell(in, x, 0)
		if strings.Contains(spelt, wildcard) {
			continue
		}
		paths := r.absolute(in, spelt)
		if i := slices.IndexFunc(paths, func(path string) bool { return r.snapshot.Readable(at.module.Dir, path) }); i >= 0 {
			links = append(links, Link{Span: unquoted(in, x.Range()), Path: paths[i]})
		}
	}
	return links
}

// moduleLink leads to a file of the module, since few editors can open a directory.
func moduleLink(at scope, call *hclsyntax.Block, callee *config.Module) []Link {
	source := syntax.Argument(call.Body, "source")
	if source == nil || callee == nil || len(callee.Files) == 0 {
		return nil
	}
	main := slices.IndexFunc(callee.Files, func(file *syntax.File) bool { return strings.HasPrefix(filepath.Base(file.Path), "main.") })
	return []Link{{Span: unquoted(at, source.Range()), Path: callee.Files[max(0, main)].Path}}
}

func unquoted(at scope, r hcl.Range) syntax.Span {
	span := at.span(r)
	if text := span.Text(); len(text) > 1 && text[0] == '"' && text[len(text)-1] == '"' {
		span.Start, span.End = span.Start+1, span.End-1
	}
	return span
}

func docsLinks(s *analysis.Snapshot, m *config.Module, file *syntax.File) []Link {
	var links []Link
	add := func(n *config.Node, r hcl.Range, url string) {
		if at := unquoted(scopeOf(n), r); url != "" && at.File.Path == file.Path {
			links = append(links, Link{Span: at, URL: url})
		}
	}
	providers := map[string]analysis.Provider{}
	docs := func(name string, mode schema.Mode, resourceType string) string {
		provider, ok := providers[name]
		if !ok {
			provider = s.Provider(m, name)
			providers[name] = provider
		}
		version := ""
		if provider.Schema != nil && provider.Severity == eval.Error {
			version = provider.Schema.Version
		}
		return DocsURL(provider.Source, version, mode, resourceType)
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
