package scope

import (
	"cmp"
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"hcl-ls/analysis/config"
	"hcl-ls/analysis/syntax"
)

// Heading is the little of a block that decides what the names inside it mean.
// It needs no tree, so it can also be read from a block that is half typed.
type Heading struct {
	Type   string
	Labels []string
	// Provider and Iterator are the names in those arguments, if it has them.
	Provider, Iterator string
	// Source is that of a module call, or of the module that a test's run chooses.
	Source string
	// ChoosesModule says that it has a module block, as a run may.
	ChoosesModule bool

	HasCount, HasForEach bool
}

// headingOf returns the heading of a block that is parsed, and that may be nil.
func headingOf(block *hclsyntax.Block) Heading {
	if block == nil || block.Body == nil {
		return Heading{}
	}
	h := Heading{
		Type:       block.Type,
		Labels:     block.Labels,
		Provider:   config.StaticName(syntax.Argument(block.Body, "provider")),
		Iterator:   config.StaticName(syntax.Argument(block.Body, "iterator")),
		HasCount:   block.Body.Attributes["count"] != nil,
		HasForEach: block.Body.Attributes["for_each"] != nil,
	}
	call := block
	isCall := func(nested *hclsyntax.Block) bool { return nested.Type == "module" && nested.Body != nil }
	if i := slices.IndexFunc(block.Body.Blocks, isCall); i >= 0 && block.Type == "run" {
		h.ChoosesModule = true
		call = block.Body.Blocks[i]
	}
	h.Source, _ = syntax.String(syntax.Argument(call.Body, "source"))
	return h
}

func (h Heading) firstLabel() string {
	if len(h.Labels) == 0 {
		return ""
	}
	return h.Labels[0]
}

// BlockName is a name that a block defines for the expressions in it: count, each, self or an iterator.
type BlockName struct {
	Name string
	// From is the block's argument that gives the values: count or for_each. It is empty for self.
	From string
	// Depth is the number of blocks around the one that defines it.
	Depth int
}

// BlockNames returns the names that some nested blocks define for an argument
// of the last, from the outermost. kind is that of their file.
func BlockNames(kind syntax.Kind, blocks []Heading, argument string) []BlockName {
	var names []BlockName
	core := Language(kind)
	for depth, h := range blocks {
		core = core.Block(h.Type)
		if core != nil && core.HasSelf {
			names = append(names, BlockName{Name: "self", Depth: depth})
		}
		name := h.defines(depth)
		// A block can't see its instances while it decides them: for_each = each.value
		decides := depth == len(blocks)-1 && (argument == "count" || argument == "for_each")
		if name.Name != "" && !decides {
			names = append(names, name)
		}
	}
	return names
}

// defines returns the name for the current instance or element of a block, given the number of blocks around it. It is zero if there is none.
func (h Heading) defines(depth int) BlockName {
	switch h.Type {
	case "dynamic":
		return BlockName{Name: cmp.Or(h.Iterator, h.firstLabel()), From: "for_each", Depth: depth}
	case "locals", "variables":
		// In these, count and for_each are names like any other.
		return BlockName{}
	}
	mayRepeat := depth == 0 || h.Type == "data"
	switch {
	case mayRepeat && h.HasCount:
		return BlockName{Name: "count", From: "count", Depth: depth}
	case mayRepeat && h.HasForEach:
		return BlockName{Name: "each", From: "for_each", Depth: depth}
	}
	return BlockName{}
}

// repetitionOf returns the argument of a top-level block that gives each or count its values, or nil.
func repetitionOf(top *hclsyntax.Block, name string) *hclsyntax.Attribute {
	defined := headingOf(top).defines(0)
	if defined.Name != name {
		return nil
	}
	return top.Body.Attributes[defined.From]
}
