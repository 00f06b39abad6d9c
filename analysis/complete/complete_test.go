package complete_test

import (
	"slices"
	"strings"
	"testing"

	"hcl-ls/analysis/complete"
	"hcl-ls/internal/fixture"
)

// declarations is in every case's module, unless the case is an archive of its own.
const declarations = `
variable "name" {
  description = "What to call it."
  default     = "shop"
}
variable "net" {
  type = object({ cidr = string, zones = optional(list(object({ id = string, size = number }))), public = optional(bool) })
}
variable "rules" {
  type    = map(object({ port = number, peer = object({ host = string }) }))
  default = {}
}
variable "token" {
  sensitive = true
  default   = { hushkey = { hushinner = "hushvalue" } }
}
locals {
  late  = terraform_data.one.id
  sizes = { small = { cpu = 1 }, "x l" = { cpu = 8, gpu = true } }
  open  = { for key, rule in var.rules : key => rule if rule.port > 0 }
  mixed = { plain = 1, secret = var.token }
}
resource "terraform_data" "one" {}
resource "terraform_data" "keyed" { for_each = local.sizes }
resource "terraform_data" "two" {
  count = 2
  input = "n${count.index}"
}
resource "aws_vpc" "none" { count = 0 }
module "child" {
  source = "./child"
  size   = 1
}
-- child/main.tf --
variable "size" { type = number }
variable "disk" {
  type    = object({ kind = string, iops = optional(number) })
  default = null
}
resource "terraform_data" "inner" {}
output "id" { value = terraform_data.inner.id }
output "size" { value = { bytes = var.size } }
`

func layOut(t testing.TB, text string) *fixture.Fixture {
	t.Helper()
	if !strings.HasPrefix(text, "-- ") {
		text = "-- main.tf --\n" + text
	}
	return fixture.New(t, text+"\n-- other.tf --"+declarations)
}

func listAt(t *testing.T, f *fixture.Fixture) complete.List {
	t.Helper()
	snapshot := f.Snapshot()
	list, err := complete.At(t.Context(), snapshot, snapshot.File(f.Path), f.Offset)
	if err != nil {
		t.Fatal(err)
	}
	return list
}

// row is a case. Want lists the items in order, each as LABEL or LABEL: DETAIL.
// "…" stands for any items, and one with "-" before it must be absent.
type row struct{ name, text, want string }

func check(t *testing.T, rows []row) {
	t.Helper()
	for _, r := range rows {
		t.Run(r.name, func(t *testing.T) {
			t.Parallel()
			for _, lineEnd := range []string{"\n", "\r\n"} {
				f := layOut(t, r.text)
				text := f.Files[f.Name(f.Path)]
				f.Offset = len(strings.ReplaceAll(text[:f.Offset], "\n", lineEnd))
				f.Write(t, f.Name(f.Path), strings.ReplaceAll(text, "\n", lineEnd))
				if items := listAt(t, f).Items; !matches(items, strings.FieldsFunc(r.want, func(r rune) bool { return r == '|' })) {
					var got []string
					for _, item := range items[:min(len(items), 30)] {
						got = append(got, item.Label+": "+item.Detail)
					}
					t.Fatalf("with %q\n got %s\nwant %s", lineEnd, strings.Join(got, "|"), r.want)
				}
			}
		})
	}
}

func matches(items []complete.Item, want []string) bool {
	all, skipping := items, false
	for _, one := range want {
		is := func(item complete.Item) bool {
			return slices.Contains([]string{item.Label, item.Label + ": " + item.Detail}, strings.TrimPrefix(one, "-"))
		}
		switch i := slices.IndexFunc(items, is); {
		case one == "…":
			skipping = true
		case strings.HasPrefix(one, "-"):
			if slices.ContainsFunc(all, is) {
				return false
			}
		case i < 0 || i > 0 && !skipping:
			return false
		default:
			items, skipping = items[i+1:], false
		}
	}
	return skipping || len(items) == 0
}

