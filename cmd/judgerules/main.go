// Judgerules measures the embedded rules against the providers that they come from.
//
// It draws valid resources at random, changes one argument in each, and asks both `terraform validate`
// and hcl-ls. It exits with 1 if hcl-ls reports anything that the provider accepts. See docs/provider-rules.md.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"

	"hcl-ls/analysis"
	"hcl-ls/analysis/fetch"
	"hcl-ls/analysis/problem"
	"hcl-ls/analysis/schema"
	"hcl-ls/analysis/value"
	"hcl-ls/analysis/workspace"
	"hcl-ls/diagnostics"
)

func main() {
	seed := flag.Uint64("seed", 1, "the `seed` of all that is drawn")
	changes := flag.Int("n", 1000, "the `number` of changes for each provider")
	sources := flag.String("providers", "aws,azurerm,google", "the bundled `providers` to ask, separated by commas")
	verbose := flag.Bool("v", false, "also list the refusals that hcl-ls misses")
	flag.Parse()
	log.SetFlags(0)

	var total tally
	table := "| provider | changes | refused | of those, reported | accepted | of those, reported |\n| --- | ---: | ---: | ---: | ---: | ---: |\n"
	for source := range strings.SplitSeq(*sources, ",") {
		p := schema.Bundled(source)
		if p == nil {
			log.Fatalf("%s is not bundled", source)
		}
		verdicts, err := judge(p, rand.New(rand.NewPCG(*seed, 0)), *changes)
		if err != nil {
			log.Fatalf("%s: %v", source, err)
		}
		var own tally
		for _, v := range verdicts {
			own.add(v)
			total.add(v)
			if v.isFalse() {
				fmt.Printf("false: %s\n  %s\n", v.change, v.report)
			} else if *verbose && v.isMissed() {
				fmt.Printf("missed: %s\n  %s\n", v.change, value.Clip(v.refusal, 300))
			}
		}
		table += own.row(p.Source + " " + p.Version)
	}
	fmt.Print(table, total.row("all"))
	if total.falselyReported > 0 {
		os.Exit(1)
	}
}

// A verdict is what both judges say of one change. Each text is empty if its judge finds nothing.
type verdict struct {
	change          string
	refusal, report string
}

func (v verdict) isFalse() bool  { return v.refusal == "" && v.report != "" }
func (v verdict) isMissed() bool { return v.refusal != "" && v.report == "" }

type tally struct{ refused, reported, accepted, falselyReported int }

func (t *tally) add(v verdict) {
	if v.refusal == "" {
		t.accepted++
	} else {
		t.refused++
	}
	if v.isFalse() {
		t.falselyReported++
	} else if v.report != "" {
		t.reported++
	}
}

func (t tally) row(name string) string {
	share := 100 * float64(t.reported) / float64(max(t.refused, 1))
	return fmt.Sprintf("| %s | %d | %d | %d (%.1f%%) | %d | %d |\n", name, t.refused+t.accepted, t.refused, t.reported, share, t.accepted, t.falselyReported)
}

// judge makes n changes to resources of a provider.
func judge(p *schema.Provider, random *rand.Rand, n int) ([]verdict, error) {
	dir, err := os.MkdirTemp("", "judgerules")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	miner, err := fetch.NewMiner(context.Background(), dir, p)
	if err != nil {
		return nil, err
	}
	d := &drawer{Rand: random, miner: miner}
	resources, err := d.validResources(n)
	if err != nil {
		return nil, err
	}
	changes := make([]string, len(resources))
	for i, r := range resources {
		changes[i] = r.typ + ": " + d.change(r)
	}
	refusals, err := d.refusals(resources)
	if err != nil {
		return nil, err
	}
	reports, err := reportsOn(dir, d.files(resources))
	if err != nil {
		return nil, err
	}
	var verdicts []verdict
	for i, r := range resources {
		v := verdict{change: changes[i], report: reports[r.file()]}
		if errs := refusals[r.file()]; errs != nil {
			v.refusal = errs[0].Message
		}
		verdicts = append(verdicts, v)
	}
	return verdicts, nil
}

// reportsOn adds files to the initialised root in dir, and returns an invalid-value for each that has one.
func reportsOn(dir string, files map[string]string) (map[string]string, error) {
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			return nil, err
		}
	}
	found, err := diagnostics.Check(context.Background(), analysis.New(workspace.Options{Folders: []string{dir}}), []string{dir}, nil)
	reports := map[string]string{}
	for _, d := range found {
		if d.Code == problem.InvalidValue {
			reports[filepath.Base(d.At.File.Path)] = d.Message
		}
	}
	return reports, err
}
