package funcs

import (
	"errors"
	"io/fs"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"hcl-ls/analysis/dialect"
	"hcl-ls/analysis/value"
)

func eval(t testing.TB, ctx *hcl.EvalContext, src string) cty.Value {
	v, diags := parse(t, src).Value(ctx)
	if diags.HasErrors() {
		t.Fatalf("%s: %s", src, diags)
	}
	return v
}

func TestLookup(t *testing.T) {
	for _, c := range []struct {
		name    string
		dialect dialect.Dialect
		found   bool
	}{
		{"core::upper", dialect.Terraform, true},
		{"core::core::upper", dialect.Terraform, false},
		{"list", dialect.Terraform, false},
		{"urldecode", dialect.Terraform, false},
		{"urldecode", dialect.OpenTofu, true},
		{"convert", dialect.Terraform, true},
		{"convert", dialect.OpenTofu, false},
	} {
		if found := Lookup(c.name, c.dialect) != nil; found != c.found {
			t.Errorf("%s in %s: found is %t", c.name, programs[c.dialect], found)
		}
	}
	if n := testing.AllocsPerRun(10, func() { Lookup("core::upper", dialect.Terraform) }); n != 0 {
		t.Errorf("Lookup allocates %v times", n)
	}
}

func TestReturns(t *testing.T) {
	for name, want := range map[string]cty.Type{
		"upper": cty.String, "length": cty.Number, "range": cty.List(cty.Number), "toset": cty.Set(cty.DynamicPseudoType),
		"merge": cty.DynamicPseudoType, "coalesce": cty.DynamicPseudoType, "can": cty.Bool, "fileexists": cty.Bool,
	} {
		if got := Lookup(name, dialect.Terraform).Returns(); !got.Equals(want) {
			t.Errorf("%s returns %#v", name, got)
		}
	}
}

func TestMachineDependentResults(t *testing.T) {
	ctx := scope(t, dialect.Terraform)
	for _, call := range []string{`abspath("a")`, `pathexpand("~/a")`, `pathexpand("~")`, `plantimestamp()`} {
		if got := outcome(t, ctx, call); got != "? string not-null" {
			t.Errorf("%s = %s", call, got)
		}
	}
}

func TestErrors(t *testing.T) {
	call := func(name string, args ...cty.Value) error {
		_, err := Lookup(name, dialect.Terraform).Call(sampleFiles(), args)
		if err == nil {
			t.Fatalf("%s did not fail", name)
		}
		return err
	}
	for _, mark := range []value.Mark{value.Sensitive, value.Ephemeral} {
		secret := cty.StringVal("hunter2").Mark(mark)
		err := call("parseint", secret, cty.NumberIntVal(10))
		if _, ok := errors.AsType[function.ArgError](err); !ok || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("parseint: %#v", err)
		}
		if err := call("file", secret); !errors.Is(err, fs.ErrNotExist) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("file: %v", err)
		}
	}
	if err := call("file", cty.StringVal("none")); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("file: %v", err)
	}
	if err := call("log", cty.NumberIntVal(-1), cty.NumberIntVal(2)); !errors.Is(err, errUnusable) {
		t.Errorf("a panic gave %v", err)
	}
}

// TestOpaqueMarks checks that a caller's own mark follows an unknown to the result.
func TestOpaqueMarks(t *testing.T) {
	const mark = "opaque"
	for d := range programs {
		ctx := scope(t, dialect.Dialect(d))
		ctx.Variables["x"] = cty.UnknownVal(cty.String).Mark(mark)
		for _, call := range []string{
			`upper(x)`, `tostring(x)`, `length(x)`, `lookup({a = x}, "a")`, `lookup({}, x, 1)`, `element([x], 0)`, `one([x])`,
			`concat(tolist([x]))[0]`, `nonsensitive(x)`, `issensitive(x)`, `ephemeralasnull(x)`, `coalesce(x)`, `file(x)`,
		} {
			if v := eval(t, ctx, call); !v.HasMark(mark) {
				t.Errorf("%s: %s = %#v", programs[d], call, v)
			}
		}
	}
}

// TestShortcuts checks each shortcut against the full function, on all pairs of some values.
func TestShortcuts(t *testing.T) {
	ctx := scope(t, dialect.Terraform)
	values := eval(t, ctx, `[
		"a", sensitive("b"), local.s, -3, sensitive(1), 0.5, null, local.d, local.l, [], [sensitive(1), local.s], local.t,
		tolist(["a", sensitive("b")]), sensitive(tolist(["c", local.s])), compact([]), tolist([local.d]),
		toset(["a", local.s]), sensitive(toset(["a", "b"])), toset([]), {a = local.s}, sensitive(tomap({b = 1})), {}, tomap({}), {b = sensitive("c")},
		[for i in range(40) : i], [for i in range(40) : [i, "a", sensitive("b"), local.s, null][i % 5]],
	]`).AsValueSlice()
	for _, f := range All(dialect.Terraform) {
		if f.shortcut == nil {
			continue
		}
		taken := 0
		for _, a := range values {
			for _, b := range values {
				args, ok := fit(f, a, b)
				if !ok {
					continue
				}
				if got, ok := f.shortcut(args); ok {
					taken++
					if want, err := f.impl.Call(args); err != nil || !got.RawEquals(want) {
						t.Errorf("%s(%#v)\n got %#v\nwant %#v, %v", f.Name, args, got, want, err)
					}
				}
			}
		}
		if taken == 0 {
			t.Errorf("the shortcut of %s was never taken", f.Name)
		}
	}
}

