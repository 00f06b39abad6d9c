package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"sync"
	"time"

	"hcl-ls/diagnostics"
)

// progressDelay keeps a quick check silent, and a long one from flickering.
const progressDelay = 500 * time.Millisecond

func isTerminal(out io.Writer) bool {
	file, ok := out.(*os.File)
	if !ok {
		return false
	}
	info, err := file.Stat()
	return err == nil && info.Mode()&os.ModeCharDevice != 0
}

// showProgress keeps one line up to date while a long check runs, if out is a terminal.
func showProgress(ctx context.Context, out io.Writer) (_ context.Context, done func()) {
	if !isTerminal(out) {
		return ctx, func() {}
	}
	var mu sync.Mutex
	last := time.Now()
	width := 0
	ctx = diagnostics.WithProgress(ctx, func(finished, total int) {
		mu.Lock()
		defer mu.Unlock()
		if time.Since(last) > progressDelay {
			last = time.Now()
			width, _ = fmt.Fprintf(out, "\rChecked %d of %d root modules", finished, total)
		}
	})
	return ctx, func() {
		if width > 0 {
			fmt.Fprintf(out, "\r%*s\r", width, "")
		}
	}
}
