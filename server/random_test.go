package server

import (
	"cmp"
	"context"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"reflect"
	"regexp"
	"testing"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"hcl-ls/internal/fixture"
)

var (
	seed   = flag.Uint64("seed", 1, "the seed of the random edits")
	rounds = flag.Int("rounds", 40, "the number of comparisons with a fresh server")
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
-- note.txt --
one
`

var (
	swappable = regexp.MustCompile(`local\.\w|var\.\w+|"[xy]"|true|false`)
	words     = regexp.MustCompile(`\w+`)
	swaps     = []string{"local.a", "local.b", "local.c", "var.in", "var.on", `"x"`, `"y"`, "true", "false", "(true", "local.z"}
	gentle    = map[string]string{`"x"`: `"y"`, "true": "false", "false": "true", "local.a": "local.a", "local.b": "local.b", "var.in": "var.in", "var.on": "var.on"}
	onDisk    = [][2]string{{"note.txt", "two"}, {"note.txt", "three"}, {"terraform.tfvars", "on = false"}, {"terraform.tfvars", ""}, {"m/more.tf", "locals { z = 1 }"}, {"m/more.tf", ""}}
)

// TestAgreesWithFreshServer makes random edits, changes on disk and cancellations.
// What was reused must never show: a new server must give the same diagnostics and hovers.
func TestAgreesWithFreshServer(t *testing.T) {
	const evaluated = `{"experimental": {"didEvaluateNotification": true}}`
	random, names := rand.New(rand.NewPCG(*seed, 2)), []string{"main.tf", "m/main.tf"}
	e := start(t, changing, evaluated, nil)
	for _, name := range names {
		e.open(name)
	}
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
			case 0:
				change := onDisk[random.IntN(len(onDisk))]
				if e.Write(t, change[0], change[1]); change[1] == "" {
					_ = os.Remove(e.Join(change[0]))
				}
				e.notify("workspace/didChangeWatchedFiles", obj{"changes": []obj{{"uri": uri.File(e.Join(change[0])), "type": 2}}})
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
				if fresh.call("textDocument/hover", at, &theirs); !reflect.DeepEqual(ours, theirs) {
					t.Fatalf("round %d, %v:\n%v\na new server has:\n%v", round, at, ours, theirs)
				}
			}
		}
	}
}
