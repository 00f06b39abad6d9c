package syntax

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"unicode"
	"unicode/utf8"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"hcl-ls/analysis/digest"
)

// Chunk is a piece of a file that parses alone.
type Chunk struct {
	Text string
	Hash digest.Hash
	// JSON says that it is a whole file in HCL's JSON syntax.
	JSON bool

	// closed says that it leaves no bracket, string, heredoc or comment open.
	closed bool
	parse  func() *Tree

	derivedOnce sync.Once
	derived     any
	isDerived   atomic.Bool
}

// Tree is the parsed form of a chunk. Its ranges count from the chunk's start,
// and their Filename is the chunk's [Chunk.ID].
type Tree struct {
	Body *hclsyntax.Body
	// Problem is the first syntax error, if any.
	Problem *Problem
	// Damage is the part of the text that Body does not stand for.
	Damage hcl.Range
}

// IsDamaged reports whether a syntax error touches a range of the chunk.
func (t *Tree) IsDamaged(r hcl.Range) bool {
	return t.Problem != nil && r.Start.Byte <= t.Damage.End.Byte && t.Damage.Start.Byte <= r.End.Byte
}

// Problem is a syntax error, or the reason why a text was not parsed.
type Problem struct {
	Start, End int
	// Message quotes no value, since that may be a secret.
	Message string
	// Limit says that the text may be valid.
	Limit bool
}

func newChunk(text string, hash digest.Hash) *Chunk {
	s := scanAll(text, codeMode)
	if s.tooDeep {
		return refused(text, tooDeep)
	}
	// A copy, so that the chunk does not keep a whole old file alive.
	c := &Chunk{Text: strings.Clone(text), Hash: hash, closed: s.closed()}
	c.parse = sync.OnceValue(func() *Tree { return parse(c.Text, c.ID()) })
	return c
}

// refused returns a chunk that is not parsed, for the reason in its problem.
func refused(text, reason string) *Chunk {
	line, _, _ := strings.Cut(text, "\n")
	tree := unreadable(text, &Problem{End: len(strings.TrimSpace(line)), Message: reason, Limit: true})
	return &Chunk{Text: text, Hash: digest.Of(text), closed: true, parse: func() *Tree { return tree }}
}

func unreadable(text string, problem *Problem) *Tree {
	return &Tree{Body: &hclsyntax.Body{}, Problem: problem, Damage: byteRange(0, len(text))}
}

// ID is the Filename of the ranges in the chunk's tree.
func (c *Chunk) ID() string { return "#" + strconv.FormatUint(c.Hash.Short(), 36) }

// Tree parses the chunk on first use.
func (c *Chunk) Tree() *Tree { return c.parse() }

// Derived returns what derive made of the chunk on the first call. It lets the
// layer above keep its own reading for as long as the chunk lives.
func (c *Chunk) Derived(derive func(*Chunk) any) any {
	c.derivedOnce.Do(func() {
		c.derived = derive(c)
		c.isDerived.Store(true)
	})
	return c.derived
}

// IsDerived reports whether [Chunk.Derived] would return at once.
func (c *Chunk) IsDerived() bool { return c.isDerived.Load() }

// Span returns the span in file of a range of the chunk's tree.
func (p FileChunk) Span(file *File, r hcl.Range) Span {
	return file.Span(p.Offset+r.Start.Byte, p.Offset+r.End.Byte)
}

func parse(text, id string) *Tree {
	if problem := encodingProblem(text); problem != nil {
		return unreadable(text, problem)
	}
	body, problem := parseBody(text, id)
	if problem == nil {
		return &Tree{Body: body}
	}
	if problem.Message == loneReturn {
		return unreadable(text, problem)
	}
	return repair(text, id, body, problem)
}

func parseBody(text, id string) (*hclsyntax.Body, *Problem) {
	file, diags := hclsyntax.ParseConfig([]byte(text), id, hcl.InitialPos)
	return file.Body.(*hclsyntax.Body), firstProblem(text, diags)
}

// ParseExpression parses one expression. Its ranges have that name.
func ParseExpression(text, name string) (hclsyntax.Expression, *Problem) {
	return parseAs(codeMode, text, name, 0)
}

