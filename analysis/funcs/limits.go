package funcs

import (
	"errors"
	"math/big"
	"regexp"
	"regexp/syntax"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/value"
)

// ErrLimit is wrapped by the error of a call that was refused for its size.
// Such an error says nothing about whether the plan fails.
var ErrLimit = errors.New("a limit was reached")

const (
	maxBytes      = value.MaxSize
	maxElements   = 1_000_000
	maxDepth      = 1000
	maxDigits     = 1000
	maxExponent   = 3325 // in bits: a little over maxDigits decimal places
	maxSteps      = 200_000_000
	maxKeyBytes   = 16 << 10
	maxSetUnknown = 2000
)

const (
	errBytes      LimitError = "the result would be larger than the limit of 16 MiB"
	errElements   LimitError = "the result would have more than the limit of a million elements"
	errDepth      LimitError = "the value is nested deeper than the limit of 1,000 levels"
	errDigits     LimitError = "a number has more than the limit of 1,000 digits"
	errSteps      LimitError = "the call would take more than the limit of 200 million steps"
	errKey        LimitError = "the key is larger than the limit of 16 KB"
	errNotUTF8    LimitError = "a string is not UTF-8 text, and encoding it as YAML might never end"
	errSetUnknown LimitError = "the set would have more than the limit of 2,000 unknown elements"
)

// LimitError names the limit that some work is over. It wraps [ErrLimit].
type LimitError string

func (e LimitError) Error() string { return string(e) }
func (LimitError) Unwrap() error   { return ErrLimit }

// size is a running measure of a value, as if nothing in it were shared.
type size struct {
	bytes, elements int
	indent          int  // the sum of the depths of all lines
	notUTF8         bool // of some string or key
}

func (s *size) addText(text string) {
	s.bytes += len(text)
	s.notUTF8 = s.notUTF8 || !utf8.ValidString(text)
}

func (s size) check() error {
	switch {
	case s.bytes > maxBytes:
		return errBytes
	case s.elements > maxElements:
		return errElements
	}
	return nil
}

// add measures v, and stops at the first limit.
func (s *size) add(v cty.Value, depth int) error {
	v, _ = v.Unmark()
	s.elements++
	s.indent += depth
	switch t := v.Type(); {
	case depth > maxDepth:
		return errDepth
	case !present(v):
	case t == cty.String:
		s.addText(v.AsString())
		s.indent += depth * strings.Count(v.AsString(), "\n")
	case t == cty.Number:
		if err := checkNumber(v); err != nil {
			return err
		}
		// A bit is about 0.3 decimal digits.
		s.bytes += 1 + exponent(v.AsBigFloat())*3/10
	case v.CanIterateElements():
		for key, elem := range v.Elements() {
			if t.IsMapType() || t.IsObjectType() {
				s.addText(key.AsString())
			}
			if err := s.add(elem, depth+1); err != nil {
				return err
			}
		}
	}
	return s.check()
}

func measure(v cty.Value) (size, error) {
	var s size
	err := s.add(v, 0)
	return s, err
}

func exponent(f *big.Float) int {
	exp := f.MantExp(nil)
	return max(exp, -exp)
}

// checkNumber refuses a number that would take long to write out or to add to another.
func checkNumber(v cty.Value) error {
	if v.Type() != cty.Number || !present(v) {
		return nil
	}
	if exponent(value.Bare(v).AsBigFloat()) > maxExponent {
		return errDigits
	}
	return nil
}

// checkNumeral is checkNumber for text that may be read as a number.
func checkNumeral(s string) error {
	if len(s) > maxDigits && strings.Trim(s[:maxDigits], "0123456789+-._") == "" {
		return errDigits
	}
	if at := strings.LastIndexAny(s, "eEpP"); at > 0 && strings.Trim(s[:at], "0123456789+-._") == "" {
		if exp, err := strconv.Atoi(s[at+1:]); err == nil && max(exp, -exp) > maxDigits {
			return errDigits
		}
	}
	return nil
}

// text is the content of a known string, or else empty.
func text(v cty.Value) string {
	v = value.Bare(v)
	if present(v) && v.Type() == cty.String {
		return v.AsString()
	}
	return ""
}

func guardValue(args []cty.Value) error {
	_, err := measure(args[0])
	return err
}

