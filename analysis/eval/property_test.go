package eval

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/tryfunc"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
	"github.com/zclconf/go-cty/cty/function"

	"hcl-ls/analysis/dialect"
	"hcl-ls/analysis/funcs"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/value"
)

var (
	seed  = flag.Uint64("seed", 1, "the seed of the random expressions")
	draws = flag.Int("draws", 3000, "the number of random expressions")
)

// forms are by result type: string, number, bool, list, map. <s> and its like stand for a subexpression.
var forms = map[string]string{
	"s": `"p-${<s>}" ¦ "${<s>}-q" ¦ "${<s>}${<n>}" ¦ "%{if <b>}y%{else}${<s>}%{endif}" ¦ upper(<s>) ¦ "%{for v in <l>}${v};%{endfor}"
		¦ format("p-%s", <s>) ¦ format("%s/%d", <s>, <n>) ¦ md5(<s>) ¦ join(",", <l>) ¦ jsonencode(<m>) ¦ yamlencode(<m>)
		¦ lookup(<m>, "a", <s>) ¦ lookup(<m>, <s>, "d") ¦ element(<l>, <n>) ¦ (<l>)[0] ¦ (<l>)[<n>] ¦ (<m>)["a"] ¦ (<m>)[<s>] ¦ (<m>).b
		¦ tostring(<n>) ¦ try((<l>)[1], <s>) ¦ try((<m>).a, <s>) ¦ coalesce(<s>, <s>, "d") ¦ replace(<s>, "-", <s>) ¦ one([<s>]) ¦ one(<l>)
		¦ { k = <s>, other = <l> }.k ¦ ([{ k = <s> }, { k = <s> }][*].k)[1] ¦ (<b> ? <s> : null) ¦ sensitive(<s>) ¦ nonsensitive(<s>)
		¦ try((<b> ? { k = <s> } : null).k, <s>) ¦ merge(<m>, { k = <s> }).k ¦ (<b> ? { k = <s>, j = <s> } : { k = <s> }).k`,
	"n": `length(<l>) ¦ length(<m>) ¦ length(<s>) ¦ (<n> + <n>) ¦ (<n> * <n>) ¦ max(<n>, <n>) ¦ length(toset(<l>)) ¦ (<n> % 2) ¦ -<n>
		¦ sum([<n>, <n>]) ¦ index(<l>, <s>) ¦ max(0, [for v in <l> : length(v)]...)`,
	"b": `(<s> == <s>) ¦ (<s> != "") ¦ (<s> != null) ¦ (<l> != null) ¦ (<n> > 0) ¦ (<n> <= <n>) ¦ (<n> == <n>) ¦ (<b> && <b>) ¦ (<b> || <b>) ¦ !<b>
		¦ contains(<l>, <s>) ¦ contains(keys(<m>), "a") ¦ can((<m>).a) ¦ can((<l>)[0]) ¦ startswith(<s>, "p") ¦ (<l> == <l>) ¦ (<b> != null)
		¦ alltrue([<b>, <b>]) ¦ anytrue([for v in <l> : v == "a"])`,
	"l": `[<s>] ¦ [<s>, <s>] ¦ concat(<l>, <l>) ¦ compact(<l>) ¦ distinct(<l>) ¦ sort(<l>) ¦ keys(<m>) ¦ values(<m>) ¦ split("-", <s>)
		¦ flatten([<l>, <l>]) ¦ flatten([<s>, <l>]) ¦ reverse(<l>) ¦ tolist(<l>) ¦ tolist(toset(<l>)) ¦ coalescelist(<l>, <l>, ["d"]) ¦ slice(<l>, 0, 1)
		¦ slice(<l>, 0, <n>) ¦ formatlist("f-%s", <l>) ¦ [for v in <l> : "${v}-${<s>}"] ¦ [for v in <l> : v if <b>] ¦ [for v in <l> : v if v != ""]
		¦ [for k, v in <m> : k] ¦ [for i in range(<n>) : <s>] ¦ [for v in <l> : { k = v }][*].k ¦ tolist(setunion(<l>, <l>)) ¦ try(<l>, [])
		¦ flatten([for v in <l> : [v, <s>]]) ¦ flatten([for v in <l> : <l>]) ¦ [for v in toset(<l>) : v] ¦ (<s>)[*] ¦ concat(<l>, [for v in <l> : [v]]...)`,
	"m": `{ a = <s> } ¦ { a = <s>, c = <s> } ¦ { (<s>) = <s> } ¦ { a = <s>, (<s>) = <s> } ¦ { (<s>) = <s>, a = <s> } ¦ merge(<m>, <m>) ¦ tomap(<m>) ¦ zipmap(["a", "b"], [<s>, <s>])
		¦ { for k, v in <m> : k => <s> } ¦ try(<m>, {}) ¦ { for k, v in <m> : k => v if <b> } ¦ { for k, v in <m> : k => v if v != null }
		¦ { for i, v in <l> : "k${i}" => v } ¦ { for v in distinct(<l>) : v => <s> } ¦ merge([for v in <l> : { a = v }]...) ¦ jsondecode(jsonencode(<m>))
		¦ { for k, vs in { for v in <l> : "g" => v... } : k => vs[0] }`,
}

