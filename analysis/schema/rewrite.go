package schema

import (
	"encoding/json"
	"regexp"
	"strings"
)

// Rewrite says what the plan of a new resource holds for a string that the configuration sets.
// For a list, a set or a map of strings it is about each element.
type Rewrite uint8

// The rewrites. All but MayRewrite were seen in real plans.
const (
	MayRewrite     Rewrite = iota // not probed
	AsWritten                     // the same text
	AzureLocation                 // "West Europe" becomes "westeurope"
	LowerCase                     // "Cache-Net" becomes "cache-net"
	UpperCase                     // "eu" becomes "EU"
	LastDotTrimmed                // "example.com." becomes "example.com"
	DomainName                    // "Example.COM." becomes "example.com"
	CompactJSON                   // `{ "b": 1, "a": 2 }` becomes `{"a":2,"b":1}`
	OtherRewrite                  // some texts change in another way, or the collection gains or loses elements
)

// Apply returns what the plan holds for text. It returns false if that can't be computed.
func (r Rewrite) Apply(text string) (string, bool) {
	switch r {
	case AsWritten:
		return text, true
	case AzureLocation:
		return strings.ReplaceAll(strings.ToLower(text), " ", ""), true
	case LowerCase:
		return strings.ToLower(text), true
	case UpperCase:
		return strings.ToUpper(text), true
	case LastDotTrimmed:
		return strings.TrimSuffix(text, "."), true
	case DomainName:
		return strings.ToLower(strings.TrimSuffix(text, ".")), plainDomain.MatchString(text)
	case CompactJSON:
		return compactJSON(text), true
	}
	return "", false
}

// plainDomain matches a name with no character that Route 53 writes as an octal escape.
var plainDomain = regexp.MustCompile(`^[\w-][\w.-]*$`)

// compactJSON sorts the keys and drops the spaces. It keeps a text that is not JSON.
func compactJSON(text string) string {
	var decoded any
	if json.Unmarshal([]byte(text), &decoded) != nil {
		return text
	}
	compact, _ := json.Marshal(decoded) // it was decoded from JSON
	return string(compact)
}