func local(expression string) string { return "locals {\n  x = " + expression + "\n}\n" }

func resource(lines ...string) string {
	return "resource \"aws_security_group\" \"r\" {\n  " + strings.Join(lines, "\n  ") + "\n}\n"
}

func TestBodies(t *testing.T) {
	check(t, []row{
		{"top level", "$0", "action|check|data|…|resource|…"},
		{"prefix first", "mo$0", "module|moved|removed|…"},
		{"after a byte order mark", "\uFEFFloc$0", "locals"},
		{"required first", "resource \"aws_subnet\" \"s\" {\n  $0\n}", "vpc_id: string · required|…|cidr_block: string|…|count|…|-arn|-id"},
		{"set ones are left out", resource(`name = "a"`, "na$0", `tags = {}`), "name_prefix|…|-name"},
		{"the one being changed stays", resource(`na$0me = "a"`), "name|name_prefix|…"},
		{"count excludes for_each", resource("$0", "count = 1"), "…|depends_on|…|-for_each|-count"},
		{"unclosed block", "resource \"aws_subnet\" \"s\" {\n  vpc_$0", "vpc_id|…"},
		{"after an unclosed call", resource("name = upper(", "description = 1", "vpc$0"), "vpc_id|…"},
		{"after an unclosed quote", resource(`name = "a`, "vpc$0"), "vpc_id|…"},
		{"nested block", resource("timeouts {", "$0", "}"), "create|delete"},
		{"single block", resource("timeouts {}", "timeo$0"), ""},
		{"argument as blocks", resource("ingress {", "from$0", "}"), "from_port"},
		{"both forms", resource("ingr$0"), "ingress: block|ingress: set(object)"},
		{"only blocks after a block", resource("ingress {}", "ingr$0"), "ingress: block"},
		{"no block after the argument", resource("ingress = []", "ingr$0"), ""},
		{"no block before an equals sign", resource("ingr$0 = []"), "ingress: set(object)"},
		{"optional attributes", "module \"m\" {\n  disk$0\n  source = \"./child\"\n}", "disk: object({iops = optional(number), kind = string})"},
		{"dynamic", resource(`dynamic "ingress" {`, "$0", "}"), "content|for_each|iterator|labels|required arguments"},
		{"dynamic content", resource(`dynamic "ingress" {`, "content {", "from$0", "}", "}"), "from_port"},
		{"lifecycle", resource("lifecycle {", "$0", "}"), "…|ignore_changes|…|-enabled|-name"},
		{"OpenTofu's own", "-- main.tofu --\n" + resource("lifecycle {", "ena$0", "}"), "enabled|…"},
		{"provisioner", resource(`provisioner "local-exec" {`, "$0", "}"), "command|…|when"},
		{"chosen provider", "resource \"google_storage_bucket\" \"b\" {\n  loca$0\n  provider = google-beta.eu\n}", "location|…"},
		{"provider", "provider \"aws\" {\n  regi$0\n}", "region|…"},
		{"no schema", "resource \"odd_thing\" \"x\" {\n  $0\n}", "connection|count|depends_on|for_each|lifecycle|provider|provisioner"},
		{"module inputs", "module \"m\" {\n  $0\n  source = \"./child\"\n}", "size: number · required|disk|count|…|-source"},
		{"module without a source", "module \"m\" {\n  $0\n}", "source|…|-size"},
		{"backend", "terraform {\n  backend \"s3\" {\n    $0\n  }\n}", "bucket|key|…"},
		{"required providers", "terraform {\n  required_providers {\n    rand$0\n  }\n}", "random: hashicorp/random"},
		{"required provider of another namespace", "terraform {\n  required_providers {\n    dock$0\n  }\n}", "docker: kreuzwerker/docker"},
		{"locals", "locals {\n  $0\n}", ""},
		{"comment", resource("# na$0"), ""},
		{"block comment", resource("/* a", "na$0 */"), ""},
		{"half typed, with an override", "-- main.tf --\nlocals { x = var.na$0 }\noutput \"o\" { value\n\n-- override.tf --\noutput \"o\" { value = 1 }", "name"},
		{"other HCL", "-- job.nomad --\nres$0", ""},
		{"JSON", "-- main.tf.json --\n{\"$0\": {}}", ""},
	})
}

