// Packschemas regenerates the bundle of provider schemas.
//
// It installs the providers with the terraform on PATH, and asks each to plan
// every managed resource type in many ways. That shows what it does with an
// argument that is left out, which it rewrites, and which force replacement.
// The providers talk only to a mock that this program serves, and never see
// the caller's credentials. See docs/probing.md.
package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"log"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"hcl-ls/analysis/schema"
	"hcl-ls/cmd/packschemas/plugin"
)

func main() {
	out := flag.String("o", filepath.Join("analysis", "schema", "bundle.pack"), "the `file` to write")
	work := flag.String("work", "",
		"a `directory` that keeps the providers and the facts of each type, so that a later run resumes (default: a temporary one)")
	var renewed selection
	flag.TextVar(&renewed.providers, "only", regexp.MustCompile(""),
		"probe only the providers that match this `regexp`, such as aws-5; the others keep their facts")
	flag.TextVar(&renewed.types, "types", regexp.MustCompile(""),
		"probe only the resource types that match this `regexp`, such as ^aws_iam_; the others keep their facts")
	flag.Parse()
	log.SetFlags(log.Ltime)
	if err := run(*out, *work, &renewed); err != nil {
		log.Fatal(err)
	}
}

// A selection says what is probed again. A version of a provider that is not yet bundled is always probed, and whole.
type selection struct{ providers, types regexp.Regexp }

// run writes the bundle to the file out. work is the flag of that name.
func run(out, work string, renewed *selection) error {
	if _, err := os.Stat(filepath.Dir(out)); err != nil {
		return fmt.Errorf("run this from the root of the repository, or give -o: %w", err)
	}
	if !slices.ContainsFunc(targets, func(t target) bool { return renewed.providers.MatchString(t.name()) }) {
		return fmt.Errorf("-only %s names no bundled provider", &renewed.providers)
	}
	var err error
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
		p, facts, err := measure(t, filepath.Join(work, t.name()), renewed, mock)
		if err != nil {
			return fmt.Errorf("%s: %w", t.name(), err)
		}
		providers = append(providers, p)
		measured[p] = facts
		report += reportRow(p, facts)
	}
	fmt.Print(report)
	return writeFile(out, string(schema.Pack(providers, measured)))
}

// measure returns the schema of a target and its facts, which are those of the present bundle unless they are renewed.
func measure(t target, dir string, renewed *selection, m *mock) (*schema.Provider, *schema.Measured, error) {
	bundled := &schema.Measured{}
	if p := t.bundled(); p != nil {
		bundled = p.Measured()
		if !renewed.providers.MatchString(t.name()) {
			return p, bundled, nil
		}
	}
	log.Print(t.name())
	installed, err := install(t, dir, m)
	if err != nil {
		return nil, nil, err
	}
	maps.DeleteFunc(bundled.Inside, func(typ string, _ *schema.Measured) bool { return renewed.types.MatchString(typ) })
	facts, err := probeTypes(t, installed, m, bundled.Inside)
	return installed.schema, facts, err
}

// probeTypes measures the managed resource types of a provider, but for those that an earlier run has left in its
// directory, or else that have their facts in unchanged.
func probeTypes(t target, installed *installation, m *mock, unchanged map[string]*schema.Measured) (*schema.Measured, error) {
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
		file := filepath.Join(installed.dir, "facts", typ+".json")
		if _, err := os.Stat(file); err != nil && unchanged[typ] != nil {
			all.Inside[typ] = unchanged[typ]
			continue
		}
		text, err := kept(file, func() ([]byte, error) {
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
