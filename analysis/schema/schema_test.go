package schema

import (
	"bytes"
	"fmt"
	"os"
	"strings"
	"sync"
	"testing"

	"github.com/zclconf/go-cty/cty"
	"golang.org/x/text/encoding/unicode"
)

const cloudSource = "example.com/acme/cloud"

func cloudJSON(t testing.TB) []byte {
	t.Helper()
	data, err := os.ReadFile("testdata/schemas.json")
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func parseOne(t testing.TB, data []byte) *Provider {
	t.Helper()
	providers, err := Parse(data)
	if err != nil || len(providers) != 1 {
		t.Fatalf("Parse gave %d providers and %v", len(providers), err)
	}
	return providers[0]
}

// outline spells out all of a provider.
func outline(p *Provider) string {
	var out strings.Builder
	var block func(string, *Block)
	nested := func(path string, n *Nested) {
		fmt.Fprintf(&out, "%s nesting=%d %d..%d\n", path, n.Nesting, n.Min, n.Max)
		block(path, n.Body())
	}
	block = func(path string, b *Block) {
		fmt.Fprintf(&out, "%s %q deprecated=%t legacy=%t\n", path, b.Description, b.Deprecated, b.Legacy)
		for _, a := range b.Attributes {
			fmt.Fprintf(&out, "%s.%s %q %s", path, a.Name, a.Description, a.Type.FriendlyName())
			for i, name := range []string{"required", "optional", "computed", "sensitive", "write-only", "deprecated"} {
				if *a.flags()[i] {
					out.WriteString(" " + name)
				}
			}
			out.WriteString("\n")
			if a.Nested != nil {
				nested(path+"."+a.Name, a.Nested)
			}
		}
		for _, n := range b.Blocks {
			nested(path+"."+n.Name, n)
		}
	}
	block(p.Source, p.Config())
	for m := range Mode(modes) {
		for _, typ := range p.Types(m) {
			block(fmt.Sprint(m, ":", typ), p.Resource(m, typ))
		}
	}
	for _, f := range p.Functions() {
		fmt.Fprintf(&out, "%s %q %v %v %v\n", f.Name, f.Description, f.Params[0].Name, f.Variadic.Type.FriendlyName(), f.Returns.FriendlyName())
	}
	return out.String()
}

const cloudOutline = `example.com/acme/cloud "" deprecated=false legacy=false
example.com/acme/cloud.token "" string optional sensitive
0:cloud_app "" deprecated=true legacy=false
0:cloud_app.ports "" map of object optional
0:cloud_app.ports nesting=4 0..0
0:cloud_app.ports "" deprecated=false legacy=false
0:cloud_app.ports.number "" number optional
0:cloud_disk "A disk." deprecated=false legacy=true
0:cloud_disk.id "" string optional computed
0:cloud_disk.key "" string optional write-only deprecated
0:cloud_disk.size "In GB." number required
0:cloud_disk.usage "" list of object computed
0:cloud_disk.backup nesting=0 0..0
0:cloud_disk.backup "" deprecated=false legacy=true
0:cloud_disk.backup.zone "" string optional
0:cloud_disk.mirror nesting=3 1..2
0:cloud_disk.mirror "" deprecated=false legacy=true
0:cloud_disk.mirror.zone "" string optional
1:cloud_disk "" deprecated=false legacy=false
1:cloud_disk.name "" string required
2:cloud_token "" deprecated=false legacy=false
join "Joins." with number string
`

func TestEveryFormGivesTheSameSchema(t *testing.T) {
	data := cloudJSON(t)
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes(data)
	if err != nil {
		t.Fatal(err)
	}
	zone := cty.Object(map[string]cty.Type{"zone": cty.String})
	disk := cty.Object(map[string]cty.Type{
		"id": cty.String, "key": cty.String, "size": cty.Number, "backup": zone, "mirror": cty.Set(zone),
		"usage": cty.List(cty.Object(map[string]cty.Type{
			"pair": cty.Tuple([]cty.Type{cty.Bool, cty.DynamicPseudoType}), "tags": cty.Map(cty.Set(cty.String)),
		})),
	})
	for name, p := range map[string]*Provider{
		"JSON":         parseOne(t, data),
		"BOM and CRLF": parseOne(t, append([]byte("\uFEFF"), bytes.ReplaceAll(data, []byte("\n"), []byte("\r\n"))...)),
		"UTF-16":       parseOne(t, utf16),
		"cache entry":  providerIn(entryOf(parseOne(t, data))),
	} {
		t.Run(name, func(t *testing.T) {
			if got := outline(p); got != cloudOutline {
				t.Errorf("got:\n%s\nwant:\n%s", got, cloudOutline)
			}
			b := p.Resource(Managed, "cloud_disk")
			if !b.Type().Equals(disk) {
				t.Errorf("type is %#v", b.Type())
			}
			if b.Block("backup").Body() != b.Block("mirror").Body() {
				t.Error("equal blocks are not shared")
			}
			if p.Resource(Ephemeral, "cloud_disk") != nil || b.Attribute("backup") != nil || b.Block("size") != nil {
				t.Error("found a name among those of another kind")
			}
		})
	}
}

func TestParseErrors(t *testing.T) {
	for text, want := range map[string]string{
		``:                                "invalid or cut short",
		`{"provider_schemas": {"a": {`:    "invalid or cut short",
		`password = "hunter2"`:            "invalid or cut short",
		strings.Repeat(`{"a":`, 100_000):  "invalid or cut short",
		`{"provider_schemas": "hunter2"}`: "wrong type",
		`{}`:                              "no provider_schemas",
		`{"format_version": "1.2", "terraform_version": "1.15.5"}`: "no provider_schemas",
		`{"format_version": "2.0", "provider_schemas": {}}`:        `format_version "2.0"`,
	} {
		_, err := Parse([]byte(text))
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("Parse(%.40q) gave %v, want %q", text, err, want)
		}
	}
	// Terraform prints this for a configuration without providers.
	if providers, err := Parse([]byte(`{"format_version":"1.0"}`)); len(providers) != 0 || err != nil {
		t.Errorf("no providers gave %v, %v", providers, err)
	}
}

