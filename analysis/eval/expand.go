package eval

import (
	"fmt"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/config"
	"hcl-ls/analysis/dialect"
	"hcl-ls/analysis/problem"
	"hcl-ls/analysis/value"
)

// MaxInstances is the most instances of one block that are evaluated one by one.
const MaxInstances = 50_000

// Repetition is how a block decides its instances.
type Repetition uint8

// The repetitions.
const (
	Single Repetition = iota
	Counted
	Keyed
	Switched // OpenTofu's enabled: one instance, or null
)

// Expansion is the instances of a resource or a module call.
type Expansion struct {
	Repetition Repetition
	Instances  []Instance
	// Unseen is set if the editor can't see the keys. Then one instance stands
	// for any. Its May is Whole if the plan knows the keys or fails.
	Unseen *value.Hole
	// NonEmpty says that there is certainly an instance.
	NonEmpty bool
}

// Instance is one instance's count.index, or its each.key and each.value.
type Instance struct{ Key, Value cty.Value }

// Enter binds count or each for one instance, until the returned function is called.
func (e *Evaluator) Enter(x *Expansion, i Instance) (leave func()) {
	e.steps -= instanceSteps
	switch x.Repetition {
	case Counted:
		return e.Bind("count", cty.ObjectVal(map[string]cty.Value{"index": i.Key}))
	case Keyed:
		return e.Bind("each", cty.ObjectVal(map[string]cty.Value{"key": i.Key, "value": i.Value}))
	}
	return func() {}
}

// Collect returns what a reference to the block gives, from the value of each instance.
func (x *Expansion) Collect(instance func(i int) cty.Value) cty.Value {
	if x.Unseen != nil {
		element := instance(0)
		all := x.collectUnseen(element)
		if x.Unseen.Term == nil {
			return all
		}
		return value.Identified(all, x.Unseen.Term.Hash.Mix(value.TermOf(element)))
	}
	switch x.Repetition {
	case Counted:
		items := make([]cty.Value, len(x.Instances))
		for i := range items {
			items[i] = instance(i)
		}
		return cty.TupleVal(items)
	case Keyed:
		fields := make(map[string]cty.Value, len(x.Instances))
		for i, each := range x.Instances {
			fields[each.Key.AsString()] = instance(i)
		}
		return cty.ObjectVal(fields)
	}
	if len(x.Instances) == 0 {
		return cty.NullVal(cty.DynamicPseudoType)
	}
	return instance(0)
}

// collectUnseen is [Expansion.Collect] where element stands for any instance.
func (x *Expansion) collectUnseen(element cty.Value) cty.Value {
	if x.Repetition == Switched {
		element = value.Join(element, cty.NullVal(cty.DynamicPseudoType), x.Unseen.Origins)
		if x.Unseen.May != value.Whole {
			return value.OrUnknown(element, cty.DynamicPseudoType, x.Unseen.Origins)
		}
		return element
	}
	shape := value.Sequence
	if x.Repetition == Keyed {
		shape = value.Mapping
	}
	h := collectionOf(element, x.Unseen, shape)
	// What decides the keys comes before any attribute, which the reader may not use.
	h.Origins = x.Unseen.Origins.With(h.Origins)
	if x.NonEmpty && !value.MayOf(element).Has(value.Whole) {
		h.May &^= value.Whole
	}
	return h.New(cty.DynamicPseudoType)
}

// Expand evaluates a declaration's count, for_each or enabled.
func (e *Evaluator) Expand(d *config.Decl) *Expansion {
	before := len(e.Problems)
	// It stays nil if the plan fails here.
	var x *Expansion
	switch {
	case d.Count != nil:
		x = e.expandCount(d.Count)
	case d.ForEach != nil:
		x = e.expandForEach(d)
	case d.Enabled != nil:
		x = e.expandEnabled(d.Enabled)
	default:
		return &Expansion{Instances: []Instance{{}}, NonEmpty: true}
	}
	if x == nil || e.Failed(before) || e.Validating {
		return Undecided(d, e.Validating)
	}
	if x.Unseen == nil && len(x.Instances) > 0 {
		x.NonEmpty = true
	}
	return x
}

// Undecided returns the expansion of a block whose count or for_each has an
// error, or that is only being validated.
func Undecided(d *config.Decl, validating bool) *Expansion {
	h := holeOfInstances(d, value.Broken)
	if !validating {
		return standingIn(d, h, h.New)
	}
	// Terraform validates each block once, whatever its count.
	x := standingIn(d, h, value.Blank)
	x.NonEmpty = true
	return x
}

// Absent returns an instance to show for a block that has none.
func Absent(d *config.Decl) *Expansion {
	h := holeOfInstances(d, value.NoInstance)
	return standingIn(d, h, h.New)
}

func holeOfInstances(d *config.Decl, reason value.Reason) *value.Hole {
	h := value.From(value.Origin{Reason: reason, Address: d.Title()})
	h.Label = ""
	return &h
}

