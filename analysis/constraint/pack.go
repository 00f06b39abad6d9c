package constraint

import (
	"bytes"
	"compress/gzip"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"hcl-ls/analysis/schema"
	"hcl-ls/internal/lazy"
)

// Type names a resource type of a provider.
type Type struct {
	Mode schema.Mode
	Name string
}

// String returns the type as a reference starts: aws_vpc, data.aws_vpc.
func (t Type) String() string {
	return [...]string{schema.Managed: "", schema.Data: "data.", schema.Ephemeral: "ephemeral."}[t.Mode] + t.Name
}

// Pack holds the rules of one version of a provider, for the types that were mined. A nil *Pack has none.
//
// It is stored as gzipped lines, each with a type, a space and the JSON of its [Block].
type Pack struct {
	// texts has the JSON of each type.
	texts  map[string]string
	blocks lazy.Map[Type, *Block]
}

// maxPackSize bounds what a damaged pack may unfold to.
const maxPackSize = 256 << 20

// ParsePack reads what [Pack.Bytes] wrote.
func ParsePack(data []byte) (*Pack, error) {
	reader, err := gzip.NewReader(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	var text strings.Builder
	text.Grow(unfoldedSize(data))
	if _, err := io.Copy(&text, io.LimitReader(reader, maxPackSize)); err != nil {
		return nil, err
	}
	p := &Pack{texts: map[string]string{}}
	for line := range strings.Lines(text.String()) {
		name, block, _ := strings.Cut(strings.TrimSpace(line), " ")
		p.texts[name] = block
	}
	return p, nil
}

// unfoldedSize returns the size that gzipped data gives at its end, or less if that is more than is likely.
func unfoldedSize(data []byte) int {
	const likelyRatio = 32
	stated := int(min(binary.LittleEndian.Uint32(data[len(data)-4:]), maxPackSize))
	return min(stated, likelyRatio*len(data))
}

// With returns a pack that has the rules of some further types.
func (p *Pack) With(blocks map[Type]*Block) *Pack {
	grown := &Pack{texts: map[string]string{}}
	if p != nil {
		maps.Copy(grown.texts, p.texts)
	}
	for t, block := range blocks {
		text, _ := json.Marshal(block) // it holds only strings and finite numbers
		grown.texts[t.String()] = string(text)
	}
	return grown
}

// Bytes returns the pack as it is stored.
func (p *Pack) Bytes() []byte {
	var out bytes.Buffer
	writer, _ := gzip.NewWriterLevel(&out, gzip.BestCompression)
	for _, name := range slices.Sorted(maps.Keys(p.texts)) {
		fmt.Fprintln(writer, name, p.texts[name])
	}
	writer.Close()
	return out.Bytes()
}

// Has reports whether a type was mined, even if it has no rules.
func (p *Pack) Has(t Type) bool { return p != nil && p.texts[t.String()] != "" }

// Rules returns the rules of a type, or nil.
func (p *Pack) Rules(t Type) *Block {
	if !p.Has(t) {
		return nil
	}
	return p.blocks.Get(t, func() *Block {
		var block *Block
		if json.Unmarshal([]byte(p.texts[t.String()]), &block) != nil {
			return nil
		}
		return block
	})
}
