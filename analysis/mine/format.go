package mine

import (
	"regexp"
	"slices"
	"strings"

	"hcl-ls/analysis/constraint"
	"hcl-ls/internal/lazy"
)

// A format is a claim that a provider makes by name.
type format struct {
	wording func() *regexp.Regexp
	claim   claim
}

// matching returns a format that a regular expression tells. The first value is an example, and the others just fail.
func matching(wording, label, expression string, values ...string) format {
	check := constraint.Check{Kind: constraint.Match, Text: expression, Label: label}
	return format{lazy.Regexp(wording), claim{Check: check, examples: values[:1], outside: values[1:]}}
}

// parsed is like matching, for a format that package constraint knows by name.
func parsed(wording, label, name string, values ...string) format {
	f := matching(wording, label, name, values...)
	f.claim.Kind = constraint.Format
	return f
}

// or adds examples, for the arguments that take only a part of the format.
func (f format) or(examples ...string) format {
	f.claim.examples = slices.Concat(f.claim.examples, examples)
	return f
}

// unfinished says that the format is only the provider's first step, so that it may refuse the examples at a later one.
func (f format) unfinished() format {
	f.claim.inside = f.claim.examples
	f.claim.examples = nil
	return f
}

// near adds values that a provider may take beside the format, whatever its message says.
func (f format) near(values ...string) format {
	f.claim.neighbours = values
	return f
}

const (
	saysARN  = `is an invalid ARN|cannot be parsed as an ARN|must be a valid ARN`
	saysCIDR = `valid (?:IP(?:v[46])? )?CIDR|contain a valid (?:network )?Value`
	saysIP   = `(?i)valid IP(?:v[46])?(?: address|,|$)|to IP address`
	saysURL  = `to have a host|to have a url with schema|to be a valid url`

	someARN   = "arn:aws:iam::123456789012:role/a"
	someUUID  = "12345678-1234-1234-1234-123456789abc"
	someGroup = "/subscriptions/" + someUUID + "/resourceGroups/a"
)

// formats has the mildest claim of a wording first. Each is tested by itself.
var formats = []format{
	matching(saysARN, "be an ARN", `^arn:([^:]*:){4}`, someARN, "aws:iam::123456789012:role/a", "arn:aws:iam::123456789012").near("*", "123456789012"),
	matching(saysARN, "have a partition that starts with aws", `^arn:aws[^:]*:`, someARN, "arn:a:iam::123456789012:role/a"),
	matching(`is an invalid ARN`, "have an account ID of 12 digits, or none", `^([^:]*:){4}(\d{12}|[a-z][^:]*)?:`, someARN, "arn:aws:iam::12345678901:role/a", "arn:aws:iam::*:role/a"),
	matching(`look like AWS Account ID|valid AWS account ID`, "be an account ID of 12 digits", `^\d{12}$`, "123456789012", "12345678901", "1234567890123").near("*"),
	matching(`look like AWS Region|valid AWS Region`, "be a region, such as us-east-1", `^[a-z]+(-[a-z]+)+-\d+$`, "us-east-1", "us-east-1a", "us-east").near("global", "aws-global"),
	matching(`valid UUID`, "be a UUID", `^[[:xdigit:]]{8}(-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}$`, someUUID, someUUID[1:], strings.ReplaceAll(someUUID, "-", "")),
	matching(`Azure ID: parse`, "be a resource ID, which starts with /", `^/|://`, someGroup, someGroup[1:], "a:b").unfinished(),
	matching(saysURL, "be a URL", `^[A-Za-z][-+.\w]*://[^/]`, "https://example.com/a", "example.com/a", "https:///a").or("sb://example.com"),
	matching(saysURL, "start with http:// or https://", `^(?i:https?)://`, "http://example.com/a", "ftp://example.com/a").near("ws://a.com", "wss://a.com", "sb://a.com", "s3://a"),
	matching(`schema of: "https"`, "start with https://", `^(?i:https)://`, "https://example.com/a", "http://example.com/a"),
	matching(`must (?:begin|start) with s3://\)`, "start with s3://", `^s3://`, "s3://abc/a", "abc/a", "S3://abc/a", "https://abc/a"),
	matching(`expected 2 or 3 path segments`, "be the URL of an item in a key vault", `^[^/]*(//[^/]*)?/+[^/]+/[^/]`, "https://a.vault.azure.net/keys/a/1", "https://a.vault.azure.net/a").or("https://a.vault.azure.net/secrets/a/1", "https://a.vault.azure.net/keys/a", "https://a.vault.azure.net/secrets/a"),
	matching(`expected 'P' period mark`, "be an ISO 8601 duration, such as PT1H", `^[-+]?P`, "PT1H", "1H", "pt1h").unfinished(),
	matching(`IAM members must have one of`, "be a member, such as user:a@example.com", `:|allUsers|allAuthenticatedUsers|project(Owners|Readers|Writers)`, "user:a@example.com", "a@example.com", "allusers").near("projectEditors", "projectViewers"),
	matching(`format of "hh24:mi-hh24:mi"`, "be a window, such as 03:00-04:00", `^\d\d?:\d\d-\d\d?:\d\d$`, "03:00-04:00", "03:00", "0300-0400"),
	matching(`format of "ddd:hh24:mi-ddd:hh24:mi"`, "be a window, such as mon:03:00-mon:04:00", `^(?i)[a-z]{3}:\d\d?:\d\d-[a-z]{3}:\d\d?:\d\d$`, "mon:03:00-mon:04:00", "03:00-04:00", "monday:03:00-monday:04:00"),
	matching(`in the form HH:MM:SS|'HH':'mm':'ss'`, "be a time, such as 08:30:00", `\d:\d\d?:\d`, "08:30:00", "08:30", "083000"),
	matching(`cannot parse '.*' as int`, "be a whole number", `^[-+]?\d+$`, "1", "1.5", "1x").or("10", "100"),
	parsed(`(?i)invalid JSON|not valid JSON|looking for beginning of value`, "be JSON", "json", `{"a":"b"}`, `{"a":"b",}`, `{a:"b"}`).or("{}", "[]").near("a: b"),
	parsed(saysCIDR, "be a CIDR block", "cidr", "10.0.0.0/16", "10.0.0.0", "10.0.0.0/33").or("10.0.0.0/24", "10.0.0.0/28", "2001:db8::/56").near("*"),
	parsed(saysCIDR, "have no host bits set", "network", "10.0.0.0/16", "10.0.0.1/16", "10.0.0.1/28", "2001:db8::1/56").or("10.0.0.0/24", "10.0.0.0/28", "2001:db8::/56"),
	parsed(saysIP, "be an IP address", "ip", "10.0.0.1", "10.0.0.256", "10.0.0.0/16").or("2001:db8::1").near("*"),
	parsed(`RFC ?3339`, "be a time, such as 2030-01-01T00:00:00Z", "rfc3339", "2030-01-01T00:00:00Z", "2030-01-01", "2030-01-01T00:00:00", "2030-01-01T00:00Z"),
	parsed(`(?i)\bbase64(?:-encoded| string| encoded| value)`, "be base64", "base64", "YQ==", "YQ", "YQ-_"),
	parsed(`time: invalid duration`, "be a duration, such as 90s", "duration", "1h", "1", "1d").or("90s", "3600s", "86400s"),
}

func formatClaims(message string) []claim {
	var claims []claim
	for _, f := range formats {
		if f.wording().MatchString(message) {
			claims = append(claims, f.claim)
		}
	}
	return claims
}
