package resource

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"slices"
	"strconv"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/config"
	"hcl-ls/analysis/eval"
	"hcl-ls/analysis/schema"
	"hcl-ls/analysis/value"
)

const (
	policyDocument = "aws_iam_policy_document"
	latestVersion  = "2012-10-17"
	// earlyVersion has no policy variables.
	earlyVersion = "2008-10-17"
)

// Refusal is why a provider refuses to read a data source.
type Refusal struct {
	// Member is the top-level argument or block type at fault.
	Member string
	// Sid is that of the statement at fault, if it has one and that is no secret.
	Sid     string
	Message string
}

// Refusal returns why the provider refuses a policy document whatever fills its holes, or nil.
func (o *Object) Refusal() *Refusal {
	if !o.isPolicyDocument() || o.Action == Validate {
		return nil
	}
	w := &policyWriter{}
	w.document(o.Config)
	return w.refusal
}

// WritesPolicy reports whether a block is one whose attribute json is the policy that it spells out.
func WritesPolicy(d *config.Decl) bool {
	return d.Kind == config.Resource && d.Mode == schema.Data && d.Type == policyDocument
}

// isPolicyDocument leaves out the versions that are too old to have minified_json. They write other text.
func (o *Object) isPolicyDocument() bool {
	if o.Type != policyDocument || o.Provider != aws || o.Schema == nil {
		return false
	}
	return o.Schema.Attribute("minified_json") != nil
}

// policyText returns the json, the minified_json or the id of a policy document.
// Where the text has holes, or is not read until apply, it is the preview of an unknown.
func (o *Object) policyText(attr *schema.Attribute) cty.Value {
	if !o.isPolicyDocument() {
		return cty.NilVal
	}
	w := &policyWriter{}
	document := w.document(o.Config)
	if w.refusal != nil || w.unforeseen {
		return cty.NilVal
	}
	text := document.text(attr.Name)
	switch isKnown := o.Action == Read && w.tokens.IsEmpty(); {
	case isKnown && w.secret:
		return cty.StringVal(text).Mark(value.Concealed)
	case isKnown:
		return cty.StringVal(text)
	}
	h := value.From(o.origin(reasons[o.Action], attr.Name))
	switch {
	case attr.Name == "id":
	case w.secret:
		h.Pieces = o.MaskedPolicy(attr.Name)
	default:
		h.Pieces = w.tokens.Cut(text)
	}
	if o.Action != Read {
		return h.New(cty.String)
	}
	// What the editor lacks is in the configuration.
	h.Origins = o.Config.Origins.With(h.Origins)
	return h.On(cty.UnknownVal(cty.String).RefineNotNull())
}

// MaskedPolicy returns the preview of the json or the minified_json of a policy document, with a hole in place of each secret. It may be nil.
// Policies often have one, such as the number of an account, and the rest is worth reading.
func (o *Object) MaskedPolicy(attribute string) []value.Piece {
	if !o.isPolicyDocument() {
		return nil
	}
	w := &policyWriter{masks: true}
	document := w.document(o.Config)
	if w.refusal != nil || w.unforeseen {
		return nil
	}
	return w.tokens.Cut(document.text(attribute))
}

// text returns one of the attributes json, minified_json and id.
func (p *policy) text(attribute string) string {
	// A policy holds only strings and what was decoded from JSON, so it can be encoded.
	if attribute == "minified_json" {
		minified, _ := json.Marshal(p)
		return string(minified)
	}
	indented, _ := json.MarshalIndent(p, "", "  ")
	if attribute == "id" {
		return checksum(string(indented))
	}
	return string(indented)
}

// A policyWriter makes a policy of the configuration of a policy document, with a token in each hole.
type policyWriter struct {
	tokens eval.Tokens
	// version is that of the configured statements.
	version string
	// secret says that it has met a secret. Terraform shows the text all the same, but we do not.
	secret bool
	// masks puts a token in place of each secret.
	masks bool
	// refusal is the first, and unforeseen says that we can't tell what the provider does.
	refusal    *Refusal
	unforeseen bool
}

// document returns the sources, then the statements over them, and then the overrides over those.
func (w *policyWriter) document(c *eval.Config) *policy {
	all := &policy{}
	for _, source := range w.documents(c, "source_policy_documents") {
		for i, s := range source.Statements {
			earlier := policy{Statements: source.Statements[:i]}
			if all.indexOf(s.Sid) >= 0 || earlier.indexOf(s.Sid) >= 0 {
				w.refuseSid("source_policy_documents", s.Sid, "Give each its own Sid, or move the one that should win to override_policy_documents.")
			}
		}
		all.overrideWith(source)
	}
	all.overrideWith(w.own(c))
	for _, override := range w.documents(c, "override_policy_documents") {
		all.overrideWith(override)
	}
	return all
}

