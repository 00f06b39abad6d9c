package funcs

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"hcl-ls/analysis/dialect"
	"hcl-ls/internal/recording"
)

var record = flag.Bool("record", false, "rewrite the records in testdata, using terraform and tofu from PATH")

var programs = [...]string{dialect.Terraform: "terraform", dialect.OpenTofu: "tofu"}

func recordCalls(t *testing.T, calls []string) {
	var out strings.Builder
	out.WriteString("# Call, Terraform's result, and OpenTofu's if it differs. ? is unknown, ! is sensitive, ephemeral parts are null.\n")
	var results [len(programs)][]string
	for d, program := range programs {
		version, _, _ := strings.Cut(string(run(t, "", "", program, "version")), "\n")
		fmt.Fprintf(&out, "# %s\n", version)
		// A plan's time grows faster than its size.
		for batch := range slices.Chunk(calls, 250) {
			results[d] = append(results[d], plan(t, program, batch)...)
		}
	}
	for i, call := range calls {
		columns := slices.Compact([]string{results[dialect.Terraform][i], results[dialect.OpenTofu][i]})
		fmt.Fprintf(&out, "%s\t%s\n", call, strings.Join(columns, "\t"))
	}
	write(t, resultsFile, out.String())
}

func write(t *testing.T, name, content string) {
	if err := os.WriteFile(name, []byte(content), 0o644); err != nil {
		t.Fatal(err)
	}
}

// run returns a command's output. A plan with errors has output too.
func run(t *testing.T, dir, input, program string, args ...string) []byte {
	cmd := exec.Command(program, args...)
	var stderr bytes.Buffer
	cmd.Dir = dir
	cmd.Stdin = strings.NewReader(input)
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil && (len(out) == 0 || args[0] != "plan") {
		t.Fatalf("%s %s: %v\n%s", program, args[0], err, &stderr)
	}
	return out
}

// configuration puts call i on line i+2, so that errors lead back to it.
func configuration(calls, results []string) string {
	var src, probes, all, samples, locals strings.Builder
	for i, call := range calls {
		if results[i] == failed {
			call = "null"
		}
		name := fmt.Sprintf("local.c%d", i)
		fmt.Fprintf(&src, "c%d = %s\n", i, call)
		fmt.Fprintf(&probes, probe+",\n", name)
		all.WriteString(name + ",\n")
	}
	for name, sample := range unknowns {
		fmt.Fprintf(&samples, "%s = %s\n", name, sample)
		fmt.Fprintf(&locals, "%[1]s = terraform_data.u.output.%[1]s\n", name)
	}
	return fmt.Sprintf(`locals {
%s%sd = jsondecode(local.s)
all = [%s]
}
variable "e" {
  default   = true
  ephemeral = true
}
resource "terraform_data" "u" { input = {%s} }
resource "terraform_data" "probes" { input = [%s] }
`, &src, &locals, &all, &samples, &probes)
}

// plan drops the calls that fail until the rest make a plan, and gives the outcome of each.
func plan(t *testing.T, program string, calls []string) []string {
	dir := t.TempDir()
	if err := os.CopyFS(dir, sampleFiles().MapFS); err != nil {
		t.Fatal(err)
	}
	results := make([]string, len(calls))
	for failing := true; failing; {
		failing = false
		write(t, filepath.Join(dir, "main.tf"), configuration(calls, results))
		for line := range bytes.Lines(run(t, dir, "", program, "plan", "-json", "-out=plan")) {
			var message struct {
				Diagnostic struct {
					Severity, Detail string
					Range            struct{ Start struct{ Line int } }
				}
			}
			decode(t, line, &message)
			if message.Diagnostic.Severity != "error" {
				continue
			}
			i := message.Diagnostic.Range.Start.Line - 2
			if i < 0 || i >= len(calls) {
				t.Fatalf("%s: %s", program, line)
			}
			t.Logf("%s: %s: %.200q", program, calls[i], message.Diagnostic.Detail)
			results[i] = failed
			failing = true
		}
	}
	probes := plannedProbes(t, dir, program)
	types := plannedTypes(t, dir, program)
	if len(probes) != len(calls) || len(types) != len(calls) {
		t.Fatalf("%s gave %d values and %d types for %d calls", program, len(probes), len(types), len(calls))
	}
	for i := range calls {
		if results[i] != failed {
			results[i] = summary(probes[i], types[i])
		}
	}
	return results
}

func decode(t *testing.T, data []byte, into any) {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	if err := decoder.Decode(into); err != nil {
		t.Fatalf("%v in %.500s", err, data)
	}
}

func plannedTypes(t *testing.T, dir, program string) []string {
	// The console makes no plan, so the resource's output has no type there. A conditional gives it one.
	override := "locals {\n"
	for name, sample := range unknowns {
		override += fmt.Sprintf("%s = terraform_data.u.output ? %s : null\n", name, sample)
	}
	write(t, filepath.Join(dir, "override.tf"), override+"}\n")
	out := string(run(t, dir, "type(local.all)\n", program, "console"))
	// Each element of the tuple starts on a line that is indented once.
	types := regexp.MustCompile(`(?ms)^    (\w[^\n]*,|\w.*?^    [\]})]+,)$`).FindAllString(out, -1)
	if len(types) == 0 {
		t.Fatalf("%s console: %s", program, out)
	}
	for i, typ := range types {
		types[i] = strings.ReplaceAll(strings.TrimSuffix(strings.Join(strings.Fields(typ), ""), ","), ",)", ")")
	}
	return types
}

func plannedProbes(t *testing.T, dir, program string) [][]string {
	var shown struct {
		Changes []struct {
			Name   string
			Change recording.Change
		} `json:"resource_changes"`
	}
	decode(t, run(t, dir, "", program, "show", "-json", "plan"), &shown)
	var probes [][]string
	for _, resource := range shown.Changes {
		if resource.Name != "probes" {
			continue
		}
		input := resource.Change.At("input")
		for i := range input.After.([]any) {
			p := input.At(i)
			probes = append(probes, []string{showPlanned(p.At(0)), showPlanned(p.At(1)), showPlanned(p.At(2))})
		}
	}
	return probes
}

// showPlanned writes what [show] writes for the same value.
func showPlanned(p recording.Change) string {
	if p.Sensitive == true {
		p.Sensitive = nil
		return "!" + showPlanned(p)
	}
	if p.Unknown == true {
		return "?"
	}
	var parts []string
	switch v := p.After.(type) {
	case nil:
		return "null"
	case string:
		return fmt.Sprintf("%q", v)
	case []any:
		for i := range v {
			parts = append(parts, showPlanned(p.At(i)))
		}
		return "[" + strings.Join(parts, ",") + "]"
	case map[string]any:
		for _, name := range p.Names() {
			parts = append(parts, name+":"+showPlanned(p.At(name)))
		}
		return "{" + strings.Join(parts, ",") + "}"
	}
	return fmt.Sprint(p.After)
}
