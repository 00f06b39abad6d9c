package config

import (
	"regexp"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"hcl-ls/analysis/digest"
	"hcl-ls/analysis/schema"
	"hcl-ls/analysis/syntax"
)

// Prepare reads the declarations of some chunks ahead of [NewModule].
func Prepare(chunks []syntax.FileChunk) {
	for _, chunk := range chunks {
		declsOf(chunk.Chunk)
	}
}

// declsOf returns the declarations of a chunk, in order. It reads them once.
func declsOf(chunk *syntax.Chunk) []*Decl {
	return chunk.Derived(func(chunk *syntax.Chunk) any { return readChunk(chunk) }).([]*Decl)
}

func readChunk(chunk *syntax.Chunk) (decls []*Decl) {
	tree := chunk.Tree()
	for _, attr := range syntax.Attributes(tree.Body) {
		decls = append(decls, &Decl{Kind: Other, Name: attr.Name, Attribute: attr, Range: attr.SrcRange, NameRange: attr.NameRange})
	}
	for _, block := range tree.Body.Blocks {
		decls = append(decls, declare(block)...)
	}
	for _, d := range decls {
		start := d.Range.Start.Byte
		end := min(len(chunk.Text), d.Range.End.Byte)
		// A syntax error in one local spares the others in its block.
		d.Broken = tree.Problem != nil && (d.Kind != Local || tree.IsDamaged(d.Range))
		d.finish(digest.Of(chunk.Text[min(start, end):end]))
	}
	return decls
}

// finish hashes the declaration, given a digest of its text, and collects its references.
func (d *Decl) finish(text digest.Hash) {
	d.Hash = text.Int(int(d.Kind)).Text(d.Address).Bool(d.Broken).Bool(d.Advisory).Bool(d.Count != nil).Bool(d.ForEach != nil)
	d.collect()
	d.wiring = d.hashOfWiring()
}

// declare returns the declarations of a top-level block.
func declare(block *hclsyntax.Block) []*Decl {
	d := &Decl{Kind: Other, Block: block, Range: block.Range(), NameRange: block.TypeRange}
	if d.Range.End.Byte < d.Range.Start.Byte {
		// It lacks its closing brace.
		d.Range.End = block.Body.SrcRange.End
	}
	core := d.Core()
	if core == nil || len(block.Labels) != len(core.Labels) {
		return []*Decl{d}
	}
	if core.Kind == Local {
		return declareLocals(block, core)
	}
	d.Kind = core.Kind
	d.Mode = core.Mode
	if last := len(block.Labels) - 1; last >= 0 {
		d.Name = block.Labels[last]
		d.NameRange = block.LabelRanges[last]
		d.Address = core.Address(block.Labels...)
	}
	d.readRepetition(core)
	switch d.Kind {
	case Variable:
		return d.declareVariable()
	case Output:
		d.Expr = syntax.Argument(block.Body, "value")
		d.Var = readVar(block)
	case Resource:
		d.Type = block.Labels[0]
		d.ProviderName = providerOf(d.Type, StaticName(syntax.Argument(block.Body, "provider")))
	case Call:
		return d.declareCall(core)
	case Provider:
		d.ProviderName = d.Name
		if alias, ok := syntax.String(syntax.Argument(block.Body, "alias")); ok {
			d.ProviderName += "." + alias
		}
		d.Address = core.Address(d.ProviderName)
	case Check:
		return d.declareCheck()
	}
	return []*Decl{d}
}

// readRepetition sets the one of Count, ForEach and Enabled that decides the instances.
func (d *Decl) readRepetition(core *schema.Core) {
	if core.Argument("for_each") == nil {
		return
	}
	if core.Argument("count") != nil {
		d.Count = syntax.Argument(d.Block.Body, "count")
	}
	if d.Count == nil {
		d.ForEach = syntax.Argument(d.Block.Body, "for_each")
	}
	if lifecycle := d.Nested("lifecycle"); len(lifecycle) > 0 && !d.Repeated() {
		d.Enabled = syntax.Argument(lifecycle[0].Body, "enabled")
	}
}

// providerOf returns the provider configuration of a resource: the one that it names, or else aws for aws_vpc.
func providerOf(resourceType, named string) string {
	if named != "" {
		return named
	}
	implied, _, _ := strings.Cut(resourceType, "_")
	return implied
}

