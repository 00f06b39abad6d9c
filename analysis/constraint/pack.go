package constraint

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"slices"
	"sort"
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
// It is stored as sorted lines, each with a type, a space and the JSON of its [Block]. They are cut into
// the files of a zip archive, each named for its first type, so that a module unfolds only the few that it needs.
type Pack struct {
	parts  []*zip.File
	texts  lazy.Map[*zip.File, map[string]string]
	blocks lazy.Map[Type, *Block]
}

const (
	// partSize is the size at which a part takes no further line.
	partSize = 24 << 10
	// maxPartSize bounds what a damaged part may unfold to.
	maxPartSize = 16 << 20
)

// ParsePack reads what [Pack.BytesWith] wrote. The types in a damaged part count as not mined.
func ParsePack(data []byte) (*Pack, error) {
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, err
	}
	return &Pack{parts: archive.File}, nil
}

// unfold returns the JSON of each type in a part, or nil if that is damaged.
func unfold(part *zip.File) map[string]string {
	reader, err := part.Open()
	if err != nil || part.UncompressedSize64 > maxPartSize {
		return nil
	}
	defer reader.Close()
	lines, err := io.ReadAll(reader)
	if err != nil {
		return nil
	}
	texts := map[string]string{}
	for line := range strings.Lines(string(lines)) {
		name, block, _ := strings.Cut(strings.TrimSpace(line), " ")
		texts[name] = block
	}
	return texts
}

// BytesWith returns the pack as it is stored, with the rules of some further types.
func (p *Pack) BytesWith(blocks map[Type]*Block) []byte {
	texts := map[string]string{}
	if p != nil {
		for _, part := range p.parts {
			maps.Copy(texts, unfold(part))
		}
	}
	for t, block := range blocks {
		text, _ := json.Marshal(block) // it holds only strings and finite numbers
		texts[t.String()] = string(text)
	}
	return fold(texts)
}

// fold returns the archive that has the JSON of some types. Writing to memory can't fail.
func fold(texts map[string]string) []byte {
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	var part io.Writer
	room := 0
	for _, name := range slices.Sorted(maps.Keys(texts)) {
		if room <= 0 {
			part, _ = archive.Create(name)
			room = partSize
		}
		written, _ := fmt.Fprintln(part, name, texts[name])
		room -= written
	}
	archive.Close()
	return out.Bytes()
}

// textOf returns the JSON of a type, or "".
func (p *Pack) textOf(t Type) string {
	if p == nil {
		return ""
	}
	name := t.String()
	next := sort.Search(len(p.parts), func(i int) bool { return p.parts[i].Name > name })
	if next == 0 {
		return ""
	}
	part := p.parts[next-1]
	return p.texts.Get(part, func() map[string]string { return unfold(part) })[name]
}

// Has reports whether a type was mined, even if it has no rules.
func (p *Pack) Has(t Type) bool { return p.textOf(t) != "" }

// Rules returns the rules of a type, or nil.
func (p *Pack) Rules(t Type) *Block {
	text := p.textOf(t)
	if text == "" {
		return nil
	}
	return p.blocks.Get(t, func() *Block {
		var block *Block
		if json.Unmarshal([]byte(text), &block) != nil {
			return nil
		}
		return block
	})
}
