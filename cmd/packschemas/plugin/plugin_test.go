package plugin

import (
	"encoding/binary"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/schema"
)

var disk = Resource{Type: "cloud_disk", Schema: &schema.Block{Attributes: []*schema.Attribute{{Name: "name", Type: cty.String}}}}

// serve returns a provider whose PlanResourceChange is answer.
func serve(t *testing.T, answer func(request message) message) *Provider {
	t.Helper()
	mux := http.NewServeMux()
	mux.HandleFunc("POST /tfplugin6.Provider/PlanResourceChange", func(w http.ResponseWriter, r *http.Request) {
		request, _ := io.ReadAll(r.Body)
		response := answer(request[frameSize:])
		_, _ = w.Write(append(binary.BigEndian.AppendUint32([]byte{0}, uint32(len(response))), response...))
	})
	server := httptest.NewUnstartedServer(mux)
	server.Config.Protocols = new(http.Protocols)
	server.Config.Protocols.SetUnencryptedHTTP2(true)
	server.Start()
	t.Cleanup(server.Close)
	p := &Provider{}
	if err := p.connect(strings.NewReader("1|6|tcp|" + server.Listener.Addr().String() + "|grpc|\n")); err != nil {
		t.Fatal(err)
	}
	return p
}

func planDisk(t *testing.T, p *Provider, name cty.Value) (*Plan, error) {
	t.Helper()
	config := cty.ObjectVal(map[string]cty.Value{"name": name})
	return p.Plan(t.Context(), disk, Change{Prior: cty.NullVal(config.Type()), Proposed: config, Config: config})
}

// rulePort is the path rule[0].port.
var rulePort = message{}.with(1, message{}.with(1, []byte("rule"))).with(1, []byte{3 << 3, 0}).with(1, message{}.with(1, []byte("port")))

func TestPlan(t *testing.T) {
	p := serve(t, func(request message) message {
		isLegacy := message{5 << 3, 1}
		warning := message{1 << 3, 2}
		return isLegacy.with(1, request.field(3)).with(2, rulePort).with(4, warning)
	})
	plan, err := planDisk(t, p, cty.UnknownVal(cty.String))
	if err != nil {
		t.Fatal(err)
	}
	if plan.Value.GetAttr("name").IsKnown() || !plan.Legacy || !slices.Equal(plan.Replace, []string{"rule.port"}) {
		t.Errorf("the plan is %+v", plan)
	}
}

func TestComplaint(t *testing.T) {
	p := serve(t, func(message) message {
		return message{}.with(4, message{1 << 3, 1}.with(2, []byte("Too low")).with(4, rulePort))
	})
	plan, err := planDisk(t, p, cty.StringVal("a"))
	if err != nil || !slices.Equal(plan.Complaints, []Complaint{{Path: "rule.port", Summary: "Too low"}}) {
		t.Errorf("got %+v, %v", plan, err)
	}
}

func TestCrash(t *testing.T) {
	p := serve(t, func(message) message { panic(http.ErrAbortHandler) })
	if _, err := planDisk(t, p, cty.StringVal("a")); !errors.Is(err, ErrNoAnswer) {
		t.Errorf("got %v", err)
	}
}