func TestLabels(t *testing.T) {
	check(t, []row{
		{"resource type", `resource "aws_subn$0" "s" {}`, "aws_subnet: hashicorp/aws|…"},
		{"data source", `data "aws_caller$0`, "aws_caller_identity|…"},
		{"without quotes", `ephemeral random_p$0`, "random_password|…"},
		{"provider not yet in use", `resource "tls_pri$0"`, "tls_private_key|…"},
		{"providers in use", `resource "$0"`, "…|-archive_file"},
		{"name", `resource "aws_vpc" "$0"`, ""},
		{"provider", `provider "$0"`, "aws|terraform|archive|…"},
		{"dynamic", resource(`dynamic "$0"`), "egress|ingress|timeouts"},
		{"provisioner", resource(`provisioner "$0" {}`), "file|local-exec|remote-exec"},
	})
}

func TestReferences(t *testing.T) {
	check(t, []row{
		{"variables", local("var.$0"), "name: string · known now|net|rules|token: object · known now"},
		{"any case", local("var.NA$0"), "name"},
		{"inside a word", local("var.ru$0les"), "rules"},
		{"locals but its own", local("local.$0"), "late: string · known after apply|mixed|open|sizes"},
		{"apply last in count", resource("count = local.$0"), "mixed|open|sizes|late"},
		{"apply is fine in dynamic", resource(`dynamic "ingress" {`, "for_each = local.$0", "}"), "late|…"},
		{"roots", local("$0"), "local|module|path|terraform|var|aws_vpc.none|…|upper|…|-each|-count|-self|-tofu"},
		{"whole addresses", local("siz$0"), "local.sizes|…"},
		{"resource names", local("terraform_data.$0"), "keyed|one|two"},
		{"not itself", resource("name = aws_security_group.$0"), ""},
		{"data source", "data \"aws_region\" \"here\" {}\n" + local("data.aws_region.here.desc$0"), "description: string · known at plan"},
		{"data types", "data \"aws_region\" \"here\" {}\n" + local("data.$0"), "aws_region.here"},
		{"path", local("path.$0"), "cwd|module: string · known now|root"},
		{"attributes", local("terraform_data.one.$0"), "id: string · known after apply|input|output|…"},
		{"one instance", local("terraform_data.two[1].inp$0"), "input: string · known now|…"},
		{"any instance", local("terraform_data.two[*].inp$0"), "input: string · known at plan|…"},
		{"no instance", local("aws_vpc.none[0].cidr$0"), "cidr_block: string|…"},
		{"legacy splat", local("aws_vpc.none.*.cidr$0"), "cidr_block|…"},
		{"positions", local("terraform_data.two.$0"), "[*]|[0]|[1]"},
		{"instance keys", local("terraform_data.keyed.$0"), `["small"]|["x l"]`},
		{"instance keys in brackets", local("terraform_data.keyed[$0]"), `"small"|"x l"|…|var|…`},
		{"outputs", local("module.child.$0"), "id: string · known after apply|size"},
		{"in an output", local("module.child.size.$0"), "bytes: number · known now"},
		{"self", resource(`provisioner "local-exec" {`, "command = self.vpc$0", "}"), "vpc_id: string|…"},
		{"functions", local("cidrsub$0"), "cidrsubnet|cidrsubnets"},
		{"provider functions", "terraform {\n  required_providers {\n    aws = {}\n  }\n}\n" + local("provider::aws::arn_p$0"), "provider::aws::arn_parse|…"},
		{"after an operand", local("var.name $0"), ""},
		{"number", local("1.$0"), ""},
		{"text", local(`"var.$0"`), ""},
		{"escaped interpolation", local(`"$${var.$0}"`), ""},
		{"unclosed interpolation", local(`"a ${upper(var.na$0`), "name"},
		{"heredoc", local("<<-EOT\n  it's \"${var.na$0}\n  EOT"), "name"},
		{"unclosed heredoc", local("<<EOT\n${var.na$0"), "name"},
		{"text of a heredoc", local("<<EOT\nvar.$0\nEOT"), ""},
		{"after a heredoc", resource("name = <<EOT", "{ ( \"", "EOT", "vpc$0"), "vpc_id|…"},
		{"other scripts", "variable \"größe\" {}\n" + local("var.grö$0"), "größe"},
	})
}

