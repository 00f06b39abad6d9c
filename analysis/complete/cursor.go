package complete

import (
	"slices"

	"hcl-ls/analysis/syntax"
)

// maxChunk is the size of the largest block or template in which there is completion.
const maxChunk = 1 << 20

// cursor is an offset in a file, and what is around it.
type cursor struct {
	text string
	// start is that of the word being typed, or else offset.
	start, offset int
	// blocks are those around the cursor, from the outermost.
	blocks []statement
	// siblings are the tokens of the innermost body, and line those of the cursor's statement.
	siblings []token
	line     statement
	// header holds the type and the labels before the cursor, in the first line of a block.
	header []token
	// frames lead from the value of an argument, or from the top of a template, to the cursor.
	frames []frame
}

// frame is the value of an argument, or a bracket or a string in it.
type frame struct {
	token
	// before and after are its tokens on each side of the next frame, or of the word being typed.
	before, after []token
}

// locate returns nil where nothing may be typed, and past a limit.
func locate(file *syntax.File, offset int) *cursor {
	if offset < 0 || offset > len(file.Text) || file.IsJSON() {
		return nil
	}
	s := &scanner{text: file.Text, watched: offset, pending: make([]token, 0, 64)}
	if chunk, ok := file.ChunkAt(offset); ok {
		s.text = file.Text[:chunk.Offset+len(chunk.Text)]
		s.at = chunk.Offset
	}
	if len(s.text)-s.at > maxChunk {
		return nil
	}
	c := &cursor{text: file.Text, start: offset, offset: offset}
	if file.Kind == syntax.Plain {
		parts, _ := s.template(endOfFile)
		c.enterExpression(token{kind: heredoc, text: file.Text, inner: parts})
	} else {
		tokens, _ := s.code(topLevel)
		c.enterBody(tokens)
	}
	if s.commented || s.tooDeep {
		return nil
	}
	return c
}

// split parts tokens at the cursor. inside is the bracket or string that it is in, or nil.
// A word at the cursor is in none of the parts, and becomes the one being typed.
func (c *cursor) split(tokens []token) (before []token, inside *token, after []token) {
	for i, t := range tokens {
		switch {
		case t.surrounds(c.offset):
			return tokens[:i], &tokens[i], tokens[i+1:]
		case t.isTypedAt(c.offset):
			c.start = t.start
			return tokens[:i], nil, tokens[i+1:]
		case t.end() > c.offset:
			return tokens[:i], nil, tokens[i:]
		}
	}
	return tokens, nil, nil
}

func (c *cursor) enterBody(tokens []token) {
	before, inside, _ := c.split(tokens)
	first := len(before) - len(lastPart(before, newline))
	c.siblings = tokens
	c.line = firstPart(tokens[first:], newline)
	c.header = before[first:]
	switch {
	case len(c.header) >= 2 && c.header[1].kind == '=':
		c.header = nil
		c.enterExpression(token{kind: '=', inner: c.line[2:]})
	case inside != nil && inside.kind == '{' && len(c.header) > 0:
		c.blocks = append(c.blocks, c.line)
		c.enterBody(inside.inner)
	case inside != nil && len(c.header) == 0:
		c.header = c.line
	}
}

func (c *cursor) enterExpression(t token) {
	// In { for … }, line ends part nothing.
	if t.kind == '{' && loopOf(withoutNewlines(t.inner)) != nil {
		t.inner = withoutNewlines(t.inner)
	}
	before, inside, after := c.split(t.inner)
	c.frames = append(c.frames, frame{t, before, after})
	if inside != nil {
		c.enterExpression(*inside)
	}
}

func withoutNewlines(tokens []token) []token {
	return slices.DeleteFunc(slices.Clone(tokens), func(t token) bool { return t.kind == newline })
}

// innermost returns the frame that the cursor is directly in.
func (c *cursor) innermost() frame { return c.frames[len(c.frames)-1] }

// within reports whether the cursor is in a block of one of these types.
func (c *cursor) within(types ...string) bool {
	return slices.ContainsFunc(c.blocks, func(b statement) bool { return slices.Contains(types, b.name()) })
}

// call returns the function whose brackets are the frame at an index, and the arguments up to the cursor's.
// The name is empty if the frame is no call.
func (c *cursor) call(i int) (name string, arguments [][]token) {
	if i < 1 || c.frames[i].kind != '(' {
		return "", nil
	}
	function := last(c.frames[i-1].before)
	if function.kind != word || isKeyword(function) {
		return "", nil
	}
	return function.text, slices.Collect(parts(c.frames[i].before, ','))
}

// source returns the text of some tokens.
func (c *cursor) source(tokens []token) string {
	if len(tokens) == 0 {
		return ""
	}
	return c.text[tokens[0].start:last(tokens).end()]
}
