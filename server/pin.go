package server

import (
	"encoding/json"
	"maps"

	"hcl-ls/analysis/workspace"
)

// pinChange is one field of a pin command. One that is absent stays, and one that is null is lifted.
type pinChange[T any] struct {
	given bool
	to    *T
}

func (p *pinChange[T]) UnmarshalJSON(data []byte) error {
	p.given = true
	return json.Unmarshal(data, &p.to)
}

// applyTo returns a copy of pins, with the change made to that of the environment id.
func (p pinChange[T]) applyTo(pins map[workspace.EnvironmentID]T, id workspace.EnvironmentID) map[workspace.EnvironmentID]T {
	next := map[workspace.EnvironmentID]T{}
	maps.Copy(next, pins)
	if p.to != nil {
		next[id] = *p.to
	} else if p.given {
		delete(next, id)
	}
	return next
}

func (c *call) pin(argument *commandArgument) (any, error) {
	dir := c.moduleOf(argument.at.File)
	environments := c.snapshot.AllEnvironments(dir)
	// The change is made to the latest pins, and not to those that the request saw: another may have come between.
	c.server.update(func(v *view) {
		options := v.snapshot.Options()
		pins := &options.Pins
		if argument.Root.given {
			pins.Root = *orZero(argument.Root.to)
		}
		if argument.Instance.given {
			pins.Instance = *orZero(argument.Instance.to)
		}
		shown := pins.Among(environments)[0]
		pins.VarFiles = argument.VarFiles.applyTo(pins.VarFiles, shown)
		pins.StateFile = argument.StateFile.applyTo(pins.StateFile, shown)
		v.snapshot = v.snapshot.WithOptions(options)
		c.view = v
	})
	return c.listContext(argument)
}