// ParseTemplate parses the content of a template file. Its ranges have that name.
func ParseTemplate(text, name string) (hclsyntax.Expression, *Problem) {
	return parseAs(templateMode, text, name, 0)
}

// mode says whether a text starts as code or as a template.
type mode uint8

const (
	codeMode mode = iota
	templateMode
)

// parseAs parses one expression or template. Its ranges have that name, and count from offset.
func parseAs(m mode, text, name string, offset int) (hclsyntax.Expression, *Problem) {
	if scanAll(text, m).tooDeep {
		return &hclsyntax.ExprSyntaxError{}, &Problem{Start: offset, End: offset, Message: tooDeep, Limit: true}
	}
	parse := hclsyntax.ParseExpression
	if m == templateMode {
		parse = hclsyntax.ParseTemplate
	}
	expr, diags := parse([]byte(text), name, hcl.Pos{Line: 1, Column: 1, Byte: offset})
	return expr, firstProblem(text, diags)
}

const loneReturn = "A line ends with a lone carriage return. Save the file with LF or CRLF line ends."

// quotingDetails replaces, by summary, those details of hcl's errors that quote
// a part of a value. A password such as "ab%{cd}" is a common cause of them.
var quotingDetails = map[string]string{
	"Invalid template control keyword": "After %{ must come if, else, endif, for or endfor. To write %{ as text, write %%{.",
	"Invalid escape sequence":          `After a backslash must come n, r, t, ", \, or u or U with the code of a character. To write a backslash as text, write \\.`,
	"Invalid legacy index syntax":      "Two indexes can't follow each other after dots. Write them in brackets, as in [0][1].",
	"Invalid JSON keyword":             "The only words that JSON allows without quotes are true, false and null.",
	"Invalid JSON string":              "It holds an invalid escape or a control character, or lacks its closing quote.",
}

// detailOf returns the detail of an error, on one line and free of the user's values.
func detailOf(diag *hcl.Diagnostic) string {
	if detail, ok := quotingDetails[diag.Summary]; ok {
		return detail
	}
	return placeInChunk.ReplaceAllString(strings.Join(strings.Fields(diag.Detail), " "), "")
}

// placeInChunk matches a range in one of hcl's errors, which means nothing to the user: "already set at #213hd1fwp8jel:1,1-5".
var placeInChunk = regexp.MustCompile(` at #\w+:[\d,-]*\d`)

// firstProblem keeps one error: the later ones mostly follow from it.
func firstProblem(text string, diags hcl.Diagnostics) *Problem {
	for _, diag := range diags {
		if diag.Severity != hcl.DiagError {
			continue
		}
		problem := &Problem{Message: diag.Summary + ". " + detailOf(diag)}
		if diag.Subject != nil {
			problem.Start = diag.Subject.Start.Byte
			problem.End = diag.Subject.End.Byte
		}
		rest := text[min(problem.Start, len(text)):]
		switch r, _ := utf8.DecodeRuneInString(rest); {
		case r == '\r' && !strings.HasPrefix(rest, "\r\n"):
			problem.Message = loneReturn
		case !unicode.IsPrint(r) && !strings.ContainsRune("\t\r\n", r):
			problem.Message = fmt.Sprintf("The invisible character %U can't stand here. Delete it, or type a plain space.", r)
		}
		return problem
	}
	return nil
}

func encodingProblem(text string) *Problem {
	if strings.HasPrefix(text, "\xff\xfe") || strings.HasPrefix(text, "\xfe\xff") {
		return &Problem{End: 2, Message: "This file is encoded as UTF-16. Save it as UTF-8."}
	}
	if head := text[:min(len(text), 64)]; strings.Count(head, "\x00") > len(head)/4 {
		_, size := utf8.DecodeRuneInString(text)
		return &Problem{End: size, Message: "This file holds NUL bytes, as UTF-16 does. Save it as UTF-8."}
	}
	return nil
}

func byteRange(start, end int) hcl.Range {
	return hcl.Range{Start: hcl.Pos{Byte: start}, End: hcl.Pos{Byte: end}}
}
