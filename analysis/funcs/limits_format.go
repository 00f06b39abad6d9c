package funcs

import (
	"strconv"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/value"
)

func guardFormat(args []cty.Value) error {
	return checkFormat(text(args[0]), args[1:], func(cty.Value) bool { return false })
}

func guardFormatList(args []cty.Value) error {
	return checkFormat(text(args[0]), args[1:], func(v cty.Value) bool { return present(v) && value.IsListSetOrTuple(v.Type()) })
}

// checkFormat estimates the text that a format makes of values. spreads tells those that give a row for each element.
func checkFormat(format string, values []cty.Value, spreads func(cty.Value) bool) error {
	rows := 1
	for _, v := range values {
		if spreads(v) {
			rows = max(rows, v.LengthInt())
		}
	}
	// The bytes that one verb makes of each value, over all rows.
	bytes := make([]int, len(values))
	for i, v := range values {
		s, err := measure(v)
		if err != nil {
			return err
		}
		bytes[i] = s.bytes + s.elements
		if !spreads(v) {
			bytes[i] *= rows
		}
	}
	total := size{bytes: rows * len(format)}
	// next is the index of the value for the next verb, which looks like %-10.2[3]f at its fullest.
	next := 0
	for total.bytes <= maxBytes {
		_, rest, found := strings.Cut(format, "%")
		format = strings.TrimLeft(rest, "0123456789#+- .[]")
		if !found || format == "" {
			break
		}
		options := rest[:len(rest)-len(format)]
		verb := format[0]
		format = format[1:]
		if verb == '%' {
			continue
		}
		options, position, _ := strings.Cut(options, "[")
		if n, err := strconv.Atoi(strings.TrimSuffix(position, "]")); err == nil {
			next = n - 1
		}
		width, precision, _ := strings.Cut(strings.TrimLeft(options, "0#+- "), ".")
		total.bytes += rows * cappedCount(width)
		if next < 0 || next >= len(values) {
			break
		}
		total.bytes += bytes[next]
		if strings.IndexByte("bdoxXeEfgG", verb) >= 0 {
			total.bytes += rows * cappedCount(precision)
			if err := checkNumerals(values[next]); err != nil {
				return err
			}
		}
		next++
	}
	return total.check()
}

// cappedCount reads a width or a precision, as at most one more than the limit.
func cappedCount(digits string) int {
	n, _ := strconv.ParseUint(digits, 10, 64)
	return int(min(n, maxBytes+1))
}

// checkNumerals checks the strings that a numeric verb would read as numbers.
func checkNumerals(v cty.Value) error {
	for _, part := range cty.DeepValues(v) {
		if err := checkNumeral(text(part)); err != nil {
			return err
		}
	}
	return nil
}
