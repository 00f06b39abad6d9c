package resource

import (
	"cmp"
	"sync"

	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/addrs"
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
	// Shrinks says whether the plan destroys an instance that is no longer among them: Whole if not, Unknown if so, both if that depends.
	Shrinks value.May

	mu          sync.Mutex
	projections []projection
	// byKey holds Objects too, once one has been looked for.
	byKey map[addrs.Key]*Object
}

// projection is what a reference to the resource gives, cut down to what it needs.
type projection struct {
	need
	value cty.Value
	hash  digest.Hash
}

// need is what a use takes of each instance: one attribute, nothing but its key, or else all.
type need struct {
	attr     string
	keysOnly bool
}

// Project returns what a reference to the resource gives, with only the attribute that a use needs, and its hash.
func (s *Set) Project(use config.Use) (cty.Value, digest.Hash) {
	wanted := need{attr: use.Attr, keysOnly: use.Via == config.KeysOnly}
	s.mu.Lock()
	defer s.mu.Unlock()
	for i := range s.projections {
		if p := &s.projections[i]; p.need == wanted {
			return p.value, p.hash
		}
	}
	v := s.project(wanted)
	hash, summary := value.Hash(v)
	if summary.Huge() {
		v = value.TooLarge
	}
	s.projections = append(s.projections, projection{wanted, v, hash})
	return v, hash
}

func (s *Set) project(wanted need) cty.Value {
	if len(s.Objects) > 0 && s.Objects[0].Action == Validate && s.Repetition != eval.Single {
		// Terraform does not know the keys while it validates.
		return value.Blank(cty.DynamicPseudoType)
	}
	if wanted == (need{}) && s.isTooLarge() {
		return value.TooLarge
	}
	return s.Collect(func(i int) cty.Value {
		if wanted.keysOnly {
			return cty.EmptyObjectVal
		}
		if wanted.attr != "" {
			if v, ok := s.Objects[i].Attribute(wanted.attr); ok {
				return cty.ObjectVal(map[string]cty.Value{wanted.attr: v})
			}
		}
		return s.Objects[i].Value()
	})
}

// fewInstances is a number of whole instances that is quick to build, however large they are.
const fewInstances = 1000

// isTooLarge reports whether the whole instances together are over the limit for a value. It builds no more of them than that.
func (s *Set) isTooLarge() bool {
	if len(s.Objects) <= fewInstances {
		return false
	}
	size := 0
	for _, o := range s.Objects {
		size += value.Scan(o.Value()).Size
		if size > value.MaxSize {
			return true
		}
	}
	return false
}

// Object returns the instance with a key, or the one that stands for any, or nil. The set may be nil.
func (s *Set) Object(key addrs.Key) *Object {
	if s == nil {
		return nil
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.byKey == nil {
		s.byKey = make(map[addrs.Key]*Object, len(s.Objects))
		for _, o := range s.Objects {
			s.byKey[o.Address.Key] = o
		}
	}
	return cmp.Or(s.byKey[key], s.byKey[addrs.Unseen])
}
