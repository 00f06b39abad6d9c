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

// progress shows a long check, if the client can.
func (s *server) progress(ctx context.Context, v *view) (_ context.Context, done func()) {
	if !v.client.showsProgress {
		return ctx, func() {}
	}
	token := protocol.String(fmt.Sprint("check-", v.sequence))
	send := func(value map[string]any) {
		encoded, _ := json.Marshal(value)
		s.notify(protocol.MethodProgress, &protocol.ProgressParams{Token: token, Value: encoded})
	}
	var mu sync.Mutex
	last, begun := time.Now(), false
	report := func(finished, total int) {
		mu.Lock()
		defer mu.Unlock()
		if time.Since(last) < progressEvery || finished == total {
			return
		}
		last = time.Now()
		value := map[string]any{"kind": "report", "message": fmt.Sprintf("%d of %d root modules", finished, total), "percentage": 100 * finished / total}
		if !begun {
			if _, err := s.conn.Call(ctx, protocol.MethodWindowWorkDoneProgressCreate, &protocol.WorkDoneProgressCreateParams{Token: token}, nil); err != nil {
				return
			}
			begun, value["kind"], value["title"] = true, "begin", "Evaluating"
		}
		send(value)
	}
	return diagnostics.WithProgress(ctx, report), func() {
		if begun {
			send(map[string]any{"kind": "end"})
		}
	}
}
