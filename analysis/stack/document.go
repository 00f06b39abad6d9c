package stack

import (
	"encoding/json"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
)

// document is a tree of YAML nodes, whichever syntax it came from.
type document struct {
	root *yaml.Node
	text string
	// offset gives the byte at which a key starts, quote, anchor or tag included.
	offset func(key *yaml.Node) int
}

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

// readSyntax keeps JSON from the YAML parser, which rejects some of its escapes and line breaks.
func readSyntax(text string) *document {
	if !utf8.ValidString(text) {
		return nil
	}
	body := strings.TrimPrefix(text, "\ufeff")
	start := len(text) - len(body)
	if json.Valid([]byte(body)) {
		r := jsonReader{text: body, decoder: json.NewDecoder(strings.NewReader(body)), offsets: map[*yaml.Node]int{}}
		r.decoder.UseNumber()
		return &document{r.node(), text, func(key *yaml.Node) int { return start + r.offsets[key] }}
	}
	var file yaml.Node
	if yaml.Unmarshal([]byte(body), &file) != nil || len(file.Content) == 0 {
		return nil
	}
	c := cursor{text: body}
	return &document{file.Content[0], text, func(key *yaml.Node) int { return start + c.seek(key.Line-1, key.Column-1) }}
}

// span finds a key's name in the text.
func (d *document) span(key *yaml.Node) (start, end int) {
	start = d.offset(key)
	for strings.HasPrefix(d.text[start:], "&") || strings.HasPrefix(d.text[start:], "!") {
		property := d.text[start:]
		rest := strings.TrimLeft(property[max(strings.IndexAny(property, " \t\r\n"), 1):], " \t\r\n")
		start = len(d.text) - len(rest)
	}
	if rest := d.text[start:]; strings.HasPrefix(rest, `"`) || strings.HasPrefix(rest, "'") {
		// Escapes make the spelling longer than the name.
		return start + 1, start + 1 + max(strings.IndexByte(rest[1:], rest[0]), 0)
	}
	return start, min(start+len(key.Value), len(d.text))
}

// cursor turns the YAML parser's lines and columns, counted from 0, into
// bytes. It goes on from its last answer, as a template may be one long line.
type cursor struct {
	text                 string
	offset, line, column int
}

func (c *cursor) seek(line, column int) int {
	if line < c.line || line == c.line && column < c.column {
		*c = cursor{text: c.text}
	}
	for c.offset < len(c.text) && (c.line < line || c.line == line && c.column < column) {
		r, size := utf8.DecodeRuneInString(c.text[c.offset:])
		c.offset += size
		c.column++
		if strings.ContainsRune("\n\u0085\u2028\u2029", r) || r == '\r' && !strings.HasPrefix(c.text[c.offset:], "\n") {
			c.line, c.column = c.line+1, 0
		}
	}
	return c.offset
}

// jsonReader builds nodes from valid JSON.
type jsonReader struct {
	text    string
	decoder *json.Decoder
	offsets map[*yaml.Node]int
}

func (r *jsonReader) node() *yaml.Node {
	n := &yaml.Node{Kind: yaml.ScalarNode}
	rest := strings.TrimLeft(r.text[r.decoder.InputOffset():], " \t\r\n,:")
	token, _ := r.decoder.Token()
	switch token := token.(type) {
	case nil:
		n.Tag = "!!null"
	case string:
		n.Tag, n.Value = "!!str", token
		r.offsets[n] = len(r.text) - len(rest)
	case json.Delim:
		n.Kind = yaml.SequenceNode
		if token == '{' {
			n.Kind, n.Tag = yaml.MappingNode, "!!map"
		}
		for r.decoder.More() {
			n.Content = append(n.Content, r.node())
		}
		_, _ = r.decoder.Token()
	}
	return n
}
