// Package dialect names the two programs that read the language.
//
// What only one of them has is a [Set] in the row of that function, block or argument.
package dialect

// Dialect is the program that plans a module.
type Dialect uint8

// The dialects.
const (
	Terraform Dialect = iota
	OpenTofu
)

// Set is the dialects that have something. Its zero value is both.
type Set uint8

// The sets.
const (
	Both Set = iota
	OnlyTerraform
	OnlyOpenTofu
	Neither
)

// Has reports whether d is in the set.
func (s Set) Has(d Dialect) bool {
	switch s {
	case OnlyTerraform:
		return d == Terraform
	case OnlyOpenTofu:
		return d == OpenTofu
	case Neither:
		return false
	}
	return true
}

func (d Dialect) String() string { return [...]string{"Terraform", "OpenTofu"}[d] }
