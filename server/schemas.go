package server

import (
	"context"
)

func (c *call) loadRootSchemas(argument *commandArgument) (any, error) {
	loaded, err := c.server.loadSchemas(c.ctx, c.view, c.shownFor(argument.at.File).Dir)
	if err != nil && c.ctx.Err() == nil {
		return nil, refusal(plainText(err.Error()))
	}
	return loaded, err
}

// loadSchemas returns the source and version of each provider that it loaded.
func (s *server) loadSchemas(ctx context.Context, v *view, root string) ([]string, error) {
	providers, err := v.snapshot.LoadSchemas(ctx, root, v.settings.Program)
	if err != nil {
		return nil, err
	}
	s.update(func(v *view) { v.snapshot = v.snapshot.WithOptions(v.snapshot.Options()) })
	loaded := make([]string, len(providers))
	for i, provider := range providers {
		loaded[i] = provider.Source + " " + provider.Version
	}
	return loaded, nil
}

// loadSchemas runs the providers of each root once, if the user's own settings ask for that.
func (p *publisher) loadSchemas(v *view) {
	for _, file := range v.snapshot.Buffers() {
		if root := v.shownFor(file).Dir; !p.loaded[root] && v.snapshot.Root(root).LacksSchemas() {
			p.loaded[root] = true
			go func() {
				_, err := p.server.loadSchemas(p.server.ctx, v, root)
				p.server.warn(err)
			}()
		}
	}
}
