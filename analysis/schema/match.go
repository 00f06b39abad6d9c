package schema

// Match says whether a schema is that of the provider version which a plan uses.
type Match uint8

// The matches, from the weakest.
const (
	NotInUse   Match = iota // the plan uses another version, or there is no schema
	MaybeInUse              // the constraints allow its version, and no lock file decides
	InUse
)
