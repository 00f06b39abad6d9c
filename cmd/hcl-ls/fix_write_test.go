package main

import (
	"context"
	"io"
	"os"
	"runtime"
	"strings"
	"syscall"
	"testing"

	"hcl-ls/diagnostics/fix"
	"hcl-ls/internal/fixture"
)

// One fix spans these files: the first shrinks and the last grows.
const spanningFix = `
-- locals.tf --
locals {
  ids = concat(random_pet.a.*.id, [""])
}
-- main.tf --
resource "random_pet" "a" {
  count = 1
}
-- outputs.tf --
output "o" {
  value = local.ids[0]
}
`

var spanningFixed = map[string]string{
	"locals.tf":  "",
	"outputs.tf": "output \"o\" {\n  value = length(random_pet.a) > 0 ? random_pet.a[0].id : \"\"\n}\n",
}

func rewritesOf(t *testing.T, f *fixture.Fixture) []fix.Rewrite {
	t.Helper()
	rewrites, _, err := fixPaths(t.Context(), f.Snapshot(), []string{f.Dir}, []string{f.Dir})
	if err != nil || len(rewrites) != 2 {
		t.Fatalf("got %d rewrites and %v", len(rewrites), err)
	}
	return rewrites
}

// faultyFile asks fault before each operation. A write that fails is half done.
type faultyFile struct {
	diskFile
	fault func() error
}

func (f faultyFile) WriteAt(data []byte, offset int64) (int, error) {
	if err := f.fault(); err != nil {
		n, _ := f.diskFile.WriteAt(data[:len(data)/2], offset)
		return n, err
	}
	return f.diskFile.WriteAt(data, offset)
}

func (f faultyFile) Truncate(size int64) error {
	if err := f.fault(); err != nil {
		return err
	}
	return f.diskFile.Truncate(size)
}

func (f faultyFile) Sync() error { return f.fault() }

func openFaulty(fault func() error) func(string) (diskFile, error) {
	return func(path string) (diskFile, error) {
		if err := fault(); err != nil {
			return nil, err
		}
		file, err := openInPlace(path)
		return faultyFile{file, fault}, err
	}
}

// atEachOperation writes the fix again and again, with the fault at a later operation each time.
func atEachOperation(t *testing.T, fault func(ctx context.Context) error) {
	for faulty := 1; ; faulty++ {
		f := fixture.New(t, spanningFix)
		ctx, release := catchSignals(t.Context())
		operations := 0
		err := writeAll(ctx, rewritesOf(t, f), openFaulty(func() error {
			operations++
			if operations == faulty {
				return fault(ctx)
			}
			return nil
		}))
		release()
		if err == nil {
			wantOnDisk(t, f, spanningFixed)
			if faulty < 8 {
				t.Errorf("the fault at operation %d went unnoticed", faulty)
			}
			return
		}
		wantOnDisk(t, f, f.Files)
		if !strings.HasPrefix(err.Error(), "nothing is changed") {
			t.Errorf("at operation %d: %v", faulty, err)
		}
	}
}

func TestFailedWriteChangesNothing(t *testing.T) {
	atEachOperation(t, func(context.Context) error { return syscall.ENOSPC })
}

func TestSignalChangesNothing(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("needs signals")
	}
	self, err := os.FindProcess(os.Getpid())
	if err != nil {
		t.Fatal(err)
	}
	for _, signal := range []os.Signal{os.Interrupt, syscall.SIGTERM} {
		atEachOperation(t, func(ctx context.Context) error {
			if err := self.Signal(signal); err != nil {
				t.Fatal(err)
			}
			<-ctx.Done()
			return nil
		})
	}
}

func TestFailedUndoNamesTheFile(t *testing.T) {
	f := fixture.New(t, spanningFix)
	operations := 0
	err := writeAll(t.Context(), rewritesOf(t, f), openFaulty(func() error {
		operations++
		if operations > 2 {
			return syscall.EIO
		}
		return nil
	}))
	if err == nil || !strings.Contains(err.Error(), "outputs.tf could not be put back") {
		t.Errorf("got %v", err)
	}
}

func TestFileChangedSinceReadStopsAll(t *testing.T) {
	f := fixture.New(t, spanningFix)
	rewrites := rewritesOf(t, f)
	f.Write(t, "outputs.tf", "# edited meanwhile\n")
	if err := writeFixes(t.Context(), io.Discard, rewrites); err == nil {
		t.Error("no error")
	}
	wantOnDisk(t, f, f.Files)
}

// writerFunc is an output that does something else.
type writerFunc func([]byte) (int, error)

func (w writerFunc) Write(data []byte) (int, error) { return w(data) }

// A closed pipe ends the process at the first byte of output.
func TestAllIsWrittenBeforeAnyOutput(t *testing.T) {
	f := fixture.New(t, spanningFix)
	err := writeFixes(t.Context(), writerFunc(func([]byte) (int, error) {
		wantOnDisk(t, f, spanningFixed)
		return 0, syscall.EPIPE
	}), rewritesOf(t, f))
	if err == nil {
		t.Error("no error")
	}
}

func TestFixWritesTheSameFile(t *testing.T) {
	f := fixture.New(t, "-- a/main.tf --\n"+oldOutput+"-- b/empty.tf --\n")
	if err := os.Link(f.Join("a/main.tf"), f.Join("b/main.tf")); err != nil {
		t.Skip(err)
	}
	if err := os.Chmod(f.Join("a"), 0o555); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.Chmod(f.Join("a"), 0o755) })
	if out, _ := runFix(t, f); out != "a/main.tf: 1 fixed\n1 fixed, in 1 file\n" {
		t.Errorf("got %q", out)
	}
	wantOnDisk(t, f, map[string]string{"a/main.tf": newOutput, "b/main.tf": newOutput})
}

func TestFixHeedsLinksFromOutsideItsPaths(t *testing.T) {
	// The counts are equal only in a. In b, element wraps round.
	const shared = "resource \"terraform_data\" \"d\" {\n  count = 2\n  input = element(random_pet.x.*.id, count.index)\n}\n"
	for _, link := range []func(target, name string) error{os.Link, os.Symlink} {
		f := fixture.New(t, "-- .git/HEAD --\n-- a/shared.tf --\n"+shared+
			"-- a/x.tf --\nresource \"random_pet\" \"x\" { count = 2 }\n-- b/x.tf --\nresource \"random_pet\" \"x\" { count = 1 }\n")
		if err := link(f.Join("a/shared.tf"), f.Join("b/shared.tf")); err != nil {
			t.Skip(err)
		}
		if _, errs := runFix(t, f, "a"); errs != "a/shared.tf: skipped, because modules share it through a link, and need different fixes\n" {
			t.Errorf("got %q", errs)
		}
		wantOnDisk(t, f, f.Files)

		f.Write(t, "b/x.tf", f.Files["a/x.tf"])
		if out, _ := runFix(t, f, "a"); out != "a/shared.tf: 1 fixed\n1 fixed, in 1 file\n" {
			t.Errorf("with equal counts, got %q", out)
		}
	}
}