func TestValues(t *testing.T) {
	check(t, []row{
		{"keys", local("local.sizes.$0"), `small|["x l"]`},
		{"keys in quotes", local(`local.sizes["$0"]`), "small|x l"},
		{"lookup", local(`lookup(local.sizes, "s$0`), "small"},
		{"after an index", local(`local.sizes["x l"].$0`), "cpu|gpu: bool · known now"},
		{"after a call", local(`merge(local.sizes, { big = 1 }).$0`), `big|small|["x l"]`},
		{"after an operator", local(`1 + local.sizes.small.$0`), "cpu"},
		{"type of an input", local("var.net.$0"), "cidr: string · known at plan|public|zones"},
		{"splat", local("var.net.zones[*].$0"), "id|size"},
		{"each", resource("name = each.$0", "for_each = local.sizes"), "key: string · known at plan|value"},
		{"each.value", resource("for_each = local.sizes", "name = each.value.$0"), "cpu|gpu"},
		{"each after an unclosed call", resource("name = upper(each.value.$0", "for_each = local.sizes"), "cpu|gpu"},
		{"each is not in for_each", resource("for_each = each.$0"), ""},
		{"count", resource("count = 2", "name = count.$0"), "index: number · known at plan"},
		{"empty map", resource("for_each = var.rules", "name = each.value.peer.$0"), "host"},
		{"filtered to nothing", resource("for_each = local.open", "name = each.value.$0"), "peer|port: number"},
		{"index by each.key", resource("for_each = local.sizes", "name = local.sizes[each.key].$0"), "cpu|gpu"},
		{"dynamic", resource(`dynamic "ingress" {`, "for_each = var.net.zones", "content {", "from_port = ingress.value.$0", "}", "}"), "id|size"},
		{"iterator", resource("for_each = var.rules", `dynamic "ingress" {`, "for_each = [each.value.peer]", "iterator = it", "content {", "self = it.value.$0"), "host"},
		{"for", local("[for k, v in local.sizes : v.$0"), "cpu|gpu"},
		{"for over lines", local("{\n    for k, v in true ? local.sizes : null :\n    k => v.$0\n  }"), "cpu|gpu"},
		{"filter", local("[for v in local.sizes : 1 if v.$0]"), "cpu|gpu"},
		{"nested for", local("[for r in var.rules : [for p in [r.peer] : p.$0]]"), "host"},
		{"shadowed", local("[for var in local.sizes : var.$0]"), "cpu|gpu"},
		{"loop names", local("[for key, size in local.sizes : $0]"), "key: string · known at plan|…|size|…"},
		{"not in its collection", local("[for size in si$0 : 1]"), "…|-size"},
		{"naming", local("[for k$0"), ""},
		{"directive", local(`"%{for z in var.net.zones}${z.$0}%{endfor}"`), "id|size"},
		{"after the directive", local(`"%{for z in var.net.zones}%{endfor}${z.$0}"`), ""},
		{"apply element", local("[for v in [{ id = local.late }] : v.$0]"), "id: string · known after apply"},
		{"stack outputs", "resource \"aws_cloudformation_stack\" \"s\" {\n  name = \"s\"\n  template_body = jsonencode({ Outputs = { Url = { Value = 1 } } })\n}\n" +
			local("aws_cloudformation_stack.s.outputs.$0"), "Url: string · known after apply"},
		{"from the caller", "-- main.tf --\nmodule \"m\" {\n  source = \"./m\"\n  any = local.sizes\n}\n-- m/main.tf --\nvariable \"any\" {}\n" + local("var.any.s$0"), "small"},
	})
}