func declareLocals(block *hclsyntax.Block, core *schema.Core) (decls []*Decl) {
	for _, attr := range syntax.Attributes(block.Body) {
		decls = append(decls, declareAttribute(Local, core.Address(attr.Name), attr))
	}
	for _, stray := range block.Body.Blocks {
		decls = append(decls, &Decl{Kind: Other, Name: "locals", Block: stray, Range: stray.Range(), NameRange: stray.TypeRange})
	}
	return decls
}

func declareAttribute(kind Kind, address string, attr *hclsyntax.Attribute) *Decl {
	return &Decl{Kind: kind, Address: address, Name: attr.Name, Attribute: attr, Expr: attr.Expr, Range: attr.SrcRange, NameRange: attr.NameRange}
}

// Expression wraps an expression that is in no file, so that it can be evaluated in a module. text is its source.
func Expression(expr hclsyntax.Expression, text string) *Decl {
	d := declareAttribute(Local, "", &hclsyntax.Attribute{Expr: expr, SrcRange: expr.Range(), NameRange: expr.Range()})
	d.finish(digest.Of(text))
	return d
}

func (d *Decl) declareVariable() []*Decl {
	d.Expr = syntax.Argument(d.Block.Body, "default")
	d.Var = readVar(d.Block)
	if len(d.Nested("validation")) == 0 {
		return []*Decl{d}
	}
	// The rules stand apart, since they may read other variables, and locals that read this one.
	rules := &Decl{
		Kind: Validation, Address: d.Address + ":validation", Name: d.Name,
		Block: d.Block, Range: d.Range, NameRange: d.NameRange, Var: d.Var,
	}
	return []*Decl{d, rules}
}

// declareCall returns the call, and then each of its input arguments.
func (d *Decl) declareCall(core *schema.Core) []*Decl {
	d.Source, _ = syntax.String(syntax.Argument(d.Block.Body, "source"))
	decls := []*Decl{d}
	for _, attr := range syntax.Attributes(d.Block.Body) {
		if core.Argument(attr.Name) == nil {
			decls = append(decls, d.declareArgument(attr))
		}
	}
	for _, escape := range d.Nested(schema.Escape.Name) {
		for _, attr := range syntax.Attributes(escape.Body) {
			decls = append(decls, d.declareArgument(attr))
		}
	}
	return decls
}

// declareArgument returns an input argument of the call d.
func (d *Decl) declareArgument(attr *hclsyntax.Attribute) *Decl {
	argument := declareAttribute(Argument, d.Address+":"+attr.Name, attr)
	argument.Count = d.Count
	argument.ForEach = d.ForEach
	return argument
}

// declareCheck returns the check, and then each of its data sources.
func (d *Decl) declareCheck() []*Decl {
	d.Advisory = true
	decls := []*Decl{d}
	for _, block := range d.Nested("data") {
		scoped := declare(block)[0]
		scoped.Advisory = true
		decls = append(decls, scoped)
	}
	return decls
}

// computedValue matches what follows the name of an argument whose value is no plain string.
var computedValue = regexp.MustCompile(`^\s*=\s*([^"\s]|"[^"\n]*\$\{)`)

// Sources returns the sources of the module calls in a file, the local ones at least, and "" for a computed one. It parses little else.
func Sources(file *syntax.File) []string {
	var sources []string
	for _, chunk := range file.Chunks {
		if !mayHaveSource(chunk.Text) {
			continue
		}
		for _, block := range chunk.Tree().Body.Blocks {
			if x := syntax.Argument(block.Body, "source"); x != nil && block.Type == "module" {
				source, _ := syntax.String(x)
				sources = append(sources, source)
			}
		}
	}
	return sources
}

// mayHaveSource reports whether the text of a chunk may hold a call whose source is local or computed.
// It is asked of every chunk in the workspace before the first diagnostic.
func mayHaveSource(text string) bool {
	if !strings.Contains(text, "module") {
		return false
	}
	// An indented block starts no chunk, so look for a local path anywhere.
	mayBeLocal := strings.Contains(text, `".`)
	isCall := strings.HasPrefix(text, "module")
	for {
		before, after, found := strings.Cut(text, "source")
		if !found {
			return false
		}
		endsLongerName := strings.HasSuffix(before, "re") || strings.HasSuffix(before, "_")
		if !endsLongerName && (mayBeLocal || isCall && computedValue.MatchString(after)) {
			return true
		}
		text = after
	}
}
