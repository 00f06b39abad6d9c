package eval

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"hcl-ls/analysis/config"
	"hcl-ls/analysis/problem"
	"hcl-ls/analysis/schema"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/value"
)

// CheckBody compares the names in a body with its provider's schema. Header
// is the range that stands for the block, and title names it.
func (e *Evaluator) CheckBody(b Body, header hcl.Range, title string) {
	if b.Schema == nil {
		return
	}
	arguments, blocks := b.parts()
	written, explained := map[string]int{}, map[string]bool{}
	report := func(p problem.Problem) {
		p.Severity = min(p.Severity, b.Severity)
		if guess := syntax.NearMiss(p.Name, p.Candidates); guess != "" {
			// A typo is one mistake, though it also leaves an argument missing.
			explained[guess] = true
		}
		e.Report(p)
	}
	for _, attr := range arguments {
		written[attr.Name]++
		if b.JSON && attr.Name == "dynamic" {
			return
		}
		report(checkArgument(b, attr, title))
	}
	for _, block := range blocks {
		name := config.BlockType(block)
		inner := b.Schema.BlockBody(name)
		if written[name]++; inner == nil {
			report(unknownBlock(b, block, title))
			continue
		}
		nested := b.Schema.Block(name)
		if inner.Deprecated {
			report(problem.Problem{Code: problem.Deprecated, Severity: problem.Warning, Range: block.TypeRange, Message: "The " + name + " block is deprecated."})
		}
		if block.Type == "dynamic" {
			written[name]--
			explained[name] = true
			e.CheckCore(block, schema.Dynamic)
			e.checkContent(b.nested(nil, inner), block, name)
			continue
		}
		if limit := blockLimit(nested); limit > 0 && written[name] == limit+1 {
			report(problem.Problem{Code: problem.InvalidArgument, Severity: problem.Error, Range: block.TypeRange, Message: fmt.Sprintf("%s takes at most %s.", title, value.Count(limit, name+" block"))})
		}
		e.CheckBody(b.nested(block.Body, inner), block.TypeRange, name)
	}
	var missing []string
	for _, attr := range b.Schema.Attributes {
		if attr.Required && written[attr.Name] == 0 && !explained[attr.Name] {
			missing = append(missing, attr.Name)
		}
	}
	for _, nested := range b.Schema.Blocks {
		if written[nested.Name] < nested.Min && !explained[nested.Name] {
			missing = append(missing, nested.Name)
		}
	}
	// A provider's arguments may also come from the environment or a prompt.
	if b.Core == nil || b.Core.Name != "provider" {
		report(Missing(header, title, missing))
	}
}

// checkContent checks the content of a dynamic block. Terraform does not if it knows that there is no element.
func (e *Evaluator) checkContent(b Body, dynamic *hclsyntax.Block, title string) {
	n, empty := len(e.Problems), false
	if forEach := syntax.Argument(dynamic.Body, "for_each"); forEach != nil {
		e.aside(func() { empty = isEmpty(e.Value(forEach), true) })
	}
	for _, content := range dynamic.Body.Blocks {
		e.CheckBody(b.nested(content.Body, b.Schema), content.TypeRange, title)
	}
	if empty {
		e.Soften(n, WhenExpanded)
	}
}

func blockLimit(nested *schema.Nested) int {
	switch {
	case nested == nil:
		return 0
	case nested.Nesting == schema.Single || nested.Nesting == schema.Group:
		return 1
	}
	return nested.Max
}

// Missing returns the problem of a block that lacks required arguments. It is silent if there are none.
func Missing(header hcl.Range, title string, names []string) problem.Problem {
	if len(names) == 0 {
		return problem.Problem{}
	}
	return problem.Problem{Code: problem.InvalidArgument, Severity: problem.Error, Range: header, Missing: names, Message: title + " needs " + strings.Join(names, ", ") + "."}
}

func checkArgument(b Body, attr *hclsyntax.Attribute, title string) problem.Problem {
	p := problem.Problem{Code: problem.InvalidArgument, Severity: problem.Error, Range: attr.NameRange}
	switch known := b.Schema.Attribute(attr.Name); {
	case known == nil && b.Schema.Block(attr.Name) != nil:
		p.Message = fmt.Sprintf("%s is a block, not an argument. Write %s { … }.", attr.Name, attr.Name)
	case known == nil:
		p.Message, p.Name = title+" has no argument "+attr.Name+".", attr.Name
		for _, other := range b.Schema.Attributes {
			if other.Required || other.Optional {
				p.Candidates = append(p.Candidates, other.Name)
			}
		}
		for i := 0; b.Core != nil && i < len(b.Core.Arguments); i++ {
			p.Candidates = append(p.Candidates, b.Core.Arguments[i].Name)
		}
	case known.Deprecated:
		p.Code, p.Severity, p.Message = problem.Deprecated, problem.Hint, attr.Name+" is deprecated."
	default:
		return problem.Problem{}
	}
	return p
}

