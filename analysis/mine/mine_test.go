package mine_test

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"hcl-ls/analysis/constraint"
	"hcl-ls/analysis/mine"
)

// A validator returns its messages about a value, as the old SDK words them.
type validator func(text string) []string

func unless(ok bool, format string, args ...any) []string {
	if ok {
		return nil
	}
	return []string{fmt.Sprintf(format, args...)}
}

func oneOf(equal func(a, b string) bool, allowed ...string) validator {
	return func(text string) []string {
		isListed := slices.ContainsFunc(allowed, func(other string) bool { return equal(text, other) })
		return unless(isListed, "expected x to be one of %q, got %s", allowed, text)
	}
}

func same(a, b string) bool { return a == b }

func length(least, most int) validator {
	return func(text string) []string {
		return unless(least <= len(text) && len(text) <= most, "expected length of x to be in the range (%d - %d), got %s", least, most, text)
	}
}

func matches(expression, message string) validator {
	return func(text string) []string {
		return unless(regexp.MustCompile(expression).MatchString(text), "%s", message)
	}
}

func between(least, most float64) validator {
	return func(text string) []string {
		n, _ := strconv.ParseFloat(text, 64)
		if n != math.Trunc(n) {
			return []string{"Attribute must be a whole number, got " + text}
		}
		return unless(least <= n && n <= most, "expected x to be in the range (%v - %v), got %s", least, most, text)
	}
}

func multipleOf(divisor float64) validator {
	return func(text string) []string {
		n, _ := strconv.ParseFloat(text, 64)
		return unless(math.Mod(n, divisor) == 0, "expected x to be divisible by %v, got: %s", divisor, text)
	}
}

func all(validators ...validator) validator {
	return func(text string) (messages []string) {
		for _, v := range validators {
			messages = append(messages, v(text)...)
		}
		return messages
	}
}

func either(a, b validator) validator {
	return func(text string) []string {
		if a(text) == nil || b(text) == nil {
			return nil
		}
		return all(a, b)(text)
	}
}

var arn = matches(`^$|^arn:aws[^:]*:[^:]+:[^:]*:[^:]*:.`, `"x" is an invalid ARN`)

