package server

import (
	"cmp"
	"context"
	"flag"
	"fmt"
	"math/rand/v2"
	"reflect"
	"regexp"
	"testing"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"hcl-ls/internal/fixture"
)

var (
	seed   = flag.Uint64("seed", 1, "the seed of the random edits")
	rounds = flag.Int("rounds", 80, "the number of comparisons with a fresh server")
)

const changing = `
-- main.tf --
variable "on" { default = true }
resource "terraform_data" "key" {}
locals {
  a = "x"
  b = terraform_data.key.id
  c = { x = local.a }
}
module "m" {
  source = "./m"
  count  = var.on ? 2 : 0
  in     = local.a
}
module "linked" {
  source = "./linked"
  in     = "x"
}
output "linked" { value = module.linked.out }
module "late" {
  source     = "./m"
  in         = local.b
  depends_on = [terraform_data.optional]
}
resource "terraform_data" "optional" { count = var.on == true ? 1 : 0 }
output "o" { value = [module.m[0].out, local.c[local.a], file("note.txt")] }
-- m/main.tf --
variable "in" {}
locals {
  a = var.in
  b = upper(local.a)
  c = "y"
}
resource "terraform_data" "n" { count = local.b == "X" ? 1 : 0 }
data "local_file" "f" { filename = "y" }
resource "terraform_data" "read" {
  count = length(data.local_file.f.content)
  input = [local.c, "x"]
}
output "out" { value = [length(terraform_data.n), local.c] }
resource "aws_security_group" "g" {
  dynamic "ingress" {
    for_each = local.a == "x" ? [1] : []
    content {
      from_port = local.z
      to_port   = local.shared
      protocol  = "y"
    }
  }
}
-- m/extra.tf --
locals { extra = 1 }
output "extra" { value = [local.extra, local.shared] }
-- shared/one.tf --
locals { shared = 1 }
-- shared/two.tf --
locals { shared = "x" }
-- other/main.tf --
variable "in" {}
output "out" { value = "other" }
-- note.txt --
one
`

var (
	swappable = regexp.MustCompile(`local\.\w|var\.\w+|"[xy]"|true|false`)
	words     = regexp.MustCompile(`\w+`)
	swaps     = []string{"local.a", "local.b", "local.c", "var.in", "var.on", `"x"`, `"y"`, "true", "false", "(true", "local.z"}
	gentle    = map[string]string{`"x"`: `"y"`, "true": "false", "false": "true", "local.a": "local.a", "local.b": "local.b", "var.in": "var.in", "var.on": "var.on"}
)

// diskChange writes a text, or else makes a link, or else deletes.
type diskChange struct{ name, text, link string }

var diskChanges = []diskChange{
	{name: "note.txt", text: "two"}, {name: "note.txt", text: "three"}, {name: "note.txt"},
	{name: "terraform.tfvars", text: "on = false"}, {name: "terraform.tfvars"},
	{name: "prod.tfvars", text: "on = false"}, {name: "prod.tfvars", text: "on = true"}, {name: "prod.tfvars"},
	{name: "envs/dev.tfvars", text: "on = false"}, {name: "envs/dev.tfvars"},
	{name: ".hcl-ls.hcl", text: "environments {\n names = [\"a\", \"b\"]\n vars = { on = name == \"a\" }\n}\n"}, {name: ".hcl-ls.hcl"},
	{name: "m/more.tf", text: "locals { z = 1 }"}, {name: "m/more.tf", text: "locals = = {\n"}, {name: "m/more.tf"},
	{name: "m/shared.tf", link: "../shared/one.tf"}, {name: "m/shared.tf", link: "../shared/two.tf"}, {name: "m/shared.tf"},
	{name: "shared/one.tf", text: "locals { shared = 2 }"}, {name: "shared/one.tf", text: "locals { gone = 2 }"}, {name: "shared/one.tf"},
	{name: "linked", link: "m"}, {name: "linked", link: "other"}, {name: "linked"},
	// Its tab stays open, with no edit.
	{name: unedited}, {name: unedited, text: "locals { extra = 1 }\noutput \"extra\" { value = [local.extra, local.shared] }\n"},
}

