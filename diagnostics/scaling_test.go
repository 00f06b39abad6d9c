package diagnostics

import (
	"fmt"
	"strings"
	"testing"

	"hcl-ls/internal/fixture"
)

// growing gives, for each way in which a module can be large, one of size n.
var growing = []struct {
	name string
	text func(n int) string
}{
	{"blocks", func(n int) string {
		return repeated(n, "variable \"v%[1]d\" { default = 1 }\nresource \"terraform_data\" \"r%[1]d\" { input = var.v%[1]d }\n")
	}},
	{"instances", func(n int) string {
		return fmt.Sprintf("resource \"terraform_data\" \"r\" {\n  count = %d\n  input = \"r${count.index}\"\n}\n", n)
	}},
	{"elements", func(n int) string {
		return "locals {\n  all = {\n" + repeated(n, "    k%[1]d = { size = %[1]d }\n") + "  }\n}\n" +
			"output \"o\" { value = { for k, v in local.all : k => v.size * length(keys(local.all)) } }\n"
	}},
	{"undefined", func(n int) string {
		return repeated(n, "variable \"declared_%d\" {}\n") + repeated(n, "output \"o%[1]d\" { value = var.declaerd_%[1]d }\n")
	}},
}

// repeated returns a format once for each number below n.
func repeated(n int, format string) string {
	var text strings.Builder
	for i := range n {
		fmt.Fprintf(&text, format, i)
	}
	return text.String()
}

// BenchmarkScaling checks modules of two sizes. The larger should take about ten times as long.
func BenchmarkScaling(b *testing.B) {
	for _, way := range growing {
		for _, n := range []int{200, 2000} {
			b.Run(fmt.Sprintf("%s/%d", way.name, n), func(b *testing.B) {
				text := way.text(n)
				f := fixture.New(b, "-- main.tf --\n"+text)
				path := f.Join("main.tf")
				for b.Loop() {
					checkAround(b, f.Snapshot().WithText(path, text), path)
				}
			})
		}
	}
}
