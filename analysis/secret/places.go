package secret

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"hcl-ls/analysis/config"
	"hcl-ls/analysis/funcs"
	"hcl-ls/analysis/schema"
	"hcl-ls/analysis/syntax"
)

// Level says why something is secret, and so how much of it is hidden.
type Level uint8

// The levels, from the weakest.
const (
	Open     Level = iota
	Named          // only a name says so: strings and numbers are hidden, and keys and bools are not
	Declared       // Terraform hides it: all is hidden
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
		if at.Filename == r.Filename && at.Start.Byte <= r.Start.Byte && r.End.Byte <= at.End.Byte {
			level = max(level, p.Level)
		}
	}
	return level
}

// OfVariable returns the level of whatever is given to a variable, or to an output.
func OfVariable(n *config.Decl) Level {
	// A syntax error may hide sensitive = true.
	if n.Broken || n.Var.Sensitive || n.Var.Ephemeral {
		return Declared
	}
	return ofName(n.Name)
}

// OfArgument returns the level of an argument of a module call. callee is nil if the module is not here.
func OfArgument(argument *config.Decl, callee *config.Module) Level {
	if callee == nil || callee.Variable(argument.Name) == nil {
		return ofName(argument.Name)
	}
	return OfVariable(callee.Variable(argument.Name).Decl)
}

// OfDeclaration returns the level that a declaration's name gives its value. A resource's name gives none.
func OfDeclaration(n *config.Decl) Level {
	if n.Kind == config.Local || n.Var != nil {
		return ofName(n.Name)
	}
	return Open
}

// OfReference returns the level that x has from the names that it reads up to the end of r,
// as in local.env.DB_PASSWORD. It is [Open] if x is no reference.
func OfReference(x hclsyntax.Expression, r hcl.Range) Level {
	var steps hcl.Traversal
	switch x := syntax.Unwrap(x).(type) {
	case *hclsyntax.RelativeTraversalExpr:
		steps = x.Traversal
	case *hclsyntax.ScopeTraversalExpr:
		steps = x.Traversal
		if root := steps.RootName(); root != "var" && root != "local" && len(steps) > 1 {
			// The secret in module.secret.arn names a block, and not a value.
			_, address := config.Target(steps)
			steps = steps[min(address, len(steps)):]
		}
	}
	level := Open
	for _, step := range steps {
		if name, ok := syntax.StepName(step); ok && step.SourceRange().End.Byte <= r.End.Byte {
			level = max(level, ofName(name))
		}
	}
	return level
}

func ofName(name string) Level {
	if IsName(name) {
		return Named
	}
	return Open
}

// Receiver is what a declaration writes its values into.
type Receiver struct {
	// Schema is that of a resource or a provider block, or nil.
	Schema *schema.Block
	// Variable is the level of the variable that an argument of a module call sets, or that an override is merged into.
	Variable Level
}

