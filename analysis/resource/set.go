package resource

import (
	"sync"

	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/config"
	"hcl-ls/analysis/digest"
	"hcl-ls/analysis/eval"
	"hcl-ls/analysis/value"
)

// Set is all the instances of one resource.
type Set struct {
	*eval.Expansion
	// Objects has one for each of Instances.
	Objects []*Object

	mu          sync.Mutex
	projections []projection
}

type projection struct {
	attr     string
	keysOnly bool
	value    cty.Value
	hash     digest.Hash
}

// Project returns what a reference to the resource gives, with only the attribute that a use needs, and its hash.
func (s *Set) Project(use config.Use) (cty.Value, digest.Hash) {
	keysOnly := use.Via == config.KeysOnly
	s.mu.Lock()
	defer s.mu.Unlock()
	for i := range s.projections {
		if p := &s.projections[i]; p.attr == use.Attr && p.keysOnly == keysOnly {
			return p.value, p.hash
		}
	}
	p := projection{attr: use.Attr, keysOnly: keysOnly, value: s.project(use.Attr, keysOnly)}
	var summary value.Summary
	if p.hash, summary = value.Hash(p.value); summary.Huge() {
		p.value = value.TooLarge
	}
	s.projections = append(s.projections, p)
	return p.value, p.hash
}

func (s *Set) project(attr string, keysOnly bool) cty.Value {
	if len(s.Objects) > 0 && s.Objects[0].Action == Validate && s.Repetition != eval.Single {
		return value.Blank(cty.DynamicPseudoType)
	}
	if attr == "" && !keysOnly && s.isTooLarge() {
		return value.TooLarge
	}
	return s.Collect(func(i int) cty.Value {
		if keysOnly {
			return cty.EmptyObjectVal
		}
		if attr != "" {
			if v, ok := s.Objects[i].Attribute(attr); ok {
				return cty.ObjectVal(map[string]cty.Value{attr: v})
			}
		}
		return s.Objects[i].Value()
	})
}

// fewInstances is a number of whole instances that is quick to build, however large they are.
const fewInstances = 1000

// isTooLarge reports whether the whole instances together are over the limit for a value. It builds no more of them than that.
func (s *Set) isTooLarge() bool {
	size := 0
	for i := 0; len(s.Objects) > fewInstances && i < len(s.Objects) && size <= value.MaxSize; i++ {
		size += value.Scan(s.Objects[i].Value()).Size
	}
	return size > value.MaxSize
}
