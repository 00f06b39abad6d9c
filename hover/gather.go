package hover

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis"
	"hcl-ls/analysis/digest"
	"hcl-ls/analysis/problem"
	"hcl-ls/analysis/secret"
	"hcl-ls/analysis/value"
)

// A hover evaluates this many instances of a module, and shows this many different results.
const (
	maxInstances = 16
	maxResults   = 6
)

// maxSilent is the number of instances with no answer that are passed over, where a question asks for that.
const maxSilent = 256

// question is what a hover asks of each instance of a module.
type question struct {
	// dir is that of the module.
	dir string
	// secrecy hides the values, because of where they go or what they are called.
	secrecy secret.Level
	// answer calls found with each value that an instance gives. A block with count or
	// for_each gives several, and block then names the one: aws_subnet.private[0].
	answer func(in *analysis.Instance, found func(block string, v cty.Value))
	// explain says why a result is as it is, in the first instance that gave it.
	explain func(in *analysis.Instance, result *Result)
	// skipsSilent says that an instance which gives no answer, as under count = 0, does not count towards maxInstances.
	skipsSilent bool
	// fault, if set, returns the first error in what an instance is asked about. That is zero if there is none.
	fault func(in *analysis.Instance) problem.Problem
}

// gather puts a question to the instances of its module, and adds their answers to the card.
func (r *request) gather(q question) {
	if r.err != nil {
		return
	}
	asked := 0
	silent := 0
	visit := r.snapshot.Visit
	if r.onlyShown {
		visit = r.snapshot.VisitShown
	}
	r.err = visit(r.ctx, q.dir, func(in *analysis.Instance) bool {
		if asked == maxInstances {
			r.card.Unseen = true
			return false
		}
		if r.forPreview && r.card.hasSeveralHolders() && slices.ContainsFunc(r.card.Results, (*Result).isDocument) {
			return false
		}
		ask := r.ask
		if r.forPreview {
			ask = r.askForPreview
		}
		isSilent := ask(q, in) == 0
		if isSilent && (q.skipsSilent || r.forPreview) && silent < maxSilent {
			silent++
		} else {
			asked++
		}
		return true
	})
}

// askForPreview adds the answers of one instance, each with its fault, and returns their number.
func (r *request) askForPreview(q question, in *analysis.Instance) (answers int) {
	before := len(r.card.Results)
	q.answer(in, func(block string, v cty.Value) {
		r.card.add(answerOf(r.holder(in, block), v), q.secrecy)
		answers++
	})
	for _, result := range r.card.Results[before:] {
		if !result.Value.IsWhollyKnown() && q.fault != nil {
			result.fault = q.fault(in)
		}
	}
	return answers
}

// ask adds the answers of one instance, and returns their number.
// Explaining costs more than evaluating, so it is done only for new results that are shown.
func (r *request) ask(q question, in *analysis.Instance) int {
	before := len(r.card.Results)
	var answers []answer
	var values []cty.Value
	q.answer(in, func(block string, v cty.Value) {
		answers = append(answers, answerOf(r.holder(in, block), v))
		if v != cty.NilVal {
			values = append(values, v)
		}
	})
	var known *analysis.Footing
	footing := func() *analysis.Footing {
		if known == nil {
			known = new(in.FootingOf(cty.TupleVal(values), q.answers))
		}
		return known
	}
	for i, a := range answers {
		// A resource may be deployed in staging and new in prod.
		a.isNew = a.isLate && in.Environment.Assumes.EmptyState && footing().New
		results := len(r.card.Results)
		r.card.add(a, q.secrecy)
		if results < min(len(r.card.Results), maxResults) {
			r.card.Results[results].expect(in.ExpectedOf(a.value, q.answerAt(i)), q.secrecy)
		}
	}
	for i := before; i < min(len(r.card.Results), maxResults); i++ {
		result := r.card.Results[i]
		if q.needsState(in, result.Value) {
			result.Notes = append(result.Notes, "from state")
		}
		result.Assumes = footing().Assumes
		q.explain(in, result)
	}
	return len(answers)
}

// answer is a value that one instance gives.
type answer struct {
	holder Holder
	value  cty.Value
	hash   digest.Hash
	// isLate says that some of the value is known only after apply, and isNew that it needs a resource that the base lacks.
	isLate, isNew bool
}

// answerOf returns the answer of a holder that gives v, which may be cty.NilVal.
func answerOf(holder Holder, v cty.Value) answer {
	if v == cty.NilVal {
		return answer{}
	}
	hash, summary := value.Hash(v)
	return answer{holder: holder, value: v, hash: hash, isLate: isLate(summary)}
}

