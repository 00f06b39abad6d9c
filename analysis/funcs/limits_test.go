package funcs

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/dialect"
)

// TestLimits pairs each refused call with a similar one that must pass.
func TestLimits(t *testing.T) {
	nested := func(n int) string { return strings.Repeat("[", n) + strings.Repeat("]", n) }
	laughs := func(n int) string {
		doc := "a0: &a0 [x]\n"
		for i := range n {
			doc += fmt.Sprintf("a%d: &a%[1]d [*a%d, *a%[2]d]\n", i+1, i)
		}
		return doc
	}
	bomb, _ := base64Gzip(strings.Repeat("a", maxBytes+1))
	ctx := scope(t, dialect.OpenTofu)
	for name, s := range map[string]string{
		"kilo": strings.Repeat("a", 1000), "mega": strings.Repeat("a", 4<<20), "digits": strings.Repeat("1", 1<<20),
		"deep": nested(1001), "abyss": nested(100_000), "shallow": nested(100), "laughs": laughs(50), "smile": laughs(5),
		"bomb": bomb, "commas": strings.Repeat(",", 1<<20),
	} {
		ctx.Variables[name] = cty.StringVal(s)
	}
	for _, c := range [][2]string{
		{`setproduct(range(1000), range(1000), range(1000))`, `setproduct(range(1000), range(1000), [])`},
		{`setproduct([mega], range(10))`, `setproduct([kilo], range(10))`},
		{`format("%9000000000s", "a")`, `format("%%9000000000s")`},
		{`format("%-099999999999999999999999d", 1)`, `format("%-099d", 1)`},
		{`format("%.9000000000f", 1)`, `format("%.9000000000s", "a")`},
		{`format("%[1]s%[1]s%[1]s%[1]s%[1]s", mega)`, `format("%[1]s%[1]s", mega)`},
		{`format("%d", "1e600000000")`, `format("%s", "1e600000000")`},
		{`format("%v", [1e600000000])`, `format("%v", [1e600])`},
		{`formatlist("%20000s", range(1000))`, `formatlist("%9s", range(1000))`},
		{`formatlist("%s%s", mega, range(10))`, `formatlist("%s%s", kilo, range(10))`},
		{`indent(9000000000, "a")`, `indent(9000, "a\nb")`},
		{`join(mega, range(10))`, `join(mega, range(2))`},
		{`replace(mega, "a", kilo)`, `replace(mega, "b", kilo)`},
		{`replace(kilo, "/a/", mega)`, `replace(kilo, "/a+/", mega)`},
		{`replace(mega, "/a+/", "$0$0$0$0$0")`, `replace(kilo, "/a+/", "$0$0$0$0$0")`},
		{`regex("(a?){1000}b", mega)`, `regex("^a{3}", mega)`},
		{`regexall("a", mega)`, `regexall("b", mega)`},
		{`split("", mega)`, `split("b", mega)`},
		{`csvdecode(commas)`, `csvdecode(mega)`},
		{`jsondecode(deep)`, `jsondecode(shallow)`},
		{`jsondecode(abyss)`, `jsondecode("\"${abyss}\"")`},
		{`jsondecode("[1e600000000]")`, `jsondecode("[1e600]")`},
		{`jsondecode(digits)`, `jsondecode("12345678901234567890123")`},
		{`jsonencode([1e-600000000])`, `jsonencode([1e-600])`},
		{`yamlencode([urldecode("%85")])`, `yamlencode([urldecode("%C2%85")])`},
		{`yamlencode({(urldecode("%85")) = 1})`, `jsonencode({(urldecode("%85")) = 1})`},
		{`yamldecode(deep)`, `yamldecode(shallow)`},
		{`yamldecode(abyss)`, `yamldecode("'${abyss}'")`},
		{`yamldecode(laughs)`, `yamldecode(smile)`},
		{`yamldecode("%YAML 1.1\n---\n${laughs}")`, `yamldecode("%YAML 1.1\n---\n${smile}")`},
		{`yamldecode("1e+600000000")`, `yamldecode("'1e+600000000'")`},
		{`tonumber("1e600000000")`, `tonumber("1e600")`},
		{`tostring(1e600000000)`, `tostring(1e600)`},
		{`tolist([1e600000000, "a"])`, `tolist([1e600, "a"])`},
		{`coalesce([1e600000000], ["a"])`, `coalesce([1e600], ["a"])`},
		{`contains([1e600000000], 1)`, `contains([1e600], 1)`},
		{`sum([1, "1e600000000"])`, `sum([1, "1e600"])`},
		{`ceil(1e600000000)`, `pow(10, 600000000)`},
		{`parseint(digits, 10)`, `parseint("1e600000000", 16)`},
		{`base64gunzip(bomb)`, `base64gunzip(base64gzip(mega))`},
		{`toset([for c in split("", "${kilo}${kilo}${kilo}") : local.s])`, `toset([for i in range(100) : local.s])`},
	} {
		if err := direct(ctx, parse(t, c[0])); !errors.Is(err, ErrLimit) {
			t.Errorf("%s: got %v, want a limit", c[0], err)
		}
		if err := direct(ctx, parse(t, c[1])); err != nil {
			t.Errorf("%s: %v", c[1], err)
		}
	}
}
