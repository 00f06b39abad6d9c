package complete

import (
	"strings"

	"hcl-ls/analysis/config"
	"hcl-ls/analysis/schema"
)

// fit is how well a name matches the typed text.
type fit uint8

const (
	atStart fit = iota
	inside
	scattered
	noFit
)

// rank orders the items that fit equally well.
type rank uint8

const (
	fitting rank = iota // a key of the very collection
	first
	usual
	rare
	outdated
)

// match compares a name with a text in lower case.
func match(name, typed string) fit {
	name = strings.ToLower(name)
	switch i := strings.Index(name, typed); {
	case i == 0:
		return atStart
	case i > 0:
		return inside
	}
	for _, r := range typed {
		i := strings.IndexRune(name, r)
		if i < 0 {
			return noFit
		}
		name = name[i+1:]
	}
	return scattered
}

// declarationRank returns the rank of a reference to a declaration.
func declarationRank(n *config.Node) rank {
	if n.Var != nil && n.Var.Deprecated != "" {
		return outdated
	}
	return usual
}

// inputRank returns the rank of an argument that sets a variable.
func inputRank(variable *config.Node) rank {
	if variable.Required() {
		return first
	}
	return declarationRank(variable)
}

// attributeRank returns the rank of a reference to a provider's attribute.
func attributeRank(attr *schema.Attribute) rank {
	if attr.Deprecated {
		return outdated
	}
	return usual
}

// argumentRank returns the rank of an argument that sets a provider's attribute.
func argumentRank(attr *schema.Attribute) rank {
	if attr.Required {
		return first
	}
	return attributeRank(attr)
}

func blockRank(nested *schema.Nested) rank {
	switch {
	case nested.Min > 0:
		return first
	case nested.Body().Deprecated:
		return outdated
	}
	return usual
}
