//go:build unix

package main

import (
	"syscall"
	"testing"
)

func TestPipeNamedLikeSourceHidesNothing(t *testing.T) {
	enter(t, "-- main.tf --\noutput \"a\" { value = var.nope }\n")
	if err := syscall.Mkfifo("pipe.tf", 0o600); err != nil {
		t.Fatal(err)
	}
	wantFindings(t, "", "main.tf:1 error undefined-reference in .")
}