// guardNumbers is for functions that compare or convert the numbers inside their arguments.
func guardNumbers(args []cty.Value) error {
	for _, arg := range args {
		bare := value.Bare(arg)
		err := checkNumber(bare)
		if present(bare) && bare.CanIterateElements() {
			err = guardNumbers(bare.AsValueSlice())
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// guardYAMLEncode allows for two spaces at each level. The encoder loops on a byte that starts no character: urldecode("%85").
func guardYAMLEncode(args []cty.Value) error {
	s, err := measure(args[0])
	if err != nil {
		return err
	}
	if s.notUTF8 {
		return errNotUTF8
	}
	return size{bytes: s.bytes + 2*s.indent}.check()
}

func guardDigits(args []cty.Value) error {
	if len(text(args[0])) > maxDigits {
		return errDigits
	}
	if len(args) > 1 {
		return nil // With a base, "e" is a digit.
	}
	return checkNumeral(text(args[0]))
}

// guardSet bounds the unknowns, which cty's sets compare each with each.
func guardSet(args []cty.Value) error {
	if !present(args[0]) || !value.IsListSetOrTuple(args[0].Type()) || args[0].Type().IsSetType() {
		return nil
	}
	unknowns := 0
	for _, v := range args[0].Elements() {
		if !v.IsKnown() {
			unknowns++
		}
	}
	if unknowns > maxSetUnknown {
		return errSetUnknown
	}
	return guardNumbers(args)
}

func guardProduct(args []cty.Value) error {
	rows := 1
	for _, arg := range args {
		if !present(arg) || !value.IsListSetOrTuple(arg.Type()) {
			return nil
		}
		rows = min(rows*arg.LengthInt(), maxElements+1)
	}
	if rows == 0 {
		return nil
	}
	total := size{elements: rows}
	for _, arg := range args {
		s, err := measure(arg)
		if err != nil {
			return err
		}
		repeats := rows / arg.LengthInt()
		total.bytes += repeats * s.bytes
		total.elements += repeats * (s.elements - 1)
	}
	return total.check()
}

func guardIndent(args []cty.Value) error {
	if !present(args[0]) || !present(args[1]) {
		return nil
	}
	// cty builds the padding even if there is no line to put it on.
	spaces, _ := args[0].AsBigFloat().Int64()
	s := args[1].AsString()
	padding := int(max(0, min(spaces, maxBytes+1)))
	lines := max(1, strings.Count(s, "\n"))
	return size{bytes: len(s) + padding*lines}.check()
}

func guardJoin(args []cty.Value) error {
	separator := len(text(args[0]))
	total := size{bytes: -separator}
	for _, list := range args[1:] {
		if !present(list) {
			return nil
		}
		for _, v := range list.Elements() {
			total.bytes += separator + len(text(v))
		}
	}
	return total.check()
}

func guardSplit(args []cty.Value) error {
	if !present(args[0]) {
		return nil
	}
	return size{elements: strings.Count(text(args[1]), text(args[0]))}.check()
}

// checkSearch bounds the work of a regular expression: each instruction may run on each byte.
func checkSearch(pattern, s string) error {
	// A repeat count multiplies the instructions by at most 1,000.
	if len(pattern)*1000*(len(s)+1000) <= maxSteps {
		return nil
	}
	if re, err := syntax.Parse(pattern, syntax.Perl); err == nil && instructions(re)*(len(s)+1000) > maxSteps {
		return errSteps
	}
	return nil
}

func instructions(re *syntax.Regexp) int {
	n := 1
	if re.Op == syntax.OpLiteral {
		n = len(re.Rune)
	}
	for _, sub := range re.Sub {
		n += instructions(sub)
	}
	return n * max(1, re.Min, re.Max)
}

func guardRegex(args []cty.Value) error {
	return checkSearch(text(args[0]), text(args[1]))
}

func guardRegexAll(args []cty.Value) error {
	pattern := text(args[0])
	s := text(args[1])
	if err := checkSearch(pattern, s); err != nil {
		return err
	}
	perMatch := 1 + strings.Count(pattern, "(")
	if !present(args[0]) || perMatch*(len(s)+1) <= maxElements {
		return nil
	}
	if re, err := regexp.Compile(pattern); err == nil {
		return size{elements: perMatch * len(re.FindAllStringIndex(s, maxElements/perMatch+1))}.check()
	}
	return nil
}

// checkReplacement bounds the text that comes of putting with in place of each match of re in s.
func checkReplacement(re *regexp.Regexp, s, with string) error {
	// Each $ may stand for as much as the whole match.
	references := strings.Count(with, "$")
	if (len(s)+1)*(1+len(with)+references) <= maxBytes {
		return nil
	}
	total := size{bytes: len(s)}
	re.ReplaceAllStringFunc(s, func(match string) string {
		total.bytes += len(with) + (references-1)*len(match)
		return ""
	})
	return total.check()
}
