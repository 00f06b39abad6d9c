package complete

import (
	"iter"
	"slices"

	"hcl-ls/analysis/syntax"
)

// maxChunk is the size of the largest block or template in which there is completion.
const maxChunk = 1 << 20

// cursor is a place in a file, and what is around it.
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
	s := &scanner{text: file.Text, cursor: offset, pending: make([]token, 0, 64)}
	if chunk, ok := file.ChunkAt(offset); ok {
		s.text, s.at = file.Text[:chunk.Offset+len(chunk.Text)], chunk.Offset
	}
	if len(s.text)-s.at > maxChunk {
		return nil
	}
	c := &cursor{text: file.Text, start: offset, offset: offset}
	if file.Kind == syntax.Plain {
		parts, _ := s.template(false, "")
		c.enterExpression(token{kind: heredoc, text: file.Text, inner: parts})
	} else {
		tokens, _ := s.code(0, true)
		c.enterBody(tokens)
	}
	if s.commented || s.tooDeep {
		return nil
	}
	return c
}

// split parts tokens at the cursor. Inside is the bracket or string that it is in, or nil.
func (c *cursor) split(tokens []token) (before []token, inside *token, after []token) {
	for i, t := range tokens {
		switch {
		case t.surrounds(c.offset):
			return tokens[:i], &tokens[i], tokens[i+1:]
		case (t.kind == word || t.kind == number) && t.start <= c.offset && c.offset <= t.end():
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
	c.siblings, c.line, c.header = tokens, firstPart(tokens[first:], newline), before[first:]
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
	if t.kind == '{' && loopOf(withoutNewlines(t.inner)) != nil {
		t.inner = withoutNewlines(t.inner)
	}
	before, inside, after := c.split(t.inner)
	if c.frames = append(c.frames, frame{t, before, after}); inside != nil {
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

// call returns the function whose brackets are a frame, and the arguments up to the cursor's.
func (c *cursor) call(i int) (name string, arguments [][]token) {
	if i < 1 || c.frames[i].kind != '(' || last(c.frames[i-1].before).kind != word || isKeyword(last(c.frames[i-1].before)) {
		return "", nil
	}
	return last(c.frames[i-1].before).text, slices.Collect(parts(c.frames[i].before, ','))
}

// source returns the text of some tokens.
func (c *cursor) source(tokens []token) string {
	if len(tokens) == 0 {
		return ""
	}
	return c.text[tokens[0].start:last(tokens).end()]
}

// last returns the last token, or one of no kind.
func last(tokens []token) token {
	if len(tokens) == 0 {
		return token{}
	}
	return tokens[len(tokens)-1]
}

// parts yields the runs of tokens between separators, the empty ones too.
func parts(tokens []token, separators ...byte) iter.Seq[[]token] {
	return func(yield func([]token) bool) {
		for rest := tokens; ; {
			part := firstPart(rest, separators...)
			if !yield(part) || len(part) == len(rest) {
				return
			}
			rest = rest[len(part)+1:]
		}
	}
}

func firstPart(tokens []token, separators ...byte) []token {
	for i := range tokens {
		if slices.Contains(separators, tokens[i].kind) {
			return tokens[:i]
		}
	}
	return tokens
}

func lastPart(tokens []token, separators ...byte) []token {
	i := len(tokens)
	for i > 0 && !slices.Contains(separators, tokens[i-1].kind) {
		i--
	}
	return tokens[i:]
}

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
	if i := slices.IndexFunc(s, func(t token) bool { return t.kind == '{' }); i > 0 && s[1].kind != '=' {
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

// loop is the head of a for expression or directive.
type loop struct {
	key, element string
	// collection is nil while the names are typed.
	collection []token
	// complete says that the colon after the collection is there.
	complete bool
}

// loopOf returns the loop that some tokens start with, or nil.
func loopOf(tokens []token) *loop {
	if len(tokens) == 0 || !tokens[0].is("for") || len(tokens) > 1 && tokens[1].kind != word {
		return nil
	}
	in := slices.IndexFunc(tokens, func(t token) bool { return t.is("in") })
	if in < 2 {
		return &loop{}
	}
	l := &loop{element: tokens[in-1].text, collection: tokens[in+1:]}
	if in > 2 {
		l.key = tokens[1].text
	}
	conditions := 0
	for i, t := range l.collection {
		if t.kind == '?' {
			conditions++
		} else if t.kind == ':' {
			if conditions--; conditions < 0 {
				l.collection, l.complete = l.collection[:i], true
				break
			}
		}
	}
	return l
}

func isKeyword(t token) bool { return t.is("in") || t.is("if") }

// endsOperand reports whether only an operator, a step or a bracket may follow some tokens.
func endsOperand(tokens []token) bool {
	t, step := last(tokens), len(tokens) > 1 && tokens[len(tokens)-2].kind == '.'
	return t.isGroup() || t.kind == number || t.kind == word && (step || !isKeyword(t)) || t.kind == '*' && step
}

// operand returns the name, call or bracket that some tokens end with, and the steps after it.
func operand(tokens []token) []token {
	if !endsOperand(tokens) {
		return nil
	}
	i := len(tokens) - 1
	for {
		switch kind := tokens[i].kind; {
		case (kind == '(' || kind == '[') && endsOperand(tokens[:i]):
			i--
		case i > 1 && tokens[i-1].kind == '.' && endsOperand(tokens[:i-1]):
			i -= 2
		default:
			return tokens[i:]
		}
	}
}
