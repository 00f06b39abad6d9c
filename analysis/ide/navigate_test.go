package ide_test

import (
	"fmt"
	"slices"
	"testing"

	"hcl-ls/analysis/ide"
	"hcl-ls/analysis/scope/scopetest"
	"hcl-ls/analysis/syntax"
)

func TestNames(t *testing.T) {
	for name, archive := range scopetest.Names {
		t.Run(name, func(t *testing.T) { checkNames(t, scopetest.Load(t, archive)) })
	}
}

// checkNames asks for the definition and the references of each marked name.
func checkNames(t *testing.T, m *scopetest.Workspace) {
	t.Helper()
	for _, at := range m.Mentions {
		file := m.Snapshot.File(at.File.Path)
		var defined, found []syntax.Span
		_, targets := ide.Definition(m.Snapshot, file, at.Start)
		for _, target := range targets {
			defined = append(defined, target.Name)
		}
		if got, want := m.Show(defined), m.Show(m.Declarations); got != want {
			t.Errorf("definition of %s:\n%s\nwant:\n%s", m.Show([]syntax.Span{at}), got, want)
		}
		references, _ := ide.References(t.Context(), m.Snapshot, file, at.End)
		for _, reference := range references {
			found = append(found, reference.Span)
		}
		if got, want := m.Show(found), m.Show(m.Mentions); got != want {
			t.Fatalf("references of %s:\n%s\nwant:\n%s", m.Show([]syntax.Span{at}), got, want)
		}
	}
}

func TestDefinition(t *testing.T) {
	const stack = "resource \"aws_cloudformation_stack\" \"s\" {\n  count = 1\n  template_body = %s\n}\nlocals { a = %s }\n"
	for name, archive := range map[string]string{
		"on the first step":      `variable "<[a]>" {}` + "\nlocals { b = <(var)>.a }",
		"computed attribute":     `resource "x_y" "<[z]>" {}` + "\nlocals { b = x_y.z[*].<(id)> }",
		"each":                   "module \"m\" {\n  <[for_each]> = {}\n  a = each.<(key)>\n}",
		"passed provider":        "terraform {\n  required_providers {\n    <[aws]> = {}\n  }\n}\nresource \"aws_vpc\" \"a\" { provider = aws.<(west)> }",
		"module source":          "-- main.tf --\nmodule \"m\" { source = \"<(./m)>\" }\n-- m/a.tf --\n-- m/main.tf --\n<[]>",
		"key in a variable file": "-- main.tf --\nvariable \"m\" { type = map(string) }\nlocals { a = var.m.<(k)> }\n-- terraform.tfvars --\nm = { <[k]> = 1 }",
		"several callers of a template": "-- main.tf --\nlocals {\n  a = templatefile(\"t.tftpl\", { <[x]> = 1 })\n" +
			"  b = templatefile(\"${path.module}/${var.t}.tftpl\", { <[x]> = 2 })\n}\n-- t.tftpl --\n${<(x)>}",
		"stack in a file": "-- main.tf --\n" + fmt.Sprintf(stack, `file("${path.module}/s.yaml")`, `coalescelist(aws_cloudformation_stack.s.*.outputs, [{}])[0]["<(Arn)>"]`) +
			"-- s.yaml --\nOutputs:\n  <[Arn]>:\n    Value: !Ref X\n",
		"stack in a template": "-- main.tf --\n" + fmt.Sprintf(stack, `templatefile("s.json", { x = 1 })`, `aws_cloudformation_stack.s[*].outputs.<(Arn)>`) +
			"-- s.json --\n{\"Description\": \"${x}\", \"Outputs\": {\"<[Arn]>\": {}}}",
		"stack in a heredoc": fmt.Sprintf(stack, "<<-EOT\n    Description: ${var.x}\n    Outputs:\n      <[Arn]>:\n        Value: 1\n  EOT", `lookup(aws_cloudformation_stack.s[0].outputs, "<(Arn)>")`),
		"undeclared":         "locals { a = var.<(b)> }",
		"cycle":              "locals {\n  a = merge(local.b, local.b)\n  b = merge(local.a, local.a)\n}\noutput \"o\" { value = merge(local.a).<(k)> }",
	} {
		t.Run(name, func(t *testing.T) { checkDefinition(t, scopetest.Load(t, archive)) })
	}
}

// checkDefinition asks for the definition of the first marked use.
func checkDefinition(t *testing.T, m *scopetest.Workspace) {
	t.Helper()
	at := m.Mentions[slices.IndexFunc(m.Mentions, func(at syntax.Span) bool { return !slices.Contains(m.Declarations, at) })]
	var defined []syntax.Span
	_, targets := ide.Definition(m.Snapshot, m.Snapshot.File(at.File.Path), at.Start)
	for _, target := range targets {
		defined = append(defined, target.Name)
	}
	if got, want := m.Show(defined), m.Show(m.Declarations); got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}

func TestLensesAgreeWithReferences(t *testing.T) {
	for name, archive := range scopetest.Names {
		m := scopetest.Load(t, archive)
		for path := range m.Files {
			lenses, _ := ide.Lenses(t.Context(), m.Snapshot, m.File(path))
			for _, lens := range lenses {
				found, _ := ide.References(t.Context(), m.Snapshot, m.File(path), lens.Name.Start)
				if want := len(slices.DeleteFunc(found, func(r ide.Reference) bool { return r.Declares })); lens.Count != want {
					t.Errorf("%s: the lens of %s counts %d, want %d", name, lens.Name.Text(), lens.Count, want)
				}
			}
		}
	}
}
