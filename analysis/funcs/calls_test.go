package funcs

import (
	"crypto"
	"crypto/rsa"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"math/big"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"hcl-ls/analysis/dialect"
	"hcl-ls/analysis/value"
)

const (
	resultsFile = "testdata/results.txt"
	failed      = "error"
)

// unknowns are the locals that calls may use, each with an expression of its type.
var unknowns = map[string]string{
	"s": `"a"`, "n": `1`, "b": `true`, "l": `tolist(["a"])`, "set": `toset(["a"])`, "m": `tomap({a = "a"})`,
	"ln": `tolist([1])`, "lb": `tolist([true])`, "ml": `tomap({a = tolist(["a"])})`, "o": `{a = "a"}`, "t": `["a", 1]`,
}

// probe is evaluated for each call. Its comparisons show the refinements of an unknown.
const probe = `[ephemeralasnull(%[1]s), nonsensitive(sensitive(ephemeralasnull(%[1]s == null))), nonsensitive(sensitive(ephemeralasnull(%[1]s == "")))]`

// TestRecordedCalls compares each call with what Terraform and OpenTofu made of it.
func TestRecordedCalls(t *testing.T) {
	calls := readCalls(t)
	if *record {
		recordCalls(t, calls)
	}
	recorded := map[string][]string{}
	for _, line := range readLines(t, resultsFile) {
		fields := strings.Split(line, "\t")
		recorded[fields[0]] = fields[1:]
	}
	for d, name := range programs {
		ctx := scope(t, dialect.Dialect(d))
		for _, call := range calls {
			results, ok := recorded[call]
			if !ok {
				t.Fatalf("%s is not recorded; run with -record", call)
			}
			// OpenTofu's column is left out where it is the same.
			got := outcome(t, ctx, call)
			want := results[min(d, len(results)-1)]
			if got != want {
				t.Errorf("%s: %s\n got %s\nwant %s", name, call, got, want)
			}
		}
	}
}

func TestEveryFunctionIsRecorded(t *testing.T) {
	calls := readCalls(t)
	for d := range programs {
		for _, f := range All(dialect.Dialect(d)) {
			called := slices.ContainsFunc(calls, func(call string) bool { return strings.HasPrefix(call, f.Name+"(") })
			if !called && f.Form == FormPlain && f.Name != "plantimestamp" {
				t.Errorf("no call of %s", f.Name)
			}
		}
	}
}

func readLines(t *testing.T, name string) []string {
	data, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	lines := strings.FieldsFunc(string(data), func(r rune) bool { return r == '\n' || r == '\r' })
	return slices.DeleteFunc(lines, func(line string) bool { return line[0] == '#' })
}

func readCalls(t *testing.T) []string {
	var calls []string
	ctx := scope(t, dialect.OpenTofu)
	seen := map[string]bool{}
	add := func(call string) {
		if !seen[call] {
			seen[call] = true
			calls = append(calls, call)
		}
	}
	for _, line := range readLines(t, "testdata/calls.txt") {
		call, vary := strings.CutPrefix(line, "*")
		add(call)
		if !vary {
			continue
		}
		for _, arg := range parse(t, call).(*hclsyntax.FunctionCallExpr).Args {
			v, _ := arg.Value(ctx)
			start := arg.Range().Start.Byte
			end := arg.Range().End.Byte
			for _, form := range []string{"null", "UNKNOWN", "local.d", "sensitive(ARG)", "sensitive(UNKNOWN)", "sensitive(local.d)", "var.e ? ARG : null"} {
				add(call[:start] + strings.NewReplacer("ARG", call[start:end], "UNKNOWN", unknownLike(v.Type())).Replace(form) + call[end:])
			}
		}
	}
	return calls
}

func unknownLike(t cty.Type) string {
	switch {
	case t == cty.String:
		return "local.s"
	case t == cty.Number:
		return "local.n"
	case value.IsListSetOrTuple(t):
		return "local.l"
	}
	return "local.m"
}

func parse(t testing.TB, src string) hclsyntax.Expression {
	expr, diags := hclsyntax.ParseExpression([]byte(src), "", hcl.InitialPos)
	if diags.HasErrors() {
		t.Fatalf("%s: %s", src, diags)
	}
	return expr
}

// scope lets hcl call the functions, with every argument passed on untouched.
func scope(t testing.TB, d dialect.Dialect) *hcl.EvalContext {
	files := sampleFiles()
	ctx := &hcl.EvalContext{Functions: map[string]function.Function{}}
	for _, f := range All(d) {
		s := &function.Spec{
			Type: function.StaticReturnType(cty.DynamicPseudoType),
			Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) { return f.Call(files, args) },
		}
		for _, p := range f.Params() {
			s.Params = append(s.Params, param(p.Type, anything))
		}
		if p := f.VarParam(); p != nil {
			s.VarParam = new(param(p.Type, anything))
		}
		ctx.Functions[f.Name] = function.New(s)
		ctx.Functions["core::"+f.Name] = ctx.Functions[f.Name]
	}
	locals := map[string]cty.Value{"d": cty.DynamicVal}
	for name, src := range unknowns {
		v, _ := parse(t, src).Value(ctx)
		locals[name] = cty.UnknownVal(v.Type())
	}
	ctx.Variables = map[string]cty.Value{
		"local": cty.ObjectVal(locals),
		"var":   cty.ObjectVal(map[string]cty.Value{"e": cty.True.Mark(value.Ephemeral)}),
	}
	return ctx
}

