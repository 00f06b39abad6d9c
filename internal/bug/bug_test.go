package bug

import (
	"errors"
	"os"
	"os/exec"
	"strings"
	"testing"
)

func TestGuardCountsAndGoesOn(t *testing.T) {
	before := Count()
	err := Guard("drilling", func() error { panic(Drill{}) })
	if !errors.Is(err, ErrInternal) || Count() != before+1 {
		t.Errorf("got %v after %d reports", err, Count()-before)
	}
}

func TestFaultFailsAnyTest(t *testing.T) {
	if os.Getenv("BUG_TEST_CHILD") != "" {
		_ = Guard("ignoring the error", func() error { panic("real") })
		return
	}
	child := exec.Command(os.Args[0], "-test.run=^TestFaultFailsAnyTest$")
	child.Env = append(os.Environ(), "BUG_TEST_CHILD=1")
	out, err := child.CombinedOutput()
	if err == nil || !strings.Contains(string(out), "while ignoring the error") {
		t.Errorf("the test ended with %v:\n%s", err, out)
	}
}
