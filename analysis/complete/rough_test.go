package complete_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis"
	"hcl-ls/analysis/complete"
	"hcl-ls/analysis/value"
	"hcl-ls/internal/fixture"
)

// poke asks at an offset, and checks what holds for any answer.
func poke(t *testing.T, snapshot *analysis.Snapshot, path string, offset int) {
	t.Helper()
	file := snapshot.File(path)
	complete.SignatureAt(snapshot, file, offset)
	list, err := complete.At(t.Context(), snapshot, file, offset)
	if err != nil {
		t.Fatal(err)
	}
	for _, item := range list.Items {
		if list.Start > offset || list.End < offset || strings.Contains(file.Text[list.Start:list.End], "\n") {
			t.Fatalf("%s at %d replaces %d to %d in\n%s", item.Label, offset, list.Start, list.End, file.Text)
		}
		shown := item.Label + item.Detail + item.Text + item.Snippet
		if item.Value != cty.NilVal {
			shown += value.Format(item.Value, value.Card)
		}
		if strings.Contains(shown, "hush") {
			t.Fatalf("a secret is in %q, at %d in\n%s", shown, offset, file.Text)
		}
	}
}

func TestGarbage(t *testing.T) {
	pieces := append(strings.Fields(`{ } [ ] ( ) " = . . , : ? * [*] => # /* */ ${ %{ \ 😀 0 x for in if endfor var.token var.net local.sizes
		each.value terraform_data.two module.child self lookup( file( templatefile( type default source provider providers to count
		for_each depends_on ignore_changes dynamic content lifecycle run. output. path.module /`), "\n", "\n", " ", " ", "<<EOT\n", "\nEOT\n")
	starts := []string{"", "locals {\n x = ", "resource \"aws_vpc\" \"a\" {\n", "module \"a\" {\n", "variable \"a\" {\n", "run \"a\" {\n", "moved {\n to = ", "${"}
	f, random := layOut(t, local(`templatefile("t.tftpl", { x = local.mixed })`)), rand.New(rand.NewPCG(1, 2))
	base := f.Snapshot()
	for range 1500 {
		text := starts[random.IntN(len(starts))]
		first := len(text)
		for range 8 {
			text += pieces[random.IntN(len(pieces))]
		}
		path := f.Join([]string{"a.tf", "a.tf", "a.tf", "a.tfvars", "a.tftest.hcl", "t.tftpl"}[random.IntN(6)])
		snapshot := base.WithText(path, text)
		for range 4 {
			poke(t, snapshot, path, first+random.IntN(len(text)-first+1))
		}
		poke(t, snapshot, path, len(text))
	}
}

func TestDeepAndLong(t *testing.T) {
	f := layOut(t, "")
	for _, unit := range []string{"(", "[", "{a=", `"${`, "abs(", "-", "1 + ", "x.", "x[*].", "x[0]", "[for x in x : ", "a ", ")", "\na {"} {
		for _, times := range []int{900, 100_000} {
			text := "locals {\n  x = " + strings.Repeat(unit, times) + "x."
			snapshot := f.Snapshot().WithText(f.Join("main.tf"), text)
			for _, offset := range []int{-1, len(text), len(text) + 1} {
				poke(t, snapshot, f.Join("main.tf"), offset)
			}
		}
	}
}

// BenchmarkAt asks in a module of 240 variables and 80 resources, which another one calls.
func BenchmarkAt(b *testing.B) {
	var variables, resources strings.Builder
	for i := range 240 {
		fmt.Fprintf(&variables, "variable \"%s_%d\" {\n  type    = string\n  default = \"a\"\n}\n", strings.Fields("create enable public private database flow intra tags")[i%8], i)
	}
	for i := range 80 {
		fmt.Fprintf(&resources, "resource \"aws_subnet\" \"s%d\" {\n  vpc_id = var.create_0\n  tags   = { Name = \"${var.enable_1}-%d\" }\n}\n", i, i)
	}
	for _, c := range []struct{ name, line string }{
		{"variable", "vpc_id = var.ena$0"}, {"argument", "$0"}, {"root", "vpc_id = $0"}, {"attribute", "vpc_id = aws_subnet.s1.$0"},
	} {
		f := fixture.New(b, "-- variables.tf --\n"+variables.String()+"-- main.tf --\n"+resources.String()+
			"resource \"aws_subnet\" \"last\" {\n  "+c.line+"\n}\n-- example/main.tf --\nmodule \"m\" {\n  source = \"../\"\n}\n")
		text := f.Files["main.tf"]
		for _, typing := range []bool{false, true} {
			b.Run(fmt.Sprintf("%s/typing=%v", c.name, typing), func(b *testing.B) {
				snapshot := f.Snapshot().WithText(f.Path, text)
				b.ReportAllocs()
				for i := 0; b.Loop(); i++ {
					if typing {
						snapshot = snapshot.WithText(f.Path, fmt.Sprint(text, "# ", i))
					}
					if list, err := complete.At(b.Context(), snapshot, snapshot.File(f.Path), f.Offset); err != nil || len(list.Items) == 0 {
						b.Fatal(list, err)
					}
				}
			})
		}
	}
}
