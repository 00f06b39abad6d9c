package resource

import (
	"regexp"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/schema"
	"hcl-ls/analysis/value"
)

// This file has the facts about changes that the probe can't record.
// Each row was seen in a real plan or state, with the newest bundled version of its provider.

// replacements say what a change of a top-level argument does, where that turns on its values or on other arguments.
var replacements = map[subject]func(*Object, Difference) schema.Replacement{
	{aws, "aws_instance", "instance_type"}:                      replacesAcrossArchitectures,
	{aws, "aws_instance", "user_data"}:                          replacesIf("user_data_replace_on_change"),
	{aws, "aws_instance", "user_data_base64"}:                   replacesIf("user_data_replace_on_change"),
	{aws, "aws_lb", "security_groups"}:                          inNetworkBalancer(replacesFromOrToNone),
	{aws, "aws_lb", "subnets"}:                                  inNetworkBalancer(replacesOnRemoval),
	{aws, "aws_secretsmanager_secret_version", "secret_string"}: replacesOnceKnown,
	{aws, "aws_ssm_parameter", "tier"}:                          replacesOnlyTo("Standard", "Advanced"),
	{aws, "aws_vpc", "instance_tenancy"}:                        replacesOnlyTo("dedicated", "default"),
	{aws, "aws_vpc_endpoint", "private_dns_enabled"}:            replacesUnlessInterface,
	{aws, "aws_vpc", "cidr_block"}:                              replacesUnless("ipv4_netmask_length"),

	{"hashicorp/null", "null_resource", "triggers"}:         replacesUnlessNullsAreAdded,
	{random, "random_id", "keepers"}:                        replacesUnlessNullsAreAdded,
	{random, "random_integer", "keepers"}:                   replacesUnlessNullsAreAdded,
	{random, "random_password", "keepers"}:                  replacesUnlessNullsAreAdded,
	{random, "random_pet", "keepers"}:                       replacesUnlessNullsAreAdded,
	{random, "random_shuffle", "keepers"}:                   replacesUnlessNullsAreAdded,
	{random, "random_string", "keepers"}:                    replacesUnlessNullsAreAdded,
	{random, "random_uuid", "keepers"}:                      replacesUnlessNullsAreAdded,
	{random, "random_uuid4", "keepers"}:                     replacesUnlessNullsAreAdded,
	{random, "random_uuid7", "keepers"}:                     replacesUnlessNullsAreAdded,
	{tls, "tls_locally_signed_cert", "early_renewal_hours"}: replacesIfRenewalIsEarlier,
	{tls, "tls_self_signed_cert", "early_renewal_hours"}:    replacesIfRenewalIsEarlier,
	{random, "random_password", "override_special"}:         replacesSpecials,
	{random, "random_string", "override_special"}:           replacesSpecials,
}

// replacementOf says what a difference in an argument does.
func (o *Object) replacementOf(attr *schema.Attribute, d Difference) schema.Replacement {
	if row := replacements[subject{o.Provider, o.Type, d.Path}]; row != nil {
		return row(o, d)
	}
	// What the provider has computed for an argument that was left out may be empty.
	mayBeComputed := attr.Computed && !value.NotNull(d.Before)
	if attr.Replacement == schema.MayReplace && !mayBeComputed && isSet(d.Before) && isSet(d.After) {
		return attr.BetweenValues
	}
	return attr.Replacement
}

// isSet reports whether the plan holds for v an unknown, or a value that is not null, empty, zero or false.
// So it is taken to be for a text that can't be seen, and for an attribute of a deployed resource.
func isSet(v cty.Value) bool {
	if h := value.HoleOf(v); h != nil && !v.IsKnown() {
		isOther := func(origin value.Origin) bool {
			return origin.Reason != value.Deployed && origin.Reason != value.Changed
		}
		return h.May == value.Unknown || value.NotNull(v) || len(h.Origins) > 0 && !slices.ContainsFunc(h.Origins, isOther)
	}
	return !isZero(value.Bare(v))
}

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

func replacesUnlessInterface(o *Object, _ Difference) schema.Replacement {
	given := o.given("vpc_endpoint_type")
	switch kind, _ := textOf(given); {
	case !given.IsKnown():
		return schema.MayReplace
	case kind == "Interface":
		return schema.InPlace
	}
	return schema.Replaces
}

