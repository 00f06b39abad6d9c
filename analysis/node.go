package analysis

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/config"
	"hcl-ls/analysis/digest"
	"hcl-ls/analysis/eval"
	"hcl-ls/analysis/resource"
	"hcl-ls/analysis/value"
	"hcl-ls/internal/bug"
)

// result is what evaluating one declaration gives. It holds no position but
// those in its problems, which count from base.
type result struct {
	hashed
	problems []eval.Problem
	base     hcl.Range
	// inputProblems belong to whatever supplies a variable: an argument, or a variable file.
	inputProblems []eval.Problem

	set       *resource.Set   // of a resource
	expansion *eval.Expansion // of a module call
	each      []hashed        // of an argument, for each instance of its call
	config    *eval.Config    // of a provider
	addresses []string        // of an import
	bytes     int
	sightings atomic.Pointer[[]sighting]
}

type hashed struct {
	value cty.Value
	hash  digest.Hash
}

// entryBytes is roughly what the smallest result takes, and valueBytes what each byte of a value's size adds.
const (
	entryBytes = 400
	valueBytes = 6
)

func (r *result) admit(e *eval.Evaluator, v cty.Value) hashed {
	hash, s := value.Hash(v)
	e.Admit(s)
	r.bytes += s.Size * valueBytes
	return hashed{v, hash}
}

// busy marks a declaration that is being evaluated.
var busy = &result{}

// unjudged returns the result of a declaration that is not evaluated.
func unjudged(n *config.Node, reason value.Reason) *result {
	r := &result{base: n.Range}
	r.value = value.Gap(reason, n.Title())
	r.hash, _ = value.Hash(r.value)
	return r
}

func readsFiles(function string) bool {
	return strings.HasPrefix(function, "file") || strings.HasPrefix(function, "template")
}

// result evaluates a declaration, or finds it in the memo.
func (in *Instance) result(n *config.Node) *result {
	if r := in.results[n.Index]; r == busy {
		return unjudged(n, value.Broken)
	} else if r != nil {
		return r
	}
	if n.Broken || in.cycles.holds(n) {
		in.results[n.Index] = unjudged(n, value.Broken)
		return in.results[n.Index]
	}
	in.results[n.Index] = busy
	key, memo := in.keyOf(n), &in.session.snapshot.shared.memo
	r, ok := memo.get(key).(*result)
	if !ok {
		r = in.compute(n, nil, hcl.Range{})
		memo.put(key, r, entryBytes+r.bytes)
	}
	in.results[n.Index] = r
	return r
}

// keyOf hashes everything that a declaration's result depends on.
func (in *Instance) keyOf(n *config.Node) digest.Hash {
	key := in.env.Mix(n.Hash)
	for i := range n.Uses {
		key = key.Mix(in.use(n, i, false, false).hash)
	}
	if slices.ContainsFunc(n.Functions, readsFiles) {
		key = key.Text(in.Root.Dir).Text(in.key).Mix(in.session.snapshot.filesHash())
	}
	switch n.Kind {
	case config.Variable:
		return key.Mix(in.supply(n).hash)
	case config.Argument:
		return key.Mix(in.result(n.Parent).hash).Int(int(in.receiver(n).Level()))
	case config.Output:
		return key.Bool(in.Parent == nil)
	case config.Resource:
		return key.Mix(in.resourceKey(n))
	case config.Provider:
		return key.Mix(in.Root.schemaHash).Mix(in.Module.RequirementsHash())
	}
	return key
}

// use returns the hash of what one of a declaration's uses gives, and if asked
// its value. With entire set, that is not narrowed to one attribute.
func (in *Instance) use(n *config.Node, i int, build, entire bool) hashed {
	use, target := n.Uses[i], n.Deps[i]
	if target == nil {
		v := in.builtin(use.Target)
		hash, _ := value.Hash(v)
		return hashed{v, hash}
	}
	if use = use.Narrowed(target.Decl); entire {
		use = config.Use{Target: use.Target}
	}
	return in.project(target, use, build)
}

func (in *Instance) project(target *config.Node, use config.Use, build bool) hashed {
	if target.Kind == config.Call {
		return in.callValue(target, use, build)
	}
	r := in.result(target)
	if r.set == nil {
		return r.hashed
	}
	v, hash := r.set.Project(use)
	return hashed{v, hash}
}

// builtin returns the value of an address that no declaration has.
func (in *Instance) builtin(address string) cty.Value {
	switch {
	case !slices.Contains(config.BuiltinValues, address):
		return value.Gap(value.Broken, address)
	case in.start == validating:
		return value.Blank(cty.String)
	case address == "path.module":
		return cty.StringVal(in.path())
	case address == "path.root":
		return cty.StringVal(".")
	case address == "path.cwd":
		return cty.StringVal(filepath.ToSlash(in.Root.Dir))
	}
	unknown := cty.UnknownVal(cty.String).RefineNotNull()
	if strings.HasSuffix(address, ".applying") {
		unknown = cty.UnknownVal(cty.Bool).RefineNotNull().Mark(value.Ephemeral)
	}
	return value.From(value.Origin{Reason: value.Environment, Address: address}).On(unknown)
}

