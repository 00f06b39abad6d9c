package mine_test

import (
	"encoding/json"
	"fmt"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"

	"hcl-ls/analysis/constraint"
	"hcl-ls/analysis/mine"
	"hcl-ls/analysis/schema"
)

// A provider stands in for Terraform and a provider with one type, acme_thing.
type provider struct {
	// block is the JSON of the type's schema.
	block string
	// complain returns the messages about each argument, given those that are set in a block of some type.
	// The type is empty at the top. The key "" is for the block itself.
	complain func(blockType string, set map[string]cty.Value) map[string][]string
}

var thing = constraint.Type{Name: "acme_thing"}

func (p provider) miner(t *testing.T) *mine.Miner {
	t.Helper()
	const format = `{"format_version": "1.0", "provider_schemas": {"acme/acme": {"resource_schemas": {"acme_thing": {"block": %s}}}}}`
	parsed, err := schema.Parse(fmt.Appendf(nil, format, p.block))
	if err != nil {
		t.Fatal(err)
	}
	return &mine.Miner{Provider: parsed[0], Name: "acme", Validate: p.validate, Answers: mine.Answers{}}
}

func (p provider) mine(t *testing.T) *constraint.Block {
	t.Helper()
	rules, err := p.miner(t).Mine([]constraint.Type{thing})
	if err != nil {
		t.Fatal(err)
	}
	return rules[thing]
}

var scope = &hcl.EvalContext{Functions: map[string]function.Function{"format": stdlib.FormatFunc, "range": stdlib.RangeFunc}}

// panics, as a message, kills the provider.
const panics = "Plugin did not respond: it panicked"

func (p provider) validate(files map[string]string) ([]byte, error) {
	var diagnostics []any
	report := func(at hcl.Range, message string) {
		place := map[string]any{"filename": at.Filename, "start": map[string]int{"line": at.Start.Line}}
		diagnostics = append(diagnostics, map[string]any{"severity": "error", "summary": message, "range": place})
	}
	isDead := false
	var visit func(blockType string, block *hclsyntax.Block)
	visit = func(blockType string, block *hclsyntax.Block) {
		set := map[string]cty.Value{}
		for name, attr := range block.Body.Attributes {
			// The scope lacks the functions that make an unknown, so they give one.
			if v, _ := attr.Expr.Value(scope); !v.IsNull() {
				set[name] = v
			}
		}
		for name, messages := range p.complain(blockType, set) {
			at := block.DefRange()
			if attr := block.Body.Attributes[name]; attr != nil {
				at = attr.SrcRange
			}
			if blockType == "set" {
				// Terraform can't point inside a set.
				at.Start.Line = 1
			}
			for _, message := range messages {
				report(at, message)
				isDead = isDead || message == panics
			}
		}
		for _, nested := range block.Body.Blocks {
			visit(nested.Type, nested)
		}
	}
	for name, text := range files {
		file, diags := hclsyntax.ParseConfig([]byte(text), name, hcl.InitialPos)
		if diags.HasErrors() {
			return nil, diags
		}
		if resource := file.Body.(*hclsyntax.Body).Blocks[0]; isDead {
			report(resource.DefRange(), "Request cancelled: the provider is gone")
		} else {
			visit("", resource)
		}
	}
	return json.Marshal(map[string]any{"diagnostics": diagnostics})
}
