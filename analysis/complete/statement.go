package complete

import (
	"iter"
	"slices"

	"hcl-ls/analysis/scope"
)

// statement is the tokens of an argument or a block. A nil one has no name, no value and no body.
type statement []token

// statements yields the arguments and blocks of a body.
func statements(body []token) iter.Seq[statement] {
	return func(yield func(statement) bool) {
		for line := range parts(body, newline) {
			if len(line) > 1 && line[0].kind == word && !yield(line) {
				return
			}
		}
	}
}

func (s statement) name() string {
	if len(s) == 0 {
		return ""
	}
	return s[0].text
}

func (s statement) label(i int) string {
	if i+1 < len(s) && (s[i+1].kind == word || s[i+1].kind == quoted) {
		return s[i+1].content()
	}
	return ""
}

// value returns the expression of an argument.
func (s statement) value() []token {
	if len(s) < 2 || s[1].kind != '=' {
		return nil
	}
	return s[2:]
}

// literal returns the value of an argument that is one word or string.
func (s statement) literal() string {
	if v := s.value(); len(v) == 1 {
		return v[0].content()
	}
	return ""
}

func (s statement) body() []token {
	i := slices.IndexFunc(s, func(t token) bool { return t.kind == '{' })
	if i > 0 && s[1].kind != '=' {
		return s[i].inner
	}
	return nil
}

// find returns the first argument or block of that name in a block, or nil.
func (s statement) find(name string) statement {
	for inner := range statements(s.body()) {
		if inner.name() == name {
			return inner
		}
	}
	return nil
}

// heading returns what package scope needs to know of a block.
func (s statement) heading() scope.Heading {
	h := scope.Heading{Type: s.name(), Labels: []string{s.label(0)}}
	for inner := range statements(s.body()) {
		switch inner.name() {
		case "provider":
			if name := inner.value(); len(name) > 0 {
				h.Provider = name[0].content()
			}
		case "iterator":
			h.Iterator = inner.literal()
		case "source":
			h.Source = inner.literal()
		case "module":
			if h.Type == "run" {
				h.ChoosesModule = true
				h.Source = inner.find("source").literal()
			}
		case "count":
			h.HasCount = true
		case "for_each":
			h.HasForEach = true
		}
	}
	return h
}
