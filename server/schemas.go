package server

import (
	"context"

	"hcl-ls/analysis/fetch"
)

func (c *call) loadRootSchemas(argument *commandArgument) (any, error) {
	loaded, err := c.server.loadSchemas(c.ctx, c.view, c.shownFor(argument.at.File).Dir)
	if err != nil && c.ctx.Err() == nil {
		return nil, refusal(plainText(err.Error()))
	}
	return loaded, err
}

// loadSchemas runs the providers of the root module in root, and returns the source and version of each.
func (s *server) loadSchemas(ctx context.Context, v *view, root string) ([]string, error) {
	loaded, err := fetch.LoadSchemas(ctx, v.snapshot.Workspace, root, v.settings.Program)
	if err != nil {
		return nil, err
	}
	// Setting the same options again drops the schemas that the snapshot has.
	s.update(func(v *view) { v.snapshot = v.snapshot.WithOptions(v.snapshot.Options()) })
	return loaded, nil
}

// loadMissingSchemas runs, once, the providers of each root that is shown for an open file and lacks their schemas.
func (p *publisher) loadMissingSchemas(v *view) {
	for _, file := range v.snapshot.Buffers() {
		root := v.shownFor(file).Dir
		if p.schemasTried[root] || !v.snapshot.Root(root).LacksSchemas() {
			continue
		}
		p.schemasTried[root] = true
		go func() {
			_, err := p.server.loadSchemas(p.server.ctx, v, root)
			p.server.warn(err)
		}()
	}
}