func TestValues(t *testing.T) {
	for _, c := range []struct {
		name, typ string
		validate  validator
		want      string
	}{
		{"no rule", "string", all(), ""},
		{"list", "string", oneOf(same, "Hot", "Cool"), `It must be "Hot" or "Cool".`},
		{"list in any case", "string", oneOf(strings.EqualFold, "TCP", "UDP"), `It must be "TCP" or "UDP", in any case.`},
		{"list that is only one way", "string", either(oneOf(same, "auto"), matches(`^v\d$`, "is no version")), "It must not be empty."},
		{"list of a part", "string", func(text string) []string {
			tier, size, _ := strings.Cut(text, "-")
			if size == "" && tier == "Hot" {
				return []string{"has no size"}
			}
			return oneOf(same, "Hot")(tier)
		}, "It must not be empty."},
		{"list or ARN", "string", either(oneOf(same, "self"), arn), `It must be an ARN, or be "self".`},
		{"unquoted list with a space", "string", matches(`^(a b|c)$`, "expected x to be one of [a b c], got it"), "It must not be empty."},
		{"length and pattern", "string", all(length(3, 8), matches(`^[a-z]+$`, `expected value of x to match regular expression "^[a-z]+$", got it`)),
			"It must have from 3 to 8 characters, and must match ^[a-z]+$."},
		{"length that prose repeats", "string", all(length(1, 8), matches(`^[a-z]{1,8}$`, "is no name")), "It must have from 1 to 8 characters."},
		{"pattern that is misquoted", "string", matches(`^[a-z_]+$`, `"x" doesn't match regexp "^[a-z]+$"`), "It must not be empty."},
		{"format", "string", arn, "It must be an ARN, and must have a partition that starts with aws."},
		{"prose, with the wrong limit", "string", matches(`^[a-z][-a-z0-9]{1,21}[a-z0-9]$`, "must have 3 to 24 letters, numbers and hyphens"),
			`It must have from 3 to 23 characters, and must have only a-z, 0-9 and "-", and must not start with 0-9 or "-", and must not end with "-".`},
		{"prose, for any part", "string", matches(`[a-z]{4}`, "must have letters"), "It must have at least 4 characters."},
		{"prose, with a limit for each part", "string", matches(`^[a-z]{1,9}(\.[a-z]{1,9})*$`, "must be lowercase labels"),
			`It must not be empty, and must have only a-z and ".", and must not start with ".", and must not end with ".", and must not have "..".`},
		{"prose, with another form", "string", matches(`^([a-z]+|[a-z]+@[a-z]+\.com|\*)$`, "must have only letters"),
			`It must not be empty, and must have only a-z, "." and "@", and must not start with "." or "@", and must not end with "." or "@". It may also be "*".`},
		{"range", "number", between(5, 300), "It must be a whole number, and must be from 5 to 300."},
		{"range, or off", "number", either(between(0, 0), between(30, 730)), "It must be a whole number, and must be from 30 to 730. It may also be 0."},
		{"any multiple", "number", either(between(10, 10), multipleOf(60)), "It must be a whole number."},
		{"listed numbers", "number", matches(`^(1|7|30)$`, "expected x to be one of [1 7 30], got it"), "It must be 1, 7 or 30."},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			rules := provider{
				block: `{"attributes": {"x": {"type": "` + c.typ + `", "optional": true}}}`,
				complain: func(_ string, set map[string]cty.Value) map[string][]string {
					if set["x"] == cty.NilVal {
						return nil
					}
					text, _ := convert.Convert(set["x"], cty.String)
					return map[string][]string{"x": c.validate(text.AsString())}
				},
			}.mine(t)
			expect(t, rules, "x", map[string]cty.Type{"string": cty.String, "number": cty.Number}[c.typ], c.want)
		})
	}
}

func expect(t *testing.T, rules *constraint.Block, name string, typ cty.Type, want string) {
	t.Helper()
	if got := strings.ReplaceAll(rules.Describe(name, typ), "`", ""); got != want {
		t.Errorf("%s:\n got %s\nwant %s", name, got, want)
	}
}

const optional = `{"type": "string", "optional": true}`

// Like the old SDK, this provider names one fault of an argument, and so hides its others.
func TestGroups(t *testing.T) {
	rules := provider{
		block: `{"attributes": {"a": ` + optional + `, "b": ` + optional + `, "c": ` + optional + `, "tier": ` + optional + `, "size": ` + optional + `}}`,
		complain: func(_ string, set map[string]cty.Value) map[string][]string {
			has := func(name string) bool { return set[name] != cty.NilVal }
			complaints := map[string][]string{"": unless(has("b") || has("c"), "\"b\": one of `b,c` must be specified")}
			switch {
			case has("a") && has("b"):
				complaints["a"] = []string{`"a": conflicts with b`}
			case has("a") && has("c"):
				complaints["a"] = []string{`"a": conflicts with c`}
			}
			switch {
			case has("tier") && !has("size"):
				complaints["tier"] = []string{"\"tier\": all of `size,tier` must be specified"}
			case has("tier"):
				text, _ := convert.Convert(set["tier"], cty.String)
				complaints["tier"] = oneOf(same, "gold")(text.AsString())
			}
			return complaints
		},
	}.mine(t)
	expect(t, rules, "a", cty.String, "It conflicts with b and c.")
	expect(t, rules, "b", cty.String, "It conflicts with a. One of b or c must be set.")
	expect(t, rules, "tier", cty.String, `It must be "gold". It needs size.`)
	expect(t, rules, "size", cty.String, "")
}

