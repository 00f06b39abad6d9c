package main

import (
	"regexp"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"hcl-ls/cmd/packschemas/plugin"
)

// maxSamples is the number of values that are tried for one argument.
const maxSamples = 8

// sample returns the nth value to try for a field, or the last if there are fewer.
func (s *subject) sample(f field, n int) cty.Value {
	if f.Nested != nil {
		count := max(f.Nested.Min, 1)
		return cty.NumberIntVal(int64(count))
	}
	texts := s.samples[f.path]
	if texts == nil {
		texts = usualSamples(f)
	}
	return sampleOf(f.Attribute.Type, texts, n)
}

// usualSamples returns the texts to try for an argument of which the provider has said nothing.
func usualSamples(f field) []string {
	switch {
	case parent(f.path) == "timeouts" || strings.HasSuffix(f.Name, "_duration"):
		return []string{"1m", "2m"}
	case strings.HasSuffix(f.Name, "version"):
		return []string{"6.0", "7.0"} // often only a downgrade replaces
	case strings.HasSuffix(f.Name, "_pem"):
		// The provider tls replaces an instance only if its state holds something of this form.
		return []string{"-----BEGIN KEY-----\nAAAA\n-----END KEY-----\n", "-----BEGIN KEY-----\nBBBB\n-----END KEY-----\n"}
	case strings.HasSuffix(f.Name, "_permission"):
		return []string{"0644", "0600"}
	case timeName.MatchString(f.Name):
		return times
	}
	// They differ from those of other arguments, so that a copy shows.
	return []string{f.Name + "1", f.Name + "2"}
}

var (
	timeName     = regexp.MustCompile(`(_time|_date|_at|timestamp|rfc3339)$`)
	times        = []string{"2130-01-01T00:00:00Z", "2131-01-01T00:00:00Z"}
	usualNumbers = []int64{1, 2, 10000}
)

// sampleOf returns the nth value of type t that can be made of some texts, or the last.
// From one to the next, a collection has its element changed, and at the end it grows.
func sampleOf(t cty.Type, texts []string, n int) cty.Value {
	text := texts[min(n, len(texts)-1)]
	switch {
	case t.IsCollectionType():
		elements := []cty.Value{sampleOf(t.ElementType(), texts, min(n, len(texts)-1))}
		if n >= len(texts) {
			elements = append(elements, sampleOf(t.ElementType(), texts, 0))
		}
		return collectionOf(t, elements)
	case t.IsObjectType():
		values := map[string]cty.Value{}
		for name, inner := range t.AttributeTypes() {
			values[name] = sampleOf(inner, texts, n)
		}
		return cty.ObjectVal(values)
	case t.IsTupleType():
		return cty.NullVal(t)
	case t == cty.Bool:
		return cty.BoolVal(n == 0)
	case t == cty.Number:
		if number, err := cty.ParseNumberVal(text); err == nil {
			return number
		}
		return cty.NumberIntVal(usualNumbers[min(n, len(usualNumbers)-1)])
	}
	return cty.StringVal(text)
}

func collectionOf(t cty.Type, elements []cty.Value) cty.Value {
	switch {
	case t.IsListType():
		return cty.ListVal(elements)
	case t.IsSetType():
		return cty.SetVal(elements)
	}
	return keyed(elements)
}

// How providers word the value that they want. A sample may use the pattern's groups.
var valueRules = []struct {
	pattern *regexp.Regexp
	samples []string
}{
	{regexp.MustCompile(`Expected an? .*? ID that matched.*?> (/\S+)`), []string{"$1", "${1}2"}},
	{regexp.MustCompile(`(?:in the range \(|between )(-?\d+)\S* (?:-|and) (\d+)`), []string{"$1", "$2"}},
	{regexp.MustCompile(`at least \(?(\d+)`), []string{"$1", "1$1"}},
	{regexp.MustCompile(`\bARN\b`), []string{"arn:aws:iam::123456789012:role/first", "arn:aws:iam::123456789012:role/second"}},
	{regexp.MustCompile(`(?i)account ID`), []string{"123456789012", "210987654321"}},
	{regexp.MustCompile(`AWS Region`), []string{"us-west-2", "us-east-2"}},
	{regexp.MustCompile(`JSON`), []string{`{"a":1}`, `{"a":2}`}},
	{regexp.MustCompile(`CIDR`), []string{"10.0.0.0/16", "10.0.0.0/8", "10.1.0.0/16"}},
	{regexp.MustCompile(`\bIP(?:v4)?\b`), []string{"10.0.0.1", "10.0.0.2"}},
	{regexp.MustCompile(`(?i)\burl\b`), []string{"https://example.com/1", "https://example.com/2"}},
	{regexp.MustCompile(`RFC ?3339`), times},
	{regexp.MustCompile(`UUID`), []string{"12345678-1234-1234-1234-123456789011", "12345678-1234-1234-1234-123456789012"}},
	{regexp.MustCompile(`(?i)\bduration\b`), []string{"1h", "2h"}},
}

