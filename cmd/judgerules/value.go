package main

import (
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/constraint"
)

// Values such as people write.
var (
	commonStrings = []string{
		"example", "payments-prod", "orders2", "my_table", "WebServer", "The team's bucket.", "app.example.com", "ops@example.com",
		"us-west-2", "210987654321", "arn:aws:s3:::my-bucket", "arn:aws:kms:eu-west-1:210987654321:key/1234abcd", "s3://my-bucket/data",
		"172.16.4.0/24", "192.168.1.20", "https://app.example.com/hook", `{"Version":"2012-10-17","Statement":[]}`, "2027-06-01T12:30:00Z",
		"0f8fad5b-d9cb-469f-a165-70867728950e", "PT15M", "300s", "aGVsbG8=", "15", "user:jane@example.com", "projects/acme/locations/us",
		"/subscriptions/0f8fad5b-d9cb-469f-a165-70867728950e/resourceGroups/prod/providers/Microsoft.Web/sites/shop",
		"https://prod.vault.azure.net/keys/disk/4d2f",
	}
	commonNumbers = []string{"0", "1", "2", "5", "10", "30", "60", "100", "443", "512", "1024", "3600", "86400"}
)

// value draws one of a type that passes a rule, which may be nil. It returns cty.NilVal for a type that it can't draw.
func (d *drawer) value(t cty.Type, rule *constraint.Rule) cty.Value {
	switch {
	case t == cty.Bool:
		return cty.BoolVal(d.IntN(2) == 0)
	case t == cty.String:
		return cty.StringVal(pick(d, passing(rule, commonStrings)))
	case t == cty.Number:
		return cty.MustParseNumberVal(pick(d, passing(rule, commonNumbers)))
	case !t.IsCollectionType() || !t.ElementType().IsPrimitiveType():
		return cty.NilVal
	case t.IsMapType():
		return cty.MapVal(map[string]cty.Value{"team": d.value(t.ElementType(), rule)})
	}
	return cty.ListVal([]cty.Value{d.value(t.ElementType(), rule)})
}

// passing returns the values that a rule suggests, and those of common that pass it. If there are none, it returns common.
func passing(rule *constraint.Rule, common []string) []string {
	if rule == nil {
		return common
	}
	texts := append(rule.Choices(), common...)
	for _, check := range rule.Checks {
		if _, form, isID := strings.Cut(check.Label, "ID of the form "); isID {
			texts = append(texts, strings.ReplaceAll(form, "…", "prod"))
		}
		if check.Kind == constraint.Range && check.Min != nil {
			texts = append(texts, constraint.Decimal(*check.Min))
		}
	}
	texts = slices.DeleteFunc(texts, func(text string) bool { return rule.Refusal(text) != nil })
	if len(texts) == 0 {
		return common
	}
	return texts
}