func TestSizes(t *testing.T) {
	rules := provider{
		block: `{"attributes": {"zones": {"type": ["list", "string"], "optional": true}}}`,
		complain: func(_ string, set map[string]cty.Value) map[string][]string {
			zones := set["zones"]
			if zones == cty.NilVal {
				return nil
			}
			return map[string][]string{"zones": slices.Concat(
				unless(zones.LengthInt() >= 1, "Attribute zones requires 1 item minimum"),
				unless(zones.LengthInt() <= 3, "Attribute zones supports 3 item maximum"),
			)}
		},
	}.mine(t)
	expect(t, rules, "zones", cty.List(cty.String), "It must have from 1 to 3 elements.")
}

func TestInsideSet(t *testing.T) {
	rules := provider{
		block: `{"block_types": {"set": {"nesting_mode": "set", "block": {"attributes": {"mode": ` + optional + `}}}}}`,
		complain: func(_ string, set map[string]cty.Value) map[string][]string {
			if set["mode"] == cty.NilVal {
				return nil
			}
			return map[string][]string{"mode": oneOf(same, "on")(set["mode"].AsString())}
		},
	}.mine(t)
	expect(t, rules.Enter("set"), "mode", cty.String, `It must be "on".`)
}

func TestCrashCostsOneBlock(t *testing.T) {
	const inner = `{"nesting_mode": "list", "max_items": 1, "block": {"attributes": {"mode": ` + optional + `}}}`
	rules := provider{
		block: `{"block_types": {"fragile": ` + inner + `, "sound": ` + inner + `}}`,
		complain: func(blockType string, set map[string]cty.Value) map[string][]string {
			mode := set["mode"]
			switch {
			case mode == cty.NilVal:
				return nil
			case blockType == "fragile":
				return map[string][]string{"mode": {panics}}
			}
			return map[string][]string{"mode": oneOf(same, "on")(mode.AsString())}
		},
	}.mine(t)
	expect(t, rules.Enter("fragile"), "mode", cty.String, "")
	expect(t, rules.Enter("sound"), "mode", cty.String, `It must be "on".`)
}

func TestAnswersAreKeptAndFailureEndsAll(t *testing.T) {
	miner := provider{
		block:    `{"attributes": {"x": ` + optional + `}}`,
		complain: func(string, map[string]cty.Value) map[string][]string { return nil },
	}.miner(t)
	works := miner.Validate
	broken := errors.New("broken")
	fails := func(map[string]string) ([]byte, error) { return nil, broken }
	for i, c := range []struct {
		validate mine.Validator
		want     error
	}{{fails, broken}, {works, nil}, {fails, nil}} {
		miner.Validate = c.validate
		if _, err := miner.Mine([]constraint.Type{thing}); !errors.Is(err, c.want) {
			t.Errorf("run %d gave %v, want %v", i+1, err, c.want)
		}
	}
}

// Whatever a provider says of the values that it refuses, the mining ends, and its rule takes the one that was accepted.
func FuzzMessages(f *testing.F) {
	for _, message := range []string{
		`expected x to be one of ["a" "B"], got c`,
		`expected length of x to be in the range (1 - 8)`,
		`"x" doesn't match regexp "^[a-f]{2,6}$"`,
		"must have 3 to 24 letters",
		"expected x to be one of [1 7], or a multiple of 60",
		"\"x\": all of `x,y[0].<.z` must be specified",
		"parsing the Site ID: the number of segments didn't match\n> /subscriptions/a\nSegment 0 - this should be the literal value",
		"requires 2 item minimum",
	} {
		f.Add(message)
	}
	f.Fuzz(func(t *testing.T, message string) {
		const accepted = "abcdef"
		rules := provider{
			block: `{"attributes": {"x": ` + optional + `, "y": {"type": ["list", "number"], "optional": true}}}`,
			complain: func(_ string, set map[string]cty.Value) map[string][]string {
				complaints := map[string][]string{}
				for name, v := range set {
					complaints[name] = unless(v.RawEquals(cty.StringVal(accepted)), "%s", message)
				}
				return complaints
			},
		}.mine(t)
		if rule := rules.Values["x"]; rule != nil && rule.Refusal(accepted) != nil {
			t.Errorf("%+v refuses %s", rule, accepted)
		}
	})
}
