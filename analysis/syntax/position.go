package syntax

import (
	"sort"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// Unit is what a column counts.
type Unit uint8

// The units of columns.
const (
	UTF16 Unit = iota
	Bytes
	Runes
)

// Position is a line and a column, both from 0.
type Position struct{ Line, Column int }

// Position returns the line and column of an offset.
func (f *File) Position(offset int, unit Unit) Position {
	offset = max(0, min(offset, len(f.Text)))
	starts := f.lineStarts()
	line := sort.Search(len(starts), func(i int) bool { return int(starts[i]) > offset }) - 1
	start := int(starts[line])
	if offset-start > milestoneGap && unit != Bytes {
		return Position{line, f.widthTo(offset, unit) - f.widthTo(start, unit)}
	}
	return Position{line, Width(f.Text[start:offset], unit)}
}

// milestoneGap is the most bytes that are counted for one position. Generated JSON is one long line.
const milestoneGap = 512

// milestone is the width of the text before an offset, by unit.
type milestone struct {
	offset int
	width  [Runes + 1]int
}

// widthTo returns the width of all the text before offset.
func (f *File) widthTo(offset int, unit Unit) int {
	f.milestonesOnce.Do(func() {
		var at milestone
		f.milestones = append(f.milestones, at)
		for i, r := range f.Text {
			at.offset = i
			if i-f.milestones[len(f.milestones)-1].offset >= milestoneGap {
				f.milestones = append(f.milestones, at)
			}
			at.width[UTF16] += utf16.RuneLen(r)
			at.width[Runes]++
		}
	})
	next := sort.Search(len(f.milestones), func(i int) bool { return f.milestones[i].offset > offset })
	last := f.milestones[next-1]
	return last.width[unit] + Width(f.Text[last.offset:offset], unit)
}

// Offset returns the offset of a position. One past the end of its line, or
// inside a character, is moved back.
func (f *File) Offset(at Position, unit Unit) int {
	if at.Line < 0 {
		return 0
	}
	if at.Line >= len(f.lineStarts()) {
		return len(f.Text)
	}
	line := f.Line(at.Line)
	offset := line.Start
	for column := 0; offset < line.End; {
		r, size := utf8.DecodeRuneInString(f.Text[offset:line.End])
		column += unit.of(r, size)
		if column > at.Column {
			break
		}
		offset += size
	}
	return offset
}

// Line returns a line without its line end.
func (f *File) Line(line int) Span {
	starts := f.lineStarts()
	start := int(starts[line])
	end := len(f.Text)
	if line+1 < len(starts) {
		end = start + len(strings.TrimRight(f.Text[start:starts[line+1]], "\r\n"))
	}
	return Span{f, start, end}
}

// LineEnd returns the line end that the file uses.
func (f *File) LineEnd() string {
	if i := strings.IndexByte(f.Text, '\n'); i > 0 && f.Text[i-1] == '\r' {
		return "\r\n"
	}
	return "\n"
}

// Width returns the number of columns that a text takes.
func Width(text string, unit Unit) int {
	if unit == Bytes {
		return len(text)
	}
	width := 0
	for _, r := range text {
		width += unit.of(r, 0)
	}
	return width
}

// of returns the width of r, which takes size bytes.
func (u Unit) of(r rune, size int) int {
	switch u {
	case Bytes:
		return size
	case UTF16:
		return utf16.RuneLen(r)
	}
	return 1
}

// lineStarts ends a line at LF, CRLF or a lone CR, as editors do.
func (f *File) lineStarts() []int32 {
	f.linesOnce.Do(func() {
		f.lines = append(make([]int32, 0, strings.Count(f.Text, "\n")+1), 0)
		next := func(s string) int { return strings.IndexByte(s, '\n') }
		if strings.Contains(f.Text, "\r") {
			next = func(s string) int { return strings.IndexAny(s, "\r\n") }
		}
		for at := 0; ; {
			i := next(f.Text[at:])
			if i < 0 {
				return
			}
			at += i + 1
			if f.Text[at-1] == '\r' && strings.HasPrefix(f.Text[at:], "\n") {
				at++
			}
			f.lines = append(f.lines, int32(at))
		}
	})
	return f.lines
}
