package mine

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"hcl-ls/analysis/constraint"
	"hcl-ls/internal/lazy"
)

// The first numbers that are asked. The ends fit in 32 bits.
const (
	veryLow  = "-987654"
	veryHigh = "2000000000"
	fraction = "1.5"
)

// veryRound is a multiple of 7, 60, 1000, 1024 and 86400.
const veryRound = "1935360000"

// nudge is the step past a bound, for an argument that takes fractions.
const nudge = 0.0001

// numberChecks finds the allowed numbers, or else their range.
func (q *inquiry) numberChecks() []constraint.Check {
	q.ask("0", veryLow, veryHigh, fraction)
	var checks []constraint.Check
	isWhole := slices.ContainsFunc(q.messages[fraction], saysWhole().MatchString)
	if isWhole {
		checks = append(checks, constraint.Check{Kind: constraint.Format, Text: "whole", Label: "be a whole number"})
	}
	if q.accepts(veryLow) && q.accepts(veryHigh) {
		return checks
	}
	if listed := q.listedNumbers(); listed != nil {
		return []constraint.Check{{Kind: constraint.OneOf, Values: listed}}
	}
	step := nudge
	if isWhole {
		step = 1
	}
	if bounds := q.numberBounds(step); bounds != (constraint.Bounds{}) {
		checks = append(checks, constraint.Check{Kind: constraint.Range, Bounds: bounds})
	}
	return checks
}

var (
	saysWhole    = lazy.Regexp(`must be a whole number|is not an integer`)
	saysMultiple = lazy.Regexp(`divisible|multiple|increment`)
	numberList   = lazy.Regexp(`one of:? \[([-\d." ]+)\]`)
	statedNumber = lazy.Regexp(`(?:^|[\s(\[<>=])(-?\d{1,15}(?:\.\d+)?)\b|\d-(\d{1,15})\b`)
)

// numbersIn returns the numbers that a message states.
func numbersIn(message string) []float64 {
	var numbers []float64
	for _, match := range statedNumber().FindAllStringSubmatch(strings.ReplaceAll(message, `"`, " "), -1) {
		n, _ := strconv.ParseFloat(match[1]+match[2], 64)
		numbers = append(numbers, n)
	}
	return numbers
}

// listedNumbers returns the only numbers that are allowed, if the provider lists them.
func (q *inquiry) listedNumbers() []string {
	for _, message := range q.soleMessages() {
		match := numberList().FindStringSubmatch(message)
		if match == nil {
			continue
		}
		var listed, neighbours []string
		for _, n := range numbersIn(match[1]) {
			listed = append(listed, constraint.Decimal(n))
			neighbours = append(neighbours, constraint.Decimal(n+1))
		}
		if listed == nil {
			continue
		}
		last := len(listed) - 1
		q.ask(listed[0], listed[last], neighbours[0], neighbours[last])
		if q.accepts(listed[0]) && q.accepts(listed[last]) && len(without(q.accepted(), listed)) == 0 {
			return listed
		}
	}
	return nil
}

// maxStated bounds the numbers that are taken from an argument's messages.
const maxStated = 16

// numberBounds tries each side of the numbers that the messages state. step is the least change to a number.
func (q *inquiry) numberBounds(step float64) constraint.Bounds {
	beside := func(n, offset float64) string { return constraint.Decimal(math.Round((n+offset)/nudge) / (1 / nudge)) }
	stated := q.statedNumbers()
	// A message about a number between two limits may state further ones: "must be a multiple of 60".
	for more := true; more; stated = q.statedNumbers() {
		var texts []string
		for _, n := range stated {
			texts = append(texts, beside(n, -step), constraint.Decimal(n), beside(n, step))
		}
		more = q.ask(texts...)
	}
	if slices.ContainsFunc(q.allMessages(), saysMultiple().MatchString) {
		// The far ends may have been refused only as they are no multiples.
		q.ask(veryRound, "-"+veryRound)
	}
	var accepted []float64
	for _, text := range q.accepted() {
		n, _ := strconv.ParseFloat(text, 64)
		accepted = append(accepted, n)
	}
	slices.Sort(accepted)
	// A lone 0 or -1 below the range means "off" or "no limit". It becomes an exception.
	for len(accepted) > 1 && accepted[0] <= 0 && q.refuses(beside(accepted[0], step)) {
		accepted = accepted[1:]
	}
	var bounds constraint.Bounds
	if len(accepted) == 0 {
		return bounds
	}
	if low := accepted[0]; q.refuses(veryLow) && slices.Contains(stated, low) && q.refuses(beside(low, -step)) {
		bounds.Min = &low
	}
	if high := slices.Max(accepted); q.refuses(veryHigh) && slices.Contains(stated, high) && q.refuses(beside(high, step)) {
		bounds.Max = &high
	}
	return bounds
}

// statedNumbers returns the numbers in the messages, apart from a value that one quotes back.
func (q *inquiry) statedNumbers() []float64 {
	var stated []float64
	for _, text := range q.asked {
		asked, _ := strconv.ParseFloat(text, 64)
		for _, message := range q.messages[text] {
			numbers := numbersIn(message)
			for _, word := range impliedNumbers {
				if strings.Contains(message, word.text) {
					numbers = append(numbers, word.numbers...)
				}
			}
			for _, n := range numbers {
				if n != asked && !slices.Contains(stated, n) && len(stated) < maxStated {
					stated = append(stated, n)
				}
			}
		}
	}
	return stated
}

// impliedNumbers are the limits that a message leaves to a word.
var impliedNumbers = []struct {
	text    string
	numbers []float64
}{
	{"port number", []float64{0, 1, 65535}},
	{"positive", []float64{0, 1}},
	{"negative", []float64{0}},
}