func TestArguments(t *testing.T) {
	call := func(line string) string { return "module \"m\" {\n  source = \"./child\"\n  " + line + "\n}\n" }
	variable := func(lines string) string { return "variable \"v\" {\n  " + lines + "\n}\n" }
	const providers = "provider \"aws\" {}\nprovider \"aws\" { alias = \"west\" }\n"
	check(t, []row{
		{"bool", resource("revoke_rules_on_delete = $0"), "false|…|true|…"},
		{"object keys", call("disk = { $0 }"), "kind: string · required|iops"},
		{"keys that are set", call("disk = merge({\n  $0\n  kind = 1\n})"), "iops"},
		{"value of a key", call("disk = { kind = var.na$0 }"), "name"},
		{"types", variable("type = list(s$0)"), "set|string|list"},
		{"optional", variable("type = object({ a = op$0 })"), "optional"},
		{"no optional outside objects", variable("type = op$0"), ""},
		{"name of an attribute", variable("type = object({ s$0 })"), ""},
		{"default", variable("default = [{ $0 }]\n  type = list(object({ a = bool }))"), "a"},
		{"no references in a default", variable("default = var.$0"), ""},
		{"validation", variable("validation {\n condition = var.v$0\n}"), "v"},
		{"provider", providers + resource("provider = aws.$0"), "aws.west"},
		{"providers", providers + call("providers = { aws = $0 }"), "aws|aws.west"},
		{"depends_on", resource("depends_on = [$0]"), "aws_vpc.none|module.child|terraform_data.keyed|terraform_data.one|terraform_data.two|local.late|…|-upper"},
		{"moved", "moved {\n  to = module.child.$0\n}", "module.child.terraform_data.inner"},
		{"ignore_changes", resource("tags = {}", "lifecycle {", "ignore_changes = [$0]", "}"), "tags|description|…|-count"},
		{"nested ignore_changes", resource("lifecycle {", "ignore_changes = [tags, ingress[0].from$0]", "}"), "from_port"},
		{"keywords", resource(`provisioner "file" {`, "when = $0", "}"), "create|destroy"},
		{"requirement", "terraform {\n  required_providers {\n    aws = { $0 }\n  }\n}", "source|configuration_aliases|version"},
	})
}

func TestPaths(t *testing.T) {
	const files = "\n-- files/a.json --\n-- files/.hidden.txt --\n-- files/b.tftpl --\n${greeting} %{for x in things}${x}%{endfor}"
	check(t, []row{
		{"start", local(`file("$0")`) + files, "${path.module}/|child|files|main.tf|other.tf"},
		{"module's directory", local(`templatefile("${path.module}/files/$0", {})`) + files, "a.json|b.tftpl"},
		{"from the root", "-- child/more.tf --\n" + local(`filemd5("files/a$0`) + files, "a.json"},
		{"unknown directory", local(`file("${var.name}/$0")`), ""},
		{"absolute", local(`file("/$0")`), ""},
		{"modules", "module \"m\" {\n  source = \"$0\"\n}" + files, "./child"},
		{"directories", "module \"m\" {\n  source = \"./$0\"\n}" + files, "child|files"},
		{"variables of a template", local(`templatefile("files/b.tftpl", { $0 })`) + files, "greeting|things"},
	})
}

