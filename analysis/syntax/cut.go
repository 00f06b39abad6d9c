package syntax

import (
	"runtime"
	"strings"
	"sync"
	"weak"

	"hcl-ls/analysis/digest"
)

// keywords start the top-level blocks before which a file is cut.
var keywords = map[string]bool{
	"action": true, "check": true, "data": true, "ephemeral": true, "import": true, "locals": true,
	"module": true, "moved": true, "output": true, "provider": true, "removed": true,
	"resource": true, "run": true, "terraform": true, "variable": true,
	// Terragrunt's.
	"dependencies": true, "dependency": true, "feature": true, "generate": true, "include": true,
	"remote_state": true, "stack": true, "unit": true,
}

// rescans bounds how often a file full of broken blocks is scanned to its end.
const rescans = 8

// cut splits a text before each line that starts a block in column 0. Such a
// line may also lie in a heredoc, a comment or an unindented block, so a piece
// that leaves something open is joined to the next ones if that makes it parse.
func cut(text string, previous *File) []FileChunk {
	var old []FileChunk
	if previous != nil {
		old = previous.Chunks
	}
	known := make(map[digest.Hash]*Chunk, len(old))
	for _, placed := range old {
		known[placed.Hash] = placed.Chunk
	}
	chunkOf := func(text string) *Chunk {
		hash := digest.Of(text)
		if chunk := known[hash]; chunk != nil {
			return chunk
		}
		return sharedChunk(text, hash)
	}

	chunks := make([]FileChunk, 0, len(old)+1)
	budget := rescans * len(text)
	for start := 0; start < len(text); {
		end := nextBlock(text, start)
		chunk := chunkOf(text[start:end])
		if !chunk.closed && budget > 0 {
			far, closed := closingCut(text, start)
			budget -= far - start
			if closed {
				if joined := chunkOf(text[start:far]); joined.Tree().Problem == nil {
					chunk = joined
					end = far
				}
			}
		}
		chunks = append(chunks, FileChunk{chunk, start})
		start = end
	}
	return chunks
}

// living holds a weak pointer to each chunk, by its hash. The modules of a large
// repository repeat many blocks, and a tree takes some twenty times its text.
var living sync.Map

func sharedChunk(text string, hash digest.Hash) *Chunk {
	if pointer, ok := living.Load(hash); ok {
		if chunk := pointer.(weak.Pointer[Chunk]).Value(); chunk != nil {
			return chunk
		}
	}
	chunk := newChunk(text, hash)
	pointer := weak.Make(chunk)
	living.Store(hash, pointer)
	runtime.AddCleanup(chunk, func(hash digest.Hash) { living.CompareAndDelete(hash, pointer) }, hash)
	return chunk
}

// closingCut returns the first cut after start at which nothing is open.
func closingCut(text string, start int) (end int, closed bool) {
	s := scanner{text: text, at: start}
	for end = start; end < len(text); {
		end = nextBlock(text, end)
		s.scan(end)
		if s.at == end && s.closed() {
			return end, true
		}
	}
	return end, false
}

// nextBlock returns the start of the next line after from that starts a block.
func nextBlock(text string, from int) int {
	for {
		i := strings.IndexByte(text[from:], '\n')
		if i < 0 {
			return len(text)
		}
		from += i + 1
		if startsBlock(text[from:]) {
			return from
		}
	}
}

// startsBlock reports whether a text starts with a top-level block.
func startsBlock(text string) bool {
	// Terragrunt's inputs are as large as a block, and half-typed ones should spoil nothing else.
	if strings.HasPrefix(text, "inputs =") {
		return true
	}
	n := 0
	for n < len(text) && 'a' <= text[n] && text[n] <= 'z' {
		n++
	}
	if n == 0 || n == len(text) || !keywords[text[:n]] {
		return false
	}
	rest := text[n:]
	endsWord := strings.Contains(" \t\"{", rest[:1])
	// An argument may have such a name too: provider = aws.west
	isArgument := strings.HasPrefix(strings.TrimLeft(rest, " \t"), "=")
	return endsWord && !isArgument
}
