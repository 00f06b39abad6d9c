package analysis

import (
	"cmp"
	"path/filepath"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/addrs"
	"hcl-ls/analysis/config"
	"hcl-ls/analysis/resource"
	"hcl-ls/analysis/schema"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/validate"
	"hcl-ls/analysis/value"
)

// This file leads from a change in the plan back to the edit that makes it. Each step follows a reference whose value is
// not what it was in the base, until the text itself differs. The last step is at that text.

// trail is a chain on its way to an edit.
type trail struct {
	steps []Step
	// changed is the value that the chain is about, or cty.NilVal.
	changed cty.Value
	// clues tell which of several edited lines is meant.
	clues []string
}

// site is some text that a chain passes through, in one module instance.
type site struct {
	in     *Instance
	n      *config.Node
	ranges []hcl.Range
	// keys are what was read of its value, and instance is the key of n's instance.
	keys     []string
	instance addrs.Key
	// old is the same text in the base. It is empty if the base has none.
	old []syntax.Span
}

// ChainToEdit leads from an instance of the resource n, which exists and changes, to the edit. From a state, it leads to where the value is written.
func (in *Instance) ChainToEdit(n *config.Node, o *resource.Object) []Step {
	t := &trail{}
	t.followObject(in, n, o)
	return written(t.steps)
}

// ChainToKeys is like ChainToEdit, for a resource or a call that gains or loses the instance with a key.
func (in *Instance) ChainToKeys(n *config.Node, key addrs.Key) []Step {
	t := &trail{clues: cluesTo(key)}
	t.followKeys(in, n)
	return written(t.steps)
}

// add appends a step. It returns false if the chain has been there, or is too long to go on.
func (t *trail) add(step Step) bool {
	isNew := len(t.steps) < maxSteps && !slices.ContainsFunc(t.steps, func(other Step) bool { return other.At.Same(step.At) && other.Subject == step.Subject })
	if isNew {
		t.steps = append(t.steps, step)
	}
	return isNew
}

// earlier returns the declaration that the base has for one of this instance, or nil.
func (in *Instance) earlier(n *config.Node) *config.Node {
	if before := in.Counterpart(); before != nil {
		return before.Module.Lookup(n.Address)
	}
	return nil
}

func (t *trail) followKeys(in *Instance, n *config.Node) {
	decider := func(n *config.Node) hclsyntax.Expression {
		if n == nil {
			return nil
		}
		return cmp.Or(n.Count, n.ForEach, n.Enabled)
	}
	step := Step{At: n.Span(n.Block.DefRange()), Node: n, Subject: n.Address, Note: "whose instances are decided here"}
	if decider(n) == nil {
		t.add(step)
		return
	}
	old := in.earlier(n)
	t.enter(step, expressionSite(in, n, decider(n), old, decider(old), nil))
}

// followObject goes on from an instance that changes.
func (t *trail) followObject(in *Instance, n *config.Node, o *resource.Object) {
	d, differs := o.Gravest()
	if o.Triggered != 0 && (o.Triggered == value.Unknown || !differs) {
		t.followTrigger(in, n)
		return
	}
	if !differs {
		return
	}
	t.changed = d.After
	t.clues = append(cluesTo(o.Address.Key, d.Before, d.After), d.Names[len(d.Names)-1])
	if d.InProvider {
		t.followProvider(in, n)
		return
	}
	t.followMember(in, n, o, d.Names[0])
}

// followMember goes into the argument, or the blocks, of a resource that have a name.
func (t *trail) followMember(in *Instance, n *config.Node, o *resource.Object, name string) {
	s := site{in: in, n: n, ranges: rangesOf(n, name), instance: o.Address.Key}
	if before := in.Deployed(); before != nil && o.Before != nil {
		old := before.DeclarationAt(o.From)
		for _, r := range rangesOf(old, name) {
			s.old = append(s.old, old.Span(r))
		}
	}
	step := Step{At: n.Span(n.Block.DefRange()), Node: n, Subject: n.Address + "." + name, Note: "which is no longer set"}
	if len(s.ranges) == 0 {
		t.add(step)
		return
	}
	step.Note = ""
	t.enter(step, s)
}

// rangesOf returns those of the argument, or of the blocks, with a name. n may be nil.
func rangesOf(n *config.Node, name string) []hcl.Range {
	if n == nil {
		return nil
	}
	var ranges []hcl.Range
	if x := syntax.Argument(n.Block.Body, name); x != nil {
		ranges = append(ranges, x.Range())
	}
	for _, block := range n.Block.Body.Blocks {
		if config.BlockType(block) == name {
			ranges = append(ranges, block.Range())
		}
	}
	return ranges
}

