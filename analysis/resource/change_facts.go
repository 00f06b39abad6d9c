package resource

import (
	"regexp"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/schema"
	"hcl-ls/analysis/value"
)

// This file has the facts about changes that the probe can't record. Each row was seen in a real plan.

// replacements say what a change of a top-level argument does, where that turns on its values or on other arguments.
var replacements = map[subject]func(*Object, Difference) schema.Replacement{
	{aws, "aws_instance", "instance_type"}:    replacesAcrossArchitectures,
	{aws, "aws_instance", "user_data"}:        replacesIf("user_data_replace_on_change"),
	{aws, "aws_instance", "user_data_base64"}: replacesIf("user_data_replace_on_change"),
	{aws, "aws_vpc", "cidr_block"}:            replacesUnless("ipv4_netmask_length"),

	// These replace only if the state holds a real PEM, which the probe's does not.
	{tls, "tls_cert_request", "private_key_pem"}:           replaces,
	{tls, "tls_locally_signed_cert", "ca_cert_pem"}:        replaces,
	{tls, "tls_locally_signed_cert", "ca_private_key_pem"}: replaces,
	{tls, "tls_locally_signed_cert", "cert_request_pem"}:   replaces,
	{tls, "tls_self_signed_cert", "private_key_pem"}:       replaces,
}

// replacementOf says what a difference in an argument does.
func (o *Object) replacementOf(attr *schema.Attribute, d Difference) schema.Replacement {
	if row := replacements[subject{o.Provider, o.Type, d.Path}]; row != nil {
		return row(o, d)
	}
	if attr.Replacement == schema.MayReplace && o.holdsPolicy(d.Path) && updatesPolicy.MatchString(o.Type) {
		return schema.InPlace
	}
	return attr.Replacement
}

// updatesPolicy matches the types whose policy changes in place. The provider took the probe's samples for one policy.
var updatesPolicy = regexp.MustCompile(`^aws_(iam|kms|s3|sns|sqs|secretsmanager|ecr)_|^aws_vpc_endpoint$`)

func replaces(*Object, Difference) schema.Replacement { return schema.Replaces }

func replacesIf(flag string) func(*Object, Difference) schema.Replacement {
	return func(o *Object, _ Difference) schema.Replacement {
		switch v := o.given(flag); {
		case !v.IsKnown():
			return schema.MayReplace
		case value.Bare(v).RawEquals(cty.True):
			return schema.Replaces
		}
		return schema.InPlace
	}
}

func replacesUnless(argument string) func(*Object, Difference) schema.Replacement {
	return func(o *Object, _ Difference) schema.Replacement {
		if o.given(argument).IsNull() {
			return schema.Replaces
		}
		return schema.MayReplace
	}
}

// armFamily matches the instance types that have an Arm processor: a1.large, t4g.small, c7gn.large, but not g5.xlarge.
var armFamily = regexp.MustCompile(`^(a1|[a-z]+\d+g[a-z-]*)\.`)

func replacesAcrossArchitectures(_ *Object, d Difference) schema.Replacement {
	before, wasKnown := textOf(d.Before)
	after, isKnown := textOf(d.After)
	switch {
	case !wasKnown || !isKnown || strings.HasPrefix(before, "mac") || strings.HasPrefix(after, "mac"):
		return schema.MayReplace
	case armFamily.MatchString(before) != armFamily.MatchString(after):
		return schema.Replaces
	}
	return schema.InPlace
}

// equivalents give one spelling for the values of an argument that the provider takes for the same.
var equivalents = map[subject]func(cty.Value) cty.Value{
	{aws, "", "protocol"}: protocolName,
}

var protocolNames = map[string]string{"-1": "all", "1": "icmp", "6": "tcp", "17": "udp", "58": "icmpv6"}

func protocolName(v cty.Value) cty.Value {
	if text, ok := textOf(v); ok && protocolNames[text] != "" {
		return value.Inherit(cty.StringVal(protocolNames[text]), v)
	}
	return v
}