var (
	allowedList   = regexp.MustCompile(`(?:one of:? \[|Valid Values: \[?)([^\]]*)`)
	listItem      = regexp.MustCompile(`"([^"]*)"|(\w[\w./:-]*)`)
	aboutLength   = regexp.MustCompile(`length|characters|elements|items`)
	attributeStep = regexp.MustCompile(`\.\w+`)
	setElement    = regexp.MustCompile(`\[Value\(.*\)\]`)
	// combination matches a complaint about which arguments go together.
	combination = regexp.MustCompile(`conflicts with|be specified|be configured|attributes? specified`)
)

// wanted returns the values that a message asks for, or nil.
func wanted(message string) []string {
	if list := allowedList.FindStringSubmatch(message); list != nil {
		return itemsOf(list[1])
	}
	if aboutLength.MatchString(message) {
		return nil
	}
	var texts []string
	for _, rule := range valueRules {
		if match := rule.pattern.FindStringSubmatchIndex(message); match != nil {
			for _, sample := range rule.samples {
				texts = append(texts, string(rule.pattern.ExpandString(nil, sample, message, match)))
			}
			break
		}
	}
	return texts
}

// itemsOf returns the items of a list such as `"a" "b"`. Of a long one it returns some, from the first to the last.
func itemsOf(list string) []string {
	var items []string
	for _, match := range listItem.FindAllStringSubmatch(list, -1) {
		if item := match[1] + match[2]; item != "" {
			items = append(items, item)
		}
	}
	if len(items) <= maxSamples {
		return items
	}
	spread := make([]string, maxSamples)
	for i := range spread {
		spread[i] = items[i*(len(items)-1)/(maxSamples-1)]
	}
	return spread
}

// learnSamples validates a shape that writes all within the path outer, and notes the values that the complaints ask for.
// It writes results too, since a made-up state needs values for them.
func (s *subject) learnSamples(outer string) {
	var edits []edit
	for _, path := range s.paths {
		if within(path, outer) {
			edits = append(edits, edit{path, s.sample(s.fields[path], 0)})
		}
	}
	var hidden []string
	for _, c := range s.validate(s.edited(s.least(), edits)) {
		message := messageOf(c)
		if !combination.MatchString(message) {
			s.learnFrom(c.Path, message)
		} else if c.Path != outer && within(c.Path, outer) {
			hidden = append(hidden, c.Path)
		}
	}
	// In the old SDK, a conflict hides an argument's own rule.
	slices.Sort(hidden)
	for _, path := range slices.Compact(hidden) {
		s.learnSamples(path)
	}
}

// learnFrom notes the values that a complaint asks for. One within a set points at the whole block, and names the argument.
func (s *subject) learnFrom(pointedAt, message string) {
	texts := wanted(message)
	if texts == nil {
		return
	}
	steps := attributeStep.FindAllString(setElement.ReplaceAllString(message, ""), -1)
	for _, path := range s.paths {
		isNamed := within(path, pointedAt) && slices.Contains(steps, "."+s.fields[path].Name)
		if (path == pointedAt || isNamed) && s.samples[path] == nil {
			s.samples[path] = texts
		}
	}
}

func messageOf(c plugin.Complaint) string {
	return strings.Join(strings.Fields(c.Summary+": "+c.Detail), " ")
}
