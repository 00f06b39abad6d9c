package server

import (
	"path/filepath"

	"go.lsp.dev/protocol"

	"hcl-ls/analysis/plan"
	"hcl-ls/analysis/problem"
	"hcl-ls/analysis/workspace"
	"hcl-ls/diagnostics"
	"hcl-ls/hover"
)

// planDocument is the answer to hcl-ls.plan. The ranges of its outline and links lie in its text.
type planDocument struct {
	hover.Preview
	Outline []planSection `json:"outline"`
	Links   []planLink    `json:"links"`
}

type planSection struct {
	Name     string         `json:"name"`
	Range    protocol.Range `json:"range"`
	Children []planSection  `json:"children,omitempty"`
}

type planLink struct {
	Range  protocol.Range    `json:"range"`
	Target protocol.Location `json:"target"`
}

func (c *call) plan(argument *commandArgument) (any, error) {
	shown, err := c.displayedFor(c.ctx, argument.at.File)
	if err != nil {
		return nil, err
	}
	options := plan.Options{All: argument.All, Advice: c.client.advice}
	if err := c.addFailures(&options, shown); err != nil {
		return nil, err
	}
	document, err := plan.Describe(c.ctx, c.snapshot, shown, options)
	if err != nil {
		return nil, err
	}
	convertLink := func(link plan.Link) planLink { return planLink{c.rangeOf(link.From), c.location(link.To)} }
	return &planDocument{
		Preview: hover.Preview{Title: "Predicted plan of " + filepath.Base(shown.Dir), Language: "hcl", Text: document.File.Text},
		Outline: convertEach(document.Outline, c.planSection),
		Links:   convertEach(document.Links, convertLink),
	}, nil
}

func (v *view) planSection(s plan.Section) planSection {
	return planSection{Name: s.Name, Range: v.rangeOf(s.At), Children: convertEach(s.Children, v.planSection)}
}

// addFailures adds the diagnostics that say that the plan of an environment fails, or may.
func (c *call) addFailures(options *plan.Options, id workspace.EnvironmentID) error {
	found, err := diagnostics.CheckEnvironment(c.ctx, c.snapshot, id)
	for _, d := range found {
		failure := plan.Failure{At: d.At, Message: d.Message}
		switch {
		case d.Severity == problem.Error:
			options.Errors = append(options.Errors, failure)
		case d.MayFail():
			options.Warnings = append(options.Warnings, failure)
		}
	}
	return err
}
