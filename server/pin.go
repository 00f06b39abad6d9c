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
	owner := c.ownerOfFiles(argument)
	// The change is made to the latest pins, and not to those that the request saw: another may have come between.
	c.server.update(func(v *view) {
		v.narrow(argument)
		options := v.snapshot.Options()
		pins := &options.Pins
		pins.VarFiles = argument.VarFiles.applyTo(pins.VarFiles, owner)
		pins.StateFile = argument.StateFile.applyTo(pins.StateFile, owner)
		// A found environment would otherwise fall back on the state that is pinned for its whole root.
		if argument.StateFile.given && argument.StateFile.to == nil {
			delete(pins.StateFile, workspace.EnvironmentID{Dir: owner.Dir})
		}
		v.snapshot = v.snapshot.WithOptions(options)
		c.view = v
	})
	return c.listContext(argument)
}

// narrow applies the pins of the root, the environment and the instance.
func (v *view) narrow(argument *commandArgument) {
	if !argument.Root.given && !argument.Environment.given && !argument.Instance.given {
		return
	}
	options := v.snapshot.Options()
	if argument.Root.given {
		options.Pins.Root = *orZero(argument.Root.to)
	}
	if argument.Instance.given {
		options.Pins.Instance = *orZero(argument.Instance.to)
	}
	if argument.Environment.given {
		v.pinnedEnvironment = argument.Environment.to
	}
	v.applySettings(options)
}

// ownerOfFiles returns the environment that a pin's variable files and state are for. One that was only found,
// and that the user has not selected, gives way to its root: the files then replace what was guessed.
func (v *view) ownerOfFiles(argument *commandArgument) workspace.EnvironmentID {
	if !argument.VarFiles.given && !argument.StateFile.given {
		return workspace.EnvironmentID{}
	}
	narrowed := *v
	narrowed.narrow(argument)
	if name := argument.ForEnvironment; name != "" {
		narrowed.pinnedEnvironment = &name
		narrowed.applySettings(narrowed.snapshot.Options())
	}
	s := narrowed.snapshot
	shown := narrowed.shownFor(argument.at.File)
	switch {
	case argument.ForEnvironment != "":
		// If that environment is gone, its files must not pass to another.
		shown.Name = argument.ForEnvironment
	case s.Environment(shown).Origin != workspace.Declared && shown.Name != s.Options().Pins.Environment:
		shown.Name = ""
	}
	return shown
}
