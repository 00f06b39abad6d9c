package secret

import (
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/value"
)

func TestIsName(t *testing.T) {
	for name := range strings.FieldsSeq(`password DB_PASSWORD PGPASSWORD db_password_prod password2 api_key apiKey X-Api-Key auth.token
		secret_access_key private_key_pem secret_string clientSecret connection_string set_sensitive credentials db_pass password_wo`) {
		if !IsName(name) {
			t.Errorf("%s is shown", name)
		}
	}
	for name := range strings.FieldsSeq(`kms_key_id token_ttl secret_arn password_length key key_name public_key partition_key http_tokens
		secretName create_password password_wo_version secretsmanager bypass private_key_path connection access_key_id role_for_token secret_iam_bindings token_threshold_50 _`) {
		if IsName(name) {
			t.Errorf("%s is hidden", name)
		}
	}
}

func TestHide(t *testing.T) {
	text := cty.StringVal
	v := cty.ObjectVal(map[string]cty.Value{
		"env":     cty.ListVal([]cty.Value{cty.MapVal(map[string]cty.Value{"name": text("API_KEY"), "value": text("a")})}),
		"secrets": cty.ObjectVal(map[string]cty.Value{"on": cty.True, "pin": cty.NumberIntVal(1), "unset": text("")}),
		"token":   cty.SetVal([]cty.Value{text("a")}),
	})
	const want = `{ env = [{ name = "API_KEY", value = (sensitive) }], secrets = { on = true, pin = (sensitive), unset = "" }, token = (sensitive) }`
	if got := value.Format(Hide("", v), value.Style{Lines: 1, Size: 200}); got != want {
		t.Errorf("got %s", got)
	}
}

func TestHideInRecords(t *testing.T) {
	for source, want := range map[string]string{
		`{ db = { location = "eu", role = "r", data = "a" } }`: `{ db = { data = (sensitive), location = "eu", role = "r" } }`,
		`{ app = { name = "a", stripe = "a" } }`:               `{ app = { name = (sensitive), stripe = (sensitive) } }`,
		`{ name = "a", region = "a", stripe = "a" }`:           `{ name = (sensitive), region = (sensitive), stripe = (sensitive) }`,
		`{ name = "oauth", key = "token" }`:                    `{ key = "token", name = "oauth" }`,
		`{ name = "oauth", key = "a" }`:                        `{ key = (sensitive), name = (sensitive) }`,
	} {
		x, _ := syntax.ParseExpression(source, "")
		v, _ := x.Value(nil)
		if got := value.Format(Hide("secrets", v), value.Style{Lines: 1, Size: 200}); got != want {
			t.Errorf("%s gives %s", source, got)
		}
	}
}

func TestSpelledIn(t *testing.T) {
	for text, want := range map[string]bool{
		`# password = "hunter2"`:                      true,
		`export API_KEY=hunter2`:                      true,
		`{\"token\": \"hunter2\"}`:                    true,
		`password: hunter2`:                           true,
		`url = "https://me:hunter2@example.com"`:      true,
		`url = "https://me:${var.pw}@example.com"`:    false,
		`password = var.password`:                     false,
		`export API_KEY=${key}`:                       false,
		`count = var.password == "" ? 0 : 1`:          false,
		`arn = "arn:aws:secretsmanager:a:1:secret:b"`: false,
	} {
		if SpelledIn(text) != want {
			t.Errorf("%s: want %v", text, want)
		}
	}
}

func TestMask(t *testing.T) {
	for text, want := range map[string]string{
		`{"password": "a \" b", "user": "me"}`:           `{"password": "#", "user": "me"}`,
		`[{"name":"API_TOKEN","value":"a"},{"b":"c"}]`:   `[{"name":"API_TOKEN","value":"#"},{"b":"c"}]`,
		`[{"name":"TOKEN_TTL","value":"a"}]`:             `[{"name":"TOKEN_TTL","value":"a"}]`,
		"export API_KEY='a b' A=c\r\nPW=a b\r\nA=c":      "export API_KEY='#' A=c\r\nPW=#\r\nA=c",
		"- name: DB_PASSWORD\n  value: a\n- name: b\n":   "- name: DB_PASSWORD\n  value: #\n- name: b\n",
		"privateKey: |-\n  a\n\n  token: b\nuser: me\n":  "privateKey: |-\n  #\nuser: me\n",
		"a: postgres://me:b@db\npassword: \"\"\npw: $PW": "a: postgres://me:#@db\npassword: \"\"\npw: $PW",
	} {
		masked, found := Mask(cty.StringVal(text))
		if got := strings.ReplaceAll(masked.AsString(), standIn, "#"); got != want || found != (want != text) {
			t.Errorf("%q gives %q, %v", text, got, found)
		}
	}
}
