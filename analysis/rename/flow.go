package rename

import (
	"cmp"
	"context"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis"
	"hcl-ls/analysis/config"
	"hcl-ls/analysis/scope"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/value"
	"hcl-ls/analysis/vfs"
	"hcl-ls/analysis/workspace"
)

// flow follows the object of a module's outputs forward, to all the places that
// it reaches. It finds those that read the renamed output, and refuses wherever
// a result could depend on the name in any other way. What has no rule is refused.
//
// It does not tell the calls of one module apart: a variable holds what any of them passes.
type flow struct {
	*renaming
	// output is the renamed one, or nil if the object is not known to be that of its module.
	output *config.Node
	// sources give the shape of one instance of the declarations that the object comes from.
	sources map[*config.Node]*shape
	// dirs are the modules that the object reaches, and carriers the variables and outputs through which it does.
	dirs     []string
	carriers map[*config.Node]bool

	// The rest belongs to one round.
	values map[*config.Node]*shape
	// open holds the declarations under evaluation, and says whether each was needed for its own value.
	open    map[*config.Node]bool
	reads   []syntax.Span
	refusal error
	// isRendering says that the variables of a template are under evaluation for another of its calls.
	isRendering bool
}

// maxShape bounds the size of a shape, which each local could double.
const maxShape = 10_000

func newFlow(n *renaming, output *config.Node) *flow {
	return &flow{renaming: n, output: output, sources: map[*config.Node]*shape{}, carriers: map[*config.Node]bool{}}
}

func (f *flow) addSource(n *config.Node, instance *shape) {
	f.sources[n] = instance
	f.reach(n.Module.Dir)
}

func (f *flow) reach(dirs ...string) {
	for _, dir := range dirs {
		if !slices.Contains(f.dirs, dir) {
			f.dirs = append(f.dirs, dir)
		}
	}
}

// run returns the places that read the output. A round takes all but the known
// carriers to be free of the object, so only one that finds no new carrier counts.
func (f *flow) run(ctx context.Context) ([]syntax.Span, error) {
	for {
		known := len(f.carriers)
		f.values = map[*config.Node]*shape{}
		f.open = map[*config.Node]bool{}
		f.reads = nil
		f.refusal = nil
		for _, dir := range f.dirs {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			f.module(dir)
		}
		if len(f.carriers) == known {
			return f.reads, f.refusal
		}
	}
}

func (f *flow) refuse(err error) { f.refusal = cmp.Or(f.refusal, err) }

// escape refuses because the object goes where its names count. How completes "the outputs are".
func (f *flow) escape(at syntax.Span, how string) {
	f.refuse(f.errorAt(at, "the module's outputs are %s as a whole, so the name %s is part of a value; spell out there the ones that are needed", how, f.old))
}

// module goes by files and not by declarations, so that it also sees what an override replaces.
func (f *flow) module(dir string) {
	f.refuse(f.checkReadable(dir))
	files := f.snapshot.Files(dir, syntax.Config)
	for _, file := range files {
		for part := range scope.Parts(file) {
			if at, broken := part.SyntaxError(); broken && f.mayUseObject(part, dir) {
				f.refuse(f.unparsed(at))
			}
		}
	}
	for _, file := range files {
		for _, at := range f.resolver.TopOf(file).Blocks() {
			f.block(env{Scope: at}, at.Top)
		}
	}
}

// mayUseObject reports whether the text of a part mentions anything in its module that holds the object.
func (f *flow) mayUseObject(part scope.Part, dir string) bool {
	return slices.ContainsFunc(f.snapshot.Module(dir).Nodes, func(n *config.Node) bool {
		return n.Address != "" && strings.Contains(part.Text(), n.Address) && f.valueOf(n).holds()
	})
}

func (f *flow) block(e env, block *hclsyntax.Block) {
	isHistory := block == e.Top && (block.Type == "moved" || block.Type == "removed")
	if block.Body == nil || isHistory && len(block.Body.Blocks) == 0 {
		return
	}
	isDynamic := block.Type == "dynamic"
	if forEach := syntax.Argument(block.Body, "for_each"); forEach != nil && isDynamic {
		e = e.bind(config.Iterator(block), iterator(f.elementOf(e, forEach)))
	}
	for _, attr := range syntax.Attributes(block.Body) {
		switch {
		case isDynamic && (attr.Name == "for_each" || attr.Name == "iterator"):
		case block == e.Top:
			f.argument(e, attr)
		default:
			f.consume(e, attr.Expr)
		}
	}
	for _, nested := range block.Body.Blocks {
		f.block(e, nested)
	}
}

// iterator returns the shape of each, or of a dynamic block's iterator.
func iterator(element *shape) *shape {
	return mapping(map[string]*shape{"key": other, "value": element}, nil)
}