// isLate reports whether some of a value is known only after apply.
func isLate(summary value.Summary) bool {
	_, found := summary.Origins.Find(value.Unknown)
	return found
}

// answers returns all of an instance's answers as one value.
func (q question) answers(in *analysis.Instance) cty.Value {
	var all []cty.Value
	q.answer(in, func(_ string, v cty.Value) {
		if v != cty.NilVal {
			all = append(all, v)
		}
	})
	return cty.TupleVal(all)
}

// answerAt returns what gives an instance's answer at an index, or cty.NilVal.
func (q question) answerAt(index int) func(*analysis.Instance) cty.Value {
	return func(in *analysis.Instance) cty.Value {
		if all := q.answers(in).AsValueSlice(); index < len(all) {
			return all[index]
		}
		return cty.NilVal
	}
}

// expect gives a result its expected value, which may be cty.NilVal, unless that tells no more.
func (r *Result) expect(v cty.Value, secrecy secret.Level) {
	if v == cty.NilVal || value.IsSecret(r.Value) {
		return
	}
	v, _ = displayed(secrecy.Hide(v))
	shown := func(v cty.Value) string { return value.TypeOf(v) + value.Spelling(v) }
	if value.StateOf(v) != value.Depends && (v.IsKnown() || shown(v) != shown(r.Value)) {
		r.Expected = v
	}
}

// needsState reports whether v, an instance's answer, is known at plan only because of the state.
func (q question) needsState(in *analysis.Instance, v cty.Value) bool {
	empty := in.WithoutState()
	if empty == nil || value.MayOf(v) != value.Whole {
		return false
	}
	joined := cty.NilVal
	q.answer(empty, func(_ string, v cty.Value) { joined = value.Join(joined, v, nil) })
	return joined != cty.NilVal && value.MayOf(joined) != value.Whole
}

// holder names an instance of a module, or of a block in it. Where several environments plan the module, the environment comes first.
func (r *request) holder(in *analysis.Instance, block string) Holder {
	id := in.Environment.ID
	name := strings.Trim(in.Address.String()+"."+block, ".")
	all := r.snapshot.Environments(in.Module.Dir)
	if len(all) == 1 {
		return Holder{Environment: id, Name: name}
	}
	environment := cmp.Or(id.Name, "no flags")
	if all[0].Dir != all[len(all)-1].Dir {
		root := strings.TrimPrefix(filepath.ToSlash(strings.TrimPrefix(id.Dir, r.snapshot.Folder(id.Dir))), "/")
		environment = id.Spelt(root)
	}
	return Holder{Environment: id, Name: strings.Trim(environment+": "+name, ": ")}
}

func (c *Card) hasSeveralHolders() bool {
	return len(c.Results) > 1 || len(c.Results) == 1 && len(c.Results[0].Holders) > 1
}

// add puts an answer under the result that equals it, or makes a new one. It ignores the value cty.NilVal.
func (c *Card) add(a answer, secrecy secret.Level) {
	if a.value == cty.NilVal {
		return
	}
	result := c.resultFor(a, secrecy)
	if result == nil {
		c.Unseen = true
		return
	}
	// A loop gives one holder the same value many times.
	if len(result.Holders) == 0 || result.Holders[len(result.Holders)-1] != a.holder {
		result.Holders = append(result.Holders, a.holder)
	}
}

// resultFor returns the result that an answer belongs under, which may be a new one. It returns nil if there are too many.
func (c *Card) resultFor(a answer, secrecy secret.Level) *Result {
	// Most instances give the same value, whose secrets need to be looked for only once.
	given := a.hash.Int(int(secrecy)).Bool(a.isNew)
	if i := slices.IndexFunc(c.Results, func(result *Result) bool { return result.given == given }); i >= 0 {
		return c.Results[i]
	}
	v, hash := displayed(secrecy.Hide(a.value))
	hash = hash.Bool(a.isNew)
	if i := slices.IndexFunc(c.Results, func(result *Result) bool { return result.hash == hash }); i >= 0 {
		return c.Results[i]
	}
	if len(c.Results) > maxInstances {
		return nil
	}
	result := &Result{Value: v, IsNew: a.isNew, given: given, hash: hash}
	c.Results = append(c.Results, result)
	return result
}

// displayed returns what is shown for a value, and a hash that is equal for values that make one result.
func displayed(v cty.Value) (cty.Value, digest.Hash) {
	hash, summary := value.Hash(v)
	if summary.Huge() {
		v = value.Gap(value.Limit, "the value")
		hash, summary = value.Hash(v)
	}
	if summary.Secret() {
		// Telling secrets apart would show which are equal.
		hash = digest.Of(value.Format(v, value.Full)).Text(string(summary.State()))
	}
	return v, hash
}