// holdsPolicy reports whether the provider compares an argument as an IAM policy. Only the old SDK does so while it plans.
func (o *Object) holdsPolicy(name string) bool {
	return o.Provider == aws && o.Schema.Legacy && (name == "policy" || name == "assume_role_policy" || name == "access_policies")
}

// sameOnceApplied gives, for an attribute that is known only after apply, another that it then equals.
var sameOnceApplied = map[subject]string{
	{aws, "aws_cloudwatch_log_group", "id"}:      "name",
	{aws, "aws_dynamodb_table", "id"}:            "name",
	{aws, "aws_iam_group", "id"}:                 "name",
	{aws, "aws_iam_instance_profile", "id"}:      "name",
	{aws, "aws_iam_policy", "id"}:                "arn",
	{aws, "aws_iam_role", "id"}:                  "name",
	{aws, "aws_iam_user", "id"}:                  "name",
	{aws, "aws_kms_key", "key_id"}:               "id",
	{aws, "aws_route53_zone", "zone_id"}:         "id",
	{aws, "aws_s3_bucket", "id"}:                 "bucket",
	{aws, "aws_sns_topic", "id"}:                 "arn",
	{aws, "aws_sqs_queue", "url"}:                "id",
	{schema.Builtin, "terraform_data", "output"}: "input",
}

// A recomputation says which changes make an attribute unknown in an update. With neither list, any does.
type recomputation struct{ of, allBut []string }

var recomputations = map[subject]recomputation{
	{aws, "aws_instance", "public_dns"}:            {of: []string{"instance_type", "user_data", "user_data_base64"}},
	{aws, "aws_instance", "public_ip"}:             {of: []string{"instance_type", "user_data", "user_data_base64"}},
	{aws, "aws_launch_template", "latest_version"}: {allBut: []string{"description", "default_version", "update_default_version"}},
	{aws, "aws_ssm_parameter", "version"}:          {of: []string{"value", "insecure_value"}},
	{schema.Builtin, "terraform_data", "id"}:       {of: []string{}},
	{schema.Builtin, "terraform_data", "output"}:   {of: []string{"input"}},
}

// volatile matches the names of attributes that the old SDK is often told to make unknown in an update.
var volatile = regexp.MustCompile(`version|revision|generation|modified|updated|etag|hash|sha\d|md5|checksum|fingerprint|qualified|status|effective_|^terraform_labels$|^metadata$|^manifest$|^outputs$`)

// recomputes says whether an update makes a computed attribute unknown: Whole if not, Unknown if so, both if that depends.
func (o *Object) recomputes(name string) value.May {
	const maybe = value.Whole | value.Unknown
	row, isListed := recomputations[subject{o.Provider, o.Type, name}]
	if !isListed {
		// The newer framework makes all unknown, but for those that the provider tells it to keep.
		if o.Schema == nil || !o.Schema.Legacy || o.Schema.Attribute(name) != nil && volatile.MatchString(name) {
			return maybe
		}
		return value.Whole
	}
	may := value.Whole
	for _, d := range o.Differences {
		counts := slices.Contains(row.of, d.Names[0]) || row.of == nil && !slices.Contains(row.allBut, d.Names[0])
		switch {
		case counts && d.Sure:
			return value.Unknown
		case counts:
			may = maybe
		}
	}
	return may
}

// readPaths are the arguments of data sources that name a file or a directory whose content the read gives.
var readPaths = map[string][]string{"archive_file": {"source_dir", "source_file"}, "local_file": {"filename"}, "local_sensitive_file": {"filename"}}

// ReadsPaths reports whether a data source of that type reads files of the repository.
func ReadsPaths(dataType string) bool { return readPaths[dataType] != nil }

// PathsRead returns the arguments of a data source that say which files it reads.
func (o *Object) PathsRead() []cty.Value {
	var paths []cty.Value
	for _, name := range readPaths[o.Type] {
		if v := o.given(name); !v.IsNull() {
			paths = append(paths, v)
		}
	}
	return paths
}
