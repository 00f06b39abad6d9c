package addrs

import (
	"slices"
	"testing"
	"unicode/utf8"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

func parse(text string) Address {
	x, _ := hclsyntax.ParseExpression([]byte(text), "", hcl.InitialPos)
	return Parse(x, nil)
}

func TestParse(t *testing.T) {
	for text, want := range map[string]string{
		`module.a["x"].data.t.n[0]`: `module.a["x"].data.t.n[0]`,
		`t.n[each.key]`:             `t.n[*]`,
		`t.n.id`:                    ``,
		`t.n.a.b`:                   ``,
		`t.n[0][1]`:                 ``,
		`resource.t.n`:              `t.n`,
		`module["x"]`:               ``,
		`"t.n"`:                     ``,
	} {
		if got := parse(text).String(); got != want {
			t.Errorf("%s gives %s", text, got)
		}
	}
	if parse(`t.n["a[*]"]`).HasUnseenKey() || !parse(`module.a[each.key].t.n`).HasUnseenKey() {
		t.Error("only a key that can't be told is unseen")
	}
}

func TestMoved(t *testing.T) {
	for _, c := range [][4]string{
		{`module.a["x"].t.n`, `module.a`, `module.b`, `module.b["x"].t.n`},
		{`t.n[1]`, `t.n`, `module.m.t.n`, `module.m.t.n[1]`},
		{`t.n[1]`, `t.n[1]`, `t.n["b"]`, `t.n["b"]`},
		{`t.n`, `t.n`, `t.n["b"]`, `t.n["b"]`},
		{`t.n[0]`, `t.n[1]`, `t.n["b"]`, ``},
		{`t.n["a"]`, `t.n`, `t.n["b"]`, ``},
		{`t.nn`, `t.n`, `t.m`, ``},
	} {
		if got, _ := parse(c[0]).Moved(parse(c[1]), parse(c[2])); got.String() != c[3] {
			t.Errorf("%s, from %s to %s, gives %s", c[0], c[1], c[2], got)
		}
	}
}

// An address reads back as itself.
func FuzzText(f *testing.F) {
	f.Add(`module.a["x"].data.t.n[0]`, "${a}\"\n")
	f.Add(`t.n[((((`, "%{é")
	f.Fuzz(func(t *testing.T, text, key string) {
		address := ParseText(text)
		if address == nil || address.HasUnseenKey() || !utf8.ValidString(key) {
			return
		}
		address = address.WithKey(StringKey(key))
		if again := ParseText(address.String()); !slices.Equal(again, address) {
			t.Errorf("%s reads back as %s", address, again)
		}
	})
}
