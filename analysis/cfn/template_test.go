package cfn

import (
	"fmt"
	"strings"
	"testing"
)

// Each case wants "outputs | parameters". An entry shows as the text of its
// span, then ? if conditional, = if it has a default, and its description.
// An open list ends in "...".
var cases = []struct{ name, text, want string }{
	{"short tags", `
Description: 日本語 😀
Parameters:
  Env: {Type: String, Default: ""}
  "Size":
    Type: Number
    Description: >
      How big
Resources:
  Topic: {Type: AWS::SNS::Topic}
Outputs:
  Arn:
    Value: !Sub "${Topic}-${AWS::Region}"
  'Name':
    Condition: Prod
    Value: !GetAtt [Topic, TopicName]
`, "Arn Name? | Env= Size(How big)"},
	{"JSON", "{\n\t\"Description\": \"é\\/\\ud83d\\ude00\",\n" +
		"\t\"Outputs\"\n\t: {\"A\": {\"Description\": \"a\\/b\", \"Value\": [1e999, true]}, \"\\u0042\": {}},\n" +
		"\t\"Parameters\": {\"P\": {\"Default\": 0}}\n}", `A(a/b) \u0042 | P=`},
	{"flow YAML", `{Description: é😀, Outputs: {A: {Value: é}, B: {}}}`, "A B |"},
	{"other line breaks", "Description: \"a\u2028 b\u0085 c\"\rOutputs:\r  A: {}", "A |"},
	{"anchored key", "Outputs:\n  &a !!str A: {}", "A |"},
	{"repeated key", "Outputs:\n  A: {}\n  A: {}", "A |"},
	{"no sections", "Resources: {}\nOutputs:\n", "|"},
	{"alias", "Metadata: &p {P: &d {Default: 1}, Q: *d}\nParameters: *p", "| P= Q="},
	{"alias cycle", "Outputs: &o {A: *o}", "A |"},
	{"transform", "Transform: AWS::Serverless-2016-10-31\nOutputs: {A: {}}", "A ... | ..."},
	{"top-level include", "Resources: {}\nFn::Transform: {Name: AWS::Include}", "... | ..."},
	{"include in resources", "Resources:\n  Fn::Transform: {Name: AWS::Include}", "|"},
	{"include in outputs", "Outputs:\n  A: {}\n  Fn::Transform: {Name: AWS::Include}", "A ... |"},
	{"tagged section", "Outputs: !Transform {Name: AWS::Include}", "... |"},
	{"loop", `{"Outputs": {"Fn::ForEach::X": []}}`, "... |"},
	{"merge key", "Metadata: &m {B: {}}\nParameters:\n  <<: *m\n  A: {<<: *m}", "| A= ..."},
	{"hole in a key", "Outputs:\n  A: {}\n  B${var.x}: {}", "A ... |"},
	{"hole for a section", "Outputs:\n  ${var.x}\nParameters: {P: {}}", "... | P"},
	{"hole for a body", "Parameters:\n  P: ${var.x}", "| P="},
	{"hole with quotes", `{"Outputs": {"A": {"Description": "${a.b["k"].id}"}, "${c["k"]}": {}}}`, `A(${a.b["k"].id}) ... |`},
	{"hole in a flow list", "Resources: {R: [${a.b[0].id}]}\nOutputs: {A: {}}", "A |"},
	{"bare hole in JSON", "{\n\t\"Parameters\": {\n\t\t\"P\": {\"Default\": ${var.n}}}}", "| P="},
	{"directive", "Outputs:\n  A:\n    Value: a%{ if var.x }b%{ endif }", "A ... | ..."},
	{"directive line", "Outputs:\n%{ for x in var.x }\n  A: {}\n%{ endfor }", "nil"},
	{"empty", "", "nil"},
	{"only a hole", "${var.template}", "nil"},
	{"other YAML", "kind: Pod", "nil"},
	{"list", `["Outputs", {}]`, "nil"},
	{"cut off", `{"Outputs": {"A"`, "nil"},
}

func describe(text string) string {
	template := Parse(text)
	if template == nil {
		return "nil"
	}
	list := func(entries []Entry, open bool) (out string) {
		for _, e := range entries {
			out += " " + text[e.Start:e.End]
			if e.Conditional {
				out += "?"
			}
			if e.HasDefault {
				out += "="
			}
			if e.Description != "" {
				out += "(" + e.Description + ")"
			}
		}
		if open {
			out += " ..."
		}
		return out
	}
	return strings.TrimSpace(list(template.Outputs, template.OpenOutputs) + " |" + list(template.Parameters, template.OpenParameters))
}

func TestParse(t *testing.T) {
	for _, c := range cases {
		for _, text := range []string{c.text, "\ufeff" + strings.ReplaceAll(c.text, "\n", "\r\n")} {
			if got := describe(text); got != c.want {
				t.Errorf("%s: got %q, want %q for %q", c.name, got, c.want, text)
			}
		}
	}
}

func TestBombs(t *testing.T) {
	aliases := "a0: &a0 [x]\n"
	for i := range 60 {
		aliases += fmt.Sprintf("a%d: &a%[1]d [*a%d, *a%[2]d]\n", i+1, i)
	}
	for text, want := range map[string]string{
		aliases + "Outputs: {A: {Value: *a60}}":         "A |",
		`{"Outputs":` + strings.Repeat("[", 1e5):        "nil",
		"Outputs: {}\n#" + strings.Repeat("x", maxSize): "nil",
	} {
		if got := describe(text); got != want {
			t.Errorf("%.30q: got %q, want %q", text, got, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, c := range cases {
		f.Add(c.text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		template := Parse(text)
		if template == nil {
			return
		}
		for _, e := range append(template.Outputs, template.Parameters...) {
			if e.Start < 0 || e.End < e.Start || e.End > len(text) {
				t.Errorf("%q spans %d to %d of %d bytes", e.Name, e.Start, e.End, len(text))
			}
		}
	})
}
