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
		shape := map[Repetition]value.Shape{Counted: value.Sequence, Keyed: value.Mapping}[x.Repetition]
		element := instance(0)
		if x.Repetition == Switched {
			element = value.Join(element, cty.NullVal(cty.DynamicPseudoType), x.Unseen.Origins)
			if x.Unseen.May != value.Whole {
				return value.OrUnknown(element, cty.DynamicPseudoType, x.Unseen.Origins)
			}
			return element
		}
		h := collectionOf(element, x.Unseen, shape)
		if x.NonEmpty && !value.MayOf(element).Has(value.Whole) {
			h.May &^= value.Whole
		}
		return h.New(cty.DynamicPseudoType)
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

// Expand evaluates a declaration's count or for_each.
func (e *Evaluator) Expand(d *config.Decl) *Expansion {
	var x *Expansion
	n := len(e.Problems)
	switch {
	case d.Count != nil:
		x = e.expandCount(d.Count)
	case d.ForEach != nil:
		x = e.expandForEach(d.ForEach, d.Kind == config.Import)
	case d.Enabled != nil:
		x = e.expandEnabled(d.Enabled)
	default:
		return &Expansion{Instances: []Instance{{}}, NonEmpty: true}
	}
	if x == nil || e.Failed(n) || e.Validating {
		return Undecided(d, e.Validating)
	}
	x.NonEmpty = x.NonEmpty || x.Unseen == nil && len(x.Instances) > 0
	return x
}

// Undecided returns the expansion of a block whose count or for_each has an
// error, or that is only being validated.
func Undecided(d *config.Decl, validating bool) *Expansion {
	return standingIn(d, value.Broken, validating)
}

// Absent returns an instance to show for a block that has none.
func Absent(d *config.Decl) *Expansion { return standingIn(d, value.NoInstance, false) }

func standingIn(d *config.Decl, reason value.Reason, validating bool) *Expansion {
	h := value.From(value.Origin{Reason: reason, Address: d.Title()})
	h.Label = ""
	unknown := h.New
	if validating {
		unknown = value.Blank
	}
	x := &Expansion{Instances: []Instance{{}}, Unseen: &h, NonEmpty: validating}
	switch {
	case d.Count != nil:
		x.Repetition, x.Instances[0].Key = Counted, unknown(cty.Number)
	case d.ForEach != nil:
		x.Repetition, x.Instances[0] = Keyed, Instance{unknown(cty.String), unknown(cty.DynamicPseudoType)}
	case d.Enabled != nil:
		x.Repetition = Switched
	default:
		x.Unseen, x.NonEmpty = nil, true
	}
	return x
}

// NeedKnown reports a value that planning needs, if the plan may lack it. It returns false if the plan fails.
func (e *Evaluator) NeedKnown(code problem.Code, x hclsyntax.Expression, subject string, v cty.Value, failing value.May) bool {
	s := value.Scan(v)
	if e.Validating || !s.May.Has(failing) {
		return true
	}
	p := problem.Problem{Code: code, Severity: problem.Error, Range: x.Range(), Value: v, Name: subject, Message: subject + " is known only after apply."}
	if s.May&^failing != 0 {
		gap, unsure := s.Origins.Find(value.Any)
		if _, late := s.Origins.Find(value.Unknown); !late || unsure && gap.Reason != value.MaybeDeferred {
			return true
		}
		p.Severity, p.When = problem.Warning, "depending on "+s.Cause()
		p.MayBeKnown = true
	} else if len(s.Origins) == 0 {
		// It comes from an expression that failed, which has its own report.
		return false
	}
	e.Report(p)
	return p.Severity != problem.Error
}

// hiddenBy returns the hole of an expansion whose keys the plan knows, if it plans at all.
func hiddenBy(v cty.Value) *value.Hole {
	s := value.Scan(v)
	h := &value.Hole{May: value.Whole}
	for _, origin := range s.Origins {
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
		e.fail(problem.InvalidArgument, x.Range(), "count can't use an ephemeral value, because the plan records the instances.")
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
	case !e.NeedKnown(problem.UnknownCount, x, "count", v, value.Unknown):
		return nil
	case !v.IsKnown():
		return hiddenCount(hiddenBy(v))
	}
	f := value.Bare(v).AsBigFloat()
	if !f.IsInt() || f.Sign() < 0 {
		e.fail(problem.InvalidArgument, x.Range(), "count is %s. It must be a whole number, and not negative.", value.Format(v, value.Brief))
		return nil
	}
	n, _ := f.Int64()
	if n > MaxInstances {
		expansion := hiddenCount(e.tooMany(x))
		expansion.NonEmpty = true
		return expansion
	}
	instances := make([]Instance, n)
	for i := range instances {
		instances[i].Key = cty.NumberIntVal(int64(i))
	}
	return &Expansion{Repetition: Counted, Instances: instances}
}

