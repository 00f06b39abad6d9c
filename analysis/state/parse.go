package state

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"
)

// maxDepth bounds nesting, since cty's work on a value grows with the square of its depth.
const maxDepth = 500

var (
	errEncrypted = errors.New("the state is encrypted; select the output of `tofu show -json` instead")
	errCutOff    = errors.New("the state is cut off: its JSON ends too early")
	errNotState  = errors.New("the file is not a state, nor the output of `terraform show -json`")
	errUTF16     = errors.New("the state is UTF-16, as PowerShell's `>` writes it; save it as UTF-8")
	errSavedPlan = errors.New("the file is a zip archive, like a saved plan; select the output of `terraform show -json` for it instead")
	errBackend   = errors.New("the file holds backend settings, not a state; select the output of `terraform state pull` instead")
	errFormat    = errors.New("the output of `terraform show -json` has another format version; only 0.x and 1.x can be read")
	errTooDeep   = errors.New("the state nests too deeply: the limit is " + strconv.Itoa(maxDepth) + " levels")
)

// signatures name the files that are not JSON by their first bytes.
var signatures = map[string]error{
	"\xff\xfe":   errUTF16,
	"\xfe\xff":   errUTF16,
	"{\x00":      errUTF16,
	"\x00{":      errUTF16,
	"PK\x03\x04": errSavedPlan,
}

// document has the top-level fields of every format, so that one pass reads any of them.
type document struct {
	Version   int            `json:"version"`
	Resources []fileResource `json:"resources"`
	Backend   *struct{}      `json:"backend"`

	EncryptionVersion string `json:"encryption_version"`

	FormatVersion string      `json:"format_version"`
	Values        *shownState `json:"values"`
	PlannedValues *struct{}   `json:"planned_values"`
	PriorState    struct {
		Values shownState `json:"values"`
	} `json:"prior_state"`
}

type fileResource struct {
	Module    string `json:"module"`
	Mode      string `json:"mode"`
	Type      string `json:"type"`
	Name      string `json:"name"`
	Instances []struct {
		Key        any             `json:"index_key"`
		Status     string          `json:"status"`
		Deposed    string          `json:"deposed"`
		Attributes json.RawMessage `json:"attributes"`
		Sensitive  json.RawMessage `json:"sensitive_attributes"`
	} `json:"instances"`
}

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

// Parse reads a state. An empty file is an empty state, as in Terraform, and
// so is a plan without a prior state. An error is one line that names the cause.
func Parse(data []byte) (*State, error) {
	s := &State{instances: map[string]*Instance{}}
	data = bytes.TrimPrefix(data, []byte("\ufeff"))
	if len(bytes.TrimSpace(data)) == 0 {
		return s, nil
	}
	doc, err := readDocument(data)
	if err != nil {
		return nil, err
	}
	switch {
	case doc.Version != 0:
		for _, r := range doc.Resources {
			s.addResource(r)
		}
	case doc.Values != nil:
		s.addModule(doc.Values.Root)
	case doc.PlannedValues != nil:
		s.addModule(doc.PriorState.Values.Root)
	case !showsNothing(data):
		return nil, errNotState
	}
	return s, nil
}

func readDocument(data []byte) (*document, error) {
	for prefix, err := range signatures {
		if bytes.HasPrefix(data, []byte(prefix)) {
			return nil, err
		}
	}
	if tooDeep(data) {
		return nil, errTooDeep
	}
	// A field of the wrong type doesn't stop decoding, so the version is there to blame first.
	var doc document
	err := json.Unmarshal(data, &doc)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return nil, syntaxError(data, syntax.Offset)
	}
	major, _, _ := strings.Cut(doc.FormatVersion, ".")
	switch {
	case doc.EncryptionVersion != "":
		return nil, errEncrypted
	case doc.Backend != nil && doc.Version != 0:
		return nil, errBackend
	case doc.Version != 0 && doc.Version != 4:
		return nil, fmt.Errorf("the state has version %d; only version 4 (Terraform 0.12 and later) can be read", doc.Version)
	case major != "" && major != "0" && major != "1":
		return nil, errFormat
	case err != nil:
		return nil, errNotState
	}
	return &doc, nil
}

// syntaxError stands in for the library's error, which quotes the input.
func syntaxError(data []byte, offset int64) error {
	if bytes.TrimSpace(data)[0] != '{' {
		return errNotState
	}
	// An editor may have put a newline after the cut, which no JSON string can hold.
	err := json.NewDecoder(bytes.NewReader(bytes.TrimSpace(data))).Decode(&struct{}{})
	if errors.Is(err, io.ErrUnexpectedEOF) {
		return errCutOff
	}
	return fmt.Errorf("the state is not valid JSON at line %d", 1+bytes.Count(data[:max(offset-1, 0)], []byte("\n")))
}

func tooDeep(data []byte) bool {
	depth, quoted := 0, false
	for i := 0; i < len(data) && depth <= maxDepth; i++ {
		switch c := data[i]; {
		case c == '\\':
			i++
		case c == '"':
			quoted = !quoted
		case quoted:
		case c == '{' || c == '[':
			depth++
		case c == '}' || c == ']':
			depth--
		}
	}
	return depth > maxDepth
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

func (s *State) addResource(r fileResource) {
	address := r.Type + "." + r.Name
	if r.Mode == "data" {
		address = "data." + address
	}
	if r.Module != "" {
		address = r.Module + "." + address
	}
	for _, i := range r.Instances {
		if i.Deposed != "" {
			continue
		}
		hidden := func() *secrets { return secretsFromPaths(i.Sensitive) }
		s.add(address+instanceKey(i.Key), r.Mode, newInstance(i.Status == "tainted", decoder{typed: true}, i.Attributes, hidden))
	}
}

func instanceKey(key any) string {
	switch key := key.(type) {
	case float64:
		return "[" + strconv.Itoa(int(key)) + "]"
	case string:
		return "[" + string(hclwrite.TokensForValue(cty.StringVal(key)).Bytes()) + "]"
	}
	return ""
}

func (s *State) addModule(m shownModule) {
	for _, r := range m.Resources {
		if r.Deposed != "" {
			continue
		}
		hidden := func() *secrets {
			mask, _ := readTree(r.Sensitive)
			return secretsFromMask(mask)
		}
		s.add(r.Address, r.Mode, newInstance(r.Tainted, decoder{}, r.Values, hidden))
	}
	for _, child := range m.Children {
		s.addModule(child)
	}
}
