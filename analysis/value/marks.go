package value

// Mark is a cty mark that Terraform itself puts on values.
type Mark string

// The marks that hide a value.
const (
	Sensitive Mark = "sensitive"
	Ephemeral Mark = "ephemeral"
)