func hiddenCount(h *value.Hole) *Expansion {
	index := value.Hole{May: value.Whole, Origins: h.Origins, Label: "count.index"}.On(cty.UnknownVal(cty.Number).RefineNotNull())
	return &Expansion{Repetition: Counted, Unseen: h, Instances: []Instance{{Key: index}}}
}

func (e *Evaluator) tooMany(x hclsyntax.Expression) *value.Hole {
	e.Report(problem.Problem{Code: problem.Limit, Severity: problem.Warning, Range: x.Range(),
		Message: fmt.Sprintf("This is over the limit of %d instances, so only what all of them share is checked.", MaxInstances)})
	return &value.Hole{May: value.Whole, Origins: value.Origins{{Reason: value.Limit, Address: "the number of instances"}}}
}

func (e *Evaluator) expandEnabled(x hclsyntax.Expression) *Expansion {
	v, ok := e.operand(x, e.Value(x), cty.Bool)
	switch {
	case !ok || v.IsNull() || !e.NeedKnown(problem.UnknownCount, x, "enabled", v, value.Unknown):
		return nil
	case !v.IsKnown():
		return &Expansion{Repetition: Switched, Unseen: hiddenBy(v), Instances: []Instance{{}}}
	case value.Bare(v).True():
		return &Expansion{Repetition: Switched, Instances: []Instance{{}}}
	}
	return &Expansion{Repetition: Switched}
}

// expandForEach also serves import blocks, which take lists too.
func (e *Evaluator) expandForEach(x hclsyntax.Expression, importing bool) *Expansion {
	v := e.Value(x)
	e.scan(v)
	if isLooseList(v) && !importing {
		// It plans only if it was converted to a set.
		if set, err := Convert(v, cty.Set(cty.String)); err == nil {
			v = set
		}
	}
	if !e.validForEach(x, v, importing) {
		return nil
	}
	code, failing := problem.UnknownForEach, value.Unknown
	if importing {
		code = problem.UnknownArgument
	}
	if v.Type().IsSetType() {
		failing |= value.Part
	}
	if !e.NeedKnown(code, x, "for_each", v, failing) {
		return nil
	}
	if !v.IsKnown() {
		return hiddenKeys(v, hiddenBy(v))
	}
	if n := value.Bare(v).LengthInt(); n > MaxInstances {
		h := e.tooMany(x)
		return hiddenKeys(value.Hole{May: value.MayOf(v), Elem: value.Elem(v), Origins: h.Origins}.New(v.Type()), h)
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

func (e *Evaluator) validForEach(x hclsyntax.Expression, v cty.Value, importing bool) bool {
	t, n := v.Type(), len(e.Problems)
	switch {
	case v.HasMark(value.Sensitive):
		e.Report(problem.Problem{Code: problem.SensitiveForEach, Severity: problem.Error, Range: x.Range(), Value: v,
			Message: "for_each can't use a sensitive value, because instance keys are shown. If the keys are no secret, wrap them in nonsensitive()."})
	case v.HasMark(value.Ephemeral):
		e.fail(problem.InvalidArgument, x.Range(), "for_each can't use an ephemeral value, because the plan records the instances.")
	case v.IsNull():
		e.fail(problem.InvalidArgument, x.Range(), "for_each is null. It must be a map, or a set of strings.")
	case value.IsUnknown(v) && t == cty.DynamicPseudoType:
	case t.IsPrimitiveType() || value.ShapeOf(v) == value.Sequence && !importing && !v.HasMark(value.Loose):
		message := "for_each must be a map, or a set of strings, and this is a " + value.Noun(t) + "."
		if !t.IsPrimitiveType() {
			message = "for_each must be a map, or a set of strings, and this is a list. Wrap it in toset(), or make a map of it."
		}
		e.Report(problem.Problem{Code: problem.TypeMismatch, Severity: problem.Error, Range: x.Range(), Value: v, Message: message})
	case t.IsSetType() && v.IsWhollyKnown() && !importing && t.ElementType() != cty.String && value.Bare(v).LengthInt() > 0:
		e.fail(problem.TypeMismatch, x.Range(), "The set of for_each must hold strings, and this is a %s.", value.TypeOf(v))
	}
	return !e.Failed(n)
}

func hiddenKeys(v cty.Value, h *value.Hole) *Expansion {
	_, element := standIn(v, "each.key", "each.value")
	key := value.Hole{May: value.Whole, Origins: h.Origins, Label: "each.key"}.On(cty.UnknownVal(cty.String).RefineNotNull())
	if v.Type().IsSetType() {
		element = key
	}
	return &Expansion{Repetition: Keyed, Unseen: h, Instances: []Instance{{key, element}}, NonEmpty: !value.MayOf(v).Has(value.Whole)}
}