// argument handles an argument of a top-level block.
func (f *flow) argument(e env, attr *hclsyntax.Attribute) {
	blockType := e.Top.Type
	label := strings.Join(e.Top.Labels, ".")
	switch {
	case blockType == "locals":
		f.eval(e, attr.Expr)
	case attr.Name == "for_each":
		f.elementOf(e, attr.Expr)
	case attr.Name == "depends_on":
		f.dependsOn(e, attr.Expr)
	case blockType == "import" && attr.Name == "to", blockType == "removed":
		// These are addresses, in which module.m.x is no output.
	case blockType == "output" && attr.Name == "value":
		if f.eval(e, attr.Expr).holds() {
			f.export(e.Module.Output(label), e.SpanOf(attr.Expr.Range()))
		}
	case blockType == "module":
		if passed := f.eval(e, attr.Expr); passed.holds() {
			f.pass(e.Module.Lookup("module."+label), attr.Name, passed, e.SpanOf(attr.Expr.Range()))
		}
	default:
		f.consume(e, attr.Expr)
	}
}

// dependsOn looks only for reads, also in the quotes of Terraform 0.11: no value goes anywhere.
func (f *flow) dependsOn(e env, x hclsyntax.Expression) {
	tuple, ok := x.(*hclsyntax.TupleConsExpr)
	if !ok {
		return
	}
	for _, item := range tuple.Exprs {
		if _, quoted := syntax.String(item); quoted && config.StaticTraversal(item) != nil {
			item = config.StaticTraversal(item)
		}
		f.eval(e, item)
	}
}

// pass follows a value that holds the object into the variable of a call.
func (f *flow) pass(call *config.Node, name string, passed *shape, at syntax.Span) {
	callee := f.resolver.Callee(call)
	if callee == nil || callee.Variable(name) == nil {
		f.escape(at, "passed to a module that can't be read")
		return
	}
	variable := callee.Variable(name)
	if !f.convert(passed, variable.Var.Type, variable).holds() {
		return
	}
	if _, isOwn := slices.BinarySearch(f.modules, callee.Dir); !isOwn {
		f.escape(at, "passed to a module from elsewhere")
		return
	}
	f.carriers[variable] = true
	f.reach(callee.Dir)
}

// export follows the value of an output, which holds the object, to the callers of its module.
func (f *flow) export(output *config.Node, at syntax.Span) {
	if output == nil {
		f.escape(at, "exported")
		return
	}
	dir := output.Module.Dir
	unsure, err := f.unsureCalls(output.Module)
	f.refuse(err)
	if len(unsure) > 0 {
		f.refuse(f.unsureCall(unsure[0]))
	}
	if len(f.unitsOf(dir)) > 0 || f.isRoot(dir) && !f.isIdleWrapper(output) {
		f.escape(at, "exported from a root")
	}
	f.carriers[output] = true
	f.reach(f.resolver.Callers(dir)...)
}

// isIdleWrapper reports whether an output belongs to a module that is only there for callers outside the
// workspace. Nothing here configures it or gives it inputs, and without inputs it exports no instance:
//
//	module "wrapper" { for_each = var.items } # which is {} by default
//	output "wrapper" { value = module.wrapper }
func (w *inventory) isIdleWrapper(output *config.Node) bool {
	m := output.Module
	mayServe := func(file *syntax.File) bool {
		home := w.home(file.Dir())
		setsAny := slices.ContainsFunc(m.Names(config.Variable), func(name string) bool { return strings.Contains(file.Text, name) })
		return setsAny && (home == "" || vfs.Within(home, m.Dir))
	}
	id := w.snapshot.ShownAsRoot(m.Dir)
	isConfigured := workspace.BackendOf(m).Block != nil || len(m.All(config.Provider)) > 0 || w.snapshot.Environment(id).StateFile != ""
	if isConfigured || len(w.snapshot.EnvironmentsOf(m.Dir)) > 1 || slices.ContainsFunc(w.files(syntax.Variables), mayServe) {
		return false
	}
	isEmpty := false
	err := w.snapshot.VisitRoot(context.Background(), id, func(root *analysis.Instance) {
		v := root.Value(output)
		isEmpty = value.IsContainer(v) && value.Bare(v).LengthInt() == 0
	})
	return err == nil && isEmpty
}

// valueOf returns the shape of what a reference to a declaration gives.
func (f *flow) valueOf(n *config.Node) *shape {
	if s, ok := f.values[n]; ok {
		return s
	}
	if _, ok := f.open[n]; ok {
		// The guess is checked below, once the value is known.
		f.open[n] = true
		return other
	}
	f.open[n] = false
	s := f.compute(n)
	if s.holds() && (f.open[n] || s.size > maxShape) {
		f.escape(n.Span(n.NameRange), "passed round")
		s = other
	}
	delete(f.open, n)
	f.values[n] = s
	return s
}

