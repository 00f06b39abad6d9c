package funcs

import (
	"regexp"
	"strings"
	"time"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"
)

// startsWith can answer for an unknown whose start is known: startswith("vpc-${aws_vpc.new.id}", "vpc").
func startsWith() function.Function {
	return fixed(params{param(cty.String, unknown), param(cty.String, 0)}, cty.Bool, func(args []cty.Value) (cty.Value, error) {
		prefix := args[1].AsString()
		if args[0].IsKnown() {
			return cty.BoolVal(strings.HasPrefix(args[0].AsString(), prefix)), nil
		}
		if known := args[0].Range().StringPrefix(); len(known) >= len(prefix) {
			return cty.BoolVal(strings.HasPrefix(known, prefix)), nil
		}
		return cty.UnknownVal(cty.Bool), nil
	})
}

func stringTest(test func(s, part string) bool) *function.Spec {
	return spec(plain(cty.String, cty.String), cty.Bool, func(args []cty.Value) (cty.Value, error) {
		return cty.BoolVal(test(args[0].AsString(), args[1].AsString())), nil
	})
}

func endsWith() function.Function { return define(stringTest(strings.HasSuffix)) }

func strContains() function.Function {
	s := stringTest(strings.Contains)
	s.RefineResult = nil
	return define(s)
}

func replace() function.Function {
	return fixed(plain(cty.String, cty.String, cty.String), cty.String, func(args []cty.Value) (cty.Value, error) {
		s := args[0].AsString()
		search := args[1].AsString()
		with := args[2].AsString()
		isPattern := len(search) >= 2 && strings.HasPrefix(search, "/") && strings.HasSuffix(search, "/")
		if !isPattern {
			if len(s)+strings.Count(s, search)*(len(with)-len(search)) > maxBytes {
				return cty.NilVal, errBytes
			}
			return cty.StringVal(strings.ReplaceAll(s, search, with)), nil
		}
		pattern := search[1 : len(search)-1]
		if err := checkSearch(pattern, s); err != nil {
			return cty.NilVal, err
		}
		re, err := regexp.Compile(pattern)
		if err != nil {
			return cty.NilVal, function.NewArgError(1, err)
		}
		if err := checkReplacement(re, s, with); err != nil {
			return cty.NilVal, err
		}
		return cty.StringVal(re.ReplaceAllString(s, with)), nil
	})
}

func timeCmp() function.Function {
	return fixed(plain(cty.String, cty.String), cty.Number, func(args []cty.Value) (cty.Value, error) {
		var times [2]time.Time
		for i, arg := range args {
			parsed, err := time.Parse(time.RFC3339, arg.AsString())
			if err != nil {
				// cty explains what is wrong without Go's layout strings.
				if _, explained := stdlib.FormatDate(cty.StringVal(""), arg); explained != nil {
					err = explained
				}
				return cty.NilVal, function.NewArgError(i, err)
			}
			times[i] = parsed
		}
		return cty.NumberIntVal(int64(times[0].Compare(times[1]))), nil
	})
}
