package value

import (
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"
)

// NameEndings holds the texts in one of which the name of a file ends, as far as its path shows:
//
//	"settings/${var.stage}-${var.large ? "big" : "small"}.yaml" # -big.yaml, -small.yaml
type NameEndings []string

// maxEndings bounds the alternatives that are told apart.
const maxEndings = 16

// NameEndingsOf returns the endings of a path, which may have holes.
func NameEndingsOf(path cty.Value) NameEndings {
	anything := NameEndings{""}
	endings := anything
	// branches has, for each open if, the endings of the way that is not being followed.
	var branches []NameEndings
	for _, piece := range PiecesOf(path) {
		last := len(branches) - 1
		switch {
		case piece.Kind == Text:
			endings = endings.followedBy(piece.Text)
		case piece.Kind == Directive && strings.HasPrefix(piece.Text, "if "):
			branches = append(branches, endings)
		case piece.Kind == Directive && piece.Text == "else" && last >= 0:
			endings, branches[last] = branches[last], endings
		case piece.Kind == Directive && piece.Text == "endif" && last >= 0 && len(endings)+len(branches[last]) <= maxEndings:
			endings = slices.Concat(endings, branches[last])
			branches = branches[:last]
		case piece.Kind == Directive:
			return anything
		default:
			endings = anything
		}
	}
	return endings
}

func (e NameEndings) followedBy(text string) NameEndings {
	if slash := strings.LastIndex(text, "/"); slash >= 0 {
		return NameEndings{text[slash+1:]}
	}
	longer := make(NameEndings, len(e))
	for i, ending := range e {
		longer[i] = ending + text
	}
	return longer
}

// Fit reports whether the path of a file has one of the endings.
func (e NameEndings) Fit(path string) bool {
	return slices.ContainsFunc(e, func(ending string) bool { return strings.HasSuffix(path, ending) })
}
