package terragrunt

import (
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/eval"
	"hcl-ls/analysis/problem"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/value"
)

// scope gives the names and the functions of one chunk of a document their values.
type scope struct {
	*eval.Evaluator
	document *document
	// chunk is zero for text that is in no file.
	chunk syntax.FileChunk
}

// Namespaces are the names that a reference in a Terragrunt file can start with.
var Namespaces = []string{"local", "dependency", "include", "feature", "values"}

// spanOf returns the place of a range. It is empty outside the chunk, as in a template.
func (s *scope) spanOf(r hcl.Range) syntax.Span {
	if s.chunk.Chunk == nil || r.Filename != s.chunk.ID() {
		return syntax.Span{}
	}
	return s.chunk.Span(s.document.file, r)
}

// reference is a traversal, with the names of its first steps. A step that it lacks has the name "".
type reference struct {
	hcl.Traversal
	names [4]string
}

// resolve returns the value that a reference starts with, and how many of its steps that takes.
func (s *scope) resolve(x *hclsyntax.ScopeTraversalExpr) (cty.Value, int) {
	r := reference{Traversal: x.Traversal}
	for i := 0; i < len(r.names) && i < len(x.Traversal); i++ {
		name, ok := syntax.StepName(x.Traversal[i])
		if !ok {
			break
		}
		r.names[i] = name
	}
	switch r.names[0] {
	case "local":
		return s.local(r)
	case "dependency", "feature":
		return s.labelled(r)
	case "include":
		return s.include(r)
	case "values":
		return s.values(r)
	}
	// A bare word may be a part of a secret: "ab${cd}".
	message := "Terragrunt has no such name. A reference starts with " + strings.Join(Namespaces, ", ") + ". To write ${ as text, write $${."
	return s.refuse(r, 1, problem.Problem{Message: message, Name: r.names[0], Candidates: Namespaces})
}

// refuse reports a problem with the first steps of a reference, and returns what resolve does then.
func (s *scope) refuse(r reference, steps int, p problem.Problem) (cty.Value, int) {
	p.Code = problem.UndefinedReference
	p.Severity = problem.Error
	p.Range = r.Traversal[:steps].SourceRange()
	s.Report(p)
	return value.Blank(cty.DynamicPseudoType), len(r.Traversal)
}

// undeclared is like refuse, for a second step that is none of the declared names. gap, unless it is cty.NilVal, is text that may declare it.
func (s *scope) undeclared(r reference, declared []string, gap cty.Value) (cty.Value, int) {
	if gap != cty.NilVal {
		s.Risk()
		return gap, len(r.Traversal)
	}
	p := problem.Problem{Name: r.names[0] + "." + r.names[1]}
	p.Message = p.Name + " is not declared."
	for _, name := range declared {
		p.Candidates = append(p.Candidates, r.names[0]+"."+name)
	}
	return s.refuse(r, 2, p)
}

// local gives one of the file's own locals. Those of other files are never merged in.
func (s *scope) local(r reference) (cty.Value, int) {
	locals := s.document.locals
	if r.names[1] == "" {
		return locals.object(), 1
	}
	if a := locals.argument(r.names[1]); a.isSet() {
		return a.value(), 2
	}
	gap := cty.NilVal
	if s.document.file.Broken() {
		gap = value.Gap(value.Broken, "local."+r.names[1])
	}
	return s.undeclared(r, locals.names(), gap)
}

// labelled gives a dependency or a feature. A unit and its includes see each other's.
func (s *scope) labelled(r reference) (cty.Value, int) {
	kind, name := r.names[0], r.names[1]
	c := s.document.configuration
	if kind == "dependency" && s.isInLocals(r.SourceRange()) {
		return s.refuse(r, 1, problem.Problem{Message: "Terragrunt evaluates locals before dependencies, so they can't use one. Use it in inputs."})
	}
	if name == "" {
		return c.byLabel(kind), 1
	}
	blocks := c.blocks(kind)
	m := blocks[name]
	if m == nil {
		m = s.document.alone().blocks(kind)[name]
	}
	switch {
	case m == nil:
		return s.undeclared(r, slices.Sorted(maps.Keys(blocks)), c.gap())
	case kind == "feature":
		return m.object(UnitLanguage.Block(kind)), 2
	case r.names[2] == "outputs":
		return m.outputs(s.spanOf(r.SourceRange()), r.names[3]), 3
	case r.names[2] == "inputs":
		// Releases before 1.0 could read them.
		return value.Gap(value.NoFunction, "dependency."+name+".inputs"), 3
	}
	return cty.ObjectVal(map[string]cty.Value{"outputs": m.outputs(s.spanOf(r.SourceRange()), "")}), 2
}

