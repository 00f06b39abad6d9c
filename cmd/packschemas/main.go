// Packschemas regenerates the bundle of provider schemas.
//
// It installs the providers with the terraform on PATH, and asks each to plan
// every managed resource type in many ways. That shows what it does with an
// argument that is left out, which it rewrites, and which force replacement.
// The providers talk only to a mock that this program serves, and never see
// the caller's credentials. See docs/schemas.md.
package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"log"
	"os"
	"path"
	"path/filepath"
	"regexp"

	"hcl-ls/analysis/schema"
	"hcl-ls/cmd/packschemas/plugin"
)

func main() {
	out := flag.String("o", filepath.Join("analysis", "schema", "bundle.pack"), "the `file` to write")
	work := flag.String("work", "",
		"a `directory` that keeps the providers and the facts of each type, so that a later run resumes (default: a temporary one)")
	only := flag.String("only", "", "pack only the providers that match this `regexp`, such as aws-5, to try a change; use with -o")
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
	selected, err := regexp.Compile(only)
	if err != nil {
		return err
	}
	if work == "" {
		work, err = os.MkdirTemp("", "packschemas")
		defer os.RemoveAll(work)
	} else {
		work, err = filepath.Abs(work)
	}
	if err != nil {
		return err
	}
	mock, err := startMock()
	if err != nil {
		return err
	}
	defer mock.close()

	var providers []*schema.Provider
	measured := map[*schema.Provider]*schema.Measured{}
	report := reportHeader
	for _, t := range targets {
		name := path.Base(t.source) + "-" + t.version
		if !selected.MatchString(name) {
			continue
		}
		log.Print(name)
		installed, err := install(t, filepath.Join(work, name), mock)
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		p := installed.schema
		measured[p], err = probeTypes(t, installed, mock)
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		providers = append(providers, p)
		report += reportRow(p, measured[p])
	}
	if len(providers) == 0 {
		return fmt.Errorf("-only %s names no bundled provider", only)
	}
	fmt.Print(report)
	return writeFile(out, string(schema.Pack(providers, measured)))
}

// probeTypes measures the managed resource types of a provider.
func probeTypes(t target, installed *installation, m *mock) (*schema.Measured, error) {
	if t.source == schema.Builtin {
		return builtinFacts, nil
	}
	var providers [2]provider
	for i, config := range t.configs {
		s := &session{installation: installed, config: config, mock: m}
		defer s.close()
		if err := s.start(); err != nil {
			return nil, err
		}
		providers[i] = s
	}
	all := &schema.Measured{Inside: map[string]*schema.Measured{}}
	for _, typ := range installed.schema.Types(schema.Managed) {
		text, err := kept(filepath.Join(installed.dir, "facts", typ+".json"), func() ([]byte, error) {
			r := plugin.Resource{Type: typ, Schema: installed.schema.Resource(schema.Managed, typ)}
			measured, err := newSubject(r, providers).probe()
			if err != nil {
				return nil, err
			}
			return json.Marshal(measured)
		})
		if err != nil {
			return nil, err
		}
		var measured *schema.Measured
		if err := json.Unmarshal(text, &measured); err != nil {
			return nil, err
		}
		all.Inside[typ] = measured
	}
	return all, nil
}