// documents returns those in an argument. One with holes that can't be read stands as one unseen statement.
func (w *policyWriter) documents(c *eval.Config, argument string) []*policy {
	var all []*policy
	for i, element := range w.elements(c, argument) {
		text := w.text(element)
		parsed, err := parsePolicy(text)
		// The plan may take a branch that lacks some of the statements.
		hasBranches := slices.ContainsFunc(value.PiecesOf(element), func(p value.Piece) bool { return p.Kind == value.Directive })
		switch {
		case text == "":
		case w.hides(element):
			all = append(all, &policy{Statements: []*statement{{unseen: text}}})
		case hasBranches || err != nil && !element.IsKnown():
			all = append(all, &policy{Statements: []*statement{{unseen: w.slot(value.HoleOf(element))}}})
		case errors.Is(err, errUnforeseen):
			w.unforeseen = true
		case err != nil:
			w.refuse(Refusal{Member: argument, Message: fmt.Sprintf("The provider can't read %s[%d]: %v.", argument, i, err)})
		case element.IsKnown() && slices.ContainsFunc(parsed.Statements, func(s *statement) bool { return s.unseen != "" }):
			w.unforeseen = true
		default:
			all = append(all, parsed)
		}
	}
	return all
}

// own returns the policy of the configured statements.
func (w *policyWriter) own(c *eval.Config) *policy {
	w.version = cmp.Or(w.text(argumentOf(c, "version")), latestVersion)
	own := &policy{Version: w.version, ID: w.text(argumentOf(c, "policy_id"))}
	items, unseen := w.blocks(c, "statement")
	for _, item := range items {
		s := w.statement(item)
		if own.indexOf(s.Sid) >= 0 {
			w.refuseSid("statement", s.Sid, "Give each its own sid, or none.")
		}
		own.Statements = append(own.Statements, s)
	}
	if unseen != "" {
		own.Statements = append(own.Statements, &statement{unseen: unseen})
	}
	return own
}

func (w *policyWriter) statement(c *eval.Config) *statement {
	unlessNone := func(texts []string) any {
		if len(texts) == 0 {
			return nil
		}
		return oneOrMany(texts)
	}
	return &statement{
		Sid:          w.text(argumentOf(c, "sid")),
		Effect:       cmp.Or(w.text(argumentOf(c, "effect")), "Allow"),
		Action:       unlessNone(descending(w.texts(c, "actions"))),
		NotAction:    unlessNone(descending(w.texts(c, "not_actions"))),
		Resource:     unlessNone(w.withVariables(descending(w.texts(c, "resources")))),
		NotResource:  unlessNone(w.withVariables(descending(w.texts(c, "not_resources")))),
		Principal:    w.principals(c, "principals"),
		NotPrincipal: w.principals(c, "not_principals"),
		Condition:    w.conditions(c),
	}
}

func (w *policyWriter) principals(c *eval.Config, blockType string) principals {
	items, unseen := w.blocks(c, blockType)
	var entries []setEntry
	for _, item := range items {
		identifiers := w.texts(item, "identifiers")
		kind := w.text(argumentOf(item, "type"))
		hashed := "identifiers:{" + joinForHash(inSetOrder(identifiers)) + "};type:" + kind + ";"
		entries = append(entries, setEntry{hashed: hashed, kind: kind, texts: identifiers})
	}
	all := principals{}
	for _, entry := range asSet(entries) {
		all.add(entry.kind, oneOrMany(descending(w.withVariables(entry.texts))))
	}
	if unseen != "" {
		all.add(unseen, "…")
	}
	return all
}

func (w *policyWriter) conditions(c *eval.Config) conditions {
	items, unseen := w.blocks(c, "condition")
	var entries []setEntry
	for _, item := range items {
		test := w.text(argumentOf(item, "test"))
		variable := w.text(argumentOf(item, "variable"))
		values := w.texts(item, "values")
		hashed := "test:" + test + ";values:(" + joinForHash(values) + ");variable:" + variable + ";"
		entries = append(entries, setEntry{hashed: hashed, kind: test, variable: variable, texts: values})
	}
	all := conditions{}
	for _, entry := range asSet(entries) {
		all.add(entry.kind, entry.variable, w.withVariables(entry.texts))
	}
	if unseen != "" {
		all.add(unseen, "…", []string{"…"})
	}
	return all
}