func TestOtherFiles(t *testing.T) {
	template := func(text string) string {
		return "-- t.tftpl --\n" + text + "\n-- main.tf --\n" + local(`templatefile("${path.module}/t.tftpl", { sizes = local.sizes, id = local.late })`)
	}
	test := func(lines string) string {
		return "-- tests/a.tftest.hcl --\nrun \"setup\" {\n  module {\n    source = \"./child\"\n  }\n}\nrun \"main\" {\n" + lines + "\n}"
	}
	check(t, []row{
		{"variables", "-- terraform.tfvars --\nname = 1\n$0", "net|rules|token"},
		{"variables below", "-- envs/prod.tfvars --\nru$0", "rules"},
		{"variables far below", "-- envs/eu/prod/a.tfvars --\nru$0", "rules"},
		{"variables of a module that is not here", test("module {\nsource = \"a/b/c\"\n}\nvariables {\n$0\n}"), ""},
		{"keys of a variable", "-- a.auto.tfvars --\nnet = {\n  zones = [{\n    $0", "id|size"},
		{"only constants", "-- a.tfvars --\nname = $0", "false|null|true"},
		{"test blocks", "-- a.tftest.hcl --\nmock$0", "mock_provider"},
		{"mocks", "-- a.tftest.hcl --\nmock_provider \"aws\" {\n  mock_data \"aws_caller$0\"\n}", "aws_caller_identity|…"},
		{"command", test("command = $0"), "apply|plan"},
		{"test variables", test("variables {\n$0\n}"), "net|name|rules|token"},
		{"variables of another module", test("module {\nsource = \"./child\"\n}\nvariables {\n$0\n}"), "size|disk"},
		{"runs", test("variables {\nname = run.$0\n}"), "setup"},
		{"outputs of a run", test("variables {\nname = run.setup.$0\n}"), "id|size"},
		{"assertion", test("assert {\ncondition = terraform_data.one.i$0\n}"), "id: string|…"},
		{"outputs", test("  module {\nsource = \"./child\"\n}\nassert {\ncondition = output.size.$0\n}"), "bytes"},
		{"expected failures", test("expect_failures = [var.n$0]"), "var.name|var.net|…"},
		{"template", template("a ${$0"), "id: string · known after apply|sizes|…|upper|…|-var"},
		{"loop in a template", template("%{ for s in sizes ~}\n${s.$0}"), "cpu|gpu"},
		{"index of what has no keys", template("${id[$0"), "…|sizes|…"},
		{"directives", template("%{ end$0 }"), "endfor|endif"},
		{"text of a template", template("si$0"), ""},
		{"template that nothing renders", "-- t.tftpl --\n${upp$0}", "upper"},
		{"shell script", "-- run.sh --\necho ${upp$0}", ""},
	})
}

func TestSecrets(t *testing.T) {
	var rows []row
	for _, text := range []string{
		local("var.token.$0"), local(`var.token["$0"]`), local("var.token.hushkey.$0"), local("local.mixed.secret.$0"),
		local("[for v in var.token : v.$0]"), local("values(var.token)[*].$0"), local("merge(var.token, {}).$0"),
		local("[for v in local.mixed : v.$0]"), local("{ for k, v in var.token : k => 1 }.$0"),
		resource(`dynamic "ingress" {`, "for_each = var.token", "content {", "self = ingress.value.$0"),
		"resource \"terraform_data\" \"s\" { for_each = var.token }\n" + local("terraform_data.s.$0"),
		"-- t.tftpl --\n${hush$0}\n-- main.tf --\n" + local(`templatefile("t.tftpl", var.token)`),
		"-- t.tftpl --\n${v.$0}\n-- main.tf --\n" + local(`[for v in var.token : templatefile("t.tftpl", { v = v })]`),
	} {
		rows = append(rows, row{text, text, "…|-hushkey|-hushinner|-[\"hushkey\"]"})
	}
	check(t, append(rows, row{"beside a secret", local("local.mixed.$0"), "plain|secret: object · known now"}))
}

