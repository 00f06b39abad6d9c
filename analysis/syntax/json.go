package syntax

import (
	"slices"
	"strings"
	"sync"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	hcljson "github.com/hashicorp/hcl/v2/json"
	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/digest"
)

// jsonBlocks gives, by the type of the enclosing block, the properties that are
// blocks and their number of labels. A provider's nested blocks stay arguments:
// only its schema tells them apart.
var jsonBlocks = map[string]map[string]int{
	"": {
		"resource": 2, "data": 2, "ephemeral": 2, "action": 2, "module": 1, "variable": 1, "output": 1,
		"provider": 1, "check": 1, "locals": 0, "terraform": 0, "moved": 0, "import": 0, "removed": 0,
	},
	"resource":    {"lifecycle": 0, "provisioner": 1, "connection": 0, "dynamic": 1, "_": 0},
	"data":        {"lifecycle": 0, "dynamic": 1, "_": 0},
	"ephemeral":   {"lifecycle": 0, "dynamic": 1, "_": 0},
	"provider":    {"dynamic": 1, "_": 0},
	"module":      {"lifecycle": 0, "_": 0},
	"action":      {"config": 0},
	"removed":     {"lifecycle": 0, "provisioner": 1, "connection": 0},
	"provisioner": {"connection": 0, "_": 0},
	"_":           {"dynamic": 1},
	"dynamic":     {"content": 0},
	"content":     {"dynamic": 1},
	"lifecycle":   {"precondition": 0, "postcondition": 0, "action_trigger": 0},
	"variable":    {"validation": 0},
	"output":      {"precondition": 0},
	"check":       {"data": 2, "assert": 0},
	"terraform":   {"required_providers": 0, "backend": 1, "cloud": 0, "provider_meta": 1, "encryption": 0},
}

// jsonComment is the name of a property that Terraform skips.
const jsonComment = "//"

// jsonStrings says how a string is read.
type jsonStrings uint8

const (
	asTemplate jsonStrings = iota
	asLiteral
	asExpression
)

// keeps reports whether text, read in this way, stands for itself.
func (how jsonStrings) keeps(text string) bool {
	return how == asLiteral || how == asTemplate && !strings.Contains(text, "{")
}

// jsonArguments lists, by block type and name, the arguments whose strings are no templates.
var jsonArguments = map[string]jsonStrings{
	"variable.type": asExpression, "variable.default": asLiteral, "variable.description": asLiteral,
	"variable.deprecated": asLiteral, "output.deprecated": asLiteral, "provider.alias": asLiteral, "provider.version": asLiteral,
	"output.description": asLiteral, "output.depends_on": asExpression, "output.type": asExpression,
	"module.depends_on": asExpression, "module.providers": asExpression,
	"resource.depends_on": asExpression, "resource.provider": asExpression,
	"data.depends_on": asExpression, "data.provider": asExpression,
	"ephemeral.depends_on": asExpression, "ephemeral.provider": asExpression,
	"lifecycle.ignore_changes": asExpression, "lifecycle.replace_triggered_by": asExpression,
	"moved.from": asExpression, "moved.to": asExpression, "removed.from": asExpression,
	"import.to": asExpression, "import.provider": asExpression, "dynamic.iterator": asExpression,
	"action.provider": asExpression, "action_trigger.events": asExpression, "action_trigger.actions": asExpression,
}

// literalBlocks are the types of the blocks in which no string is a template.
var literalBlocks = []string{"variables", "terraform", "required_providers", "provider_meta"}

func newJSONChunk(text string, kind Kind) *Chunk {
	if jsonDepth(text) > MaxNesting {
		return refused(text, tooDeep)
	}
	c := &Chunk{Text: text, Hash: digest.Of(text), JSON: true, closed: true}
	c.parse = sync.OnceValue(func() *Tree { return parseJSON(text, c.ID(), kind) })
	return c
}

// jsonDepth returns how deeply a text nests. A line end closes a string, so that a lost quote hides nothing.
func jsonDepth(text string) int {
	var depth, deepest int
	quoted := false
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\\':
			i++
		case c == '"' || c == '\n':
			quoted = c == '"' && !quoted
		case quoted:
		case c == '[' || c == '{':
			depth++
			deepest = max(deepest, depth)
		case c == ']' || c == '}':
			depth = max(0, depth-1)
		}
	}
	return deepest
}

// parseJSON gives the tree that the same configuration has in native syntax.
func parseJSON(text, id string, kind Kind) *Tree {
	if problem := encodingProblem(text); problem != nil {
		return unreadable(text, problem)
	}
	if strings.HasPrefix(text, "\ufeff") {
		return unreadable(text, &Problem{End: 3, Message: "Terraform refuses a JSON file that starts with a byte order mark. Save it as UTF-8 without one."})
	}
	root, diags := hcljson.ParseExpression([]byte(text), id)
	if problem := firstProblem(text, diags); problem != nil {
		return unreadable(text, problem)
	}
	j := &jsonReader{}
	in := ""
	if kind == Variables {
		in = "variables"
	}
	body := j.body(root, in)
	if j.problem != nil {
		return &Tree{Body: body, Problem: j.problem, Damage: byteRange(j.problem.Start, j.problem.End)}
	}
	return &Tree{Body: body}
}

