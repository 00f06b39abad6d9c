package server

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
	"testing"
	"time"

	"go.lsp.dev/protocol"

	"hcl-ls/internal/fixture"
)

const benchCapabilities = `{
	"experimental": {"didEvaluateNotification": true, "showReferencesCommand": true},
	"textDocument": {"codeAction": {"codeActionLiteralSupport": {"codeActionKind": {"valueSet": ["quickfix"]}}}}}`

// benchRequests gives each request the parameters that it needs besides a place.
var benchRequests = map[string]obj{
	"textDocument/codeAction":          {"context": obj{"diagnostics": []obj{}}},
	"textDocument/codeLens":            nil,
	"textDocument/completion":          nil,
	"textDocument/definition":          nil,
	"textDocument/documentHighlight":   nil,
	"textDocument/documentLink":        nil,
	"textDocument/documentSymbol":      nil,
	"textDocument/foldingRange":        nil,
	"textDocument/formatting":          {"options": obj{"tabSize": 2, "insertSpaces": true}},
	"textDocument/hover":               nil,
	"textDocument/inlayHint":           nil,
	"textDocument/references":          {"context": obj{"includeDeclaration": true}},
	"textDocument/semanticTokens/full": nil,
	"textDocument/signatureHelp":       nil,
	"workspace/symbol":                 {"query": "name"},
}

var benchReference = regexp.MustCompile(`\b(var|local)\.\w+`)

// BenchmarkRequestAfterKey types a space before a random reference, and at once sends a request about the reference.
// Inlay hints are asked for the 60 lines that follow. Each key waits for the check of the one before.
func BenchmarkRequestAfterKey(b *testing.B) {
	for _, method := range slices.Sorted(maps.Keys(benchRequests)) {
		b.Run(method, func(b *testing.B) {
			f := fixture.ForBenchmark(b)
			name := f.Name(f.Path)
			e := connect(b, f, benchCapabilities, nil)
			e.open(name)
			random := rand.New(rand.NewPCG(*seed, 2))
			var times []time.Duration
			for b.Loop() {
				b.StopTimer()
				e.checkedAgain()
				references := benchReference.FindAllStringIndex(e.Files[name], -1)
				at := e.position(name, references[random.IntN(len(references))][0])
				inside := protocol.Position{Line: at.Line, Character: at.Character + uint32(len(" var.x"))}
				span := protocol.Range{Start: inside, End: inside}
				if method == "textDocument/inlayHint" {
					span.End = protocol.Position{Line: at.Line + 60}
				}
				params := obj{"textDocument": e.document(name), "position": inside, "range": span}
				maps.Copy(params, benchRequests[method])
				b.StartTimer()

				started := time.Now()
				e.edit(name, protocol.Range{Start: at, End: at}, " ")
				e.call(method, params, nil)
				times = append(times, time.Since(started))
			}
			reportPercentiles(b, times)
		})
	}
}

// BenchmarkKeyInWideValue goes from a key in a local that feeds 5,000 resource instances and 5,000 module instances,
// to its file's diagnostics and a hover on it.
func BenchmarkKeyInWideValue(b *testing.B) {
	e := start(b, `
-- main.tf --
locals { prefix = "a$0" }
resource "terraform_data" "all" {
  count = 5000
  input = "${local.prefix}-${count.index}"
}
module "all" {
  source = "./one"
  count  = 5000
  name   = "${local.prefix}-${count.index}"
}
-- one/main.tf --
variable "name" {}
resource "terraform_data" "this" { input = var.name }
`, benchCapabilities, nil)
	at := e.position("main.tf", e.Offset)
	var times []time.Duration
	for b.Loop() {
		b.StopTimer()
		e.checkedAgain()
		b.StartTimer()

		started := time.Now()
		e.edit("main.tf", protocol.Range{Start: at, End: at}, fmt.Sprint(len(times)%10))
		e.diagnosed("main.tf")
		e.hoverAt("main.tf", "prefix")
		times = append(times, time.Since(started))
	}
	reportPercentiles(b, times)
}

// checkedAgain waits for a full check that has ended since the last call.
func (e *editor) checkedAgain() {
	e.await(func() bool {
		ended := len(e.received["hcl-ls/didEvaluate"]) > 0
		delete(e.received, "hcl-ls/didEvaluate")
		return ended
	})
}

func reportPercentiles(b *testing.B, times []time.Duration) {
	slices.Sort(times)
	for _, percent := range []int{50, 95} {
		b.ReportMetric(times[(len(times)-1)*percent/100].Seconds()*1000, fmt.Sprintf("p%d-ms", percent))
	}
}