func TestFactsApplyWhereSchemasAgree(t *testing.T) {
	role := func(id string) *Block {
		return parseOne(t, []byte(`{"provider_schemas": {"registry.opentofu.org/hashicorp/aws": {"resource_schemas": {
			"aws_iam_role": {"block": {
				"attributes": {
					"id": {"type": "string", "computed": true`+id+`},
					"path": {"type": "string", "optional": true, "description": "Mine."},
					"max_session_duration": {"type": "string", "optional": true},
					"force_detach_policies": {"type": "bool", "optional": true, "computed": true},
					"novel": {"type": "bool", "optional": true}
				},
				"block_types": {"inline_policy": {"nesting_mode": "set", "block": {"attributes": {"name": {"type": "string", "optional": true}}}}}
			}}}}}}`)).Resource(Managed, "aws_iam_role")
	}
	b := role(`, "optional": true`)
	if a := b.Attribute("path"); a.Unset != Defaulted || !a.Default.RawEquals(cty.StringVal("/")) || a.Description != "Mine." {
		t.Errorf("path is %+v", a)
	}
	for _, name := range []string{"max_session_duration", "force_detach_policies", "novel"} {
		if got := b.Attribute(name).Unset; got != Unprobed {
			t.Errorf("%s differs from the bundle's, yet has fact %d", name, got)
		}
	}
	if n := b.Block("inline_policy"); n.Unset != Unknown || !n.Body().Legacy || n.Body().Attribute("name").Unset == Unprobed {
		t.Errorf("inline_policy is %+v", n)
	}
	if b := role(""); b.Legacy || b.Attribute("path").Unset != Unprobed {
		t.Error("a type on another SDK got the bundle's facts")
	}
}

func TestBundledFacts(t *testing.T) {
	for _, c := range []struct {
		source, typ, path string
		want              Fact
		value             cty.Value
	}{
		{"aws", "aws_iam_role", "path", Defaulted, cty.StringVal("/")},
		{"aws", "aws_iam_role", "arn", Unknown, cty.NilVal},
		{"aws", "aws_iam_role", "description", Empty, cty.NilVal},
		{"aws", "aws_iam_role", "inline_policy", Unknown, cty.NilVal},
		{"aws", "aws_vpc", "region", ProviderFills, cty.NilVal},
		{"aws", "aws_vpc", "tags_all", Varies, cty.NilVal},
		{"aws", "aws_instance", "timeouts", Empty, cty.NilVal},
		{"aws", "aws_instance", "root_block_device.delete_on_termination", Defaulted, cty.True},
		{"aws", "aws_security_group_rule", "self", Defaulted, cty.False},
		{"google", "google_compute_network", "project", ProviderFills, cty.NilVal},
		{"kubernetes", "kubernetes_secret_v1", "metadata.namespace", Defaulted, cty.StringVal("default")},
		{"random", "random_pet", "separator", Defaulted, cty.StringVal("-")},
		{"random", "random_pet", "id", Unknown, cty.NilVal},
		{"terraform", "terraform_data", "id", UnknownNotNull, cty.NilVal},
	} {
		b := Bundled(c.source).Resource(Managed, c.typ)
		names := strings.Split(c.path, ".")
		for ; len(names) > 1; names = names[1:] {
			b = b.Block(names[0]).Body()
		}
		var got Fact
		var value cty.Value
		if a := b.Attribute(names[0]); a != nil {
			got = a.Unset
			value = a.Default
		} else {
			got = b.Block(names[0]).Unset
		}
		if got != c.want || got == Defaulted && !value.RawEquals(c.value) {
			t.Errorf("%s.%s has fact %d and %#v, want %d and %#v", c.typ, c.path, got, value, c.want, c.value)
		}
	}
	if !Bundled("aws").Resource(Managed, "aws_vpc").Legacy || Bundled("random").Resource(Managed, "random_pet").Legacy {
		t.Error("the SDKs are mixed up")
	}
	if Bundled("acme/aws") != nil {
		t.Error("another namespace got the bundled schema")
	}
}