func TestEdits(t *testing.T) {
	for _, c := range []struct{ text, label, plain, snippet string }{
		{"outp$0", "output", "output", "output \"${1}\" {\n\tvalue = ${2}\n}"},
		{`resource "aws_subn$0"`, "aws_subnet", `resource "aws_subnet"`, "resource \"aws_subnet\" \"${1}\" {\n\tvpc_id = ${2}\n}"},
		{`resource "aws_sub$0x" "a" {}`, "aws_subnet", `resource "aws_subnet" "a" {}`, ""},
		{`data aws_regi$0`, "aws_region", `data "aws_region"`, "data \"aws_region\" \"${1}\" {\n\t${2}\n}"},
		{resource("tag$0"), "tags", "tags = ", "tags = {${1}}"},
		{resource("tag$0 = {}"), "tags", "tags = {}", ""},
		{resource("dyn$0"), "dynamic", "dynamic ", ""},
		{resource("dynamic ingr$0"), "ingress", `dynamic "ingress"`, "dynamic \"ingress\" {\n\tfor_each = ${1}\n\tcontent {\n\t\t${2}\n\t}\n}"},
		{"reso$0", "resource", "resource ", ""},
		{"terraform {\nbackend $0\n}", "s3", `backend "s3"`, "backend \"s3\" {\n\tbucket = \"${1}\"\n\tkey = \"${2}\"\n}"},
		{resource("vpc_$0"), "vpc_id", "vpc_id = ", "vpc_id = ${1}"},
		{"variable \"v\" {\ndesc$0\n}", "description", "description = ", `description = "${1}"`},
		{resource("ingr$0"), "ingress", "ingress", "ingress {\n\t${1}\n}"},
		{local("va$0"), "var", "x = var.", ""},
		{local("va$0.name"), "var", "x = var.name", ""},
		{"resource \"aws_subnet\" \"s\" {\n  dynamic \"timeouts\" {\ncont$0\n}\n}", "content", "content", "content {\n\t${1}\n}"},
		{"resource \"aws_instance\" \"i\" {\n  dynamic \"ebs_block_device\" {\ncont$0\n}\n}", "content", "content", "content {\n\tdevice_name = ${1}\n}"},
		{"moved {\n$0\n}", "required arguments", "from = \nto = ", "from = ${1}\nto = ${2}"},
		{local("upp$0"), "upper", "x = upper", "x = upper(${1})"},
		{local("upp$0(1)"), "upper", "x = upper(1)", ""},
		{local("local.sizes.$0"), "small", "x = local.sizes.small", ""},
		{local("local.sizes.x$0"), `["x l"]`, `x = local.sizes["x l"]`, ""},
		{local(`{ "$${a}\"" = 1 }["$0"]`), `$${a}\"`, `["$${a}\""]`, ""},
		{resource("depends_on = [module.ch$0]"), "module.child", "[module.child]", ""},
	} {
		f := layOut(t, c.text)
		list, text := listAt(t, f), f.Files["main.tf"]
		items := list.Items
		i := slices.IndexFunc(items, func(item complete.Item) bool { return item.Label == c.label })
		if i < 0 {
			t.Errorf("%s: no %s", c.text, c.label)
			continue
		}
		item := items[i]
		for insert, want := range map[string]string{item.Text: c.plain, item.Snippet: c.snippet} {
			if got := text[:list.Start] + insert + text[list.End:]; (insert == "") != (want == "") || want != "" && !strings.Contains(got, want+"\n") {
				t.Errorf("%s: inserting %q gives\n%s\nwant %q", c.text, insert, got, want)
			}
		}
	}
}

// itemAt returns the first item with a label, and the text that it is for.
func itemAt(t *testing.T, text, label string) (complete.Item, string) {
	t.Helper()
	f := layOut(t, text)
	items := listAt(t, f).Items
	i := slices.IndexFunc(items, func(item complete.Item) bool { return item.Label == label })
	if i < 0 {
		t.Fatalf("%s: no %s", text, label)
	}
	return items[i], f.Files["main.tf"]
}

