package constraint_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/constraint"
	"hcl-ls/analysis/schema"
)

func TestRefuses(t *testing.T) {
	length := constraint.Check{Kind: constraint.Length, Bounds: constraint.Bounds{Min: new(3.0), Max: new(5.0)}}
	list := constraint.Check{Kind: constraint.OneOf, Values: []string{"us-east", "eu-west"}}
	name := constraint.Check{Kind: constraint.Match, Text: `^[a-z][-a-z]{0,5}$`}
	plain := constraint.Check{Kind: constraint.Without, Text: `^-|[:\x{80}-\x{FFFB}]`, OfNames: true}
	format := func(name string) constraint.Check { return constraint.Check{Kind: constraint.Format, Text: name} }
	// A question mark stands for a hole.
	for _, c := range []struct {
		check             constraint.Check
		accepted, refused string
	}{
		{length, "abc abcde ééééé 日 a? ab?cde", "ab abcdef abc?def"},
		{list, "us-east ?-west u?-?t", "US-EAST us ap-? ?-north us-east?t"},
		{name, "a abcdef ?-a a?b?c abc?def", "A abcdefg -? ?_? abcd?efg"},
		{plain, "a ?-a arn:a:b", "-a a:b ?:? é"},
		{constraint.Check{Kind: constraint.AnyOf, Alternatives: []constraint.Check{list, length}}, "us-east abc", "ap-south"},
		{format("network"), "10.0.0.0/16 010.0.0.0/8 2001:db8::/32 10.0.1.?", "10.0.1.0/16 10.0.0.0"},
		{format("json"), `{} [1] {?`, `{ {a:1}`},
		{format("of a later version"), "a", ""},
		{constraint.Check{Kind: constraint.Match, Text: "("}, "a", ""},
	} {
		for want, texts := range map[bool]string{false: c.accepted, true: c.refused} {
			for text := range strings.FieldsSeq(texts) {
				if c.check.Refuses(strings.ReplaceAll(text, "?", constraint.Hole)) != want {
					t.Errorf("%+v: refusing %s is not %v", c.check, text, want)
				}
			}
		}
	}
}

// Hiding parts of a text that passes never makes it fail.
func TestHolesNeverRefuse(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	parts := []string{"a", "b", "^", "$", "a*", "[^a]", "(ab|b)+", "a{2,3}", `\b`, ".", "(?i:B)", "(?m:^)", "|"}
	draw := func(from []string) string {
		var text strings.Builder
		for range random.IntN(6) {
			text.WriteString(from[random.IntN(len(from))])
		}
		return text.String()
	}
	for range 20000 {
		text := draw([]string{"a", "b", "-", "\n"})
		start := random.IntN(len(text) + 1)
		holed := text[:start] + constraint.Hole + text[start+random.IntN(len(text)-start+1):]
		for _, check := range []constraint.Check{{Kind: constraint.Match, Text: draw(parts)}, {Kind: constraint.OneOf, Values: []string{text}}} {
			if !check.Refuses(text) && check.Refuses(holed) {
				t.Fatalf("%+v takes %q, but not %q", check, text, holed)
			}
		}
	}
}

func TestBacktickEndsNoCode(t *testing.T) {
	rules := &constraint.Block{Values: map[string]*constraint.Rule{"a": {Checks: []constraint.Check{{Kind: constraint.Match, Text: "^[`*]$"}}}}}
	if got := rules.Describe("a", cty.String); got != "It must match `` ^[`*]$ ``." {
		t.Errorf("got %s", got)
	}
}

func TestDamagedPack(t *testing.T) {
	thing := constraint.Type{Name: "acme_thing"}
	data := new(constraint.Pack).BytesWith(map[constraint.Type]*constraint.Block{thing: {}})
	if pack, err := constraint.ParsePack(data); err != nil || !pack.Has(thing) || pack.Has(constraint.Type{Mode: schema.Data, Name: thing.Name}) {
		t.Fatalf("the pack lost its one type: %v", err)
	}
	for cut := range len(data) {
		if pack, err := constraint.ParsePack(data[:cut]); err == nil || pack.Has(thing) {
			t.Errorf("a pack of its first %d bytes was read", cut)
		}
	}
}

func TestPackGrowsAcrossParts(t *testing.T) {
	aws := schema.Bundled("aws")
	first := constraint.Type{Name: "acme_first"}
	last := constraint.Type{Mode: schema.Ephemeral, Name: "zone"}
	pack, err := constraint.ParsePack(constraint.Bundled(aws.Source, aws.Version).BytesWith(map[constraint.Type]*constraint.Block{first: {}, last: {}}))
	if err != nil || !pack.Has(first) || !pack.Has(last) || pack.Rules(constraint.Type{Name: "aws_vpc"}).Values["cidr_block"] == nil {
		t.Errorf("the pack lost a type: %v", err)
	}
	for _, name := range []string{"a", "aws_vpcs", "zzz"} {
		if pack.Has(constraint.Type{Name: name}) {
			t.Errorf("the pack has %s", name)
		}
	}
}

func FuzzPack(f *testing.F) {
	thing := constraint.Type{Name: "acme_thing"}
	f.Add(new(constraint.Pack).BytesWith(map[constraint.Type]*constraint.Block{thing: {Sizes: map[string]constraint.Bounds{"a": {}}}}))
	f.Fuzz(func(t *testing.T, data []byte) {
		pack, _ := constraint.ParsePack(data)
		pack.Rules(thing).Describe("a", cty.String)
		if grown, _ := constraint.ParsePack(pack.BytesWith(map[constraint.Type]*constraint.Block{thing: {}})); !grown.Has(thing) {
			t.Error("a type that was added is missing")
		}
	})
}

// Without its pack, a bundled provider would be downloaded by fetch.
func TestEveryBundledSchemaHasRules(t *testing.T) {
	for _, p := range schema.AllBundled() {
		if p.Source == schema.Builtin {
			continue
		}
		pack := constraint.Bundled(p.Source, p.Version)
		for _, name := range p.Types(schema.Managed) {
			if !pack.Has(constraint.Type{Name: name}) {
				t.Fatalf("%s %s has no rules for %s: run cmd/packrules", p.Source, p.Version, name)
			}
		}
	}
}

func BenchmarkFirstUse(b *testing.B) {
	aws := schema.Bundled("aws")
	data := constraint.Bundled(aws.Source, aws.Version).BytesWith(nil)
	for b.Loop() {
		pack, _ := constraint.ParsePack(data)
		pack.Rules(constraint.Type{Name: "aws_instance"})
	}
}
