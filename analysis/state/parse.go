package state

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
)

// maxDepth bounds nesting, since cty's work on a value grows with the square of its depth.
const maxDepth = 500

var (
	errEncrypted = errors.New("the state is encrypted; select the output of `tofu show -json` instead")
	errCutOff    = errors.New("the state is cut off: its JSON ends too early")
	errNotState  = errors.New("the file is not a state, nor the output of `terraform show -json`")
	errUTF16     = errors.New("the state is UTF-16, as PowerShell's `>` writes it; save it as UTF-8")
	errSavedPlan = errors.New("the file is a zip archive, like a saved plan; " +
		"select the output of `terraform show -json` for it instead")
	errBackend = errors.New("the file holds backend settings, not a state; select the output of `terraform state pull` instead")
	errFormat  = errors.New("the output of `terraform show -json` has another format version; only 0.x and 1.x can be read")
	errTooDeep = errors.New("the state nests too deeply: the limit is " + strconv.Itoa(maxDepth) + " levels")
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
	// A state file has these.
	Version   int            `json:"version"`
	Resources []fileResource `json:"resources"`

	// .terraform/terraform.tfstate has a Version too, and this.
	Backend *struct{} `json:"backend"`

	// An encrypted state of OpenTofu has this.
	EncryptionVersion string `json:"encryption_version"`

	// The output of show -json has Values for a state, and the last two for a plan.
	FormatVersion string      `json:"format_version"`
	Values        *shownState `json:"values"`
	PlannedValues *struct{}   `json:"planned_values"`
	PriorState    struct {
		Values shownState `json:"values"`
	} `json:"prior_state"`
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
	isReadableFormat := major == "" || major == "0" || major == "1"
	switch {
	case doc.EncryptionVersion != "":
		return nil, errEncrypted
	case doc.Backend != nil && doc.Version != 0:
		return nil, errBackend
	case doc.Version != 0 && doc.Version != 4:
		return nil, fmt.Errorf("the state has version %d; only version 4 (Terraform 0.12 and later) can be read", doc.Version)
	case !isReadableFormat:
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
	// offset is just past the byte at fault.
	line := 1 + bytes.Count(data[:max(offset-1, 0)], []byte("\n"))
	return fmt.Errorf("the state is not valid JSON at line %d", line)
}

// tooDeep reports whether the JSON in data nests more than maxDepth levels.
func tooDeep(data []byte) bool {
	depth := 0
	quoted := false
	for i := 0; i < len(data) && depth <= maxDepth; i++ {
		switch c := data[i]; {
		case c == '\\':
			i++
		case c == '"':
			quoted = !quoted
		case quoted:
			// A bracket in a string is text.
		case c == '{' || c == '[':
			depth++
		case c == '}' || c == ']':
			depth--
		}
	}
	return depth > maxDepth
}
