package scope

import (
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"hcl-ls/analysis/cfn"
	"hcl-ls/analysis/config"
	"hcl-ls/analysis/syntax"
	"hcl-ls/internal/derived"
)

// stackOutput finds an output in the template of a CloudFormation stack.
func (r *Resolver) stackOutput(n *config.Node, name string) {
	for _, body := range r.sources(Of(n), syntax.Argument(n.Block.Body, "template_body")) {
		switch x := body.Expr.(type) {
		case *hclsyntax.TemplateExpr:
			// The parts leave out the heredoc's markers, and the indent of its first line.
			if len(x.Parts) > 0 {
				text := body.SpanOf(hcl.RangeBetween(x.Parts[0].Range(), x.Parts[len(x.Parts)-1].Range()))
				text.Start = len(strings.TrimRight(text.File.Text[:text.Start], " \t"))
				r.templateOutput(text, name)
			}
		case *hclsyntax.FunctionCallExpr:
			switch function := FunctionName(x); {
			case len(x.Args) == 0 || body.Module == nil:
			case function == "jsonencode" || function == "yamlencode":
				r.follow(body.Scope, x.Args[0], hcl.Traversal{hcl.TraverseAttr{Name: "Outputs"}, hcl.TraverseAttr{Name: name}})
			case function == "file" || function == "templatefile":
				for _, file := range r.Files(body.Module, r.paths(body.Scope, x.Args[0])) {
					r.templateOutput(file.Span(0, len(file.Text)), name)
				}
			}
		}
	}
}

var stackTemplates derived.Cache[syntax.File, *cfn.Template]

// templateOutput finds an output in the text of a stack's template.
func (r *Resolver) templateOutput(text syntax.Span, name string) {
	key := text.File.Hash.Int(text.Start).Int(text.End)
	template := stackTemplates.Get(text.File, key, func() *cfn.Template { return cfn.Parse(strings.Clone(text.Text())) })
	if template == nil {
		return
	}
	for _, output := range template.Outputs {
		if output.Name == name {
			at := text.File.Span(text.Start+output.Start, text.Start+output.End)
			r.found = append(r.found, Symbol{Target: Target{at, at}})
		}
	}
}