func outcome(t *testing.T, ctx *hcl.EvalContext, call string) string {
	v, diags := parse(t, call).Value(ctx)
	if diags.HasErrors() {
		for _, diag := range diags {
			if extra, ok := hcl.DiagnosticExtra[hclsyntax.FunctionCallDiagExtra](diag); ok && errors.Is(extra.FunctionCallError(), ErrLimit) {
				return "limit"
			}
		}
		return failed
	}
	inner := ctx.NewChild()
	inner.Variables = map[string]cty.Value{"x": v}
	probed, diags := parse(t, fmt.Sprintf(probe, "x")).Value(inner)
	if diags.HasErrors() {
		t.Fatalf("%s: %s", call, diags)
	}
	var parts []string
	for _, part := range probed.Elements() {
		parts = append(parts, show(part))
	}
	return summary(parts, showType(v.Type()))
}

// summary writes a probe's three results and a type as one column of the record.
func summary(probed []string, typ string) string {
	s := probed[0] + " " + typ
	if strings.TrimPrefix(probed[0], "!") == "?" {
		if probed[1] == "false" {
			s += " not-null"
		}
		if probed[2] == "false" && typ == "string" {
			s += " not-empty"
		}
	}
	return s
}

// show writes a value like JSON, with ? for an unknown and ! before what is sensitive.
func show(v cty.Value) string {
	if v.HasMark(value.Sensitive) {
		v, _ = v.UnmarkDeep()
		return "!" + show(v)
	}
	var parts []string
	switch t := v.Type(); {
	case !v.IsKnown():
		return "?"
	case v.IsNull():
		return "null"
	case t == cty.String:
		return fmt.Sprintf("%q", v.AsString())
	case t == cty.Number:
		return v.AsBigFloat().Text('f', -1)
	case t == cty.Bool:
		return fmt.Sprint(v.True())
	case value.IsListSetOrTuple(t):
		for _, elem := range v.Elements() {
			parts = append(parts, show(elem))
		}
		return "[" + strings.Join(parts, ",") + "]"
	}
	for key, elem := range v.Elements() {
		parts = append(parts, key.AsString()+":"+show(elem))
	}
	return "{" + strings.Join(parts, ",") + "}"
}

// showType writes a type as the console does, without white space.
func showType(t cty.Type) string {
	var parts strings.Builder
	switch {
	case t.IsTupleType():
		for _, elem := range t.TupleElementTypes() {
			parts.WriteString(showType(elem) + ",")
		}
		return "tuple([" + parts.String() + "])"
	case t.IsObjectType():
		for _, name := range slices.Sorted(maps.Keys(t.AttributeTypes())) {
			parts.WriteString(name + ":" + showType(t.AttributeType(name)) + ",")
		}
		return "object({" + parts.String() + "})"
	case t.IsCollectionType():
		return strings.Fields(t.FriendlyName())[0] + "(" + showType(t.ElementType()) + ")"
	}
	return t.FriendlyName()
}

type mapFiles struct{ fstest.MapFS }

func (m mapFiles) Read(name string) ([]byte, error) { return m.ReadFile(name) }

func (m mapFiles) Exists(name string) (bool, error) {
	info, err := m.Stat(name)
	if err == nil && info.IsDir() {
		return false, fs.ErrInvalid
	}
	return err == nil, nil
}

func (m mapFiles) Glob(dir, pattern string) ([]string, error) {
	sub, err := fs.Sub(m.MapFS, dir)
	if err != nil {
		return nil, err
	}
	return doublestar.Glob(sub, pattern, doublestar.WithFilesOnly())
}

func sampleFiles() mapFiles {
	const bom = "\ufeff"
	key, secret := sampleKey()
	files := fstest.MapFS{}
	for name, content := range map[string]string{
		"a.txt": "hello\n", "sub/b.txt": "", "sub/deep/c.txt": "", "sub/d.md": "",
		"latin1.txt": "caf\xe9", "utf16.txt": "\xff\xfea\x00", "decomposed.txt": "e\u0301",
		"bom.json": bom + `{"a": 1}`, "crlf.json": "{\r\n\t\"a\": 1\r\n}\r\n",
		"bom.csv": bom + "a,b\n1,2\n", "crlf.csv": "a,b\r\n1,\"x\r\ny\"\r\n",
		"bom.yaml": bom + "a: 1\nb: 2\n", "bom-comment.yaml": bom + "# c\n---\na: 1\n", "crlf.yaml": "a: |\r\n  x\r\n  y\r\nb: 2\r\n",
		"key.pem": key, "secret.bin": secret,
	} {
		files[name] = &fstest.MapFile{Data: []byte(content)}
	}
	return mapFiles{files}
}

// sampleKey makes the same RSA key each time, from two well-known primes, and "hi" encrypted with it.
func sampleKey() (key, ciphertext string) {
	below := func(n *big.Int) *big.Int { return new(big.Int).Sub(n, big.NewInt(1)) }
	p := below(powerOfTwo(607))
	q := below(powerOfTwo(521))
	e := big.NewInt(65537)
	k := &rsa.PrivateKey{
		PublicKey: rsa.PublicKey{N: new(big.Int).Mul(p, q), E: int(e.Int64())},
		D:         new(big.Int).ModInverse(e, new(big.Int).Mul(below(p), below(q))),
		Primes:    []*big.Int{p, q},
	}
	padded := new(big.Int).SetBytes([]byte("\x02" + strings.Repeat("x", k.Size()-5) + "\x00hi"))
	block := &pem.Block{Type: "RSA PRIVATE KEY", Bytes: x509.MarshalPKCS1PrivateKey(k)}
	return string(pem.EncodeToMemory(block)), string(padded.Exp(padded, e, k.N).FillBytes(make([]byte, k.Size())))
}

func (m mapFiles) Digest(path string, algorithm crypto.Hash) ([]byte, error) {
	content, err := m.Read(path)
	hash := algorithm.New()
	hash.Write(content)
	return hash.Sum(nil), err
}
