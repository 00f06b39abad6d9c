package cfn

import (
	"encoding/json"
	"strings"

	"go.yaml.in/yaml/v3"
)

// readJSON returns the tree of text, which is valid JSON, and a function that finds a key in text.
func readJSON(text string) (root *yaml.Node, offset func(key *yaml.Node) int) {
	r := jsonReader{text: text, decoder: json.NewDecoder(strings.NewReader(text)), offsets: map[*yaml.Node]int{}}
	r.decoder.UseNumber()
	return r.node(), func(key *yaml.Node) int { return r.offsets[key] }
}

// jsonReader builds nodes from valid JSON.
type jsonReader struct {
	text    string
	decoder *json.Decoder
	offsets map[*yaml.Node]int
}

// node reads the next value. A number or a bool becomes an empty scalar: only its presence matters.
func (r *jsonReader) node() *yaml.Node {
	n := &yaml.Node{Kind: yaml.ScalarNode}
	// The decoder stands at the end of the last token, before any separator.
	rest := strings.TrimLeft(r.text[r.decoder.InputOffset():], whitespace+",:")
	token, _ := r.decoder.Token()
	switch token := token.(type) {
	case nil:
		n.Tag = nullTag
	case string:
		n.Tag = stringTag
		n.Value = token
		r.offsets[n] = len(r.text) - len(rest)
	case json.Delim:
		n.Kind = yaml.SequenceNode
		if token == '{' {
			n.Kind = yaml.MappingNode
			n.Tag = mappingTag
		}
		for r.decoder.More() {
			n.Content = append(n.Content, r.node())
		}
		_, _ = r.decoder.Token() // the closing bracket
	}
	return n
}
