package resource

import (
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/value"
)

// slots lets strings with holes be compared as plain text. Each different hole is spelt as one character of a private use area.
type slots []*value.Term

const firstSlot = 0xF0000

// spell returns the text of a string, which is empty for null.
func (s *slots) spell(v cty.Value) string {
	var text strings.Builder
	pieces := value.PiecesOf(v)
	if h := value.HoleOf(v); h != nil && h.Term == nil {
		pieces = []value.Piece{{Kind: value.Slot, Of: &value.Term{Hash: h.TermHash()}}}
	}
	for _, piece := range pieces {
		if piece.Kind == value.Text {
			text.WriteString(piece.Text)
			continue
		}
		i := slices.IndexFunc(*s, func(term *value.Term) bool { return term.Hash == piece.Of.Hash })
		if i < 0 {
			i = len(*s)
			*s = append(*s, piece.Of)
		}
		text.WriteRune(firstSlot + rune(i))
	}
	return text.String()
}

func (s *slots) isSlot(r rune) bool { return r >= firstSlot && int(r-firstSlot) < len(*s) }

// split returns the holes in a text, sorted, and the number of its other characters.
func (s *slots) split(text []rune) (holes []rune, plain int) {
	holes = slices.DeleteFunc(slices.Clone(text), func(r rune) bool { return !s.isSlot(r) })
	slices.Sort(holes)
	return holes, len(text) - len(holes)
}

// compare tells whether two texts differ whatever fills their holes:
//
//	"/${var.stage}/api" and "/shop/${var.stage}/api" do
//	"${var.stage}-api"  and "${var.name}-api"        may
func (s *slots) compare(before, after string) likeness {
	a := []rune(before)
	b := []rune(after)
	for len(a) > 0 && len(b) > 0 && a[0] == b[0] {
		a = a[1:]
		b = b[1:]
	}
	for len(a) > 0 && len(b) > 0 && a[len(a)-1] == b[len(b)-1] {
		a = a[:len(a)-1]
		b = b[:len(b)-1]
	}
	holesOfA, plainOfA := s.split(a)
	holesOfB, plainOfB := s.split(b)
	switch {
	case len(a) == 0 && len(b) == 0:
		return alike
	case plainOfA != plainOfB && slices.Equal(holesOfA, holesOfB):
		return unlike
	case len(holesOfA) == 0 && s.leastLength(b) > len(a), len(holesOfB) == 0 && s.leastLength(a) > len(b):
		return unlike
	case len(a) == 0 || len(b) == 0:
		return unsure
	case s.startsApart(a[0], b[0]) || s.startsApart(a[len(a)-1], b[len(b)-1]):
		return unlike
	case len(a) == 1 && len(b) == 1 && s.kindOf(a[0]) != "" && s.kindOf(a[0]) == s.kindOf(b[0]):
		return unlike
	}
	return unsure
}

// startsApart reports whether two texts differ because of the characters at one end, which are not equal.
func (s *slots) startsApart(a, b rune) bool { return !s.isSlot(a) && !s.isSlot(b) }

func (s *slots) kindOf(r rune) string {
	if !s.isSlot(r) {
		return ""
	}
	return (*s)[r-firstSlot].Kind
}

// leastLength counts the characters that a text certainly has. An id is never empty.
func (s *slots) leastLength(text []rune) int {
	length := 0
	for _, r := range text {
		if !s.isSlot(r) || s.kindOf(r) != "" {
			length++
		}
	}
	return length
}

// texts compares two strings that [slots.spell] has given.
func (l *likener) texts(before, after string) likeness {
	if l.legacy || l.holdsPolicy {
		if result, bothAreJSON := l.documents(before, after); bothAreJSON {
			return result
		}
	}
	return l.slots.compare(before, after)
}

// mayBeRespelling reports whether a provider on the old SDK may take two texts for one value. They may
// differ in case and in white space, or one may be the fuller form of the other:
//
//	"default" and "projects/shop/global/networks/default"
//	"8.0"     and "8.0.35"
func mayBeRespelling(a, b string) bool {
	if len(a) > len(b) {
		a, b = b, a
	}
	isShortForm := strings.HasSuffix(b, "/"+a) || strings.HasSuffix(b, ":"+a) || strings.HasPrefix(b, a+".") && !strings.ContainsFunc(b[len(a):], isNoVersion)
	return a != "" && isShortForm || equalInLetters(a, b)
}

func isNoVersion(r rune) bool { return r != '.' && (r < '0' || r > '9') }

// equalInLetters reports whether two texts differ at most in case and in white space.
func equalInLetters(a, b string) bool {
	return strings.EqualFold(strings.Join(strings.Fields(a), ""), strings.Join(strings.Fields(b), ""))
}
