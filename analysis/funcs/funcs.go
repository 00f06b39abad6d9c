// Package funcs holds the built-in functions of Terraform and OpenTofu.
//
// A call gives what a plan gives: the same value, type, refinements and marks,
// or a failure where the plan fails. The one exception is a call that would
// take too much time or memory, which is refused with [ErrLimit]. Functions
// reach the outside world only through [Files].
//
// Each function is one row, a [Func], in table.go.
package funcs

import (
	"crypto"
	"errors"
	"slices"
	"strings"
	"sync"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"hcl-ls/analysis/dialect"
	"hcl-ls/analysis/value"
)

// Files is what the file functions may see. Paths are as written in the
// configuration: the implementation resolves them and applies its limits.
// Its errors come out of [Func.Call] wrapped, for errors.Is and errors.As.
type Files interface {
	Read(path string) ([]byte, error)
	// Digest hashes a file, which may be far too large to read.
	Digest(path string, algorithm crypto.Hash) ([]byte, error)
	Exists(path string) (bool, error)
	// Glob lists regular files, as slash paths relative to dir.
	Glob(dir, pattern string) ([]string, error)
}

type catalog struct {
	sorted []*Func
	byName map[string]*Func
}

var catalogs = [...]func() catalog{
	dialect.Terraform: sync.OnceValue(func() catalog { return newCatalog(dialect.Terraform) }),
	dialect.OpenTofu:  sync.OnceValue(func() catalog { return newCatalog(dialect.OpenTofu) }),
}

func newCatalog(d dialect.Dialect) catalog {
	c := catalog{byName: map[string]*Func{}}
	for _, f := range rows(d) {
		if f.Dialects.Has(d) {
			f.complete(d)
			c.sorted = append(c.sorted, f)
			c.byName[f.Name] = f
		}
	}
	slices.SortFunc(c.sorted, func(a, b *Func) int { return strings.Compare(a.Name, b.Name) })
	return c
}

// complete fills in what follows from a row in the dialect d.
func (f *Func) complete(d dialect.Dialect) {
	f.dialect = d
	if f.bind != nil {
		f.impl = f.bind(nil)
		f.Traits |= ReadsFiles
	}
	f.params = f.impl.Params()
	f.varParam = f.impl.VarParam()
	for i, name := range strings.Fields(f.names) {
		p := f.Param(i)
		p.Name = name
		p.Description = ""
	}
}

// Namespace may stand before the name of any built-in function.
const Namespace = "core::"

// Name returns the name that is written in a call, without its [Namespace].
func Name(written string) string { return strings.TrimPrefix(written, Namespace) }

// Lookup finds a function by its name, with or without "core::". It returns nil if there is none.
func Lookup(name string, d dialect.Dialect) *Func {
	return catalogs[d]().byName[Name(name)]
}

// Find is [Lookup] in whichever dialect has the function. It serves what holds for a text under any root.
func Find(name string) *Func {
	if f := Lookup(name, dialect.Terraform); f != nil {
		return f
	}
	return Lookup(name, dialect.OpenTofu)
}

// All lists the functions of a dialect by name. The caller must not change the list.
func All(d dialect.Dialect) []*Func { return catalogs[d]().sorted }

// Params returns the fixed parameters. The caller must not change them.
func (f *Func) Params() []function.Parameter { return f.params }

// VarParam returns the parameter that takes any further arguments, or nil.
func (f *Func) VarParam() *function.Parameter { return f.varParam }

// Param returns the parameter that takes the argument at index i, or nil.
func (f *Func) Param(i int) *function.Parameter {
	if i < len(f.params) {
		return &f.params[i]
	}
	return f.varParam
}

// Returns is the result type to display, or cty.DynamicPseudoType if it varies.
func (f *Func) Returns() cty.Type {
	if f.returns != cty.NilType {
		return f.returns
	}
	types := make([]cty.Type, len(f.params))
	for i, p := range f.params {
		types[i] = p.Type
	}
	if t, err := f.impl.ReturnType(types); err == nil {
		return t
	}
	return cty.DynamicPseudoType
}

// errUnusable stands for a panic in one of cty's own functions, as in log(-1, 2). Terraform runs the same ones, and fails the call.
var errUnusable = errors.New("the function cannot work with these arguments")

// Call runs the function. The arguments must be right in number and already
// converted to the types of the parameters. An error about one argument is a
// [function.ArgError]. No error's text shows a sensitive or ephemeral argument.
func (f *Func) Call(files Files, args []cty.Value) (cty.Value, error) {
	result, err := f.run(files, args)
	if err == nil {
		return result, nil
	}
	if errors.As(err, new(function.PanicError)) {
		err = errUnusable
	}
	return cty.DynamicVal, conceal(err, args)
}

func (f *Func) run(files Files, args []cty.Value) (cty.Value, error) {
	if err := f.admit(args); err != nil {
		return cty.NilVal, err
	}
	if v, ok := f.Shortcut(args); ok {
		return v, nil
	}
	impl := f.impl
	if f.bind != nil {
		impl = f.bind(files)
	}
	result, err := impl.Call(args)
	if err != nil {
		return cty.NilVal, err
	}
	unmarks := f.dialect == dialect.OpenTofu && f.Has(unmarksInOpenTofu)
	if unmarks && slices.ContainsFunc(args[:len(f.params)], isUnknown) {
		return without(result, value.Sensitive, value.Ephemeral), nil
	}
	return result, nil
}

// Shortcut gives the result of [Func.Call] if there is a quick way to it, and else returns false.
func (f *Func) Shortcut(args []cty.Value) (cty.Value, bool) {
	if f.shortcut == nil {
		return cty.NilVal, false
	}
	return f.shortcut(args)
}

// admit applies the limits that can be judged from the arguments.
func (f *Func) admit(args []cty.Value) error {
	for _, arg := range args {
		if err := checkNumber(arg); err != nil {
			return err
		}
	}
	if f.guard == nil {
		return nil
	}
	bare := make([]cty.Value, len(args))
	for i, arg := range args {
		bare[i], _ = arg.Unmark()
	}
	return f.guard(bare)
}

// concealed is an error whose own text might quote a secret.
type concealed struct{ cause error }

func (concealed) Error() string {
	return "the call fails, and the reason is hidden because an argument is sensitive or ephemeral"
}

func (c concealed) Unwrap() error { return c.cause }

func conceal(err error, args []cty.Value) error {
	secret := func(v cty.Value) bool { return v.HasMarkDeep(value.Sensitive) || v.HasMarkDeep(value.Ephemeral) }
	if errors.As(err, new(LimitError)) || !slices.ContainsFunc(args, secret) {
		return err
	}
	if arg, ok := errors.AsType[function.ArgError](err); ok {
		return function.NewArgError(arg.Index, concealed{err})
	}
	return concealed{err}
}
