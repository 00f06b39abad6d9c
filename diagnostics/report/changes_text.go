package report

import (
	"fmt"
	"strings"

	"hcl-ls/analysis/value"
	"hcl-ls/internal/markdown"
)

// Palette says whether text is coloured for a terminal.
type Palette uint8

// The palettes.
const (
	Plain Palette = iota
	Coloured
)

// signColours are those of Terraform's own plan, as the parameters of an escape sequence.
var signColours = map[rune]string{'-': "31", '+': "32", '~': "33", '!': "31", '?': "36"}

func (p Palette) paint(parameter, text string) string {
	if p == Plain || parameter == "" {
		return text
	}
	return "\x1b[" + parameter + "m" + text + "\x1b[0m"
}

func (p Palette) bold(text string) string { return p.paint("1", text) }

func (p Palette) sign(sign string) string {
	if sign == "->" {
		return sign
	}
	var painted strings.Builder
	for _, r := range sign {
		painted.WriteString(p.paint(signColours[r], string(r)))
	}
	return painted.String()
}

// oneLine keeps the user's text from starting a line of its own, or driving the terminal.
func oneLine(text string) string { return value.Printable(strings.ReplaceAll(text, "\n", `\n`)) }

func asCode(text string) string { return markdown.Code(oneLine(text)) }

const signWidth = 3

// write adds a paragraph to a text. lead goes before the sign, and trail after it.
func (p paragraph) write(out *strings.Builder, palette Palette, lead, trail string) {
	headline := oneLine(p.headline)
	if p.destroys {
		headline = palette.bold(headline)
	}
	out.WriteString(lead + palette.sign(p.sign) + trail + " " + headline + "\n")
	for _, line := range p.details {
		out.WriteString(strings.Repeat(" ", signWidth+3) + oneLine(line) + "\n")
	}
}

func (p paragraph) padding() string { return strings.Repeat(" ", signWidth-len(p.sign)) }

// maxNamedIDs is the number of environments that the heading of a section names.
const maxNamedIDs = 12

func (s *section) summary() string {
	text := summary(s.plan)
	switch {
	case s.plan.IsGone:
		return "gone"
	case len(s.ids) > 1:
		text += " in each"
	}
	if s.plan.IsNew {
		text += ", as the base lacks it"
	}
	return text
}

// Text returns the changes for a person to read.
func (c Changes) Text(palette Palette) string {
	var out strings.Builder
	for _, s := range c.sections() {
		out.WriteString(palette.bold(oneLine(value.List(s.ids, maxNamedIDs))) + ": " + s.summary() + "\n\n")
		for _, p := range s.paragraphs {
			p.write(&out, palette, p.padding(), "")
		}
		out.WriteString("\n")
	}
	out.WriteString(palette.bold(c.total()) + "\n" + c.footing(oneLine) + "\n")
	return out.String()
}

// maxComment keeps Markdown within the 65,536 characters that a comment on a pull request may have.
const maxComment = 60_000

// Markdown returns the changes as a comment on a pull request. All of the user's text is in code, where it can't be a link, a tag or a mention.
func (c Changes) Markdown() string {
	var out strings.Builder
	out.WriteString("### " + strings.TrimSuffix(c.total(), ".") + "\n\n")
	left := 0
	// block returns some paragraphs as code, as far as there is room.
	block := func(paragraphs []paragraph) string {
		var text strings.Builder
		for _, p := range paragraphs {
			var one strings.Builder
			p.write(&one, Plain, "", p.padding())
			if out.Len()+text.Len()+one.Len() > maxComment {
				left++
			} else {
				text.WriteString(one.String())
			}
		}
		return markdown.Fence(strings.TrimSuffix(text.String(), "\n"), "diff") + "\n\n"
	}
	for _, s := range c.sections() {
		if out.Len() > maxComment {
			left += len(s.paragraphs)
			continue
		}
		out.WriteString("**" + asCode(value.List(s.ids, maxNamedIDs)) + "**: " + s.summary() + "\n\n")
		grave, harmless := s.split()
		if len(grave) > 0 {
			out.WriteString(block(grave))
		}
		if len(harmless) > 0 {
			out.WriteString("<details><summary>Changes that destroy nothing</summary>\n\n" + block(harmless) + "</details>\n\n")
		}
	}
	if left > 0 {
		fmt.Fprintf(&out, "There is no room for %d more. Run `hcl-ls diff` to see them.\n\n", left)
	}
	out.WriteString("<sub>" + c.footing(asCode) + "</sub>\n")
	return out.String()
}

// split returns the paragraphs that a reviewer must read, and the rest.
func (s *section) split() (grave, harmless []paragraph) {
	for _, p := range s.paragraphs {
		if p.destroys || p.sign == signOfUnseen {
			grave = append(grave, p)
		} else {
			harmless = append(harmless, p)
		}
	}
	return grave, harmless
}
