package state

import (
	"encoding/json"
	"strconv"
)

// secrets says which parts of a value are sensitive. It is nil if none is.
type secrets struct {
	whole bool
	parts map[string]*secrets // by attribute name, map key or decimal index
}

func (s *secrets) at(key string) *secrets {
	if s == nil || s.whole {
		return s
	}
	return s.parts[key]
}

func (s *secrets) put(key string, part *secrets) *secrets {
	if part == nil {
		return s
	}
	if s == nil {
		s = &secrets{}
	}
	if s.parts == nil {
		s.parts = map[string]*secrets{}
	}
	s.parts[key] = part
	return s
}

// secretsFromMask reads sensitive_values, which has the shape of the value,
// with true at each sensitive part.
func secretsFromMask(mask any) (s *secrets) {
	switch mask := mask.(type) {
	case bool:
		if mask {
			return &secrets{whole: true}
		}
	case []any:
		for i, part := range mask {
			s = s.put(strconv.Itoa(i), secretsFromMask(part))
		}
	case map[string]any:
		for key, part := range mask {
			s = s.put(key, secretsFromMask(part))
		}
	}
	return s
}

// secretsFromPaths reads sensitive_attributes, a list of paths. Where a path
// can't be followed, all that it may lead to is sensitive.
func secretsFromPaths(raw json.RawMessage) *secrets {
	var paths [][]struct {
		Value any `json:"value"`
	}
	if len(raw) > 0 && json.Unmarshal(raw, &paths) != nil {
		return &secrets{whole: true}
	}
	root := &secrets{}
	for _, path := range paths {
		s := root
		for _, step := range path {
			key, ok := stepKey(step.Value)
			if !ok {
				break
			}
			if s.at(key) == nil {
				s.put(key, &secrets{})
			}
			s = s.at(key)
		}
		s.whole = true
	}
	return root
}

func stepKey(step any) (string, bool) {
	if index, ok := step.(map[string]any); ok {
		step = index["value"]
	}
	if number, ok := step.(float64); ok {
		return strconv.Itoa(int(number)), true
	}
	key, ok := step.(string)
	return key, ok
}