const unedited = "m/extra.tf"

func (e *editor) changeOnDisk(change diskChange) {
	switch {
	case change.text != "":
		e.Write(e.t, change.name, change.text)
	case change.link != "":
		e.Link(e.t, change.name, change.link)
	default:
		e.Remove(e.t, change.name)
	}
	e.notify("workspace/didChangeWatchedFiles", obj{"changes": []obj{{"uri": uri.File(e.Join(change.name)), "type": 2}}})
}

// TestAgreesWithFreshServer makes random edits, changes on disk and cancellations.
// What was reused must never show: a new server must give the same diagnostics and hovers.
func TestAgreesWithFreshServer(t *testing.T) {
	const evaluated = `{"experimental": {"didEvaluateNotification": true, "watchesWorkspaceFolders": true}}`
	random := rand.New(rand.NewPCG(*seed, 2))
	names := []string{"main.tf", "m/main.tf"}
	e := start(t, changing, evaluated, nil)
	e.changeOnDisk(diskChange{name: "m/shared.tf", link: "../shared/one.tf"})
	e.changeOnDisk(diskChange{name: "linked", link: "m"})
	for _, name := range append(names, unedited) {
		e.open(name)
	}
	e.hoverAt(unedited, "extra")
	for round := range *rounds {
		for range 1 + random.IntN(2)*random.IntN(6) {
			name := names[random.IntN(2)]
			places := swappable.FindAllStringIndex(e.Files[name], -1)
			place := places[random.IntN(len(places))]
			swap := swaps[random.IntN(len(swaps))]
			// Most edits leave the module free of cycles and broken references.
			if old := e.Files[name][place[0]:place[1]]; random.IntN(8) > 0 {
				swap = cmp.Or(gentle[old], `"x"`)
			}
			r := protocol.Range{Start: e.position(name, place[0]), End: e.position(name, place[1])}
			switch random.IntN(6) {
			case 0, 3:
				e.changeOnDisk(diskChanges[random.IntN(len(diskChanges))])
			case 1:
				ctx, cancel := context.WithCancel(t.Context())
				go cancel()
				_ = protocol.Call(ctx, e.conn, "textDocument/hover", obj{"textDocument": e.document(name), "position": r.Start}, nil)
			case 2:
				e.edit(name, protocol.Range{}, fmt.Sprintf("# round %d\n", round))
			default:
				e.edit(name, r, swap)
			}
			// Most rounds end with the syntax whole again.
			if broken := regexp.MustCompile(`\(true\n|\(true[^)]`).FindStringIndex(e.Files[name]); broken != nil && random.IntN(3) > 0 {
				e.edit(name, protocol.Range{Start: e.position(name, broken[0]), End: e.position(name, broken[0]+1)}, "")
			}
		}

		fresh := connect(t, &fixture.Fixture{Dir: e.Dir, Files: e.Files}, evaluated, nil)
		for _, name := range names {
			fresh.open(name)
		}
		var want [2][]shown
		fresh.await(func() bool {
			both := fresh.published[names[0]].Version > 0 && fresh.published[names[1]].Version > 0
			want = [2][]shown{fresh.published[names[0]].Diagnostics, fresh.published[names[1]].Diagnostics}
			return both && fresh.settled
		})
		e.await(func() bool {
			return reflect.DeepEqual(want, [2][]shown{e.published[names[0]].Diagnostics, e.published[names[1]].Diagnostics})
		})
		for _, name := range names {
			for _, word := range words.FindAllStringIndex(e.Files[name], -1) {
				var ours, theirs any
				at := obj{"textDocument": e.document(name), "position": e.position(name, word[0])}
				e.call("textDocument/hover", at, &ours)
				fresh.call("textDocument/hover", at, &theirs)
				if !reflect.DeepEqual(ours, theirs) {
					t.Fatalf("round %d, %v:\n%v\na new server has:\n%v", round, at, ours, theirs)
				}
			}
		}
	}
}