func (t *trail) followProvider(in *Instance, n *config.Node) {
	if owner, block := in.providerBlock(n.ProviderName); block != nil {
		t.enter(Step{Node: block, Subject: block.Title()}, blockSite(owner, block))
	}
}

func (t *trail) followTrigger(in *Instance, n *config.Node) {
	triggers, _ := validate.Triggers(n)
	for _, trigger := range triggers {
		set := in.Resource(trigger.Target)
		for i := 0; set != nil && i < len(set.Objects); i++ {
			if fires(trigger, set.Objects[i]) != value.Whole {
				t.followChanged(in, trigger.Target, set.Objects[i])
				return
			}
		}
	}
}

// followChanged adds a step for an instance that is new or changes, and goes on from there.
func (t *trail) followChanged(in *Instance, n *config.Node, o *resource.Object) {
	address := in.Address.Child(n.Address, o.Address.Key)
	step := Step{At: n.Span(n.Block.DefRange()), Node: n, Subject: address.String(), Target: address}
	switch {
	case o.IsReplaced():
		step.Note = "which is replaced"
	case o.Action == resource.Import:
		step.Note = "which is imported"
	case o.Action == resource.Change:
		step.Note = "which may be replaced"
	case !o.Exists():
		step.Note = "which is new"
	case o.Differs:
		step.Note = "which is updated"
	default:
		step.Note = "which may be updated"
	}
	if d, differs := o.Gravest(); differs && o.Triggered != value.Unknown {
		step.Note += " because of"
		step.Object = d.Path
	}
	if !t.add(step) {
		return
	}
	if o.Exists() {
		t.followObject(in, n, o)
	} else if in.earlier(n) != nil && n.Repeated() {
		t.changed = cty.NilVal
		t.clues = cluesTo(o.Address.Key)
		t.followKeys(in, n)
	}
}

// expressionSite returns the site of the part of x that keys select. The base has oldX in its place, in the declaration old. Both may be nil.
func expressionSite(in *Instance, n *config.Node, x hclsyntax.Expression, old *config.Node, oldX hclsyntax.Expression, keys []string) site {
	for len(keys) > 0 && itemOf(x, keys[0]) != nil && (oldX == nil || itemOf(oldX, keys[0]) != nil) {
		x = itemOf(x, keys[0])
		if oldX != nil {
			oldX = itemOf(oldX, keys[0])
		}
		keys = keys[1:]
	}
	s := site{in: in, n: n, ranges: []hcl.Range{x.Range()}, keys: keys}
	if oldX != nil {
		s.old = []syntax.Span{old.Span(oldX.Range())}
	}
	return s
}

// valueSite is [expressionSite] for the value of a local, an argument or an output, or the default of a variable.
func valueSite(in *Instance, n *config.Node, keys []string) site {
	if old := in.earlier(n); old != nil {
		return expressionSite(in, n, n.Expr, old, old.Expr, keys)
	}
	return expressionSite(in, n, n.Expr, nil, nil, keys)
}

func blockSite(in *Instance, n *config.Node) site {
	s := site{in: in, n: n, ranges: []hcl.Range{n.Range}}
	if old := in.earlier(n); old != nil {
		s.old = []syntax.Span{old.Span(old.Range)}
	}
	return s
}

// enter adds a step at a site, and goes on unless the edit is there.
func (t *trail) enter(step Step, s site) {
	spans := make([]syntax.Span, len(s.ranges))
	for i, r := range s.ranges {
		spans[i] = s.n.Span(r)
	}
	step.At = spans[0]
	if s.in.tree.start != fromApplied {
		t.add(step)
		t.leadToWriting(s)
		return
	}
	edited, isEdited := editIn(spans, s.old, t.clues)
	if isEdited {
		step.At = edited
	}
	if t.add(step) && !isEdited {
		t.followReferences(s)
	}
}

// leadToWriting ends a chain in a plan from a state, which has no text to compare with.
func (t *trail) leadToWriting(s site) {
	if t.changed != cty.NilVal && !value.MayOf(t.changed).Has(value.Whole) {
		t.steps = append(t.steps, s.in.Chain(s.n, s.ranges[0], t.changed)...)
	} else {
		t.steps = s.in.writtenChain(t.steps, s.n, s.ranges[0], s.keys)
	}
}

