// Package plugin runs a provider's binary, and asks it what Terraform would ask.
//
// It speaks versions 5 and 6 of the plugin protocol. Nothing here reads or
// changes infrastructure, though a configured provider may call its API while it plans.
package plugin

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"slices"
	"strings"
)

// Provider is a running provider. It is safe for concurrent use.
type Provider struct {
	process  *exec.Cmd
	protocol string
	client   *http.Client
	socket   string // the file on which it listens, if any
}

// handshake tells a binary that it runs as a plugin. The cookie is the same for all providers, and is no secret.
var handshake = []string{
	"TF_PLUGIN_MAGIC_COOKIE=d602bf8f470bc67ca7faa0386276bbdd4330efaf76d1a219cb4d6991ca9872b2",
	"PLUGIN_PROTOCOL_VERSIONS=5,6",
	"TF_LOG_SDK=off",
	"TF_LOG_PROVIDER=off",
}

// Start runs a binary in the directory dir, with env as all of its environment.
// The provider ends with ctx. The caller must close it.
func Start(ctx context.Context, binary, dir string, env []string) (*Provider, error) {
	p := &Provider{process: exec.CommandContext(ctx, binary)}
	p.process.Dir = dir
	p.process.Env = slices.Concat(env, handshake)
	stdout, err := p.process.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := p.process.Start(); err != nil {
		return nil, err
	}
	if err := p.connect(stdout); err != nil {
		p.Close()
		return nil, fmt.Errorf("%s: %w", binary, err)
	}
	return p, nil
}

// connect reads the line with which a plugin says where it listens:
//
//	1|5|unix|/tmp/plugin123|grpc|
func (p *Provider) connect(stdout io.Reader) error {
	line, _ := bufio.NewReader(stdout).ReadString('\n')
	fields := strings.Split(strings.TrimSpace(line), "|")
	if len(fields) < 5 || fields[4] != "grpc" {
		return errors.New("it did not start as a provider")
	}
	p.protocol = fields[1]
	if fields[2] == "unix" {
		p.socket = fields[3]
	}
	transport := &http.Transport{
		Protocols: new(http.Protocols),
		DialContext: func(ctx context.Context, _, _ string) (net.Conn, error) {
			return new(net.Dialer).DialContext(ctx, fields[2], fields[3])
		},
	}
	transport.Protocols.SetUnencryptedHTTP2(true)
	p.client = &http.Client{Transport: transport}
	return nil
}

// Close ends the provider.
func (p *Provider) Close() {
	// These fail only where there is nothing left to do.
	_ = p.process.Process.Kill()
	_ = p.process.Wait()
	_ = os.Remove(p.socket)
}
