package compute

import (
	"cmp"
	"context"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/addrs"
	"hcl-ls/analysis/config"
	"hcl-ls/analysis/eval"
	"hcl-ls/analysis/problem"
	"hcl-ls/analysis/sandbox"
	"hcl-ls/analysis/secret"
	"hcl-ls/analysis/validate"
	"hcl-ls/analysis/value"
	"hcl-ls/analysis/vfs"
	"hcl-ls/internal/bug"
)

// Tracer watches an evaluation.
type Tracer struct {
	// Visit is given the value of each subexpression, in the instance with that key.
	// A traversal is also given after each of its steps, with a shorter range.
	Visit func(key addrs.Key, x hclsyntax.Expression, r hcl.Range, v cty.Value)
	// Focus, unless it is empty, lies in the only argument or nested block that need be evaluated.
	Focus hcl.Range
}

// evaluation is one run over a declaration.
type evaluation struct {
	*eval.Evaluator
	decl     *config.Decl
	inputs   Inputs
	operands Operands
	// used holds the values of the declaration's Uses that have been needed so far.
	used   []cty.Value
	result Result
	tracer *Tracer
	// key is that of the instance being evaluated, if there is a tracer.
	key addrs.Key
}

// Evaluate evaluates a declaration. tracer may be nil. If ctx ends first, it panics with [eval.Cancelled].
func Evaluate(ctx context.Context, in Inputs, operands Operands, files *vfs.View, tracer *Tracer) (result Result) {
	v := &evaluation{
		decl: in.Decl, inputs: in, operands: operands, tracer: tracer,
		used:   make([]cty.Value, len(in.Decl.Uses)),
		result: Result{Base: in.Decl.Range, Bytes: EntryBytes},
	}
	v.Evaluator = &eval.Evaluator{
		Context: ctx, Text: operands.Source, Resolve: v.resolve, Remember: operands.Remember, Validating: in.Validating,
		Secrets: secret.InDeclaration(in.Decl, secret.Receiver{Schema: in.Provider.SchemaOf(in.Decl), Variable: in.Secrecy}),
		Dialect: in.Language.Dialect, DialectAssumed: in.Language.DialectAssumed, Newer: in.Language.Newer, Newest: in.Language.Newest,
		Providers: in.FunctionProviders, Identifies: in.Identifies, Edited: in.Edited,
	}
	recorder := vfs.NewRecorder(files)
	if in.Files != nil {
		v.Files = sandbox.Sandbox{Scope: *in.Files, Files: recorder}
	}
	if tracer != nil {
		v.Trace = func(x hclsyntax.Expression, r hcl.Range, traced cty.Value) { tracer.Visit(v.key, x, r, traced) }
	}
	defer func() {
		if failure := recover(); failure != nil {
			result = Crash(in.Decl, failure)
		}
	}()
	if !v.Guard(in.Decl.NameRange, v.run) {
		v.result = Unevaluated(in.Decl, value.Limit)
		v.result.OverLimit = true
		if in.Identifies {
			// Nothing is known of it but what it is made from.
			v.result.Hashed = HashedOf(value.Identified(v.result.Value, in.Decl.Hash.Mix(in.Uses)))
		}
	}
	v.result.Problems = slices.Clip(v.Problems)
	v.result.Reads = recorder.Reads()
	v.result.Crashed = slices.ContainsFunc(v.Problems, func(p problem.Problem) bool { return p.Code == problem.InternalError })
	return v.result
}

// Crash reports a panic in the work on a declaration, and returns the result that stands for it. It lets a cancellation go on.
func Crash(d *config.Decl, failure any) Result {
	if _, cancelled := failure.(eval.Cancelled); cancelled {
		panic(failure)
	}
	_ = bug.Recovered(failure, "evaluating "+d.Title())
	result := Unevaluated(d, value.Internal)
	result.Problems = []problem.Problem{problem.Internal(d.NameRange)}
	result.Crashed = true
	return result
}