// jsonReader turns hcl's tree of a JSON file into a native one, and keeps the first problem.
type jsonReader struct{ problem *Problem }

// objects returns an object, or the objects of an array.
func objects(expr hcl.Expression) []hcl.Expression {
	if items, diags := hcl.ExprList(expr); !diags.HasErrors() {
		return items
	}
	return []hcl.Expression{expr}
}

func (j *jsonReader) properties(expr hcl.Expression, visit func(name string, key hcl.Range, value hcl.Expression)) {
	for _, object := range objects(expr) {
		pairs, diags := hcl.ExprMap(object)
		if r := object.StartRange(); diags.HasErrors() && j.problem == nil && !isJSONNull(object) {
			j.problem = &Problem{Start: r.Start.Byte, End: r.End.Byte, Message: "A JSON object is required here."}
		}
		for _, pair := range pairs {
			key, _ := pair.Key.Value(nil)
			visit(key.AsString(), pair.Key.Range(), pair.Value)
		}
	}
}

func isJSONNull(expr hcl.Expression) bool {
	v, _ := expr.Value(nil)
	return v.IsNull()
}

// body reads the inside of a block of the type in, which is "" for the top level of a configuration.
func (j *jsonReader) body(expr hcl.Expression, in string) *hclsyntax.Body {
	body := &hclsyntax.Body{Attributes: hclsyntax.Attributes{}, SrcRange: expr.Range(), EndRange: expr.Range()}
	j.properties(expr, func(name string, key hcl.Range, value hcl.Expression) {
		if name == jsonComment {
			return
		}
		if labels, ok := jsonBlocks[in][name]; ok {
			j.blocks(body, hclsyntax.Block{Type: name, TypeRange: key}, labels, value)
			return
		}
		how := jsonArguments[in+"."+name]
		if slices.Contains(literalBlocks, in) {
			how = asLiteral
		}
		added := addProperty(body, name, key, j.expression(value, how), value.Range())
		if !added && j.problem == nil {
			j.problem = &Problem{Start: key.Start.Byte, End: key.End.Byte, Message: "This argument is already set. Remove one of the two."}
		}
	})
	return body
}

// blocks adds to into the blocks that expr stands for. They take that many labels, of which head has the first:
//
//	"resource": { "aws_vpc": { "a": {…}, "b": {…} } }
func (j *jsonReader) blocks(into *hclsyntax.Body, head hclsyntax.Block, labels int, expr hcl.Expression) {
	if n := len(head.Labels); n < labels {
		j.properties(expr, func(label string, key hcl.Range, value hcl.Expression) {
			next := head
			next.Labels = append(head.Labels[:n:n], label)
			next.LabelRanges = append(head.LabelRanges[:n:n], key)
			// Blocks share the outer keys, so the last label has to start each one's range.
			next.TypeRange = key
			j.blocks(into, next, labels, value)
		})
		return
	}
	for _, object := range objects(expr) {
		if _, diags := hcl.ExprMap(object); diags.HasErrors() && isJSONNull(object) {
			continue
		}
		block := head
		block.Body = j.body(object, head.Type)
		block.OpenBraceRange = object.StartRange()
		block.CloseBraceRange = object.Range()
		into.Blocks = append(into.Blocks, &block)
	}
}

func (j *jsonReader) expression(expr hcl.Expression, how jsonStrings) hclsyntax.Expression {
	r := expr.Range()
	if items, diags := hcl.ExprList(expr); !diags.HasErrors() {
		tuple := &hclsyntax.TupleConsExpr{SrcRange: r, OpenRange: expr.StartRange()}
		for _, item := range items {
			tuple.Exprs = append(tuple.Exprs, j.expression(item, how))
		}
		return tuple
	}
	if pairs, diags := hcl.ExprMap(expr); !diags.HasErrors() {
		object := &hclsyntax.ObjectConsExpr{SrcRange: r, OpenRange: expr.StartRange()}
		for _, pair := range pairs {
			object.Items = append(object.Items, hclsyntax.ObjectConsItem{KeyExpr: j.expression(pair.Key, how), ValueExpr: j.expression(pair.Value, how)})
		}
		return object
	}
	v, _ := expr.Value(nil)
	if v.Type() != cty.String || how.keeps(v.AsString()) {
		return &hclsyntax.LiteralValueExpr{Val: v, SrcRange: r}
	}
	m := templateMode
	if how == asExpression {
		m = codeMode
	}
	// The text starts after its quote.
	parsed, problem := parseAs(m, v.AsString(), r.Filename, r.Start.Byte+1)
	if problem != nil && j.problem == nil {
		j.problem = problem
	}
	return parsed
}
