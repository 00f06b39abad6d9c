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

// showProgress keeps one line up to date while a long check runs, if out is a terminal.
func showProgress(ctx context.Context, out io.Writer) (_ context.Context, done func()) {
	file, ok := out.(*os.File)
	if !ok {
		return ctx, func() {}
	}
	if info, err := file.Stat(); err != nil || info.Mode()&os.ModeCharDevice == 0 {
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