// standingIn returns an expansion with one instance that stands for any. unknown makes its key and its value.
func standingIn(d *config.Decl, unseen *value.Hole, unknown func(cty.Type) cty.Value) *Expansion {
	switch {
	case d.Count != nil:
		return &Expansion{Repetition: Counted, Unseen: unseen, Instances: []Instance{{Key: unknown(cty.Number)}}}
	case d.ForEach != nil:
		return &Expansion{Repetition: Keyed, Unseen: unseen, Instances: []Instance{{unknown(cty.String), unknown(cty.DynamicPseudoType)}}}
	case d.Enabled != nil:
		return &Expansion{Repetition: Switched, Unseen: unseen, Instances: []Instance{{}}}
	}
	return &Expansion{Instances: []Instance{{}}, NonEmpty: true}
}

// NeedKnown reports v, the value of x, if planning needs it and may lack it. subject names it in the
// message, and failing is what the plan must not hold for it. It returns false if the plan fails.
func (e *Evaluator) NeedKnown(code problem.Code, x hclsyntax.Expression, subject string, v cty.Value, failing value.May) bool {
	s := value.Scan(v)
	if e.Validating || !s.May.Has(failing) {
		return true
	}
	p := problem.Problem{Code: code, Severity: problem.Error, Range: x.Range(), Value: v, Name: subject, Message: subject + " is known only after apply."}
	if mayPass := s.May&^failing != 0; !mayPass {
		// With no origin it comes from an expression that failed, which has its own report.
		if len(s.Origins) > 0 {
			e.Report(p)
		}
		return false
	}
	// The doubt is worth a warning if it lies in the configuration, and not in what the editor lacks, such as a schema:
	//
	//	count = var.create ? length(aws_vpc.new.id) : 0
	_, needsApply := s.Origins.Find(value.Unknown)
	gap, hasGap := s.Origins.Find(value.Any)
	if needsApply && (!hasGap || gap.Reason == value.MaybeDeferred) {
		p.Severity = problem.Warning
		p.When = "depending on " + s.Cause()
		p.MayBeKnown = true
		e.Report(p)
	}
	return true
}

// unseenKeys returns the hole of an expansion whose keys come from v. The plan knows them, if it plans at all.
func (e *Evaluator) unseenKeys(v cty.Value) *value.Hole {
	s := value.Scan(v)
	h := &value.Hole{May: value.Whole, Term: e.termFor(v)}
	for _, origin := range s.Origins.OfKeys(s.May) {
		if origin.Reason.May() != value.Unknown {
			h.Origins = append(h.Origins, origin)
		}
	}
	return h
}

func (e *Evaluator) expandCount(x hclsyntax.Expression) *Expansion {
	given := e.Value(x)
	e.scan(given)
	if given.HasMark(value.Ephemeral) && e.Dialect == dialect.Terraform {
		const message = "count can't use an ephemeral value, because the plan records the instances."
		e.ReportOnlyIn(dialect.Terraform, problem.Problem{Code: problem.InvalidArgument, Severity: problem.Error, Range: x.Range(), Message: message})
		return nil
	}
	v, err := Convert(given, cty.Number)
	switch {
	case err != nil:
		e.Mismatch(x.Range(), given, cty.Number, "count", err)
		return nil
	case v.IsNull():
		e.fail(problem.InvalidArgument, x.Range(), "count is null. It must be a whole number.")
		return nil
	}
	if !e.NeedKnown(problem.UnknownCount, x, "count", v, value.Unknown) {
		return nil
	}
	if !v.IsKnown() {
		return e.unseenCount(v, e.unseenKeys(v))
	}
	f := value.Bare(v).AsBigFloat()
	if !f.IsInt() || f.Sign() < 0 {
		e.fail(problem.InvalidArgument, x.Range(), "count is %s. It must be a whole number, and not negative.", value.Format(v, value.Brief))
		return nil
	}
	n, _ := f.Int64()
	if n > MaxInstances {
		expansion := e.unseenCount(v, e.tooMany(x, v))
		expansion.NonEmpty = true
		return expansion
	}
	instances := make([]Instance, n)
	for i := range instances {
		instances[i].Key = cty.NumberIntVal(int64(i))
	}
	return &Expansion{Repetition: Counted, Instances: instances}
}

func (e *Evaluator) unseenCount(count cty.Value, h *value.Hole) *Expansion {
	index := value.Hole{May: value.Whole, Origins: h.Origins, Label: "count.index"}.On(unknownNotNull(cty.Number))
	return &Expansion{Repetition: Counted, Unseen: h, Instances: []Instance{{Key: e.standingFor("key", count, index)}}}
}

// tooMany reports that v, the value of x, gives over [MaxInstances], and returns the hole that stands for their keys.
func (e *Evaluator) tooMany(x hclsyntax.Expression, v cty.Value) *value.Hole {
	e.Report(problem.Problem{Code: problem.Limit, Severity: problem.Warning, Range: x.Range(),
		Message: fmt.Sprintf("This is over the limit of %d instances, so only what all of them share is checked.", MaxInstances)})
	return &value.Hole{May: value.Whole, Origins: value.Origins{{Reason: value.Limit, Address: "the number of instances"}}, Term: e.termFor(v)}
}