var (
	literals = map[string][]string{
		"s": {`"a"`, `""`, `"b-c"`}, "n": {"0", "1", "2"}, "b": {"true", "false"},
		"l": {`["a", "b"]`, `tolist(["b", "", "b"])`, "[]"}, "m": {`{ a = "x" }`, `tomap({ b = "z" })`, "{}"},
	}
	types = map[string]cty.Type{"s": cty.String, "n": cty.Number, "b": cty.Bool, "l": cty.List(cty.String), "m": cty.Map(cty.String)}
	// samples are what the plan may be given for a variable that the editor lacks.
	samples = map[string][]string{
		"s": {`""`, `"a"`, `"b-c"`, `"p"`}, "n": {"0", "1", "2", "3"}, "b": {"true", "false"},
		"l": {"[]", `["a"]`, `["b", "a", ""]`, `["a", "a"]`}, "m": {"{}", `{ a = "a" }`, `{ b = "", z = "q" }`},
	}
	slot = regexp.MustCompile(`<[snblm]>`)
)

func pick[T any](random *rand.Rand, from []T) T { return from[random.IntN(len(from))] }

// draw makes an expression. Its inputs are late.X, known after apply, and typed.X, untyped.X and secret.X, known at plan.
func draw(random *rand.Rand, kind string, depth int) string {
	if depth == 0 || random.IntN(10) == 0 {
		if root := pick(random, []string{"late", "late", "late", "typed", "typed", "typed", "untyped", "secret", "", "", ""}); root != "" {
			return root + "." + kind
		}
		return pick(random, literals[kind])
	}
	form := strings.TrimSpace(pick(random, strings.Split(forms[kind], "¦")))
	if random.IntN(7) == 0 {
		form = "(<b> ? <" + kind + "> : <" + kind + ">)"
	}
	return slot.ReplaceAllStringFunc(form, func(match string) string { return draw(random, match[1:2], depth-1) })
}

func parse(t *testing.T, text string) hclsyntax.Expression {
	expr, fault := syntax.ParseExpression(text, "test")
	if fault != nil {
		t.Fatalf("%s: %s", text, fault.Message)
	}
	return expr
}

// library gives hcl's own evaluator the built-in functions.
func library() map[string]function.Function {
	table := map[string]function.Function{"try": tryfunc.TryFunc, "can": tryfunc.CanFunc}
	open := func(p function.Parameter) function.Parameter {
		return function.Parameter{Type: p.Type, AllowUnknown: true, AllowNull: true, AllowDynamicType: true, AllowMarked: true}
	}
	for _, f := range funcs.All(dialect.Terraform) {
		spec := &function.Spec{Type: function.StaticReturnType(cty.DynamicPseudoType), Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) { return f.Call(nil, args) }}
		for _, p := range f.Params() {
			spec.Params = append(spec.Params, open(p))
		}
		if p := f.VarParam(); p != nil {
			spec.VarParam = new(open(*p))
		}
		if f.Form == funcs.FormPlain {
			table[f.Name] = function.New(spec)
		}
	}
	return table
}

