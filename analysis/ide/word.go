package ide

import (
	"sort"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/syntax"
)

// role says how to find what a word names.
type role uint8

const (
	inert    role = iota // it names nothing
	declares             // the name of a declaration, which has that address
	defines              // a key or an argument, which names itself
	binds                // a loop variable, in the head of its loop
	reads                // a step of a traversal
	leads                // a step before a name, as var in var.x
	gives                // the name of a variable where it gets a value, or a key in that value
	selects              // a provider configuration, which has that address
)

// word is a name or a literal. Its offsets count from the start of its chunk.
type word struct {
	start, end int
	name       string
	class      Class
	role       role
	// step is the word's place in chain. A word that leads has that of the name.
	step    int
	chain   *chain
	address string
	// top is the top-level block around it, and loops are the variables in scope.
	top   *hclsyntax.Block
	loops *binding
}

// chain is a run of attributes, indexes and splats.
type chain struct {
	// base is what the steps start from. It is nil if the first is a name in scope.
	base  hclsyntax.Expression
	steps hcl.Traversal
	// address says that module.m.x.y means a resource in m, and not an output.
	address bool
}

// maxSteps bounds the paths that are followed.
const maxSteps = 64

// anyElement is a step by a key that is computed.
var anyElement hcl.Traverser = hcl.TraverseIndex{Key: cty.DynamicVal}

// unroll splits an expression into a chain. It calls computed, unless that is nil, with each key that is an expression.
func unroll(x hclsyntax.Expression, computed func(hclsyntax.Expression)) chain {
	// What follows a whole splat applies to its list, so it starts a new chain.
	from := func(source hclsyntax.Expression, steps ...hcl.Traverser) chain {
		c := chain{base: source}
		if _, splat := source.(*hclsyntax.SplatExpr); !splat {
			c = unroll(source, computed)
		}
		c.steps = append(c.steps, steps...)
		return c
	}
	switch x := x.(type) {
	case *hclsyntax.ScopeTraversalExpr:
		return chain{steps: x.Traversal[:len(x.Traversal):len(x.Traversal)]}
	case *hclsyntax.RelativeTraversalExpr:
		return from(x.Source, x.Traversal...)
	case *hclsyntax.IndexExpr:
		if computed != nil {
			computed(x.Key)
		}
		return from(x.Collection, anyElement)
	case *hclsyntax.SplatExpr:
		c, each := from(x.Source, hcl.TraverseSplat{}), unroll(x.Each, computed)
		// In x[*].a.*.b[0], the index follows a splat inside the splat.
		for inner, ok := each.base.(*hclsyntax.SplatExpr); ok; inner, ok = each.base.(*hclsyntax.SplatExpr) {
			each = unroll(inner, computed)
		}
		c.steps = append(c.steps, each.steps...)
		return c
	}
	return chain{base: x}
}

// binding is a loop variable, or the iterator of a dynamic block.
type binding struct {
	name       string
	start, end int
	// collection is nil for a key. It is read in the scope around the loop.
	collection hclsyntax.Expression
	around     *binding
	dynamic    *hclsyntax.Block
	outer      *binding
}

// bind returns the scope inside a for expression.
func (b *binding) bind(loop *hclsyntax.ForExpr) *binding {
	outer := b
	if loop.KeyVar != "" {
		outer = &binding{name: loop.KeyVar, outer: b}
	}
	return &binding{name: loop.ValVar, collection: loop.CollExpr, around: b, outer: outer}
}

func (b *binding) lookup(name string) *binding {
	for b != nil && b.name != name {
		b = b.outer
	}
	return b
}

// element returns the path into the collection that stands for a path into the variable.
func (b *binding) element(path hcl.Traversal) (hcl.Traversal, bool) {
	if b.dynamic != nil {
		if len(path) == 0 || nameOf(path[0]) != "value" {
			return nil, false
		}
		path = path[1:]
	}
	return prepend(anyElement, path), b.collection != nil
}

func prepend(step hcl.Traverser, path hcl.Traversal) hcl.Traversal {
	return append(append(make(hcl.Traversal, 0, len(path)+1), step), path...)
}

func nameOf(step hcl.Traverser) string {
	name, _ := syntax.StepName(step)
	return name
}

// locate narrows a range of a text to the name in it, without dot, quotes or brackets.
func locate(text string, start, end int, name string) (int, int) {
	end = max(0, min(end, len(text)))
	start = max(0, min(start, end))
	if i := strings.LastIndex(text[start:end], name); i >= 0 && name != "" {
		return start + i, start + i + len(name)
	}
	return start, end
}

// page is the words of a chunk, or of a whole template, in order.
type page struct {
	words []word
	// readers are the calls of functions that read a file.
	readers []reader
}

type reader struct {
	call  *hclsyntax.FunctionCallExpr
	top   *hclsyntax.Block
	loops *binding
}

var (
	chunkPages    cache[syntax.Chunk, *page]
	templatePages cache[syntax.File, *page]
)

// parts returns the chunks of a file. A template is one part, which has no chunk.
func parts(file *syntax.File) []syntax.Placed {
	if file.Kind == syntax.Plain && len(file.Text) <= syntax.MaxFileSize {
		return []syntax.Placed{{}}
	}
	return file.Chunks
}

func partAt(file *syntax.File, offset int) (syntax.Placed, bool) {
	if file.Kind == syntax.Plain {
		return syntax.Placed{}, len(parts(file)) > 0
	}
	return file.ChunkAt(offset)
}

func textOf(file *syntax.File, part syntax.Placed) string {
	if part.Chunk == nil {
		return file.Text
	}
	return part.Text
}

func pageOf(file *syntax.File, part syntax.Placed) *page {
	if part.Chunk == nil {
		return templatePages.get(file, file.Hash, func() *page { return readTemplate(file) })
	}
	return chunkPages.get(part.Chunk, part.Hash.Int(int(file.Kind)).Bool(file.IsJSON()), func() *page { return readChunk(file, part.Chunk) })
}

// at returns the word that a cursor touches, or nil.
func (p *page) at(offset int) *word {
	i := sort.Search(len(p.words), func(i int) bool { return p.words[i].start > offset })
	if i == 0 || p.words[i-1].end < offset {
		return nil
	}
	return &p.words[i-1]
}
