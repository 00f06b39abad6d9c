package resource

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/config"
	"hcl-ls/analysis/digest"
	"hcl-ls/analysis/eval"
	"hcl-ls/analysis/schema"
	"hcl-ls/analysis/value"
	"hcl-ls/internal/derived"
)

// A setting is an argument of a provider block that shows in the plan of its resources. It lies in a nested block, if that is named.
type setting struct{ block, argument string }

var (
	defaultTags     = setting{"default_tags", "tags"}
	ignoredTags     = setting{"ignore_tags", "keys"}
	ignoredPrefixes = setting{"ignore_tags", "key_prefixes"}
	defaultLabels   = setting{argument: "default_labels"}
	addsAttribution = setting{argument: "add_terraform_attribution_label"}
	defaultProject  = setting{argument: "project"}
	defaultRegion   = setting{argument: "region"}
	defaultZone     = setting{argument: "zone"}

	settings = []setting{defaultTags, ignoredTags, ignoredPrefixes, defaultLabels, addsAttribution, defaultProject, defaultRegion, defaultZone}
)

// HasSettings reports whether a provider block sets anything that shows in the plan of its resources.
func HasSettings(provider *config.Decl) bool {
	isSet := func(s setting) bool {
		if s.block != "" {
			return len(provider.Nested(s.block)) > 0 || provider.Block.Body.Attributes[s.block] != nil
		}
		return provider.Block.Body.Attributes[s.argument] != nil
	}
	// Each resource of each instance asks.
	type hasSettings struct{}
	return derived.Note(&provider.Notes, hasSettings{}, func() bool { return slices.ContainsFunc(settings, isSet) })
}

// SettingsOf returns all that resources can see of a provider's configuration, as one value.
func SettingsOf(provider *eval.Config) cty.Value {
	fields := make(map[string]cty.Value, len(settings))
	for _, s := range settings {
		fields[s.argument] = s.in(provider)
	}
	return cty.ObjectVal(fields)
}

// AccountOf returns the term of all in a provider's configuration that may decide where its resources are: all but tags and labels.
func AccountOf(provider *eval.Config) digest.Hash {
	rest := &eval.Config{Arguments: maps.Clone(provider.Arguments), Blocks: maps.Clone(provider.Blocks)}
	for _, s := range []setting{defaultTags, ignoredTags, defaultLabels, addsAttribution} {
		delete(rest.Blocks, s.block)
		delete(rest.Arguments, cmp.Or(s.block, s.argument))
	}
	return rest.Term()
}

// WhereRead returns the term of the settings that decide what a data source reads.
func (o *Object) WhereRead() digest.Hash {
	return value.TermOf(cty.TupleVal([]cty.Value{o.setting(defaultProject), o.setting(defaultRegion), o.setting(defaultZone)}))
}

// in returns the value of the setting in a provider's configuration, which is null if it is left out.
func (s setting) in(provider *eval.Config) cty.Value {
	if s.block == "" {
		return argumentOf(provider, s.argument)
	}
	null := cty.NullVal(cty.DynamicPseudoType)
	blocks := provider.Blocks[s.block]
	if blocks == nil || len(blocks.Items) == 0 {
		return null
	}
	v := argumentOf(blocks.Items[0], s.argument)
	switch {
	case blocks.Sure > 0:
		return v
	case blocks.Unseen.May.Has(value.Unknown):
		return value.OrUnknown(v, v.Type(), blocks.Unseen.Origins)
	}
	return value.Join(v, null, blocks.Unseen.Origins)
}

// setting returns the value of a setting of the instance's provider, which is null if it is left out.
func (o *Object) setting(s setting) cty.Value {
	if o.Settings == cty.NilVal {
		return cty.NullVal(cty.DynamicPseudoType)
	}
	return value.At(o.Settings, s.argument)
}

// fromSetting is for an attribute that takes a setting, where the probe has seen the provider fill it in:
//
//	provider "google" { project = "shop" } # google_pubsub_topic.new.project is "shop"
//
// A setting that is left out comes from the environment of the plan.
func fromSetting(s setting) exception {
	return func(o *Object, attr *schema.Attribute) cty.Value {
		v := o.setting(s)
		text, isKnown := textOf(v)
		// Google's provider shortens a link to the name that it ends in.
		if attr.Unset != schema.ProviderFills || !isKnown || strings.Contains(text, "/") {
			return cty.NilVal
		}
		return concealing(cty.StringVal(text), v)
	}
}

// textOf returns the text of v, if that is a known string and not empty.
func textOf(v cty.Value) (string, bool) {
	if !v.IsKnown() || v.Type() != cty.String || isEmpty(v) {
		return "", false
	}
	return value.Bare(v).AsString(), true
}

// concealing returns v, which a provider makes of the values from. It hides v if any of those is secret.
// Terraform does not, so the mark is not one that can fail a plan.
func concealing(v cty.Value, from ...cty.Value) cty.Value {
	if value.ScanAll(from...).Secret() {
		return v.Mark(value.Concealed)
	}
	return v
}