// followReferences goes on from a site whose text is as it was.
func (t *trail) followReferences(s site) {
	var changed []config.Ref
	usesEach := false
	for _, ref := range s.n.Refs {
		if ref.Role != config.ForValue || !slices.ContainsFunc(s.ranges, ref.Expr.SrcRange.Overlaps) {
			continue
		}
		usesEach = usesEach || ref.Target == "each.value" || ref.Target == "each"
		if ref.Use >= 0 && s.n.TargetOf(ref) != nil && s.in.givesOtherwise(s.n, ref) {
			changed = append(changed, ref)
		}
	}
	// Of several, the one that the changed value has its unknown from is the cause.
	origin, hasOrigin := t.origin()
	best := slices.IndexFunc(changed, func(ref config.Ref) bool { return hasOrigin && value.ComesFrom(s.in.readBy(s.n, ref), origin) })
	files := s.in.result(s.n).Reads.Among(s.in.editedDocuments())
	switch {
	case len(changed) > 0:
		t.followReference(s, changed[max(best, 0)])
	case len(files) > 0:
		t.endInFile(s, files[0])
	case usesEach:
		repeated := cmp.Or(s.n.Parent, s.n)
		t.followKeys(s.in, repeated)
	}
}

// origin returns where the changed value has its hole from, if it has one that the base lacks.
func (t *trail) origin() (value.Origin, bool) {
	if t.changed == cty.NilVal {
		return value.Origin{}, false
	}
	origins := value.Scan(t.changed).Origins
	if origin, ok := origins.Find(value.Unknown); ok {
		return origin, true
	}
	return origins.Find(value.Any)
}

// readBy returns what a reference of n reads, as far as it spells out the way. n may be a declaration of another revision.
// It returns cty.NilVal if this instance lacks the target.
func (in *Instance) readBy(n *config.Node, ref config.Ref) cty.Value {
	target := in.Module.Lookup(ref.Target)
	if target == nil {
		return cty.NilVal
	}
	v := in.valueOf(target, n.Uses[ref.Use].Narrowed(target.Decl))
	for _, step := range ref.Expr.Traversal[min(ref.Steps, len(ref.Expr.Traversal)):] {
		part, diags := step.TraversalStep(value.Bare(v))
		if diags.HasErrors() || !v.IsKnown() {
			break
		}
		v = part
	}
	return v
}

// givesOtherwise reports whether a reference of n reads something else than it would in the base.
func (in *Instance) givesOtherwise(n *config.Node, ref config.Ref) bool {
	before := in.Counterpart()
	if before == nil {
		return true
	}
	target := n.TargetOf(ref)
	use := n.Uses[ref.Use]
	if old := before.Module.Lookup(ref.Target); old != nil && before.hashOf(old, use.Narrowed(old.Decl)) == in.hashOf(target, use.Narrowed(target.Decl)) {
		return false
	}
	old := before.readBy(n, ref)
	return old == cty.NilVal || value.TermOf(old) != value.TermOf(in.readBy(n, ref))
}

func (t *trail) followReference(s site, ref config.Ref) {
	in := s.in
	target := s.n.TargetOf(ref)
	keys := keysIn(ref.Expr.Traversal[min(ref.Steps, len(ref.Expr.Traversal)):])
	if ref.Expr.SrcRange == s.ranges[0] {
		keys = append(keys, s.keys...)
	}
	attr := s.n.Uses[ref.Use].Narrowed(target.Decl).Attr
	switch target.Kind {
	case config.Local:
		t.enter(Step{Node: target, Subject: target.Address}, valueSite(in, target, keys))
	case config.Variable:
		t.followVariable(in, target, keys)
	case config.Call:
		t.followCall(in, target, attr)
	case config.Resource:
		t.followResource(in, target, attr, s.instance)
	}
}

