package server

import (
	"context"
	"io"
	"log"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
)

// stream drops a message whose frame is intact and whose body is not. jsonrpc2 would close the connection.
type stream struct {
	jsonrpc2.Stream
	frames frameReader
	// ended is told why no more can be read, since the connection would first wait for running requests.
	ended func(error)
}

type frameReader interface {
	ReadFrame(context.Context) ([]byte, int64, error)
}

type pipe struct {
	io.Reader
	io.Writer
}

func (pipe) Close() error { return nil }

func newStream(in io.Reader, out io.Writer, ended func(error)) jsonrpc2.Stream {
	framed := jsonrpc2.NewHeaderStream(pipe{in, out})
	return &stream{framed, framed.(frameReader), ended}
}

func (s *stream) Read(ctx context.Context) (jsonrpc2.Message, int64, error) {
	for {
		body, n, err := s.frames.ReadFrame(ctx)
		if err != nil {
			s.ended(err)
			return nil, 0, err
		}
		if message, err := jsonrpc2.DecodeMessage(body); err == nil {
			return message, n, nil
		}
		log.Printf("dropped a message of %d bytes that is not JSON-RPC", len(body))
	}
}

// codec encodes the protocol's unions and optional fields.
type codec struct{}

func (codec) Marshal(v any) ([]byte, error) {
	if raw, ok := v.(jsonrpc2.RawMessage); ok {
		return raw, nil
	}
	return protocol.Marshal(v)
}

func (codec) Unmarshal(data []byte, v any) error { return protocol.Unmarshal(data, v) }
