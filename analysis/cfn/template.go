// Package cfn reads the outputs and parameters of a CloudFormation template.
//
// The text may be a preview, with holes written ${address} and directives
// written %{…}. A list of entries is complete unless it is called open.
// A YAML alias is followed but never copied, so the work stays in proportion to the text.
package cfn

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

const (
	// maxSize is four times what CloudFormation accepts.
	maxSize = 4 << 20
	// maxFields is far above what an entry can hold. It bounds the work when many entries alias one body.
	maxFields = 64
)

// sections are the top-level keys that tell a template from other YAML or JSON.
var sections = []string{"AWSTemplateFormatVersion", "Resources", "Outputs", "Parameters", "Transform"}

// Template is what a stack offers to its user and asks of them.
type Template struct {
	// Outputs and Parameters are in the order of the text.
	Outputs, Parameters []Entry
	// OpenOutputs and OpenParameters say that a transform, a loop, a merge key,
	// a hole or a directive may add entries that the text doesn't show.
	OpenOutputs, OpenParameters bool
}

// Entry is one output or parameter.
type Entry struct {
	Name, Description string
	// Start and End are the byte offsets of the name, without its quotes.
	Start, End int
	// HasDefault says that a parameter has a default, or may have one in a part that can't be seen.
	HasDefault bool
	// Conditional says that an output has a condition.
	Conditional bool
}

// Parse reads a template in JSON or YAML. It returns nil for any other text, and above 4 MiB.
func Parse(text string) *Template {
	if len(text) > maxSize {
		return nil
	}
	doc := read(text)
	if doc == nil || doc.root.Kind != yaml.MappingNode {
		return nil
	}
	top := index(doc.root)
	if !slices.ContainsFunc(sections, top.has) {
		return nil
	}
	// A directive may repeat or drop any lines, wherever it stands.
	allOpen := top.open || top.has("Transform") || strings.Contains(text, "%{")

	outputs, openOutputs := doc.entries(top.byName["Outputs"], fillOutput)
	parameters, openParameters := doc.entries(top.byName["Parameters"], fillParameter)
	return &Template{
		Outputs:        outputs,
		Parameters:     parameters,
		OpenOutputs:    allOpen || openOutputs,
		OpenParameters: allOpen || openParameters,
	}
}

func fillOutput(e *Entry, body mapping) { e.Conditional = body.has("Condition") }

func fillParameter(e *Entry, body mapping) { e.HasDefault = body.open || body.has("Default") }

// entries lists a section, and says whether it may have more. fill adds to each entry what is particular to the section.
func (d *document) entries(section *yaml.Node, fill func(e *Entry, body mapping)) (entries []Entry, open bool) {
	if section == nil || section.Tag == nullTag {
		return nil, false
	}
	if !isMapping(section) {
		return nil, true
	}
	bodies := index(section)
	for pair := range slices.Chunk(section.Content, 2) {
		key := pair[0]
		if !bodies.has(key.Value) || !isName(key) {
			continue
		}
		body := entryBody(bodies.byName[key.Value])
		// A repeated key is listed once.
		delete(bodies.byName, key.Value)

		e := Entry{Name: key.Value}
		e.Start, e.End = d.span(key)
		if description := body.byName["Description"]; description != nil && description.Tag == stringTag {
			e.Description = strings.TrimSpace(description.Value)
		}
		fill(&e, body)
		entries = append(entries, e)
	}
	return entries, bodies.open
}

// entryBody indexes the body of an output or a parameter. One that can't be read may hold anything.
func entryBody(n *yaml.Node) mapping {
	if !isMapping(n) || len(n.Content) > 2*maxFields {
		return mapping{open: true}
	}
	return index(n)
}

// mapping holds the values of a YAML mapping.
type mapping struct {
	byName map[string]*yaml.Node
	// open says that it may have more keys than it shows.
	open bool
}

func (m mapping) has(name string) bool { return m.byName[name] != nil }

// index reads a mapping node, whose content is keys and values in turn.
func index(n *yaml.Node) mapping {
	m := mapping{byName: map[string]*yaml.Node{}}
	for pair := range slices.Chunk(n.Content, 2) {
		key := pair[0]
		value := pair[1]
		if !isName(key) {
			m.open = true
			continue
		}
		if value.Kind == yaml.AliasNode {
			value = value.Alias
		}
		m.byName[key.Value] = value
	}
	return m
}

// isMapping is false under a short tag such as !Transform, which makes the mapping an argument.
func isMapping(n *yaml.Node) bool {
	return n.Kind == yaml.MappingNode && n.Tag == mappingTag
}

// isName is false for keys that stand for other keys: Fn::Transform, Fn::ForEach::X, << and holes.
func isName(key *yaml.Node) bool {
	isPlain := key.Kind == yaml.ScalarNode && strings.HasPrefix(key.Tag, "!!")
	addsKeys := key.Value == "<<" || strings.Contains(key.Value, "::")
	isUnfinished := strings.Contains(key.Value, "${") || strings.Contains(key.Value, "%{")
	return isPlain && !addsKeys && !isUnfinished
}