func unknownBlock(b Body, block *hclsyntax.Block, title string) problem.Problem {
	name := config.BlockType(block)
	p := problem.Problem{Code: problem.InvalidArgument, Severity: problem.Error, Range: block.TypeRange}
	if name != block.Type {
		p.Range = block.LabelRanges[0]
	}
	if attr := b.Schema.Attribute(name); attr != nil {
		if p.Message = fmt.Sprintf("%s is an argument, not a block. Write %s = ….", name, name); name == block.Type && (attr.Type.IsMapType() || attr.Type.IsObjectType()) {
			p.Code, p.Message = problem.LegacySyntax, fmt.Sprintf("%s is an argument, not a block. Write %s = { … }.", name, name)
		}
		return p
	}
	p.Message, p.Name = title+" has no block "+name+".", name
	for _, nested := range b.Schema.Blocks {
		p.Candidates = append(p.Candidates, nested.Name)
	}
	for i := 0; b.Core != nil && i < len(b.Core.Blocks); i++ {
		p.Candidates = append(p.Candidates, b.Core.Blocks[i].Name)
	}
	return p
}

// CheckCore compares a block with the language's own description of it.
func (e *Evaluator) CheckCore(block *hclsyntax.Block, core *schema.Core) {
	if len(block.Labels) != len(core.Labels) {
		message := fmt.Sprintf("A %s block takes no label.", block.Type)
		if len(core.Labels) > 0 {
			message = fmt.Sprintf("A %s block needs %s: %s.", block.Type, value.Count(len(core.Labels), "label"), strings.Join(core.Labels, ", "))
		}
		e.fail(problem.Syntax, block.DefRange(), "%s", message)
		return
	}
	var arguments, blocks, missing []string
	for _, known := range core.Arguments {
		if arguments = append(arguments, known.Name); known.Required && block.Body.Attributes[known.Name] == nil {
			missing = append(missing, known.Name)
		}
	}
	for _, known := range core.Blocks {
		blocks = append(blocks, known.Name)
	}
	for _, attr := range syntax.Attributes(block.Body) {
		if !core.Open && core.Argument(attr.Name) == nil {
			e.ReportUnknownName(attr.NameRange, "This "+block.Type+" block has no argument "+attr.Name+".", attr.Name, arguments)
			guess := syntax.NearMiss(attr.Name, arguments)
			missing = slices.DeleteFunc(missing, func(name string) bool { return name == guess })
		}
	}
	for _, nested := range block.Body.Blocks {
		switch known := core.Block(nested.Type); {
		case known != nil && nested.Type != "data":
			e.CheckCore(nested, known)
		case known != nil || core.Open && core.Name != "module":
		case core.Argument(nested.Type) != nil || core.Name == "module" && nested.Type != "dynamic":
			e.fail(problem.LegacySyntax, nested.TypeRange, "%s is an argument, not a block. Write %s = { … }.", nested.Type, nested.Type)
			missing = slices.DeleteFunc(missing, func(name string) bool { return name == nested.Type })
		default:
			e.ReportUnknownName(nested.TypeRange, "This "+block.Type+" block has no block "+nested.Type+".", nested.Type, blocks)
		}
	}
	e.Report(Missing(block.DefRange(), "This "+block.Type+" block", missing))
}

// ReportUnknownName reports a name that the language lacks. It may be newer than we are, so only a typo is an error.
func (e *Evaluator) ReportUnknownName(r hcl.Range, message, name string, candidates []string) {
	p := problem.Problem{Code: problem.InvalidArgument, Severity: problem.Warning, Range: r, Message: message, Name: name, Candidates: candidates}
	if e.Newer {
		return
	}
	if syntax.NearMiss(name, candidates) != "" {
		p.Severity = problem.Error
	} else {
		p.When = "unless it is newer than Terraform 1.15 and OpenTofu 1.11"
	}
	e.Report(p)
}
