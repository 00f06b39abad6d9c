// Packschemas regenerates the bundle of provider schemas.
//
// It installs the providers with the terraform on PATH, and plans every managed
// resource type in several ways to see what the provider does with arguments
// that are left out. The providers talk only to a mock that this program
// serves, and never see the caller's credentials. A fact is recorded only if it
// was seen under two provider configurations. See docs/schemas.md.
package main

import (
	"bytes"
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/natefinch/atomic"

	"hcl-ls/analysis/schema"
)

func main() {
	out := flag.String("o", filepath.Join("analysis", "schema", "bundle.pack"), "the `file` to write")
	work := flag.String("work", "",
		"a `directory` that keeps Terraform's answers, so that a later run resumes (default: a temporary one)")
	only := flag.String("only", "", "pack only these comma-separated `providers`, to try a change; use with -o")
	flag.Parse()
	log.SetFlags(log.Ltime)
	if err := run(*out, *work, *only); err != nil {
		log.Fatal(err)
	}
}

// run writes the bundle to the file out. work and only are the flags of those names.
func run(out, work, only string) error {
	if _, err := os.Stat(filepath.Dir(out)); err != nil {
		return fmt.Errorf("run this from the root of the repository, or give -o: %w", err)
	}
	if work == "" {
		dir, err := os.MkdirTemp("", "packschemas")
		if err != nil {
			return err
		}
		defer os.RemoveAll(dir)
		work = dir
	}
	mock, err := startMock()
	if err != nil {
		return err
	}
	defer mock.close()

	var providers []*schema.Provider
	measured := map[string]*schema.Measured{}
	report := reportHeader
	for _, t := range targets {
		if only != "" && !slices.Contains(strings.Split(only, ","), t.name) {
			continue
		}
		tf := &terraform{target: t, dir: filepath.Join(work, t.name+t.version), mock: mock}
		p, err := tf.install()
		if err != nil {
			return fmt.Errorf("%s: %w", t.name, err)
		}
		m, err := probe(tf, p)
		if err != nil {
			return fmt.Errorf("%s: %w", t.name, err)
		}
		providers = append(providers, p)
		measured[p.Source] = m
		report += reportRow(p, m)
	}
	if len(providers) == 0 {
		return fmt.Errorf("-only %s names no bundled provider", only)
	}
	if err := atomic.WriteFile(out, bytes.NewReader(schema.Pack(providers, measured))); err != nil {
		return err
	}
	fmt.Print(report)
	return nil
}
