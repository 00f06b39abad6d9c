// Package stack reads the outputs and parameters of a CloudFormation template.
//
// The text may be a preview, with holes written ${address} and directives
// written %{…}. A list of entries is complete unless it is called open.
// YAML aliases are never expanded.
package stack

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
	top, open := fields(doc.root)
	if !slices.ContainsFunc(sections, func(name string) bool { return top[name] != nil }) {
		return nil
	}
	// A directive may repeat or drop any lines, wherever it stands.
	open = open || top["Transform"] != nil || strings.Contains(text, "%{")

	outputs, openOutputs := doc.entries(top["Outputs"], func(e *Entry, body map[string]*yaml.Node, _ bool) {
		e.Conditional = body["Condition"] != nil
	})
	parameters, openParameters := doc.entries(top["Parameters"], func(e *Entry, body map[string]*yaml.Node, partial bool) {
		e.HasDefault = partial || body["Default"] != nil
	})
	return &Template{
		Outputs: outputs, OpenOutputs: open || openOutputs,
		Parameters: parameters, OpenParameters: open || openParameters,
	}
}

// entries lists a section. The function fill adds what is particular to the section.
func (d *document) entries(section *yaml.Node, fill func(e *Entry, body map[string]*yaml.Node, partial bool)) (entries []Entry, open bool) {
	if section == nil || section.Tag == "!!null" {
		return nil, false
	}
	if !isMapping(section) {
		return nil, true
	}
	bodies, open := fields(section)
	for pair := range slices.Chunk(section.Content, 2) {
		key := pair[0]
		node := bodies[key.Value]
		if node == nil || !isName(key) {
			continue
		}
		delete(bodies, key.Value)

		var body map[string]*yaml.Node
		partial := true
		if isMapping(node) && len(node.Content) <= 2*maxFields {
			body, partial = fields(node)
		}
		e := Entry{Name: key.Value}
		e.Start, e.End = d.span(key)
		if description := body["Description"]; description != nil && description.Tag == "!!str" {
			e.Description = strings.TrimSpace(description.Value)
		}
		fill(&e, body, partial)
		entries = append(entries, e)
	}
	return entries, open
}

// fields indexes a mapping, and says whether it may have more keys than it shows.
func fields(mapping *yaml.Node) (byName map[string]*yaml.Node, open bool) {
	byName = map[string]*yaml.Node{}
	for pair := range slices.Chunk(mapping.Content, 2) {
		key, node := pair[0], pair[1]
		if !isName(key) {
			open = true
			continue
		}
		if node.Kind == yaml.AliasNode {
			node = node.Alias
		}
		byName[key.Value] = node
	}
	return byName, open
}

// isMapping is false under a short tag such as !Transform, which makes the mapping an argument.
func isMapping(n *yaml.Node) bool {
	return n.Kind == yaml.MappingNode && n.Tag == "!!map"
}

// isName is false for keys that stand for other keys: Fn::Transform, Fn::ForEach::X, << and holes.
func isName(key *yaml.Node) bool {
	return key.Kind == yaml.ScalarNode && strings.HasPrefix(key.Tag, "!!") && key.Value != "<<" &&
		!strings.Contains(key.Value, "::") && !strings.Contains(key.Value, "${") && !strings.Contains(key.Value, "%{")
}
