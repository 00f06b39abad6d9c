package project

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/eval"
	"hcl-ls/analysis/problem"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/value"
)

// Block is an environments block. It declares environments for each root that it names.
type Block struct {
	// At is the block's header.
	At syntax.Span
	// Roots are patterns of directories, from the project file. There are none if the block names all roots under that file.
	Roots []string

	dir   string
	chunk syntax.FileChunk
	body  *hclsyntax.Body
}

// Environment is one that a block declares for one root. Its paths are from the project file.
type Environment struct {
	Block *Block
	// Name is empty if the block has no names.
	Name     string
	VarFiles []string
	Vars     map[string]cty.Value
	// Workspace and State are empty if they are not set.
	Workspace, State string
	// Env is what Terragrunt's get_env sees.
	Env map[string]string
}

// blockArguments gives the type of each argument of an environments block.
var blockArguments = map[string]cty.Type{
	"roots": cty.List(cty.String), "names": cty.List(cty.String), "var_files": cty.List(cty.String),
	"vars": cty.DynamicPseudoType, "workspace": cty.String, "state": cty.String, "env": cty.Map(cty.String),
}

// addBlock reads what is the same for all roots.
func (p *Project) addBlock(chunk syntax.FileChunk, source *hclsyntax.Block, files eval.Files) {
	b := &Block{At: chunk.Span(p.File, source.DefRange()), dir: p.Dir, chunk: chunk, body: source.Body}
	r := &reader{block: b, files: files}
	if len(source.Labels) > 0 || len(source.Body.Blocks) > 0 {
		r.fault(source.DefRange(), "An environments block has no label and no nested block.")
	}
	for _, attr := range syntax.Attributes(source.Body) {
		if _, known := blockArguments[attr.Name]; !known {
			names := strings.Join(slices.Sorted(maps.Keys(blockArguments)), ", ")
			r.fault(attr.NameRange, "An environments block has no argument "+attr.Name+". It has "+names+".")
		}
	}
	roots, fault := usablePatterns("roots", textsOf(r.argument("roots")))
	if fault != "" {
		r.fault(source.Body.Attributes["roots"].Expr.Range(), fault)
	}
	b.Roots = roots
	p.Faults = append(p.Faults, r.faults...)
	// With its roots unknown, a block would apply to all.
	if len(b.Roots) > 0 || source.Body.Attributes["roots"] == nil {
		p.Blocks = append(p.Blocks, b)
	}
}

// Place returns the place of one of the block's arguments, or else of its header.
func (b *Block) Place(argument string) syntax.Span {
	if attr := b.body.Attributes[argument]; attr != nil {
		return b.chunk.Span(b.At.File, attr.SrcRange)
	}
	return b.At
}

// Names reports whether the block is for the root in a directory under the project file.
func (b *Block) Names(root string) bool {
	return b.Roots == nil || slices.ContainsFunc(b.Roots, func(pattern string) bool { return b.Matches(pattern, root) })
}

// Matches reports whether one of the block's Roots matches a directory.
func (b *Block) Matches(pattern, dir string) bool {
	return doublestar.MatchUnvalidated(filepath.ToSlash(filepath.Clean(pattern)), b.relative(dir))
}

func (b *Block) relative(dir string) string {
	relative, _ := filepath.Rel(b.dir, dir)
	return filepath.ToSlash(relative)
}

// Environments evaluates the block for the root in a directory. An argument that has a fault is left out.
func (b *Block) Environments(root string, files eval.Files) ([]Environment, []Fault) {
	r := &reader{block: b, files: files, names: map[string]cty.Value{
		"root": cty.ObjectVal(map[string]cty.Value{"name": cty.StringVal(filepath.Base(root)), "path": cty.StringVal(b.relative(root))}),
	}}
	names := []string{""}
	if b.body.Attributes["names"] != nil {
		names = textsOf(r.argument("names"))
	}
	var all []Environment
	for _, name := range names {
		r.names["name"] = cty.StringVal(name)
		all = append(all, r.environment(name))
	}
	return all, r.faults
}

// reader evaluates the arguments of a block.
type reader struct {
	block *Block
	files eval.Files
	// names is empty for what is the same for all roots.
	names  map[string]cty.Value
	faults []Fault
}

