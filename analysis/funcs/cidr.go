package funcs

import (
	"errors"
	"fmt"
	"math/big"
	"net"
	"net/netip"
	"strings"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
)

// network is a range of addresses, as numbers.
type network struct {
	first *big.Int
	bits  int // of the prefix
	width int // of an address: 32 or 128
}

// DropLeadingZeros lets "010.0.0.0/08" be read as decimal, as Terraform and older providers read it, and Go does not.
func DropLeadingZeros(s string) string {
	var out strings.Builder
	endsNumber := func(i int) bool { return i == len(s) || strings.ContainsRune(".:/", rune(s[i])) }
	atStart := true
	for i := range len(s) {
		if atStart && s[i] == '0' && !endsNumber(i+1) {
			continue
		}
		atStart = endsNumber(i)
		out.WriteByte(s[i])
	}
	return out.String()
}

func parseNetwork(s string) (network, error) {
	p, err := netip.ParsePrefix(DropLeadingZeros(s))
	if err != nil {
		return network{}, fmt.Errorf("%q is not a network in CIDR notation, such as 10.0.0.0/16", s)
	}
	return network{new(big.Int).SetBytes(p.Masked().Addr().AsSlice()), p.Bits(), p.Addr().BitLen()}, nil
}

func powerOfTwo(n int) *big.Int { return new(big.Int).Lsh(big.NewInt(1), uint(n)) }

// fits is Terraform's test of a host or subnet number, which sees only 64 bits and no sign.
func fits(number *big.Int, bits int) bool {
	low := new(big.Int).Abs(number)
	return bits < 0 || low.Mod(low, powerOfTwo(64)).BitLen() <= bits
}

func (n network) size() *big.Int { return powerOfTwo(n.width - n.bits) }

// address sets the bits of offset. Terraform does not mind if some are in the prefix.
func (n network) address(offset *big.Int) net.IP {
	return new(big.Int).Or(n.first, offset).FillBytes(make([]byte, n.width/8))
}

// overflows reports whether offset has bits for which an address has no room.
func (n network) overflows(offset *big.Int) bool {
	return new(big.Int).Or(n.first, offset).BitLen() > n.width
}

func (n network) subnet(offset *big.Int, newBits int) cty.Value {
	sub := net.IPNet{IP: n.address(offset), Mask: net.CIDRMask(n.bits+newBits, n.width)}
	return cty.StringVal(sub.String())
}

// checkRoom fails if the prefix can't grow by newBits, which is the argument at index arg.
func (n network) checkRoom(arg, newBits int) error {
	if newBits > n.width-n.bits {
		return function.NewArgErrorf(arg, "a /%d prefix has only %d bits left, not %d", n.bits, n.width-n.bits, newBits)
	}
	return nil
}

// onNetwork describes a function whose first argument is a network.
func onNetwork(ps params, result cty.Type, run func(n network, args []cty.Value) (cty.Value, error)) *function.Spec {
	return spec(ps, result, func(args []cty.Value) (cty.Value, error) {
		n, err := parseNetwork(args[0].AsString())
		if err != nil {
			return cty.NilVal, function.NewArgError(0, err)
		}
		return run(n, args)
	})
}

func cidrNetmask(prefix string) (string, error) {
	n, err := parseNetwork(prefix)
	if err != nil {
		return "", err
	}
	if n.address(new(big.Int)).To4() == nil {
		return "", errors.New("only an IPv4 network has a netmask")
	}
	return net.IP(net.CIDRMask(n.bits, n.width)).String(), nil
}

func cidrHost() function.Function {
	return define(onNetwork(plain(cty.String, cty.Number), cty.String, func(n network, args []cty.Value) (cty.Value, error) {
		host, err := bigIntArg(args, 1)
		if err != nil {
			return cty.NilVal, err
		}
		if host.Sign() < 0 {
			host.Add(host, n.size())
		}
		if host.Sign() < 0 || !fits(host, n.width-n.bits) || n.overflows(host) {
			return cty.NilVal, function.NewArgErrorf(1, "a /%d network has only %d addresses", n.bits, n.size())
		}
		return cty.StringVal(n.address(host).String()), nil
	}))
}

func cidrSubnet() function.Function {
	return define(onNetwork(plain(cty.String, cty.Number, cty.Number), cty.String, func(n network, args []cty.Value) (cty.Value, error) {
		newBits, err := intArg(args, 1)
		if err != nil {
			return cty.NilVal, err
		}
		number, err := bigIntArg(args, 2)
		if err != nil {
			return cty.NilVal, err
		}
		if err := n.checkRoom(1, newBits); err != nil {
			return cty.NilVal, err
		}
		if newBits < -maxExponent {
			return cty.NilVal, errDigits
		}
		if !fits(number, newBits) {
			return cty.NilVal, function.NewArgErrorf(2, "%d new bits make only %d subnets, numbered from 0", newBits, powerOfTwo(newBits))
		}
		offset := number.Lsh(number, uint(n.width-n.bits-newBits))
		if n.overflows(offset) {
			return cty.NilVal, function.NewArgErrorf(2, "this subnet would lie beyond the last address")
		}
		return n.subnet(offset, newBits), nil
	}))
}

func cidrSubnets() function.Function {
	return variadic(onNetwork(plain(cty.String), cty.List(cty.String), func(n network, args []cty.Value) (cty.Value, error) {
		var subnets []cty.Value
		next := new(big.Int)
		for i := 1; i < len(args); i++ {
			newBits, err := intArg(args, i)
			if err != nil {
				return cty.NilVal, err
			}
			if newBits < 1 || newBits > 32 {
				return cty.NilVal, function.NewArgErrorf(i, "the number of new bits must be from 1 to 32")
			}
			if err := n.checkRoom(i, newBits); err != nil {
				return cty.NilVal, err
			}
			if n.first.Sign() == 0 {
				return cty.NilVal, function.NewArgErrorf(0, "a network that starts at the all-zero address can't be divided here; use cidrsubnet")
			}
			// A subnet starts at a multiple of its size.
			size := powerOfTwo(n.width - n.bits - newBits)
			gap := new(big.Int).Neg(next)
			next.Add(next, gap.Mod(gap, size))
			if next.Cmp(n.size()) >= 0 {
				return cty.NilVal, function.NewArgErrorf(i, "the network has no room left for a /%d subnet", n.bits+newBits)
			}
			subnets = append(subnets, n.subnet(next, newBits))
			next.Add(next, size)
		}
		return listOf(cty.String, subnets), nil
	}), param(cty.Number, 0))
}

func cidrContains() function.Function {
	s := onNetwork(plain(cty.String, cty.String), cty.Bool, func(outer network, args []cty.Value) (cty.Value, error) {
		text := args[1].AsString()
		if addr, err := netip.ParseAddr(DropLeadingZeros(text)); err == nil {
			text = fmt.Sprintf("%s/%d", addr.Unmap(), addr.Unmap().BitLen())
		}
		inner, err := parseNetwork(text)
		if err != nil {
			return cty.NilVal, function.NewArgErrorf(1, "%q is neither an IP address nor a network in CIDR notation", text)
		}
		if inner.width != outer.width {
			return cty.NilVal, function.NewArgErrorf(1, "IPv4 and IPv6 can't be compared")
		}
		offset := new(big.Int).Sub(inner.first, outer.first)
		return cty.BoolVal(inner.bits >= outer.bits && offset.Sign() >= 0 && offset.Cmp(outer.size()) < 0), nil
	})
	s.RefineResult = nil
	return define(s)
}
