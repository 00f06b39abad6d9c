package funcs

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"hcl-ls/analysis/dialect"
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
			Change map[string]any
		} `json:"resource_changes"`
	}
	decode(t, run(t, dir, "", program, "show", "-json", "plan"), &shown)
	var probes [][]string
	for _, resource := range shown.Changes {
		if resource.Name != "probes" {
			continue
		}
		input := planned{resource.Change["after"], resource.Change["after_unknown"], resource.Change["after_sensitive"]}.at("input")
		for i := range input.value.([]any) {
			p := input.at(i)
			probes = append(probes, []string{p.at(0).show(), p.at(1).show(), p.at(2).show()})
		}
	}
	return probes
}

// planned is a value as a plan's JSON has it: three trees of the same shape.
type planned struct{ value, unknown, sensitive any }

func (p planned) at(key any) planned {
	child := func(tree any) any {
		switch tree := tree.(type) {
		case []any:
			return tree[key.(int)]
		case map[string]any:
			return tree[key.(string)]
		}
		return nil
	}
	return planned{child(p.value), child(p.unknown), child(p.sensitive)}
}

// show writes what the function of that name writes for the same value.
func (p planned) show() string {
	if p.sensitive == true {
		return "!" + planned{p.value, p.unknown, nil}.show()
	}
	if p.unknown == true {
		return "?"
	}
	var parts []string
	switch v := p.value.(type) {
	case nil:
		return "null"
	case string:
		return fmt.Sprintf("%q", v)
	case []any:
		for i := range v {
			parts = append(parts, p.at(i).show())
		}
		return "[" + strings.Join(parts, ",") + "]"
	case map[string]any:
		names := maps.Clone(v)
		if unknown, ok := p.unknown.(map[string]any); ok {
			maps.Copy(names, unknown)
		}
		for _, name := range slices.Sorted(maps.Keys(names)) {
			parts = append(parts, name+":"+p.at(name).show())
		}
		return "{" + strings.Join(parts, ",") + "}"
	}
	return fmt.Sprint(p.value)
}
