package resource

import (
	"regexp"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/schema"
	"hcl-ls/analysis/value"
)

// A partition is a group of AWS regions.
type partition struct {
	name, dnsSuffix string
	regions         *regexp.Regexp
}

// partitions leaves out the isolated ones. What a plan says of their regions is known only at plan.
var partitions = []partition{
	{"aws", "amazonaws.com", regexp.MustCompile(`^(af|ap|ca|eu|il|me|mx|sa|us)-[a-z]+-\d+$`)},
	{"aws-cn", "amazonaws.com.cn", regexp.MustCompile(`^cn-[a-z]+-\d+$`)},
	{"aws-us-gov", "amazonaws.com", regexp.MustCompile(`^us-gov-[a-z]+-\d+$`)},
}

// region is that of the provider, where it is an argument at all.
func (o *Object) region(attr *schema.Attribute) cty.Value {
	if !attr.Optional || attr.Unset == schema.Unknown {
		return cty.NilVal
	}
	if v := fromSetting(defaultRegion)(o, attr); v != cty.NilVal {
		return v
	}
	return o.notNullHole(value.ProviderFills, attr.Name, attr.Type)
}

// fromRegion is for a data source that tells of a region and asks no API.
// describe gives its attributes by name. The region is the first of arguments that is set, or else the provider's.
func fromRegion(describe func(o *Object, region string, in partition) map[string]string, arguments ...string) exception {
	return func(o *Object, attr *schema.Attribute) cty.Value {
		source := o.setting(defaultRegion)
		if i := slices.IndexFunc(arguments, func(name string) bool { return !o.given(name).IsNull() }); i >= 0 {
			source = o.given(arguments[i])
		}
		region, _ := textOf(source)
		i := slices.IndexFunc(partitions, func(p partition) bool { return p.regions.MatchString(region) })
		if o.Action != Read || i < 0 {
			return cty.NilVal
		}
		text, ok := describe(o, region, partitions[i])[attr.Name]
		if !ok {
			return cty.NilVal
		}
		return concealing(cty.StringVal(text), source)
	}
}

func describeRegion(_ *Object, region string, in partition) map[string]string {
	return map[string]string{"id": region, "name": region, "region": region, "endpoint": "ec2." + region + "." + in.dnsSuffix}
}

func describePartition(_ *Object, _ string, in partition) map[string]string {
	labels := strings.Split(in.dnsSuffix, ".")
	slices.Reverse(labels)
	return map[string]string{"id": in.name, "partition": in.name, "dns_suffix": in.dnsSuffix, "reverse_dns_prefix": strings.Join(labels, ".")}
}

func describeServicePrincipal(o *Object, region string, in partition) map[string]string {
	given := o.given("service_name")
	service, isKnown := textOf(given)
	// In China the suffix differs from one service to the next.
	if !isKnown || value.IsSecret(given) || in.name == "aws-cn" {
		return map[string]string{"region": region}
	}
	return map[string]string{
		"id": service + "." + region + "." + in.dnsSuffix, "name": service + "." + in.dnsSuffix, "region": region, "suffix": in.dnsSuffix,
	}
}