func (t *trail) followVariable(in *Instance, n *config.Node, keys []string) {
	if argument := in.argumentFor(n); argument != nil {
		t.enter(in.passedBy(n, argument), valueSite(in.Parent, argument, keys))
		return
	}
	before := in.Counterpart()
	old := in.earlier(n)
	var oldAt syntax.Span
	if old != nil {
		oldAt, _ = before.Supplier(old)
	}
	step := Step{Node: n, Subject: n.Address, Note: "which is set here"}
	at, isSupplied := in.Supplier(n)
	switch {
	case isSupplied:
		edited, isEdited := editIn([]syntax.Span{at}, []syntax.Span{oldAt}, t.clues)
		step.At = at
		if isEdited {
			step.At = edited
		}
		if t.add(step) && !isEdited && in.Root.Unit != nil {
			t.endInUnit(in, n)
		}
	case oldAt.File != nil:
		gone, _ := in.PlaceOfGone(oldAt)
		step.At = cmp.Or(gone, n.Span(n.NameRange))
		step.Note = "which is no longer set"
		t.add(step)
	case n.Expr != nil:
		step.Note = "which has this default"
		t.enter(step, blockSite(in, n))
	}
}

// endInUnit ends a chain in the first edited file that a unit reads.
func (t *trail) endInUnit(in *Instance, n *config.Node) {
	if files := in.Root.Unit.Reads.Among(in.editedDocuments()); len(files) > 0 {
		t.endInFile(site{in: in, n: n}, files[0])
	}
}

func (t *trail) endInFile(s site, path string) {
	file := s.in.session.snapshot.File(path)
	if file == nil {
		return
	}
	var old []syntax.Span
	if before := s.in.Deployed().session.snapshot.File(path); before != nil {
		old = append(old, before.Span(0, len(before.Text)))
	}
	if at, isEdited := editIn([]syntax.Span{file.Span(0, len(file.Text))}, old, t.clues); isEdited {
		t.add(Step{At: at, Node: s.n, Subject: filepath.Base(path), Note: "which is read"})
	}
}

func (t *trail) followCall(in *Instance, call *config.Node, name string) {
	if gap := in.Gap(call); gap != 0 {
		t.enter(Step{Node: call, Subject: call.Address, Note: "which " + gap.Clause()}, blockSite(in, call))
		return
	}
	for _, child := range in.Children(call) {
		before := child.Counterpart()
		for _, output := range child.Module.All(config.Output) {
			if name != "" && name != output.Name || output.Expr == nil || before == nil {
				continue
			}
			if old := before.Module.Output(output.Name); old == nil || value.TermOf(before.Value(old)) != value.TermOf(child.Value(output)) {
				t.enter(Step{Node: output, Subject: call.Address + "." + output.Name, Note: "an output"}, valueSite(child, output, nil))
				return
			}
		}
	}
	t.followKeys(in, call)
}

// followResource goes on at a resource whose attribute attr, or all of which, has changed. near is the key of the instance that reads it.
func (t *trail) followResource(in *Instance, n *config.Node, attr string, near addrs.Key) {
	set := in.Resource(n)
	if set == nil {
		return
	}
	if n.Mode != schema.Managed {
		t.followRead(in, n)
		return
	}
	if origin, ok := t.origin(); ok && origin.Address == n.Address {
		near = origin.Key
	}
	isChanged := func(o *resource.Object) bool {
		return o != nil && o.Action != resource.Keep && (attr == "" || o.Changes(attr) != value.Whole)
	}
	o := set.Object(near)
	if !isChanged(o) {
		i := slices.IndexFunc(set.Objects, isChanged)
		if i < 0 {
			t.followKeys(in, n)
			return
		}
		o = set.Objects[i]
	}
	if slices.ContainsFunc(o.Differences, func(d resource.Difference) bool { return d.Names[0] == attr && !d.InProvider }) {
		t.followMember(in, n, o, attr)
		return
	}
	t.followChanged(in, n, o)
}

// followRead goes on at a data source that gives something else than it did.
func (t *trail) followRead(in *Instance, n *config.Node) {
	step := Step{At: n.Span(n.Block.DefRange()), Node: n, Subject: n.Address}
	d := in.deferral(n)
	if d.pending == nil {
		t.enter(step, blockSite(in, n))
		return
	}
	step.Note = "which is not read until apply, as it waits for"
	if d.may != value.Unknown {
		step.Note = "which may not be read until apply, as it waits for"
	}
	step.Object = d.pending.Address
	step.DependsOn = true
	step.At = d.holder.Span(d.at)
	if !t.add(step) || d.address == nil {
		return
	}
	owner := in.tree.top.At(d.address[:len(d.address)-1])
	objects := owner.Resource(d.pending).Objects
	if i := slices.IndexFunc(objects, func(o *resource.Object) bool { return o.Action != resource.Keep }); i >= 0 {
		t.followChanged(owner, d.pending, objects[i])
	} else {
		t.followKeys(owner, d.pending)
	}
}
