package cfn

import (
	"encoding/json"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
)

// The tags of the nodes that a template's structure is made of.
const (
	nullTag    = "!!null"
	stringTag  = "!!str"
	mappingTag = "!!map"
)

// document is a tree of YAML nodes, whichever syntax it came from.
type document struct {
	root *yaml.Node
	text string
	// offset gives the byte at which a key starts, quote, anchor or tag included.
	offset func(key *yaml.Node) int
}

// read parses text as it is, or else with its holes masked. It returns nil if neither parses.
func read(text string) *document {
	if doc := readSyntax(text); doc != nil {
		return doc
	}
	masked, restore := maskHoles(text)
	if masked == text {
		return nil
	}
	doc := readSyntax(masked)
	if doc != nil {
		unmask(doc.root, restore)
	}
	return doc
}

// readSyntax parses JSON or YAML. It keeps JSON from the YAML parser, which rejects some of its escapes and line breaks.
func readSyntax(text string) *document {
	if !utf8.ValidString(text) {
		return nil
	}
	body := strings.TrimPrefix(text, "\ufeff")
	readBody := readYAML
	if json.Valid([]byte(body)) {
		readBody = readJSON
	}
	root, offsetInBody := readBody(body)
	if root == nil {
		return nil
	}
	start := len(text) - len(body)
	return &document{root: root, text: text, offset: func(key *yaml.Node) int { return start + offsetInBody(key) }}
}

// span finds a key's name in the text.
func (d *document) span(key *yaml.Node) (start, end int) {
	rest := skipProperties(d.text[d.offset(key):])
	start = len(d.text) - len(rest)
	if strings.HasPrefix(rest, `"`) || strings.HasPrefix(rest, "'") {
		// Escapes make the spelling longer than the name.
		length := max(strings.IndexByte(rest[1:], rest[0]), 0)
		return start + 1, start + 1 + length
	}
	return start, min(start+len(key.Value), len(d.text))
}