// inputs returns the variables of a scope, from a function of root and kind.
func inputs(of func(root, kind string) cty.Value) map[string]cty.Value {
	scope := map[string]cty.Value{}
	for _, root := range []string{"late", "typed", "untyped", "secret"} {
		fields := map[string]cty.Value{}
		for _, kind := range []string{"s", "n", "b", "l", "m"} {
			fields[kind] = of(root, kind)
			if root == "secret" {
				fields[kind] = fields[kind].Mark(value.Sensitive)
			}
		}
		scope[root] = cty.ObjectVal(fields)
	}
	return scope
}

func predict(expr hclsyntax.Expression, scope map[string]cty.Value) (cty.Value, *Evaluator) {
	e := &Evaluator{}
	for name, v := range scope {
		e.Bind(name, v)
	}
	return e.Value(expr), e
}

var editorsView = inputs(func(root, kind string) cty.Value {
	if root == "late" {
		return value.From(value.Origin{Reason: value.Computed, Address: "late." + kind}).New(types[kind])
	}
	unknown := cty.UnknownVal(types[kind]).RefineNotNull()
	if root == "untyped" {
		unknown = cty.DynamicVal
	}
	return value.From(value.Origin{Reason: value.Input, Address: root + "." + kind}).On(unknown)
})

// plansView returns what some plan is given.
func plansView(t *testing.T, random *rand.Rand) map[string]cty.Value {
	return inputs(func(root, kind string) cty.Value {
		if root == "late" {
			return cty.UnknownVal(types[kind])
		}
		v, _ := parse(t, pick(random, samples[kind])).Value(nil)
		if root != "untyped" {
			v, _ = convert.Convert(v, types[kind])
		}
		return v
	})
}

// contradiction says how a plan's value disagrees with a prediction, or is empty.
func contradiction(said, planned cty.Value) string {
	planned, _ = planned.UnmarkDeep()
	holds := value.Part
	if !planned.IsKnown() {
		holds = value.Unknown
	} else if planned.IsWhollyKnown() {
		holds = value.Whole
	}
	switch {
	case !value.MayOf(said).Has(holds):
		return fmt.Sprintf("%s, but the plan has %#v", value.StateOf(said), planned)
	case !said.IsKnown() || said.Type().IsSetType() && !said.IsWhollyKnown():
		return ""
	case !value.IsContainer(said) || !value.IsContainer(planned):
		a := value.Format(value.Bare(said), value.Full)
		b := value.Format(planned, value.Full)
		if a != b && a+b != "0-0" && a+b != "-00" {
			return a + ", but the plan has " + b
		}
		return ""
	case value.Bare(said).LengthInt() != planned.LengthInt():
		return fmt.Sprintf("%d elements, but the plan has %#v", value.Bare(said).LengthInt(), planned)
	}
	theirs := planned.ElementIterator()
	for _, ours := range value.Elements(said) {
		theirs.Next()
		_, element := theirs.Element()
		if fault := contradiction(ours, element); fault != "" {
			return fault
		}
	}
	return ""
}

// TestPredictionsHold compares each prediction with hcl's own evaluator, on many values of what the editor lacks.
func TestPredictionsHold(t *testing.T) {
	random := rand.New(rand.NewPCG(*seed, 0))
	functions := library()
	var plans []*hcl.EvalContext
	for range 16 {
		plans = append(plans, &hcl.EvalContext{Variables: plansView(t, random), Functions: functions})
	}
	for range *draws {
		text := draw(random, pick(random, []string{"s", "n", "b", "l", "m"}), 1+random.IntN(3))
		expr := parse(t, text)
		said, e := predict(expr, editorsView)
		for _, plan := range plans {
			planned, diags := expr.Value(plan)
			fault := ""
			switch {
			case diags.HasErrors():
			case e.Failed(0):
				fault = fmt.Sprintf("a certain error (%s), but the plan has %#v", e.Problems[0].Message, planned)
			case planned.ContainsMarked() && planned.IsWhollyKnown() && isShown(said):
				fault = "a value, but the plan hides it"
			default:
				fault = contradiction(said, planned)
			}
			if fault != "" {
				t.Errorf("%s\n\tsaid %s", text, fault)
				break
			}
		}
	}
}

