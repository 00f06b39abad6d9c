// Package markdown quotes text as code, so that nothing in it is read as Markdown or HTML.
package markdown

import "strings"

// Code returns a span of code. The text must be one line.
func Code(text string) string {
	quote := ticks(text, 1)
	if len(quote) > 1 || text == "" {
		text = " " + text + " "
	}
	return quote + text + quote
}

// Fence returns a block of code in a language.
func Fence(text, language string) string {
	quote := ticks(text, 3)
	return quote + language + "\n" + text + "\n" + quote
}

// ticks returns a run of backticks that is longer than any in the text, and no shorter than least.
func ticks(text string, least int) string {
	run := 0
	for i := range len(text) {
		if text[i] == '`' {
			run++
		} else {
			run = 0
		}
		least = max(least, run+1)
	}
	return strings.Repeat("`", least)
}
