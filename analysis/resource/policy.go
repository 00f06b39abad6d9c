package resource

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
)

// A policy is an IAM policy, as aws_iam_policy_document writes it. The order of the fields is that of the text.
type policy struct {
	Version    string       `json:",omitempty"`
	ID         string       `json:"Id,omitempty"`
	Statements []*statement `json:"Statement,omitempty"`
}

// A statement's fields hold what encoding/json decodes, since a merged document keeps whatever it has there.
type statement struct {
	Sid          string     `json:",omitempty"`
	Effect       string     `json:",omitempty"`
	Action       any        `json:",omitempty"`
	NotAction    any        `json:",omitempty"`
	Resource     any        `json:",omitempty"`
	NotResource  any        `json:",omitempty"`
	Principal    principals `json:",omitempty"`
	NotPrincipal principals `json:",omitempty"`
	Condition    conditions `json:",omitempty"`

	// unseen is the text that a preview has in place of statements that can't be seen.
	unseen string
}

// plainStatement is a statement without its methods.
type plainStatement statement

func (s *statement) MarshalJSON() ([]byte, error) {
	if s.unseen != "" {
		return json.Marshal(s.unseen)
	}
	return json.Marshal((*plainStatement)(s))
}

func (s *statement) UnmarshalJSON(data []byte) error {
	if json.Unmarshal(data, &s.unseen) == nil {
		return nil
	}
	return json.Unmarshal(data, (*plainStatement)(s))
}

// errUnforeseen is for a document of which we can't tell what the provider makes.
var errUnforeseen = errors.New("the provider's answer is not known")

// parsePolicy reads a source or an override. Any error but [errUnforeseen] is one for which the provider refuses it.
func parsePolicy(text string) (*policy, error) {
	var p policy
	err := json.Unmarshal([]byte(text), &p)
	var mismatch *json.UnmarshalTypeError
	switch {
	case !json.Valid([]byte(text)) || slices.Contains(p.Statements, nil):
		return nil, errUnforeseen
	case errors.As(err, &mismatch) && mismatch.Field == "Statement":
		return nil, errors.New("its Statement must be an array of objects")
	case errors.As(err, &mismatch) && mismatch.Field == "":
		return nil, errors.New("it must be a JSON object")
	case errors.As(err, &mismatch):
		return nil, fmt.Errorf("its %s can't be a JSON %s", mismatch.Field, mismatch.Value)
	}
	return &p, err
}

// overrideWith merges other into p. A statement with a Sid takes the place of an earlier one with that Sid.
func (p *policy) overrideWith(other *policy) {
	p.Version = max(p.Version, other.Version)
	if other.ID != "" {
		p.ID = other.ID
	}
	for _, s := range other.Statements {
		if i := p.indexOf(s.Sid); i >= 0 {
			p.Statements[i] = s
		} else {
			p.Statements = append(p.Statements, s)
		}
	}
}

// indexOf returns the place of the statement with a Sid, or -1. An empty Sid names none.
func (p *policy) indexOf(sid string) int {
	if sid == "" {
		return -1
	}
	return slices.IndexFunc(p.Statements, func(s *statement) bool { return s.Sid == sid })
}

// principals gives a string or a []string for each type of principal.
type principals map[string]any

// add puts identifiers after those that a type already has.
func (p principals) add(kind string, identifiers any) {
	if earlier, ok := p[kind]; ok {
		identifiers = slices.Concat(textsOf(earlier), textsOf(identifiers))
	}
	p[kind] = identifiers
}

// MarshalJSON writes everyone as "*" alone.
func (p principals) MarshalJSON() ([]byte, error) {
	if len(p) == 1 && slices.Equal(textsOf(p["*"]), []string{"*"}) {
		return json.Marshal("*")
	}
	return json.Marshal(map[string]any(p))
}

// UnmarshalJSON takes any string for everyone, as the provider does.
func (p *principals) UnmarshalJSON(data []byte) error {
	var decoded any
	if err := json.Unmarshal(data, &decoded); err != nil {
		return err
	}
	if _, isText := decoded.(string); isText {
		*p = principals{"*": "*"}
		return nil
	}
	byType, isObject := decoded.(map[string]any)
	if !isObject {
		return errors.New("a Principal must be an object or a string")
	}
	*p = principals{}
	for kind, identifiers := range byType {
		texts, ok := decodedTexts(identifiers)
		if !ok {
			return errors.New("the identifiers of a Principal must be strings")
		}
		if _, isOne := identifiers.(string); !isOne {
			identifiers = descending(texts)
		}
		p.add(kind, identifiers)
	}
	return nil
}

// conditions gives the values by test, and then by variable.
type conditions map[string]map[string][]string

// add puts values after those that a test already has for a variable.
func (c conditions) add(test, variable string, values []string) {
	if c[test] == nil {
		c[test] = map[string][]string{}
	}
	c[test][variable] = append(c[test][variable], values...)
}

func (c conditions) MarshalJSON() ([]byte, error) {
	written := map[string]map[string]any{}
	for test := range c {
		written[test] = map[string]any{}
		for variable, values := range c[test] {
			written[test][variable] = oneOrMany(values)
		}
	}
	return json.Marshal(written)
}

// UnmarshalJSON drops a value that is a number, an object or null, as the provider does.
func (c *conditions) UnmarshalJSON(data []byte) error {
	var decoded map[string]map[string]any
	if json.Unmarshal(data, &decoded) != nil {
		return errUnforeseen
	}
	*c = conditions{}
	for test, byVariable := range decoded {
		for variable, values := range byVariable {
			switch values := values.(type) {
			case bool, string:
				c.add(test, variable, []string{fmt.Sprint(values)})
			case []any:
				texts, ok := decodedTexts(values)
				if !ok {
					return errUnforeseen
				}
				c.add(test, variable, texts)
			}
		}
	}
	return nil
}

// decodedTexts returns the strings of a JSON string or array. It returns false if there is anything else.
func decodedTexts(decoded any) ([]string, bool) {
	items, isArray := decoded.([]any)
	if !isArray {
		items = []any{decoded}
	}
	texts := make([]string, len(items))
	for i, item := range items {
		text, ok := item.(string)
		if !ok {
			return nil, false
		}
		texts[i] = text
	}
	return texts, true
}

// oneOrMany returns a lone text as a string, and any other number as a []string that is not nil.
func oneOrMany(texts []string) any {
	if len(texts) == 1 {
		return texts[0]
	}
	return append([]string{}, texts...)
}

// textsOf undoes [oneOrMany].
func textsOf(v any) []string {
	if text, ok := v.(string); ok {
		return []string{text}
	}
	texts, _ := v.([]string)
	return texts
}

// descending sorts texts as the provider sorts a set.
func descending(texts []string) []string {
	slices.Sort(texts)
	slices.Reverse(texts)
	return texts
}
