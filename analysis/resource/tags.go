package resource

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/eval"
	"hcl-ls/analysis/schema"
	"hcl-ls/analysis/value"
)

// allTags is AWS's tags_all: the provider's default tags and the resource's own, without those in ignore_tags.
func (o *Object) allTags(attr *schema.Attribute) cty.Value {
	own := o.given("tags")
	tags := o.mergedOwnTags()
	hasEmptyValue := slices.ContainsFunc(slices.Collect(maps.Values(tags.elements)), isEmpty)
	if o.Schema.Legacy && hasEmptyValue {
		// The old SDK leaves that element unknown, or all of them.
		return o.derived(attr, value.Any, own)
	}
	return o.planMerged(attr, tags)
}

// defaultTags is what the data source aws_default_tags reads.
func (o *Object) defaultTags(attr *schema.Attribute) cty.Value {
	if o.Action != Read || o.Settings == cty.NilVal {
		return cty.NilVal
	}
	return o.mergedTags(cty.NullVal(attr.Type)).value(attr.Type)
}

func (o *Object) mergedOwnTags() merged { return o.mergedTags(o.given("tags")) }

// mergedTags returns the provider's default tags with own over them, and without those that the provider ignores.
func (o *Object) mergedTags(own cty.Value) merged {
	tags := merge(o.setting(defaultTags), own)
	for key, tag := range value.Fields(own) {
		if tag.IsNull() && !o.Schema.Legacy {
			tags.elements[key] = cty.StringVal("")
		}
	}
	tags.drop(o.setting(ignoredTags), func(key, ignored string) bool { return key == ignored })
	tags.drop(o.setting(ignoredPrefixes), strings.HasPrefix)
	return tags
}

// attribution is the label that Google's provider adds to most new resources.
const attribution = "goog-terraform-provisioned"

// allLabels is Google's terraform_labels and effective_labels: the provider's default labels and the resource's own.
func (o *Object) allLabels(attr *schema.Attribute) cty.Value {
	labels := o.mergedLabels()
	switch {
	case o.labelsArgument() == "" || attr.Unset == schema.Unknown:
		return cty.NilVal
	case attr.Unset == schema.Unprobed && len(labels.elements) == 0:
		return o.undecided(attr)
	case attr.Unset == schema.Unprobed:
		// Whether it has the attribution label is open.
		labels.complete = false
	case attr.Unset != schema.Varies:
		// The probe saw labels even where none were set. A forwarding rule, for one, has none.
		adds := o.setting(addsAttribution)
		labels.sources = append(labels.sources, adds)
		labels.complete = labels.complete && adds.IsKnown()
		if adds.IsKnown() && !value.Bare(adds).RawEquals(cty.False) {
			labels.elements[attribution] = cty.StringVal("true")
		}
	}
	all := o.planMerged(attr, labels)
	if !all.IsKnown() {
		return all
	}
	return value.Map(all, func(_, label cty.Value) cty.Value {
		if isEmpty(label) {
			return o.hole(value.Computed, attr.Name, cty.String)
		}
		return label
	})
}

func (o *Object) mergedLabels() merged {
	return merge(o.setting(defaultLabels), o.given(o.labelsArgument()))
}

// labelsArgument returns the name under which a resource of Google's takes its labels, or "".
func (o *Object) labelsArgument() string {
	if o.Provider == aws {
		return ""
	}
	for _, name := range []string{"resource_labels", "labels"} {
		if attr := o.Schema.Attribute(name); attr != nil && attr.Optional {
			return name
		}
	}
	return ""
}

// replacementOfTags says what a change of the resource's tags or labels does.
func (o *Object) replacementOfTags() schema.Replacement {
	if attr := o.Schema.Attribute(cmp.Or(o.labelsArgument(), "tags")); attr != nil {
		return attr.Replacement
	}
	return schema.MayReplace
}

// planMerged returns the attribute in which a provider plans some merged maps:
//
//	tags = { Name = "web" }          # tags_all is known
//	tags = { Vpc = aws_vpc.new.id }  # all of it is known after apply
//	tags = {}                        # likewise, in the old SDK, if there are no default tags
func (o *Object) planMerged(attr *schema.Attribute, m merged) cty.Value {
	mayBeComputed := o.Schema.Legacy && (len(m.elements) == 0 || m.mayLoseKeys)
	may := value.Whole
	switch ofSources := value.ScanAll(m.sources...).May; {
	case !ofSources.Has(value.Whole):
		may = value.Unknown
	case ofSources != value.Whole || mayBeComputed && !m.complete:
		may |= value.Unknown
	case mayBeComputed:
		may = value.Unknown
	default:
		if all := m.value(attr.Type); all != cty.NilVal {
			return all
		}
	}
	return o.derived(attr, may, cty.TupleVal(m.sources))
}

// merged is what we know of a map that a provider merges from several.
type merged struct {
	// elements holds those that are seen, and not null.
	elements map[string]cty.Value
	// sources are all the values that went into it.
	sources []cty.Value
	// complete says that elements has just the keys that the plan has.
	complete bool
	// mayLoseKeys says that the plan may lack some of elements.
	mayLoseKeys bool
}

// merge returns the elements of some maps, of which the later win.
func merge(sources ...cty.Value) merged {
	m := merged{elements: map[string]cty.Value{}, sources: sources, complete: true}
	for _, source := range sources {
		m.complete = m.complete && source.IsKnown()
		for key, element := range value.Fields(source) {
			if !element.IsNull() {
				m.elements[key] = element
			}
		}
	}
	return m
}

// drop removes the elements whose key matches one of patterns, which is a collection of strings or null.
func (m *merged) drop(patterns cty.Value, matches func(key, pattern string) bool) {
	if !patterns.IsWhollyKnown() {
		m.sources = append(m.sources, patterns)
		m.complete = false
		m.mayLoseKeys = true
		return
	}
	if !value.IsContainer(patterns) {
		return
	}
	for _, element := range value.Elements(patterns) {
		if pattern, ok := textOf(element); ok {
			maps.DeleteFunc(m.elements, func(key string, _ cty.Value) bool { return matches(key, pattern) })
		}
	}
}

// value returns the map as one of type t. It returns cty.NilVal if that is not known.
func (m merged) value(t cty.Type) cty.Value {
	all, err := eval.Convert(cty.ObjectVal(m.elements), t)
	if !m.complete || err != nil {
		return cty.NilVal
	}
	return value.Inherit(all, m.sources...)
}

// described returns the map to be compared with another and shown. If it is not complete, that is a hole which has a term of all its sources.
func (m merged) described() cty.Value {
	if m.complete {
		return value.Inherit(cty.ObjectVal(m.elements), m.sources...)
	}
	s := value.ScanAll(m.sources...)
	unseen := value.Hole{May: value.Whole, Origins: s.Origins}.New(cty.Map(cty.String))
	return s.MarkSecrets(value.Identified(unseen, value.TermOf(cty.TupleVal(m.sources))))
}

// agreesWith reports whether the state's map old certainly has just these elements. Google's attribution label stays as it is.
func (m merged) agreesWith(old cty.Value) bool {
	olds := value.Fields(old)
	delete(olds, attribution)
	isSame := func(a, b cty.Value) bool { return value.Bare(a).RawEquals(value.Bare(b)) }
	return m.complete && maps.EqualFunc(m.elements, olds, isSame)
}