func (s *scope) isInLocals(r hcl.Range) bool {
	return slices.ContainsFunc(s.document.top.all("locals"), func(b block) bool { return b.Range().Overlaps(r) })
}

// include gives an included file that is exposed. The one include with no name is not named here either:
//
//	include.root.locals.region
//	include.locals.region
func (s *scope) include(r reference) (cty.Value, int) {
	if s.document.include != nil {
		return s.refuse(r, 1, problem.Problem{Message: "This file is included itself, so it can't read an include. Use read_terragrunt_config."})
	}
	includes := s.document.configuration.openIncludes()
	if len(includes) == 1 && includes[0].label() == "" {
		return s.exposed(r, includes[0], 1)
	}
	byName := map[string]cty.Value{}
	var names []string
	for _, i := range includes {
		if i.label() == r.names[1] {
			return s.exposed(r, i, 2)
		}
		names = append(names, i.label())
		if r.names[1] == "" && i.included != nil && is(i.argument("expose").value(), cty.True) {
			byName[i.label()] = i.included.alone().object()
		}
	}
	if r.names[1] == "" {
		return cty.ObjectVal(byName), 1
	}
	return s.undeclared(r, names, s.document.configuration.gap())
}

// exposed gives what the steps of a reference lead to, after those that name an include.
func (s *scope) exposed(r reference, i *include, steps int) (cty.Value, int) {
	expose := i.argument("expose").value()
	switch section := r.names[steps]; {
	case expose == cty.NilVal || is(expose, cty.False):
		return s.refuse(r, steps, problem.Problem{Message: "This include is not exposed. Add expose = true to its block."})
	case i.included == nil:
		return i.gap, steps
	case slices.Contains(sections(), section):
		// The other sections may need what is being evaluated.
		return i.included.alone().section(section), steps + 1
	}
	return i.included.alone().object(), steps
}

// values gives the content of the terragrunt.values.hcl beside the document.
func (s *scope) values(r reference) (cty.Value, int) {
	d := s.document
	c := d.configuration
	if d.values == nil {
		if file, err := c.sandbox(d.file.Dir()).Template(ValuesFile); err == nil && file.Path != d.file.Path {
			d.values = c.newDocument(file)
		}
	}
	switch {
	case d.values != nil && d.values.file.Broken():
		return value.Gap(value.Broken, ValuesFile), 1
	case d.values != nil:
		return d.values.top.object(), 1
	case d.needsValues():
		// A stack writes the file, when it makes a copy of the unit.
		return c.holeAt(s.spanOf(r.SourceRange()), value.Origin{Reason: value.Input, Address: "values"}).New(cty.DynamicPseudoType), 1
	}
	return cty.EmptyObjectVal, 1
}

// needsValues reports whether the document can't be evaluated without values. This one can:
//
//	size = try(values.size, 1)
func (d *document) needsValues() bool {
	isGuard := func(node hclsyntax.Node) bool {
		call, ok := node.(*hclsyntax.FunctionCallExpr)
		return ok && (call.Name == "try" || call.Name == "can")
	}
	needs := false
	for _, chunk := range d.file.Chunks {
		syntax.Walk(chunk.Tree().Body, func(path []hclsyntax.Node) {
			x, ok := path[len(path)-1].(*hclsyntax.ScopeTraversalExpr)
			needs = needs || ok && x.Traversal.RootName() == "values" && !slices.ContainsFunc(path, isGuard)
		})
	}
	return needs
}
