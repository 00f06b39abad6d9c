package state

import "encoding/json"

// shownState is a state as show -json prints it.
type shownState struct {
	Root shownModule `json:"root_module"`
}

type shownModule struct {
	Children  []shownModule `json:"child_modules"`
	Resources []struct {
		Address   string          `json:"address"`
		Mode      string          `json:"mode"`
		Tainted   bool            `json:"tainted"`
		Deposed   string          `json:"deposed_key"`
		Values    json.RawMessage `json:"values"`
		Sensitive json.RawMessage `json:"sensitive_values"`
	} `json:"resources"`
}

// addModule adds the instances of m and of the modules that it calls, apart from deposed objects.
func (s *State) addModule(m shownModule) {
	for _, r := range m.Resources {
		if r.Deposed != "" {
			continue
		}
		readSecrets := func() *secrets {
			mask, _ := readTree(r.Sensitive)
			return secretsFromMask(mask)
		}
		instance := newInstance(decoder{}, r.Values, readSecrets)
		instance.Tainted = r.Tainted
		s.add(r.Address, r.Mode, instance)
	}
	for _, child := range m.Children {
		s.addModule(child)
	}
}

// showsNothing tells `show -json` of an empty state from other commands' JSON,
// which has a format version too.
func showsNothing(data []byte) bool {
	var fields map[string]json.RawMessage
	if json.Unmarshal(data, &fields) != nil {
		return false
	}
	delete(fields, "terraform_version")
	return len(fields) == 1 && fields["format_version"] != nil
}
