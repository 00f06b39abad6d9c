package value

import (
	"math/big"
	"strconv"

	"github.com/zclconf/go-cty/cty"
)

// maxExactInteger bounds the integers that a number of any precision in cty holds exactly.
const maxExactInteger = 1 << 53

// IntegerText returns the string that v converts to, if v is a known, positive integer. cty takes a hundred times as long.
func IntegerText(v cty.Value) (string, bool) {
	if v.Type() != cty.Number || !isKnown(v) || v.IsNull() {
		return "", false
	}
	n, accuracy := Bare(v).AsBigFloat().Int64()
	if accuracy != big.Exact || n <= 0 || n >= maxExactInteger {
		return "", false
	}
	return strconv.FormatInt(n, 10), true
}
