package rename_test

import (
	"os"
	"strings"
	"testing"

	"hcl-ls/analysis/rename"
	"hcl-ls/analysis/scope/scopetest"
	"hcl-ls/analysis/syntax"
)

// renamed returns the texts of the files after a rename.
func renamed(t *testing.T, m *scopetest.Workspace, path string, offset int, name string) (map[string]string, error) {
	edits, err := rename.Edits(t.Context(), m.Snapshot, m.Snapshot.File(path), offset, name)
	after, texts := m.Snapshot.WithEdits(edits), map[string]string{}
	for name := range m.Files {
		texts[name] = after.File(m.Join(name)).Text
	}
	return texts, err
}

func TestRenameChangesEveryMention(t *testing.T) {
	for _, name := range []string{
		"variable", "variable of a module that a run chooses", "local after a byte order mark, with CRLF", "resource",
		"data source in a check", "output", "loop variable", "loop variable of a template", "iterator",
	} {
		t.Run(name, func(t *testing.T) {
			m, want := scopetest.Load(t, scopetest.Names[name]), scopetest.Load(t, scopetest.Mark.ReplaceAllString(scopetest.Names[name], "fresh"))
			for _, at := range m.Mentions {
				got, err := renamed(t, m, at.File.Path, at.Start, "fresh")
				if err != nil {
					t.Fatal(err)
				}
				for path, text := range got {
					if text = strings.Replace(text, "\n\nmoved {\n  from = terraform_data.a\n  to   = terraform_data.fresh\n}", "", 1); text != want.Files[path] {
						t.Fatalf("from %s, %s is:\n%s", m.Show([]syntax.Span{at}), path, text)
					}
				}
			}
		})
	}
}

func TestRename(t *testing.T) {
	for name, c := range map[string]struct{ before, after string }{
		"a resource gets a moved block": {
			"resource \"x_y\" \"a\" {} # note\r\nlocals { l = $0x_y.a.id }\r\n",
			"resource \"x_y\" \"b\" {} # note\r\n\r\nmoved {\r\n  from = x_y.a\r\n  to   = x_y.b\r\n}\r\nlocals { l = x_y.b.id }\r\n",
		},
		"a move continues the earlier ones": {
			"moved {\n  from = module.old\n  to   = module.a\n}\nmodule \"$0a\" {}",
			"moved {\n  from = module.old\n  to   = module.a\n}\nmodule \"b\" {}\n\nmoved {\n  from = module.a\n  to   = module.b\n}",
		},
		"going back turns the move round": {
			"module \"$0a\" {}\nmoved {\n  from = module.b\n  to   = module.a\n}\n",
			"module \"b\" {}\nmoved {\n  from = module.a\n  to   = module.b\n}\n",
		},
		"a move out of JSON goes in a .tf file": {
			"-- a.tf.json --\n{\"module\": {\"$0a\": {}}}\n-- main.tf --\nlocals {}\n",
			"-- a.tf.json --\n{\"module\": {\"b\": {}}}\n-- main.tf --\nlocals {}\n\nmoved {\n  from = module.a\n  to   = module.b\n}\n",
		},
		"a dynamic block keeps its label": {
			"data \"x_y\" \"z\" {\n  dynamic \"a\" {\n    for_each = [] # note\n    content { v = $0a.value }\n  }\n}\n",
			"data \"x_y\" \"z\" {\n  dynamic \"a\" {\n    for_each = [] # note\n    iterator = b\n    content { v = b.value }\n  }\n}\n",
		},
		"a loop variable may hide a name that it does not use": {
			"locals { l = [for b in [] : [for $0a in b : a]] }", "locals { l = [for b in [] : [for b in b : b]] }",
		},
		"a template variable, from the template": {
			"-- main.tf --\nlocals { l = [templatefile(\"t.tftpl\", { a = 1 }), templatefile(\"t.tftpl\", { \"a\" = 2 })] }\n-- t.tftpl --\na ${$0a.a}",
			"-- main.tf --\nlocals { l = [templatefile(\"t.tftpl\", { b = 1 }), templatefile(\"t.tftpl\", { \"b\" = 2 })] }\n-- t.tftpl --\na ${b.a}",
		},
		"a template variable, from a call": {
			"-- main.tf --\nlocals { l = [templatefile(\"t/t.sh\", { $0a = 1 }), templatefile(\"t/t.sh\", { a = 2 })] }\n-- t/t.sh --\n${a}",
			"-- main.tf --\nlocals { l = [templatefile(\"t/t.sh\", { b = 1 }), templatefile(\"t/t.sh\", { b = 2 })] }\n-- t/t.sh --\n${b}",
		},
		"an output of a module that is passed on": {
			passedOn("$0a", "any"), passedOn("b", "any"),
		},
	} {
		t.Run(name, func(t *testing.T) {
			m, want := scopetest.Load(t, c.before), scopetest.Load(t, c.after)
			got, err := renamed(t, m, m.Path, m.Offset, "b")
			if err != nil {
				t.Fatal(err)
			}
			for path, text := range got {
				if text != want.Files[path] {
					t.Errorf("%s is:\n%s", path, text)
				}
			}
		})
	}
}