// resolve returns the value of a reference, and how many of its steps that takes.
func (v *evaluation) resolve(x *hclsyntax.ScopeTraversalExpr) (cty.Value, int) {
	index := v.decl.RefIndex(x)
	if index < 0 {
		return value.Gap(value.Broken, x.Traversal.RootName()), len(x.Traversal)
	}
	ref := &v.decl.Refs[index]
	at, bad := slices.BinarySearchFunc(v.inputs.BadReferences, index, func(bad BadReference, index int) int { return bad.Index - index })
	if bad {
		if p := v.inputs.BadReferences[at].Problem; p != nil {
			v.Report(*p)
		}
		// A bare word may be a part of a secret: "ab${cd}".
		return value.Gap(value.Broken, cmp.Or(ref.Target, "a reference")), len(x.Traversal)
	}
	if ref.Use < 0 {
		return value.Gap(value.Broken, ref.Target), min(ref.Steps, len(x.Traversal))
	}
	if v.used[ref.Use] == cty.NilVal {
		v.used[ref.Use] = v.operands.Use(ref.Use)
	}
	v.AdmitReference(v.used[ref.Use])
	return v.used[ref.Use], ref.Steps
}

func (v *evaluation) run() {
	if v.Validating {
		validate.Shape(v.Evaluator, v.decl)
		v.checkRelease()
		for i := range v.Problems {
			v.Problems[i].WhileLoading = true
		}
	}
	switch v.decl.Kind {
	case config.Variable:
		v.variable()
	case config.Validation:
		v.validation()
	case config.Local:
		v.yield(v.expression(v.decl.Expr))
	case config.Output:
		v.output()
	case config.Resource:
		v.resource()
		v.providerKeys(v.result.Set.Expansion)
	case config.Call:
		v.call()
		v.providerKeys(v.result.Expansion)
	case config.Argument:
		v.argument()
	case config.Provider:
		v.provider()
	case config.Import:
		v.importBlock()
	case config.Check:
		v.check()
	}
}

// keep returns a value that the result is to hold, with its digest.
func (v *evaluation) keep(kept cty.Value) Hashed {
	hash, summary := value.Hash(kept)
	v.Admit(summary)
	v.result.Bytes += summary.Size * valueBytes
	return Hashed{kept, hash}
}

// yield sets what a reference to the declaration gives.
func (v *evaluation) yield(result cty.Value) { v.result.Hashed = v.keep(result) }

// expression evaluates x, which may be nil. If it fails, its users get depends, so that one mistake gives one report.
func (v *evaluation) expression(x hclsyntax.Expression) cty.Value {
	if x == nil {
		return value.Gap(value.Broken, v.decl.Title())
	}
	before := len(v.Problems)
	result := v.Value(x)
	if !v.Failed(before) {
		return result
	}
	if last := v.Problems[len(v.Problems)-1]; last.Code == problem.MissingFile {
		return v.standingFor(result, value.Gap(value.MissingFile, last.Name))
	}
	return v.standingFor(result, value.Gap(value.Broken, v.decl.Title()))
}

// eachInstance calls body with count or each bound, for each instance. A tracer also gets to see a block that has none.
func (v *evaluation) eachInstance(x *eval.Expansion, body func(eval.Instance)) {
	if len(x.Instances) == 0 && v.tracer != nil {
		x = eval.Absent(v.decl)
	}
	for _, instance := range x.Instances {
		before := len(v.Problems)
		if v.tracer != nil {
			v.key = addrs.KeyOf(instance.Key)
		}
		leave := v.Enter(x, instance)
		body(instance)
		leave()
		if !x.NonEmpty {
			v.Soften(before, "if there is an instance")
		}
		v.dropRepeats(before)
		for i := before; i < len(v.Problems) && x.Unseen == nil; i++ {
			v.Problems[i].Key = addrs.KeyOf(instance.Key)
		}
	}
}

// dropRepeats removes those of the problems from first on that an earlier instance had too.
func (v *evaluation) dropRepeats(first int) {
	earlier := v.Problems[:first]
	fresh := slices.DeleteFunc(v.Problems[first:], func(p problem.Problem) bool {
		return slices.ContainsFunc(earlier, func(other problem.Problem) bool { return other.Range == p.Range && other.Code == p.Code })
	})
	v.Problems = v.Problems[:first+len(fresh)]
}
