package lazy

import (
	"regexp"
	"sync"
)

// Regexp is like [regexp.MustCompile], but compiles on first use. It keeps patterns that few runs need out of every start.
func Regexp(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}
