package plugin

import (
	"bytes"
	"context"
	"encoding/binary"
	"fmt"
	"io"
	"net/http"

	"google.golang.org/protobuf/encoding/protowire"
)

// A message is an encoded protocol buffer.
type message []byte

// with returns the message with a further field that holds a string or a message.
func (m message) with(number protowire.Number, content []byte) message {
	return protowire.AppendBytes(protowire.AppendTag(m, number, protowire.BytesType), content)
}

// all returns the content of each field with some number. It stops where the message is damaged.
func (m message) all(number protowire.Number) []message {
	var contents []message
	for len(m) > 0 {
		found, kind, length := protowire.ConsumeField(m)
		if length < 0 {
			break
		}
		if found == number {
			content := m[protowire.SizeTag(found):length]
			if kind == protowire.BytesType {
				content, _ = protowire.ConsumeBytes(content)
			}
			contents = append(contents, content)
		}
		m = m[length:]
	}
	return contents
}

// field returns the content of the field with some number, or nil.
func (m message) field(number protowire.Number) message {
	if contents := m.all(number); contents != nil {
		return contents[0]
	}
	return nil
}

// integer returns a field that holds a number, an enumeration or a bool. An absent one is 0.
func (m message) integer(number protowire.Number) uint64 {
	n, _ := protowire.ConsumeVarint(m.field(number))
	return n
}

// A method is the name of a call in each version of the protocol.
type method map[string]string

// frameSize is that of what gRPC puts before a message: a flag for compression, and the length.
const frameSize = 5

// call makes one call of gRPC, which is a POST over HTTP/2.
func (p *Provider) call(ctx context.Context, m method, request message) (message, error) {
	name := m[p.protocol]
	body := append(binary.BigEndian.AppendUint32([]byte{0}, uint32(len(request))), request...)
	url := "http://localhost/tfplugin" + p.protocol + ".Provider/" + name
	post, err := http.NewRequestWithContext(ctx, http.MethodPost, url, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	post.Header.Set("Content-Type", "application/grpc")
	post.Header.Set("TE", "trailers")
	response, err := p.client.Do(post)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrNoAnswer, err)
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrNoAnswer, err)
	}
	if len(answer) < frameSize {
		return nil, fmt.Errorf("%s failed: %s%s", name, response.Header.Get("Grpc-Message"), response.Trailer.Get("Grpc-Message"))
	}
	return answer[frameSize:], nil
}
