package recording

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// Terraform runs the terraform on PATH in a copy of a root module. Any failure ends the test.
type Terraform struct {
	t   *testing.T
	dir string
	env []string
}

// Init copies the root module in dir and initialises it. AWS is played by the moto_server on PATH, until the test ends.
func Init(t *testing.T, dir string) *Terraform {
	t.Helper()
	tf := &Terraform{t: t, dir: t.TempDir(), env: os.Environ()}
	if err := os.CopyFS(tf.dir, os.DirFS(dir)); err != nil {
		t.Fatal(err)
	}
	// Only this step has the caller's environment, which says where providers come from.
	tf.run("init", "-no-color", "-input=false")
	mock := startMoto(t)
	tf.env = []string{
		"PATH=" + os.Getenv("PATH"),
		"HOME=" + t.TempDir(),
		"CHECKPOINT_DISABLE=1",
		"HTTP_PROXY=http://" + mock,
		"HTTPS_PROXY=http://" + mock,
		"AWS_ENDPOINT_URL=http://" + mock,
		"AWS_ACCESS_KEY_ID=test",
		"AWS_SECRET_ACCESS_KEY=test",
		"AWS_EC2_METADATA_DISABLED=true",
		"GOOGLE_OAUTH_ACCESS_TOKEN=test",
		"GCE_METADATA_HOST=" + mock,
	}
	return tf
}

var motoListens = regexp.MustCompile(`Running on http://(127\.0\.0\.1:\d+)`)

// startMoto returns the host and port of a new, empty mock of AWS.
func startMoto(t *testing.T) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "moto_server", "--host", "127.0.0.1", "--port", "0")
	log, err := cmd.StderrPipe()
	if err != nil {
		t.Fatal(err)
	}
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = cmd.Wait() })
	for lines := bufio.NewScanner(log); lines.Scan(); {
		if match := motoListens.FindStringSubmatch(lines.Text()); match != nil {
			// The mock would stop once its log had filled the pipe.
			go func() { _, _ = io.Copy(io.Discard, log) }()
			return match[1]
		}
	}
	t.Fatal("moto_server ended before it listened")
	return ""
}

// Versions returns Terraform's version, and a lock file with the providers' versions and no hashes.
func (tf *Terraform) Versions() (terraform, lockFile string) {
	var versions struct {
		Terraform string            `json:"terraform_version"`
		Providers map[string]string `json:"provider_selections"`
	}
	if err := json.Unmarshal(tf.run("version", "-json"), &versions); err != nil {
		tf.t.Fatal(err)
	}
	var lock strings.Builder
	for _, source := range slices.Sorted(maps.Keys(versions.Providers)) {
		fmt.Fprintf(&lock, "provider %q { version = %q }\n", source, versions.Providers[source])
	}
	return versions.Terraform, lock.String()
}

// Apply applies the root module and returns the state file. vars is the text of a variable file.
func (tf *Terraform) Apply(vars string) string {
	tf.run("apply", "-no-color", "-input=false", "-auto-approve", tf.varFileFlag(vars))
	return string(tf.run("state", "pull"))
}

// Plan plans the root module. vars is the text of a variable file.
func (tf *Terraform) Plan(vars string) Plan {
	// A refresh would bring in what the state file lacks, and hcl-ls has only that file.
	tf.run("plan", "-no-color", "-input=false", "-refresh=false", "-out=plan", tf.varFileFlag(vars))
	plan, err := readShown(tf.run("show", "-json", "plan"))
	if err != nil {
		tf.t.Fatal(err)
	}
	return plan
}

func (tf *Terraform) varFileFlag(vars string) string {
	path := filepath.Join(tf.t.TempDir(), "recording.tfvars")
	if err := os.WriteFile(path, []byte(vars), 0o644); err != nil {
		tf.t.Fatal(err)
	}
	return "-var-file=" + path
}

func (tf *Terraform) command(args ...string) *exec.Cmd {
	cmd := exec.CommandContext(tf.t.Context(), "terraform", args...)
	cmd.Dir = tf.dir
	cmd.Env = tf.env
	return cmd
}

func (tf *Terraform) run(args ...string) []byte {
	var stderr bytes.Buffer
	cmd := tf.command(args...)
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		tf.t.Fatalf("terraform %s: %v\n%s", args[0], err, &stderr)
	}
	return out
}