// tracer receives the values of subexpressions. Key is the suffix of the instance being evaluated.
type tracer struct {
	key   string
	visit func(key string, expr hclsyntax.Expression, r hcl.Range, v cty.Value)
	// entire makes references give whole objects.
	entire bool
}

// evaluation is one run over a declaration.
type evaluation struct {
	*eval.Evaluator
	in     *Instance
	n      *config.Node
	r      *result
	tracer *tracer
	// focus, unless it is empty, lies in the only argument or nested block that need be evaluated.
	focus hcl.Range
}

// compute evaluates a declaration whose uses have been.
func (in *Instance) compute(n *config.Node, t *tracer, focus hcl.Range) (r *result) {
	e := &eval.Evaluator{
		Context: in.session.ctx, Files: sandbox{in}, Text: n.Text, Secrets: in.secrets(n),
		Dialect: in.Root.Dialect, DialectAssumed: in.Root.dialectAssumed, Newer: in.newer, Validating: in.start == validating,
	}
	used := make([]cty.Value, len(n.Uses))
	e.Resolve = func(x *hclsyntax.ScopeTraversalExpr) (cty.Value, int) {
		ref := n.RefOf(x)
		if ref == nil {
			return value.Gap(value.Broken, x.Traversal.RootName()), len(x.Traversal)
		}
		if ref.Use < 0 || n.Deps[ref.Use] == nil || isResource(n.Deps[ref.Use]) {
			// Validation reports these, except in a dynamic block.
			if p := in.checkReference(n, *ref); p.Severity == eval.Error {
				if ref.Dynamic {
					e.Report(p)
				}
				// A bare word may be a part of a secret: "ab${cd}".
				return value.Gap(value.Broken, cmp.Or(ref.Target, "a reference")), len(x.Traversal)
			}
		}
		if ref.Use < 0 {
			return in.builtin(ref.Target), min(ref.Steps, len(x.Traversal))
		}
		if used[ref.Use] == cty.NilVal {
			used[ref.Use] = in.use(n, ref.Use, true, t != nil && t.entire).value
		}
		return used[ref.Use], ref.Steps
	}
	if t != nil {
		e.Trace = func(expr hclsyntax.Expression, r hcl.Range, v cty.Value) { t.visit(t.key, expr, r, v) }
	}
	defer func() {
		if failure := recover(); failure != nil {
			if _, cancelled := failure.(eval.Cancelled); cancelled {
				panic(failure)
			}
			_ = bug.Recovered(failure, "evaluating "+n.Title()+" in "+n.File.Path)
			r = unjudged(n, value.Internal)
			r.problems = []eval.Problem{eval.Internal(n.NameRange)}
		}
	}()
	v := &evaluation{e, in, n, &result{base: n.Range}, t, focus}
	if !e.Guard(n.NameRange, v.run) {
		v.r = unjudged(n, value.Limit)
	}
	v.r.problems = slices.Clip(e.Problems)
	return v.r
}

func (v *evaluation) run() {
	if v.Validating {
		checkShape(v.Evaluator, v.n)
	}
	switch v.n.Kind {
	case config.Variable:
		v.variable()
	case config.Validation:
		v.validation()
	case config.Local:
		v.yield(v.expression(v.n.Expr))
	case config.Output:
		v.output()
	case config.Resource:
		v.resource()
	case config.Call:
		v.call()
	case config.Argument:
		v.argument()
	case config.Provider:
		v.provider()
	case config.Import:
		v.importBlock()
	case config.Check:
		v.conditions("assert")
		v.Soften(0, "")
	}
}

func (v *evaluation) yield(result cty.Value) { v.r.hashed = v.r.admit(v.Evaluator, result) }

// expression evaluates an expression. If it fails, its users get depends, so that one mistake gives one report.
func (v *evaluation) expression(x hclsyntax.Expression) cty.Value {
	if x == nil {
		return value.Gap(value.Broken, v.n.Title())
	}
	n := len(v.Problems)
	result := v.Value(x)
	if !v.Failed(n) {
		return result
	}
	if last := v.Problems[len(v.Problems)-1]; last.Code == eval.MissingFile {
		return value.Gap(value.MissingFile, last.Name)
	}
	return value.Gap(value.Broken, v.n.Title())
}

// instances evaluates the body for each instance. A trace also gets to see a block that has none.
func (v *evaluation) instances(x *eval.Expansion, body func(i int, instance eval.Instance)) {
	if len(x.Instances) == 0 && v.tracer != nil {
		x = eval.Absent(v.n.Decl)
	}
	for i, instance := range x.Instances {
		n := len(v.Problems)
		if v.tracer != nil {
			v.tracer.key = instance.Suffix()
		}
		leave := v.Enter(x, instance)
		body(i, instance)
		leave()
		if !x.Filled {
			v.Soften(n, "if there is an instance")
		}
		v.Problems = v.Problems[:n+len(slices.DeleteFunc(v.Problems[n:], func(p eval.Problem) bool {
			return slices.ContainsFunc(v.Problems[:n], func(earlier eval.Problem) bool { return earlier.Range == p.Range && earlier.Code == p.Code })
		}))]
		for j := n; j < len(v.Problems) && x.Hidden == nil; j++ {
			v.Problems[j].Key = instance.Suffix()
		}
	}
}
