package format

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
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

// checkEdits tests what holds for any two texts.
func checkEdits(t *testing.T, src, want []byte) []Edit {
	t.Helper()
	edits := Edits(src, want)
	valid := utf8.Valid(src)
	done := 0
	for _, e := range edits {
		if e.Start < done || e.End < e.Start {
			t.Fatalf("%q to %q: out of order: %v", src, want, edits)
		}
		for _, at := range []int{e.Start, e.End} {
			if at == 0 || at >= len(src) {
				continue
			}
			splitsRune := valid && !utf8.RuneStart(src[at])
			if splitsRune || string(src[at-1:at+1]) == "\r\n" {
				t.Errorf("%q to %q: %v splits a character", src, want, e)
			}
		}
		done = e.End
	}
	if got := apply(src, edits); !bytes.Equal(got, want) {
		t.Errorf("%q: edits give %q, want %q", src, got, want)
	}
	return edits
}

func TestEdits(t *testing.T) {
	for _, c := range []struct {
		src, formatted string
		want           []Edit
	}{
		{"a = 1\n", "a = 1\n", nil},
		{"é=1\n", "é = 1\n", []Edit{{2, 2, " "}, {3, 3, " "}}},
		{"\t a   = 1 \r\n", "  a = 1\r\n", []Edit{{0, 1, " "}, {4, 6, ""}, {9, 10, ""}}},
		{`a = "${x}"`, `a = x`, []Edit{{4, 7, ""}, {8, 10, ""}}},
		{"a = \"${\r\nx}\"\r\nb=1", "a = x\r\nb =1", []Edit{{4, 9, ""}, {10, 12, ""}, {15, 15, " "}}},
		{"é\r\n", "è\n", []Edit{{0, 4, "è\n"}}},
		{"", "a\n", []Edit{{0, 0, "a\n"}}},
	} {
		if got := checkEdits(t, []byte(c.src), []byte(c.formatted)); !slices.Equal(got, c.want) {
			t.Errorf("%q: got %#v, want %#v", c.src, got, c.want)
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

func TestEditsStaySmall(t *testing.T) {
	src := append([]byte("a = \"${\nx\n}\"\n"), untidy(500)...)
	formatted, err := Terraform(src)
	if err != nil {
		t.Fatal(err)
	}
	for _, e := range checkEdits(t, src, formatted) {
		if e.End-e.Start > 4 || len(e.Text) > 2 {
			t.Fatalf("large edit %#v", e)
		}
	}
}

func FuzzTerraform(f *testing.F) {
	for _, c := range slices.Concat(recorded, damaged) {
		f.Add([]byte(c.src), []byte(c.want))
	}
	f.Fuzz(func(t *testing.T, src, other []byte) {
		if len(src) > 1000 {
			t.Skip("may nest deeper than callers allow")
		}
		checkEdits(t, src, other)
		got, err := Terraform(src)
		if err != nil {
			return
		}
		checkEdits(t, src, got)
		if _, err := parse(got); err != nil {
			t.Errorf("%q became %q: %v", src, got, err)
		}
	})
}

func BenchmarkTerraform(b *testing.B) {
	src := untidy(300)
	for b.Loop() {
		formatted, err := Terraform(src)
		if err != nil {
			b.Fatal(err)
		}
		Edits(src, formatted)
	}
}
