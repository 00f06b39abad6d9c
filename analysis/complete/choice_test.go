package complete_test

import "testing"

func TestAllowedValues(t *testing.T) {
	in := func(typ, line string) string { return "resource \"" + typ + "\" \"r\" {\n  " + line + "\n}" }
	check(t, []row{
		{"in a string", in("aws_ssm_parameter", `type = "$0"`), "SecureString: allowed value|String|StringList"},
		{"half typed", in("aws_ssm_parameter", `type = "stringl$0`), "StringList"},
		{"before the quotes", in("aws_ssm_parameter", `type = $0`), `"SecureString"|"String"|"StringList"|…|var|…`},
		{"in a branch", in("aws_ssm_parameter", `type = var.name == "a" ? "$0`), "SecureString|String|StringList"},
		{"not in a condition", in("aws_ssm_parameter", `type = var.name == "$0`), ""},
		{"not in a call", in("aws_ssm_parameter", `type = upper("$0")`), ""},
		{"numbers", in("aws_flow_log", `max_aggregation_interval = $0`), "60|600|…"},
		{"an element", in("aws_cognito_user_pool", `username_attributes = ["email", "$0"]`), "email|phone_number"},
		{"not for the whole list", in("aws_cognito_user_pool", `username_attributes = $0`), `…|-"email"`},
		{"in a dynamic block", in("aws_elb", "dynamic \"listener\" {\ncontent {\nlb_protocol = \"$0\"\n}\n}"), "HTTP|HTTPS|SSL|TCP"},
		{"no list", in("aws_ssm_parameter", `name = "$0"`), ""},
	})
}

func TestArgumentIsDocumentedByItsRules(t *testing.T) {
	item := listAt(t, layOut(t, "resource \"aws_sqs_queue\" \"q\" {\n  delay_s$0\n}")).Items[0]
	if want := "It must be a whole number, and must be from 0 to 900. The default is `0`."; item.Doc != want {
		t.Errorf("got %q, want %q", item.Doc, want)
	}
}