// InDeclaration returns the secret places of a declaration.
func InDeclaration(n *config.Decl, to Receiver) Places {
	f := &finder{json: n.JSON, namesCount: n.Kind == config.Provider}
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

// finder collects places.
type finder struct {
	places Places
	// json says that nested blocks look like arguments.
	json bool
	// namesCount lets a name overrule the schema. Providers seldom mark their own settings, which no plan shows.
	namesCount bool
}

// enclosure is what a body inherits from its block.
type enclosure struct {
	// schema is nil if there is none.
	schema *schema.Block
	// all is the level of every argument, and content that of those such as value and default.
	all, content Level
}

func (f *finder) inputs(body *hclsyntax.Body, m *config.Module) {
	for name, attr := range body.Attributes {
		// A variable that we can't find may be a sensitive one.
		level := Declared
		if m != nil && m.Variable(name) != nil {
			level = OfVariable(m.Variable(name).Decl)
		}
		f.expression(attr.Expr, level)
	}
}

func (f *finder) test(body *hclsyntax.Body, m *config.Module) {
	if slices.ContainsFunc(body.Blocks, func(block *hclsyntax.Block) bool { return block.Type == "module" }) {
		// This run sets the variables of another module.
		m = nil
	}
	f.arguments(body, enclosure{})
	for _, block := range body.Blocks {
		switch block.Type {
		case "variables":
			f.inputs(block.Body, m)
		case "run":
			f.test(block.Body, m)
		default:
			f.block(block, enclosure{})
		}
	}
}

// variable searches the body of a variable or an output whose value has that level.
func (f *finder) variable(body *hclsyntax.Body, level Level) {
	f.expression(syntax.Argument(body, "default"), level)
	f.expression(syntax.Argument(body, "value"), level)
	f.typeDefaults(syntax.Argument(body, "type"), level)
	for _, rule := range body.Blocks {
		f.arguments(rule.Body, enclosure{})
		if condition := syntax.Argument(rule.Body, "condition"); condition != nil && level == Declared {
			// condition = var.password != "hunter2"
			f.places = append(f.places, Place{condition, level})
		}
	}
}

// typeDefaults searches a type constraint, where only a default is a value: optional(string, "hunter2").
func (f *finder) typeDefaults(x hclsyntax.Expression, level Level) {
	switch x := x.(type) {
	case *hclsyntax.FunctionCallExpr:
		for i, arg := range x.Args {
			if x.Name == "optional" && i > 0 {
				f.expression(arg, level)
			} else {
				f.typeDefaults(arg, level)
			}
		}
	case *hclsyntax.ObjectConsExpr:
		for _, item := range x.Items {
			name, _ := syntax.KeyName(item.KeyExpr)
			f.typeDefaults(item.ValueExpr, max(level, ofName(name)))
		}
	case *hclsyntax.TupleConsExpr:
		for _, item := range x.Exprs {
			f.typeDefaults(item, level)
		}
	}
}

func (f *finder) body(body *hclsyntax.Body, in enclosure) {
	f.arguments(body, in)
	for _, block := range body.Blocks {
		f.block(block, in)
	}
}

func (f *finder) arguments(body *hclsyntax.Body, in enclosure) {
	labelled := Open
	for _, label := range labels {
		name, _ := syntax.String(syntax.Argument(body, label))
		labelled = max(labelled, ofName(name))
	}
	for name, attr := range body.Attributes {
		if f.json && in.schema != nil && in.schema.Block(name) != nil {
			for _, block := range syntax.JSONBlocks(attr) {
				f.block(block, in)
			}
			continue
		}
		level := f.ofArgument(name, in)
		if contents[name] {
			level = max(level, labelled)
		}
		f.expression(attr.Expr, level)
	}
}

func (f *finder) ofArgument(name string, in enclosure) Level {
	known := attributeOf(in.schema, name)
	switch {
	case known != nil && InAttribute(known):
		return Declared
	case known != nil && !f.namesCount:
		return in.all
	case contents[name]:
		return max(in.all, in.content)
	}
	return max(in.all, ofName(name))
}

func attributeOf(block *schema.Block, name string) *schema.Attribute {
	if block == nil {
		return nil
	}
	return block.Attribute(name)
}

func (f *finder) block(block *hclsyntax.Block, outer enclosure) {
	in := outer.enter(config.BlockType(block))
	if block.Type == "dynamic" {
		f.dynamic(block, in)
		return
	}
	// Packer and Nomad declare variables as Terraform does.
	if len(block.Labels) > 0 {
		in.content = ofName(block.Labels[len(block.Labels)-1])
		if block.Body.Attributes["sensitive"] != nil {
			in.all = Declared
		}
	}
	f.body(block.Body, in)
}

// enter returns the enclosure inside a nested block of that type.
func (s enclosure) enter(name string) enclosure {
	in := enclosure{all: s.all}
	attr := attributeOf(s.schema, name)
	switch {
	case s.schema != nil && s.schema.Block(name) != nil:
		in.schema = s.schema.Block(name).Body()
	case attr != nil && (attr.Sensitive || attr.WriteOnly):
		in.all = Declared
	case attr != nil && attr.Nested != nil:
		// helm 2 has a set_sensitive block where helm 3 has an attribute.
		in.schema = attr.Nested.Body()
	default:
		in.all = max(in.all, ofName(name))
	}
	return in
}

func (f *finder) dynamic(block *hclsyntax.Block, in enclosure) {
	before := len(f.places)
	for _, content := range block.Body.Blocks {
		f.body(content.Body, in)
	}
	forEach := syntax.Argument(block.Body, "for_each")
	f.expression(forEach, ofCollection(forEach, config.Iterator(block), f.places[before:]))
}

// ofCollection returns the level of a collection whose elements the named iterator may take into some places:
//
//	[for p in ["hunter2"] : { password = p }]
//
// Only one that is written out counts. Like a local, another is not secret just because of its use.
func ofCollection(collection hclsyntax.Expression, iterator string, places Places) Level {
	switch collection.(type) {
	case *hclsyntax.TupleConsExpr, *hclsyntax.ObjectConsExpr:
	default:
		return Open
	}
	for _, p := range places {
		for _, reference := range p.Expr.Variables() {
			// each.key is shown in addresses, and each.value.password is hidden by its name.
			last, _ := syntax.StepName(reference[len(reference)-1])
			isCovered := len(reference) > 1 && (last == "key" || IsName(last))
			if reference.RootName() == iterator && !isCovered {
				return Named
			}
		}
	}
	return Open
}

// expression adds x, which is written into something of that level, and the places inside it. x may be nil.
func (f *finder) expression(x hclsyntax.Expression, level Level) {
	if x == nil {
		return
	}
	f.add(x, level)
	switch x.(type) {
	case *hclsyntax.LiteralValueExpr, *hclsyntax.ScopeTraversalExpr:
		// Most arguments are these, and a walk allocates.
		return
	}
	if level == Declared {
		return
	}
	before := len(f.places)
	var loops []*hclsyntax.ForExpr
	syntax.Walk(x, func(path []hclsyntax.Node) {
		switch x := path[len(path)-1].(type) {
		case *hclsyntax.FunctionCallExpr:
			if IsWrapper(x.Name) {
				for _, arg := range x.Args {
					f.add(arg, Declared)
				}
			}
		case *hclsyntax.ObjectConsExpr:
			f.object(x)
		case *hclsyntax.ForExpr:
			loops = append(loops, x)
		}
	})
	for _, loop := range slices.Backward(loops) {
		f.add(loop.CollExpr, ofCollection(loop.CollExpr, loop.ValVar, f.places[before:]))
	}
}

// IsWrapper reports whether a function makes its argument secret.
func IsWrapper(function string) bool { return funcs.Find(function).Has(funcs.Hides) }

func (f *finder) object(x *hclsyntax.ObjectConsExpr) {
	labelled := Open
	for _, item := range x.Items {
		if key, _ := syntax.KeyName(item.KeyExpr); slices.Contains(labels, key) {
			name, _ := syntax.String(item.ValueExpr)
			labelled = max(labelled, ofName(name))
		}
	}
	for _, item := range x.Items {
		if key, _ := syntax.KeyName(item.KeyExpr); contents[key] {
			f.add(item.ValueExpr, labelled)
		} else {
			f.add(item.ValueExpr, ofName(key))
		}
	}
}

func (f *finder) add(x hclsyntax.Expression, level Level) {
	if level != Open {
		f.places = append(f.places, Place{x, level})
	}
}

// maxSchemaDepth ends the search of a schema. What lies deeper counts as secret.
const maxSchemaDepth = 6

// InAttribute reports whether a provider hides an attribute, or any part of it.
func InAttribute(attr *schema.Attribute) bool { return inAttribute(attr, 0) }

// InBlock reports whether a provider hides any part of a block.
func InBlock(block *schema.Block) bool { return inBlock(block, 0) }

func inAttribute(attr *schema.Attribute, depth int) bool {
	return attr.Sensitive || attr.WriteOnly || attr.Nested != nil && inBlock(attr.Nested.Body(), depth+1)
}

func inBlock(block *schema.Block, depth int) bool {
	return depth > maxSchemaDepth ||
		slices.ContainsFunc(block.Attributes, func(attr *schema.Attribute) bool { return inAttribute(attr, depth) }) ||
		slices.ContainsFunc(block.Blocks, func(nested *schema.Nested) bool { return inBlock(nested.Body(), depth+1) })
}