// decodeAll reads all of a provider, and returns each block once.
func decodeAll(p *Provider) map[*Block]bool {
	seen := map[*Block]bool{}
	var visit func(*Block)
	visit = func(b *Block) {
		if b == nil || seen[b] {
			return
		}
		seen[b] = true
		b.Type()
		for _, a := range b.Attributes {
			if a.Nested != nil {
				visit(a.Nested.Body())
			}
		}
		for _, n := range b.Blocks {
			visit(n.Body())
		}
	}
	visit(p.Config())
	p.Functions()
	for m := range Mode(modes) {
		for _, typ := range p.Types(m) {
			visit(p.Resource(m, typ))
		}
	}
	return seen
}

func TestBundleIsWhole(t *testing.T) {
	if len(bundle()) != 29 {
		t.Errorf("the bundle has %d providers", len(bundle()))
	}
	for _, p := range bundle() {
		source := p.Source
		if p.Version == "" && source != Builtin {
			t.Errorf("%s has no version", source)
		}
		for b := range decodeAll(p) {
			for _, a := range b.Attributes {
				switch {
				case b.Attribute(a.Name) != a:
					t.Errorf("%s: %s is out of order", source, a.Name)
				case a.Description != "":
					t.Errorf("%s: %s has a description", source, a.Name)
				case a.Unset == Defaulted && (a.Default.IsNull() || !a.Default.Type().Equals(a.Type)):
					t.Errorf("%s: %s defaults to %#v", source, a.Name, a.Default)
				}
			}
		}
	}
}

func TestConcurrentFirstUseGivesOnePointer(t *testing.T) {
	for _, p := range []*Provider{parseOne(t, cloudJSON(t)), providerIn(entryOf(parseOne(t, cloudJSON(t))))} {
		var got [8]*Block
		var wg sync.WaitGroup
		for i := range got {
			wg.Go(func() { got[i] = p.Resource(Managed, "cloud_disk").Block("mirror").Body(); got[i].Type() })
		}
		wg.Wait()
		for _, b := range got {
			if b != got[0] {
				t.Fatal("two goroutines got different blocks")
			}
		}
	}
}

func TestNormalize(t *testing.T) {
	for source, want := range map[string]string{
		"aws":                                 "hashicorp/aws",
		"HashiCorp/AWS":                       "hashicorp/aws",
		"registry.terraform.io/hashicorp/aws": "hashicorp/aws",
		"registry.opentofu.org/hashicorp/aws": "hashicorp/aws",
		"example.com/hashicorp/aws":           "example.com/hashicorp/aws",
		"terraform.io/builtin/terraform":      Builtin,
		"terraform":                           Builtin,
		"":                                    "",
	} {
		if got := Normalize(source); got != want || Normalize(got) != got {
			t.Errorf("Normalize(%q) = %q, want %q", source, got, want)
		}
	}
}

func FuzzPack(f *testing.F) {
	p := parseOne(f, cloudJSON(f))
	f.Add(entryOf(p))
	f.Add(entryOf(p)[checksumSize:])
	f.Add(Pack([]*Provider{p}, map[*Provider]*Measured{p: {Inside: map[string]*Measured{
		"cloud_disk": {Inside: map[string]*Measured{"size": {Unset: Defaulted, Default: "8"}}},
	}}}))
	f.Fuzz(func(_ *testing.T, data []byte) {
		providerIn(data)
		for _, p := range unpack(string(data)) {
			decodeAll(p)
		}
	})
}

func FuzzParse(f *testing.F) {
	f.Add(cloudJSON(f))
	f.Fuzz(func(t *testing.T, data []byte) {
		providers, err := Parse(data)
		if err != nil && strings.Contains(err.Error(), "\n") {
			t.Errorf("the error has several lines: %v", err)
		}
		for _, p := range providers {
			decodeAll(p)
			if providerIn(entryOf(p)) == nil {
				t.Error("its cache entry can't be read")
			}
		}
	})
}

func BenchmarkFirstUse(b *testing.B) {
	for _, typ := range []string{"aws_instance", "aws_wafv2_web_acl"} {
		first := func() *Block {
			for _, p := range unpack(bundlePack) {
				if p.Source == "hashicorp/aws" {
					p.bundled = true
					return p.Resource(Managed, typ)
				}
			}
			return nil
		}
		b.Run(typ, func(b *testing.B) {
			for b.Loop() {
				first()
			}
		})
		b.Run(typ+"/type", func(b *testing.B) {
			for b.Loop() {
				first().Type()
			}
		})
	}
}
