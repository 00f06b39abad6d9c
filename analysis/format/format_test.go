package format

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

type formatCase struct{ src, want string }

// recorded is what `terraform fmt` 1.15.5 prints.
var recorded = []formatCase{
	{"", ""},
	{"b {\n\ta=1 # c\nlong=! x # d\n}\n", "b {\n  a    = 1  # c\n  long = !x # d\n}\n"},
	{"\ufeffa=\"${x}\"\r\nb c {\r\nd=<<E\r\n x \r\nE\r\n}\r\n", "a = x\r\nb \"c\" {\r\n  d = <<E\r\n x \r\nE\r\n}\r\n"},
	{`a="${~ x ~}"`, `a = x`},
	{`a="${"${x}"}"`, `a = "${x}"`},
	{`a="${f("${x}")}"`, `a = f("${x}")`},
	{`a=["${x}"]`, `a = ["${x}"]`},
	{`a=("${x}")`, `a = ("${x}")`},
	{`a="${x}${y}"`, `a = "${x}${y}"`},
	{`a="${x}" == "${y}"`, `a = "${x}" == "${y}"`},
	{`a="${x /* c */}"`, `a = x /* c */`},
	{"a=\"${\n\nx\n}\"\n", "a = x\n"},
	{"a=\"${x ?\ny : z}\"\n", "a = (x ?\ny : z)\n"},
	{"a=\"${(\nx\n)}\"\n", "a = (\n  x\n)\n"},
	{"a=\"${f(x, # c\ny)}\"\n", "a = f(x, # c\ny)\n"},
	{"a=\"${<<E\nx\nE\n}\"\n", "a = <<E\nx\nE\n"},
	{"a=\"${<<E\n${x}\nE\n}\"\n", "a = \"${<<E\n${x}\nE\n}\"\n"},
	{"a=<<E\n${x}\nE\n", "a = <<E\n${x}\nE\n"},
	{`b /* 1 */ é /* 2 */ "\u0041" "" /* 3 */ {}`, `b "é" "A" "" /* 3 */ {}`},
	{`variable a { type="string" }`, `variable "a" { type = string }`},
	{`variable a { type="list" }`, `variable "a" { type = list(string) }`},
	{`variable a { type="map" }`, `variable "a" { type = map(string) }`},
	{`variable a { type=list }`, `variable "a" { type = list(any) }`},
	{`variable a { type=map }`, `variable "a" { type = map(any) }`},
	{`variable a { type=set }`, `variable "a" { type = set(any) }`},
	{`variable a { type="number" }`, `variable "a" { type = "number" }`},
	{`variable a { type="${list}" }`, `variable "a" { type = "${list}" }`},
	{`output a { type="string" }`, `output "a" { type = "string" }`},
	{"b {\nvariable a { type=list }\n}", "b {\n  variable \"a\" { type = list }\n}"},
}

// damaged is what `terraform fmt` 1.15.5 breaks.
var damaged = []formatCase{
	{`b "100%" "a$b" {}`, `b "100%" "a$b" {}`},
	{`a=x[true]`, `a = x[true]`},
	{"a=\"${(x) ?\ny : (z)}\"\nb=\"${x}\"\n", "a = \"${(x) ?\ny : (z)}\"\nb = x\n"},
	{"a=\"${ # c\nx}\"\n", "a = \"${ # c\nx}\"\n"},
}

func TestTerraform(t *testing.T) {
	for _, c := range slices.Concat(recorded, damaged) {
		got, err := Terraform([]byte(c.src))
		if err != nil || string(got) != c.want {
			t.Errorf("%q: got %q, %v, want %q", c.src, got, err, c.want)
		}
	}
}

func TestGeneric(t *testing.T) {
	got, err := Generic([]byte("variable a {\ntype=list\nb=\"${x}\"\n}\n"))
	if want := "variable a {\n  type = list\n  b    = \"${x}\"\n}\n"; err != nil || string(got) != want {
		t.Errorf("got %q, %v, want %q", got, err, want)
	}
}

func TestBrokenFile(t *testing.T) {
	for _, src := range []string{"\nb {", "\na = var.", "a=1\na=2\n", "\na=\"\xff\""} {
		for _, format := range []func([]byte) ([]byte, error){Terraform, Generic} {
			if got, err := format([]byte(src)); got != nil || err == nil || !strings.Contains(err.Error(), "line 2") {
				t.Errorf("%q: got %q, %v", src, got, err)
			}
		}
	}
}

func untidy(blocks int) (src []byte) {
	for i := range blocks {
		src = fmt.Appendf(src, `resource "a" "b%d" {
count=var.create ? length(var.subnets) : 0
	name = "${var.name}-${count.index}"
}

`, i)
	}
	return src
}

func FuzzTerraform(f *testing.F) {
	for _, c := range slices.Concat(recorded, damaged) {
		f.Add([]byte(c.src))
	}
	f.Fuzz(func(t *testing.T, src []byte) {
		if len(src) > 1000 {
			t.Skip("may nest deeper than callers allow")
		}
		got, err := Terraform(src)
		if err != nil {
			return
		}
		if _, err := parse(got); err != nil {
			t.Errorf("%q became %q: %v", src, got, err)
		}
	})
}

func BenchmarkTerraform(b *testing.B) {
	src := untidy(300)
	for b.Loop() {
		if _, err := Terraform(src); err != nil {
			b.Fatal(err)
		}
	}
}
