package hover

import (
	"flag"
	"fmt"
	"os"
	"path"
	"strings"
	"testing"

	"hcl-ls/analysis/syntax"
	"hcl-ls/internal/fixture"
)

var update = flag.Bool("update", false, "rewrite the wanted hovers")

func TestHovers(t *testing.T) {
	fixture.Each(t, "../testdata/hover/*.txtar", func(t *testing.T, f *fixture.Fixture) {
		s := f.Snapshot()
		card, err := At(t.Context(), s, s.File(f.Path).Span(f.Offset, f.Offset))
		if card == nil {
			t.Fatalf("no hover: %v", err)
		}
		got := card.Render(Format{Markdown: true, Place: func(at syntax.Span) (string, string) {
			return fmt.Sprint(f.Name(at.File.Path), ":", at.File.Position(at.Start, syntax.Bytes).Line+1), ""
		}}) + "\n"
		if *update {
			name := "../testdata/hover/" + path.Base(t.Name()) + ".txtar"
			data, _ := os.ReadFile(name)
			files, _, _ := strings.Cut(string(data), "-- hover --\n")
			if err := os.WriteFile(name, []byte(files+"-- hover --\n"+got), 0o644); err != nil {
				t.Fatal(err)
			}
		} else if got != f.Sections["hover"] {
			t.Errorf("got:\n%s\nwant:\n%s", got, f.Sections["hover"])
		}
	})
}

func TestHints(t *testing.T) {
	f := fixture.New(t, `
variable "zones" { default = ["a", "b"] }
variable "env" {}
variable "token" {
  default   = "x"
  sensitive = true
}
locals {
  literal = { a = [1, -2] }
  upper   = upper(var.zones[0])
  secret  = "${var.token}!"
}
resource "terraform_data" "zone" {
  for_each = toset(var.zones)
  input    = each.key
}
resource "terraform_data" "env" {
  count = length(var.env)
  input = var.env
}
output "id" { value = terraform_data.zone["a"].id }
output "ids" { value = values(terraform_data.zone)[*].id }
`)
	s := f.Snapshot()
	file := s.File(f.Join("main.tf"))
	hints, err := Hints(t.Context(), s, file.Span(0, len(file.Text)))
	var got []string
	for _, hint := range hints {
		got = append(got, fmt.Sprintf("%d %s", file.Position(hint.Offset, syntax.Bytes).Line, hint.Text))
	}
	const want = `9 → "A"; 13 2 instances: a, b; 14 → "a" or "b"; 17 instances known at plan; 18 at plan; 20 after apply; 21 partly after apply`
	if strings.Join(got, "; ") != want || err != nil {
		t.Errorf("got %s (%v)\nwant %s", strings.Join(got, "; "), err, want)
	}
}

func TestHintsInUnit(t *testing.T) {
	f := fixture.New(t, `
-- terragrunt.hcl --
locals {
  stage = "prod"
  name  = "shop-${local.stage}"
}
inputs = {
  plain   = 1
  name    = upper(local.name)
  account = get_aws_account_id()
  token   = sops_decrypt_file("token.json")
}
`)
	s := f.Snapshot()
	file := s.File(f.Join("terragrunt.hcl"))
	hints, err := Hints(t.Context(), s, file.Span(0, len(file.Text)))
	var got []string
	for _, hint := range hints {
		got = append(got, fmt.Sprintf("%d %s", file.Position(hint.Offset, syntax.Bytes).Line, hint.Text))
	}
	const want = `2 → "shop-prod"; 6 → "SHOP-PROD"; 7 at plan; 8 at plan`
	if strings.Join(got, "; ") != want || err != nil {
		t.Errorf("got %s (%v)\nwant %s", strings.Join(got, "; "), err, want)
	}
}
