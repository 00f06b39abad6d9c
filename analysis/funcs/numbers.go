package funcs

import (
	"math/big"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/gocty"

	"hcl-ls/analysis/value"
)

// intArg reads an argument that must be a whole number of ordinary size.
func intArg(args []cty.Value, i int) (int, error) {
	var n int
	if err := gocty.FromCtyValue(args[i], &n); err != nil {
		return 0, function.NewArgError(i, err)
	}
	return n, nil
}

func bigIntArg(args []cty.Value, i int) (*big.Int, error) {
	f := args[i].AsBigFloat()
	if !f.IsInt() {
		return nil, function.NewArgErrorf(i, "a whole number is required")
	}
	n, _ := f.Int(nil)
	return n, nil
}

// signum is not cty's, which unlike Terraform's accepts fractions.
func signum() function.Function {
	return fixed(plain(cty.Number), cty.Number, func(args []cty.Value) (cty.Value, error) {
		n, err := intArg(args, 0)
		return cty.NumberIntVal(int64(max(-1, min(n, 1)))), err
	})
}

func sum() function.Function {
	return fixed(plain(cty.DynamicPseudoType), cty.Number, func(args []cty.Value) (cty.Value, error) {
		list := args[0]
		errType := function.NewArgErrorf(0, "a list, set or tuple of numbers is required")
		switch {
		case !list.CanIterateElements():
			return cty.NilVal, errType
		case list.LengthInt() == 0:
			return cty.NilVal, function.NewArgErrorf(0, "there is nothing to add up in an empty list")
		case !value.IsListSetOrTuple(list.Type()):
			return cty.NilVal, errType
		case !list.IsWhollyKnown():
			return cty.UnknownVal(cty.Number), nil
		}
		total := cty.Zero
		for i, v := range list.AsValueSlice() {
			n, err := Convert(v, cty.Number)
			if err != nil || n.IsNull() {
				return cty.NilVal, errType
			}
			if err := checkNumber(n); err != nil {
				return cty.NilVal, err
			}
			if total.AsBigFloat().IsInf() && n.Negate().RawEquals(total) {
				return cty.NilVal, function.NewArgErrorf(0, "opposite infinities have no sum")
			}
			if i > 0 {
				n = total.Add(n)
			}
			total = n
		}
		return total, nil
	})
}