var previewForms = strings.Split(`"a ${<s>} b" ¦ "${<s>}${<s>}" ¦ "%{for v in [<s>, <s>]}- ${v}\n%{endfor}" ¦ "%{if true}${<s>}%{else}no%{endif}!"
	¦ join(", ", [<s>, <s>]) ¦ format("%s=%s", <s>, <s>) ¦ jsonencode({ k = <s>, l = [<s>, late.n] }) ¦ yamlencode({ k = <s> }) ¦ ({ k = "x${<s>}" }).k`, "¦")

// TestFilledPreviews fills a preview's holes, which must give what evaluating with those values gives.
func TestFilledPreviews(t *testing.T) {
	random := rand.New(rand.NewPCG(*seed, 1))
	functions := library()
	previews := 0
	var drawText func(depth int) string
	drawText = func(depth int) string {
		if depth == 0 {
			return pick(random, []string{"late.s", "typed.s", `"say \"hi\""`, `"é"`})
		}
		form := pick(random, previewForms)
		if depth < 3 {
			// YAML picks a string's style by its content, so only plain text goes into it.
			form = strings.Replace(form, "yamlencode", "jsonencode", 1)
		} else if strings.Contains(form, "yamlencode") {
			depth = 1
		}
		return slot.ReplaceAllStringFunc(strings.TrimSpace(form), func(string) string { return drawText(depth - 1) })
	}
	given := map[string]cty.Value{"late.s": cty.StringVal("arn:1"), "typed.s": cty.StringVal("prod"), "late.n": cty.NumberIntVal(7)}
	scope := map[string]cty.Value{}
	scope["late"] = cty.ObjectVal(map[string]cty.Value{"s": given["late.s"], "n": given["late.n"]})
	scope["typed"] = cty.ObjectVal(map[string]cty.Value{"s": given["typed.s"]})
	for range *draws / 3 {
		text := drawText(1 + random.IntN(3))
		said, _ := predict(parse(t, text), editorsView)
		if said.IsKnown() {
			continue
		}
		preview, ok := value.Preview(said)
		if !ok {
			t.Fatalf("%s has no preview", text)
		}
		for name, v := range given {
			preview = strings.ReplaceAll(preview, "${"+name+"}", value.PiecesOf(v)[0].Text)
		}
		want, diags := parse(t, text).Value(&hcl.EvalContext{Variables: scope, Functions: functions})
		previews++
		if diags.HasErrors() || preview != want.AsString() {
			t.Fatalf("%s\nfilled: %q\nwanted: %#v %v", text, preview, want, diags)
		}
	}
	if previews == 0 {
		t.Fatal("no expression had a preview")
	}
}

// TestShortcuts compares the calls that skip the library with the library.
func TestShortcuts(t *testing.T) {
	collections := []string{`[]`, `["a", 1]`, `tolist(["a", "b"])`, `{ a = 1 }`, `tomap({ a = "x" })`, `sensitive(["a"])`, `sensitive({ a = 1 })`, `{ a = sensitive(1) }`, `[sensitive("a")]`}
	context := &hcl.EvalContext{Functions: library()}
	for _, form := range []string{"length(%s)", "element(%s, 0)", "element(%s, 3)", `lookup(%s, "a", 2)`, `lookup(%s, "z", 2)`, `lookup(%s, "z", null)`, `lookup(%s, "a", [])`} {
		for _, collection := range collections {
			text := fmt.Sprintf(form, collection)
			want, diags := parse(t, text).Value(context)
			if got, e := predict(parse(t, text), nil); e.Failed(0) != diags.HasErrors() || !diags.HasErrors() && !got.RawEquals(want) {
				t.Errorf("%s = %#v, want %#v (%v)", text, got, want, diags)
			}
		}
	}
}

func isShown(v cty.Value) bool { return value.StateOf(v) == value.Known && !value.Scan(v).Secret() }
