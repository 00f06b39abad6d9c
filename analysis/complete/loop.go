package complete

import (
	"slices"
)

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
	if len(tokens) == 0 || !tokens[0].is("for") {
		return nil
	}
	// It may be a key: { for = 1 }
	if len(tokens) > 1 && tokens[1].kind != word {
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
	// The first colon may be that of a conditional: for x in a ? b : c : x
	conditions := 0
	for i, t := range l.collection {
		switch {
		case t.kind == '?':
			conditions++
		case t.kind == ':' && conditions > 0:
			conditions--
		case t.kind == ':':
			l.collection = l.collection[:i]
			l.complete = true
			return l
		}
	}
	return l
}

// openDirectives returns the for directives of a string that have not ended before the cursor.
func (f frame) openDirectives() (open []*loop) {
	for _, part := range f.before {
		if part.kind != directive || len(part.inner) == 0 {
			continue
		}
		if l := loopOf(part.inner); l != nil {
			open = append(open, l)
		} else if part.inner[0].is("endfor") && len(open) > 0 {
			open = open[:len(open)-1]
		}
	}
	return open
}
