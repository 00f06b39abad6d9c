package state

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/value"
)

type (
	attrs = map[string]cty.Value
	types = map[string]cty.Type
)

var (
	str     = cty.StringVal
	dynamic = cty.DynamicPseudoType
)

// recordings come from one configuration, applied by Terraform 1.15.5 and by
// OpenTofu 1.11.5. The flag says that the format keeps the types of dynamic values.
var recordings = map[string]bool{"terraform-state": true, "tofu-state": true, "terraform-show": false, "tofu-plan": false}

func fixture(t testing.TB, name string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("testdata", name+".json"))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func parse(t *testing.T, text string) *State {
	t.Helper()
	s, err := Parse([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func secret(v cty.Value) cty.Value { return v.Mark(value.Sensitive) }

func list(items ...cty.Value) cty.Value { return cty.ListVal(items) }

func tuple(items ...cty.Value) cty.Value { return cty.TupleVal(items) }

func set(items ...cty.Value) cty.Value { return cty.SetVal(items) }

// check wants cty.NilVal for an attribute that is absent or doesn't fit.
func check(t *testing.T, i *Instance, name string, as cty.Type, want cty.Value) {
	t.Helper()
	got, ok := i.Attribute(name, as)
	isWanted := want.Type() != cty.NilType
	if ok != isWanted || (ok && !got.RawEquals(want)) {
		t.Errorf("%s = %#v, %v\nwant %#v", name, got, ok, want)
	}
}

func TestAddresses(t *testing.T) {
	for name := range recordings {
		s := parse(t, "\ufeff"+strings.ReplaceAll(fixture(t, name), "\n", "\r\n"))
		if s.Empty() {
			t.Errorf("%s is empty", name)
		}
		for address, want := range map[string]bool{
			`data.local_file.f`:                                 true,
			`local_file.f`:                                      false,
			`module.a["k"].random_id.r[0]`:                      true,
			`module.b[0].random_id.r[0]`:                        true,
			`module.b[0].random_id.r`:                           false,
			`terraform_data.keyed["$${x}%%{y}$"]`:               true,
			`terraform_data.keyed["a\"b\\"]`:                    true,
			`terraform_data.keyed["é\n\t\u0001\u00a0\u200b😀<"]`: true,
		} {
			if got := s.Instance(address) != nil; got != want {
				t.Errorf("%s has %s: %v", name, address, got)
			}
		}
		if !s.Instance("terraform_data.tainted").Tainted || s.Instance("terraform_data.plain").Tainted {
			t.Errorf("%s: the wrong instance is tainted", name)
		}
		got := s.Instance("terraform_data.plain").Names()
		if !slices.Equal(got, []string{"id", "input", "output", "triggers_replace"}) {
			t.Errorf("%s: names are %v", name, got)
		}
	}
}

func TestRecordedAttributes(t *testing.T) {
	hidden := cty.ObjectVal(attrs{
		"open": str("o"),
		"list": tuple(str("a"), secret(str("hunter2"))),
		"map":  cty.MapVal(attrs{"j": str("j"), "k": secret(str("hunter2"))}),
		"set":  secret(set(str("hunter2"))),
	})
	implied := cty.ObjectVal(attrs{
		"open": str("o"),
		"list": hidden.GetAttr("list"),
		"map":  cty.ObjectVal(hidden.GetAttr("map").AsValueMap()),
		"set":  secret(tuple(secret(str("hunter2")))),
	})
	lookalike := cty.ObjectVal(attrs{"type": str("string"), "value": str("v")})
	for name, typed := range recordings {
		t.Run(name, func(t *testing.T) {
			at := parse(t, fixture(t, name)).Instance
			check(t, at("terraform_data.deposed"), "input", dynamic, str("2"))
			check(t, at("terraform_data.deposed"), "absent", dynamic, cty.NilVal)
			check(t, at("terraform_data.tainted"), "input", dynamic, cty.NullVal(dynamic))
			check(t, at("terraform_data.lookalike"), "input", dynamic, lookalike)
			check(t, at("terraform_data.lookalike"), "input", lookalike.Type(), lookalike)
			check(t, at("random_password.p"), "length", cty.Number, cty.NumberIntVal(4))
			keepers := cty.MapVal(attrs{"a": str("1"), "b": secret(str("hunter2"))})
			check(t, at("random_password.p"), "keepers", cty.Map(cty.String), keepers)
			if v, _ := at("random_password.p").Attribute("result", cty.String); !v.HasMark(value.Sensitive) {
				t.Error("the password is not sensitive")
			}
			check(t, at("terraform_data.hidden"), "input", hidden.Type(), hidden)
			if typed {
				check(t, at("terraform_data.hidden"), "input", dynamic, hidden)
			} else {
				check(t, at("terraform_data.hidden"), "input", dynamic, implied)
			}
		})
	}
}

func stateWith(attribute, paths string) string {
	return `{"version":4,"resources":[{"mode":"managed","type":"t","name":"n","instances":[{"attributes":{"a":` +
		attribute + `},"sensitive_attributes":` + paths + `}]}]}`
}

func TestDecode(t *testing.T) {
	const a = `{"type":"get_attr","value":"a"}`
	block := cty.Object(types{"kept": cty.String, "added": cty.Bool})
	for _, c := range []struct {
		name, json, paths string
		as                cty.Type
		want              cty.Value
	}{
		{"other provider version", `[{"kept":"k","dropped":1}]`, `[]`,
			cty.List(block), list(cty.ObjectVal(attrs{"kept": str("k"), "added": cty.NullVal(cty.Bool)}))},
		{"string became number", `"80"`, `[]`, cty.Number, cty.NumberIntVal(80)},
		{"number became string", `80`, `null`, cty.String, str("80")},
		{"exact number", `9007199254740993`, `[]`, dynamic, cty.NumberIntVal(9007199254740993)},
		{"huge number", `1e99999999`, `[]`, cty.String, cty.NilVal},
		{"empty set", `[]`, `[]`, cty.Set(cty.String), cty.SetValEmpty(cty.String)},
		{"empty map", `{}`, `[]`, cty.Map(cty.String), cty.MapValEmpty(cty.String)},
		{"list for string", `["x"]`, `[]`, cty.String, cty.NilVal},
		{"string for list", `"x"`, `[]`, cty.List(cty.String), cty.NilVal},
		{"mixed list", `[1,"x"]`, `[]`, cty.List(dynamic), cty.NilVal},
		{"short tuple", `[1]`, `[]`, cty.EmptyTuple, cty.NilVal},
		{"map like a dynamic value", `{"type":"string","value":"v"}`, `[]`,
			cty.Map(cty.String), cty.MapVal(attrs{"type": str("string"), "value": str("v")})},
		{"nested dynamic value", `{"d":{"type":["list","string"],"value":["v"]}}`, `[]`,
			cty.Object(types{"d": dynamic}), cty.ObjectVal(attrs{"d": list(str("v"))})},
		{"path into a set", `["x"]`, `[[` + a + `,{"type":"index","value":{"value":"x","type":"string"}}]]`,
			cty.Set(cty.String), secret(set(str("x")))},
		{"path into a string", `"x"`, `[[` + a + `,` + a + `]]`, cty.String, secret(str("x"))},
		{"unreadable paths", `"x"`, `{}`, cty.String, secret(str("x"))},
	} {
		t.Run(c.name, func(t *testing.T) {
			check(t, parse(t, stateWith(c.json, c.paths)).Instance("t.n"), "a", c.as, c.want)
		})
	}
}

func TestEmpty(t *testing.T) {
	for _, text := range []string{
		"", "\ufeff\r\n", `{"format_version":"1.0"}`, `{"version":4,"resources":[]}`, fixture(t, "terraform-first-plan"),
		`{"version":4,"resources":[{"mode":"data","type":"t","name":"n","instances":[{}]}]}`,
	} {
		if !parse(t, text).Empty() {
			t.Errorf("%q is not empty", text)
		}
	}
}

func TestErrors(t *testing.T) {
	for text, want := range map[string]string{
		fixture(t, "tofu-encrypted"):                     "encrypted",
		fixture(t, "terraform-state")[:900]:              "cut off",
		"{\"version\":4,\"a\":\"hunter2\n":               "cut off",
		"{\"version\":4,\n\"a\":hunter2}":                "not valid JSON at line 2",
		`{"version":3,"modules":[]}`:                     "version 3",
		`{"version":5,"resources":{}}`:                   "version 5",
		`{"version":3,"backend":{"type":"s3"}}`:          "backend settings",
		`{"format_version":"2.0","values":{}}`:           "another format version",
		`{"format_version":"1.0","provider_schemas":{}}`: "not a state",
		`{"version":"hunter2"}`:                          "not a state",
		`{"version":4,"resources":"hunter2"}`:            "not a state",
		`password = "hunter2"`:                           "not a state",
		`{}`:                                             "not a state",
		`null`:                                           "not a state",
		"\xff\xfe{\x00}\x00":                             "UTF-16",
		"PK\x03\x04hunter2":                              "saved plan",
		stateWith(strings.Repeat("[", 1e5), "[]"):        "nests too deeply",
	} {
		_, err := Parse([]byte(text))
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%.50q: got %v, want %q", text, err, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(stateWith(`{"value":[{"b":1}],"type":["set",["object",{"b":"number"},["c"]]]}`, `[[{"type":"get_attr","value":"a"}]]`))
	f.Add(stateWith(`{"value":{"k":[null,{"x":1}]},"type":["map",["list","dynamic"]]}`, `[]`))
	f.Add(`{"format_version":"1.0","values":{"root_module":{"resources":[` +
		`{"address":"t.n","values":{"a":[1,null]},"sensitive_values":{"a":[true]}}]}}}`)
	f.Fuzz(func(t *testing.T, text string) {
		s, err := Parse([]byte(text))
		if err != nil {
			if strings.Contains(err.Error(), "\n") {
				t.Errorf("error of several lines: %v", err)
			}
			return
		}
		for _, i := range s.instances {
			for _, name := range i.Names() {
				for _, as := range []cty.Type{dynamic, cty.String, cty.Set(dynamic), cty.Map(cty.List(cty.Number))} {
					if v, ok := i.Attribute(name, as); ok && (!v.IsWhollyKnown() || v.Type().TestConformance(as) != nil) {
						t.Errorf("%#v is not a known %#v", v, as)
					}
				}
			}
		}
	})
}
