package constraint

import (
	"encoding/base64"
	"encoding/json"
	"math"
	"net"
	"strconv"
	"strings"
	"time"

	"hcl-ls/analysis/funcs"
)

// formats are those that no regular expression tells. Each errs on the side of accepting.
var formats = map[string]func(text string) bool{
	"base64":   isBase64,
	"cidr":     func(text string) bool { return parseCIDR(text) != nil },
	"duration": isDuration,
	"ip":       func(text string) bool { return net.ParseIP(funcs.DropLeadingZeros(text)) != nil },
	"json":     func(text string) bool { return json.Valid([]byte(text)) },
	"network":  isNetwork,
	"rfc3339":  isTime,
	"whole":    isWhole,
}

func isBase64(text string) bool {
	// Some providers drop the indentation of a heredoc.
	_, err := base64.StdEncoding.DecodeString(strings.Join(strings.Fields(text), ""))
	return err == nil
}

func isDuration(text string) bool {
	_, err := time.ParseDuration(text)
	return err == nil
}

func isTime(text string) bool {
	_, err := time.Parse(time.RFC3339, strings.ToUpper(text))
	return err == nil
}

func isWhole(text string) bool {
	n, err := strconv.ParseFloat(text, 64)
	return err != nil || n == math.Trunc(n)
}

// isNetwork reports whether a text is a CIDR block with no host bits, unlike 10.0.1.0/16.
func isNetwork(text string) bool {
	block := parseCIDR(text)
	return block != nil && block.IP.Equal(block.IP.Mask(block.Mask))
}

// parseCIDR returns the address as it is written, with its mask, or nil.
func parseCIDR(text string) *net.IPNet {
	address, block, err := net.ParseCIDR(funcs.DropLeadingZeros(text))
	if err != nil {
		return nil
	}
	return &net.IPNet{IP: address, Mask: block.Mask}
}