// fit converts as many of the arguments as f takes to the types of its parameters.
func fit(f *Func, args ...cty.Value) ([]cty.Value, bool) {
	for i := range args {
		p := f.Param(i)
		if p == nil {
			return args[:i], true
		}
		var err error
		args[i], err = Convert(args[i], p.Type)
		if err != nil {
			return nil, false
		}
	}
	return args, true
}

// FuzzCall looks for a panic in a function of our own, which ends the process.
func FuzzCall(f *testing.F) {
	f.Add(uint8(0), "10.0.0.0/8", "8", "-1")
	f.Add(uint8(1), "%[2]5.1f", "[1, null]", `{"a": ["b"]}`)
	all := slices.DeleteFunc(slices.Clone(All(dialect.OpenTofu)), func(row *Func) bool { return row.Has(ReadsFiles) })
	f.Fuzz(func(t *testing.T, count uint8, first, second, third string) {
		var args []cty.Value
		for _, text := range []string{first, second, third}[:3-count%3] {
			v, err := Lookup("jsondecode", dialect.OpenTofu).Call(nil, []cty.Value{cty.StringVal(text)})
			if err != nil {
				v = cty.StringVal(text)
			}
			args = append(args, v)
		}
		for _, row := range all {
			fitted, fits := fit(row, slices.Clone(args)...)
			if !fits || len(fitted) < len(row.Params()) {
				continue
			}
			if v, err := row.Call(nil, fitted); err == nil && v.Type() == cty.NilType {
				t.Errorf("%s gave neither a value nor an error", row.Name)
			}
		}
	})
}

func BenchmarkCatalog(b *testing.B) {
	for b.Loop() {
		newCatalog(dialect.Terraform)
	}
}

// BenchmarkLarge calls functions on 50,000 elements.
func BenchmarkLarge(b *testing.B) {
	ctx := scope(b, dialect.Terraform)
	ctx.Variables["ns"] = eval(b, ctx, `flatten([for a in range(50) : [for b in range(1000) : a * 1000 + b]])`)
	for _, def := range [][2]string{
		{"ss", `[for n in ns : "s${n}"]`}, {"os", `[for s in ss : {name = s, on = true}]`}, {"m", `zipmap(ss, os)`},
		{"ls", `[for s in ss : tolist([s])]`}, {"sets", `[for s in ss : toset([s])]`}, {"ms", `[for s in ss : {(s) = 1}]`},
	} {
		ctx.Variables[def[0]] = eval(b, ctx, def[1])
	}
	for _, call := range []string{
		`length(m)`, `lookup(m, "s7")`, `element(os, 7)`,
		`distinct(ns)`, `distinct(os)`, `toset(ss)`, `toset(ns)`, `tolist(os)`, `tolist(ms)`, `tolist([ss, []])`, `tomap(m)`, `setunion(ss, ss)`, `setunion(sets...)`,
		`setsubtract(ss, ss)`, `setproduct(ss, [1])`, `contains(ss, "x")`, `index(ns, 49999)`, `concat(ss, ns)`, `concat(ls...)`, `merge(ms...)`,
		`flatten(ls)`, `matchkeys(ns, ss, ss)`, `coalesce(ss, [])`, `sort(ss)`, `join(",", ss)`, `sum(ns)`, `jsondecode(jsonencode(m))`, `yamldecode(yamlencode(ss))`,
	} {
		expr := parse(b, call)
		b.Run(call, func(b *testing.B) {
			for b.Loop() {
				if err := direct(ctx, expr); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

// direct makes a call as an evaluator would, with Convert in place of hcl's conversion.
func direct(ctx *hcl.EvalContext, expr hclsyntax.Expression) error {
	call := expr.(*hclsyntax.FunctionCallExpr)
	var args []cty.Value
	for _, arg := range call.Args {
		v, diags := arg.Value(ctx)
		if diags.HasErrors() {
			return diags
		}
		args = append(args, v)
	}
	if call.ExpandFinal {
		args = args[0].AsValueSlice()
	}
	f := Lookup(call.Name, dialect.OpenTofu)
	args, ok := fit(f, args...)
	if !ok {
		return errors.New("an argument has the wrong type")
	}
	_, err := f.Call(nil, args)
	return err
}
