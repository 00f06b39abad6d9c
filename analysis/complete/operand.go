package complete

func isKeyword(t token) bool { return t.is("in") || t.is("if") }

// endsOperand reports whether only an operator, a step or a bracket may follow some tokens.
func endsOperand(tokens []token) bool {
	t := last(tokens)
	followsDot := len(tokens) > 1 && tokens[len(tokens)-2].kind == '.'
	switch t.kind {
	case number:
		return true
	case word:
		return followsDot || !isKeyword(t)
	case '*':
		return followsDot
	}
	return t.isGroup()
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

// maxAddressNames is the most names that are joined. No address has more.
const maxAddressNames = 4

// dotted returns the names that an operand starts with, joined by dots, and the tokens after them.
func dotted(tokens []token) (names string, rest []token) {
	if len(tokens) == 0 || tokens[0].kind != word {
		return "", nil
	}
	names = tokens[0].text
	rest = tokens[1:]
	for range maxAddressNames - 1 {
		if len(rest) < 2 || rest[0].kind != '.' || rest[1].kind != word {
			break
		}
		names += "." + rest[1].text
		rest = rest[2:]
	}
	return names, rest
}
