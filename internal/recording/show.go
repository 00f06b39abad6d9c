package recording

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"
	"strings"
)

// shownPlan is the output of terraform show -json for a plan.
type shownPlan struct {
	Resources []struct {
		Address, Mode string
		Previous      string `json:"previous_address"`
		Change        Change
	} `json:"resource_changes"`
	Outputs    map[string]Change `json:"output_changes"`
	PriorState struct {
		Values struct {
			Root shownModule `json:"root_module"`
		}
	} `json:"prior_state"`
}

type shownModule struct {
	Children  []shownModule `json:"child_modules"`
	Resources []struct {
		Address, Mode string
		Values        any
		Sensitive     any `json:"sensitive_values"`
	}
}

// Change is a planned value as three trees of one shape. Unknown and Sensitive have true where After is so.
type Change struct {
	Actions   []string
	After     any
	Unknown   any `json:"after_unknown"`
	Sensitive any `json:"after_sensitive"`
}

// readShown converts the output of terraform show -json.
func readShown(data []byte) (Plan, error) {
	var shown shownPlan
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	if err := decoder.Decode(&shown); err != nil {
		return nil, err
	}
	plan := Plan{Outputs: {Facts: map[string]Fact{}}}
	for name, output := range shown.Outputs {
		plan[Outputs].Facts[name] = output.fact()
	}
	plan.addReads(shown.PriorState.Values.Root)
	for _, resource := range shown.Resources {
		// An instance that is destroyed has nothing after.
		if resource.Change.After != nil {
			plan[resource.Address] = Instance{Facts: resource.Change.facts(), Deferred: resource.Mode == "data"}
		}
	}
	return plan, nil
}

// addReads adds the data sources that were read while planning, which only the prior state lists.
func (p Plan) addReads(module shownModule) {
	for _, resource := range module.Resources {
		if resource.Mode == "data" {
			p[resource.Address] = Instance{Facts: Change{After: resource.Values, Sensitive: resource.Sensitive}.facts()}
		}
	}
	for _, child := range module.Children {
		p.addReads(child)
	}
}

// facts returns a fact for each attribute of an object.
func (c Change) facts() map[string]Fact {
	facts := map[string]Fact{}
	for _, name := range c.Names() {
		facts[name] = c.At(name).fact()
	}
	return facts
}

func (c Change) fact() Fact { return Fact{Text: c.text(), Sensitive: holdsTrue(c.Sensitive)} }

// Names returns the keys of an object or a map, sorted. After lacks those whose value is unknown.
func (c Change) Names() []string {
	known, _ := c.After.(map[string]any)
	unknown, _ := c.Unknown.(map[string]any)
	names := slices.AppendSeq(slices.Collect(maps.Keys(known)), maps.Keys(unknown))
	slices.Sort(names)
	return slices.Compact(names)
}

// At returns the element under key, which is an int or a string.
func (c Change) At(key any) Change {
	child := func(tree any) any {
		switch tree := tree.(type) {
		case []any:
			return tree[key.(int)]
		case map[string]any:
			return tree[key.(string)]
		}
		return nil
	}
	return Change{After: child(c.After), Unknown: child(c.Unknown), Sensitive: child(c.Sensitive)}
}

func (c Change) text() string {
	if c.Unknown == true {
		return unknownText
	}
	var parts []string
	switch after := c.After.(type) {
	case []any:
		for i := range after {
			parts = append(parts, c.At(i).text())
		}
		return "[" + strings.Join(parts, ",") + "]"
	case map[string]any:
		for _, name := range c.Names() {
			parts = append(parts, Change{After: name}.text()+":"+c.At(name).text())
		}
		return "{" + strings.Join(parts, ",") + "}"
	}
	// What was decoded from JSON can be encoded again.
	text, _ := json.Marshal(c.After)
	return string(text)
}

func holdsTrue(tree any) bool {
	switch tree := tree.(type) {
	case []any:
		return slices.ContainsFunc(tree, holdsTrue)
	case map[string]any:
		return slices.ContainsFunc(slices.Collect(maps.Values(tree)), holdsTrue)
	}
	return tree == true
}
