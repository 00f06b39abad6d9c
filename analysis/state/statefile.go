package state

import (
	"encoding/json"

	"hcl-ls/analysis/addrs"
)

// fileResource is a resource as a state file has it.
type fileResource struct {
	Module    string `json:"module"`
	Mode      string `json:"mode"`
	Type      string `json:"type"`
	Name      string `json:"name"`
	Provider  string `json:"provider"`
	Instances []struct {
		Key        any             `json:"index_key"`
		Status     string          `json:"status"`
		Deposed    string          `json:"deposed"`
		Attributes json.RawMessage `json:"attributes"`
		Sensitive  json.RawMessage `json:"sensitive_attributes"`
	} `json:"instances"`
}

// addResource adds the instances of r. A deposed object is left out: it only waits to be destroyed.
func (s *State) addResource(r fileResource) {
	address := r.Type + "." + r.Name
	if r.Mode == "data" {
		address = "data." + address
	}
	if r.Module != "" {
		address = r.Module + "." + address
	}
	if r.Mode == "managed" && len(r.Instances) > 0 {
		s.resources = append(s.resources, Resource{address, r.Provider})
	}
	for _, i := range r.Instances {
		if i.Deposed != "" {
			continue
		}
		readSecrets := func() *secrets { return secretsFromPaths(i.Sensitive) }
		instance := newInstance(decoder{typed: true}, i.Attributes, readSecrets)
		instance.Tainted = i.Status == "tainted"
		s.add(address+instanceKey(i.Key).String(), r.Mode, instance)
	}
}

// instanceKey reads an index_key, which is a number, a string or nil.
func instanceKey(key any) addrs.Key {
	switch key := key.(type) {
	case float64:
		return addrs.IntKey(int64(key))
	case string:
		return addrs.StringKey(key)
	}
	return addrs.Key{}
}