func passedOn(output, constraint string) string {
	return "-- from/main.tf --\noutput \"" + output + "\" { value = 1 }\n" +
		"-- main.tf --\nmodule \"from\" { source = \"./from\" }\nmodule \"to\" {\n  source = \"./to\"\n  m = module.from\n}\n" +
		"-- to/main.tf --\nvariable \"m\" { type = " + constraint + " }\noutput \"o\" { value = var.m." + strings.TrimPrefix(output, "$0") + " }\n"
}

func TestRenameRefuses(t *testing.T) {
	const installed = `
-- .terraform/modules/modules.json --
{"Modules": [{"Key": "m", "Dir": ".terraform/modules/m"}]}
-- .terraform/modules/m/main.tf --
variable "a" {}
-- main.tf --
module "m" {
  source = "x/y/z"
  $0a = 1
}`
	for _, c := range []struct{ archive, name, reason string }{
		{"locals {\n  $0a = 1\n  b = 2\n}", "b", "local.b is already declared at main.tf:3"},
		{"locals { $0a = 1 }", "1 b", "starts with a letter"},
		{`variable "$0a" {}`, "count", "meaning in module calls"},
		{"-- main.tf --\nvariable \"$0a\" {}\n-- terraform.tfvars --\nb = 1", "b", "already used at terraform.tfvars:1"},
		{installed, "b", "downloaded module"},
		{"locals { l = [for $0a, b in [] : a] }", "b", "already used"},
		{"locals { l = [for $0a in [] : [for b in [] : a]] }", "b", "already used"},
		{"locals { l = [for $0a in [] : var.x] }", "var", "already used"},
		{"locals { l = [for $0a in [] : a] }", "null", "keyword"},
		{"locals { l = { $0a = 1 } }", "b", "only a variable"},
		{"locals { l = up$0per(1) }", "b", "only a variable"},
		{"locals { l = var.$0a }", "b", "no declaration of this name"},
		{"variable \"$0a\" {}\nlocals {\n  l = var.a +\n}\n", "b", "main.tf:3 can't be parsed"},
		{"module \"$0a\" {}\nremoved { from = module.b }", "b", "b is already used at main.tf:2"},
		{"-- main.tf.json --\n{\"module\": {\"$0a\": {}}}", "b", "no .tf file"},
		{"-- main.tf.json --\n" + `{"locals": {"$0a": 1, "l": "\"\"${local.a}"}}`, "b", "main.tf.json:1, escapes"},
		{"-- main.tf --\nlocals { l = templatefile(\"t.tftpl\", merge({ a = 1 })) }\n-- t.tftpl --\n${$0a}", "b", "does not spell out"},
		{"-- main.tf --\nlocals { l = templatefile(\"${var.t}.tftpl\", { a = 1 }) }\n-- t.tftpl --\n${$0a}", "b", "another template"},
		{"-- main.tf --\nlocals { l = templatefile(\"t.tftpl\", { a = 1, b = 2 }) }\n-- t.tftpl --\n${$0a}", "b", "already used"},
		{"-- main.tf --\nvariable \"$0a\" {}\n-- m/main.tf --\nvariable \"a\" {}\n-- a.tftest.hcl --\nvariables { a = 1 }\nrun \"r\" {\n  module { source = \"./m\" }\n}", "b", "also names something else"},
		{passedOn("$0a", "object({ a = number })"), "b", "needs the output by its old name"},
		{"-- a.pkr.hcl --\nlocals { $0a = 1 }", "b", "outside Terraform's files"},
	} {
		m := scopetest.Load(t, c.archive)
		if _, err := renamed(t, m, m.Path, m.Offset, c.name); err == nil || !strings.Contains(err.Error(), c.reason) {
			t.Errorf("%s\ngot %v, want %q", c.archive, err, c.reason)
		}
	}
}

func TestRenameRefusesASharedFile(t *testing.T) {
	m := scopetest.Load(t, "-- a/variables.tf --\nvariable \"$0v\" {}\n-- b/main.tf --\nlocals { l = var.v }")
	if err := os.Symlink(m.Path, m.Join("b/variables.tf")); err != nil {
		t.Skip(err)
	}
	for _, path := range []string{m.Path, m.Join("b/variables.tf")} {
		if _, err := renamed(t, m, path, m.Offset, "w"); err == nil || !strings.Contains(err.Error(), "symbolic link") {
			t.Errorf("from %s: got %v", m.Name(path), err)
		}
	}
}
