package main

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/natefinch/atomic"

	"hcl-ls/analysis/schema"
)

// A terraform runs the program in a root module that has one provider.
type terraform struct {
	target
	dir  string
	mock *mock
}

const (
	planFile    = "trials.plan"
	runDeadline = 15 * time.Minute
)

// header returns main.tf, which configures the provider twice, with the aliases c0 and c1.
func (tf *terraform) header() string {
	text := "variable \"mock\" {}\n"
	if tf.version != "" {
		requirement := fmt.Sprintf(`%s = { source = "hashicorp/%[1]s", version = %q }`, tf.name, tf.version)
		text += "terraform {\nrequired_providers {\n" + requirement + "\n}\n}\n"
	}
	for i, config := range tf.configs {
		text += fmt.Sprintf("provider %q {\nalias = \"c%d\"\n%s\n}\n", tf.name, i, config)
	}
	return text
}

// install initialises the root module and returns the provider's schema.
func (tf *terraform) install() (*schema.Provider, error) {
	if err := os.MkdirAll(tf.dir, 0o755); err != nil {
		return nil, err
	}
	for name, text := range tf.files {
		path := filepath.Join(tf.dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return nil, err
		}
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			return nil, err
		}
	}
	if err := tf.configure(nil); err != nil {
		return nil, err
	}
	// Only this step has the maintainer's environment, which says where providers come from.
	if _, err := tf.run(os.Environ(), "init", "-no-color", "-input=false"); err != nil {
		return nil, err
	}
	out, err := tf.runIsolated("providers", "schema", "-json")
	if err != nil {
		return nil, err
	}
	providers, err := schema.Parse(out)
	if err != nil {
		return nil, err
	}
	for _, p := range providers {
		if p.Source == schema.Normalize(tf.name) {
			p.Version = tf.version
			return p, nil
		}
	}
	return nil, errors.New("terraform gave no schema for it")
}

// configure replaces the root module's files, apart from its header.
func (tf *terraform) configure(files map[string]string) error {
	old, err := fs.Glob(os.DirFS(tf.dir), "*.tf")
	for _, name := range old {
		err = errors.Join(err, os.Remove(filepath.Join(tf.dir, name)))
	}
	for name, text := range files {
		err = errors.Join(err, os.WriteFile(filepath.Join(tf.dir, name), []byte(text), 0o644))
	}
	return errors.Join(err, os.WriteFile(filepath.Join(tf.dir, "main.tf"), []byte(tf.header()), 0o644))
}

func (tf *terraform) run(env []string, args ...string) ([]byte, error) {
	ctx, cancel := context.WithTimeout(context.Background(), runDeadline)
	defer cancel()
	cmd := exec.CommandContext(ctx, "terraform", args...)
	var stderr bytes.Buffer
	cmd.Dir = tf.dir
	cmd.Env = env
	cmd.Stderr = &stderr
	// A provider that outlives Terraform would keep the pipes open.
	cmd.WaitDelay = time.Second
	out, err := cmd.Output()
	if err != nil {
		err = fmt.Errorf("terraform %s: %w\n%.2000s", args[0], err, &stderr)
	}
	return out, err
}

// runIsolated runs Terraform in the environment of the mock.
func (tf *terraform) runIsolated(args ...string) ([]byte, error) {
	home, err := filepath.Abs(tf.dir)
	if err != nil {
		return nil, err
	}
	return tf.run(tf.mock.environment(home), args...)
}

// A command fills in the answer for the current configuration.
type command struct {
	name string
	run  func(*terraform, *answer) error
}

var (
	validate = command{"validate", (*terraform).validate}
	plan     = command{"plan", (*terraform).plan}
)

// ask runs a command on a configuration, unless an earlier run kept its answer.
func (tf *terraform) ask(c command, files map[string]string) (*answer, error) {
	a := &answer{}
	hash := sha256.Sum256(fmt.Append(nil, tf.header(), files))
	kept := filepath.Join(tf.dir, fmt.Sprintf("%s-%x.json", c.name, hash))
	if text, err := os.ReadFile(kept); err == nil {
		return a, decode(text, a)
	}
	log.Printf("%s: %s %d resources", tf.name, c.name, len(files))
	if err := tf.configure(files); err != nil {
		return nil, err
	}
	if err := c.run(tf, a); err != nil {
		return nil, err
	}
	text, err := json.Marshal(a)
	if err != nil {
		return nil, err
	}
	return a, atomic.WriteFile(kept, bytes.NewReader(text))
}

func (tf *terraform) validate(a *answer) error {
	// It exits with 1 when it has errors to tell of.
	out, err := tf.runIsolated("validate", "-json")
	if len(out) == 0 {
		return err
	}
	return decode(out, a)
}

// plan relies on Terraform to save the resources that it planned even when others fail.
func (tf *terraform) plan(a *answer) error {
	if err := os.RemoveAll(filepath.Join(tf.dir, planFile)); err != nil {
		return err
	}
	// One at a time, so that a provider's panic has one suspect.
	out, planErr := tf.runIsolated("plan", "-json", "-parallelism=1", "-input=false", "-lock=false", "-out="+planFile)
	for line := range bytes.Lines(out) {
		var message struct {
			Diagnostic diagnostic `json:"diagnostic"`
		}
		if json.Unmarshal(line, &message) == nil && message.Diagnostic.Severity == "error" {
			a.Diagnostics = append(a.Diagnostics, message.Diagnostic)
		}
	}
	if len(a.Diagnostics) == 0 && planErr != nil {
		return planErr
	}
	out, err := tf.runIsolated("show", "-json", planFile)
	if err != nil {
		return fmt.Errorf("%w\nafter these errors: %.300v", err, a.Diagnostics[:min(len(a.Diagnostics), 3)])
	}
	return decode(out, a)
}
