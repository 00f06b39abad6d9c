package git

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"hcl-ls/analysis/vfs"
)

func TestIgnoredSources(t *testing.T) {
	// top and own are the .gitignore files at the top and in envs/prod. present is a file there beside main.tf.
	for _, test := range []struct{ top, own, present, want string }{
		{top: "generated.tf\n_gen*.tf.json\n*.tofu", want: "generated.tf _gen*.tf.json *.tofu"},
		{top: "*.tf\n!main.tf", want: "*.tf"},
		{top: "*.tf", want: "*.tf"},
		{top: "\uFEFFa.tf\r\nb.tf*  \r\n# c.tf\r\n", want: "a.tf b.tf*"},
		{top: "envs/**/[0-9]*providers.tf\nenvs/*/a?.tf\n[!a]x.tf", want: "envs/**/[0-9]*providers.tf envs/*/a?.tf [!a]x.tf"},
		{top: "/a.tf\nenvs/b.tf\nother/**/c.tf", own: "/d.tf", want: "/d.tf"},
		{top: "a.tf", own: "a.tf", want: "a.tf"},
		{top: "a.tf", own: "!a.tf"},
		{top: "!a.tf", own: "a.tf", want: "a.tf"},
		{top: "a.tf\n!envs/", want: "a.tf"},
		{top: "*\nenvs/\nprod\na.tf/\n*.tfstate.*\n*.tfvars\n.hidden.tf\nkms.tf.sample\n[.tf"},
		{top: "override.tf\n*_override.tf.json\n*override.tf\nbackend.tf\n*backend*.tf\nbackend_config.tf.json"},
		{top: "backend_service.tf\noverrides.tf", want: "backend_service.tf overrides.tf"},
		{top: "a.tf\nb.tf", present: "a.tf", want: "b.tf"},
		{top: "gen-*.tf", present: "gen-aws.tf"},
		{top: "gen-*.tf\n!gen-kept.tf", present: "gen-kept.tf", want: "gen-*.tf"},
	} {
		r := &testRepo{t: t, dir: t.TempDir()}
		r.write(".gitignore", test.top)
		r.write("envs/prod/.gitignore", test.own)
		r.write("envs/prod/main.tf", "")
		if test.present != "" {
			r.write("envs/prod/"+test.present, "")
		}
		got := IgnoredSources(vfs.NewView(vfs.Disk, nil), r.dir, r.path("envs/prod"))
		if !slices.Equal(got, strings.Fields(test.want)) {
			t.Errorf("%+v: got %q", test, got)
		}
	}
}

func TestIgnoredSourcesSeesBuffers(t *testing.T) {
	top := t.TempDir()
	files := vfs.NewView(vfs.Disk, nil).WithText(filepath.Join(top, ".gitignore"), "a.tf")
	if got := IgnoredSources(files, top, top); !slices.Equal(got, []string{"a.tf"}) {
		t.Errorf("got %q", got)
	}
	if got := IgnoredSources(files, top, filepath.Dir(top)); got != nil {
		t.Errorf("outside the work tree, got %q", got)
	}
}