// replacesOnceKnown is for an argument whose provider plans an update while the new value is unknown.
func replacesOnceKnown(_ *Object, d Difference) schema.Replacement {
	switch {
	case !isSet(d.Before) || !isSet(d.After):
		return schema.MayReplace
	case value.IsUnknown(d.After):
		return schema.InPlace
	case value.MayOf(d.After) == value.Whole:
		return schema.Replaces
	}
	return schema.MayReplace
}

// replacesSpecials is for override_special, where only the way from "" to null is an update.
func replacesSpecials(o *Object, d Difference) schema.Replacement {
	switch {
	case !d.Before.IsKnown() || !d.After.IsKnown():
		return replacesOnceKnown(o, d)
	case isEmpty(d.Before) && d.After.IsNull():
		return schema.InPlace
	}
	return schema.Replaces
}

// replacesUnlessNullsAreAdded is for keepers and triggers, which are updated from { a = "1" } to { a = "1", b = null }.
func replacesUnlessNullsAreAdded(_ *Object, d Difference) schema.Replacement {
	if isEmpty(d.Before) && isEmpty(d.After) {
		return schema.InPlace
	}
	if !value.IsContainer(d.After) || !d.Before.IsKnown() {
		return schema.Replaces
	}
	fields := value.Fields(d.After)
	if !d.Before.IsNull() {
		for key, old := range value.Fields(d.Before) {
			if now, ok := fields[key]; !ok || value.TermOf(now) != value.TermOf(old) {
				return schema.Replaces
			}
			delete(fields, key)
		}
	}
	for _, added := range fields {
		if !added.IsNull() {
			return schema.Replaces
		}
	}
	return schema.InPlace
}

// replacesIfRenewalIsEarlier is for a certificate, which is replaced if the clock has passed the new time for its renewal.
func replacesIfRenewalIsEarlier(_ *Object, d Difference) schema.Replacement {
	before := value.Bare(d.Before)
	after := value.Bare(d.After)
	isNumber := func(v cty.Value) bool { return v.IsKnown() && !v.IsNull() && v.Type() == cty.Number }
	if isNumber(before) && isNumber(after) && after.LessThan(before).True() {
		return schema.InPlace
	}
	return schema.MayReplace
}

// replacesOnlyTo is for an argument that is replaced from the value other to target, and updated to any other value.
func replacesOnlyTo(target, other string) func(*Object, Difference) schema.Replacement {
	return func(_ *Object, d Difference) schema.Replacement {
		before, _ := textOf(d.Before)
		switch after, isKnown := textOf(d.After); {
		case after == target && before == other:
			return schema.Replaces
		case after == target || !isKnown:
			return schema.MayReplace
		}
		return schema.InPlace
	}
}

// inNetworkBalancer applies a rule to a network load balancer. One of the default type is updated in place.
func inNetworkBalancer(rule func(Difference) schema.Replacement) func(*Object, Difference) schema.Replacement {
	return func(o *Object, d Difference) schema.Replacement {
		given := o.given("load_balancer_type")
		switch kind, _ := textOf(given); {
		case kind == "network":
			return rule(d)
		case kind == "application" || given.IsNull():
			return schema.InPlace
		}
		return schema.MayReplace
	}
}

func replacesFromOrToNone(d Difference) schema.Replacement {
	had, seesBefore := itemsOf(d.Before)
	has, seesAfter := itemsOf(d.After)
	switch {
	case !seesBefore || !seesAfter:
		return schema.MayReplace
	case len(had) == 0 || len(has) == 0:
		return schema.Replaces
	}
	return schema.InPlace
}

func replacesOnRemoval(d Difference) schema.Replacement {
	had, seesBefore := itemsOf(d.Before)
	has, seesAfter := itemsOf(d.After)
	switch gone, _ := unmatched(had, has, value.TermOf); {
	case !seesBefore || !seesAfter:
		return schema.MayReplace
	case len(gone) == 0:
		return schema.InPlace
	case len(has) < len(had):
		return schema.Replaces
	}
	return schema.MayReplace
}

