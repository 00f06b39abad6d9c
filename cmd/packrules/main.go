// Packrules regenerates the embedded rules of the providers whose schemas are bundled.
//
// It installs each with the terraform on PATH, and mines it. See docs/provider-rules.md.
package main

import (
	"bytes"
	"context"
	"encoding/gob"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/signal"
	"path/filepath"
	"regexp"

	"github.com/natefinch/atomic"

	"hcl-ls/analysis/constraint"
	"hcl-ls/analysis/fetch"
	"hcl-ls/analysis/mine"
	"hcl-ls/analysis/schema"
)

func main() {
	out := flag.String("o", filepath.Join("analysis", "constraint", "packs"), "the `directory` to write to")
	work := flag.String("work", "", "a `directory` that keeps the providers' answers, so that a later run asks only what is new")
	only := flag.String("only", "", "mine only the providers whose source and version match this `regexp`, as in \"aws 6\"")
	flag.Parse()
	log.SetFlags(log.Ltime)
	wanted, err := regexp.Compile(*only)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Print(reportHeader)
	for _, p := range schema.AllBundled() {
		if p.Source == schema.Builtin || !wanted.MatchString(p.Source+" "+p.Version) {
			continue
		}
		if err := pack(p, *out, *work); err != nil {
			log.Fatalf("%s %s: %v", p.Source, p.Version, err)
		}
	}
}

// pack mines a provider, writes its rules, and prints its row of the report. out and work are the flags -o and -work.
func pack(p *schema.Provider, out, work string) error {
	dir, err := os.MkdirTemp("", "packrules")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	miner, err := fetch.NewMiner(ctx, dir, p)
	if err != nil {
		return err
	}
	validate := miner.Validate
	miner.Validate = func(files map[string]string) ([]byte, error) {
		log.Printf("%s %s: %d questions", p.Source, p.Version, len(files))
		return validate(files)
	}
	name := constraint.PackName(p.Source, p.Version)
	rules, err := mineKeepingAnswers(miner, work, name+".answers")
	if err != nil {
		return err
	}
	fmt.Print(reportRow(p, rules))
	return atomic.WriteFile(filepath.Join(out, name), bytes.NewReader(new(constraint.Pack).BytesWith(rules)))
}

// mineKeepingAnswers starts from the answers in the file name under work, and writes them back even if the mining fails.
func mineKeepingAnswers(miner *mine.Miner, work, name string) (map[constraint.Type]*constraint.Block, error) {
	types := mine.AllTypes(miner.Provider)
	if work == "" {
		return miner.Mine(types)
	}
	if err := os.MkdirAll(work, 0o755); err != nil {
		return nil, err
	}
	kept := filepath.Join(work, name)
	if data, err := os.ReadFile(kept); err == nil {
		if err := gob.NewDecoder(bytes.NewReader(data)).Decode(&miner.Answers); err != nil {
			return nil, fmt.Errorf("%s: %w", kept, err)
		}
	}
	rules, mineErr := miner.Mine(types)
	var data bytes.Buffer
	if err := gob.NewEncoder(&data).Encode(miner.Answers); err != nil {
		return nil, err
	}
	return rules, errors.Join(mineErr, atomic.WriteFile(kept, &data))
}