func TestFollowUps(t *testing.T) {
	for _, c := range []struct {
		text, label string
		want        complete.FollowUp
	}{
		{"reso$0", "resource", complete.OpenList},
		{"vari$0", "variable", complete.NoFollowUp},
		{"terraform {\nback$0\n}", "backend", complete.OpenList},
		{resource("vpc_$0"), "vpc_id", complete.OpenList},
		{resource("vpc_$0 = 1"), "vpc_id", complete.NoFollowUp},
		{resource("tag$0"), "tags", complete.NoFollowUp},
		{"module \"m\" {\nsou$0\n}", "source", complete.OpenList},
		{"variable \"v\" {\nty$0\n}", "type", complete.OpenList},
		{"variable \"v\" {\ntype = li$0\n}", "list", complete.OpenList},
		{"variable \"v\" {\ndef$0\n}", "default", complete.NoFollowUp},
		{local("va$0"), "var", complete.OpenList},
		{local("upp$0"), "upper", complete.OpenSignature},
		{local("timest$0"), "timestamp", complete.NoFollowUp},
	} {
		if item, _ := itemAt(t, c.text, c.label); item.Then != c.want {
			t.Errorf("%s: the follow-up is %d, want %d", c.text, item.Then, c.want)
		}
	}
}

func TestTypeFillsAnEmptyBlock(t *testing.T) {
	for _, c := range []struct{ text, label, want string }{
		{`resource "aws_subn$0" "a" {}`, "aws_subnet", "{\n  vpc_id = \n}"},
		{"resource \"aws_subn$0\" \"a\" {\r\n}", "aws_subnet", "{\r\n  vpc_id = \r\n}"},
		{"terraform {\n  backend \"$0\" {}\n}", "s3", "{\n    bucket = \n    key = \n  }\n}"},
		{"resource \"aws_subn$0\" \"a\" {\n  tags = {}\n}", "aws_subnet", ""},
		{`resource "aws_vp$0" "a" {}`, "aws_vpc", ""},
	} {
		item, text := itemAt(t, c.text, c.label)
		got := ""
		if fill := item.Fill; fill != nil {
			got = text[:fill.Offset] + fill.Text + text[fill.Offset:]
		}
		if !strings.Contains(got, c.want) || c.want == "" && got != "" {
			t.Errorf("%s: got %q, want %q", c.text, got, c.want)
		}
	}
}

func TestIncomplete(t *testing.T) {
	for text, want := range map[string]bool{local("var.$0"): false, local("var.n$0"): true, `resource "$0"`: true} {
		if got := listAt(t, layOut(t, text)).Incomplete; got != want {
			t.Errorf("%s: incomplete is %v", text, got)
		}
	}
}

func TestSignature(t *testing.T) {
	for expression, want := range map[string]string{
		"substr($0":                         "substr(«string string», offset number, length number) string",
		`substr("a,b", max(1, 2), $0)`:      "substr(string string, offset number, «length number») string",
		`format("%s", [1, $0`:               "format(format string, «values ...any») string",
		"max(1,\n 2, ($0":                   "max(«numbers ...number») number",
		`upper("${lower(var.$0)}")`:         "lower(«string string») string",
		"upper(1, $0)":                      "upper(string string) string",
		"core::abs(nothing($0))":            "core::abs(«number number») number",
		"provider::time::rfc3339_parse($0)": "provider::time::rfc3339_parse(«timestamp string») object",
		`upper("a")$0`:                      "",
		"[for x in ($0":                     "",
		"upper(\n  y = $0":                  "",
	} {
		f, got := layOut(t, local(expression)), ""
		snapshot := f.Snapshot()
		if s := complete.SignatureAt(snapshot, snapshot.File(f.Path), f.Offset); s != nil {
			if got = s.Label; s.Active < len(s.Parameters) {
				p := s.Parameters[s.Active]
				got = got[:p.Start] + "«" + got[p.Start:p.End] + "»" + got[p.End:]
			}
		}
		if got != want {
			t.Errorf("%s:\n got %s\nwant %s", expression, got, want)
		}
	}
}