// updatedBlocks are top-level block types in which any change is made in place. The probe can't plan one.
var updatedBlocks = map[subject]bool{
	{aws, "aws_cloudwatch_metric_alarm", "metric_query"}:  true,
	{aws, "aws_dynamodb_table", "attribute"}:              true,
	{aws, "aws_dynamodb_table", "global_secondary_index"}: true,
	{aws, "aws_wafv2_web_acl", "default_action"}:          true,
	{aws, "aws_wafv2_web_acl", "rule"}:                    true,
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

// fillsDefaults reports whether the provider adds defaults to the JSON in an argument before it compares, such as "essential": true.
func (o *Object) fillsDefaults(name string) bool {
	return o.Provider == aws && name == "container_definitions"
}

// sameOnceApplied gives, for an attribute that is known only after apply, another that it then equals.
var sameOnceApplied = map[subject]string{
	{aws, "aws_cloudwatch_log_group", "id"}:      "name",
	{aws, "aws_dynamodb_table", "id"}:            "name",
	{aws, "aws_ecr_repository", "id"}:            "name",
	{aws, "aws_iam_group", "id"}:                 "name",
	{aws, "aws_iam_instance_profile", "id"}:      "name",
	{aws, "aws_iam_policy", "id"}:                "arn",
	{aws, "aws_iam_role", "id"}:                  "name",
	{aws, "aws_iam_user", "id"}:                  "name",
	{aws, "aws_kms_key", "key_id"}:               "id",
	{aws, "aws_lambda_function", "id"}:           "function_name",
	{aws, "aws_lb", "id"}:                        "arn",
	{aws, "aws_lb_listener", "id"}:               "arn",
	{aws, "aws_lb_target_group", "id"}:           "arn",
	{aws, "aws_route53_zone", "zone_id"}:         "id",
	{aws, "aws_s3_bucket", "id"}:                 "bucket",
	{aws, "aws_secretsmanager_secret", "id"}:     "arn",
	{aws, "aws_sns_topic", "id"}:                 "arn",
	{aws, "aws_sqs_queue", "url"}:                "id",
	{aws, "aws_ssm_parameter", "id"}:             "name",
	{schema.Builtin, "terraform_data", "output"}: "input",
}

// recomputedOnlyIf gives, for an attribute that an update may make unknown, the flag without which it is kept.
var recomputedOnlyIf = map[subject]string{
	{aws, "aws_lambda_function", "qualified_arn"}:        "publish",
	{aws, "aws_lambda_function", "qualified_invoke_arn"}: "publish",
	{aws, "aws_lambda_function", "version"}:              "publish",
	{aws, "aws_launch_template", "default_version"}:      "update_default_version",
}

// volatile matches the names of attributes that the old SDK is often told to make unknown in an update. It is for those not probed.
var volatile = regexp.MustCompile(`version|revision|generation|modified|updated|etag|hash|sha\d|md5|checksum|fingerprint|qualified|status|effective_|^terraform_labels$|^metadata$|^manifest$|^outputs$`)

// recomputes says whether an update makes a computed attribute unknown: Whole if not, Unknown if so, both if that depends.
func (o *Object) recomputes(name string) value.May {
	const maybe = value.Whole | value.Unknown
	if o.Schema == nil {
		return maybe
	}
	var fact schema.Recomputation
	attr := o.Schema.Attribute(name)
	if attr != nil {
		fact = attr.Recomputation
	}
	if flag := recomputedOnlyIf[subject{o.Provider, o.Type, name}]; flag != "" && o.given(flag).IsKnown() {
		if isZero(value.Bare(o.given(flag))) {
			return value.Whole
		}
		fact.After = slices.Concat(fact.After, fact.MayAfter)
	}
	switch {
	case fact.Kind == schema.NeverRecomputed:
		return value.Whole
	case fact.Kind != schema.MayBeRecomputed:
	case !o.Schema.Legacy || attr != nil && volatile.MatchString(name):
		// The newer framework makes all unknown, but for those that the provider tells it to keep.
		return maybe
	default:
		return value.Whole
	}
	may := value.Whole
	for _, d := range o.Differences {
		// A default tag does what one of the resource's own does.
		cause := strings.TrimSuffix(d.Names[0], "_all")
		isCause := fact.Kind == schema.AlwaysRecomputed || slices.Contains(fact.After, cause)
		switch {
		case isCause && d.Sure:
			return value.Unknown
		case isCause || slices.Contains(fact.MayAfter, cause):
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
