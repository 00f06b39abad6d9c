package schema

import (
	"slices"
	"strings"
	"testing"
)

func TestBundledFor(t *testing.T) {
	for _, c := range []struct {
		source, constraint string
		major              string // empty for no schema
		match              Match
	}{
		{"hashicorp/aws", "", "6", MaybeInUse},
		{"hashicorp/aws", ">= 4.0", "6", MaybeInUse},
		{"hashicorp/aws", "~> 5", "5", MaybeInUse},
		{"hashicorp/aws", ">= 5.20, < 6.0.0", "5", MaybeInUse},
		{"hashicorp/aws", "5.31.0", "5", NotInUse},
		{"hashicorp/aws", "> 5.1.2, < 5.2", "5", NotInUse},
		{"hashicorp/aws", ">= 5.0, < 6.10", "6", NotInUse},
		{"hashicorp/aws", "6.0.0-beta1", "6", NotInUse},
		{"hashicorp/aws", "~> 4.0", "", NotInUse},
		{"hashicorp/aws", ">= 7", "", NotInUse},
		{"hashicorp/aws", "~> ", "", NotInUse},
		{"hashicorp/azurerm", "~> 3.0", "3", NotInUse},
		{"hashicorp/azurerm", "~> 3.62.0", "3", MaybeInUse},
		{"hashicorp/google-beta", "", "7", NotInUse},
		{"hashicorp/google-beta", "~> 6.0", "6", NotInUse},
		{"integrations/github", ">= 5.0", "", NotInUse},
		{"integrations/github", "~> 5.0", "5", MaybeInUse},
		{"acme/aws", "", "", NotInUse},
	} {
		p, match := BundledFor(c.source, []string{c.constraint})
		major := ""
		if p != nil {
			major = p.Major()
		}
		if major != c.major || match != c.match {
			t.Errorf("%s %q gave major %q and match %d, want %q and %d", c.source, c.constraint, major, match, c.major, c.match)
		}
	}
}

func TestFactsComeFromTheSameMajor(t *testing.T) {
	release := func(version string) *Provider {
		p := parseOne(t, []byte(`{"provider_schemas": {"hashicorp/helm": {"resource_schemas": {"helm_release": {"block": {"attributes": {
			"id": {"type": "string", "optional": true, "computed": true},
			"timeout": {"type": "number", "optional": true}
		}}}}}}}`))
		p.Version = version
		return p
	}
	two, _ := BundledFor("hashicorp/helm", []string{"~> 2.0"})
	for name, c := range map[string]struct {
		p    *Provider
		want Fact
	}{
		"another release of a bundled major": {release("2.9.0"), Defaulted},
		"a major that is not bundled":        {release("1.3.2"), Unprobed},
		"a file, where 2 is in use":          {release("").WithFactsOf(two), Defaulted},
		"a file, where 1 is in use":          {release("").WithFactsOf(nil), Unprobed},
	} {
		timeout := c.p.Resource(Managed, "helm_release").Attribute("timeout")
		if timeout.Unset != c.want || (timeout.Replacement == InPlace) != (c.want != Unprobed) {
			t.Errorf("%s has %+v", name, timeout)
		}
	}
}

// bundledAt returns the attribute or else the block type at a path that starts with the resource type.
func bundledAt(path string) (*Attribute, *Nested) {
	names := strings.Split(path, ".")
	provider, _, _ := strings.Cut(path, "_")
	b := Bundled(provider).Resource(Managed, names[0])
	for _, name := range names[1 : len(names)-1] {
		b = b.Block(name).Body()
	}
	last := names[len(names)-1]
	return b.Attribute(last), b.Block(last)
}

func TestBundledReplacements(t *testing.T) {
	for path, want := range map[string]Replacement{
		"aws_iam_policy.policy":                            InPlace,
		"aws_ecs_task_definition.container_definitions":    Replaces,
		"aws_lambda_function.environment":                  InPlace,
		"aws_sns_topic.name":                               Replaces,
		"tls_self_signed_cert.private_key_pem":             Replaces,
		"aws_instance.ami":                                 Replaces,
		"aws_instance.ebs_block_device.volume_size":        MayReplace, // only an unknown is a change
		"aws_lb.security_groups":                           MayReplace, // the first one of a network load balancer
		"aws_dynamodb_table.ttl":                           InPlace,
		"aws_instance.tags":                                InPlace,
		"aws_instance.user_data":                           MayReplace, // with user_data_replace_on_change
		"aws_instance.instance_type":                       MayReplace, // with another architecture
		"aws_instance.root_block_device.encrypted":         Replaces,
		"aws_instance.root_block_device.volume_size":       InPlace,
		"aws_instance.ephemeral_block_device":              Replaces,
		"aws_instance.metadata_options":                    InPlace,
		"azurerm_storage_account.account_replication_type": MayReplace, // from LRS to ZRS
		"google_compute_disk.size":                         MayReplace, // when it shrinks
		"random_pet.keepers":                               Replaces,
		"terraform_data.input":                             InPlace,
	} {
		var got Replacement
		if a, block := bundledAt(path); a != nil {
			got = a.Replacement
		} else {
			got = block.Replacement
		}
		if got != want {
			t.Errorf("%s has replacement %d, want %d", path, got, want)
		}
	}
}

func TestBundledRewrites(t *testing.T) {
	for _, c := range []struct{ path, written, planned string }{ // planned is empty if it can't be computed
		{"aws_iam_role.name", "Web", "Web"},
		{"aws_elasticache_subnet_group.name", "Cache-Net", "cache-net"},
		{"aws_route53_record.name", "A.example.com.", "a.example.com"},
		{"aws_route53_zone.name", "Example.com.", "example.com"},
		{"aws_route53_zone.name", "*.example.com", ""},
		{"aws_sqs_queue.redrive_policy", `{ "b": 1, "a": 2 }`, `{"a":2,"b":1}`},
		{"aws_security_group_rule.protocol", "all", ""},
		{"aws_acm_certificate.subject_alternative_names", "www.example.com", ""},
		{"azurerm_resource_group.location", "West Europe", "westeurope"},
		{"google_storage_bucket.location", "eu", "EU"},
	} {
		a, _ := bundledAt(c.path)
		got, ok := a.Rewrite.Apply(c.written)
		if ok != (c.planned != "") || ok && got != c.planned {
			t.Errorf("%s plans %q as %q, want %q", c.path, c.written, got, c.planned)
		}
	}
}

func TestBundledRecomputations(t *testing.T) {
	for path, want := range map[string]RecomputationKind{
		"aws_iam_role.arn":                       NeverRecomputed,
		"aws_vpc_security_group_ingress_rule.id": NeverRecomputed,
		"aws_ssm_parameter.version":              RecomputedAfterSome,
		"terraform_data.output":                  AlwaysRecomputed,
	} {
		if a, _ := bundledAt(path); a.Recomputation.Kind != want {
			t.Errorf("%s has %+v, want the kind %d", path, a.Recomputation, want)
		}
	}
	version, _ := bundledAt("aws_ssm_parameter.version")
	if !slices.Equal(version.Recomputation.After, []string{"description", "value"}) {
		t.Errorf("a parameter's version has %+v", version.Recomputation)
	}
}

// The packer relies on this to keep the facts of what it does not probe again.
func TestRepackingKeepsAllFacts(t *testing.T) {
	measured := map[*Provider]*Measured{}
	for _, p := range AllBundled() {
		measured[p] = p.Measured()
	}
	if string(Pack(AllBundled(), measured)) != bundlePack {
		t.Error("the bundle differs from itself, packed again")
	}
}