func (r *reader) environment(name string) Environment {
	e := Environment{Block: r.block, Name: name, VarFiles: textsOf(r.argument("var_files")), Env: map[string]string{}}
	if v := r.argument("workspace"); v != cty.NilVal {
		e.Workspace = value.Bare(v).AsString()
	}
	if v := r.argument("state"); v != cty.NilVal {
		e.State = value.Bare(v).AsString()
	}
	if v := r.argument("env"); v != cty.NilVal {
		for variable, text := range value.Fields(v) {
			e.Env[variable] = value.Bare(text).AsString()
		}
	}
	if v := r.argument("vars"); v != cty.NilVal && value.ShapeOf(v) == value.Mapping {
		e.Vars = value.Fields(v)
	} else if v != cty.NilVal {
		r.fault(r.block.body.Attributes["vars"].Expr.Range(), "vars must be an object, such as { stage = name }.")
	}
	return e
}

// argument returns the value of an argument in its type. It returns cty.NilVal if that is absent, null or has a fault.
func (r *reader) argument(name string) cty.Value {
	x := syntax.Argument(r.block.body, name)
	if x == nil {
		return cty.NilVal
	}
	v := r.evaluate(x)
	if v == cty.NilVal || v.IsNull() {
		return cty.NilVal
	}
	want := blockArguments[name]
	converted, err := eval.Convert(v, want)
	switch {
	case err != nil, want.IsCollectionType() && holdsNull(converted):
		r.fault(x.Range(), name+" must be a "+value.TypeName(want)+".")
	case !converted.IsWhollyKnown():
		r.fault(x.Range(), name+" depends on "+causeOf(converted)+".")
	case name != "vars" && value.Scan(converted).Sensitive:
		r.fault(x.Range(), name+" is shown, so it can't be sensitive.")
	default:
		return converted
	}
	return cty.NilVal
}

// evaluate returns cty.NilVal for an expression that fails.
func (r *reader) evaluate(x hclsyntax.Expression) (v cty.Value) {
	e := &eval.Evaluator{Files: r.files, Text: func(at hcl.Range) string { return r.block.chunk.Span(r.block.At.File, at).Text() }}
	e.Resolve = func(reference *hclsyntax.ScopeTraversalExpr) (cty.Value, int) {
		if known, ok := r.names[reference.Traversal.RootName()]; ok {
			return known, 1
		}
		const message = "This is not declared. Arguments after roots can use root.name and root.path, and those after names also name."
		e.Report(problem.Problem{Code: problem.UndefinedReference, Severity: problem.Error, Range: reference.Range(), Message: message})
		return value.Gap(value.Broken, "the reference"), len(reference.Traversal)
	}
	e.Guard(x.Range(), func() { v = e.Value(x) })
	if len(e.Problems) == 0 {
		return v
	}
	first := e.Problems[0]
	if first.Code == problem.MissingFile {
		first.Message = first.Name + " does not exist."
	}
	r.fault(first.Range, first.Message)
	return cty.NilVal
}

func (r *reader) fault(at hcl.Range, message string) {
	f := Fault{r.block.chunk.Span(r.block.At.File, at), message}
	if !slices.Contains(r.faults, f) {
		r.faults = append(r.faults, f)
	}
}

// causeOf says why a value is not known. Here that a plan would know a file is of no use.
func causeOf(v cty.Value) string {
	s := value.Scan(v)
	if origin, ok := s.Origins.Find(value.Whole); ok && origin.Reason == value.Outside {
		return origin.Name() + ", which " + origin.Reason.Clause()
	}
	return s.Cause()
}

func holdsNull(collection cty.Value) bool {
	if !collection.IsKnown() {
		return false
	}
	for _, element := range value.Elements(collection) {
		if element.IsNull() {
			return true
		}
	}
	return false
}

// textsOf returns the elements of a collection of strings, which may be cty.NilVal.
func textsOf(collection cty.Value) []string {
	if collection == cty.NilVal {
		return nil
	}
	var texts []string
	for _, element := range value.Elements(collection) {
		texts = append(texts, value.Bare(element).AsString())
	}
	return texts
}