func (f *flow) compute(n *config.Node) *shape {
	switch {
	case n.Kind == config.Local, n.Kind == config.Output && f.carriers[n]:
		return f.eval(env{Scope: scope.Of(n)}, n.Expr)
	case n.Kind == config.Variable && f.carriers[n]:
		return f.inputs(n)
	case n.Kind == config.Call, f.sources[n] != nil:
		instance := f.instance(n)
		if n.ForEach != nil {
			return mapping(nil, instance)
		}
		if n.Count != nil {
			return list(instance)
		}
		return instance
	}
	return other
}

// instance returns the shape of one instance of a source or a module call.
func (f *flow) instance(n *config.Node) *shape {
	fields := map[string]*shape{}
	if n.Kind == config.Call && f.resolver.Callee(n) != nil {
		for _, output := range f.resolver.Callee(n).All(config.Output) {
			isRenamed := f.sources[n] != nil && output.Name == f.old
			if !isRenamed {
				fields[output.Name] = f.valueOf(output)
			}
		}
	}
	outputs := mapping(fields, nil)
	if source := f.sources[n]; source != nil && !outputs.holds() {
		return source
	}
	return cmp.Or(join(outputs, f.sources[n]), other)
}

// inputs returns the shape of all that a variable may be given.
func (f *flow) inputs(variable *config.Node) *shape {
	var all *shape
	m := variable.Module
	for _, call := range f.resolver.CallsOf(m) {
		argument := call.Argument(variable.Name)
		if argument != nil {
			given := f.eval(env{Scope: scope.Of(argument)}, argument.Expr)
			all = join(all, f.convert(given, variable.Var.Type, variable))
		}
		if variable.Expr != nil && (argument == nil || !variable.Var.Nullable) {
			all = join(all, f.eval(env{Scope: scope.Of(variable)}, variable.Expr))
		}
	}
	unsure, err := f.unsureCalls(m)
	f.refuse(err)
	sets := regexp.MustCompile(`(?m)(?:^|[\s{,"])` + regexp.QuoteMeta(variable.Name) + `"?\s*[=:]`)
	isTested := slices.ContainsFunc(f.resolver.TestsOf([]string{m.Dir}), func(test *syntax.File) bool { return sets.MatchString(test.Text) })
	isRun := f.isRoot(m.Dir) || len(f.unitsOf(m.Dir)) > 0
	if len(unsure) > 0 || isTested || isRun {
		return join(all, other)
	}
	return all
}

// convert returns the shape of a value after conversion to t, which is a part of the type of a variable.
func (f *flow) convert(s *shape, t cty.Type, variable *config.Node) *shape {
	if !s.holds() || t == cty.DynamicPseudoType {
		return s
	}
	at := variable.Span(variable.NameRange)
	if t.IsCollectionType() && t.HasDynamicTypes() && !s.isObject {
		f.unify(s.element(), at)
	}
	switch {
	case t.IsObjectType():
		return f.convertToObject(s, t, variable)
	case t.IsMapType() && s.isObject && len(s.parts()) == 0:
		return s
	case t.IsMapType() && !s.isObject:
		return mapping(nil, f.convert(s.element(), t.ElementType(), variable))
	case t.IsListType():
		return list(f.convert(s.element(), t.ElementType(), variable))
	case t.IsSetType() && !f.convert(s.element(), t.ElementType(), variable).holds():
		return other
	}
	// The order of a set depends on the names in its elements.
	f.escape(at, "converted")
	return other
}

// convertToObject drops the attributes that t lacks, so the object ends here, unless t needs the renamed one.
func (f *flow) convertToObject(s *shape, t cty.Type, variable *config.Node) *shape {
	at := variable.Span(variable.NameRange)
	if s.isObject && t.HasAttribute(f.old) {
		f.refuse(f.errorAt(at, "the type of %s needs the output by its old name, since it is given the whole module; pass { %s = … } in its place", variable.Address, f.old))
	}
	if s.isObject && t.HasAttribute(f.name) {
		f.refuse(f.alreadyUsed(at))
	}
	fields := map[string]*shape{}
	for _, name := range slices.Sorted(maps.Keys(t.AttributeTypes())) {
		fields[name] = f.convert(s.at(name), t.AttributeType(name), variable)
		if t.AttributeOptional(name) && variable.Var.Defaults != nil {
			fields[name] = join(fields[name], other)
		}
	}
	return mapping(fields, nil)
}