// withVariables turns each &{aws:username} into ${aws:username}.
func (w *policyWriter) withVariables(texts []string) []string {
	for i, text := range texts {
		if w.version == earlyVersion && strings.Contains(text, "&{") {
			w.refuse(Refusal{Member: "version", Message: "A policy variable, written &{…}, needs the version " + latestVersion + "."})
		}
		texts[i] = strings.ReplaceAll(text, "&{", "${")
	}
	return texts
}

// blocks returns those of a type that certainly exist, and a token for any others.
func (w *policyWriter) blocks(c *eval.Config, blockType string) (sure []*eval.Config, unseen string) {
	blocks := c.Blocks[blockType]
	if blocks == nil {
		return nil, ""
	}
	w.secret = w.secret || blocks.Secret
	if blocks.Secret && w.masks {
		return nil, w.mask()
	}
	if blocks.Unseen != nil {
		unseen = w.slot(blocks.Unseen)
	}
	return blocks.Items[:blocks.Sure], unseen
}

// texts returns the elements of an argument.
func (w *policyWriter) texts(c *eval.Config, argument string) []string {
	var texts []string
	for _, element := range w.elements(c, argument) {
		texts = append(texts, w.text(element))
	}
	return texts
}

// elements returns those of a list or a set of strings. A collection that is not known stands as its one element.
func (w *policyWriter) elements(c *eval.Config, argument string) []cty.Value {
	v, hasHoles := c.Unconverted[argument]
	if !hasHoles {
		v = argumentOf(c, argument)
	}
	if !v.IsKnown() || w.hides(v) {
		return []cty.Value{v}
	}
	if !value.IsContainer(v) {
		return nil
	}
	var elements []cty.Value
	for _, element := range value.Elements(v) {
		// Terraform refuses a null here.
		w.unforeseen = w.unforeseen || element.IsNull()
		elements = append(elements, value.Inherit(element, v))
	}
	return elements
}

// text returns a string with a token in each hole. It returns "" for null.
func (w *policyWriter) text(v cty.Value) string {
	w.secret = w.secret || value.IsSecret(v)
	if w.hides(v) {
		return w.mask()
	}
	return w.tokens.Spell(value.PiecesOf(v))
}

// hides reports whether v is a secret that is to be masked.
func (w *policyWriter) hides(v cty.Value) bool { return w.masks && value.IsSecret(v) && !v.IsNull() }

// mask returns a token for a secret.
func (w *policyWriter) mask() string {
	return w.tokens.Spell([]value.Piece{{Kind: value.Slot, Text: value.Redacted}})
}

// slot returns one token for all of a hole.
func (w *policyWriter) slot(h *value.Hole) string {
	return w.tokens.Spell([]value.Piece{{Kind: value.Slot, Text: h.Name()}})
}

func (w *policyWriter) refuseSid(member, sid, remedy string) {
	r := Refusal{Member: member, Message: "Two statements have the same Sid. " + remedy}
	if !w.secret {
		r.Sid = sid
		r.Message = fmt.Sprintf("Two statements have the Sid %s. %s", value.Format(cty.StringVal(sid), value.Brief), remedy)
	}
	w.refuse(r)
}

func (w *policyWriter) refuse(r Refusal) {
	if w.refusal == nil {
		w.refusal = &r
	}
}

// A setEntry is a principals or a condition block.
type setEntry struct {
	// hashed is the text by whose checksum the old SDK files the block.
	hashed         string
	kind, variable string
	texts          []string
}

// asSet returns blocks in the order in which the old SDK goes through a set of them, each once.
// That order shows where two blocks have the same type of principal, or the same test and variable.
func asSet(entries []setEntry) []setEntry {
	slices.SortFunc(entries, func(a, b setEntry) int { return cmp.Compare(checksum(a.hashed), checksum(b.hashed)) })
	return slices.CompactFunc(entries, func(a, b setEntry) bool { return a.hashed == b.hashed })
}

// inSetOrder is [asSet] for strings.
func inSetOrder(texts []string) []string {
	return slices.SortedFunc(slices.Values(texts), func(a, b string) int { return cmp.Compare(checksum(a+";"), checksum(b+";")) })
}

func joinForHash(texts []string) string {
	if len(texts) == 0 {
		return ""
	}
	return strings.Join(texts, ";") + ";"
}

// checksum is the old SDK's hash, in decimal. A set is sorted by that text, and not by the number.
func checksum(text string) string {
	return strconv.FormatUint(uint64(crc32.ChecksumIEEE([]byte(text))), 10)
}