func (e *Evaluator) expandEnabled(x hclsyntax.Expression) *Expansion {
	v, ok := e.operand(x, e.Value(x), cty.Bool)
	if !ok || v.IsNull() {
		return nil
	}
	if v.HasMark(value.Ephemeral) {
		e.fail(problem.InvalidArgument, x.Range(), "enabled can't use an ephemeral value, because the plan records the instances.")
		return nil
	}
	if !e.NeedKnown(problem.UnknownCount, x, "enabled", v, value.Unknown) {
		return nil
	}
	switch {
	case !v.IsKnown():
		return &Expansion{Repetition: Switched, Unseen: e.unseenKeys(v), Instances: []Instance{{}}}
	case value.Bare(v).True():
		return &Expansion{Repetition: Switched, Instances: []Instance{{}}}
	}
	return &Expansion{Repetition: Switched}
}

// takesLists reports whether a declaration's for_each may be a list, or a set of anything.
func takesLists(d *config.Decl) bool { return d.Kind == config.Import }

func (e *Evaluator) expandForEach(d *config.Decl) *Expansion {
	x := d.ForEach
	v := e.Value(x)
	e.scan(v)
	if isLooseList(v) && !takesLists(d) {
		// It plans only if it was converted to a set.
		if set, err := Convert(v, cty.Set(cty.String)); err == nil {
			v = set
		}
	}
	before := len(e.Problems)
	e.checkForEach(d, v)
	if e.Failed(before) {
		return nil
	}
	code := problem.UnknownForEach
	if d.Kind == config.Import {
		code = problem.UnknownArgument
	}
	failing := value.Unknown
	if v.Type().IsSetType() {
		// The elements of a set are the keys, so none may be unknown: toset([aws_vpc.new.id]).
		failing |= value.Part
	}
	if !e.NeedKnown(code, x, "for_each", v, failing) {
		return nil
	}
	if !v.IsKnown() {
		return e.unseenForEach(v, e.unseenKeys(v))
	}
	if n := value.Bare(v).LengthInt(); n > MaxInstances {
		h := e.tooMany(x, v)
		unseen := value.Hole{May: value.MayOf(v), Elem: value.Elem(v), Origins: h.Origins}.New(v.Type())
		return e.unseenForEach(e.standingFor("all", v, unseen), h)
	}
	expansion := &Expansion{Repetition: Keyed}
	for key, element := range value.Elements(v) {
		if !key.IsKnown() {
			return nil
		}
		if key.IsNull() {
			e.fail(problem.InvalidArgument, x.Range(), "The set of for_each holds null.")
			return nil
		}
		expansion.Instances = append(expansion.Instances, Instance{value.Bare(key), element})
	}
	return expansion
}

// checkForEach reports a value that the for_each of d can't take.
func (e *Evaluator) checkForEach(d *config.Decl, v cty.Value) {
	r := d.ForEach.Range()
	t := v.Type()
	mismatch := func(what string) {
		message := "for_each must be a map, or a set of strings, and this is a " + what
		e.Report(problem.Problem{Code: problem.TypeMismatch, Severity: problem.Error, Range: r, Value: v, Message: message})
	}
	switch {
	case v.HasMark(value.Sensitive):
		e.Report(problem.Problem{
			Code: problem.SensitiveForEach, Severity: problem.Error, Range: r, Value: v,
			Message: "for_each can't use a sensitive value, because instance keys are shown. If the keys are no secret, wrap them in nonsensitive().",
		})
	case v.HasMark(value.Ephemeral):
		e.fail(problem.InvalidArgument, r, "for_each can't use an ephemeral value, because the plan records the instances.")
	case v.IsNull():
		e.fail(problem.InvalidArgument, r, "for_each is null. It must be a map, or a set of strings.")
	case t.IsPrimitiveType():
		mismatch(value.Noun(t) + ".")
	case takesLists(d), value.IsUnknown(v) && isUntyped(v):
		// Any collection will do, or the plan can't tell which it is.
	case value.ShapeOf(v) == value.Sequence && !v.HasMark(value.Loose):
		mismatch("list. Wrap it in toset(), or make a map of it.")
	case t.IsSetType() && t.ElementType() != cty.String:
		// toset([]) has no element type, and passes.
		if v.IsWhollyKnown() && !isEmptyCollection(v) {
			e.fail(problem.TypeMismatch, r, "The set of for_each must hold strings, and this is a %s.", value.TypeOf(v))
		}
	}
}

func (e *Evaluator) unseenForEach(v cty.Value, h *value.Hole) *Expansion {
	_, element := e.standIn(v, "each.key", "each.value")
	key := e.standingFor("key", v, value.Hole{May: value.Whole, Origins: h.Origins, Label: "each.key"}.On(unknownNotNull(cty.String)))
	if v.Type().IsSetType() {
		element = key
	}
	// A collection that holds an unknown is not empty.
	nonEmpty := !value.MayOf(v).Has(value.Whole)
	return &Expansion{Repetition: Keyed, Unseen: h, Instances: []Instance{{key, element}}, NonEmpty: nonEmpty}
}
