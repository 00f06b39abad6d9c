package schema

import (
	"regexp"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// LockFile is the name of the dependency lock file of a root module.
const LockFile = ".terraform.lock.hcl"

// Lock is what a lock file selects for each normalized source.
type Lock map[string]Locked

// Locked identifies the build of a provider that a root module uses.
type Locked struct {
	Version string
	Hashes  []string
}

// ParseLock reads a lock file, keeping what it can of a broken one. It leaves
// out a provider that has no version.
func ParseLock(data []byte) Lock {
	// Tokens are enough for so flat a file, and no mistake in it hides what follows.
	tokens, _ := hclsyntax.LexConfig(data, LockFile, hcl.InitialPos)
	lock := Lock{}
	var source, keyword string
	for _, token := range tokens {
		if token.Type == hclsyntax.TokenIdent {
			keyword = string(token.Bytes)
		}
		if token.Type != hclsyntax.TokenQuotedLit {
			continue
		}
		text := string(token.Bytes)
		locked := lock[source]
		switch keyword {
		case "provider":
			source = Normalize(text)
			continue
		case "version":
			locked.Version = text
		case "hashes":
			locked.Hashes = append(locked.Hashes, text)
		}
		lock[source] = locked
	}
	for source, locked := range lock {
		if source == "" || locked.Version == "" {
			delete(lock, source)
		}
	}
	return lock
}

// LockedAddresses returns the addresses of the providers in a lock file as they are written there, with their hosts.
func LockedAddresses(data []byte) []string {
	var addresses []string
	for _, match := range lockedAddress.FindAllSubmatch(data, -1) {
		addresses = append(addresses, string(match[1]))
	}
	return addresses
}

var lockedAddress = regexp.MustCompile(`(?m)^[\s\x{FEFF}]*provider\s+"([^"]+)"`)
