package server

import (
	"context"
	"encoding/json"
	"fmt"
	"sync"
	"time"

	"go.lsp.dev/protocol"

	"hcl-ls/diagnostics"
)

// progressEvery is how long a check runs before it is shown, and between updates.
const progressEvery = 500 * time.Millisecond

// showProgress returns a context in which a long check of v is shown, if the client can. Call done when the check has ended.
func (s *server) showProgress(ctx context.Context, v *view) (_ context.Context, done func()) {
	if !v.client.showsProgress {
		return ctx, func() {}
	}
	bar := &progressBar{server: s, token: protocol.String(fmt.Sprint("check-", v.sequence)), updated: time.Now()}
	update := func(finished, total int) { bar.update(ctx, finished, total) }
	return diagnostics.WithProgress(ctx, update), bar.end
}

// progressBar is the progress of one check or fetch. The client hears of a check only once it has run for [progressEvery].
type progressBar struct {
	server *server
	token  protocol.String

	mu      sync.Mutex
	updated time.Time
	begun   bool
}

// update shows that finished of total root modules have been checked.
func (b *progressBar) update(ctx context.Context, finished, total int) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if time.Since(b.updated) < progressEvery || finished == total {
		return
	}
	b.updated = time.Now()
	b.show(ctx, "Evaluating", fmt.Sprintf("%d of %d root modules", finished, total), 100*finished/total)
}

// show begins the bar with a title, or updates it. Calls must not overlap.
func (b *progressBar) show(ctx context.Context, title, message string, percentage int) {
	value := map[string]any{"kind": "report", "message": message, "percentage": percentage}
	if !b.begun {
		params := &protocol.WorkDoneProgressCreateParams{Token: b.token}
		if _, err := b.server.conn.Call(ctx, protocol.MethodWindowWorkDoneProgressCreate, params, nil); err != nil {
			return
		}
		b.begun = true
		value["kind"] = "begin"
		value["title"] = title
	}
	b.send(value)
}

func (b *progressBar) end() {
	if b.begun {
		b.send(map[string]any{"kind": "end"})
	}
}

func (b *progressBar) send(value map[string]any) {
	encoded, _ := json.Marshal(value)
	b.server.notify(protocol.MethodProgress, &protocol.ProgressParams{Token: b.token, Value: encoded})
}
