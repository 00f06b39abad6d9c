package syntax

import "strings"

// Written returns the place that the user has written for a span. That is the span itself, unless its file is generated.
// Then it is the same text in the generator, or the generator's first line if an expression has made the text.
func (s Span) Written() Span {
	if s.File == nil || s.File.Generator == nil {
		return s
	}
	generator := *s.File.Generator
	line := s.File.Line(s.File.Position(s.Start, Bytes).Line)
	// A heredoc's indent may have been taken off.
	line.Start = min(s.Start, line.End-len(strings.TrimLeft(line.Text(), " \t")))
	onLine := s.File.Span(s.Start, min(s.End, line.End))
	for _, sought := range []Span{line, onLine} {
		if start, ok := sought.indexIn(generator.Text()); ok {
			start += generator.Start + onLine.Start - sought.Start
			return generator.File.Span(start, start+onLine.End-onLine.Start)
		}
	}
	firstLine, _, _ := strings.Cut(generator.Text(), "\n")
	return generator.File.Span(generator.Start, generator.Start+len(strings.TrimSpace(firstLine)))
}

// indexIn returns where another text repeats that of the span, for as many times as the span's own file has by then.
func (s Span) indexIn(other string) (int, bool) {
	text := s.Text()
	if text == "" {
		return 0, false
	}
	end := 0
	for range strings.Count(s.File.Text[:s.End], text) {
		i := strings.Index(other[end:], text)
		if i < 0 {
			return 0, false
		}
		end += i + len(text)
	}
	return end - len(text), true
}
