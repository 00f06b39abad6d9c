package constraint

import (
	"regexp"
	"regexp/syntax"
	"strings"

	"hcl-ls/internal/lazy"
)

// Hole stands in a text for any run of characters, or none. This is "app-" + Hole:
//
//	"app-${random_pet.name.id}"
const Hole = "\uFFFC"

// HasHole reports whether only parts of a text are known.
func HasHole(text string) bool { return strings.Contains(text, Hole) }

// mayEqual reports whether the holes in text can be filled so that it is other.
func mayEqual(text, other string) bool {
	first, rest, hasHole := strings.Cut(text, Hole)
	if !hasHole {
		return text == other
	}
	other, ok := strings.CutPrefix(other, first)
	parts := strings.Split(rest, Hole)
	for _, middle := range parts[:len(parts)-1] {
		if ok {
			_, other, ok = strings.Cut(other, middle)
		}
	}
	return ok && strings.HasSuffix(other, parts[len(parts)-1])
}

// mayMatch reports whether the holes in text can be filled so that the pattern matches.
func mayMatch(pattern *regexp.Regexp, text string) bool {
	if !HasHole(text) {
		return pattern.MatchString(text)
	}
	program := programOf(pattern)
	if program == nil {
		return true
	}
	m := machine{program: program, left: KnownLength(text), states: []uint32{uint32(program.Start)}}
	for _, r := range text {
		if string(r) == Hole {
			m.spread(overAnyText)
		} else {
			m.step(r)
		}
	}
	m.spread(overNoText)
	for _, state := range m.states {
		if program.Inst[state].Op == syntax.InstMatch {
			return true
		}
	}
	return false
}

var programs lazy.Map[*regexp.Regexp, *syntax.Prog]

// programOf returns the program that matches a whole text if the pattern matches any part, or nil.
func programOf(pattern *regexp.Regexp) *syntax.Prog {
	return programs.Get(pattern, func() *syntax.Prog {
		tree, err := syntax.Parse(`(?s:.*)(?:`+pattern.String()+`)(?s:.*)`, syntax.Perl)
		if err != nil {
			return nil
		}
		program, _ := syntax.Compile(tree.Simplify())
		return program
	})
}

// A machine runs a regular expression in all the states that some filling of the holes can reach.
type machine struct {
	program *syntax.Prog
	states  []uint32
	// read and left count the known characters before and after the position.
	read, left int
}

// span is what a machine may pass over when it spreads.
type span uint8

const (
	overNoText span = iota
	overAnyText
)

// step reads one known character.
func (m *machine) step(r rune) {
	m.spread(overNoText)
	var next []uint32
	for _, state := range m.states {
		inst := &m.program.Inst[state]
		if len(inst.Rune) > 0 && inst.MatchRune(r) {
			next = append(next, inst.Out)
		}
	}
	m.states = next
	m.read++
	m.left--
}

// spread adds the states that the present ones lead to.
func (m *machine) spread(over span) {
	seen := make([]bool, len(m.program.Inst))
	pending := m.states
	m.states = nil
	for len(pending) > 0 {
		state := pending[0]
		pending = pending[1:]
		if seen[state] {
			continue
		}
		seen[state] = true
		m.states = append(m.states, state)
		switch inst := m.program.Inst[state]; inst.Op {
		case syntax.InstAlt, syntax.InstAltMatch:
			pending = append(pending, inst.Out, inst.Arg)
		case syntax.InstCapture, syntax.InstNop:
			pending = append(pending, inst.Out)
		case syntax.InstEmptyWidth:
			if m.mayBeAt(syntax.EmptyOp(inst.Arg)) {
				pending = append(pending, inst.Out)
			}
		case syntax.InstRune, syntax.InstRune1, syntax.InstRuneAny, syntax.InstRuneAnyNotNL:
			if over == overAnyText {
				pending = append(pending, inst.Out)
			}
		}
	}
}

// mayBeAt judges ^ and $. Any other assertion, such as \b, is taken to hold.
func (m *machine) mayBeAt(assertion syntax.EmptyOp) bool {
	pastStart := assertion&syntax.EmptyBeginText != 0 && m.read > 0
	beforeEnd := assertion&syntax.EmptyEndText != 0 && m.left > 0
	return !pastStart && !beforeEnd
}
