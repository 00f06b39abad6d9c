package secret

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"hcl-ls/analysis/config"
	"hcl-ls/analysis/schema"
	"hcl-ls/analysis/syntax"
	"hcl-ls/internal/derived"
)

// Place is an expression that is written into something secret. All inside it is secret too.
type Place struct {
	Expr  hclsyntax.Expression
	Level Level
}

// Places are the secret places of one declaration or chunk. They may nest.
type Places []Place

// LevelAt returns the level that a range inherits from the places around it.
func (ps Places) LevelAt(r hcl.Range) Level {
	level := Open
	for _, p := range ps {
		at := p.Expr.Range()
		holds := at.Start.Byte <= r.Start.Byte && r.End.Byte <= at.End.Byte
		if holds && at.Filename == r.Filename {
			level = max(level, p.Level)
		}
	}
	return level
}

// Receiver is what a declaration writes its values into.
type Receiver struct {
	// Schema is that of a resource or a provider block, or nil.
	Schema *schema.Block
	// Variable is the level of the variable that an argument of a module call sets, or that an override is merged into.
	Variable Level
}

// InDeclaration returns the secret places of a declaration. The caller must not change them.
func InDeclaration(n *config.Decl, to Receiver) Places {
	return derived.Note(&n.Notes, to, func() Places { return slices.Clip(search(n, to)) })
}

func search(n *config.Decl, to Receiver) Places {
	f := &finder{trustsNames: n.Kind == config.Provider}
	switch {
	case n.Var != nil:
		f.variable(n.Block.Body, max(OfVariable(n), to.Variable))
	case n.Kind == config.Argument:
		f.expression(n.Expr, to.Variable)
	case n.Block == nil:
		f.expression(n.Attribute.Expr, ofName(n.Name))
	case n.Kind == config.Call:
		// Its input arguments are declarations of their own.
		f.expression(n.Count, Open)
		f.expression(n.ForEach, Open)
	default:
		f.body(n.Block.Body, enclosure{schema: to.Schema, content: ofName(n.Type)})
		f.add(n.ForEach, ofCollection(n.ForEach, "each", f.places))
	}
	return f.places
}

// InFile returns the secret places in a chunk of a variable file, a test or any
// other HCL. m is the module whose variables the file sets, and may be nil.
func InFile(body *hclsyntax.Body, kind syntax.Kind, m *config.Module) Places {
	f := &finder{}
	switch kind {
	case syntax.Variables:
		f.inputs(body, m)
	case syntax.Test:
		f.test(body, m)
	default:
		f.body(body, enclosure{})
	}
	return f.places
}
