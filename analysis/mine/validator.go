package mine

import (
	"encoding/json"
	"fmt"
	"strings"
)

// Validator runs `terraform validate -json` in a root module that requires the provider, and returns
// what it prints. files are the module's further files, by name. They replace those of the last call.
type Validator func(files map[string]string) ([]byte, error)

// Error is one that Terraform reports. File is empty if it has no place.
type Error struct {
	File    string
	Line    int
	Message string
}

// Errors validates some files, and returns the errors without the warnings.
func (validate Validator) Errors(files map[string]string) ([]Error, error) {
	out, err := validate(files)
	if err != nil {
		return nil, err
	}
	var printed struct {
		Diagnostics []struct {
			Severity, Summary, Detail string
			Range                     struct {
				Filename string
				Start    struct{ Line int }
			}
		}
	}
	if err := json.Unmarshal(out, &printed); err != nil {
		return nil, fmt.Errorf("cannot read what terraform validate printed: %w", err)
	}
	var errs []Error
	for _, d := range printed.Diagnostics {
		if d.Severity == "error" {
			errs = append(errs, Error{d.Range.Filename, d.Range.Start.Line, strings.TrimSuffix(d.Summary+": "+d.Detail, ": ")})
		}
	}
	return errs, nil
}
