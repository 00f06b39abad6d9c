package schema

// Replacement says whether a plan replaces an instance when an argument, or the number of blocks of a type, changes.
//
// It is about a change that the provider sees. Leaving out an argument that is optional and computed is none,
// and neither is another spelling of the same value, such as "West Europe" for "westeurope".
type Replacement uint8

// The answers. Only InPlace says that the instance is kept.
const (
	MayReplace Replacement = iota // not probed, or only some changes replace it
	Replaces                      // every change that was tried replaces it
	InPlace                       // every change that was tried updates it
)
